"""Reading y as events and their times."""

from typing import Any

import numpy as np
from scipy.stats import rankdata

from skmodelsel._data.inputs import numeric
from skmodelsel._data.target import Target
from skmodelsel._types import Array

FORMS = (
    "Pass a structured array or two columns: whether each row had its event, as"
    " booleans, and the time of that event or of the end of follow-up."
)


def is_survival(y: Any) -> bool:
    """Whether y has two columns or fields, as only survival data may."""
    values = np.asarray(y)
    return bool(values.dtype.names) or values.shape[1:] == (2,)


def read_survival(y: Any) -> Target:
    """Validate a y to fit on."""
    labels = read_outcomes(y)
    if not labels["event"].any():
        raise ValueError(
            "y has no events: every row is censored, so there is nothing to learn. The"
            " event column must be true where the event happened."
        )
    return Target(labels, None, rankdata(labels["time"])[None])


def read_outcomes(y: Any) -> Array:
    """Return scikit-survival's structured array, with the fields "event" and "time"."""
    columns = _two_columns(y)
    kinds = [_is_boolean(column) for column in columns]
    columns = [_numbers(column) for column in columns]
    if sum(kinds) != 1:
        kinds = [bool(np.isin(column, (0, 1)).all()) for column in columns]
    if sum(kinds) != 1:
        raise ValueError(
            f"It is unclear which column of the survival y is the event. {FORMS} Turn"
            " codes such as 1 and 2 into booleans, as `status == 2` does."
        )
    events, times = columns if kinds[0] else columns[::-1]
    if times.min() < 0:
        raise ValueError(
            f"y has negative times, such as {times.min():g}. Count time from the start"
            " of each row's follow-up."
        )
    labels = np.empty(len(times), [("event", np.bool_), ("time", np.float64)])
    labels["event"], labels["time"] = events, times
    return labels


def _two_columns(y: Any) -> list[Array]:
    if hasattr(y, "columns"):  # each keeps its own dtype
        columns = [
            np.asarray(y[name]) for name in getattr(y, "column_names", y.columns)
        ]
    else:
        values = (
            np.array(y, object) if isinstance(y, list | tuple) else np.asanyarray(y)
        )
        names = values.dtype.names
        columns = [values[n] for n in names] if names else [*np.atleast_2d(values.T)]
    if len(columns) != 2:
        raise ValueError(f"A survival y has two columns, not {len(columns)}. {FORMS}")
    return [numeric(column, "y") for column in columns]


def _is_boolean(column: Array) -> bool:
    return all(isinstance(value, bool | np.bool_) for value in column[:100])


def _numbers(column: Array) -> Array:
    if any(isinstance(value, str | bytes) for value in column[:100]):
        raise ValueError(f"The survival y holds text. {FORMS}")
    try:
        numbers = np.asarray(column, dtype=np.float64)
    except TypeError:  # as for pandas.NA
        numbers = np.array([np.nan])
    if not np.isfinite(numbers).all():
        raise ValueError(
            "y has missing or infinite times or events (NaN). Drop those rows. A row"
            " without an event needs the time at which it was last seen."
        )
    return numbers
