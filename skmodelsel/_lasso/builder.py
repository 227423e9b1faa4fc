"""The task that traces lasso paths on some rows."""

from typing import NamedTuple

import numpy as np

from skmodelsel._data.scaling import Scaling, centred_copy
from skmodelsel._lasso.columns import Columns
from skmodelsel._lasso.joint_path import ResponsePath
from skmodelsel._lasso.path import LassoPath
from skmodelsel._lasso.tracer import Tracer, trace
from skmodelsel._types import Array

# Larger data start their paths afresh, so that folds do not each keep a copy of X.
MAX_RESUMABLE_CELLS = 2_000_000


class Progress(NamedTuple):
    """What is needed to carry on tracing."""

    columns: Columns
    scaling: Scaling
    tracers: list[Tracer]


def trace_rows(
    X: Array,
    rows: Array | None,
    responses: Array,
    standardize: bool,
    max_features: int | None,
    progress: Progress | None,
) -> tuple[list[ResponsePath], Scaling, Progress | None]:
    """Trace each response's path on some rows, or all, until they pass a size."""
    if progress is None:
        centred, scaling = centred_copy(X, rows, standardize)
        if rows is None and not scaling.varies.any():
            raise ValueError(
                "Every column of X is constant, so there is nothing to select."
            )
        resolution = 2 * float(np.finfo(X.dtype).eps) if X.dtype == np.float32 else 0.0
        progress = Progress(Columns(centred, resolution), scaling, [])
    columns, scaling, resumed = progress
    targets, target_scaling = centred_copy(responses.T, rows, standardize=False)
    tracers = resumed or (Tracer(columns, target) for target in targets.T)
    if max_features is None:  # one after another, to hold one working set at a time
        paths, progress = [trace([tracer], None)[0] for tracer in tracers], None
    else:
        progress = Progress(columns, scaling, list(tracers))
        paths = trace(progress.tracers, max_features)

    traced = [
        ResponsePath(
            path,
            float(mean),
            _rss(columns, target, path) if rows is None else np.empty(0),
        )
        for path, target, mean in zip(
            paths, targets.T, target_scaling.mean, strict=True
        )
    ]
    return traced, scaling, progress if X.size <= MAX_RESUMABLE_CELLS else None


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
