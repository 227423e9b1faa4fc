"""The degrees of freedom that a ridge leaves (Zou, 2005)."""

import numpy as np
from scipy.linalg import cholesky
from scipy.linalg.lapack import dtrtri

from skmodelsel._data.design import row_products
from skmodelsel._descent.newton import Newton
from skmodelsel._types import Array

# Past this many features and rows, the features are taken to be uncorrelated.
MAX_SQUARE = 3000


def ridge_dof(newton: Newton, coefs: Array, ridges: Array) -> float:
    """Return one score's trace of the hat matrix, for the penalised columns in use."""
    used = (coefs.any(axis=0) & (ridges > 0)).nonzero()[0]
    if not len(used):
        return 0.0
    roots = ridges[used] ** -0.5
    if (hessians := newton.hessians) is not None:
        hessian = hessians.mean(axis=0)
        means = hessian[0, used] / np.sqrt(
            hessian[0, 0]
        )  # which the intercept takes up
        gram = (hessian[np.ix_(used, used)] - np.outer(means, means)) * np.outer(
            roots, roots
        )
    else:
        weights = newton.loss.curvatures(newton.scores(coefs)).mean(axis=0)
        X = newton.vectors[used] * np.sqrt(weights) * roots[:, None]
        if min(X.shape) > MAX_SQUARE:
            return float(np.sum(1 - 1 / (1 + (X * X).sum(axis=1))))
        gram = row_products(X if X.shape[0] < X.shape[1] else X.T)
    gram.flat[:: len(gram) + 1] = gram.diagonal() * (1 + 1e-10) + 1
    inverse, _ = dtrtri(cholesky(gram, check_finite=False))
    return float(len(gram) - np.vdot(inverse, inverse))
