"""Validation of the data that the lasso estimators fit."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import check_consistent_length, column_or_1d

from skmodelsel._data.inputs import unmasked
from skmodelsel._types import Array

MAX_DENSE_CELLS = 250_000_000
X_CHECKS: dict[str, Any] = {
    "accept_sparse": ["csr", "csc"],
    "dtype": [np.float64, np.float32],
    "ensure_min_samples": 3,
}


def densify(X: Any) -> Array:
    """Return a checked matrix as an array, since centring fills a sparse one."""
    if not issparse(X):
        return np.asarray(X)
    if X.shape[0] * X.shape[1] > MAX_DENSE_CELLS:
        raise ValueError(
            f"Sparse X is made dense for fitting, and {X.shape[0]:,} x {X.shape[1]:,}"
            f" is past the limit of {MAX_DENSE_CELLS:,} cells. Drop rare columns first,"
            " or pass X.toarray() if memory allows."
        )
    dense: Array = X.toarray()
    return dense


def check_rows(X: Any, y: Any, groups: Any) -> Array | None:
    """Check that y is given and that all lengths agree; return groups as a vector."""
    if y is None:
        raise ValueError(
            "Choosing features requires y to be passed, but the target y is None."
        )
    check_consistent_length(X, y, groups)
    return (
        None if groups is None else np.asarray(column_or_1d(unmasked(groups, "groups")))
    )
