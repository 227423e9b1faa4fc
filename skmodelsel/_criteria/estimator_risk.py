"""The risk of any estimator, by any scorer, over a sequence of supports."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import check_scoring, get_scorer
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from skmodelsel._data.folds import Fold
from skmodelsel._data.target import Target
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array

UNBOUNDED_SCORES = ("mutual_info_score", "positive_likelihood_ratio")


def check_model(estimator: Any, scoring: Any) -> None:
    """Raise unless these are one estimator and one scorer, or None."""
    if estimator is not None and not hasattr(estimator, "fit"):
        raise TypeError(f"estimator must have a fit method; got {estimator!r}.")
    if scoring is not None:
        get_scorer(scoring)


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
    weigh: Callable[[Array], Array] | None  # if given, errors are counted by it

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
        scoring = self.scoring
        if self.weigh:
            scoring = partial(_weighted_accuracy, weights=self.weigh(fold[1]))
        risk = np.zeros(len(masks))
        for index in range(first, len(masks), 2):
            stop_if_abandoned()
            mask = masks[index]
            try:
                score = held_out_score(
                    self.estimator,
                    scoring,
                    self.target,
                    fold,
                    known[:, mask],
                    unseen[:, mask],
                )
            except ValueError as error:
                error.add_note(
                    f"MIN was scoring the estimator on {mask.sum()} feature(s). If it"
                    " needs more, raise min_features."
                )
                raise
            if not np.isfinite(score):
                raise ValueError(
                    f"scoring={self.scoring!r} gave {score} on {len(unseen)} held-out"
                    " row(s). Use larger folds, or a score that any row has, such as"
                    " 'accuracy' or 'neg_mean_squared_error'."
                )
            risk[index] = -score if is_loss else 1 - score
        return risk


def _weighted_accuracy(model: Any, X: Array, y: Array, weights: Array) -> float:
    return float(1 - weights @ (model.predict(X) != y))
