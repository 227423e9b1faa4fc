"""Sample weights, and what they say about the noise of a new point."""

import numpy as np

from skmodelsel._data.thinning import evenly_spaced
from skmodelsel._types import Array

NoiseProfile = tuple[Array, Array, Array, float]
"""A direction in x, places along it, the noise there, and the power that turns the
noise to a variance, in units of an average observation's. Plain, since it is pickled.
"""

# A row this much more precise than the next pins the curve already. Any more, and its
# rounding error would drown the other rows' residuals.
WIDEST_GAP = 1e10
MAX_PINNED_ROWS = 10
MAX_PROFILE_ROWS = 2048
MAX_PROFILE_PLACES = 32
# Runs of rows are shortest at the ends of x, where the weights are most extreme.
RUN_STARTS = (
    1 - np.cos(np.pi * np.arange(MAX_PROFILE_PLACES) / MAX_PROFILE_PLACES)
) / 2


def soften_pins(weights: Array) -> Array:
    """Lower the few weights that are huge only to force the curve through a point."""
    if weights.max() / WIDEST_GAP <= weights.min():
        return weights
    heaviest = weights.argsort()[::-1][: min(len(weights) // 2, MAX_PINNED_ROWS) + 1]
    gaps = -np.diff(np.log(weights[heaviest]))
    excess = np.maximum(gaps - np.log(WIDEST_GAP), 0)
    softened = weights.copy()
    softened[heaviest[:-1]] *= np.exp(-excess[::-1].cumsum()[::-1])
    return softened


def noise_profile(columns: Array, weights: Array, mean_weight: float) -> NoiseProfile:
    """Summarise how the noise changes along x, or along its steepest direction."""
    if len(weights) > MAX_PROFILE_ROWS:
        spaced = evenly_spaced(len(weights), MAX_PROFILE_ROWS)
        rows = np.concatenate([spaced, columns.argmin(axis=1), columns.argmax(axis=1)])
        columns, weights = columns[:, rows], weights[rows]
    variances = mean_weight / np.maximum(weights, 1e-150 * mean_weight)
    direction = np.ones(1) if len(columns) == 1 else _steepest(columns, variances)
    x = direction @ columns
    order = x.argsort()
    x, variances = x[order], variances[order]
    starts = np.append(0, (np.diff(x) > 1e-12 * (x[-1] - x[0])).nonzero()[0] + 1)
    if len(starts) > MAX_PROFILE_PLACES // 2:
        starts = starts[np.unique((RUN_STARTS * len(starts)).astype(int))]
    sizes = np.diff(starts, append=len(x))
    places = np.add.reduceat(x, starts) / sizes
    variances = np.add.reduceat(variances, starts) / sizes
    # Counting noise has a variance linear in x, and relative noise a deviation.
    power = min(2.0, 1.0, key=lambda power: _bend(places, variances ** (1 / power)))
    return direction, places, variances ** (1 / power), power


def relative_variance(profile: NoiseProfile | None, columns: Array) -> Array | float:
    """Return the noise variance at some points, over an average observation's."""
    if profile is None:
        return 1.0
    direction, places, noise, power = profile
    variance: Array = np.interp(direction @ columns, places, noise) ** power
    return variance


def _steepest(columns: Array, variances: Array) -> Array:
    """Return the slopes of the variance or the deviation, whichever is more linear."""
    widths = np.ptp(columns, axis=1)
    widths[widths == 0] = 1.0
    centred = (columns.T - columns.mean(axis=1)) / widths
    noises = np.column_stack([variances, np.sqrt(variances)])
    noises = (noises - noises[0]) / np.maximum(noises.std(axis=0), 1e-300)
    slopes = np.linalg.lstsq(centred, noises, rcond=1e-10)[0]
    direction: Array = slopes[:, (centred @ slopes).var(axis=0).argmax()] / widths
    return direction


def _bend(x: Array, y: Array) -> float:
    """Return how far, relatively, each y lies from the line through its neighbours."""
    share = (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
    between = (1 - share) * y[:-2] + share * y[2:]
    return float(np.abs(np.log(between / y[1:-1])).sum())
