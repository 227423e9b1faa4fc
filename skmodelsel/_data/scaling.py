"""Rows of the data as the lasso sees them: centred, and perhaps standardised."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csc_array, issparse

from skmodelsel._data.design import DenseDesign, Design, SparseDesign, with_columns
from skmodelsel._jit import kernel
from skmodelsel._types import Array
from skmodelsel._units import EPSILON


class Scaling(NamedTuple):
    """The lasso's columns are ``(X - mean) / scale``."""

    mean: Array
    scale: Array
    varies: Array
    low: Array  # the range, in X's units
    high: Array


def centred_copy(
    X: Array, rows: Array | None, standardize: bool, weights: Array | None = None
) -> tuple[Array, Scaling]:
    """Return some rows, or all, in float64. Constant columns become exactly zero.

    `weights` belong to those rows, and count in the means and the scales.
    """
    if rows is None:
        centred = np.array(X, dtype=np.float64, order="C")
    else:
        centred = np.ascontiguousarray(X[rows], dtype=np.float64)
    origin = centred[0].copy()  # measured from a row, an offset costs no digits
    total, low, high, squares = np.zeros((4, X.shape[1]))
    shares = np.ones(len(centred)) if weights is None else weights / weights.mean()
    _measure(centred, shares, origin, total, low, high)
    spread = np.maximum(high, -low)
    if not np.isfinite(total).all():
        raise ValueError(
            "The values of X are too large to add up in float64; rescale X."
        )
    # Scaling up a column that varies in its last digit alone would fit the rounding.
    mean, varies = total / len(centred), spread > 4 * EPSILON * np.abs(origin)
    scale = np.ones(X.shape[1])
    if standardize:  # in units of the spread, so that squares cannot overflow
        unit = np.maximum(spread, 1e-300)
        _add_squares(centred, shares, mean, 1 / unit, squares)
        np.multiply(unit, np.sqrt(squares / len(centred)), out=scale, where=varies)
    _shift_and_scale(centred, mean, varies / np.maximum(scale, 1e-305))
    return centred, Scaling(origin + mean, scale, varies, origin + low, origin + high)


def centred_design(
    X: Any, rows: Array | None, standardize: bool, weights: Array | None = None
) -> tuple[Design, Scaling]:
    """Do as `centred_copy` does, but leave a sparse matrix sparse."""
    if not issparse(X):
        centred, scaling = centred_copy(X, rows, standardize, weights)
        return DenseDesign(centred), scaling
    X = csc_array(X if rows is None else X[rows], dtype=np.float64, copy=True)
    n_rows, n_columns = X.shape
    shares = np.full(n_rows, 1 / n_rows) if weights is None else weights / weights.sum()
    owners = np.arange(n_columns).repeat(np.diff(X.indptr))
    filled = np.bincount(owners, shares[X.indices], n_columns)
    mean, scale, varies = shares @ X, np.ones(n_columns), filled > 0
    low, high = (each.toarray().ravel() for each in (X.min(axis=0), X.max(axis=0)))
    if standardize:
        unit = np.maximum(high, -low).clip(1e-300)
        squares = np.bincount(
            owners, shares[X.indices] * (X.data / unit[owners]) ** 2, n_columns
        )
        np.multiply(
            unit, np.sqrt(np.abs(squares - (mean / unit) ** 2)), out=scale, where=varies
        )
    # A column that is mostly filled can have a mean that swamps its spread. Centring it
    # outright loses no digits, and at most doubles its entries.
    full = (filled > 0.5).nonzero()[0]
    scale[full] = 1.0
    X.data /= scale[owners]
    offsets = np.where(filled > 0.5, 0.0, mean / scale)
    if len(full):
        centred, own = centred_copy(X[:, full].toarray(), None, standardize, weights)
        mean[full], scale[full], varies[full] = own[:3]
        X = with_columns(X, full, centred)
    design = SparseDesign(X, np.ones((n_rows, 1)), offsets[None])
    return design, Scaling(mean, scale, varies, low, high)


def scaled_matrix(
    X: Any, rows: Array | None, standardize: bool, weights: Array | None = None
) -> tuple[Any, Scaling]:
    """Return a plain matrix, for a model whose intercept can take up the means.

    Its mostly empty columns are not centred, so their "means" are zero.
    """
    design, scaling = centred_design(X, rows, standardize, weights)
    if isinstance(design, SparseDesign):
        scaling.mean[design.right[0] != 0] = 0.0
    return design.X, scaling


@kernel
def _measure(
    X: Array, weights: Array, origin: Array, total: Array, low: Array, high: Array
) -> None:
    """Subtract the origin in place; find each column's sum and range."""
    for row in range(X.shape[0]):
        for column in range(X.shape[1]):
            value = X[row, column] = X[row, column] - origin[column]
            total[column] += weights[row] * value
            low[column] = min(low[column], value)
            high[column] = max(high[column], value)


@kernel
def _add_squares(
    X: Array, weights: Array, mean: Array, factor: Array, squares: Array
) -> None:
    for row in range(X.shape[0]):
        for column in range(X.shape[1]):
            deviation = (X[row, column] - mean[column]) * factor[column]
            squares[column] += weights[row] * deviation**2


@kernel
def _shift_and_scale(X: Array, mean: Array, factor: Array) -> None:
    for row in range(X.shape[0]):
        for column in range(X.shape[1]):
            X[row, column] = (X[row, column] - mean[column]) * factor[column]
