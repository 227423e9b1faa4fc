"""Choosing by the held-out error of the path's own predictions."""

from collections.abc import Sequence

import numpy as np

from skmodelsel._criteria.choice import Choice, make_choice
from skmodelsel._criteria.formulas import best_index
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study
from skmodelsel._data.folds import Fold
from skmodelsel._paths.error_curve import ErrorCurve, add_curves
from skmodelsel._paths.interface import Extent
from skmodelsel._types import Array

# On few rows the luck of the folds moves the choice, and repeats average it away.
FEW_ROWS, REPEATS = 200, 3


def choose(study: Study, settings: Settings, tolerance: float) -> Choice:
    """Take the smallest model within `tolerance` standard errors of the best."""
    data, bounds = study.data, settings.bounds
    folds = data.folds(REPEATS if len(data.X) <= FEW_ROWS else 1)
    extent = Extent()
    if bounds.most < np.inf:
        extent = Extent(position=study.path(Extent(bounds.most)).knots[-1])
    curves = held_out_curves(study, folds, extent)
    path, total = study.path(extent), add_curves(curves)

    places = np.concatenate([path.knots, total.knots, total.turning_points()])
    places = bounds.allow(path, np.unique(places.clip(*path.knots[[0, -1]])))
    bounds.require(path, places)
    least = places[best_index(total.at(places), path.n_features(places))]
    positions = np.union1d(bounds.allow(path, path.knots), least)

    risk, spread, error = _over_folds(curves, folds, positions, len(data.X))
    best = int(positions.searchsorted(least))
    if tolerance:
        near = (risk <= risk[best] + tolerance * error[best]).nonzero()[0]
        best = int(near[path.n_features(positions[near]).argmin()])
    scores = {"criterion": risk, "risk": risk, "risk_std": spread, "risk_se": error}
    return make_choice(path, positions, scores, best)


def held_out_curves(
    study: Study, folds: Sequence[Fold], extent: Extent
) -> list[ErrorCurve]:
    """Return each fold's error along its own path."""
    return [
        path.held_out_error(study.data, fold.test)
        for batch in study.paths(extent, folds)[1]
        for fold, path in batch
    ]


def _over_folds(
    curves: list[ErrorCurve], folds: list[Fold], positions: Array, n_rows: int
) -> tuple[Array, Array, Array]:
    """Return a row's mean error, its deviation over folds, and its standard error."""
    sizes = np.array([len(fold.test) for fold in folds])
    errors = np.array([curve.at(positions) for curve in curves]) / sizes[:, None]
    mean = np.average(errors, axis=0, weights=sizes)
    unit = mean.max() or 1.0  # whose square may not fit
    variance = np.average(((errors - mean) / unit) ** 2, axis=0, weights=sizes)
    spread = unit * np.sqrt(variance)
    # Repeats hold out the same rows again, so they add no independent folds.
    n_independent = len(folds) / max(sizes.sum() / n_rows, 1)
    return mean, spread, spread / np.sqrt(max(n_independent - 1, 1))
