"""The risk of any estimator over a sequence of supports."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from skmodelsel._criteria.metadata import fit_clone
from skmodelsel._criteria.scoring import Scoring
from skmodelsel._data.design import dense_part
from skmodelsel._data.folds import Fold
from skmodelsel._data.target import Target
from skmodelsel._data.training import TrainingSet
from skmodelsel._data.wild import both_ways
from skmodelsel._paths.interface import Path
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array


def neighbors_for(target: Target, n_neighbors: int) -> Any:
    """Return scikit-learn's nearest-neighbour estimator for this kind of target."""
    kind = KNeighborsRegressor if target.codes is None else KNeighborsClassifier
    return kind(n_neighbors=n_neighbors)


@dataclass(frozen=True)
class EstimatorRisk:
    """Refits the estimator on each support."""

    data: TrainingSet
    estimator: Any
    scoring: Scoring
    least_size = 1

    @property
    def is_nonnegative(self) -> bool:
        """Whether the score is known to be bounded."""
        return self.scoring.is_bounded(self.estimator)

    def tasks(
        self, fold: Fold, path: Path, positions: Array, supports: tuple[Array, Array]
    ) -> list[Callable[[], Array]]:
        """Return tasks that each score every other support."""
        return [partial(self._risk, fold, *supports, first) for first in (0, 1)]

    def _risk(self, fold: Fold, features: Array, masks: Array, first: int) -> Array:
        columns = dense_part(self.data.X, None, features)
        known = columns[fold.train]
        versions = both_ways(columns[fold.test], known)
        labels, groups = self.data.target.labels, self.data.groups
        groups = None if groups is None else groups[fold.train]
        risk = np.zeros(len(masks))
        for index in range(first, len(masks), 2):
            stop_if_abandoned()
            mask = masks[index]
            try:
                model = fit_clone(
                    self.estimator,
                    known[:, mask],
                    labels[fold.train],
                    groups,
                    self.data.weights_or_none(fold.train),
                )
                risk[index] = min(
                    self.scoring.risk(model, unseen[:, mask], self.data, fold.test)
                    for unseen in versions
                )
            except ValueError as error:
                error.add_note(
                    f"MIN was scoring the estimator on {mask.sum()} feature(s). If it"
                    " needs more, raise min_features."
                )
                raise
        return risk
