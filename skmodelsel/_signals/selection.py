"""From every feature of some signals to the few that matter."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.utils import check_random_state

from skmodelsel._criteria.formulas import best_index
from skmodelsel._data.folds import Fold
from skmodelsel._data.training import TrainingSet
from skmodelsel._signals.bank import (
    Bank,
    family_bounds,
    keep_features,
    measure_bank,
    plan_bank,
)
from skmodelsel._signals.candidates import Candidates
from skmodelsel._signals.recordings import Recordings
from skmodelsel._signals.search import Search, search_folds
from skmodelsel._signals.squashing import fill_absent, fit_squashing, squash
from skmodelsel._tasks import Runner
from skmodelsel._types import Array, Table

SIZE_PENALTY = 5e-5
# More signals than this hardly change which features are chosen.
MAX_ROWS, MIN_ROWS, MAX_CELLS = 4000, 500, 2 * 10**8


class Selection(NamedTuple):
    """The chosen features, with what is needed to fit a model and to judge it."""

    bank: Bank
    squashing: Array
    values: Array  # of all signals, with NaN where gaps hide one
    squashed: Array  # with those filled in
    results: Table
    best: int
    frequency: Array
    # For each fold, the squashed values of its own choice on its two sets of rows.
    folds: list[tuple[Fold, Array, Array]]


def choose_features(
    recordings: Recordings,
    data: TrainingSet,
    folds: list[Fold],
    runner: Runner,
    least: int,
    most: int,
) -> Selection:
    """Run forward selection on the whole bank, and let MIN choose the size."""
    bank, random = plan_bank(recordings), check_random_state(data.random_state)
    n_rows = int(np.clip(MAX_CELLS // family_bounds(bank)[-1], MIN_ROWS, MAX_ROWS))
    rows = data.target.sample_rows(n_rows, random)
    sample, everything = _sample(data, rows), np.arange(len(rows))
    parts = [
        Fold(
            np.isin(rows, fold.train).nonzero()[0],
            np.isin(rows, fold.test).nonzero()[0],
        )
        for fold in folds
    ]
    whole, *searches = search_folds(
        Candidates.measure(bank, recordings.take(rows), runner),
        sample,
        [Fold(everything, everything[:0]), *parts],
        most,
        random,
        runner,
    )
    if not len(whole.order):
        raise ValueError("The signals in X are all alike, so no feature can explain y.")
    codes = data.target.codes
    if codes is not None and not any(
        np.isin(codes[f.test], codes[f.train]).any() for f in folds
    ):
        least = most  # as with one row per class, the folds can tell nothing
    sizes = np.arange(min(least, len(whole.order)), len(whole.order) + 1)
    results = {"n_features": sizes, "last_added": whole.order[sizes - 1]}
    results |= _risks(sample, parts, searches, sizes)
    best = best_index(results["criterion"], sizes)

    chosen = np.sort(whole.order[: sizes[best]])
    # A fold with nothing to tell apart borrows the features of the whole.
    choices = [s.order[: len(chosen)] if len(s.order) else chosen for s in searches]
    used = np.unique(np.concatenate([chosen, *choices]))
    values = measure_bank(keep_features(bank, used), recordings, runner)
    squashing = fit_squashing(values, np.empty(values.shape, dtype=np.int16))

    def squashed(features: Array) -> Array:
        columns = used.searchsorted(features)
        return fill_absent(squash(values[:, columns], squashing[:, columns]))

    by_fold = zip(folds, map(squashed, choices), strict=True)
    return Selection(
        keep_features(bank, chosen),
        squashing[:, used.searchsorted(chosen)],
        values[:, used.searchsorted(chosen)],
        squashed(chosen),
        results,
        best,
        np.mean([np.isin(chosen, choice) for choice in choices], axis=0),
        [(fold, own[fold.train], own[fold.test]) for fold, own in by_fold],
    )


def _sample(data: TrainingSet, rows: Array) -> TrainingSet:
    """Take some rows, and scale the responses so that a rare class counts in full."""
    target, weights = data.target.take(rows), data.weights_or_none(rows)
    if target.codes is not None and len(target.responses) > 1:
        counts = np.bincount(target.codes, weights, len(target.responses))
        shares = counts.clip(1e-300) / counts.sum()
        target = replace(target, responses=target.responses / np.sqrt(shares)[:, None])
    return replace(data, X=data.X[rows], target=target, groups=None, weights=weights)


def _risks(
    data: TrainingSet, folds: list[Fold], searches: list[Search], sizes: Array
) -> Table:
    """Return MIN's columns, with the squared error over y's variance as the risk."""
    counts = np.array([data.weights_of(fold.test).sum() for fold in folds])
    errors = np.array([search.errors[sizes] for search in searches]) / data.variance
    risk = errors.sum(axis=0) / counts.sum()
    return {
        "criterion": risk + SIZE_PENALTY * sizes,
        "risk": risk,
        "risk_std": np.std(errors[counts > 0] / counts[counts > 0, None], axis=0),
    }
