"""Reading a fitted curve backwards."""

import warnings
from collections.abc import Callable

import numpy as np
from numpy.polynomial import Chebyshev

from skmodelsel._types import Array
from skmodelsel._units import EPSILON

ROUNDING = 8 * EPSILON
MAX_STEPS = 200
# How far past the standards the curve is read, as a share of their range. A blank
# lies below the lowest standard, and half of the top one's readings lie above it.
CONTINUATION = 0.5


def invert(
    curve: Callable[[Array], Array], degree: int, x_range: Array, targets: Array
) -> tuple[Array, Array]:
    """Return the one x where the curve meets each target, and its slope, or NaN.

    A root between the standards comes before any on the curve's continuation.
    """
    slope = Chebyshev.interpolate(curve, degree, x_range).deriv()
    points, heights, is_in_range = _monotone_pieces(curve, slope, x_range)
    gaps = heights - targets[:, None]
    sides = np.sign(gaps) * (np.abs(gaps) > ROUNDING * np.abs(heights).max())
    touches, crosses = sides == 0, sides[:, :-1] * sides[:, 1:] < 0
    is_between = is_in_range[:-1] & is_in_range[1:]
    has_near_root = (touches @ is_in_range | crosses @ is_between)[:, None]
    touches &= is_in_range | ~has_near_root
    crosses &= is_between | ~has_near_root
    n_roots = touches.sum(axis=1) + crosses.sum(axis=1)
    if (n_roots != 1).any():
        _warn_of_unread(n_roots, points, heights)

    piece, is_inside = crosses.argmax(axis=1), crosses.any(axis=1)
    is_rising = heights[piece] < heights[piece + 1]
    touched = points[touches.argmax(axis=1)]
    below = np.where(is_inside, points[piece + ~is_rising], touched)
    above = np.where(is_inside, points[piece + is_rising], touched)
    x = np.where(n_roots == 1, _newton(curve, slope, targets, below, above), np.nan)
    return x, slope(x)


def _monotone_pieces(
    curve: Callable[[Array], Array], slope: Chebyshev, x_range: Array
) -> tuple[Array, Array, Array]:
    """Return points between which the curve is monotone, with their heights.

    The third result marks the points within the range; the others continue the curve.
    """
    (low, high), roots = x_range, slope.roots()
    reach, turns = CONTINUATION * (high - low), roots.real[roots.imag == 0]
    start = turns.max(where=turns <= low, initial=low - reach)
    stop = turns.min(where=turns >= high, initial=high + reach)
    # A spurious point does no harm, and a double root may come out as a complex pair.
    points = np.unique([start, low, *np.clip(roots.real, low, high), high, stop])
    heights, is_in_range = curve(points), (low <= points) & (points <= high)
    tolerance = ROUNDING * np.abs(heights).max()
    is_distinct = np.append(True, np.abs(np.diff(heights)) > tolerance)
    if is_distinct.sum() == 1:
        raise ValueError("The fitted curve is constant, so y says nothing about x.")
    is_in_range[:-1] |= is_in_range[1:] & ~is_distinct[1:]
    return points[is_distinct], heights[is_distinct], is_in_range[is_distinct]


def _warn_of_unread(n_roots: Array, points: Array, heights: Array) -> None:
    causes = []
    if n_beyond := np.count_nonzero(n_roots == 0):
        causes.append(
            f"{n_beyond} had no root, as the curve runs only from {heights.min():g} to"
            f" {heights.max():g} (for x from {points[0]:g} to {points[-1]:g})"
        )
    if n_ambiguous := np.count_nonzero(n_roots > 1):
        causes.append(f"{n_ambiguous} had several roots, as the curve is not monotone")
    message = f"Of {len(n_roots)} readings, {', and '.join(causes)}. They give NaN."
    warnings.warn(message, UserWarning, stacklevel=4)


def _newton(
    curve: Callable[[Array], Array],
    slope: Chebyshev,
    targets: Array,
    below: Array,
    above: Array,
) -> Array:
    """Find bracketed roots, halving the bracket wherever a step would leave it."""
    x: Array = (below + above) / 2
    tolerance = ROUNDING * np.maximum(np.abs(below), np.abs(above))
    for _ in range(MAX_STEPS):
        gap = curve(x) - targets
        below, above = np.where(gap <= 0, x, below), np.where(gap >= 0, x, above)
        with np.errstate(divide="ignore", invalid="ignore"):
            step = x - gap / slope(x)
        low, high = np.minimum(below, above), np.maximum(below, above)
        is_inside = (low < step) & (step < high) | (step == x)
        previous, x = x, np.where(is_inside, step, (below + above) / 2)
        if (np.abs(x - previous) <= tolerance).all():
            break
    return x
