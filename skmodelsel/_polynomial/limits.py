"""The least amounts that a calibration detects and measures (ISO 11843, DIN 32645)."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial
from scipy.optimize import brentq
from scipy.special import stdtrit

from skmodelsel._polynomial.calibration import CONTINUATION
from skmodelsel._types import Array

RELATIVE_ERROR = 1 / 3  # at the limit of quantification


class DetectionLimits(NamedTuple):
    """Three values of x; see `PolynomialAICRegressor.detection_limits`."""

    decision: float
    detection: float
    quantification: float


def find_limits(
    curve: Polynomial, deviation: Callable[[Array], Array], dof: float, alpha: float
) -> DetectionLimits:
    """Read them from a curve and the standard deviation of a new result about it."""
    low, high = curve.domain
    if low < 0:
        raise ValueError(
            f"Detection limits need amounts that start from a blank at zero, but x goes"
            f" down to {low:g}. Fit on the amounts themselves."
        )
    rise = (curve - curve(0)) * np.sign(curve(high) - curve(low))
    if not rise.coef.any():
        raise ValueError("The fitted curve is constant, so y says nothing about x.")
    one_sided, two_sided = -stdtrit(dof, [alpha, alpha / 2])
    [signal], slope = one_sided * deviation(np.zeros(1)), rise.deriv()
    grid = np.append(
        0, np.geomspace(1e-9, 1, 400) * (high + CONTINUATION * (high - low))
    )
    limits = DetectionLimits(
        _first_root(lambda x: rise(x) - signal, grid),
        _first_root(lambda x: rise(x) - one_sided * deviation(x) - signal, grid),
        _first_root(
            lambda x: RELATIVE_ERROR * x * slope(x) - two_sided * deviation(x), grid
        ),
    )
    if np.isnan(limits).any():
        warnings.warn(
            "The noise is so large that a limit lies far past the highest standard. It"
            " is given as NaN. Add standards or readings.",
            UserWarning,
            stacklevel=3,
        )
    return limits


def _first_root(function: Callable[[Array], Array], grid: Array) -> float:
    """Return where a function first reaches zero from below, or NaN."""
    [reached] = (function(grid) >= 0).nonzero()
    if not len(reached) or not reached[0]:
        return 0.0 if len(reached) else np.nan
    ends = grid[reached[0] - 1 : reached[0] + 1]
    return float(
        brentq(lambda x: function(np.array([x]))[0], *ends, xtol=1e-12 * ends[1])
    )
