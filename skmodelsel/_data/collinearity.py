"""Whether a few directions make up most of many columns, as in spectra."""

from typing import Any

import numpy as np
from scipy.linalg.lapack import dpotrf

from skmodelsel._data.design import dense_part
from skmodelsel._data.scaling import centred_copy
from skmodelsel._data.thinning import scattered

MAX_ROWS, MAX_COLUMNS = 2000, 400
# Shares of a column's variance that the others leave. Below the first it is a copy.
REDUNDANT, NEARLY_SPANNED = 1e-9, 0.2
LEAST_SHARE_OF_COLUMNS = 0.1


def is_collinear(X: Any) -> bool:
    """Whether many columns of a sample are nearly spanned by those before them."""
    rows = scattered(X.shape[0], MAX_ROWS)
    columns = scattered(X.shape[1], min(len(rows) // 2, MAX_COLUMNS))
    scaled, _ = centred_copy(dense_part(X, rows, columns), None, standardize=True)
    gram = scaled.T @ scaled / len(rows) + 1e-12 * np.eye(len(columns))
    # Even independent columns span a share of each other, by chance.
    left = dpotrf(gram)[0].diagonal() ** 2 / (1 - np.arange(len(columns)) / len(rows))
    is_spanned = (left > REDUNDANT) & (left < NEARLY_SPANNED)
    return bool(is_spanned.mean() > LEAST_SHARE_OF_COLUMNS)
