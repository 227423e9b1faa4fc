"""Choosing a knot by AIC, AICc, BIC or EBIC."""

import numpy as np

from skmodelsel._criteria import formulas
from skmodelsel._criteria.choice import Choice, no_candidate_error
from skmodelsel._criteria.noise import residual_dof
from skmodelsel._criteria.study import Problem

# Residuals below this share of y's spread are rounding: such fits are all exact.
EXACT_FIT = 1e-11


def choose_by_information(
    problem: Problem,
    criterion: str,
    noise_variance: float | None,
    min_features: int,
    max_features: int | None,
) -> Choice:
    """Weigh each knot within the size bounds. Only "aicc" needs no variance."""
    path, _ = problem.paths(max_features, with_folds=False)
    is_allowed = path.n_features >= min_features
    if max_features is not None:
        is_allowed &= np.maximum.accumulate(path.n_features) <= max_features
    knots = is_allowed[::2].nonzero()[0]
    if not len(knots):
        raise no_candidate_error(path, min_features, max_features)

    n_paths, n = len(path.responses), path.n_samples
    rss, df = path.rss_at(path.alphas[knots]), path.n_nonzero[2 * knots]
    least_variance = EXACT_FIT**2 * problem.target.responses.var(axis=1).mean()
    if noise_variance is None:
        floored = np.maximum(rss, n * n_paths * least_variance)
        deviance = formulas.gaussian_deviance(floored, n * n_paths)
        # The intercepts and the variance are parameters too.
        values = formulas.aicc(deviance, df + n_paths + 1, n * n_paths)
    else:
        noise_variance = float(max(noise_variance, least_variance))
        deviance = formulas.gaussian_deviance(rss, n * n_paths, noise_variance)
        if criterion == "aic":
            values = formulas.aic(deviance, df)
        elif criterion == "bic":
            values = formulas.bic(deviance, df, n)
        else:
            n_coefficients = n_paths * int(path.scaling.varies.sum())
            values = formulas.ebic(deviance, df, n, n_coefficients)

    choice = Choice(path, 2 * knots, {"criterion": values, "rss": rss}, noise_variance)
    if noise_variance is None:
        dof = residual_dof(path)[knots[choice.best]]
        choice.noise_variance = float(rss[choice.best] / max(dof, 1))
    return choice
