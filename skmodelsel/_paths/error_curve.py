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
        segment = (self.knots.searchsorted(positions, "right") - 1).clip(0)
        start, error = self.knots[segment], self.errors[segment]
        width = np.append(np.diff(self.knots), np.inf)[segment]
        fraction = ((positions - start) / width).clip(0)
        rise = np.append(np.diff(self.errors), 0.0)[segment]
        sag = np.append(self.sags, 0.0)[segment]
        values: Array = error + fraction * (rise - (1 - fraction) * sag)
        return np.maximum(values, 0.0)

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
    errors, sags = np.zeros(len(knots)), np.zeros(len(knots) - 1)
    for curve in curves:
        errors += curve.at(knots)
        segment = curve.knots.searchsorted(knots[:-1], "right")
        widths = np.concatenate([[np.inf], np.diff(curve.knots), [np.inf]])[segment]
        sags += np.pad(curve.sags, 1)[segment] * (np.diff(knots) / widths) ** 2
    return ErrorCurve(knots, errors, sags)
