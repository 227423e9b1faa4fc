"""The features of an exact lasso path that stand out from the noise."""

import numpy as np
from scipy.special import ndtri

from skmodelsel._data.training import TrainingSet
from skmodelsel._lasso.builder import LassoBuilder, rss_at_knots
from skmodelsel._lasso.columns import Columns
from skmodelsel._lasso.tracer import Tracer
from skmodelsel._paths.significance import eliminate, is_far_enough
from skmodelsel._types import Array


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
    kept = []
    for y in targets:
        features = _candidates(columns, y, dof, z)
        X = columns.design.vectors(features) / columns.norms[features, None]
        kept.append(features[eliminate(X, y, dof, tail, columns.positive)])
    return np.unique(np.concatenate(kept))


def _candidates(columns: Columns, y: Array, dof: float, z: float) -> Array:
    """Return the support at the first knot below the noise level."""
    tracer, norms = Tracer(columns, y), columns.norms
    typical = np.median(norms[norms > 1e-50 * norms.max()]) * columns.unit
    level = z * typical / len(y) ** 1.5
    while True:
        if not tracer.finished:
            tracer.advance()
        leg = tracer.take_leg()
        rss = rss_at_knots(columns, y, leg, leg.l1_norms)
        sizes = np.count_nonzero(leg.values, axis=0)
        is_past = is_far_enough(leg.alphas, level * np.sqrt(rss), sizes, dof)
        if is_past.any() or tracer.finished:
            knot = is_past.argmax() if is_past.any() else -1
            return leg.features.compress(leg.values[:, knot] != 0)
