"""Indices of a few rows that stand for many."""

import numpy as np

from skmodelsel._types import Array


def evenly_spaced(n_rows: int, most: int) -> Array:
    """Return all rows, or some at equal steps from the first to the last."""
    return np.linspace(0, n_rows - 1, min(n_rows, most)).round().astype(int)


def scattered(n_rows: int, most: int) -> Array:
    """Return all rows, or a sample that a short cycle in their order cannot bias."""
    if n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.RandomState(0).choice(n_rows, most, replace=False))
