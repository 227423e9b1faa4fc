"""Undecimated Haar details and their statistics, in time linear in the length."""

import numpy as np

from skmodelsel._jit import kernel, summing_kernel
from skmodelsel._types import Array
from skmodelsel._units import EPSILON

STATISTICS = ("mean", "std", "min", "max", "skew", "flatness")
ROUNDING = 16 * EPSILON


@kernel
def pool(
    signals: Array, precision: float, windows: Array, work: Array, out: Array
) -> None:
    """Summarise each signal in each window; `windows` is sorted by level.

    `precision` is the relative rounding of the type that the signals came in.
    """
    # Moving averages, and moving averages of those, over `width` samples. Each level
    # doubles the width, which keeps the digits that running sums would lose.
    box, triangle, values, spare = work[0], work[1], work[2], work[3]
    length = signals.shape[1]
    for row in range(len(signals)):
        a, b, c = signals[row, 0], signals[row, length // 2], signals[row, -1]
        origin, spread = max(min(a, b), min(max(a, b), c)), 1e-300  # not an outlier
        for time in range(length):
            spread = max(spread, abs(signals[row, time] - origin))
        for time in range(length):  # free of offset, and safe to cube
            box[time] = triangle[time] = (signals[row, time] - origin) / spread
        noise = (ROUNDING + precision) * (1.0 + abs(origin) / spread)
        width = 1
        for window in range(len(windows)):
            level, order = windows[window, 0], windows[window, 1]
            first, stop = windows[window, 2], windows[window, 3]
            while 2 * width < 1 << level:
                _average(box, width)
                _average(triangle, width)
                _average(triangle, width)
                width *= 2
            series = values[: stop - first]
            if order == 1:
                _difference(box[first:], width, series)
                unit = spread * np.sqrt(width / 2)
            else:
                _difference(triangle[first:], width, spare[: len(series) + width])
                _difference(spare, width, series)
                unit = spread * width / 2
            _summarise(series, unit, noise, out[row, window])


@kernel
def _average(values: Array, lag: int) -> None:
    later = values[lag:]
    for time in range(len(later)):
        values[time] = (values[time] + later[time]) / 2


@kernel
def _difference(values: Array, lag: int, out: Array) -> None:
    later = values[lag:]
    for time in range(len(out)):
        out[time] = values[time] - later[time]


@summing_kernel
def _summarise(values: Array, unit: float, noise: float, out: Array) -> None:
    """Store the `STATISTICS` of one window."""
    count = len(values)
    total = cubes = fourths = 0.0
    for index in range(count):
        value = values[index]
        total += value
        cubes += value * value * value
        fourths += value * value * value * value
    mean = least = greatest = total / count
    variance = 0.0
    for index in range(count):
        variance += (values[index] - mean) ** 2
    variance /= count
    for index in range(count):
        least, greatest = min(least, values[index]), max(greatest, values[index])
    out[0], out[1] = unit * mean, unit * np.sqrt(variance)
    out[2], out[3] = unit * least, unit * greatest
    rms = np.sqrt(variance + mean * mean)
    has_shape = rms > noise  # unlike rounding error
    out[4] = cubes / (count * rms * rms * rms) if has_shape else 0.0
    out[5] = rms * rms / np.sqrt(fourths / count) if has_shape else 0.0
