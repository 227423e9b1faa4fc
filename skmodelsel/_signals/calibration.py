"""What held-out predictions say: how sure to be, and whether anything was learnt."""

import warnings

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from skmodelsel._types import Array

# Standard errors by which a model must beat a constant; noise seldom gets this far.
CLEAR_GAIN = 2.0
SHIFT_SPREAD = 0.3  # of the prior on each class's own shift, in log-odds


def calibrate(
    scores: Array, codes: Array, weights: Array, log_priors: Array
) -> tuple[float, Array]:
    """Return the factor and the shift that make scores the best log-probabilities.

    The shift is a multiple of the log priors, plus what the rows clearly ask for in
    each class. As in Platt's scaling, the labels are softened, so that a few rows
    without an error do not make the model certain.
    """
    n_rows, n_classes = scores.shape
    if not n_rows:
        return 1.0, np.zeros(n_classes)
    # A class that is never held out would only seem to be predicted in vain.
    tested = np.unique(codes) if np.ptp(codes) else np.arange(n_classes)
    scores, priors = scores[:, tested], log_softmax(log_priors[tested])
    doubt, shares = 1 / (n_rows + 2), (weights / weights.sum())[:, None]
    targets = (1 - doubt) * (codes[:, None] == tested) + doubt * np.exp(priors)

    def loss(values: Array) -> tuple[float, Array]:
        own, pull = values[2:], values[2:] / (n_rows * SHIFT_SPREAD**2)
        logs = log_softmax(values[0] * scores + values[1] * priors + own, axis=1)
        excess = shares * (np.exp(logs) - targets)
        by_class = excess.sum(axis=0)
        gradient = np.append(
            [np.sum(excess * scores), by_class @ priors], by_class + pull
        )
        return own @ pull / 2 - np.sum(shares * targets * logs), gradient

    bounds = [(0.01, 20), (0, 1), *[(-np.inf, np.inf)] * len(tested)]
    start = np.eye(len(bounds))[0]
    factor, prior, *own = minimize(loss, start, jac=True, bounds=bounds, tol=1e-7).x
    # An untested class gets back what the factor took from the prior in its score.
    level = log_priors[tested].mean()
    shift = max(1 - factor, 0) * (log_priors - level) + prior * level
    shift[tested] = prior * log_priors[tested] + own
    return float(factor), shift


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
