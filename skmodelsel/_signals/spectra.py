"""Features in frequency: of the signal, for tones, and of its envelope, for rhythms."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.fft import next_fast_len, rfft

from skmodelsel._jit import finite_kernel
from skmodelsel._signals.recordings import Recordings
from skmodelsel._types import Array, Table

SIGNAL, ENVELOPE = range(2)
POWER, CENTRE = range(2)
BANDS_PER_OCTAVE = {SIGNAL: (1, 2, 4, 8, 16, 32, 64), ENVELOPE: (1, 2, 4, 8, 16)}
# Added to each band's power, in units of the signal's spread; below it lies rounding.
FLOOR = 1e-12
VALUES_PER_BLOCK = 2**16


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
    values, starts, lengths, _ = recordings
    out = np.empty((len(lengths), len(plan["low"])))
    if not out.size:
        return out
    keys = 2 * plan["channel"] + plan["source"]
    is_new = np.append(True, keys[1:] != keys[:-1])
    series = plan["channel"][is_new], plan["source"][is_new]
    bands = is_new.cumsum() - 1, plan["statistic"], plan["low"], plan["high"]
    # A signal's transform has a size that does not depend on the others in the call.
    shortest = next_fast_len(length, real=True)
    doublings = np.ceil(np.log2(np.maximum(lengths / shortest, 1))).astype(np.int64)
    for doubling in set(doublings.tolist()):
        size, alike = shortest << doubling, (doublings == doubling).nonzero()[0]
        step = max(VALUES_PER_BLOCK // (size * len(series[0])), 1)
        for first in range(0, len(alike), step):
            rows = alike[first : first + step]
            tapered = np.zeros((len(rows), len(series[0]), size))
            units = np.empty(tapered.shape[:2])
            _taper(values, starts[rows], lengths[rows], *series, tapered, units)
            _summarise(rfft(tapered), size, units, *bands, rows, out)
    return out


@lru_cache(maxsize=16)
def _one_channel(length: int) -> Array:
    """Return the source, the statistic and the edges in bins, as rows."""
    top, bands = length // 2 + 1, set()

    def edges(per_octave: int) -> list[float]:
        octaves = np.arange(0, np.log2(top) + 1, 1 / per_octave)
        return list(np.unique(np.round(2**octaves).clip(1, top)) - 0.5)

    for source, resolutions in BANDS_PER_OCTAVE.items():
        for each in map(edges, resolutions):
            bands |= {(source, POWER, *band) for band in pairwise(each)}
        each = edges(2)
        for gap in (2, 4):
            pairs = zip(each, each[gap:], strict=False)
            bands |= {(source, CENTRE, *band) for band in pairs}
    return np.reshape(sorted(bands), (-1, 4)).T


@finite_kernel
def _taper(
    values: Array,
    starts: Array,
    lengths: Array,
    channels: Array,
    sources: Array,
    out: Array,
    units: Array,
) -> None:
    """Write each series, centred and tapered, in a unit that is safe to square."""
    for row in range(len(lengths)):
        length = lengths[row]
        for index in range(len(channels)):
            signal = values[starts[row] + channels[index] * length :]
            series, later = out[row, index], signal[1:]
            if sources[index] == ENVELOPE:  # how busy the signal is, moment by moment
                for time in range(length - 1):
                    series[time] = abs(np.float64(later[time]) - signal[time])
            else:
                for time in range(length):
                    series[time] = np.float64(signal[time]) - signal[0]
            mean, size = 0.0, 0.0
            for time in range(length):
                mean += series[time]
                size += abs(series[time])
            mean, size = mean / length, max(size / length, 1e-300)
            factor, step = 1.0 / (size * np.sqrt(length)), 2.0 / length
            for time in range(length):
                place = (time + 0.5) * step - 1.0
                series[time] = (series[time] - mean) * factor * (1.0 - place**2) ** 2
            units[row, index] = size


@finite_kernel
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
            out[rows[row], band] = value
