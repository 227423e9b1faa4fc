"""Rows of the data as the lasso sees them: centred, and perhaps standardised."""

from typing import NamedTuple

import numpy as np

from skmodelsel._jit import kernel
from skmodelsel._types import Array
from skmodelsel._units import EPSILON


class Scaling(NamedTuple):
    """The lasso's columns are ``(X - mean) / scale``."""

    mean: Array
    scale: Array
    varies: Array


def centred_copy(
    X: Array, rows: Array | None, standardize: bool
) -> tuple[Array, Scaling]:
    """Return some rows, or all, in float64. Constant columns become exactly zero."""
    if rows is None:
        centred = np.array(X, dtype=np.float64, order="C")
    else:
        centred = np.ascontiguousarray(X[rows], dtype=np.float64)
    origin = centred[0].copy()  # measured from a row, an offset costs no digits
    total, spread, squares = np.zeros((3, X.shape[1]))
    _measure(centred, origin, total, spread)
    if not np.isfinite(total).all():
        raise ValueError(
            "The values of X are too large to add up in float64; rescale X."
        )
    # Scaling up a column that varies in its last digit alone would fit the rounding.
    mean, varies = total / len(centred), spread > 4 * EPSILON * np.abs(origin)
    scale = np.ones(X.shape[1])
    if standardize:  # in units of the spread, so that squares cannot overflow
        unit = np.maximum(spread, 1e-300)
        _add_squares(centred, mean, 1 / unit, squares)
        np.multiply(unit, np.sqrt(squares / len(centred)), out=scale, where=varies)
    _shift_and_scale(centred, mean, varies / np.maximum(scale, 1e-305))
    return centred, Scaling(origin + mean, scale, varies)


@kernel
def _measure(X: Array, origin: Array, total: Array, spread: Array) -> None:
    """Subtract the origin in place; find each column's sum and largest size."""
    for row in range(X.shape[0]):
        for column in range(X.shape[1]):
            value = X[row, column] = X[row, column] - origin[column]
            total[column] += value
            spread[column] = max(spread[column], abs(value))


@kernel
def _add_squares(X: Array, mean: Array, factor: Array, squares: Array) -> None:
    for row in range(X.shape[0]):
        for column in range(X.shape[1]):
            squares[column] += ((X[row, column] - mean[column]) * factor[column]) ** 2


@kernel
def _shift_and_scale(X: Array, mean: Array, factor: Array) -> None:
    for row in range(X.shape[0]):
        for column in range(X.shape[1]):
            X[row, column] = (X[row, column] - mean[column]) * factor[column]
