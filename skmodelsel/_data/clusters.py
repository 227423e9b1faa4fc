"""Rows that are not independent: copies, and members of one group."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import coo_array, issparse
from scipy.sparse.csgraph import connected_components

from skmodelsel._data.design import dense_part
from skmodelsel._data.thinning import evenly_spaced
from skmodelsel._types import Array

# Rows that differ mostly do so within a few columns, which spares reading the rest.
SCREENED_COLUMNS = 16
# Equal pairs must be this many times as common as independent columns would make them.
BEYOND_CHANCE = 10
SAMPLED_PAIRS = 300
DISCRETE = 0.1  # a column in which this many more pairs of rows agree
# More equal rows than this share, and than there are columns, are a level of the
# design, such as a dose or a site. Holding it out whole would test extrapolation.
LEVEL_SHARE = 0.05
# Discrete columns about as many as the distinct rows are a design that gives each of
# those its own effect. Its equal rows are replicates, and holding them out together
# would hide the effect. But they are copies if next to none of y's variance is theirs.
NEAR = 3
SAME_TARGET = 1e-3


def find_copies(X: Any, responses: Array, counts: Array | None = None) -> Array | None:
    """Label equal rows alike, or give None if chance or a design explains them all.

    `counts` say how many rows each stands for.
    """
    (n_rows, n_columns), labels = X.shape, number_rows(X)
    counts = np.ones(n_rows) if counts is None else counts
    sizes, total = np.bincount(labels, counts), counts.sum()
    is_level = sizes > max(LEVEL_SHARE * total, n_columns)
    copied = sizes[~is_level]
    observed = copied @ (copied - 1).clip(0) / total**2
    if not observed or len(sizes) == 1:
        return None
    chances = _chances_of_agreeing(X, counts / total)
    if observed < BEYOND_CHANCE * chances.prod():
        return None
    # In a continuous column, only the equal rows agree.
    is_discrete = (
        np.mean(chances[chances < 1] > DISCRETE + sizes @ sizes / total**2) >= 0.5
    )
    is_design = is_discrete and 1 / NEAR < n_columns / len(sizes) < NEAR
    if is_design and not _targets_agree(labels, responses, counts * ~is_level[labels]):
        return None
    labels = np.where(is_level[labels], n_rows + np.arange(n_rows), labels)
    return np.unique(labels, return_inverse=True)[1]


def _targets_agree(labels: Array, responses: Array, counts: Array) -> bool:
    """Whether each row's responses are about those of the first row that equals it."""
    first = np.unique(labels, return_index=True)[1][labels]
    counts = counts * (np.bincount(labels, counts)[labels] > 1)
    gaps = np.square(responses - responses[:, first]).sum(axis=0)
    return bool(
        gaps @ counts <= SAME_TARGET * counts.sum() * responses.var(axis=1).sum()
    )


def is_tally(X: Any, classes: Array | None) -> bool:
    """Whether most rows repeat, but never within a class: successes and failures."""
    if classes is None:
        return False
    labels = number_rows(X)
    n_pairs = len(np.unique(labels * (classes.max() + 1) + classes))
    return bool(n_pairs == len(labels) > 1.5 * (labels.max() + 1) >= 3)


def number_rows(X: Any) -> Array:
    """Number the distinct rows, in the order in which they first appear."""
    some = dense_part(X, None, evenly_spaced(X.shape[1], SCREENED_COLUMNS))
    with np.errstate(over="ignore", invalid="ignore"):
        sums = (some / np.sqrt(np.pi + np.arange(some.shape[1]))).sum(axis=1)
    _, codes, counts = np.unique(sums, return_inverse=True, return_counts=True)
    first, suspects = np.arange(len(sums)), (counts[codes] > 1).nonzero()[0]
    seen: dict[int, int] = {}
    first[suspects] = [*map(seen.setdefault, _row_keys(X[suspects]), suspects.tolist())]
    numbers: Array = np.cumsum(first == np.arange(len(first)), dtype=np.int64) - 1
    return numbers.take(first)


def _row_keys(X: Any) -> Iterator[int]:
    if not issparse(X):
        return (hash((row + 0.0).tobytes()) for row in X)  # adding 0 turns -0 into 0
    rows = X.tocsr()
    spans = map(slice, rows.indptr, rows.indptr[1:])
    return (hash((rows.indices[s].tobytes(), rows.data[s].tobytes())) for s in spans)


def _chances_of_agreeing(X: Any, shares: Array) -> Array:
    """Return how often two rows agree in each column."""
    pairs = np.random.RandomState(0).random_sample((2, SAMPLED_PAIRS))
    first, second = shares.cumsum()[:-1].searchsorted(pairs)
    chances: Array = 1 - np.ravel((X[first] != X[second]).sum(axis=0)) / SAMPLED_PAIRS
    return chances


def merge_labels(groups: Array | None, copies: Array | None) -> Array | None:
    """Number the sets of rows that either labelling links, from zero."""
    if groups is None:
        return copies
    codes: Array = np.unique(groups, return_inverse=True)[1]
    if copies is None:
        return codes
    n_rows = len(codes)
    links = coo_array((np.ones(n_rows), (codes, n_rows + copies)), (2 * n_rows,) * 2)
    components = connected_components(links, directed=False)[1][codes]
    return np.unique(components, return_inverse=True)[1]
