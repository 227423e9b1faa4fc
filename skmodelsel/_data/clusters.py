"""Rows that are not independent: copies, and members of one group."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import coo_array, issparse
from scipy.sparse.csgraph import connected_components

from skmodelsel._data.design import dense_part
from skmodelsel._types import Array

# With fewer columns, rows agree by chance or by design, and cannot be memorised.
MIN_WIDE_COLUMNS = 10
SAMPLED_COLUMNS = 9


def find_copies(X: Any) -> Array | None:
    """Label equal rows alike, if there are any and the lasso could memorise them."""
    n_rows, n_columns = X.shape
    if n_columns < MIN_WIDE_COLUMNS:
        return None
    n_first = len(np.unique(dense_part(X, None, slice(1))))
    if n_first == n_rows or n_first > 2 * n_columns:
        return None
    seen: dict[int, int] = {}
    labels = np.array([seen.setdefault(key, len(seen)) for key in _row_keys(X)])
    if len(seen) in (1, n_rows) or len(seen) > 2 * n_columns:
        return None
    # Tall data on discrete columns, as from a one-hot code, repeat by nature.
    sampled = dense_part(X, None, slice(0, None, n_columns // SAMPLED_COLUMNS)).T
    is_discrete = np.median([len(np.unique(x)) for x in sampled]) <= len(seen) / 2
    is_tall = n_rows > 2 * n_columns and n_columns < 2 * len(seen)
    return None if is_discrete and is_tall else labels


def _row_keys(X: Any) -> Iterator[int]:
    if not issparse(X):
        return (hash((row + 0.0).tobytes()) for row in X)  # adding 0 turns -0 into 0
    rows = X.tocsr()
    spans = map(slice, rows.indptr, rows.indptr[1:])
    return (hash((rows.indices[s].tobytes(), rows.data[s].tobytes())) for s in spans)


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
