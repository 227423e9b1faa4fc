"""The risk of any estimator, by any scorer, over a sequence of supports."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import check_scoring
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from skmodelsel._selection.folds import Fold
from skmodelsel._selection.target import Target
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array

UNBOUNDED_SCORES = ("mutual_info_score", "positive_likelihood_ratio")


def neighbors_for(target: Target, n_neighbors: int) -> Any:
    """Return scikit-learn's nearest-neighbour estimator for this kind of target."""
    kind = KNeighborsRegressor if target.codes is None else KNeighborsClassifier
    return kind(n_neighbors=n_neighbors)


def held_out_score(
    estimator: Any,
    scoring: Any,
    target: Target,
    fold: Fold,
    known: Array,
    unseen: Array,
) -> float:
    """Fit a clone on a fold's training columns and score it on the held-out ones."""
    if not known.shape[1]:  # estimators refuse to fit on no feature
        estimator = DummyRegressor() if target.codes is None else DummyClassifier()
    train, test = fold
    model = clone(estimator).fit(known, target.labels[train])
    return float(check_scoring(model, scoring)(model, unseen, target.labels[test]))


@dataclass(frozen=True)
class EstimatorRisk:
    """One minus the score, or the loss itself for a ``neg_*`` scorer."""

    X: Array
    target: Target
    estimator: Any
    scoring: Any

    @property
    def is_nonnegative(self) -> bool:
        """Whether the score is known to be bounded; a callable's never is."""
        return not callable(self.scoring) and self.scoring not in UNBOUNDED_SCORES

    def tasks(
        self, fold: Fold, features: Array, masks: Array
    ) -> list[Callable[[], Any]]:
        """Return tasks that each score every other support."""
        return [partial(self._risk, fold, features, masks, first) for first in (0, 1)]

    def _risk(self, fold: Fold, features: Array, masks: Array, first: int) -> Array:
        columns = self.X[:, features].astype(np.float64, copy=False)
        known, unseen = columns[fold[0]], columns[fold[1]]
        is_loss = isinstance(self.scoring, str) and self.scoring.startswith("neg_")
        risk = np.zeros(len(masks))
        for index in range(first, len(masks), 2):
            stop_if_abandoned()
            mask = masks[index]
            score = held_out_score(
                self.estimator,
                self.scoring,
                self.target,
                fold,
                known[:, mask],
                unseen[:, mask],
            )
            if not np.isfinite(score):
                raise ValueError(
                    f"scoring={self.scoring!r} gave {score} on a fold of {len(unseen)} "
                    "held-out row(s). Use fewer folds, or folds that hold every class."
                )
            risk[index] = -score if is_loss else 1 - score
        return risk
