"""The features of a lasso path that stand out from the noise.

The path is traced a little past the alpha at which noise would enter. That alone keeps
too much: shrinking the true effects leaves a residual that their correlated neighbours
explain, in every sample. Least squares leaves none, so it decides which features stay.
"""

import numpy as np
from scipy.special import ndtri, stdtr

from skmodelsel._data.training import TrainingSet
from skmodelsel._lasso.builder import LassoBuilder, rss_at_knots
from skmodelsel._lasso.columns import Columns
from skmodelsel._lasso.tracer import Tracer
from skmodelsel._types import Array

# Effects that are yet to enter, or shrunk, pass for noise. If the path stopped at the
# full noise level, many strong effects would keep each other out.
SHARE_OF_NOISE_LEVEL = 0.6
MOST_FEATURES_PER_ROW = 0.8
# Where rows are plenty, it goes on to this many: the path is slow to find a difference
# of similar columns, and least squares can afford to try.
CHEAP_FEATURES, CHEAP_PER_ROW = 100, 0.25
ROUNDING = 1e-14  # as a share of y's sum of squares


def significant_features(
    builder: LassoBuilder, data: TrainingSet, rows: Array, chance: float, effect: float
) -> Array:
    """Return the penalised features that pass a test which noise passes by `chance`.

    `effect` is how many of the rows are worth one independent row.
    """
    columns, reduction, _, targets, _, _ = builder.start(data, rows)
    dof = len(rows) / effect - 1 - (len(reduction.basis) if reduction else 0)
    tail = chance / 2 / len(targets)
    z = -ndtri(tail) * effect**0.5
    kept = [
        _eliminate(columns, y, _candidates(columns, y, dof, z), dof, tail)
        for y in targets
    ]
    return np.unique(np.concatenate(kept))


def _candidates(columns: Columns, y: Array, dof: float, z: float) -> Array:
    """Return the support at the first knot below the noise level."""
    tracer, norms = Tracer(columns, y), columns.norms
    typical = np.median(norms[norms > 1e-50 * norms.max()]) * columns.unit
    level = SHARE_OF_NOISE_LEVEL * z * typical / len(y) ** 1.5
    while True:
        if not tracer.finished:
            tracer.advance()
        leg = tracer.take_leg()
        rss = rss_at_knots(columns, y, leg, leg.l1_norms)
        sizes = np.count_nonzero(leg.values, axis=0)
        is_past = leg.alphas <= level * np.sqrt(rss)
        is_past &= sizes >= min(CHEAP_FEATURES, CHEAP_PER_ROW * dof)
        is_past |= sizes >= MOST_FEATURES_PER_ROW * dof - 1
        if is_past.any() or tracer.finished:
            knot = is_past.argmax() if is_past.any() else -1
            return leg.features.compress(leg.values[:, knot] != 0)


def _eliminate(
    columns: Columns, y: Array, features: Array, dof: float, tail: float
) -> Array:
    """Drop the weakest feature from a least-squares fit, until all pass a t test."""
    X = columns.design.vectors(features) / columns.norms[features, None]
    y = y / (np.linalg.norm(y) or 1.0)
    inverse = np.linalg.inv(X @ X.T + ROUNDING * len(X) * np.eye(len(X)))
    coef = inverse @ (X @ y)
    rss, is_kept = np.square(y - coef @ X).sum() + ROUNDING, np.ones(len(X), np.bool_)
    for size in range(len(X), 0, -1):
        # Each one's square is what the RSS would gain without that feature.
        strengths = columns.pull(coef[is_kept]) / np.sqrt(inverse.diagonal()[is_kept])
        t = strengths.min() * np.sqrt(max(dof - size, 0) / rss)
        if t and stdtr(dof - size, -t) < tail:
            break
        weakest = is_kept.nonzero()[0][strengths.argmin()]
        shift = inverse[weakest] / inverse[weakest, weakest]
        rss += coef[weakest] ** 2 / inverse[weakest, weakest]
        coef -= coef[weakest] * shift
        inverse -= np.outer(inverse[weakest], shift)
        is_kept[weakest] = False
    return features.compress(is_kept)
