"""The features that stand out from the noise, for a loss whose noise level is known."""

import numpy as np
from scipy.linalg.lapack import dpstrf
from scipy.special import ndtri

from skmodelsel._data.design import dense_part
from skmodelsel._data.training import TrainingSet
from skmodelsel._descent.path import DescentBuilder
from skmodelsel._paths.significance import eliminate, is_far_enough
from skmodelsel._types import Array

STEP, LAST = 0.7, 1e-3  # from one alpha to the next, and from the first to the last
DEPENDENT = 1e-8


def significant_features(
    builder: DescentBuilder,
    data: TrainingSet,
    rows: Array,
    chance: float,
    effect: float,
) -> Array:
    """Return the penalised features that pass a test which noise passes by `chance`.

    `effect` is how many of the rows are worth one independent row.
    """
    tracer, scaling, *_ = builder.start(data, rows)
    loss, free, n_rows = tracer.loss, tracer.free, len(rows)
    share = loss.n_informative(data) / data.n_observations
    dof = n_rows * share / effect - len(free)
    noise = -ndtri(chance / 2) * np.sqrt(effect * share / n_rows)
    if not builder.standardize:  # a range is about six deviations
        noise *= np.median(scaling.high - scaling.low) / 6
    alpha, n_usable = tracer.first_alpha, np.sum(scaling.varies)
    if not alpha or dof < 1:
        return np.arange(0)
    while alpha > LAST * tracer.first_alpha and tracer.n_features < n_usable:
        alpha *= STEP
        tracer.advance(np.array([alpha]))
        if is_far_enough(np.array(alpha), noise, np.array(tracer.n_features), dof):
            break
    if not tracer.alphas or tracer.n_features <= len(free):
        return np.arange(0)

    # One Newton step from there is a weighted least-squares fit.
    features, values, _ = tracer.coefficients()
    X = (dense_part(data.X, rows, features) - scaling.mean[features]).T
    X /= scaling.scale[features, None]
    scores = values[-1] @ X
    roots = np.sqrt(loss.curvatures(scores)[0])
    y = roots * scores[0] + loss.evaluate(scores[None])[1][0, 0] / roots.clip(1e-150)
    is_free = np.isin(features, free)
    is_tested = (values[-1, 0] != 0) & ~is_free
    fixed = np.vstack([roots, roots * X[is_free]])
    tested = np.vstack([y, roots * X[is_tested]])
    size = np.square(tested[1:]).sum(axis=1).max(initial=0)
    tested -= np.linalg.lstsq(fixed.T, tested.T, rcond=1e-9)[0].T @ fixed
    # Unlike an exact path, this one may hold copies of a column.
    _, pivots, rank, _ = dpstrf(tested[1:] @ tested[1:].T, DEPENDENT * size)
    places, is_positive = np.sort(pivots[:rank]), builder.penalty.is_positive
    X, y, variance = tested[places], tested[0], effect / n_rows
    is_kept = eliminate(X, y, dof, chance / 2, is_positive, variance)
    kept: Array = features[is_tested][places[is_kept] - 1]
    return kept
