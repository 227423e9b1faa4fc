"""The features that stand out from the noise, for a loss whose noise level is known."""

import numpy as np
from scipy.special import ndtri

from skmodelsel._data.design import dense_part
from skmodelsel._data.training import TrainingSet
from skmodelsel._descent.path import DescentBuilder
from skmodelsel._paths.significance import eliminate, is_far_enough
from skmodelsel._types import Array

STEP, LAST = 0.7, 1e-3  # from one alpha to the next, and from the first to the last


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
    noise *= (
        np.median((scaling.high - scaling.low) / 6) if not builder.standardize else 1
    )
    alpha, n_usable = tracer.first_alpha, np.sum(scaling.varies)
    if not alpha or dof < 1:
        return np.arange(0)
    while alpha > LAST * tracer.first_alpha and tracer.n_features < n_usable:
        alpha *= STEP
        tracer.advance(np.array([alpha]))
        if is_far_enough(np.array(alpha), noise, np.array(tracer.n_features), dof):
            break
    if not tracer.alphas:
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
    fixed, tested = (
        np.vstack([roots, roots * X[is_free]]),
        np.vstack([y, roots * X[is_tested]]),
    )
    tested -= np.linalg.lstsq(fixed.T, tested.T, rcond=1e-9)[0].T @ fixed
    is_kept = eliminate(
        tested[1:],
        tested[0],
        dof,
        chance / 2,
        builder.penalty.is_positive,
        effect / n_rows,
    )
    return features.compress(is_tested).compress(is_kept)
