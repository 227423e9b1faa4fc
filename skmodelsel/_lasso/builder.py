"""The exact lasso as a kind of path: centre some rows, and trace each response."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.utils import check_scalar

from skmodelsel._data.scaling import Scaling, centred_copy
from skmodelsel._data.training import TrainingSet
from skmodelsel._lasso.columns import Columns
from skmodelsel._lasso.joint_path import JointPath, ResponsePath
from skmodelsel._lasso.path import LassoPath
from skmodelsel._lasso.tracer import Tracer, trace
from skmodelsel._paths.interface import Extent
from skmodelsel._tasks import Runner
from skmodelsel._types import Array


class Progress(NamedTuple):
    """What is needed to carry on tracing."""

    columns: Columns
    scaling: Scaling
    tracers: list[Tracer]


@dataclass(frozen=True)
class LassoBuilder:
    """Traces one exact path for each response, on shared columns."""

    standardize: bool

    @classmethod
    def from_parameters(cls, parameters: dict[str, Any]) -> Self:
        """Take and check those of an estimator's parameters that concern the path."""
        return cls(
            check_scalar(parameters["standardize"], "standardize", (bool, np.bool_))
        )

    def trace(
        self,
        data: TrainingSet,
        rows: Array | None,
        extent: Extent,
        progress: Progress | None,
        runner: Runner,
    ) -> tuple[JointPath, Progress | None]:
        """Return the path of some rows, or all, and the progress to resume it from."""
        columns, scaling, tracers = progress or self._start(data.X, rows)
        centred, (means, _, _) = centred_copy(data.target.responses.T, rows, False)
        if extent == Extent() and not tracers:  # each alone: fewer working sets at once
            tasks = [partial(_whole_path, columns, y) for y in centred.T]
            paths, progress = runner.run(tasks, "classes"), None
            is_complete = True
        else:
            tracers = tracers or [Tracer(columns, y) for y in centred.T]
            paths = trace(tracers, extent.size, -extent.position)
            progress = Progress(columns, scaling, tracers)
            is_complete = max(tracers, key=lambda tracer: tracer.alpha).finished
        parts = [
            ResponsePath(
                path,
                float(mean),
                scaling.mean[path.features],
                scaling.scale[path.features],
                _rss(columns, y, path) if rows is None else np.empty(0),
            )
            for path, y, mean in zip(paths, centred.T, means, strict=True)
        ]
        return JointPath(parts, int(scaling.varies.sum()), is_complete), progress

    def _start(self, X: Array, rows: Array | None) -> Progress:
        centred, scaling = centred_copy(X, rows, self.standardize)
        resolution = 2 * float(np.finfo(X.dtype).eps) if X.dtype == np.float32 else 0.0
        return Progress(Columns(centred, resolution), scaling, [])


def _whole_path(columns: Columns, y: Array) -> LassoPath:
    return trace([Tracer(columns, y)])[0]


def _rss(columns: Columns, y: Array, path: LassoPath) -> Array:
    """Return the residual sum of squares at each knot.

    Along the path ``d RSS = -2 n alpha d L1``. Summing back from the last knot adds
    only positive terms, so a tiny RSS keeps its digits.
    """

    def measured(values: Array) -> Array:
        coefs = np.zeros((values.shape[1], path.n_features))
        coefs[:, path.features] = values.T * columns.unit
        rss: Array = np.square(y - coefs @ columns.X.T).sum(axis=1)
        return rss

    falls = len(y) * (path.alphas[:-1] + path.alphas[1:]) * np.diff(path.l1_norms)
    steps = np.append(np.maximum(falls, 0.0), measured(path.values[:, -1:]))
    rss = steps[::-1].cumsum()[::-1]
    if abs(rss[0] - y @ y) <= 1e-9 * rss[0]:
        return rss
    # Nearly dependent columns have huge coefficients, whose rounding spoils the sum.
    blocks = np.array_split(path.values, len(rss) // 32 + 1, axis=1)
    return np.concatenate([measured(block) for block in blocks])
