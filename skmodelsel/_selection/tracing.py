"""The task that traces lasso paths on some rows."""

from typing import NamedTuple

import numpy as np

from skmodelsel._lasso.columns import Columns
from skmodelsel._lasso.tracer import Tracer, trace
from skmodelsel._selection.design import Scaling, centred_copy
from skmodelsel._selection.joint_path import ResponsePath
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
        progress = Progress(Columns(centred), scaling, [])
    columns, scaling, resumed = progress
    targets, target_scaling = centred_copy(responses.T, rows, standardize=False)
    tracers = resumed or (Tracer(columns, target) for target in targets.T)
    if max_features is None:  # one after another, to hold one working set at a time
        paths, progress = [trace([tracer], None)[0] for tracer in tracers], None
    else:
        progress = Progress(columns, scaling, list(tracers))
        paths = trace(progress.tracers, max_features)

    traced = []
    for path, target, mean in zip(paths, targets.T, target_scaling.mean, strict=True):
        coef = np.zeros(path.n_features)
        coef[path.features] = path.values[:, -1] * columns.unit
        residual = target - columns.X @ coef
        traced.append(ResponsePath(path, float(mean), float(residual @ residual)))
    return traced, scaling, progress if X.size <= MAX_RESUMABLE_CELLS else None
