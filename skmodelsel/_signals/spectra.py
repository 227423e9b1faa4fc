"""Features in frequency: of the signal, for tones, and of its envelope, for rhythms."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from skmodelsel._data.thinning import scattered
from skmodelsel._jit import finite_kernel, summing_kernel
from skmodelsel._signals.recordings import Recordings
from skmodelsel._types import Array, Table

# The envelope is that of the signal's changes. Banks that 0.2.0 stored have their size
# instead, in which a steady tone passes for a rhythm.
SIGNAL, SIZE_OF_CHANGE, ENVELOPE = range(3)
POWER, CENTRE = range(2)
BANDS_PER_OCTAVE = {SIGNAL: (1, 2, 4, 8, 16, 32, 64), ENVELOPE: (1, 2, 4, 8, 16)}
# Added to each band's power, in units of the signal's spread; below it lies rounding.
FLOOR = 1e-12
VALUES_PER_BLOCK = 2**16
SAMPLED_SIGNALS = 24
LEAST_KNOWN = 0.3  # the share of the taper's energy that must fall outside gaps


def plan_spectra(n_channels: int, length: int) -> Table:
    """List the bands, in cycles per sample, that a typical length can resolve."""
    source, statistic, low, high = np.tile(_one_channel(length), n_channels)
    return {
        "channel": np.repeat(np.arange(n_channels), len(source) // n_channels),
        "source": source.astype(np.int64),
        "statistic": statistic.astype(np.int64),
        "low": low / length,
        "high": np.minimum(high / length, 0.5),
    }


def measure_spectra(recordings: Recordings, plan: Table, length: int) -> Array:
    """Return the planned features of each signal."""
    values, gaps, starts, lengths = recordings.arrays
    out = np.empty((len(lengths), len(plan["low"])))
    if not out.size:
        return out
    keys = 3 * plan["channel"] + plan["source"]
    is_new = np.append(True, keys[1:] != keys[:-1])
    channels, sources = plan["channel"][is_new], plan["source"][is_new]
    bands = is_new.cumsum() - 1, plan["statistic"], plan["low"], plan["high"]
    # A signal's transform has a size that does not depend on the others in the call.
    shortest = next_fast_len(length, real=True)
    doublings = np.ceil(np.log2(np.maximum(lengths / shortest, 1))).astype(np.int64)
    for doubling in set(doublings.tolist()):
        size, alike = shortest << doubling, (doublings == doubling).nonzero()[0]
        step = max(VALUES_PER_BLOCK // (size * len(sources)), 1)
        for first in range(0, len(alike), step):
            rows = alike[first : first + step]
            offsets = starts[rows, None] + channels * lengths[rows, None]
            series = np.zeros((*offsets.shape, size))
            units = np.empty(offsets.shape)
            _gather(values, offsets, lengths[rows], sources, series)
            if (is_envelope := sources == ENVELOPE).any():
                turned = irfft(-1j * rfft(series[:, is_envelope]), size)
                _take_magnitudes(series, is_envelope.nonzero()[0], turned)
            _taper(gaps, offsets, lengths[rows], sources, series, units)
            _summarise(rfft(series), size, units, *bands, rows, out)
    return out


def band_powers(
    recordings: Recordings, length: int, per_octave: int
) -> tuple[Array, Array]:
    """Return the edges of some bands, and decibels by signal, channel and band."""
    edges = np.array(_edges(length, per_octave)) / length
    n_channels, n_bands = recordings.n_channels, len(edges) - 1
    plan = {
        "channel": np.arange(n_channels).repeat(n_bands),
        "source": np.full(n_channels * n_bands, SIGNAL),
        "statistic": np.full(n_channels * n_bands, POWER),
        "low": np.tile(edges[:-1], n_channels),
        "high": np.tile(edges[1:], n_channels),
    }
    decibels = measure_spectra(recordings, plan, length)
    return edges, decibels.reshape(len(decibels), n_channels, n_bands)


def mean_spectra(recordings: Recordings, length: int) -> Array:
    """Return the upper edges of some bands, and then each channel's power in them.

    The powers are relative to the channel's greatest.
    """
    sample = recordings.take(scattered(len(recordings.lengths), SAMPLED_SIGNALS))
    edges, decibels = band_powers(sample, length, 8)
    decibels = np.nan_to_num(decibels, nan=-1e9)
    decibels -= decibels.max(axis=(0, 2), keepdims=True, initial=-1e9)
    return np.vstack([edges[1:], np.mean(10 ** (decibels.clip(-300) / 10), axis=0)])


def _edges(length: int, per_octave: int) -> list[float]:
    """Return the edges of bands, in cycles per signal."""
    top = length // 2 + 1
    octaves = np.arange(0, np.log2(top) + 1, 1 / per_octave)
    return list(np.unique(np.round(2**octaves).clip(1, top)) - 0.5)


@lru_cache(maxsize=16)
def _one_channel(length: int) -> Array:
    """Return the source, the statistic and the edges in bins, as rows."""
    bands = set()
    for source, resolutions in BANDS_PER_OCTAVE.items():
        for per_octave in resolutions:
            each = _edges(length, per_octave)
            bands |= {(source, POWER, *band) for band in pairwise(each)}
        each = _edges(length, 2)
        for gap in (2, 4):
            pairs = zip(each, each[gap:], strict=False)
            bands |= {(source, CENTRE, *band) for band in pairs}
    return np.reshape(sorted(bands), (-1, 4)).T


@finite_kernel
def _gather(
    values: Array, offsets: Array, lengths: Array, sources: Array, out: Array
) -> None:
    """Copy each channel, or its changes, without their offset."""
    for row in range(len(lengths)):
        length = lengths[row]
        for index in range(len(sources)):
            signal = values[offsets[row, index] :]
            series, later = out[row, index], signal[1:]
            if sources[index] == SIGNAL:
                for time in range(length):
                    series[time] = np.float64(signal[time]) - signal[0]
                continue
            trend = (np.float64(signal[length - 1]) - signal[0]) / max(length - 1, 1)
            for time in range(length - 1):
                change = np.float64(later[time]) - signal[time]
                is_signed = sources[index] == ENVELOPE
                series[time] = change - trend if is_signed else abs(change)


@finite_kernel
def _take_magnitudes(series: Array, indices: Array, turned: Array) -> None:
    """Replace some series by their envelopes, given their Hilbert transforms."""
    for row in range(len(series)):
        for place in range(len(indices)):
            real, imaginary = series[row, indices[place]], turned[row, place]
            unit = 1e-300
            for time in range(len(real)):
                unit += abs(real[time])
            for time in range(len(real)):
                a, b = real[time] * (1 / unit), imaginary[time] * (1 / unit)
                real[time] = unit * np.sqrt(a * a + b * b)


@summing_kernel
def _taper(
    gaps: Array,
    offsets: Array,
    lengths: Array,
    sources: Array,
    out: Array,
    units: Array,
) -> None:
    """Centre and taper each series, in a unit that is safe to square."""
    for row in range(len(lengths)):
        length = lengths[row]
        for index in range(len(sources)):
            series, start = out[row, index], offsets[row, index]
            is_gap = gaps[start : start + length]
            mean, size, n_known = 0.0, 0.0, length
            for time in range(length):
                mean += series[time]
                size += abs(series[time])
            for time in range(len(is_gap)):
                mean -= is_gap[time] * series[time]
                n_known -= is_gap[time]
            mean, size = mean / n_known, max(size / length, 1e-300)
            factor = 1.0 / (size * np.sqrt(length))
            for time in range(length):
                series[time] = (series[time] - mean) * factor * _window(time, length)
            series[length:] = 0.0
            if n_known < length:
                size *= _allow_for_gaps(series, is_gap, sources[index] == SIGNAL)
            units[row, index] = size


@finite_kernel
def _window(time: int, length: int) -> float:
    return (1.0 - ((time + 0.5) * (2.0 / length) - 1.0) ** 2) ** 2


@summing_kernel
def _allow_for_gaps(series: Array, is_gap: Array, keeps_stand_ins: bool) -> float:
    """Return the factor that gives a tapered series the power of its known samples."""
    known = whole = known_weight = whole_weight = 0.0
    for time in range(len(is_gap)):
        weight = _window(time, len(is_gap)) ** 2
        if not is_gap[time]:
            known, known_weight = known + series[time] ** 2, known_weight + weight
        elif not keeps_stand_ins:
            series[time] = 0.0
        whole, whole_weight = whole + series[time] ** 2, whole_weight + weight
    share = known_weight / whole_weight
    if share < LEAST_KNOWN:
        return np.nan
    return float(np.sqrt(known / (share * whole))) if known else 1.0


@summing_kernel
def _summarise(
    transforms: Array,
    size: int,
    units: Array,
    series: Array,
    statistics: Array,
    lows: Array,
    highs: Array,
    rows: Array,
    out: Array,
) -> None:
    """Store each band's power in decibels, or where in the band the peaks lie."""
    for row in range(len(rows)):
        current, decibels = -1, 0.0
        for band in range(len(series)):
            if series[band] != current:
                current = series[band]
                decibels = 20.0 * np.log10(units[row, current])
            first = int(lows[band] * size + 0.999)
            stop = max(int(highs[band] * size + 1.001), first + 1)
            bins = transforms[row, current, min(first, size // 2) : stop]
            total = moment = 0.0
            if statistics[band] == POWER:
                for index in range(len(bins)):
                    total += bins[index].real ** 2 + bins[index].imag ** 2
                value = decibels + 10.0 * np.log10(total / len(bins) + FLOOR)
            else:
                for index in range(len(bins)):
                    power = bins[index].real ** 2 + bins[index].imag ** 2
                    weight = (power + FLOOR) ** 2
                    total += weight
                    moment += weight * index
                value = (first + moment / total) / size
            out[rows[row], band] = np.nan if np.isnan(decibels) else value
