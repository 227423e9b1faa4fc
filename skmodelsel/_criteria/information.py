"""Choosing a knot by AIC, AICc, BIC or EBIC."""

from collections.abc import Callable

import numpy as np

from skmodelsel._criteria import formulas
from skmodelsel._criteria.choice import Choice, make_choice
from skmodelsel._criteria.noise import design_effect, estimate_variance
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study
from skmodelsel._paths.interface import Extent, Path
from skmodelsel._types import Array

# Residuals below this share of y's spread are rounding: such fits are all exact.
EXACT_FIT = 1e-11

Formula = Callable[[Array, Array, float, int], Array]
"""A value from the deviance, its degrees of freedom, the rows and the coefficients."""


def aic(deviance: Array, dof: Array, n_rows: float, n_coefficients: int) -> Array:
    """Akaike's criterion."""
    return formulas.aic(deviance, dof)


def bic(deviance: Array, dof: Array, n_rows: float, n_coefficients: int) -> Array:
    """Schwarz's criterion."""
    return formulas.bic(deviance, dof, n_rows)


ebic: Formula = formulas.ebic


def choose(formula: Formula, study: Study, settings: Settings) -> Choice:
    """Rate each knot at one noise variance."""
    n_responses, n_rows = study.data.target.responses.shape
    variance = settings.noise_variance or study.once(estimate_variance)
    variance = max(float(variance), _least_variance(study))
    path, knots = _candidates(study, settings)
    effect, rss = study.once(design_effect), path.deviance(knots)
    deviance = formulas.gaussian_deviance(rss, n_rows * n_responses, variance)
    values = formula(
        deviance / effect, path.dof(knots), n_rows / effect, n_responses * path.n_usable
    )
    best = formulas.best_index(values, path.n_features(knots))
    scores = {"criterion": values, "rss": rss}
    return make_choice(path, knots, scores, best, noise_variance_=variance)


def choose_by_aicc(study: Study, settings: Settings) -> Choice:
    """Rate each knot at its own noise variance."""
    n_responses, n_values = (
        len(study.data.target.responses),
        study.data.target.responses.size,
    )
    effect = study.once(design_effect)
    path, knots = _candidates(study, settings)
    rss, n_parameters = path.deviance(knots), path.dof(knots) + n_responses
    floored = np.maximum(rss, n_values * _least_variance(study))
    deviance = formulas.gaussian_deviance(floored, n_values)
    # The variance is a parameter too.
    values = formulas.aicc(deviance / effect, n_parameters + 1, n_values / effect)
    best = formulas.best_index(values, path.n_features(knots))
    variance = float(rss[best] / max(n_values - effect * n_parameters[best], 1))
    scores = {"criterion": values, "rss": rss}
    return make_choice(path, knots, scores, best, noise_variance_=variance)


def _candidates(study: Study, settings: Settings) -> tuple[Path, Array]:
    path = study.path(Extent(settings.bounds.most))
    knots = settings.bounds.allow(path, path.knots)
    settings.bounds.require(path, knots)
    return path, knots


def _least_variance(study: Study) -> float:
    return float(EXACT_FIT**2 * study.data.target.responses.var(axis=1).mean())
