"""Choosing a knot by AIC, AICc, BIC or EBIC."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from skmodelsel._criteria import formulas
from skmodelsel._criteria.choice import Choice, make_choice
from skmodelsel._criteria.noise import design_effect, estimate_variance
from skmodelsel._criteria.scout import scout
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study
from skmodelsel._data.training import TrainingSet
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
    """Rate each knot by its likelihood: for least squares, at one noise variance."""
    data = study.data
    n_responses, n_rows = data.n_responses, data.n_observations
    effect, variance = study.once(design_effect), None
    if study.builder.loss.is_squared:
        given = settings.noise_variance
        variance = given or study.once(estimate_variance)
        variance = max(float(variance), _least_variance(data))

    def rate(path: Path, loss: Array, dof: Array) -> Array:
        if variance:
            loss = formulas.gaussian_deviance(loss, n_rows * n_responses, variance)
        return formula(loss / effect, dof, n_rows / effect, n_responses * path.n_usable)

    def could_win(sizes: Array) -> Array:  # even with a perfect fit
        sizes = np.minimum(sizes, path.n_usable)
        best = float(values.min(initial=np.inf))
        return rate(path, np.zeros(len(sizes)), sizes) < best

    may_stop = settings.early_stopping
    for extent in settings.bounds.rounds(
        study, could_win if may_stop else None, FIRST_ROUND
    ):
        path, knots = _candidates(study, settings, extent)
        values = rate(path, path.deviance(knots), path.dof(knots))
    return replace(
        _choice(study, settings, path, knots, values), noise_variance=variance
    )


def choose_by_aicc(study: Study, settings: Settings) -> Choice:
    """Rate each knot by AICc: for least squares, at its own noise variance."""
    data, has_variance = study.data, study.builder.loss.is_squared
    n_responses = data.n_responses
    n_values = n_responses * data.n_observations
    effect = study.once(design_effect)

    # A fit can always improve, so no size is sure to lose. But AICc charges more for a
    # feature than the scout's estimate does, so its choice is among the scout's knots.
    extent = Extent(settings.bounds.most)
    if settings.early_stopping:
        extent, _ = scout(study, settings.bounds)
    path, knots = _candidates(study, settings, extent)
    deviance = loss = path.deviance(knots)
    n_parameters = path.dof(knots) + n_responses
    if has_variance:  # which is a parameter too
        floored = np.maximum(loss, n_values * _least_variance(data))
        deviance = formulas.gaussian_deviance(floored, n_values)
    values = formulas.aicc(
        deviance / effect, n_parameters + has_variance, n_values / effect
    )
    choice = _choice(study, settings, path, knots, values)
    if has_variance:
        dof = max(n_values - effect * n_parameters[choice.best], 1)
        choice = replace(choice, noise_variance=float(loss[choice.best] / dof))
    return choice


def _candidates(study: Study, settings: Settings, extent: Extent) -> tuple[Path, Array]:
    path = study.path(extent)
    # Other criteria may have traced further, which must not change this one.
    return path, settings.bounds._replace(most=extent.size).allow(path, path.knots)


def _choice(
    study: Study, settings: Settings, path: Path, knots: Array, values: Array
) -> Choice:
    settings.bounds.require(path, knots)
    best = formulas.best_index(values, path.n_features(knots))
    name = "rss" if study.builder.loss.is_squared else "deviance"
    scores = {"criterion": values, name: path.deviance(knots)}
    return make_choice(path, knots, scores, best)


def _least_variance(data: TrainingSet) -> float:
    return EXACT_FIT**2 * data.variance / data.n_responses
