"""The held-out error along the folds' paths, traced no further than it matters."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from skmodelsel._criteria.bounds import SizeBounds
from skmodelsel._criteria.scout import scout
from skmodelsel._criteria.study import Batch, Study
from skmodelsel._data.folds import Fold
from skmodelsel._paths.error_curve import ErrorCurve, add_curves
from skmodelsel._paths.interface import Extent, Path
from skmodelsel._paths.linear import Model
from skmodelsel._types import Array


class HeldOut(NamedTuple):
    """Errors that are valid up to a position, and the whole path at least that far."""

    path: Path
    curves: list[ErrorCurve]
    total: ErrorCurve
    end: float


def held_out_errors(
    study: Study, folds: list[Fold], bounds: SizeBounds, early_stopping: bool
) -> HeldOut:
    """Return each fold's error, as far as the best model could lie."""
    whole, batches, end = trace_folds(study, folds, bounds, early_stopping)
    curves = [
        path.held_out_error(study.data, fold.test)
        for fold, path in chain.from_iterable(batches)
    ]
    return HeldOut(whole, curves, add_curves(curves), end)


def trace_folds(
    study: Study, folds: list[Fold], bounds: SizeBounds, early_stopping: bool
) -> tuple[Path, Iterator[Batch], float]:
    """Return the whole path, the folds' paths, and a position that all have reached."""
    end = scout(study, bounds)[1] if early_stopping else np.inf
    if bounds.most < np.inf:  # the folds reach a size at other positions than the whole
        end = min(end, study.path(Extent(bounds.most, end)).knots[-1])
    whole, batches = study.paths(Extent(position=end), folds)
    return whole, batches, min(end, whole.knots[-1])


def fold_models(
    study: Study, folds: list[Fold], position: float
) -> list[tuple[Fold, Model]]:
    """Return each fold with its own model at a position."""
    _, batches = study.paths(Extent(position=position), folds)
    return [(fold, path.model(position)) for fold, path in chain.from_iterable(batches)]


def held_out_residuals(study: Study, position: float) -> tuple[Array, Array]:
    """Return the held-out rows, and each response's residuals there at a position."""
    models = fold_models(study, study.data.fair_folds(), position)
    residuals = [model.residuals(study.data, fold.test) for fold, model in models]
    return np.concatenate([fold.test for fold, _ in models]), np.hstack(residuals)
