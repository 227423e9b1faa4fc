"""Greedy least squares, by a Cholesky factorisation that picks its own pivots.

Adding a column lowers the RSS by ``|c|**2 / d``, where c is its product with each
response's residual and d is its squared distance from the span of the chosen columns.
Each step takes the best column, finds the next row of the factor, and updates every c
and d from that row. Nothing is refitted, so a step costs one pass over the columns.
"""

from typing import NamedTuple

import numpy as np

from skmodelsel._jit import summing_kernel
from skmodelsel._types import Array

SAME_GAIN = 1e-9


class Factorisation(NamedTuple):
    """The state of a forward selection. Rows beyond the current size are unused."""

    distances: Array  # squared, with the ridge
    least_distances: Array  # at which a column would add only rounding
    products: Array  # one row for each response
    factor: Array  # its chosen columns, in order, are their Cholesky factor
    effects: Array  # each response's coordinate along each new direction
    gains: Array


@summing_kernel
def best_column(state: Factorisation, least_gain: float) -> int:
    """Return the column that gains most, or -1. Of equal columns, the first wins."""
    distances, products, gains = state.distances, state.products, state.gains
    for column in range(len(gains)):
        gains[column] = 0.0
    for response in range(len(products)):
        for column in range(len(gains)):
            gains[column] += products[response, column] ** 2
    best, to_beat = -1, least_gain
    for column in range(len(gains)):
        distance = distances[column]
        if (
            distance > state.least_distances[column]
            and gains[column] > to_beat * distance
        ):
            best, to_beat = column, gains[column] / distance * (1 + SAME_GAIN)
    return best


@summing_kernel
def add_column(state: Factorisation, size: int, best: int) -> None:
    """Add a column, whose products with all columns are in row `size` of the factor."""
    distances, products, factor = state.distances, state.products, state.factor
    pivot, row = np.sqrt(distances[best]), factor[size]
    for earlier in range(size):
        overlap = factor[earlier, best]
        for column in range(len(row)):
            row[column] -= overlap * factor[earlier, column]
    for column in range(len(row)):
        row[column] /= pivot
        distances[column] -= row[column] ** 2
    for response in range(len(products)):
        effect = state.effects[size, response] = products[response, best] / pivot
        for column in range(len(row)):
            products[response, column] -= effect * row[column]
    row[best], distances[best] = pivot, 0.0
