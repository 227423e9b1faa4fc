"""The first step for all data: what scikit-learn's validation would misread.

It drops masks, so that hidden values count. It reads dates in whatever unit they are
stored, with NaT as a huge negative number, and numbered categories as measurements.
"""

import warnings
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from sklearn.utils import assert_all_finite, check_array, check_X_y
from sklearn.utils.validation import validate_data

from skmodelsel._data.dates import frame_with_other_types, in_seconds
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


def without_categories(X: Any) -> Any:
    """Return X, unless it has columns of text or of a categorical dtype."""
    if names := _category_columns(X):
        listed = ", ".join(map(repr, names[:10])) + (", ..." if names[10:] else "")
        raise ValueError(
            f"X has text or categories in the column(s) {listed}. Encode them with"
            " OneHotEncoder, in a ColumnTransformer. If they hold measurements, convert"
            " them to float."
        )
    return X


def _category_columns(X: Any) -> list[Any]:
    if (frame := frame_with_other_types(X)) is None:
        values = np.empty(0) if hasattr(X, "columns") else np.asarray(X)
        if values.ndim != 2 or values.dtype.kind not in "OSU":
            return []
        return [place for place, column in enumerate(values.T) if _holds_text(column)]
    return [
        name
        for name, dtype in frame.schema.items()
        if dtype in (nw.String, nw.Categorical, nw.Enum)
        or (dtype == nw.Object and _holds_text(frame.get_column(name).to_numpy()))
    ]


def _holds_text(values: Any) -> bool:
    return any(isinstance(value, str | bytes) for value in values.flat)


def read_features(estimator: Any, X: Any, *, reset: bool, **checks: Any) -> Any:
    """Validate X, and record or check its width and column names."""
    X = numeric(without_categories(X) if reset else X, "X")
    return validate_data(estimator, X, reset=reset, **checks)


def read_matrix(X: Any, **checks: Any) -> Any:
    """Validate X for a function."""
    return check_array(numeric(without_categories(X), "X"), input_name="X", **checks)


def read_response(X: Any, y: Any) -> Array:
    """Return a continuous target as a vector with one finite number for each row."""
    values = np.asarray(numeric(without_survival(y), "y"))
    # The library's check is a third of a small fit, so a clean vector goes without.
    if values.shape != X.shape[:1] or values.dtype.kind not in "biuf":
        values = check_X_y(X, y, y_numeric=True)[1].astype(np.float64)
    if not np.isfinite(values).all():
        assert_all_finite(values, input_name="y")
    return values


def without_survival(y: Any) -> Any:
    """Return y, unless it looks like events and their times."""
    values = np.asarray(y)
    is_pairs = values.ndim == 2 and values.shape[1] == 2
    if values.dtype.names or (
        is_pairs and sum(np.isin(column, (0, 1)).all() for column in values.T) == 1
    ):
        raise ValueError(
            "y looks like survival data, with an event and a time in each row, which"
            " this estimator cannot model. Use LassoPathSurvival."
        )
    return y


def check_index(X: Any, **others: Any) -> None:
    """Warn of pandas objects that have the rows of X, but in another order."""
    for name, other in others.items():
        if not (hasattr(X, "iloc") and hasattr(other, "iloc")):
            continue
        ours, theirs = X.index, other.index
        if (
            not ours.equals(theirs)
            and ours.symmetric_difference(theirs, sort=False).empty
        ):
            warnings.warn(
                f"X and {name} have the same index in different orders, but rows are"
                f" matched by position. If they should be matched by index, pass"
                f" {name}.loc[X.index].",
                UserWarning,
                stacklevel=4,
            )
