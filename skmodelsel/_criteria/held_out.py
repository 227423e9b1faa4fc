"""The held-out error along the folds' paths, traced no further than it matters."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from skmodelsel._criteria.bounds import AFRESH, SizeBounds
from skmodelsel._criteria.study import Study
from skmodelsel._data.folds import Fold
from skmodelsel._paths.error_curve import ErrorCurve, add_curves
from skmodelsel._paths.interface import Extent, Path
from skmodelsel._types import Array

FIRST_ROUND = 64
# Paths up to this long are traced whole: they cost less than rounds do, and on spectra
# their error can fall again late.
SHORT_PATH = 128
# An error that is this many times 1 / sqrt(n) above its least, or about one standard
# error, is overfitting, which more features only make worse.
RISE = 1.5
# On collinear columns, the error can rise while their common factors enter, and then
# fall as what sets them apart comes into reach. There a rise counts from this size on.
PAST_FACTORS = 1000
# It also counts where a logistic model leaves under this share of the deviance. Paths
# are dearest beyond that, and grow little, so those rounds go by shares of alpha.
SEPARATED = 0.3
ALPHA_ROUNDS = 0.05 / 3.0 ** np.arange(5)


class HeldOut(NamedTuple):
    """Errors that are valid up to a position, and the whole path at least that far."""

    path: Path
    curves: list[ErrorCurve]
    total: ErrorCurve
    end: float


def held_out_errors(
    study: Study, folds: list[Fold], bounds: SizeBounds, early_stopping: bool
) -> HeldOut:
    """Trace the paths in rounds, until their error has risen far past its least."""

    def could_win(sizes: Array) -> Array:
        return np.full(len(sizes), not _has_risen(study, found, bounds))

    is_logistic = not study.builder.is_least_squares and bounds.most == np.inf
    if early_stopping and is_logistic and (is_short(study) or study.data.is_collinear):
        for extent in _rounds_by_alpha(study):
            found = _measure(study, folds, extent)
            if _has_risen(study, found, bounds):
                return found
    elif early_stopping and not is_short(study):
        for extent in bounds.rounds(study, could_win, FIRST_ROUND):
            found = _measure(study, folds, extent)
        if _has_risen(study, found, bounds) or found.end >= found.path.knots[-1]:
            return found
    # The folds reach a size at other positions than the whole does.
    extent = Extent()
    if bounds.most < np.inf:
        extent = Extent(position=study.path(Extent(bounds.most)).knots[-1])
    return _measure(study, folds, extent)


def held_out_residuals(study: Study, position: float) -> tuple[Array, Array]:
    """Return the held-out rows, and each response's residuals there at a position."""
    _, batches = study.paths(Extent(position=position), study.data.folds())
    rows, residuals = [], []
    for fold, path in chain.from_iterable(batches):
        rows.append(fold.test)
        residuals.append(path.model(position).residuals(study.data, fold.test))
    return np.concatenate(rows), np.hstack(residuals)


def is_short(study: Study) -> bool:
    """Whether the paths are better traced whole than in rounds."""
    longest = SHORT_PATH * (1 if study.can_resume() else AFRESH)
    return bool(min(study.data.X.shape) <= longest)


def has_risen(study: Study, errors: Array, by_fold: Callable[[Array], Array]) -> bool:
    """Whether the last of the errors along a path is far above the least.

    Most folds must agree, since one odd row can raise the error for a while.
    `by_fold` gives each fold's errors at some indices.
    """
    limit = 1 + RISE / study.data.X.shape[0] ** 0.5
    if not len(errors) or errors[-1] <= limit * errors.min():
        return False
    at_least, at_last = by_fold(np.array([errors.argmin(), -1])).T
    return bool(np.mean(at_last > at_least) > 0.5)


def is_rise_final(study: Study, sizes: Array) -> bool:
    """Whether a criterion that has risen along these sizes will not come down again."""
    return sizes.max() >= PAST_FACTORS or not study.data.is_collinear


def _is_separated(study: Study, path: Path, position: float) -> bool:
    """Whether a model is logistic, and nearly parts the classes."""
    if study.builder.is_least_squares:
        return False
    at_first, here = path.deviance(np.array([path.knots[0], position]))
    return bool(here < SEPARATED * at_first)


def _rounds_by_alpha(study: Study) -> Iterator[Extent]:
    """Yield stretches of a logistic path at whose end a rise would be final."""
    for position in study.path(Extent(0)).knots[0] * ALPHA_ROUNDS:
        path = study.path(extent := Extent(position=position))
        if path.is_complete and position >= path.knots[-1]:
            return
        size = path.n_features(np.array(position))
        if size >= PAST_FACTORS or _is_separated(study, path, position):
            yield extent
        if not study.data.is_collinear:  # the rest costs less than rounds do
            return


def _measure(study: Study, folds: list[Fold], extent: Extent) -> HeldOut:
    whole, batches = study.paths(extent, folds)
    curves, end = [], min(_end(whole, extent), whole.knots[-1])
    for batch in batches:
        for fold, path in batch:
            curves.append(path.held_out_error(study.data, fold.test))
            end = min(end, _end(path, extent))
    return HeldOut(whole, curves, add_curves(curves), float(max(end, whole.knots[0])))


def _end(path: Path, extent: Extent) -> float:
    """Return where an extent ends, however much further the path has been traced."""
    if extent.size == np.inf or path.sizes[-1] <= extent.size:
        return extent.position
    return float(path.first_reaching(np.array([extent.size + 1]))[0])


def _has_risen(study: Study, found: HeldOut, bounds: SizeBounds) -> bool:
    knots = bounds.allow(found.path, found.path.knots[found.path.knots <= found.end])

    def by_fold(some: Array) -> Array:
        return np.array([curve.at(knots[some]) for curve in found.curves])

    return has_risen(study, found.total.at(knots), by_fold) and (
        _is_separated(study, found.path, knots[-1])
        or is_rise_final(study, found.path.n_features(knots))
    )
