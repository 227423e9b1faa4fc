"""The risk of any estimator over a sequence of supports."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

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


def routed(estimator: Any, **metadata: Array | None) -> dict[str, Any]:
    """Return the metadata that an estimator's `fit` asks for, if routing is on."""
    if not get_config()["enable_metadata_routing"]:
        return {}
    given = [name for name, values in metadata.items() if values is not None]
    wanted = get_routing_for_object(estimator).consumes("fit", given)
    return {name: metadata[name] for name in wanted}


def fit_clone(
    estimator: Any,
    X: Array,
    y: Array,
    groups: Array | None,
    weights: Array | None = None,
) -> Any:
    """Fit a copy of an estimator, or a constant if there is no column to fit."""
    if not X.shape[1]:
        estimator = DummyClassifier() if is_classifier(estimator) else DummyRegressor()
    options = routed(estimator, groups=groups, sample_weight=weights)
    if weights is not None and has_fit_parameter(estimator, "sample_weight"):
        options["sample_weight"] = weights
    return clone(estimator).fit(X, y, **options)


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
