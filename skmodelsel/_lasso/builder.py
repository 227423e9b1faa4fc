"""The exact lasso as a kind of path: centre some rows, and trace each response."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from sklearn.utils import check_scalar

from skmodelsel._data.least_squares import centred_responses, weighted_design
from skmodelsel._data.penalties import read_penalty_factors
from skmodelsel._data.scaling import Scaling
from skmodelsel._data.training import TrainingSet
from skmodelsel._lasso.columns import Columns
from skmodelsel._lasso.joint_path import JointPath, ResponsePath
from skmodelsel._lasso.path import LassoPath
from skmodelsel._lasso.tracer import Tracer, trace
from skmodelsel._lasso.unpenalised import Reduction, reduce_to_plain
from skmodelsel._paths.interface import Extent
from skmodelsel._tasks import Runner
from skmodelsel._types import Array


class Progress(NamedTuple):
    """What is needed to carry on tracing."""

    columns: Columns
    scaling: Scaling
    reduction: Reduction | None
    tracers: list[Tracer]


@dataclass(frozen=True, eq=False)
class LassoBuilder:
    """Traces one exact path for each response, on shared columns."""

    is_least_squares: ClassVar[bool] = True

    standardize: bool
    positive: bool
    factors: Array | None

    @classmethod
    def from_parameters(cls, parameters: dict[str, Any], data: TrainingSet) -> Self:
        """Take and check those of an estimator's parameters that concern the path."""
        standardize, positive = (
            bool(check_scalar(parameters[name], name, (bool, np.bool_)))
            for name in ("standardize", "positive")
        )
        factors = read_penalty_factors(
            parameters["penalty_factors"], data.X.shape, data.names
        )
        return cls(standardize, positive, factors)

    def trace(
        self,
        data: TrainingSet,
        rows: Array | None,
        extent: Extent,
        progress: Progress | None,
        runner: Runner,
    ) -> tuple[JointPath, Progress | None]:
        """Return the path of some rows, or all, and the progress to resume it from."""
        columns, scaling, reduction, tracers = progress or self._start(data, rows)
        responses, means = centred_responses(data, rows)
        targets = [reduction.residual(y) for y in responses] if reduction else responses
        free = reduction.free if reduction else np.empty(0, dtype=np.int64)
        if extent == Extent() and not tracers:  # each alone: fewer working sets at once
            tasks = [partial(_whole_path, columns, y) for y in targets]
            paths, progress = runner.run(tasks, "classes"), None
            is_complete = True
        else:
            tracers = tracers or [Tracer(columns, y) for y in targets]
            paths = trace(tracers, extent.size - len(free), -extent.position)
            progress = Progress(columns, scaling, reduction, tracers)
            is_complete = max(tracers, key=lambda tracer: tracer.alpha).finished

        parts, per_row = [], data.n_observations / data.X.shape[0]
        for plain, target, y, mean in zip(
            paths, targets, responses, means, strict=True
        ):
            path = reduction.restore(plain, y) if reduction else plain
            norms = rss = np.empty(0)
            if rows is None:
                norms = plain.l1_norms
                rss = per_row * _rss(columns, target, plain, norms)
            scales = scaling.mean[path.features], scaling.scale[path.features]
            parts.append(ResponsePath(path, float(mean), *scales, norms, rss))
        is_usable = (
            scaling.varies
            if self.factors is None
            else scaling.varies & np.isfinite(self.factors)
        )
        free_rank = len(reduction.basis) if reduction else 0
        return JointPath(
            parts, free, free_rank, int(is_usable.sum()), is_complete
        ), progress

    def _start(self, data: TrainingSet, rows: Array | None) -> Progress:
        design, scaling = weighted_design(data, rows, self.standardize)
        reduction = (
            None if self.factors is None else reduce_to_plain(design, self.factors)
        )
        resolution = 2 * float(np.finfo(np.float32).eps) * (data.X.dtype == np.float32)
        is_shared = len(data.target.responses) > 1
        columns = Columns(design, resolution, self.positive, is_shared)
        return Progress(columns, scaling, reduction, [])


def _whole_path(columns: Columns, y: Array) -> LassoPath:
    return trace([Tracer(columns, y)])[0]


def _rss(columns: Columns, y: Array, path: LassoPath, l1_norms: Array) -> Array:
    """Return the residual sum of squares at each knot.

    Along the path ``d RSS = -2 n alpha d L1``. Summing back from the last knot adds
    only positive terms, so a tiny RSS keeps its digits.
    """

    def measured(values: Array) -> Array:
        coefs = np.zeros((values.shape[1], path.n_features))
        coefs[:, path.features] = values.T * columns.unit
        rss: Array = np.square(y - columns.design.fitted(coefs)).sum(axis=1)
        return rss

    falls = len(y) * (path.alphas[:-1] + path.alphas[1:]) * np.diff(l1_norms)
    steps = np.append(np.maximum(falls, 0.0), measured(path.values[:, -1:]))
    rss = steps[::-1].cumsum()[::-1]
    if abs(rss[0] - y @ y) <= 1e-9 * rss[0]:
        return rss
    # Nearly dependent columns have huge coefficients, whose rounding spoils the sum.
    blocks = np.array_split(path.values, len(rss) // 32 + 1, axis=1)
    return np.concatenate([measured(block) for block in blocks])
