"""One training set, with the folds and paths that every criterion draws on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice

import numpy as np
from joblib import effective_n_jobs

from skmodelsel._lasso.columns import Columns
from skmodelsel._lasso.tracer import Tracer, trace
from skmodelsel._selection.design import Scaling, centred_copy
from skmodelsel._selection.folds import Fold
from skmodelsel._selection.joint_path import JointPath, ResponsePath
from skmodelsel._selection.target import Target
from skmodelsel._tasks import Runner
from skmodelsel._types import Array


@dataclass
class Problem:
    """Validated data, whose paths are traced on demand and then remembered."""

    X: Array
    target: Target
    standardize: bool
    split: Callable[[], list[Fold]]
    runner: Runner
    estimated_variance: float | None = None
    # By fold, or None for all rows: the path, and the size that it is good for.
    _traced: dict[int | None, tuple[JointPath, float]] = field(default_factory=dict)

    @cached_property
    def folds(self) -> list[Fold]:
        """The inner folds."""
        return self.split()

    def paths(
        self, max_features: int | None, *, with_folds: bool
    ) -> tuple[JointPath, list[JointPath]]:
        """Return the path of all rows, and of each fold's training rows if asked.

        Each goes past `max_features` or to its end.
        """
        keys = [None, *range(len(self.folds) if with_folds else 0)]
        size = np.inf if max_features is None else max_features
        missing = [
            key
            for key in keys
            if key not in self._traced or self._traced[key][1] < size
        ]
        if missing:
            for key, path in zip(
                missing, self._trace(missing, max_features), strict=True
            ):
                self._traced[key] = path, np.inf if path.is_complete else size
        full, *folds = (self._traced[key][0] for key in keys)
        return full, folds

    def _trace(
        self, keys: list[int | None], max_features: int | None
    ) -> list[JointPath]:
        # Classes share a centred copy, so they are split only to feed idle workers.
        n_workers = effective_n_jobs(self.runner.n_jobs)
        n_shares = min(len(self.target.responses), -(-n_workers // len(keys)))
        row_sets = [None if key is None else self.folds[key][0] for key in keys]
        tasks = [
            partial(_trace_rows, self.X, rows, share, self.standardize, max_features)
            for rows in row_sets
            for share in np.array_split(self.target.responses, n_shares)
        ]
        results = iter(self.runner.run(tasks, "lasso paths"))
        paths = []
        for rows in row_sets:
            shares, scalings = zip(*islice(results, n_shares), strict=True)
            responses = [response for share in shares for response in share]
            n_samples = len(self.X if rows is None else rows)
            paths.append(JointPath(responses, scalings[0], n_samples))
        return paths


def _trace_rows(
    X: Array,
    rows: Array | None,
    responses: Array,
    standardize: bool,
    max_features: int | None,
) -> tuple[list[ResponsePath], Scaling]:
    centred, scaling = centred_copy(X, rows, standardize)
    if rows is None and not scaling.varies.any():
        raise ValueError(
            "Every column of X is constant, so there is nothing to select."
        )
    columns = Columns(centred)
    targets, target_scaling = centred_copy(responses.T, rows, standardize=False)
    tracers = (Tracer(columns, target) for target in targets.T)
    if max_features is None:  # one after another, to hold one working set at a time
        paths = [trace([tracer], None)[0] for tracer in tracers]
    else:
        paths = trace(list(tracers), max_features)
    traced = []
    for path, target, mean in zip(paths, targets.T, target_scaling.mean, strict=True):
        coef = np.zeros(path.n_features)
        coef[path.features] = path.values[:, -1]
        residual = target - centred @ coef
        traced.append(ResponsePath(path, float(mean), float(residual @ residual)))
    return traced, scaling
