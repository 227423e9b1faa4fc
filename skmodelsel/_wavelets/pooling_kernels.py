"""Sliding filters and statistics of their output, in time linear in the length.

`pool` serves `HaarPoolingTransformer`, and `measure` serves `SignalFeatures`.
"""

from typing import NamedTuple

import numpy as np

from skmodelsel._jit import finite_kernel, kernel
from skmodelsel._types import Array
from skmodelsel._units import EPSILON

STATISTICS = ("mean", "std", "min", "max", "skew", "flatness")
MEAN, STD, MIN, MAX, SKEW, FLATNESS, SIZE, SHARE, RATE, FIRST, TIMING = range(11)
ROUNDING = 16 * EPSILON
# Filter outputs that agree to this share of a signal's spread count as equal.
RESOLUTION = 1e-6
# A filter over blocks changes slowly, so it is read only this often in a block; but
# no less often than this in a signal, and not at strides too short to pay.
READS_PER_BLOCK, READS_PER_SIGNAL, SHORTEST_STRIDE = 3, 96, 3
# The share of a filter's outputs that a statistic needs, among gaps.
LEAST_KNOWN, LEAST_KNOWN_FOR_TIMING = 0.3, 0.9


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
            statistics = out[row, window]
            _moments(series, unit, noise, statistics)
            _extremes(series, unit, statistics)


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


class Plan(NamedTuple):
    """What `measure` computes: one entry for each feature, with like ones adjacent."""

    channel: Array
    width: Array  # of the filter's blocks
    shape: Array  # the row of `taps` that weighs them
    part: Array
    n_parts: Array
    statistic: Array
    # In the signal's units; for a rate, in deviations; for timing, a sign.
    threshold: Array


@kernel
def measure(
    values: Array,
    gaps: Array,
    starts: Array,
    lengths: Array,
    plan: Plan,
    taps: Array,
    reach: int,
    holds_ends: bool,
    out: Array,
) -> None:
    """Fill in the planned features of signals that lie end to end in `values`.

    Each row of `taps` holds a filter's number of blocks, and then its weights on the
    running sum at their edges. No filter reads more than `reach` past an end.
    There the signal goes on at the mean of its last block, or at its last sample if
    `holds_ends`, as in the banks that 0.2.0 stored. Outputs that rest on gaps are left
    out, and a feature with too few others is NaN.
    """
    longest = lengths.max()
    sums, series = np.empty(longest + 2 * reach + 1), np.empty(longest)
    found, kept = np.empty(SIZE + 1), np.empty(longest)
    missing, n_missing, n_outputs = np.empty(longest + 1), 0, 0
    for row in range(len(lengths)):
        length, window = lengths[row], series
        channel = width = shape = part = n_parts = -1
        origin, spread, count, has_moments, has_extremes = 0.0, 1.0, 0, False, False
        for feature in range(len(plan.channel)):
            if plan.channel[feature] != channel:
                channel, width = plan.channel[feature], -1
                start = starts[row] + channel * length
                origin, spread = _running_sum(
                    values[start : start + length], sums[reach:]
                )
                n_missing = _running_count(gaps[start : start + length], missing)
            if plan.width[feature] != width or plan.shape[feature] != shape:
                width, shape, part = plan.width[feature], plan.shape[feature], -1
                half = int(taps[shape, 0]) * width // 2
                block = 1 if holds_ends else max(min(width, half, length), 1)
                _extend(sums[reach - half - 1 :], half + 1, length, block)
                count = _slide(sums, reach, length, taps[shape], width, series)
                if n_missing:
                    _blank_gaps(missing, length, int(taps[shape, 0]), width, series)
            if plan.part[feature] != part or plan.n_parts[feature] != n_parts:
                part, n_parts = plan.part[feature], plan.n_parts[feature]
                first = part * count // n_parts
                window = series[first : max((part + 1) * count // n_parts, first + 1)]
                has_moments = has_extremes = False
                n_outputs = len(window)
                if n_missing:
                    window = kept[: _copy_known(window, kept)]

            statistic, offset = plan.statistic[feature], origin * (taps[shape, 0] == 1)
            least = LEAST_KNOWN_FOR_TIMING if statistic == TIMING else LEAST_KNOWN
            if len(window) < least * n_outputs:
                value = np.nan
            elif statistic == FIRST:
                value = offset + spread * window[0]
            elif statistic == SHARE:
                level = (plan.threshold[feature] - offset) / spread + RESOLUTION
                value = _count_above(window, level) / len(window)
            elif statistic == TIMING:
                value = _centre_of_mass(window, plan.threshold[feature])
            elif statistic in (MIN, MAX):
                if not has_extremes:
                    _extremes(window, spread, found)
                value, has_extremes = offset + found[statistic], True
            else:
                if not has_moments:
                    found[SIZE] = _moments(window, spread, RESOLUTION, found)
                    has_moments = True
                if statistic == RATE:
                    level = found[MEAN] + plan.threshold[feature] * found[STD]
                    rises = _count_rises(window, level / spread + RESOLUTION)
                    value = rises * count / (len(window) * length)
                else:
                    value = offset * (statistic == MEAN) + found[statistic]
            # Scaled up, rounding error would pass for a feature.
            has_units = statistic <= MAX or statistic in (SIZE, FIRST)
            is_zero = abs(value) < (RESOLUTION * spread if has_units else 1e-9)
            out[row, feature] = 0.0 if is_zero else value


@finite_kernel
def _running_sum(signal: Array, sums: Array) -> tuple[float, float]:
    """Sum the signal; return the origin and the unit of that sum."""
    origin, least, greatest = 0.0, signal[0], signal[0]
    for time in range(len(signal)):
        origin += signal[time]
        least, greatest = min(least, signal[time]), max(greatest, signal[time])
    origin = min(max(origin / len(signal), least), greatest)
    spread = max(greatest - origin, origin - least, 1e-300)
    total, factor = 0.0, 1.0 / spread
    for time in range(len(signal)):
        sums[time] = total
        total += (signal[time] - origin) * factor
    sums[len(signal)] = total
    return origin, spread


@finite_kernel
def _extend(sums: Array, margin: int, length: int, block: int) -> None:
    """Carry a running sum on into both margins, at its rate in the nearest block."""
    total, beyond = sums[margin + length], sums[margin + length + 1 :]
    before = sums[margin + block] / block
    after = (total - sums[margin + length - block]) / block
    for time in range(margin):
        sums[time] = (time - margin) * before
        beyond[time] = total + (time + 1) * after


@kernel
def _reading_times(length: int, width: int) -> tuple[int, int, int]:
    """Return the first sample at which a filter is read, the stride and the count."""
    stride = min(width // READS_PER_BLOCK, length // READS_PER_SIGNAL)
    stride = stride if stride >= SHORTEST_STRIDE else 1
    count = length // stride
    return (length - 1 - (count - 1) * stride) // 2, stride, count


def samples_read(
    length: int, width: int, scale: int, part: int, n_parts: int
) -> tuple[int, int]:
    """Return the span of samples that a filter reads for one part of a signal."""
    start, stride, count = _reading_times(length, width)
    first, last = part * count // n_parts, (part + 1) * count // n_parts - 1
    start -= scale // 2
    return max(start + first * stride, 0), min(start + last * stride + scale, length)


@finite_kernel
def _slide(
    sums: Array, reach: int, length: int, taps: Array, width: int, out: Array
) -> int:
    """Centre a filter on evenly spaced samples; return on how many."""
    n_blocks = int(taps[0])
    start, stride, count = _reading_times(length, width)
    first = reach + start - n_blocks * width // 2
    for time in range(count):
        out[time] = 0.0
    for edge in range(n_blocks + 1):
        weight, edges = taps[1 + edge] / width, sums[first + edge * width :]
        if weight and stride == 1:  # apart, so that it vectorises
            for time in range(count):
                out[time] += weight * edges[time]
        elif weight:
            for time in range(count):
                out[time] += weight * edges[np.uint64(time * stride)]
    return count


@kernel
def _running_count(gaps: Array, missing: Array) -> int:
    """Count the gaps before each sample; return how many there are in all."""
    missing[0] = 0
    for time in range(len(gaps)):
        missing[time + 1] = missing[time] + gaps[time]
    return int(missing[len(gaps)])


@kernel
def _blank_gaps(
    missing: Array, length: int, n_blocks: int, width: int, out: Array
) -> None:
    """Write NaN wherever one of a filter's blocks is more than half missing."""
    start, stride, count = _reading_times(length, width)
    for time in range(count):
        for block in range(n_blocks):
            edge = start + time * stride - n_blocks * width // 2 + block * width
            first = min(max(edge, 0), length - 1)
            stop = min(max(edge + width, first + 1), length)
            if 2 * (missing[stop] - missing[first]) > stop - first:
                out[time] = np.nan


@kernel
def _copy_known(values: Array, out: Array) -> int:
    count = 0
    for index in range(len(values)):
        out[count] = values[index]
        count += not np.isnan(values[index])
    return count


@finite_kernel
def _moments(values: Array, unit: float, noise: float, out: Array) -> float:
    """Store the mean, deviation, skew and flatness; return the mean size."""
    count = len(values)
    total = sizes = cubes = fourths = 0.0
    for index in range(count):
        value = values[index]
        total += value
        sizes += abs(value)
        cubes += value * value * value
        fourths += value * value * value * value
    mean, variance = total / count, 0.0
    for index in range(count):
        variance += (values[index] - mean) ** 2
    variance /= count
    out[MEAN], out[STD] = unit * mean, unit * np.sqrt(variance)
    rms = np.sqrt(variance + mean * mean)
    has_shape = rms > noise  # unlike rounding error
    out[SKEW] = cubes / (count * rms * rms * rms) if has_shape else 0.0
    out[FLATNESS] = rms * rms / np.sqrt(fourths / count) if has_shape else 0.0
    return unit * sizes / count


@finite_kernel
def _extremes(values: Array, unit: float, out: Array) -> None:
    least = greatest = values[0]
    for index in range(len(values)):
        value = values[index]
        least = value if value < least else least
        greatest = value if value > greatest else greatest
    out[MIN], out[MAX] = unit * least, unit * greatest


@finite_kernel
def _centre_of_mass(values: Array, sign: float) -> float:
    """Return when the values of one sign have their energy, from 0 to 1."""
    total = moment = 0.0
    for index in range(len(values)):
        energy = max(sign * values[index], 0.0) ** 2
        total += energy
        moment += energy * (index + 0.5)
    return moment / (total * len(values)) if total > RESOLUTION**2 else 0.5


@finite_kernel
def _count_above(values: Array, level: float) -> int:
    count = 0
    for index in range(len(values)):
        count += values[index] > level
    return count


@finite_kernel
def _count_rises(values: Array, level: float) -> int:
    count, later = 0, values[1:]
    for index in range(len(later)):
        count += (values[index] <= level) & (later[index] > level)
    return count
