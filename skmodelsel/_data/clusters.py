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
# More equal rows than this share, and than there are columns, are a level of the
# design, such as a dose or a site. Holding it out whole would test extrapolation.
LEVEL_SHARE = 0.05


def find_copies(
    X: Any, counts: Array | None = None, classes: Array | None = None
) -> Array | None:
    """Label equal rows alike, unless there are none or chance explains them.

    `counts` say how many rows each stands for. `classes` are those of weighted rows.
    """
    n_rows, n_columns = X.shape
    labels = _number_rows(X)
    if classes is not None and _is_tallied(labels, classes):
        return labels
    counts = np.ones(n_rows) if counts is None else counts
    sizes, total = np.bincount(labels, counts), counts.sum()
    is_level = sizes > max(LEVEL_SHARE * total, n_columns)
    copied = sizes[~is_level]
    observed = copied @ (copied - 1).clip(0) / total**2
    if not observed or len(sizes) == 1:
        return None
    if observed < BEYOND_CHANCE * _chance_of_equal_rows(X, counts / total):
        return None
    labels = np.where(is_level[labels], n_rows + np.arange(n_rows), labels)
    return np.unique(labels, return_inverse=True)[1]


def _number_rows(X: Any) -> Array:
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


def _is_tallied(labels: Array, classes: Array) -> bool:
    """Whether most rows repeat, but never within a class: successes and failures."""
    n_pairs = len(np.unique(labels * (classes.max() + 1) + classes))
    return bool(n_pairs == len(labels) > 1.5 * (labels.max() + 1) > 3)


def _chance_of_equal_rows(X: Any, shares: Array) -> float:
    """Multiply the chances that two rows agree in each column."""
    pairs = np.random.RandomState(0).random_sample((2, SAMPLED_PAIRS))
    first, second = shares.cumsum()[:-1].searchsorted(pairs)
    n_different = np.ravel((X[first] != X[second]).sum(axis=0))
    return float(np.prod(1 - n_different / SAMPLED_PAIRS))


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
