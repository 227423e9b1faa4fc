"""The default criterion, and the doubt that remains about the degree.

AICc fails in two ways. With few points for its parameters, its correction forbids what
the data plainly show; and on uneven x it admits degrees that swing wildly between the
points. So each step up in degree is judged by a Bayes factor, which needs no such
correction, or by AICc where that is decisive; and high leverage is charged for.

All values are on AIC's scale: minus twice a logarithm, and lower is better.
"""

from typing import NamedTuple

import numpy as np

from skmodelsel._types import Array

PRICE_OF_A_DEGREE = 1.0


class Strictness(NamedTuple):
    """What a higher degree must overcome."""

    aicc_margin: float  # a fall in AICc counts only beyond this
    leverage_power: float  # a wild degree's weight falls as this power of its leverage


# Choosing errs towards the simple. Doubting errs the other way: it counts every degree
# that AICc would, and a wild one with a weight that falls just faster than it swings.
CHOICE = Strictness(aicc_margin=6.0, leverage_power=4.0)
DOUBT = Strictness(aicc_margin=0.0, leverage_power=1.25)


def bayes_factor(
    rss: Array, slopes: Array, null_rss: float | Array, null_dof: float
) -> Array:
    """Rate fits against the constant under a g-prior, with g = max(F - 1, 0).

    This is George and Foster's (2000) local empirical Bayes.
    """
    dof, unexplained = null_dof - slopes, rss / null_rss
    f = (1 - unexplained) * dof / (np.maximum(slopes, 1) * unexplained)
    g = np.maximum(f - 1, 0)
    value: Array = null_dof * np.log1p(g * unexplained) - dof * np.log1p(g)
    return value


def bayes_factor_at_known_variance(explained: Array, slopes: Array) -> Array:
    """The same, given the fall in chi-squared."""
    f = np.maximum(explained / np.maximum(slopes, 1), 1)
    value: Array = slopes * (1 + np.log(f) - f)
    return value


def safeguarded(
    evidence: Array, aicc: Array, leverage: Array, strictness: Strictness
) -> Array:
    """Return each candidate's value, from the steps that lead up to it."""
    margin, power = strictness
    with np.errstate(invalid="ignore"):  # AICc is infinite at the top degrees
        steps = np.fmin(
            evidence[1:] - evidence[:-1] + PRICE_OF_A_DEGREE,
            aicc[1:] - aicc[:-1] + margin,
        )
    value: Array = 2 * power * np.log1p(leverage / power)
    value[1:] += steps.cumsum()
    return value
