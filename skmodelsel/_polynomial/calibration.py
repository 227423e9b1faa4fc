"""Reading a fitted curve backwards."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import Chebyshev

from skmodelsel._types import Array
from skmodelsel._units import EPSILON

ROUNDING = 8 * EPSILON
MAX_STEPS = 200


def invert(
    curve: Callable[[Array], Array], degree: int, x_range: Array, targets: Array
) -> tuple[Array, Array]:
    """Return the one x in range where the curve meets each target, and its slope."""
    slope = Chebyshev.interpolate(curve, degree, x_range).deriv()
    # The curve is monotone between these points; a spurious one does no harm.
    points = np.unique(np.clip([*x_range, *slope.roots().real], *x_range))
    heights = curve(points)
    tolerance = ROUNDING * np.abs(heights).max()
    is_distinct = np.append(True, np.abs(np.diff(heights)) > tolerance)
    points, heights = points[is_distinct], heights[is_distinct]
    if len(points) == 1:
        raise ValueError("The fitted curve is constant, so y says nothing about x.")

    gaps = heights - targets[:, None]
    sides = np.sign(gaps) * (np.abs(gaps) > tolerance)
    touches, crosses = sides == 0, sides[:, :-1] * sides[:, 1:] < 0
    n_roots = touches.sum(axis=1) + crosses.sum(axis=1)
    if (n_roots != 1).any():
        first = (n_roots != 1).argmax()
        where = f"the fitted range of x, {x_range[0]:g} to {x_range[1]:g}"
        if n_roots[first]:
            raise ValueError(
                f"y={targets[first]:g} has several roots ({n_roots[first]}) in {where}."
                " Fit on a range where the curve is monotone."
            )
        raise ValueError(
            f"y={targets[first]:g} has no root in {where}, where the curve runs from "
            f"{heights.min():g} to {heights.max():g}."
        )

    piece, is_inside = crosses.argmax(axis=1), crosses.any(axis=1)
    is_rising = heights[piece] < heights[piece + 1]
    touched = points[touches.argmax(axis=1)]
    below = np.where(is_inside, points[piece + ~is_rising], touched)
    above = np.where(is_inside, points[piece + is_rising], touched)
    x = _newton(curve, slope, targets, below, above)
    return x, slope(x)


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
        is_between = (np.minimum(below, above) < step) & (
            step < np.maximum(below, above)
        )
        is_inside = is_between | (step == x)
        previous, x = x, np.where(is_inside, step, (below + above) / 2)
        if (np.abs(x - previous) <= tolerance).all():
            break
    return x
