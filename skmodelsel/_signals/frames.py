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
# Samples came in packets if this share of steps are jumps, mostly of this many periods.
JUMPS, PACKET_PAUSE = 0.03, 5
DRIFT = 0.02  # of a sensor's clock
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
    if hasattr(signal, "iloc"):
        index = signal.index.get_level_values(-1)
        if index.dtype.kind in "mMf":
            is_zoned = getattr(index, "tz", None) is not None
            return signal, _numbers(
                np.asarray(index.tz_convert(None) if is_zoned else index)
            )
    return signal, None


def _numbers(times: Array) -> Array:
    # From the first, since seconds from 1970 have too few digits for fast sampling.
    is_dates = times.dtype.kind == "M" and len(times)
    numbers, _ = in_seconds(times - times[0] if is_dates else times)
    return np.asarray(numbers, dtype=np.float64)


def place_samples(
    values: Array, times: Array, rate: float | None, name: str
) -> tuple[Array, float]:
    """Return samples on the fullest channel's grid, with NaN where some were dropped.

    Also return the period, or NaN if the times do not show it.
    """
    if not np.isfinite(times).all():
        raise ValueError(f"{name} has samples without a time. Drop those rows.")
    order = times.argsort(kind="stable")
    channels, times = np.atleast_2d(values)[:, order], times[order]
    is_new = np.append(True, (np.diff(times) > 0) | np.diff(channels).any(axis=0))
    if np.mean(np.diff(times) > 0) > 0.5:  # or else a coarse clock stamps many alike
        channels, times = channels[:, is_new], times[is_new]
    is_known = ~np.isnan(channels)
    is_leading = is_known[is_known.sum(axis=1).argmax()]
    if len(own := times[is_leading]) < 2 or own[0] == own[-1]:
        return values[..., order], np.nan
    steps, period = _count_periods(np.diff(own), rate)
    grid = np.append(0, steps.cumsum())
    slots = np.interp(times, own, grid) + (times - times.clip(*own[[0, -1]])) / period
    slots[is_leading] = grid
    if np.ptp(slots) > MAX_SPARSITY * len(slots):
        raise ValueError(
            f"By its times, {name} is over 99% gaps. Split it at its pauses. If the"
            " samples are in fact evenly spaced, drop the times."
        )
    places = np.floor(slots + 0.49).astype(np.int64)  # a sample half way is no toss-up
    places -= places.min()
    placed = np.full((len(channels), places.max() + 1), np.nan, values.dtype)
    rows, columns = is_known.nonzero()
    placed[rows, places[columns]] = channels[is_known]
    return placed.reshape(*values.shape[:-1], -1), float(period)


def _count_periods(steps: Array, rate: float | None) -> tuple[Array, float]:
    """Return how many periods each step between timestamps spans, and the period."""
    forward = steps[steps > 0]
    short = np.sort(forward)[len(forward) // 4]
    jumps = forward[forward > 1.5 * short]
    is_whole = rate is not None and abs(rate * steps.mean() - 1) < DRIFT
    is_whole &= len(jumps) > JUMPS * len(steps)  # so the stamps are rough, not gappy
    if is_whole or (
        len(jumps) > max(JUMPS * len(steps), 4)
        and np.quantile(jumps, 0.1) > PACKET_PAUSE * short
    ):
        return np.ones(len(steps)), steps.mean()
    period = forward[np.abs(forward / short - 1) < 0.5].mean()
    misses = np.abs(forward / period - np.round(forward / period))
    if np.mean(misses < JITTER) < ON_GRID:
        period = np.median(forward)
    return np.round(steps / period).clip(1), period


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
