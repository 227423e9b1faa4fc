"""Held-out values far outside the training range, which must not choose a model.

One cell of -999 makes any model that uses its column look worse than none. Clipping
cures that, but it ruins the right prediction for the largest row of a skewed column.
So a row with such a value is predicted both ways, and counts with its lesser error.
"""

from typing import Any, NamedTuple

import numpy as np

from skmodelsel._data.design import dense_part
from skmodelsel._data.scaling import Scaling
from skmodelsel._types import Array


def tamed(values: Array, low: Array, high: Array) -> Array:
    """Replace values over a training range's width outside it with its nearer end."""
    clipped = values.clip(low, high)
    return np.where(np.abs(values - clipped) > high - low, clipped, values)


def both_ways(unseen: Array, known: Array) -> list[Array]:
    """Return held-out columns as they are and, if that differs, clipped."""
    clipped = tamed(unseen, known.min(axis=0), known.max(axis=0))
    return [unseen] if np.array_equal(clipped, unseen) else [unseen, clipped]


class Unseen(NamedTuple):
    """Held-out rows on a path's scale, followed by clipped copies of the wild ones."""

    columns: Array
    rows: Array  # the index in X of each
    wild: Array  # the places of the rows that have a copy

    @classmethod
    def read(cls, X: Any, rows: Array, features: Array, scaling: Scaling) -> "Unseen":
        """Gather some rows and columns of X."""
        columns = dense_part(X, rows, features)
        clipped = tamed(columns, scaling.low[features], scaling.high[features])
        wild = (clipped != columns).any(axis=1).nonzero()[0]
        columns = np.vstack([columns, clipped[wild]]) - scaling.mean[features]
        columns /= scaling.scale[features]
        return cls(columns, np.append(rows, rows[wild]), wild)

    def lesser(self, errors: Array) -> Array:
        """Reduce errors by row and knot to one row for each held-out row, in place."""
        errors, copies = np.split(errors, [len(self.rows) - len(self.wild)])
        own = errors[self.wild]
        errors[self.wild] = np.where(np.abs(copies) < np.abs(own), copies, own)
        return errors
