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

# A column whose squared distance is below this share of its length adds only rounding.
DEPENDENT = 1e-11
SAME_GAIN = 1e-9


class Factorisation(NamedTuple):
    """The state of a forward selection. Rows beyond the current size are unused."""

    columns: Array  # one a row
    lengths: Array  # squared, with the ridge
    distances: Array
    products: Array  # one row for each response
    order: Array
    factor: Array  # its columns in `order` are the Cholesky factor of the chosen
    effects: Array  # each response's coordinate along each new direction
    gains: Array


@summing_kernel
def extend(state: Factorisation, size: int, stop: int, least_gain: float) -> int:
    """Add columns until there are `stop`, or none gains enough; return the size."""
    columns, lengths, distances, products, order, factor, effects, gains = state
    while size < stop:
        for column in range(len(gains)):
            gains[column] = 0.0
        for response in range(len(products)):
            for column in range(len(gains)):
                gains[column] += products[response, column] ** 2
        for column in range(len(gains)):
            is_free = distances[column] > DEPENDENT * lengths[column]
            gains[column] = gains[column] / distances[column] if is_free else 0.0
        best, to_beat = -1, least_gain
        for column in range(len(gains)):  # of equal columns, the first wins
            if gains[column] > to_beat:
                best, to_beat = column, gains[column] * (1 + SAME_GAIN)
        if best < 0:
            break

        pivot, row = np.sqrt(distances[best]), factor[size]
        np.dot(columns, columns[best], row)
        for earlier in range(size):
            overlap = factor[earlier, best]
            for column in range(len(row)):
                row[column] -= overlap * factor[earlier, column]
        for column in range(len(row)):
            row[column] /= pivot
            distances[column] -= row[column] ** 2
        for response in range(len(products)):
            effect = effects[size, response] = products[response, best] / pivot
            for column in range(len(row)):
                products[response, column] -= effect * row[column]
        row[best], distances[best], order[size] = pivot, 0.0, best
        size += 1
    return size
