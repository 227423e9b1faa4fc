"""The MIN criterion: held-out risk plus a penalty on size."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol

import numpy as np

from skmodelsel._criteria.choice import Choice, no_candidate_error
from skmodelsel._criteria.study import Problem
from skmodelsel._data.folds import Fold
from skmodelsel._lasso.joint_path import JointPath
from skmodelsel._types import Array

FIRST_ROUND = 30
GROWTH = 3


class Risk(Protocol):
    """A way to measure the held-out risk of several supports in one fold."""

    @property
    def is_nonnegative(self) -> bool:
        """Whether the risk is known never to be negative, as early stopping needs."""

    def tasks(
        self, fold: Fold, features: Array, masks: Array
    ) -> list[Callable[[], Any]]:
        """Return tasks whose results add up to the risk of each row of `masks`."""


@dataclass
class MinimumRisk:
    """MIN's settings. Paths grow in rounds, until no larger model could win."""

    risk: Risk
    size_penalty: float | Callable[[int], float]
    refit_path: bool
    early_stopping: bool
    min_features: int
    max_features: int | None

    def choose(self, problem: Problem) -> Choice:
        """Weigh the first support of each size."""
        largest = min(problem.X.shape[1], self.max_features or problem.X.shape[1])
        may_stop = self.early_stopping and self.risk.is_nonnegative
        limit = min(largest, self.min_features + FIRST_ROUND) if may_stop else largest
        held_out_sizes = [len(test) for _, test in problem.folds]
        fold_risks = np.empty((len(problem.folds), 0))
        while True:
            path, fold_paths = problem.paths(limit, with_folds=self.refit_path)
            fold_paths = fold_paths or [path] * len(problem.folds)
            reached = np.unique(np.maximum.accumulate(path.n_features))
            sizes = reached[(max(self.min_features, 1) <= reached) & (reached <= limit)]
            new = self._fold_risks(problem, fold_paths, sizes[fold_risks.shape[1] :])
            fold_risks = np.hstack([fold_risks, new])
            risk = np.average(fold_risks, axis=0, weights=held_out_sizes)
            values = risk + self._penalties(sizes)
            further = self._next_limit(limit, largest, values.min(initial=np.inf))
            if further == limit or (path.is_complete and reached[-1] <= limit):
                break
            limit = further
        if not len(sizes):
            raise no_candidate_error(path, self.min_features, self.max_features)

        rows = slice(self._count_hopeful(sizes, values) if may_stop else None)
        scores = {
            "criterion": values[rows],
            "risk": risk[rows],
            "risk_std": fold_risks[:, rows].std(axis=0),
        }
        choice = Choice(path, path.first_reaching(sizes[rows]), scores)
        choice.selection_frequency = _frequency(fold_paths, sizes[[choice.best]])
        return choice

    def _next_limit(self, limit: int, largest: int, best: float) -> int:
        """Grow the limit, over sizes whose penalty alone would not lose."""
        ahead = np.arange(limit + 1, min(largest, GROWTH * limit) + 1)
        return limit + int(np.count_nonzero(self._penalties(ahead) < best))

    def _count_hopeful(self, sizes: Array, values: Array) -> int:
        """Return where stopping at once would have ended, whatever the rounds were."""
        best_so_far = np.minimum.accumulate(values)[:-1]
        return 1 + int(np.count_nonzero(self._penalties(sizes[1:]) < best_so_far))

    def _penalties(self, sizes: Array) -> Array:
        if not callable(self.size_penalty):
            return self.size_penalty * sizes
        penalties = np.array(
            [self.size_penalty(int(size)) for size in sizes], dtype=float
        )
        if not (penalties[1:] >= penalties[:-1]).all() or np.isnan(penalties).any():
            raise ValueError(
                "size_penalty must be a non-decreasing function of the size."
            )
        return penalties

    def _fold_risks(
        self, problem: Problem, paths: list[JointPath], sizes: Array
    ) -> Array:
        if not len(sizes):
            return np.empty((len(paths), 0))
        by_fold = [
            self.risk.tasks(fold, *path.supports(path.first_reaching(sizes)))
            for fold, path in zip(problem.folds, paths, strict=True)
        ]
        tasks = [task for fold_tasks in by_fold for task in fold_tasks]
        parts = iter(
            problem.runner.run(tasks, f"risk of sizes {sizes[0]} to {sizes[-1]}")
        )
        return np.array([sum(islice(parts, len(fold_tasks))) for fold_tasks in by_fold])


def _frequency(paths: list[JointPath], size: Array) -> Array:
    """Return the share of paths that hold each feature at one size."""
    kept = [path.supports(path.first_reaching(size))[0] for path in paths]
    n_features = len(paths[0].scaling.mean)
    return np.bincount(np.concatenate(kept), minlength=n_features) / len(paths)
