"""From every feature of some signals to the few that matter."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_random_state

from skmodelsel._criteria import minimum_risk
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study
from skmodelsel._data.folds import Fold
from skmodelsel._data.target import Target
from skmodelsel._data.training import TrainingSet
from skmodelsel._forward.path import ForwardBuilder
from skmodelsel._paths.interface import Extent
from skmodelsel._signals.bank import (
    Bank,
    bank_sizes,
    keep_features,
    measure_bank,
    plan_bank,
    rivalries,
)
from skmodelsel._signals.recordings import Recordings
from skmodelsel._signals.squashing import fit_squashing, squash
from skmodelsel._tasks import Runner
from skmodelsel._types import Array, Table

# A heavy ridge makes the search collect several witnesses of each effect, where plain
# least squares would go on to fit the noise.
RIDGE = 0.5
# Only the features that are best alone compete. More make the choice worse and slower.
N_CANDIDATES = 1000
SIZE_PENALTY = 5e-5
# More signals than this hardly change which features are chosen.
MAX_ROWS, MIN_ROWS, MAX_CELLS = 4000, 500, 10**8


class Selection(NamedTuple):
    """The chosen features, with what is needed to fit a model and to judge it."""

    bank: Bank
    squashing: Array
    squashed: Array  # of all signals
    results: Table
    best: int
    frequency: Array
    units: Array  # a label for each signal, shared by those that are not independent
    # For each fold, its rows, and their squashed values of the fold's own choice.
    folds: list[tuple[Fold, Array, Array]]


def choose_features(
    recordings: Recordings,
    target: Target,
    groups: Array | None,
    runner: Runner,
    *,
    least: int,
    most: int,
    cv: Any,
    random_state: Any,
) -> Selection:
    """Run forward selection with MIN, by its own predictions, on the whole bank."""
    bank, random = plan_bank(recordings), check_random_state(random_state)
    n_rows = int(np.clip(MAX_CELLS // sum(bank_sizes(bank)), MIN_ROWS, MAX_ROWS))
    rows = target.sample_rows(n_rows, random)
    squashing, X = fit_squashing(measure_bank(bank, recordings.take(rows), runner))
    sample = _balanced(target.take(rows))
    data = TrainingSet(X, sample, None if groups is None else groups[rows], cv, random)
    study = Study(data, ForwardBuilder(RIDGE * rivalries(bank), N_CANDIDATES), runner)
    codes = sample.codes
    if codes is not None and not any(
        np.isin(codes[f.test], codes[f.train]).any() for f in data.folds()
    ):
        least = most  # as with one row per class, the folds can tell nothing
    path, _ = study.paths(Extent(most), data.folds())
    least = max(min(least, most, path.sizes[-1]), 1)
    settings = Settings(
        predicts=True,
        min_features=least,
        max_features=most,
        size_penalty=SIZE_PENALTY,
        estimator=None,
        scoring=None,
        refit_path=True,
        early_stopping=False,
    )
    choice = minimum_risk.choose(study, settings)
    assert choice.selection_frequency is not None

    size, features = len(choice.model.features), np.sort(choice.model.features)
    folds = []
    for batch in study.paths(Extent(size), data.folds())[1]:
        for fold, path in batch:
            # A fold with nothing to tell apart borrows the features of the whole.
            own = path.supports(np.array([size]))[0]
            columns = X[:, own if len(own) else features].astype(np.float64)
            folds.append(
                (
                    Fold(rows[fold.train], rows[fold.test]),
                    columns[fold.train],
                    columns[fold.test],
                )
            )
    bank, squashing = keep_features(bank, features), squashing[:, features]
    squashed = X[:, features].astype(np.float64)
    if len(rows) < len(target.labels):
        squashed = squash(measure_bank(bank, recordings, runner), squashing)
    frequency = choice.selection_frequency[features]
    return Selection(
        bank,
        squashing,
        squashed,
        choice.results,
        choice.best,
        frequency,
        np.arange(len(squashed)) if groups is None else groups,
        folds,
    )


def _balanced(target: Target) -> Target:
    """Scale the responses, so that telling a rare class apart counts in full."""
    if target.codes is None or len(target.responses) == 1:
        return target
    shares = np.bincount(target.codes) / len(target.codes)
    return Target(
        target.labels, target.codes, target.responses / np.sqrt(shares)[:, None]
    )
