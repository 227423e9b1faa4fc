"""Choosing by the held-out error of the path's own predictions."""

import numpy as np

from skmodelsel._criteria.choice import Choice, make_choice
from skmodelsel._criteria.formulas import best_index
from skmodelsel._criteria.held_out import held_out_errors
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study
from skmodelsel._data.folds import Fold
from skmodelsel._data.training import TrainingSet
from skmodelsel._paths.error_curve import ErrorCurve
from skmodelsel._types import Array

# On few rows the luck of the folds moves the choice, and repeats average it away.
FEW_ROWS, REPEATS = 100, 3


def choose(study: Study, settings: Settings, tolerance: float) -> Choice:
    """Take the smallest model within `tolerance` standard errors of the best."""
    data, bounds = study.data, settings.bounds
    folds = data.fair_folds(REPEATS if data.X.shape[0] < FEW_ROWS else 1)
    path, curves, total, end = held_out_errors(
        study, folds, bounds, settings.early_stopping
    )

    places = np.concatenate([path.knots, total.knots, total.turning_points()])
    places = bounds.allow(path, np.unique(places.clip(path.knots[0], end)))
    bounds.require(path, places)
    least = places[best_index(total.at(places), path.n_features(places))]
    positions = np.union1d(bounds.allow(path, path.knots[path.knots <= end]), least)

    risk, spread, error = _over_folds(curves, folds, positions, data)
    best = int(positions.searchsorted(least))
    if tolerance:
        near = (risk <= risk[best] + tolerance * error[best]).nonzero()[0]
        best = int(near[path.n_features(positions[near]).argmin()])
    scores = {"criterion": risk, "risk": risk, "risk_std": spread, "risk_se": error}
    return make_choice(path, positions, scores, best)


def _over_folds(
    curves: list[ErrorCurve], folds: list[Fold], positions: Array, data: TrainingSet
) -> tuple[Array, Array, Array]:
    """Return a row's mean error, its deviation over folds, and its standard error."""
    sizes = np.array([data.weights_of(fold.test).sum() for fold in folds])
    errors = np.array([curve.at(positions) for curve in curves]) / sizes[:, None]
    mean = np.average(errors, axis=0, weights=sizes)
    unit = mean.max() or 1.0  # whose square may not fit
    variance = np.average(((errors - mean) / unit) ** 2, axis=0, weights=sizes)
    spread = unit * np.sqrt(variance)
    # Repeats hold out the same rows again, so they add no independent folds.
    n_independent = len(folds) / max(sizes.sum() / data.n_observations, 1)
    return mean, spread, spread / np.sqrt(max(n_independent - 1, 1))
