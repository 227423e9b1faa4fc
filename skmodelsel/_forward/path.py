"""Forward selection as a kind of path."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from skmodelsel._data.least_squares import centred_responses, weighted_design
from skmodelsel._data.scaling import Scaling
from skmodelsel._data.training import TrainingSet
from skmodelsel._data.wild import Unseen
from skmodelsel._forward.search import Search
from skmodelsel._losses.squared import SquaredLoss
from skmodelsel._paths.error_curve import ErrorCurve
from skmodelsel._paths.interface import Extent
from skmodelsel._paths.linear import LinearModel
from skmodelsel._paths.loss import Loss
from skmodelsel._tasks import Runner
from skmodelsel._types import Array, Table


@dataclass(frozen=True, eq=False)
class ForwardPath:
    """Nested least-squares fits. It answers `Path`; a position is a size."""

    name: ClassVar[str] = "forward path"

    order: Array
    triangle: Array  # the R factor of the scaled columns in that order
    effects: Array
    scaling: Scaling
    response_means: Array
    rss: Array  # at each size, with the ridge's penalty
    n_usable: int
    is_complete: bool

    @property
    def knots(self) -> Array:
        """Every size."""
        return np.arange(len(self.order) + 1)

    sizes = knots

    def first_reaching(self, sizes: Array) -> Array:
        """Return each size, or else the last."""
        return np.minimum(sizes, len(self.order)).astype(np.int64)

    def n_features(self, positions: Array) -> Array:
        """Count the features in use."""
        return positions.astype(np.int64)

    def dof(self, positions: Array) -> Array:
        """Count the coefficients of all responses."""
        return self.n_features(positions) * len(self.response_means)

    def deviance(self, positions: Array) -> Array:
        """Return the RSS over all responses."""
        rss: Array = self.rss[self.n_features(positions)]
        return rss

    def describe(self, positions: Array) -> Table:
        """Return the feature that each model adds, or -1 for the empty one."""
        return {"last_added": np.append(-1, self.order)[self.n_features(positions)]}

    def supports(self, positions: Array) -> tuple[Array, Array]:
        """Return the features used at any of the positions, and a mask row for each."""
        entries = self.order[: int(positions.max())].argsort()
        return self.order[entries], entries < positions[:, None]

    def model(self, position: float) -> LinearModel:
        """Return one model, in the input's units, with features in order of entry."""
        size = min(int(position), len(self.order))
        scaled = solve_triangular(self.triangle[:size, :size], self.effects[:size])
        features = self.order[:size]
        coef = scaled.T / self.scaling.scale[features]
        intercept = self.response_means - coef @ self.scaling.mean[features]
        return LinearModel(features, coef, intercept)

    def held_out_error(self, data: TrainingSet, rows: Array) -> ErrorCurve:
        """Return the squared error of the predictions for some rows."""
        unseen = Unseen.read(data.X, rows, self.order, self.scaling)
        directions = solve_triangular(self.triangle, unseen.columns.T, trans="T").T
        residuals = data.target.responses[:, unseen.rows].T - self.response_means
        # Each step takes an outer product from the residuals; expand the square.
        overlaps = self.effects @ self.effects.T
        changes = directions @ (np.triu(overlaps) + np.triu(overlaps, 1))
        changes = directions * (changes - 2 * residuals @ self.effects.T)
        by_row = np.column_stack([np.square(residuals).sum(axis=1), changes])
        errors = data.weights_of(rows) @ unseen.lesser(by_row.cumsum(axis=1))
        return ErrorCurve(self.knots, errors.clip(0), np.zeros(len(self.order)))


class Progress(NamedTuple):
    """What is needed to carry on selecting."""

    search: Search
    scaling: Scaling
    response_means: Array
    longest: int


@dataclass(frozen=True, eq=False)
class ForwardBuilder:
    """Selects among standardised columns, for all responses at once."""

    loss: ClassVar[type[Loss]] = SquaredLoss
    is_greedy: ClassVar[bool] = True
    is_exact: ClassVar[bool] = True

    ridge: float | Array  # for each column, as a share of its sum of squares

    def trace(
        self,
        data: TrainingSet,
        rows: Array | None,
        extent: Extent,
        progress: Progress | None,
        runner: Runner,
    ) -> tuple[ForwardPath, Progress | None]:
        """Return the path of some rows, or all, and the progress to resume it from."""
        progress = progress or self._start(data, rows)
        search, scaling, means, longest = progress
        stop = int(min(longest, extent.size + 1, np.ceil(extent.position)))
        search.grow(stop)
        size, order = len(search.chosen), np.array(search.chosen, dtype=np.int64)
        effects = search.state.effects[:size]
        explained = np.append(0, np.square(effects).sum(axis=1)).cumsum()
        per_row = data.n_observations / data.X.shape[0]
        path = ForwardPath(
            order=order,
            triangle=np.triu(search.state.factor[:size, order]),
            effects=effects,
            scaling=scaling,
            response_means=means,
            rss=(search.total - explained).clip(0) * per_row,
            n_usable=int(scaling.varies.sum()),
            is_complete=size < stop or size == longest,
        )
        return path, None if path.is_complete else progress

    def _start(self, data: TrainingSet, rows: Array | None) -> Progress:
        responses, means = centred_responses(data, rows)
        design, scaling = weighted_design(data, rows, standardize=True)
        n_rows, n_columns = design.shape
        longest = n_columns if np.any(self.ridge) else min(n_columns, n_rows - 1)
        search = Search(design, responses, n_rows * (1 + self.ridge) * scaling.varies)
        return Progress(search, scaling, means, longest)
