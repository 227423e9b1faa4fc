"""Features of two channels: whether they move together, and which moves first."""

from itertools import product

import numpy as np

from skmodelsel._data.thinning import scattered
from skmodelsel._jit import finite_kernel, kernel
from skmodelsel._signals.recordings import Recordings
from skmodelsel._types import Array, Table

CORRELATION, LEAD = range(2)
# The width is that of a slope's two blocks, or zero for the samples themselves.
COLUMNS = ("width", "channel", "other", "part", "n_parts", "statistic")
PARTS = (1, 2, 4)
PAIRS_PER_CHANNEL = 4  # which is all of them up to nine channels
SAMPLED_SIGNALS = 200
READS_PER_BLOCK, FEWEST_READS, LEAST_KNOWN = 4, 3, 0.2
RESOLUTION = 1e-6  # smaller changes, as a share of a signal's spread, are rounding


def plan_pairs(recordings: Recordings, length: int) -> Table:
    """List the features of the pairs whose relation differs most among the signals."""
    pairs = np.transpose(np.triu_indices(recordings.n_channels, 1))
    if len(pairs) > (most := PAIRS_PER_CHANNEL * recordings.n_channels):
        variations = _variations(recordings)[*pairs.T]
        pairs = pairs[np.sort(np.argsort(-variations, kind="stable")[:most])]
    widths = [0, *(2**octave for octave in range(length.bit_length() - 2))]
    rows = [
        (width, *pair, part, n_parts, statistic)
        for width, pair, n_parts in product(widths, pairs.tolist(), PARTS)
        if _reads(length, width)[2] >= FEWEST_READS * n_parts
        for part, statistic in product(range(n_parts), (CORRELATION, LEAD))
    ]
    columns = np.array(rows, dtype=np.int64).reshape(-1, len(COLUMNS)).T.copy()
    return dict(zip(COLUMNS, columns, strict=True))


def _variations(recordings: Recordings) -> Array:
    """Return how much each pair's relation varies, as a multiple of chance.

    It is rough, since it must be quick for every pair, and it does not look at y.
    """
    rows = scattered(len(recordings.lengths), SAMPLED_SIGNALS)
    signals = [recordings.signal(row).astype(np.float64) for row in rows]
    greatest = np.zeros((recordings.n_channels,) * 2)
    while signals := [each for each in signals if each.shape[1] > FEWEST_READS]:
        total, squares = np.zeros((2, 2, *greatest.shape))
        for signal in signals:
            slopes = np.diff(signal)
            slopes -= slopes.mean(axis=1, keepdims=True)
            slopes /= np.abs(slopes).max(axis=1, keepdims=True) + 1e-300
            slopes /= np.linalg.norm(slopes, axis=1, keepdims=True) + 1e-300
            lagged = slopes[:, :-1] @ slopes[:, 1:].T
            relations = np.array([slopes @ slopes.T, (lagged - lagged.T) / np.sqrt(2)])
            total += relations
            squares += relations**2
        variances = squares / len(signals) - (total / len(signals)) ** 2
        n_reads = np.median([each.shape[1] for each in signals])
        greatest = np.maximum(greatest, n_reads * variances.max(axis=0))
        signals = [each[:, :-1:2] + each[:, 1::2] for each in signals]
    return greatest


def measure_pairs(recordings: Recordings, plan: Table) -> Array:
    """Return the planned features of each signal, or NaN where too little is known."""
    out = np.empty((len(recordings.lengths), len(plan["width"])))
    if out.size:
        entries = np.column_stack([plan[name] for name in COLUMNS])
        _measure(*recordings.arrays, recordings.n_channels, entries, out)
    return out


def samples_read(length: int, width: int, part: int, n_parts: int) -> tuple[int, int]:
    """Return the span of samples behind one part of a signal."""
    scale, stride, count = _reads(length, width)
    first, last = part * count // n_parts, (part + 1) * count // n_parts - 1
    return first * stride, last * stride + scale


@kernel
def _reads(length: int, width: int) -> tuple[int, int, int]:
    """Return a slope's length, the stride at which it is read, and how often."""
    scale, stride = max(2 * width, 1), max(width // READS_PER_BLOCK, 1)
    return scale, stride, max((length - scale) // stride + 1, 0)


@kernel
def _measure(
    values: Array,
    gaps: Array,
    starts: Array,
    lengths: Array,
    n_channels: int,
    entries: Array,
    out: Array,
) -> None:
    """Fill in `out`, whose columns are entries in the order of `COLUMNS`."""
    longest, found = lengths.max(), np.empty(2)
    slopes, work = np.empty((n_channels, longest)), np.empty((2, longest + 1))
    widths = np.empty(n_channels, dtype=np.int64)  # of the slopes held for each channel
    for row in range(len(lengths)):
        length, previous = lengths[row], (-1, -1, -1, -1, -1)
        widths[:] = -1
        for feature in range(len(entries)):
            entry = entries[feature]
            current = entry[0], entry[1], entry[2], entry[3], entry[4]
            if current != previous:
                width, first, second, part, n_parts = previous = current
                for channel in (first, second):
                    if widths[channel] != width:
                        widths[channel], start = width, starts[row] + channel * length
                        signal = values[start : start + length]
                        is_gap = gaps[start : start + length]
                        _slide(signal, is_gap, width, work, slopes[channel])
                _, stride, count = _reads(length, width)
                low, high = part * count // n_parts, (part + 1) * count // n_parts
                a, b = slopes[first, low:high], slopes[second, low:high]
                if len(gaps):
                    n_known = _copy_known(a, b, work)
                    a, b = work[0, :n_known], work[1, :n_known]
                if len(a) < max(FEWEST_READS, LEAST_KNOWN * (high - low)):
                    found[:] = np.nan
                else:
                    _relate(a, b, max(width // 2 // stride, 1), found)
            out[row, feature] = found[entry[5]]


@kernel
def _slide(signal: Array, is_gap: Array, width: int, work: Array, out: Array) -> None:
    """Write a channel's slopes, with NaN where they are over a quarter missing."""
    sums, missing, origin, spread = work[0], work[1], np.float64(signal[0]), 1e-300
    sums[0] = missing[0] = total = 0.0
    for time in range(len(signal)):
        spread = max(spread, abs(signal[time] - origin))
        total += signal[time] - origin
        sums[time + 1] = total
    for time in range(len(is_gap)):
        missing[time + 1] = missing[time] + is_gap[time]
    scale, stride, count = _reads(len(signal), width)
    factor = 1 / (scale * spread)
    for read in range(count):
        time = read * stride
        out[read] = (sums[time + scale] - 2 * sums[time + width] + sums[time]) * factor
        if len(is_gap) and 4 * (missing[time + scale] - missing[time]) > scale:
            out[read] = np.nan


@kernel
def _copy_known(first: Array, second: Array, out: Array) -> int:
    count = 0
    for index in range(len(first)):
        out[0, count], out[1, count] = first[index], second[index]
        count += not np.isnan(first[index] + second[index])
    return count


@finite_kernel
def _relate(first: Array, second: Array, lag: int, out: Array) -> None:
    """Store the correlation, and by how much it favours the second coming later."""
    count, first_mean, second_mean = len(first), 0.0, 0.0
    for index in range(count):
        first_mean += first[index]
        second_mean += second[index]
    first_mean, second_mean = first_mean / count, second_mean / count
    first_squares = second_squares = products = lead = 0.0
    for index in range(count):
        a, b = first[index] - first_mean, second[index] - second_mean
        first_squares += a * a
        second_squares += b * b
        products += a * b
    first_later, second_later = first[lag:], second[lag:]
    for index in range(count - lag):
        lead += (first[index] - first_mean) * (second_later[index] - second_mean)
        lead -= (first_later[index] - first_mean) * (second[index] - second_mean)
    both_move = min(first_squares, second_squares) > count * RESOLUTION**2
    factor = 1 / np.sqrt(first_squares * second_squares) if both_move else 0.0
    out[CORRELATION] = factor * products
    out[LEAD] = factor * lead if abs(factor * lead) > RESOLUTION else 0.0
