"""The public entry to the solver."""

import warnings
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import assert_all_finite, check_scalar, column_or_1d

from skmodelsel._data.design import as_design
from skmodelsel._data.inputs import check_index, numeric, read_matrix, without_survival
from skmodelsel._data.penalties import read_penalty_factors
from skmodelsel._data.weights import check_weights
from skmodelsel._lasso.columns import Columns
from skmodelsel._lasso.path import LassoPath
from skmodelsel._lasso.tracer import Tracer, trace
from skmodelsel._lasso.unpenalised import reduce_to_plain
from skmodelsel._validation import check_real


def exact_lasso_path(
    X: ArrayLike,
    y: ArrayLike,
    *,
    alpha_min: float = 0.0,
    max_features: int | None = None,
    penalty_factors: Any = None,
    positive: bool = False,
    sample_weight: Any = None,
) -> LassoPath:
    """Compute every knot of the lasso path.

    The objective is ``||y - X b||^2 / (2 n) + alpha * ||b||_1``. Nothing is centred
    or scaled. Ties and linearly dependent columns are handled; where the solution
    is not unique, the path holds one of the solutions. Where nearly dependent
    columns use up float64's precision, the path ends there, with a warning.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The columns.
    y : array-like of shape (n_samples,)
        The target.
    alpha_min : float, default=0.0
        The alpha at which the path ends.
    max_features : int, default=None
        End at the last knot before more than this many coefficients are non-zero.
    penalty_factors : array-like of shape (n_features,) or dict, default=None
        Each column's multiple of alpha, as in :class:`LassoPathSelector`.
    positive : bool, default=False
        Whether penalised coefficients must not be negative.
    sample_weight : array-like of shape (n_samples,), default=None
        Makes the squared error a weighted mean.

    Returns
    -------
    LassoPath
        The knots and their coefficients.

    Examples
    --------
    >>> from skmodelsel import exact_lasso_path
    >>> path = exact_lasso_path([[1, 0], [0, 1]], [4, 2])
    >>> path.alphas
    array([2., 1., 0.])
    >>> path.coefs.round(6)
    array([[0., 2., 4.],
           [0., 0., 2.]])
    """
    check_index(X, y=y, sample_weight=sample_weight)
    # `Columns` finds NaN and infinity for free, from the norms.
    matrix = read_matrix(
        X, accept_sparse="csc", dtype=np.float64, ensure_all_finite=False
    )
    target = np.asarray(numeric(without_survival(y), "y"), dtype=np.float64)
    assert_all_finite(target, input_name="y")
    if target.ndim != 1:
        target = column_or_1d(target)
    if matrix.shape[0] != len(target):
        raise ValueError(
            f"X and y have inconsistent numbers of samples: {matrix.shape[0]} and"
            f" {len(target)}."
        )
    check_real(alpha_min, "alpha_min")
    if max_features is not None:
        check_scalar(max_features, "max_features", Integral, min_val=0)
    check_scalar(positive, "positive", (bool, np.bool_))
    factors = read_penalty_factors(
        penalty_factors, matrix.shape, getattr(X, "columns", None)
    )

    design, reduction = as_design(matrix), None
    if penalty_factors is not None or sample_weight is not None:
        assert_all_finite(matrix, input_name="X")
        design = design.copy()
    if sample_weight is not None:
        weights = check_weights(sample_weight, len(target))
        roots = np.sqrt(weights / weights.max() / np.mean(weights / weights.max()))
        design.scale_rows(roots)
        target = target * roots
    if penalty_factors is not None:
        reduction = reduce_to_plain(design, factors)
    columns = Columns(design, positive=bool(positive))
    tracer = Tracer(
        columns, reduction.residual(target) if reduction else target, float(alpha_min)
    )
    [traced] = trace([tracer], np.inf if max_features is None else max_features)
    if reduction:
        traced = reduction.restore(traced, target)
    path = traced if max_features is None else _cut(traced, max_features)
    if tracer.finished and path.alphas[-1] == traced.alphas[-1] > alpha_min:
        warnings.warn(
            f"The path ends at alpha={path.alphas[-1]:.3g}. Below that, the active"
            " columns are too nearly dependent for float64's precision.",
            RuntimeWarning,
            stacklevel=2,
        )
    return path


def _cut(path: LassoPath, max_features: int) -> LassoPath:
    """Return the part of the path before its first segment that is too large."""
    nonzero = path.values != 0
    too_large = (nonzero[:, :-1] | nonzero[:, 1:]).sum(axis=0) > max_features
    n_knots = np.append(too_large, True).argmax() + 1
    entered = nonzero[:, :n_knots].any(axis=1)
    return replace(
        path,
        alphas=path.alphas[:n_knots],
        features=path.features[entered],
        values=path.values[entered, :n_knots],
    )
