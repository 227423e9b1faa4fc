"""The logistic lasso as a kind of path."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.special import log_softmax
from sklearn.utils import check_scalar

from skmodelsel._data.scaling import Scaling, centred_design
from skmodelsel._data.training import TrainingSet
from skmodelsel._data.wild import Unseen
from skmodelsel._descent.tracer import LogisticTracer, least_alpha_ratio
from skmodelsel._paths.error_curve import ErrorCurve
from skmodelsel._paths.interface import Extent
from skmodelsel._paths.linear import LogisticModel
from skmodelsel._tasks import Runner
from skmodelsel._types import Array, Table

# Alphas lie on one lattice whatever the rows, so that all folds share them.
ALPHAS_PER_DECADE = 25


@dataclass(frozen=True, eq=False)
class LogisticPath:
    """Models at a grid of alphas. It answers `Path`; a position is minus alpha."""

    name: ClassVar[str] = "lasso path"

    knots: Array
    features: Array
    values: Array  # by knot, feature and score, on the scaled columns
    intercepts: Array
    is_used: Array  # by knot and feature
    scaling: Scaling
    l1_norms: Array
    deviances: Array
    classes: Array  # the label behind each score, or the two in order
    n_usable: int
    is_complete: bool

    @property
    def sizes(self) -> Array:
        """The increasing numbers of features that set a new record."""
        return np.unique(np.maximum.accumulate(self.is_used.sum(axis=1)))

    def first_reaching(self, sizes: Array) -> Array:
        """Return the least shrunk knot of the first model with at least each size."""
        counts = np.maximum.accumulate(self.is_used.sum(axis=1))
        reached = counts[counts.searchsorted(sizes).clip(0, len(counts) - 1)]
        is_candidate = self.is_used.sum(axis=1) == counts
        last = counts[is_candidate].searchsorted(reached, "right") - 1
        positions: Array = self.knots[is_candidate][last]
        return positions

    def n_features(self, positions: Array) -> Array:
        """Count the features in use."""
        counts: Array = self.is_used.sum(axis=1)[self._rows(positions)]
        return counts

    def dof(self, positions: Array) -> Array:
        """Count the free coefficients; those of one feature add up to zero."""
        return self.n_features(positions) * (len(self.classes) - 1)

    def deviance(self, positions: Array) -> Array:
        """Return twice the summed log-loss."""
        return self.deviances.take(self._rows(positions))

    def describe(self, positions: Array) -> Table:
        """Return alpha, and the norm that it multiplies."""
        return {
            "alpha": np.abs(positions),
            "l1_norm": self.l1_norms[self._rows(positions)],
        }

    def supports(self, positions: Array) -> tuple[Array, Array]:
        """Return the features used at any of the positions, and a mask row for each."""
        masks = self.is_used[self._rows(positions)]
        is_used = masks.any(axis=0)
        return self.features[is_used], masks.compress(is_used, axis=1)

    def model(self, position: float) -> LogisticModel:
        """Return one model, in the input's units and with its classes sorted."""
        row = self._rows(np.array(position))
        used, order = self.is_used[row], self.classes.argsort()
        features = self.features[used]
        coef = self.values[row, used].T / self.scaling.scale[features]
        intercept = self.intercepts[row] - coef @ self.scaling.mean[features]
        if len(coef) > 1:
            coef, intercept = coef[order], intercept[order] - intercept.mean()
        return LogisticModel(features, coef, intercept, self.classes[order])

    def coefficient_curves(self, positions: Array) -> tuple[Array, Array]:
        """Return the feature and the scaled values of each coefficient that enters."""
        values = self.values[self._rows(positions)]
        return self.features.repeat(values.shape[2]), values.reshape(len(values), -1).T

    def held_out_error(self, data: TrainingSet, rows: Array) -> ErrorCurve:
        """Return the log-loss of the predictions for some rows."""
        unseen = Unseen.read(data.X, rows, self.features, self.scaling)
        scores = np.tensordot(self.values, unseen.columns, axes=(1, 1))
        scores += self.intercepts[..., None]
        by_row = _log_losses(scores, data.target.responses[:, unseen.rows]).T
        losses = data.weights_of(rows) @ unseen.lesser(by_row)
        return ErrorCurve(self.knots, losses, np.zeros(len(losses) - 1))

    def _rows(self, positions: Array) -> Array:
        rows: Array = (self.knots.searchsorted(positions, "right") - 1).clip(0)
        return rows


class Progress(NamedTuple):
    """What is needed to carry on tracing."""

    tracer: LogisticTracer
    scaling: Scaling
    alphas: Array


@dataclass(frozen=True, eq=False)
class LogisticBuilder:
    """Traces the logistic lasso; with more than two classes, by groups."""

    is_least_squares: ClassVar[bool] = False
    is_greedy: ClassVar[bool] = False

    standardize: bool
    factors: Array

    def __post_init__(self) -> None:
        check_scalar(self.standardize, "standardize", (bool, np.bool_))

    def trace(
        self,
        data: TrainingSet,
        rows: Array | None,
        extent: Extent,
        progress: Progress | None,
        runner: Runner,
    ) -> tuple[LogisticPath, Progress | None]:
        """Return the path of some rows, or all, and the progress to resume it from."""
        tracer, scaling, alphas = progress = progress or self._start(data, rows)
        while not tracer.alphas or (
            len(tracer.alphas) < len(alphas)
            and -tracer.alphas[-1] < extent.position
            and tracer.n_features <= extent.size
        ):
            tracer.advance(alphas[len(tracer.alphas) :])
        features, values, intercepts = tracer.coefficients()
        lengths = np.sqrt(np.square(values).sum(axis=2))
        l1_norms = lengths @ self.factors[features]
        losses = tracer.objectives - alphas[: len(values)] * l1_norms
        path = LogisticPath(
            knots=-alphas[: len(values)],
            features=features,
            values=values,
            intercepts=intercepts,
            is_used=(lengths > 0) | (self.factors[features] == 0),
            scaling=scaling,
            l1_norms=l1_norms,
            deviances=2 * data.weights_of(rows).sum() * losses,
            classes=data.target.classes,
            n_usable=int(np.sum(scaling.varies & np.isfinite(self.factors))),
            is_complete=len(values) == len(alphas),
        )
        return path, None if path.is_complete else progress

    def _start(self, data: TrainingSet, rows: Array | None) -> Progress:
        design, scaling = centred_design(
            data.X, rows, self.standardize, data.weights_or_none(rows)
        )
        members = 1.0 * (
            data.target.responses[:, slice(None) if rows is None else rows] > 0
        )
        tracer = LogisticTracer(design, members, data.weights_of(rows), self.factors)
        if rows is None:
            tracer.warn_if_separated(data.names)
        alphas = np.zeros(1)
        if tracer.first_alpha:
            top = np.ceil(ALPHAS_PER_DECADE * np.log10(tracer.first_alpha))
            count = 1 - ALPHAS_PER_DECADE * np.log10(least_alpha_ratio(data.X.shape))
            alphas = 10 ** ((top - np.arange(round(count))) / ALPHAS_PER_DECADE)
        return Progress(tracer, scaling, alphas)


def _log_losses(scores: Array, responses: Array) -> Array:
    """Turn scores by knot, score and row into losses by knot and row."""
    if len(responses) == 1:
        margins = responses[0] * scores[:, 0]
        losses: Array = np.log1p(np.exp(-np.abs(margins))) - margins.clip(max=0)
        return losses
    return np.asarray(-np.sum(log_softmax(scores, axis=1) * (responses > 0), axis=1))
