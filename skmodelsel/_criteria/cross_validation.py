"""Choosing by the held-out error of the path's own predictions."""

from dataclasses import replace

import numpy as np

from skmodelsel._criteria.choice import Choice, make_choice
from skmodelsel._criteria.formulas import best_index
from skmodelsel._criteria.held_out import fold_models, held_out_errors, trace_folds
from skmodelsel._criteria.own_risk import OwnRisk
from skmodelsel._criteria.scoring import scorer_name, scoring_for
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study
from skmodelsel._data.folds import Fold
from skmodelsel._paths.interface import Path
from skmodelsel._types import Array

# On few rows the luck of the folds moves the choice, and repeats average it away.
FEW_ROWS, REPEATS = 100, 3
# A scorer is slow, so from the hundredth knot on it gets knots that are 1% apart.
KNOT_SPACING = 1.01


def choose(study: Study, settings: Settings, is_frugal: bool) -> Choice:
    """Take the best model or, if frugal, the smallest that is nearly as good."""
    data = study.data
    folds = data.fair_folds(REPEATS if data.X.shape[0] < FEW_ROWS else 1)
    weights = np.array([data.weights_of(fold.test).sum() for fold in folds])
    if (
        settings.scoring is None
        or scorer_name(settings.scoring) == study.builder.loss.scorer
    ):
        path, positions, totals = _by_own_loss(study, settings, folds)
        errors = totals / weights[:, None]
    else:
        path, positions, errors = _by_scorer(study, settings, folds)

    risk = np.average(errors, axis=0, weights=weights)
    unit = np.abs(risk).max() or 1.0  # whose square may not fit
    variance = np.average(((errors - risk) / unit) ** 2, axis=0, weights=weights)
    spread = unit * np.sqrt(variance)
    # Repeats hold out the same rows again, so they add no independent folds.
    n_independent = len(folds) / max(weights.sum() / data.n_observations, 1)
    error = spread / np.sqrt(max(n_independent - 1, 1))

    sizes = path.n_features(positions)
    best = (
        within_one_error(risk, error, sizes) if is_frugal else best_index(risk, sizes)
    )
    scores = {"criterion": risk, "risk": risk, "risk_std": spread, "risk_se": error}
    choice = make_choice(path, positions, scores, best)
    return replace(choice, fold_models=fold_models(study, folds, choice.position))


def within_one_error(risk: Array, errors: Array, sizes: Array) -> int:
    """Return the smallest model within one standard error of the best."""
    best = best_index(risk, sizes)
    [near] = (risk <= risk[best] + errors[best]).nonzero()
    return int(near[sizes[near].argmin()])


def _by_own_loss(
    study: Study, settings: Settings, folds: list[Fold]
) -> tuple[Path, Array, Array]:
    """Return the path, its knots with the exact minimum, and each fold's total loss."""
    bounds = settings.bounds
    path, curves, total, end = held_out_errors(
        study, folds, bounds, settings.early_stopping
    )
    places = np.concatenate([path.knots, total.knots, total.turning_points()])
    places = bounds.allow(path, np.unique(places.clip(path.knots[0], end)))
    bounds.require(path, places)
    least = places[best_index(total.at(places), path.n_features(places))]
    positions = np.union1d(bounds.allow(path, path.knots[path.knots <= end]), least)
    return path, positions, np.array([curve.at(positions) for curve in curves])


def _by_scorer(
    study: Study, settings: Settings, folds: list[Fold]
) -> tuple[Path, Array, Array]:
    """Return the path, its knots, and each fold's risk. Its least may lie anywhere."""
    path, batches, _ = trace_folds(study, folds, settings.bounds, early_stopping=False)
    knots = settings.bounds.allow(path, path.knots)
    settings.bounds.require(path, knots)
    count = 1 + int(np.log(len(knots)) / np.log(KNOT_SPACING))
    knots = knots[np.unique(np.geomspace(1, len(knots), count).round().astype(int)) - 1]
    scoring = scoring_for(study.data, settings.scoring)
    risk, by_fold = OwnRisk(study.data, scoring, study.builder.loss), []
    for batch in batches:
        tasks = [
            risk.tasks(fold, own, knots, own.supports(knots)) for fold, own in batch
        ]
        by_fold += study.runner.run([task for [task] in tasks], "scores")
    return path, knots, np.array(by_fold)
