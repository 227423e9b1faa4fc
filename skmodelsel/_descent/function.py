"""The public entry to the logistic solver."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_consistent_length, check_scalar

from skmodelsel._data.design import canonical
from skmodelsel._data.inputs import check_index, read_matrix
from skmodelsel._data.penalties import read_penalty_factors
from skmodelsel._data.scaling import scaled_matrix
from skmodelsel._data.target import read_classes
from skmodelsel._data.weights import check_weights
from skmodelsel._descent.tracer import Penalty, Tracer, least_alpha_ratio
from skmodelsel._losses.logistic import LogisticLoss
from skmodelsel._types import Array


@dataclass(frozen=True, eq=False)
class LogisticLassoPath:
    """The solutions that :func:`logistic_lasso_path` returns.

    Attributes
    ----------
    alphas : ndarray of shape (n_alphas,)
        Decreasing.
    intercepts : ndarray of shape (n_alphas,) or (n_classes, n_alphas)
        The constant terms.
    classes : ndarray of shape (n_classes,)
        The sorted labels. With two, the scores are the log-odds of the second.
    features : ndarray of shape (n_entered,)
        Sorted indices of the features that are non-zero anywhere on the path.
    values : ndarray of shape (n_entered, n_alphas) or (n_classes, n_entered, n_alphas)
        Their coefficients.
    n_features : int
        Number of columns of ``X``.
    """

    alphas: Array
    intercepts: Array = field(repr=False)
    classes: Array
    features: Array = field(repr=False)
    values: Array = field(repr=False)
    n_features: int

    @property
    def coefs(self) -> Array:
        """``values`` with a row for every feature, built on each access."""
        coefs = np.zeros((*self.values.shape[:-2], self.n_features, len(self.alphas)))
        coefs[..., self.features, :] = self.values
        return coefs


def logistic_lasso_path(
    X: Any,
    y: Any,
    *,
    alphas: Any = 100,
    penalty_factors: Any = None,
    sample_weight: Any = None,
) -> LogisticLassoPath:
    """Fit the logistic lasso at a sequence of alphas.

    The objective is the mean log-loss plus ``alpha * ||b||_1``, with a free intercept.
    With more than two classes it is multinomial, and each feature's penalty is the
    length of its coefficients, so that it enters for all classes at once. X is not
    scaled. The optimality conditions hold to ``1e-5`` of the first alpha.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The columns.
    y : array-like of shape (n_samples,)
        The classes.
    alphas : int or array-like, default=100
        The alphas, or how many to space geometrically from the least that selects
        nothing: down to ``1e-2`` of it with more features than rows, or else ``1e-4``.
    penalty_factors : array-like of shape (n_features,) or dict, default=None
        Each column's multiple of alpha, as in :class:`LassoPathSelector`.
    sample_weight : array-like of shape (n_samples,), default=None
        Each row's weight in the mean.

    Returns
    -------
    LogisticLassoPath
        The alphas, in decreasing order, and their coefficients.

    Examples
    --------
    >>> from skmodelsel import logistic_lasso_path
    >>> path = logistic_lasso_path([[-1], [1]], ["no", "yes"], alphas=[0.5, 0.25])
    >>> path.coefs.round(3)  # log(3) makes both probabilities 3/4
    array([[0.   , 1.099]])
    """
    checks = {"accept_sparse": "csc", "dtype": [np.float64, np.float32]}
    check_index(X, y=y, sample_weight=sample_weight)
    matrix = canonical(read_matrix(X, **checks))
    target = read_classes(y)
    check_consistent_length(matrix, target.labels)
    n_rows, n_columns = matrix.shape
    weights = check_weights(1.0 if sample_weight is None else sample_weight, n_rows)
    factors = read_penalty_factors(
        penalty_factors, matrix.shape, getattr(X, "columns", None)
    )
    classes = np.unique(target.labels)

    # Centring only moves the intercept, and it uncouples that from the columns.
    centred, scaling = scaled_matrix(matrix, None, standardize=False)
    tracer = Tracer(centred, LogisticLoss(target, weights), Penalty(factors))
    tracer.warn_if_separated(getattr(X, "columns", None))
    if isinstance(alphas, Integral):
        check_scalar(alphas, "alphas", Integral, min_val=1)
        ratios = np.geomspace(1, least_alpha_ratio(*matrix.shape), int(alphas))
        grid = tracer.first_alpha * ratios
    else:
        grid = np.sort(np.ravel(alphas).astype(np.float64))[::-1]
        if not len(grid) or not ((grid >= 0) & (grid < np.inf)).all():
            raise ValueError(f"alphas must be finite and not negative; got {alphas!r}.")
    while len(tracer.alphas) < len(grid):
        tracer.advance(grid[len(tracer.alphas) :])

    features, values, intercepts = tracer.coefficients()
    intercepts -= values @ scaling.mean[features]
    values, intercepts = values.transpose(1, 2, 0), intercepts.T
    if len(classes) == 2:
        values, intercepts = values[0], intercepts[0]
    else:
        order = target.classes.argsort()
        values, intercepts = values[order], intercepts[order] - intercepts.mean(axis=0)
    return LogisticLassoPath(grid, intercepts, classes, features, values, n_columns)
