"""What data frames say about signals: when each sample was taken, and their layout."""

import re
import warnings
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from skmodelsel._data.dates import frame_with_other_types, in_seconds
from skmodelsel._types import Array
from skmodelsel._wavelets.reading import SHORTEST_LIKELY_SIGNAL

# Steps between timestamps are on a grid if this share are so near a whole period.
ON_GRID, JITTER = 0.75, 0.25
MAX_SPARSITY = 100  # periods for each sample


def split_times(signal: Any) -> tuple[Any, Array | None]:
    """Return a frame or series without its times, and those, if it has any.

    They are its one column of dates or durations, or an index of those or of floats.
    """
    if (frame := frame_with_other_types(signal)) is not None:
        clocks = [name for name, dtype in frame.schema.items() if dtype.is_temporal()]
        if len(clocks) == 1:
            times = frame.get_column(clocks[0]).to_numpy()
            return nw.to_native(frame.drop(clocks)), _numbers(times)
    if hasattr(signal, "iloc") and signal.index.dtype.kind in "mMf":
        return signal, _numbers(signal.index.values)
    return signal, None


def _numbers(times: Array) -> Array:
    # From the first, since seconds from 1970 have too few digits for fast sampling.
    is_dates = times.dtype.kind == "M" and len(times)
    numbers, _ = in_seconds(times - times[0] if is_dates else times)
    return np.asarray(numbers, dtype=np.float64)


def place_samples(values: Array, times: Array, name: str) -> tuple[Array, float]:
    """Return samples in the order of their times, with NaN where some were dropped.

    Also return the period, or NaN if the times do not show it.
    """
    if not np.isfinite(times).all():
        raise ValueError(f"{name} has samples without a time. Drop those rows.")
    order = times.argsort(kind="stable")
    values, steps = values[..., order], np.diff(times[order])
    if not len(forward := steps[steps > 0]):
        return values, np.nan
    short = np.sort(forward)[len(forward) // 4]
    period = forward[np.abs(forward / short - 1) < 0.5].mean()
    if (
        np.mean(np.abs(forward / period - np.round(forward / period)) < JITTER)
        < ON_GRID
    ):
        period = np.median(forward)
    slots = np.append(0, np.round(steps / period).clip(1).cumsum())
    if slots[-1] > MAX_SPARSITY * len(slots):
        raise ValueError(
            f"By its times, {name} is over 99% gaps. Split it at its pauses. If the"
            " samples are in fact evenly spaced, drop the times."
        )
    placed = np.full((*values.shape[:-1], int(slots[-1]) + 1), np.nan, values.dtype)
    placed[..., slots.astype(np.int64)] = values
    return placed, float(period)


def refuse_long_table(X: Any, y: Any = None) -> None:
    """Refuse a table that seems to have a row for each time of each signal."""
    if not hasattr(X, "iloc") or X.index.nlevels < 2 or np.ndim(X.to_numpy().flat[0]):
        return
    n_labels = len(X) if y is None else len(y)
    if n_labels < len(X) or X.size < SHORTEST_LIKELY_SIGNAL * len(X):
        outer = list(range(X.index.nlevels - 1)) if X.index.nlevels > 2 else 0
        raise ValueError(
            "X has a MultiIndex, and seems to have a row for each time. Pass a list of"
            f" frames, [f.droplevel({outer}) for _, f in X.groupby(level={outer},"
            " sort=False)], and one y for each. If each row is a signal, pass"
            " X.to_numpy()."
        )


def warn_of_scalar_columns(X: Any) -> None:
    """Warn of a few columns without a number in their names, among many with one."""
    names = list(getattr(X, "columns", []))
    others = [name for name in names if not re.search(r"\d", str(name))]
    if 0 < 4 * len(others) < len(names):
        warnings.warn(
            f"The column(s) {others} are read as samples of each signal, but do not"
            " look like samples. To use them beside the signal, pass a frame with one"
            " column that holds each whole signal, and these scalar columns.",
            UserWarning,
            stacklevel=6,
        )
