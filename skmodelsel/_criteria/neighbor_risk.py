"""The risk of nearest neighbours over a sequence of supports."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from skmodelsel._criteria.neighbor_kernels import Scratch, neighbor_losses
from skmodelsel._data.folds import Fold
from skmodelsel._data.target import Target
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array
from skmodelsel._units import power_of_two_above

# Distances updated in one kernel call, which Ctrl-C cannot interrupt.
UPDATES_PER_CALL = 10**8
# A fold that needs more updates than this is shared between two tasks.
UPDATES_PER_TASK = 10**7


@dataclass(frozen=True)
class NeighborRisk:
    """Misclassification rate, or mean squared error over the variance of y."""

    X: Array
    target: Target
    n_neighbors: int
    weigh: Callable[[Array], Array] | None = None  # held-out rows, if not equally
    is_nonnegative = True

    def tasks(
        self, fold: Fold, features: Array, masks: Array
    ) -> list[Callable[[], Any]]:
        """Return tasks that each score some of the held-out rows."""
        train, test = fold
        if len(train) < self.n_neighbors:
            raise ValueError(
                f"Too few rows: n_neighbors={self.n_neighbors}, but with {len(self.X)}"
                f" samples a fold trains on only {len(train)}. Lower n_neighbors or"
                " raise cv."
            )
        weights = self.weigh(test) if self.weigh else np.full(len(test), 1 / len(test))
        n_tasks = 2 if len(test) * len(train) * len(masks) > UPDATES_PER_TASK else 1
        return [
            partial(
                self._risk,
                train,
                test[part::n_tasks],
                weights[part::n_tasks],
                features,
                masks,
            )
            for part in range(n_tasks)
        ]

    def _risk(
        self, train: Array, test: Array, weights: Array, features: Array, masks: Array
    ) -> Array:
        columns = self.X.T[features].astype(np.float64, copy=False)
        columns /= power_of_two_above(np.abs(columns).max(initial=0.0))
        magnitudes = np.abs(columns).max(axis=1)
        known = columns.take(train, axis=1)
        response, codes = self.target.responses[0], self.target.codes
        if codes is None:
            outcomes, n_classes = (response - response.mean()) / response.std(), 0
        else:
            outcomes, n_classes = codes.astype(np.float64), codes.max() + 1
        scratch = Scratch.allocate(len(train), self.n_neighbors, n_classes)

        steps, changed = np.diff(masks, axis=0, prepend=False).nonzero()
        bounds = steps.searchsorted(np.arange(len(masks) + 1))
        changes = (np.ascontiguousarray(changed), bounds)
        risk = np.zeros(len(masks))
        block = max(1, UPDATES_PER_CALL // (len(train) * (len(changed) + len(masks))))
        for start in range(0, len(test), block):
            stop_if_abandoned()
            rows = test[start : start + block]
            queries = np.ascontiguousarray(columns[:, rows].T)
            losses = np.empty((len(rows), len(masks)))
            neighbor_losses(
                known,
                outcomes[train],
                queries,
                outcomes[rows],
                magnitudes,
                masks,
                changes,
                scratch,
                losses,
            )
            risk += weights[start : start + block] @ losses
        return risk
