"""Held-out error along a path, known exactly between its knots."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skmodelsel._types import Array


class ErrorCurve(NamedTuple):
    """A parabola between each two knots, and constant beyond the ends.

    Where predictions move in a straight line by d, the squared error lies below its
    chord by ``t * (1 - t) * |d|**2`` at the fraction t of the way.
    """

    knots: Array
    errors: Array
    sags: Array  # that |d|**2 for each segment; zero if models exist only at knots

    def at(self, positions: Array) -> Array:
        """Evaluate the curve."""
        knots, errors, sags = self
        if len(knots) == 1:
            return np.full(len(positions), errors[0])
        positions = np.minimum(np.maximum(positions, knots[0]), knots[-1])
        segment = knots[1:-1].searchsorted(positions, "right")
        start = knots[segment]
        ahead = (positions - start) / (knots[segment + 1] - start)
        behind = (errors[segment] - ahead * sags[segment]) * (1 - ahead)
        values: Array = np.maximum(behind + ahead * errors[segment + 1], 0.0)
        return values

    def turning_points(self) -> Array:
        """Return the positions of the minima that lie between knots."""
        rises = np.diff(self.errors)
        dips = (np.abs(rises) < self.sags).nonzero()[0]
        fraction = (1 - rises[dips] / self.sags[dips]) / 2
        points: Array = self.knots[dips] + fraction * np.diff(self.knots)[dips]
        return points


def add_curves(curves: Sequence[ErrorCurve]) -> ErrorCurve:
    """Return the sum of some curves, on all of their knots."""
    if len(curves) == 1:
        return curves[0]
    if len(curves) > 2:  # by halves, or each curve would be read at every knot
        curves = add_curves(curves[::2]), add_curves(curves[1::2])
    knots = np.union1d(curves[0].knots, curves[1].knots)
    sags, widths = np.zeros(len(knots) - 1), knots[1:] - knots[:-1]
    for own, _, own_sags in curves:
        first, last = knots.searchsorted(own[[0, -1]])
        segment = own[1:-1].searchsorted(knots[first:last], "right")
        shares = widths[first:last] / (own[segment + 1] - own[segment])
        sags[first:last] += own_sags[segment] * shares**2
    return ErrorCurve(knots, curves[0].at(knots) + curves[1].at(knots), sags)
