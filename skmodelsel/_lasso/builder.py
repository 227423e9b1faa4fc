"""The exact lasso as a kind of path: centre some rows, and trace each response."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
from sklearn.utils import check_scalar

from skmodelsel._data.least_squares import centred_responses, weighted_design
from skmodelsel._data.training import TrainingSet
from skmodelsel._lasso.columns import Columns
from skmodelsel._lasso.joint_path import JointPath
from skmodelsel._lasso.path import LassoPath
from skmodelsel._lasso.response_path import Leg, ResponsePath
from skmodelsel._lasso.tracer import Tracer, trace
from skmodelsel._lasso.unpenalised import Reduction, reduce_to_plain
from skmodelsel._losses.squared import SquaredLoss
from skmodelsel._paths.interface import Extent
from skmodelsel._paths.loss import Loss
from skmodelsel._tasks import Runner
from skmodelsel._types import Array


class Progress(NamedTuple):
    """What is needed to carry on tracing."""

    columns: Columns
    reduction: Reduction | None
    responses: Array  # centred
    targets: list[Array]  # what the unpenalised columns leave of those
    parts: list[ResponsePath]
    tracers: list[Tracer]


@dataclass(frozen=True, eq=False)
class LassoBuilder:
    """Traces one exact path for each response, on shared columns."""

    loss: ClassVar[type[Loss]] = SquaredLoss
    is_greedy: ClassVar[bool] = False
    is_exact: ClassVar[bool] = True

    standardize: bool
    positive: bool
    factors: Array

    def __post_init__(self) -> None:
        check_scalar(self.standardize, "standardize", (bool, np.bool_))
        check_scalar(self.positive, "positive", (bool, np.bool_))

    def trace(
        self,
        data: TrainingSet,
        rows: Array | None,
        extent: Extent,
        progress: Progress | None,
        runner: Runner,
    ) -> tuple[JointPath, Progress | None]:
        """Return the path of some rows, or all, and the progress to resume it from."""
        progress = progress or self.start(data, rows)
        columns, reduction, responses, targets, parts, tracers = progress
        free = reduction.free if reduction else np.empty(0, dtype=np.int64)
        if extent == Extent() and not tracers:  # each alone: fewer working sets at once
            tasks = [partial(_whole_path, columns, y) for y in targets]
            paths, is_complete = runner.run(tasks, "classes"), True
        else:
            tracers = tracers or [Tracer(columns, y) for y in targets]
            paths = trace(tracers, extent.size - len(free), -extent.position)
            is_complete = max(tracers, key=lambda tracer: tracer.alpha).finished

        parts, per_row = parts.copy(), data.n_observations / data.X.shape[0]
        for index, plain in enumerate(paths):
            path = reduction.restore(plain, responses[index]) if reduction else plain
            norms = rss = np.empty(0)
            if rows is None:
                norms = plain.l1_norms
                rss = per_row * rss_at_knots(columns, targets[index], plain, norms)
            parts[index] = parts[index].extended(Leg(path, norms, rss))
        is_usable = parts[0].scaling.varies & np.isfinite(self.factors)
        free_rank = len(reduction.basis) if reduction else 0
        joint = JointPath(parts, free, free_rank, int(is_usable.sum()), is_complete)
        progress = progress._replace(parts=parts, tracers=tracers)
        return joint, None if is_complete else progress

    def start(self, data: TrainingSet, rows: Array | None) -> Progress:
        """Return the plain lasso problem on some rows, or all."""
        design, scaling = weighted_design(data, rows, self.standardize)
        is_plain = (self.factors == 1).all()
        reduction = None if is_plain else reduce_to_plain(design, self.factors)
        responses, means = centred_responses(data, rows)
        targets = [reduction.residual(y) if reduction else y for y in responses]
        parts = [ResponsePath(i, float(mean), scaling) for i, mean in enumerate(means)]
        resolution = 2 * float(np.finfo(np.float32).eps) * (data.X.dtype == np.float32)
        columns = Columns(design, resolution, bool(self.positive), len(responses) > 1)
        return Progress(columns, reduction, responses, targets, parts, [])


def _whole_path(columns: Columns, y: Array) -> LassoPath:
    return trace([Tracer(columns, y)])[0]


def rss_at_knots(columns: Columns, y: Array, path: LassoPath, l1_norms: Array) -> Array:
    """Return the residual sum of squares at each knot.

    Along the path ``d RSS = -2 n alpha d L1``. Summing back from the last knot adds
    only positive terms, so a tiny RSS keeps its digits.
    """
    design = columns.design.subset(path.features)

    def measured(values: Array) -> Array:
        rss: Array = np.square(y - design.fitted(values.T * columns.unit)).sum(axis=1)
        return rss

    falls = len(y) * (path.alphas[:-1] + path.alphas[1:]) * np.diff(l1_norms)
    first, last = measured(path.values[:, [0, -1]])
    rss = np.append(np.maximum(falls, 0.0), last)[::-1].cumsum()[::-1]
    if abs(rss[0] - first) <= 1e-9 * first:
        return rss
    # Nearly dependent columns have huge coefficients, whose rounding spoils the sum.
    blocks = np.array_split(path.values, len(rss) // 32 + 1, axis=1)
    return np.concatenate([measured(block) for block in blocks])
