"""Forward selection among up to a million features, on all rows and in each fold.

The selection runs on a pool of a few hundred features. Each of a few rounds rates the
whole bank on what the last selection left unexplained, adds the best to the pool, and
selects again. So the many copies of one easy class's features cannot fill the pool.
"""

from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from skmodelsel._data.folds import Fold
from skmodelsel._data.training import TrainingSet
from skmodelsel._forward.path import ForwardBuilder
from skmodelsel._paths.interface import Extent
from skmodelsel._signals.candidates import Candidates
from skmodelsel._tasks import Runner
from skmodelsel._types import Array

ROUNDS = (1 / 8, 3 / 8, 1)  # the size selected in each, as a share of the last
ADDED_PER_ROUND = 300
# A ridge makes the search collect several witnesses of each effect, where plain least
# squares would go on to fit the noise. This is that of the feature that is best alone;
# one that gains half as much has twice the ridge.
RIDGES = {"classes": 0.1, "continuous": 0.14}
# Only the features of a channel that are best alone compete, and any other that gains
# more than chance explains. On a small set, more make the choice worse.
BEST_PER_CHANNEL = 500
# Chance is the best gain of the whole bank on shuffled labels, with a margin.
N_SHUFFLES, MARGIN = 5, 1.25
NEARLY_BEST = 0.9  # a channel this near the best one competes, even if by chance
SEARCHES_AT_ONCE = 8


class Search(NamedTuple):
    """The selection of one fold."""

    order: Array  # the features chosen
    errors: Array  # the held-out sum of squares at each size from zero
    residuals: Array


def search_folds(
    candidates: Candidates,
    data: TrainingSet,
    folds: list[Fold],
    size: int,
    random: Any,
    runner: Runner,
) -> list[Search]:
    """Choose up to `size` features in each fold. The X of `data` outlines rows."""
    centred = _residuals(data, np.arange(len(data.target.labels)), None)
    order = np.lexsort(data.X.T)  # so that the order of the rows has no say
    shuffles = np.array(
        [
            centred[:, random.permutation(order)[order.argsort()]]
            for _ in range(N_SHUFFLES)
        ]
    )
    least_ridges = RIDGES[data.target.kind] * candidates.n_alike
    gains = candidates.gains(shuffles) / (1 + least_ridges)
    chance = MARGIN * np.median(gains.max(axis=1))
    batches = (
        folds[first : first + SEARCHES_AT_ONCE]
        for first in range(0, len(folds), SEARCHES_AT_ONCE)
    )
    together = partial(_search_together, candidates, data, size, chance, runner)
    return [search for batch in batches for search in together(batch)]


def _search_together(
    candidates: Candidates,
    data: TrainingSet,
    size: int,
    chance: float,
    runner: Runner,
    folds: list[Fold],
) -> list[Search]:
    """Search in some folds, with one pass over the bank for all in each round."""
    residuals = np.array([_residuals(data, fold.train, None) for fold in folds])
    least_ridges = RIDGES[data.target.kind] * candidates.n_alike
    gains = candidates.gains(residuals) / (1 + least_ridges)
    best = gains.max(axis=1, keepdims=True)
    # A feature's strength is its gain alone or, beyond chance, on any residual.
    strengths = gains * _eligible(
        candidates, gains, np.minimum(chance, NEARLY_BEST * best)
    )
    pools = [np.zeros(0, dtype=np.int64)] * len(folds)
    searches: list[Search] = []
    for share in ROUNDS:
        if searches:
            residuals = np.array([search.residuals for search in searches])
            gains = candidates.gains(residuals) / (1 + least_ridges)
        strengths = np.maximum(strengths, gains * (gains > chance))
        ridges = least_ridges * (best / strengths.clip(1e-9)).clip(1)
        merits = (strengths > 0) * gains * (1 + least_ridges) / (1 + ridges)
        pools = [
            np.union1d(pool, _best(own, max(ADDED_PER_ROUND, size)))
            for pool, own in zip(pools, merits, strict=True)
        ]
        tasks = [
            partial(
                _select,
                replace(data, X=candidates.columns(pool)),
                fold,
                pool,
                ridge[pool],
                ceil(share * size),
            )
            for fold, pool, ridge in zip(folds, pools, ridges, strict=True)
        ]
        searches = runner.run(tasks, "paths")
    return searches


def _eligible(candidates: Candidates, gains: Array, bars: Array) -> Array:
    """Mark the best features of each channel or pair that has one above the bar."""
    marks, order = (
        np.zeros(gains.shape, dtype=bool),
        candidates.channels.argsort(kind="stable"),
    )
    channels = np.split(order, np.diff(candidates.channels[order]).nonzero()[0] + 1)
    for own, bar, mark in zip(gains, bars, marks, strict=True):
        is_live = np.bincount(candidates.sources, own >= bar) > 0
        live = own * is_live[candidates.sources]
        for features in channels:
            mark[features[_best(live[features], BEST_PER_CHANNEL)]] = True
    return marks


def _best(values: Array, count: int) -> Array:
    """Return the places of the largest positive values; of equal ones, the first."""
    [places] = values.nonzero()
    if len(places) <= count:
        return places
    positive = values[places]
    least = np.partition(positive, -count)[-count]
    above, tied = places[positive > least], places[positive == least]
    return np.append(above, tied[: count - len(above)])


def _select(
    data: TrainingSet, fold: Fold, pool: Array, ridge: Array, size: int
) -> Search:
    """Run forward selection on the pool, whose features are the columns of the data."""
    path, _ = ForwardBuilder(ridge).trace(
        data, fold.train, Extent(position=size), None, Runner()
    )
    model = path.model(size)
    fitted = model.coef @ data.X[np.ix_(fold.train, model.features)].T
    errors = path.held_out_error(data, fold.test).at(
        np.arange(size + 1).clip(0, len(path.order))
    )
    return Search(pool[path.order], errors, _residuals(data, fold.train, fitted))


def _residuals(data: TrainingSet, rows: Array, fitted: Array | None) -> Array:
    """Return what a fit to some rows leaves: centred, weighted, and zero elsewhere."""
    residuals, weights = np.zeros(data.target.responses.shape), data.weights_of(rows)
    left = data.target.responses[:, rows] - (0 if fitted is None else fitted)
    residuals[:, rows] = weights * (left - np.average(left, 1, weights, keepdims=True))
    return residuals
