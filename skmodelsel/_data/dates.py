"""Dates and durations in any container and unit, as seconds and back."""

from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np

from skmodelsel._types import Array

NUMBERS, DATES, ZONED_DATES, DURATIONS = "numbers", "dates", "zoned dates", "durations"
EPOCH, SECOND = np.datetime64(0, "s"), np.timedelta64(1, "s")
TIME_TYPES = date, timedelta, np.datetime64, np.timedelta64


class Column(NamedTuple):
    """One column of the input. Dates are seconds since 1970, and NaT is NaN."""

    values: Array
    kind: str


def frame_with_other_types(data: Any) -> nw.DataFrame[Any] | None:
    """Wrap a data frame, unless it is known to hold only numbers."""
    if not hasattr(data, "columns"):
        return None
    dtypes = set(getattr(data, "dtypes", [None]))
    if all(getattr(dtype, "kind", "O") in "biuf" for dtype in dtypes):
        return None  # on a wide pandas frame, far quicker than asking narwhals
    frame = nw.from_native(data, eager_only=True, pass_through=True)
    return frame if isinstance(frame, nw.DataFrame) else None


def in_seconds(data: Any) -> tuple[Any, list[str]]:
    """Return the data with times as seconds, and each column's kind.

    Data without dates or durations come back as they are, with no kinds.
    """
    if (frame := frame_with_other_types(data)) is None:
        if hasattr(data, "columns"):
            return data, []
        array = np.asarray(data)
        if not _holds_times(array):
            return data, []
        columns = [_read_column(each) for each in array.reshape(len(array), -1).T]
        values, kinds = zip(*columns, strict=True)
        return np.column_stack(values).reshape(array.shape), list(kinds)

    suspects = [name for name, dtype in frame.schema.items() if not dtype.is_numeric()]
    if not any(_holds_times(frame.get_column(name).to_numpy()) for name in suspects):
        return data, []
    columns = [
        _read_column(each.to_numpy(), getattr(each.dtype, "time_zone", None))
        for each in frame.iter_columns()
    ]
    values, kinds = zip(*columns, strict=True)
    by_name = dict(zip(frame.columns, values, strict=True))
    return nw.from_dict(by_name, backend=frame.implementation).to_native(), list(kinds)


def from_seconds(seconds: Array, kind: str) -> Array:
    """Undo the conversion, to the microsecond. NumPy has no type for zoned dates."""
    if kind == NUMBERS:
        return seconds
    durations = np.round(seconds * 1e6).astype("timedelta64[us]")
    if kind == DURATIONS:
        return durations
    dates: Array = EPOCH + durations
    if kind == DATES:
        return dates
    return np.array([each and each.replace(tzinfo=UTC) for each in dates.tolist()])


def _holds_times(values: Array) -> bool:
    if values.dtype != object:
        return values.dtype.kind in "mM"
    types = set(map(type, values.flat))
    return any(issubclass(t, TIME_TYPES) or hasattr(t, "start_time") for t in types)


def _read_column(values: Array, time_zone: str | None = None) -> Column:
    if not _holds_times(values):
        return Column(values, NUMBERS)
    if values.dtype.kind == "m":
        return Column(values / SECOND, DURATIONS)
    if values.dtype.kind == "M":
        return Column((values - EPOCH) / SECOND, ZONED_DATES if time_zone else DATES)
    seconds, kinds = zip(*map(_read_object, values), strict=True)
    present = set(kinds) - {None} or {DATES}
    if len(present) > 1:
        raise ValueError(
            f"One column mixes {' and '.join(sorted(present))}. Convert it to one kind."
        )
    return Column(np.array(seconds, dtype=np.float64), present.pop())


def _read_object(value: Any) -> tuple[Any, str | None]:
    if value is None or value != value:  # NaT differs from itself
        return np.nan, None
    value = getattr(value, "start_time", value)  # of a pandas Period
    if isinstance(value, datetime) and value.tzinfo:
        return value.timestamp(), ZONED_DATES
    if isinstance(value, date | np.datetime64):
        return (np.datetime64(value) - EPOCH) / SECOND, DATES
    if isinstance(value, timedelta | np.timedelta64):
        return np.timedelta64(value) / SECOND, DURATIONS
    return value, NUMBERS
