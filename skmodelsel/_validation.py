"""Checks that scikit-learn has no public function for."""

import math
from collections.abc import Collection
from numbers import Real
from typing import Any

from sklearn.utils import check_scalar

from skmodelsel._types import Array

LARGEST_TARGET = 1e140


def check_option(value: object, name: str, options: Collection[str]) -> None:
    """Raise unless `value` is one of the named options."""
    if not isinstance(value, str) or value not in options:
        listed = ", ".join(map(repr, options))
        raise ValueError(f"{name} must be one of {listed}; got {value!r}.")


def check_real(value: Any, name: str, *, positive: bool = False) -> None:
    """Raise unless `value` is a finite number that is not negative."""
    boundaries = "neither" if positive else "left"
    check_scalar(value, name, Real, min_val=0, include_boundaries=boundaries)
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite; got {value}.")


def check_confidence(value: object) -> None:
    """Raise unless `value` is a probability of coverage."""
    if not (isinstance(value, Real) and 0 < float(value) < 1):
        raise ValueError(f"confidence must lie between 0 and 1; got {value!r}.")


def check_squarable(y: Array) -> None:
    """Raise if sums of squares of `y` would overflow or underflow."""
    largest = max(y.max(), -y.min())
    if largest and not 1 / LARGEST_TARGET <= largest <= LARGEST_TARGET:
        raise ValueError(
            f"The largest value of y has size {largest:.3g}, so its sums of squares do "
            f"not fit in float64. Rescale y to between {1 / LARGEST_TARGET:.0e} and "
            f"{LARGEST_TARGET:.0e}."
        )
