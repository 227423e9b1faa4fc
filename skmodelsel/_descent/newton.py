"""Newton steps on the support, for when sweeps crawl: collinear, nearly parted rows."""

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from skmodelsel._descent.sweeps import Problem, Work
from skmodelsel._types import Array

MAX_COEFFICIENTS = 4000  # whose Hessian takes 128 MB
ROWS_PER_BLOCK = 2000
# With this share added to the diagonal, a step along dependent columns is long but
# finite, and ends where one of them leaves.
RIDGE = 1e-11


def price_in_sweeps(problem: Problem, point: Array) -> float:
    """Return about how many sweeps take as long as one step from a point."""
    n_scores, n_rows = problem.members.shape
    size = np.count_nonzero(point[: n_scores * len(problem.columns)])
    if size > MAX_COEFFICIENTS:
        return np.inf
    arithmetic, overhead = size**2 * (n_rows + size / 3) / 30, 4e5
    return float(8 + (arithmetic + overhead) / (n_rows * size + 1000))


def take_step(problem: Problem, work: Work, alpha: float, point: Array) -> None:
    """Move a point to the least of the objective's expansion, which `work` holds."""
    n_scores = len(problem.members)
    coefs, scores = np.split(point, [n_scores * len(problem.columns)])
    coefs = coefs.reshape(-1, n_scores)
    support = (coefs.any(axis=1) | (problem.factors == 0)).nonzero()[0]
    if len(support) * n_scores > MAX_COEFFICIENTS:  # it grew since it was priced
        return
    X, penalties = problem.columns[support], alpha * problem.factors[support]
    lengths = np.hypot.reduce(np.abs(coefs[support]), axis=1)
    lengths[penalties == 0] = np.inf
    directions = coefs[support] / lengths[:, None]

    hessian = loss_hessian(X, work.probabilities, work.curvatures, problem.weights)
    across = np.eye(n_scores) - directions[:, :, None] * directions[:, None]
    each = np.arange(len(X))
    hessian[each, :, each] += (penalties / lengths)[:, None, None] * across
    hessian = hessian.reshape(directions.size, -1)
    hessian.flat[:: len(hessian) + 1] *= 1 + RIDGE
    factor, has_failed = dpotrf(hessian.T, overwrite_a=True, clean=False)
    if not has_failed:
        pulls = X @ work.residuals.T - penalties[:, None] * directions
        coefs[support] = _descend(factor, pulls, coefs[support], directions)
        scores[:] = (coefs[support].T @ X).ravel()


def loss_hessian(
    X: Array, probabilities: Array, curvatures: Array, weights: Array
) -> Array:
    """Return the second derivatives, by column, score, column and score."""
    n_scores = len(curvatures)
    hessian = np.zeros((len(X), n_scores, len(X), n_scores))
    # Several classes trade probability.
    for start in range(0, len(weights) if n_scores > 1 else 0, ROWS_PER_BLOCK):
        rows = slice(start, start + ROWS_PER_BLOCK)
        parts = probabilities[:, rows] * np.sqrt(weights[rows])
        parts = (X[:, None, rows] * parts).reshape(len(X) * n_scores, -1)
        hessian -= (parts @ parts.T).reshape(hessian.shape)
    for score, own in enumerate(curvatures):
        weighted = X * np.sqrt(own)
        hessian[:, score, :, score] = weighted @ weighted.T
    return hessian


def _descend(factor: Array, pulls: Array, coefs: Array, directions: Array) -> Array:
    """Walk towards the least point, and hold at zero each column that gets there."""
    n_scores = coefs.shape[1]
    goal: Array = coefs + dpotrs(factor, pulls.ravel())[0].reshape(coefs.shape)
    lengths, is_held = np.sum(coefs * directions, axis=1), np.zeros(len(coefs), bool)
    # Holding columns takes `left @ right` from the inverse of the Hessian.
    left, right = np.empty((coefs.size, 0)), np.empty((0, coefs.size))
    while True:
        ends = np.einsum("ij,ij->i", goal, directions)
        crossing = ((ends < 0) & ~is_held).nonzero()[0]
        if not len(crossing):
            goal[is_held] = 0.0
            return goal
        shares = lengths[crossing] / (lengths[crossing] - ends[crossing])
        column = crossing[shares.argmin()]
        lengths = (lengths + shares.min() * (ends - lengths)).clip(0)
        is_held[column] = True
        own = slice(column * n_scores, (column + 1) * n_scores)
        inverse = dpotrs(factor, np.eye(coefs.size, n_scores, -own.start))[0]
        inverse -= left @ right[:, own]
        response = np.linalg.solve(inverse[own], inverse.T)
        goal -= (goal[column] @ response).reshape(goal.shape)
        left, right = np.hstack([left, inverse]), np.vstack([right, response])
