"""The first step for all data: what scikit-learn's validation would misread.

It drops masks, so that hidden values count, and reads dates in whatever unit they are
stored, with NaT as a huge negative number.
"""

from typing import Any

import numpy as np
from sklearn.utils import assert_all_finite, check_X_y
from sklearn.utils.validation import validate_data

from skmodelsel._data.dates import in_seconds
from skmodelsel._types import Array


def unmasked(data: Any, name: str) -> Any:
    """Return the data, unless an entry is masked."""
    parts = data if isinstance(data, list | tuple) else [data]
    if any(isinstance(p, np.ma.MaskedArray) and np.ma.is_masked(p) for p in parts):
        raise ValueError(
            f"{name} has masked entries, which are missing values. Drop those rows, or"
            " impute them."
        )
    return data


def numeric(data: Any, name: str) -> Any:
    """Return the data, unless it holds masked entries, dates or durations."""
    if in_seconds(unmasked(data, name))[1]:
        raise ValueError(
            f"{name} holds dates or durations. Convert them to numbers in a unit of"
            " your choice, such as days since the first."
        )
    return data


def read_features(estimator: Any, X: Any, *, reset: bool, **checks: Any) -> Any:
    """Validate X, and record or check its width and column names."""
    return validate_data(estimator, numeric(X, "X"), reset=reset, **checks)


def read_response(X: Any, y: Any) -> Array:
    """Return a continuous target as a vector with one finite number for each row."""
    values = np.asarray(numeric(y, "y"))
    # The library's check is a third of a small fit, so a clean vector goes without.
    if values.shape != X.shape[:1] or values.dtype.kind not in "biuf":
        values = check_X_y(X, y, y_numeric=True)[1].astype(np.float64)
    if not np.isfinite(values).all():
        assert_all_finite(values, input_name="y")
    return values
