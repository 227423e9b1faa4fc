"""Whether whole numbers name classes, or measure something as a score or count does."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from scipy.special import fdtrc

from skmodelsel._data.design import dense_part
from skmodelsel._data.scaling import centred_copy
from skmodelsel._types import Array

ALWAYS_CLASSES = 6
LIKELY_CLASSES = 20
# A trend explained at most 0.23 of the differences between real numbered classes, and
# at least 0.57 of those between simulated scores, counts and ages.
TREND_SHARE = 0.4
FALSE_ALARM = 0.02  # the chance that any column of pure noise counts as evidence
OUTLIER = 3.0
# Counts and scores thin out towards their largest value: it has at most this share of
# the commonest one's rows. Numbered classes seldom do, so it takes far more evidence.
THIN_TAIL = 0.25
CELLS_PER_BLOCK = 2**20
MAX_SPARSE_CELLS = 2**24


def looks_like_classes(ranks: Array, features: Callable[[], Any] | None) -> bool:
    """Decide from the rank of each row's value, and if need be from the features."""
    n_values = int(ranks.max()) + 1
    if len(ranks) < 2 * n_values:
        return False
    if n_values <= ALWAYS_CLASSES:
        return True
    counts = np.bincount(ranks)
    has_tail = counts[-1] <= THIN_TAIL * counts.max()
    if features:
        X = features()
        if issparse(X):  # the emptiest columns say least
            fullest = np.argsort(-np.diff(X.indptr), kind="stable")
            X = X[:, fullest[: MAX_SPARSE_CELLS // len(ranks) + 1]]
        step = max(CELLS_PER_BLOCK // len(ranks), 1)
        blocks = [
            _differences(
                dense_part(X, None, slice(start, start + step)),
                ranks,
                FALSE_ALARM ** (1 + 2 * has_tail) / X.shape[1],
            )
            for start in range(0, X.shape[1], step)
        ]
        trend, total = np.sum(blocks, axis=0)
        if total > 0:
            return bool(trend < TREND_SHARE * total)
    return n_values <= LIKELY_CLASSES and not has_tail


def _differences(X: Array, ranks: Array, level: float) -> Array:
    """Return how much columns differ with y's value: along a trend, and in all.

    Each part counts only where it is significant at this level, and less its noise.
    """
    n_rows, counts = len(ranks), np.bincount(ranks)
    dof_between, dof_within = len(counts) - 1, n_rows - len(counts)
    # Clipping, while the noise keeps the whole variance, stops one outlier at a rare
    # value from passing as a class difference.
    clipped = centred_copy(X, None, standardize=True)[0].clip(-OUTLIER, OUTLIER)
    clipped -= clipped.mean(axis=0)
    sums = csr_array((np.ones(n_rows), (ranks, np.arange(n_rows)))) @ clipped
    between = (1 / counts) @ sums**2
    order = counts.cumsum() - counts / 2 - n_rows / 2  # each value's centred mid-rank
    trend = (order @ sums) ** 2 / (counts @ order**2)
    noise = np.maximum(n_rows - between, 1e-9) / dof_within
    unexplained = np.maximum(np.square(clipped).sum(axis=0) - trend, 1e-9) / (
        n_rows - 2
    )
    has_trend = fdtrc(1, n_rows - 2, trend / unexplained) < level
    rest, dof_rest = (between - trend).clip(0), dof_between - 1
    has_rest = fdtrc(dof_rest, dof_within, rest / dof_rest / noise) < level
    along = (trend - noise)[has_trend | has_rest].sum()
    return np.array([along, along + (rest - dof_rest * noise)[has_rest].sum()])
