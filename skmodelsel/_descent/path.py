"""A loss with a penalty as a kind of path."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from sklearn.utils import check_scalar

from skmodelsel._data.scaling import Scaling, scaled_matrix
from skmodelsel._data.training import TrainingSet
from skmodelsel._data.wild import Unseen
from skmodelsel._descent.tracer import Penalty, Tracer, least_alpha_ratio
from skmodelsel._paths.error_curve import ErrorCurve
from skmodelsel._paths.interface import Extent
from skmodelsel._paths.linear import Model
from skmodelsel._paths.loss import Loss
from skmodelsel._tasks import Runner
from skmodelsel._types import Array, Table

# Alphas lie on one lattice whatever the rows, so that all folds share them.
ALPHAS_PER_DECADE = 25
# A fold's models are only scored, so they may be off by a twentieth of its step.
FOLD_SLACK = 0.005


@dataclass(frozen=True, eq=False)
class GridPath:
    """Models at a grid of alphas. It answers `Path`; a position is minus alpha."""

    name: ClassVar[str] = "lasso path"

    loss: type[Loss]
    rows: Array  # that it was fitted on
    knots: Array
    features: Array
    values: Array  # by knot, score and feature, on the scaled columns
    intercepts: Array
    is_used: Array  # by knot and feature
    scaling: Scaling
    l1_norms: Array
    dofs: Array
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
        """Count the free coefficients, or under a ridge, what it leaves of them."""
        return self.dofs.take(self._rows(positions))

    def deviance(self, positions: Array) -> Array:
        """Return twice the summed loss."""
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

    def model(self, position: float) -> Model:
        """Return one model, in the input's units."""
        row = self._rows(np.array(position))
        features = self.features[self.is_used[row]]
        coef = self.values[row][:, self.is_used[row]] / self.scaling.scale[features]
        intercept = self.intercepts[row] - coef @ self.scaling.mean[features]
        return self.loss.model(features, coef, intercept, self.classes)

    def coefficient_curves(self, positions: Array) -> tuple[Array, Array]:
        """Return the feature and the scaled values of each coefficient that enters."""
        values = self.values[self._rows(positions)].transpose(2, 1, 0)
        return self.features.repeat(values.shape[1]), values.reshape(-1, len(positions))

    def held_out_error(self, data: TrainingSet, rows: Array) -> ErrorCurve:
        """Return the loss of the predictions for some rows."""

        def predict(rows: Array) -> tuple[Array, Unseen]:
            unseen = Unseen.read(data.X, rows, self.features, self.scaling)
            scores = np.tensordot(self.values, unseen.columns, axes=(2, 1))
            return scores + self.intercepts[..., None], unseen

        losses = self.loss.held_out(predict, data, self.rows, rows)
        losses *= self.loss.scorer_factor
        return ErrorCurve(self.knots, losses, np.zeros(len(losses) - 1))

    def scores(self, data: TrainingSet, positions: Array) -> Iterator[Array]:
        """Yield the scores of all rows, at each position."""
        X, (mean, scale, *_) = data.X[:, self.features], self.scaling
        for rows in np.array_split(self._rows(positions), len(positions) // 16 + 1):
            values = self.values[rows] / scale[self.features]
            shifts = self.intercepts[rows] - values @ mean[self.features]
            flat = values.reshape(shifts.size, X.shape[1]) @ X.T
            yield from flat.reshape(*shifts.shape, X.shape[0]) + shifts[..., None]

    def _rows(self, positions: Array) -> Array:
        rows: Array = (self.knots.searchsorted(positions, "right") - 1).clip(0)
        return rows


class Progress(NamedTuple):
    """What is needed to carry on tracing."""

    tracer: Tracer
    scaling: Scaling
    alphas: Array
    # At the ends of batches: minus alpha, and the features that a ridge takes for each
    # that it leaves, over alpha. That changes slowly, and costs much to compute.
    shrinkage: list[tuple[float, float]]


@dataclass(frozen=True, eq=False)
class DescentBuilder:
    """Traces any loss. With several scores, a feature enters for all at once."""

    is_greedy: ClassVar[bool] = False
    is_exact: ClassVar[bool] = False

    loss: type[Loss]
    standardize: bool
    penalty: Penalty

    def __post_init__(self) -> None:
        check_scalar(self.standardize, "standardize", (bool, np.bool_))

    def trace(
        self,
        data: TrainingSet,
        rows: Array | None,
        extent: Extent,
        progress: Progress | None,
        runner: Runner,
    ) -> tuple[GridPath, Progress | None]:
        """Return the path of some rows, or all, and the progress to resume it from."""
        progress = progress or self.start(data, rows)
        tracer, scaling, alphas, shrinkage = progress
        count = 1 + int(np.sum(-alphas < extent.position))
        # No path needs more features than events. Only a ridge makes them cheap.
        n_events = self.loss.n_informative(data) + len(tracer.free)
        has_ridge = self.penalty.l1_ratio < 1
        is_capped = rows is None and not has_ridge and n_events < data.X.shape[0]
        most = n_events if is_capped else np.inf
        while not tracer.alphas or (
            len(tracer.alphas) < min(count, len(alphas))
            and tracer.n_features <= most
            # The model with every column is the one at the path's end.
            and not extent.size < tracer.n_features < data.X.shape[1]
        ):
            # Batches of all rows end alike for any extent, and so give the same models.
            tracer.advance(alphas[len(tracer.alphas) : None if rows is None else count])
            if rows is None and has_ridge and (dof := tracer.ridge_dof()):
                odds = (tracer.n_features - len(tracer.free)) / dof - 1
                shrinkage.append((-tracer.alphas[-1], odds / tracer.alphas[-1]))
        features, values, intercepts = tracer.coefficients()
        losses = np.array(tracer.losses)
        if (is_past := values.any(axis=1).sum(axis=1) > most).any():
            kept = slice(is_past.argmax())
            alphas, values, losses = alphas[kept], values[kept], losses[kept]
        lengths, factors = np.sqrt(np.square(values).sum(axis=1)), self.penalty.factors
        knots, is_free = -alphas[: len(values)], factors[features] == 0
        dofs = np.count_nonzero(lengths[:, ~is_free], axis=1)
        if shrinkage:
            dofs = dofs / (1 - knots * np.interp(knots, *np.transpose(shrinkage)))
        path = GridPath(
            loss=self.loss,
            rows=np.arange(data.X.shape[0]) if rows is None else rows,
            knots=knots,
            features=features,
            values=values,
            intercepts=intercepts,
            is_used=(lengths > 0) | is_free,
            scaling=scaling,
            l1_norms=lengths @ factors[features],
            # With more than two classes, a feature's coefficients add up to zero.
            dofs=(dofs + is_free.sum()) * max(values.shape[1] - 1, 1),
            deviances=2 * data.weights_of(rows).sum() * losses,
            classes=data.target.classes,
            n_usable=int(np.sum(scaling.varies & np.isfinite(factors))),
            is_complete=len(values) == len(alphas),
        )
        return path, None if path.is_complete else progress

    def start(self, data: TrainingSet, rows: Array | None) -> Progress:
        """Return the problem on some rows, or all, with its alphas."""
        X, scaling = scaled_matrix(
            data.X, rows, self.standardize, data.weights_or_none(rows)
        )
        slack = 0.0 if rows is None else FOLD_SLACK
        tracer = Tracer(X, self.loss.of(data, rows), self.penalty, slack)
        if rows is None:
            tracer.warn_if_separated(data.names)
        alphas, unit = np.zeros(1), self.loss.of(data).unit()
        if tracer.first_alpha:
            top = np.ceil(ALPHAS_PER_DECADE * np.log10(tracer.first_alpha / unit))
            n_rows = min(self.loss.n_informative(data), data.X.shape[0])
            last = tracer.last_alpha(least_alpha_ratio(n_rows, data.X.shape[1]))
            count = 1 + ALPHAS_PER_DECADE * np.log10(tracer.first_alpha / last)
            alphas = unit * 10 ** ((top - np.arange(round(count))) / ALPHAS_PER_DECADE)
        return Progress(tracer, scaling, alphas, [])
