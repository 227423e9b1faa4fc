"""Precision, and rescaling that loses none."""

import math

EPSILON = math.ulp(1.0)


def power_of_two_above(magnitude: float) -> float:
    """Return a unit in which `magnitude` is near one; dividing by it is exact."""
    return math.ldexp(1.0, min(max(math.frexp(magnitude)[1], -1021), 1023))
