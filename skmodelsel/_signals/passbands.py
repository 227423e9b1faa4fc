"""The frequencies that a filter's statistic responds to."""

from functools import lru_cache

import numpy as np

from skmodelsel._signals.filter_bank import SHAPES
from skmodelsel._types import Array

# Outside its band, a tone moves a filter by less than this share of the most it can.
WEAK_RESPONSE = 1 / 3
TAIL = 0.1  # of the output's power, which may lie on each side of the band
N_FREQUENCIES = 600


def passband(
    shape: str, width: int, averaged: int, spectrum: Array | None
) -> tuple[float, float]:
    """Return the band of a filter whose output is averaged over some samples.

    A strong tone drives a filter even from far outside its own band. So the band also
    holds most of the output's power under a spectrum: upper edges, and power densities.
    """
    frequencies, powers, strong = _response(shape, width, averaged)
    first, last = strong
    if spectrum is not None and spectrum.size:
        bands = spectrum[0, :-1].searchsorted(frequencies)
        totals = np.cumsum(powers * frequencies * spectrum[1, bands])
        low, high = totals.searchsorted(totals[-1] * np.array([TAIL, 1 - TAIL]))
        first, last = min(first, low), max(last, high)
    return frequencies[first] if first else 0.0, frequencies[last]


@lru_cache(maxsize=1024)
def _response(
    shape: str, width: int, averaged: int
) -> tuple[Array, Array, tuple[int, int]]:
    """Return frequencies, the power gains there, and the first and last strong one."""
    weights = SHAPES[shape]
    lowest = 0.1 / max(width * len(weights), averaged)
    frequencies = np.geomspace(lowest, 0.5, N_FREQUENCIES)
    turns = np.exp(2j * np.pi * frequencies * width)
    gains = np.abs(np.polyval(weights, turns))
    for n_samples in (width, averaged):
        gains *= np.abs(np.sinc(frequencies * n_samples) / np.sinc(frequencies))
    [strong] = (gains >= WEAK_RESPONSE * gains.max()).nonzero()
    return frequencies, gains**2, (int(strong[0]), int(strong[-1]))
