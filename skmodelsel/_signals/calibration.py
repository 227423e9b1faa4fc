"""What held-out predictions say: how sure to be, and whether anything was learnt."""

import warnings

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from skmodelsel._types import Array

# Standard errors by which a model must beat a constant; noise seldom gets this far.
CLEAR_GAIN = 2.0


def calibrate(scores: Array, codes: Array, log_priors: Array) -> tuple[float, Array]:
    """Return the factor and the shift that make scores the best log-probabilities.

    The shift is a multiple of the log priors. As in Platt's scaling, the labels are
    softened, so that a few rows without an error do not make the model certain.
    """
    n_rows, n_classes = scores.shape
    if not n_rows:
        return 1.0, np.zeros(n_classes)
    # A class that is never held out would only seem to be predicted in vain.
    tested = np.unique(codes) if np.ptp(codes) else np.arange(n_classes)
    scores, priors = scores[:, tested], log_softmax(log_priors[tested])
    doubt = 1 / (n_rows + 2)
    targets = (1 - doubt) * (codes[:, None] == tested) + doubt * np.exp(priors)

    def loss(weights: Array) -> tuple[float, Array]:
        logs = log_softmax(weights[0] * scores + weights[1] * priors, axis=1)
        excess = np.exp(logs) - targets
        gradient = np.array([np.sum(excess * scores), excess.sum(axis=0) @ priors])
        return -np.sum(targets * logs) / n_rows, gradient / n_rows

    bounds = [(0.01, 20), (0, 1)]
    factor, prior = minimize(loss, [1, 0], jac=True, bounds=bounds, tol=1e-6).x
    return float(factor), prior * log_priors


def warn_if_no_gain(gains: Array, units: Array) -> None:
    """Warn unless the held-out rows' losses are clearly below those of a constant.

    Rows that share a label in `units` are not independent, and are added up first.
    """
    totals = np.bincount(np.unique(units, return_inverse=True)[1], gains)
    if len(totals) and totals.mean() * len(totals) ** 0.5 <= CLEAR_GAIN * totals.std():
        warnings.warn(
            "On held-out signals, the model is no better than a constant, or not"
            " clearly so. Its features may mean nothing. Check y, or add signals.",
            UserWarning,
            stacklevel=3,
        )
