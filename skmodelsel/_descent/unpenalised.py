"""Where a path starts: the fit of the intercept and the unpenalised columns alone.

If those part the classes, as a rare level of a factor does, the best fit lies at
infinity. Rows that rule out a class then count as if half a row of that class were
among them. No other label changes, so data without separation keep their exact fit.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from skmodelsel._descent.newton import loss_hessian
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array

# Newton's method ends once a step promises less than this. If a fit exists, that step
# is tiny. If not, it still lowers the log of a vanishing probability by one or more.
LEAST_GAIN, RUNAWAY_STEP = 1e-10, 0.3
MAX_STEPS = 100
RIDGE = 1e-13  # for dependent columns, and far below the least gain


class Start(NamedTuple):
    """A finite fit, with the labels that it is the best for."""

    members: Array
    coefs: Array  # by column and score
    residuals: Array  # weighted
    is_separating: Array  # for each column


def fit_unpenalised(columns: Array, members: Array, weights: Array) -> Start:
    """Fit the rows of `columns`, of which the first is the intercept's ones."""
    units = np.abs(columns).max(axis=1, keepdims=True).clip(1e-300)
    X, n_scores = columns / units, len(members)
    labels = np.vstack([1 - members, members]) if n_scores == 1 else members
    coefs, step = _newton(X, labels, weights)
    logs = _log_probabilities(X, coefs)
    is_ruled_out = _log_probabilities(X, coefs - step) - logs > RUNAWAY_STEP
    is_separating = is_ruled_out.any() & (np.abs(step).max(axis=1) > RUNAWAY_STEP / 10)
    if is_ruled_out.any():
        labels = labels + 0.5 * is_ruled_out / is_ruled_out.sum(axis=1)[:, None].clip(1)
        labels /= labels.sum(axis=0)
        coefs, _ = _newton(X, labels, weights)
    residuals = weights * (labels - np.exp(_log_probabilities(X, coefs)))
    own = slice(-n_scores, None)
    return Start(labels[own], coefs / units, residuals[own], is_separating)


def _newton(X: Array, labels: Array, weights: Array) -> tuple[Array, Array]:
    """Return the coefficients, and the last step towards them."""
    n_scores = len(labels) if len(labels) > 2 else 1
    coefs, priors = np.zeros((len(X), n_scores)), np.log((labels @ weights).clip(1e-9))
    coefs[0] = priors - priors.mean() if n_scores > 1 else priors[1] - priors[0]
    for _ in range(MAX_STEPS):
        stop_if_abandoned()
        logs = _log_probabilities(X, coefs)
        chances = np.exp(logs[-n_scores:])
        pulls = (X * weights) @ (labels[-n_scores:] - chances).T
        hessian = loss_hessian(X, chances, weights * chances * (1 - chances), weights)
        hessian = hessian.reshape(coefs.size, -1) + RIDGE * np.eye(coefs.size)
        step = np.linalg.solve(hessian, pulls.ravel()).reshape(coefs.shape)
        step -= step.mean(axis=1, keepdims=True) * (n_scores > 1)
        if np.vdot(step, pulls) < LEAST_GAIN:
            return coefs + step, step
        while np.vdot(labels * weights, _log_probabilities(X, coefs + step) - logs) < 0:
            step /= 2
        coefs += step
    return coefs, step


def _log_probabilities(X: Array, coefs: Array) -> Array:
    """Return them by class and row."""
    scores = coefs.T @ X
    logs: Array = log_softmax(scores * [[0], [1]] if len(scores) == 1 else scores, 0)
    return logs
