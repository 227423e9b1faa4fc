"""Information criteria for Gaussian models, shared by the lasso and the polynomial.

``deviance`` is minus twice the log-likelihood, and ``k`` counts the parameters.
"""

import numpy as np
from scipy.special import gammaln

from skmodelsel._types import Array


def gaussian_deviance(rss: Array, n: float, variance: float | None = None) -> Array:
    """Return ``n log(2 pi s2) + RSS / s2``, where s2 is ``RSS / n`` unless given."""
    s2 = rss / n if variance is None else variance
    deviance: Array = n * np.log(2 * np.pi * s2) + rss / s2
    return deviance


def aic(deviance: Array, k: Array) -> Array:
    """Akaike's criterion."""
    value: Array = deviance + 2 * k
    return value


def aicc(deviance: Array, k: Array, n: float) -> Array:
    """AIC with Hurvich and Tsai's correction; infinite where that is undefined."""
    with np.errstate(divide="ignore"):
        correction = 2.0 * k * (k + 1) / np.maximum(n - k - 1, 0)
    value: Array = aic(deviance, k) + correction
    return value


def bic(deviance: Array, k: Array, n: float) -> Array:
    """Schwarz's criterion."""
    value: Array = deviance + np.log(n) * k
    return value


def ebic(deviance: Array, k: Array, n: float, p: int) -> Array:
    """Chen and Chen's BIC (gamma = 1), which also pays for choosing k of p."""
    log_subsets = gammaln(p + 1) - gammaln(k + 1) - gammaln(p - k + 1)
    value: Array = bic(deviance, k, n) + 2 * log_subsets
    return value


def akaike_weights(values: Array) -> Array:
    """Turn a criterion's values into weights that sum to one."""
    if len(values) == 1:  # whose value may be infinite
        return np.ones(1)
    weights = np.exp((values.min() - values) / 2)
    normalised: Array = weights / weights.sum()
    return normalised


def best_index(values: Array, sizes: Array) -> int:
    """Return the smallest model among those whose value is the least, to rounding."""
    least = values.min()
    tied = (values <= least + 1e-12 * abs(least)).nonzero()[0]
    return int(tied[sizes[tied].argmin()])
