"""The degrees of freedom that a ridge leaves (Zou, 2005)."""

import numpy as np
from scipy.linalg import eigvalsh
from scipy.sparse import issparse

from skmodelsel._data.design import row_products
from skmodelsel._descent.newton import Newton
from skmodelsel._types import Array

# Past this many features and rows, the features are taken to be uncorrelated.
MAX_EIGENVALUES = 2000


def ridge_dof(newton: Newton, coefs: Array, ridges: Array) -> float:
    """Return one score's trace of the hat matrix, for the penalised columns in use."""
    used = (coefs.any(axis=0) & (ridges > 0)).nonzero()[0]
    weights = newton.loss.curvatures(newton.scores(coefs)).mean(axis=0)
    X = newton.vectors[used] * np.sqrt(weights) * ridges[used, None] ** -0.5
    if not issparse(X):  # the intercept takes up their means
        X -= np.outer(X @ np.sqrt(weights), np.sqrt(weights) / weights.sum())
    if 0 < min(X.shape) <= MAX_EIGENVALUES:
        gains = eigvalsh(row_products(X if X.shape[0] < X.shape[1] else X.T)).clip(0)
    else:
        gains = (X * X).sum(axis=1)
    return float(np.sum(gains / (1 + gains)))
