"""One training set, with the folds and paths that every criterion draws on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from joblib import effective_n_jobs

from skmodelsel._data.folds import Fold
from skmodelsel._data.target import Target
from skmodelsel._lasso.builder import Progress, trace_rows
from skmodelsel._lasso.joint_path import JointPath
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
    _progress: dict[int | None, Progress | None] = field(default_factory=dict)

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
        # Classes share a centred copy, so they are split only to feed idle workers,
        # and never where they must stop together at a size.
        n_workers = effective_n_jobs(self.runner.n_jobs) if max_features is None else 1
        n_shares = min(len(self.target.responses), -(-n_workers // len(keys)))
        row_sets = [None if key is None else self.folds[key][0] for key in keys]
        tasks = [
            partial(
                trace_rows,
                self.X,
                rows,
                share,
                self.standardize,
                max_features,
                self._progress.pop(key, None) if n_shares == 1 else None,
            )
            for key, rows in zip(keys, row_sets, strict=True)
            for share in np.array_split(self.target.responses, n_shares)
        ]
        results = iter(self.runner.run(tasks, "lasso paths"))
        paths = []
        for key, rows in zip(keys, row_sets, strict=True):
            responses = []
            for _ in range(n_shares):
                traced, scaling, self._progress[key] = next(results)
                responses += traced
            n_samples = len(self.X if rows is None else rows)
            paths.append(JointPath(responses, scaling, n_samples))
        return paths
