"""Which of a path's features stand out from the noise.

A path is traced a little past the alpha at which noise would enter. That alone keeps
too much: shrinking the true effects leaves a residual that their correlated neighbours
explain, in every sample. Least squares leaves none, so it decides which features stay.
"""

import numpy as np
from scipy.special import stdtr

from skmodelsel._types import Array

# Effects that are yet to enter, or shrunk, pass for noise. If the path stopped at the
# full noise level, many strong effects would keep each other out.
SHARE_OF_NOISE_LEVEL = 0.6
MOST_FEATURES_PER_ROW = 0.8
# Where rows are plenty, it goes on to this many: the path is slow to find a difference
# of similar columns, and least squares can afford to try.
CHEAP_FEATURES, CHEAP_PER_ROW = 100, 0.25
ROUNDING = 1e-14  # as a share of y's sum of squares


def is_far_enough(alphas: Array, noise: Array, sizes: Array, dof: float) -> Array:
    """Mark the knots at which to stop, given the alphas at which noise would enter."""
    is_past: Array = alphas <= SHARE_OF_NOISE_LEVEL * noise
    is_past &= sizes >= min(CHEAP_FEATURES, CHEAP_PER_ROW * dof)
    is_past |= sizes >= MOST_FEATURES_PER_ROW * dof - 1
    return is_past


def eliminate(
    X: Array,
    y: Array,
    dof: float,
    tail: float,
    is_positive: bool,
    variance: float | None = None,
) -> Array:
    """Drop the weakest row of X from a least-squares fit, until all pass a t test.

    Unless the noise's `variance` is known, the residuals estimate it.
    """
    X = X / np.linalg.norm(X, axis=1, keepdims=True).clip(1e-300)
    unit = np.linalg.norm(y) or 1.0
    y = y / unit
    inverse = np.linalg.inv(X @ X.T + ROUNDING * len(X) * np.eye(len(X)))
    coef = inverse @ (X @ y)
    rss, is_kept = np.square(y - coef @ X).sum() + ROUNDING, np.ones(len(X), np.bool_)
    for size in range(len(X), 0, -1):
        # Each one's square is what the RSS would gain without that feature.
        strengths = coef[is_kept] / np.sqrt(inverse.diagonal()[is_kept])
        strengths = strengths.clip(0) if is_positive else np.abs(strengths)
        precision = unit**2 / variance if variance else max(dof - size, 0) / rss
        t = strengths.min() * np.sqrt(precision)
        if t and stdtr(dof - size, -t) < tail:
            break
        weakest = is_kept.nonzero()[0][strengths.argmin()]
        shift = inverse[weakest] / inverse[weakest, weakest]
        rss += coef[weakest] ** 2 / inverse[weakest, weakest]
        coef -= coef[weakest] * shift
        inverse -= np.outer(inverse[weakest], shift)
        is_kept[weakest] = False
    return is_kept
