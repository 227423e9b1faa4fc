"""What the selectors share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from skmodelsel._criteria.settings import Settings
from skmodelsel._data.inputs import numeric
from skmodelsel._data.target import Target, read_target
from skmodelsel._estimator import fitting
from skmodelsel._paths.linear import as_predictor
from skmodelsel._selection.base import PathEstimator
from skmodelsel._selection.table_estimator import TableEstimator
from skmodelsel._types import Array


class Selector(SelectorMixin, TableEstimator):
    """Base of the transformers that keep some columns."""

    support_: Array

    def transform(self, X: Any) -> Any:
        """Keep the chosen columns.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            New data.

        Returns
        -------
        array-like of shape (n_samples, n_chosen)
            Those columns, unchanged.
        """
        return super().transform(numeric(X, "X"))

    def _get_support_mask(self) -> Array:
        check_is_fitted(self, "support_")
        return self.support_.copy()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class PathSelector(Selector, PathEstimator):
    """Base of those that keep the features of one model on a path."""

    n_neighbors: int
    noise_variance: float | None
    target_type: str

    def fit(
        self, X: Any, y: Any, *, groups: Any = None, sample_weight: Any = None
    ) -> Self:
        """Compute the path and choose a model on it.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            Training data.
        y : array-like of shape (n_samples,)
            Classes or a continuous target.
        groups : array-like of shape (n_samples,), default=None
            Rows that share a label stay in one fold, and do not count as independent.
        sample_weight : array-like of shape (n_samples,), default=None
            Each row's weight; see ``weight_type``. Zero drops the row.

        Returns
        -------
        self
            The fitted estimator.
        """
        with fitting(self):
            choice, study = self._fit(X, y, groups, sample_weight)
        target = study.data.target
        model = as_predictor(choice.model, target)
        self.target_type_, self.classes_ = target.kind, getattr(model, "classes_", None)
        self.weights_ = model.coef[:, model.features.argsort()]
        return self

    def _read_target(self, y: Any, features: Callable[[], Any]) -> Target:
        return read_target(y, self.target_type, features, self.estimator)

    def _settings(self) -> Settings:
        return replace(
            super()._settings(),
            n_neighbors=self.n_neighbors,
            noise_variance=self.noise_variance,
        )

    def _added_attributes(self, state: dict[str, Any]) -> dict[str, Any]:
        unknown = np.full((1, state.get("n_features_", 0)), np.nan)
        return super()._added_attributes(state) | {
            "classes_": None,
            "weights_": unknown,
        }
