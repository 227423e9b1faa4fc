"""Choosing a knot by AIC, AICc, BIC or EBIC."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from skmodelsel._criteria import formulas
from skmodelsel._criteria.choice import Choice, make_choice
from skmodelsel._criteria.noise import design_effect, estimate_variance
from skmodelsel._criteria.scout import MOST_DOF_PER_EVENT, scout
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study
from skmodelsel._paths.interface import Extent, Path
from skmodelsel._types import Array

# Residuals below this share of y's spread are rounding: such fits are all exact.
EXACT_FIT = 1e-11
# Shorter paths cost little, and are traced to their end.
FIRST_ROUND = 200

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
    """Rate each knot by its likelihood, at one noise variance if that needs one."""
    data, loss = study.data, study.builder.loss
    n_values = data.n_responses * data.n_observations
    effect, variance = study.once(design_effect), _variance(study, settings)
    n_independent = loss.n_informative(data) / effect

    def rate(path: Path, deviance: Array, dof: Array) -> Array:
        deviance = loss.likelihood(deviance, n_values, variance) / effect
        return formula(deviance, dof, n_independent, data.n_responses * path.n_usable)

    def could_win(sizes: Array) -> Array:  # even with a perfect fit
        sizes, last = np.minimum(sizes, path.n_usable), path.knots[-1:]
        # Under a ridge, a feature takes less than a degree of freedom.
        share = np.minimum((1 + path.dof(last)) / (1 + path.n_features(last)), 1)
        best = float(values.min(initial=np.inf))
        return rate(path, np.zeros(len(sizes)), share * sizes) < best

    may_stop = settings.early_stopping
    for extent in settings.bounds.rounds(
        study, could_win if may_stop else None, FIRST_ROUND
    ):
        path, knots = _candidates(study, settings, extent)
        values = rate(path, path.deviance(knots), path.dof(knots))
    choice = _choice(study, settings, path, knots, values)
    return replace(choice, noise_variance=variance and variance * loss.noise_unit(data))


def choose_by_aicc(study: Study, settings: Settings) -> Choice:
    """Rate each knot by AICc: for least squares, at its own noise variance."""
    data, loss = study.data, study.builder.loss
    n_responses = data.n_responses
    n_values = n_responses * data.n_observations
    effect = study.once(design_effect)

    # A fit can always improve, so no size is sure to lose. But AICc charges more for a
    # feature than the scout's estimate does, so its choice is among the scout's knots.
    extent = Extent(settings.bounds.most)
    if settings.early_stopping:
        extent, _ = scout(study, settings.bounds)
    path, knots = _candidates(study, settings, extent)
    deviance, n_parameters = (
        path.deviance(knots),
        path.dof(knots) + n_responses * loss.has_intercept,
    )
    if loss.is_squared:
        variance = np.maximum(deviance / n_values, _least_variance(study))
        likelihood = formulas.gaussian_deviance(variance * n_values, n_values)
    else:
        given = _variance(study, settings)
        likelihood = loss.likelihood(deviance, n_values, given)
    n_independent = n_responses * loss.n_informative(data) / effect
    # The variance is a parameter too.
    values = formulas.aicc(
        likelihood / effect, n_parameters + loss.has_dispersion, n_independent
    )
    choice = _choice(study, settings, path, knots, values)
    if not loss.is_squared:
        return replace(choice, noise_variance=given and given * loss.noise_unit(data))
    dof = max(n_values - effect * n_parameters[choice.best], 1)
    return replace(choice, noise_variance=float(deviance[choice.best] / dof))


def _variance(study: Study, settings: Settings) -> float | None:
    if not study.builder.loss.has_dispersion:
        return None
    given = (settings.noise_variance or 0) / study.builder.loss.noise_unit(study.data)
    variance = given or study.once(estimate_variance)
    return max(float(variance), _least_variance(study))


def _candidates(study: Study, settings: Settings, extent: Extent) -> tuple[Path, Array]:
    path = study.path(extent)
    # Other criteria may have traced further, which must not change this one.
    return path, settings.bounds._replace(most=extent.size).allow(path, path.knots)


def _choice(
    study: Study, settings: Settings, path: Path, knots: Array, values: Array
) -> Choice:
    settings.bounds.require(path, knots)
    loss = study.builder.loss
    if not loss.has_dispersion:
        most = (
            MOST_DOF_PER_EVENT * loss.n_informative(study.data) * study.data.n_responses
        )
        values = np.where(path.dof(knots) > most, np.inf, values)
    best = formulas.best_index(values, path.n_features(knots))
    name = "rss" if loss.is_squared else "deviance"
    scores = {"criterion": values, name: path.deviance(knots)}
    return make_choice(path, knots, scores, best)


def _least_variance(study: Study) -> float:
    return (
        EXACT_FIT**2
        * study.builder.loss.null_deviance(study.data)
        / study.data.n_responses
    )
