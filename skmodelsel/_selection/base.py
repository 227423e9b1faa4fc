"""What the estimators that store one model from a path share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from skmodelsel._criteria.catalogue import CRITERIA
from skmodelsel._criteria.choice import Choice
from skmodelsel._criteria.serial import warn_if_serial
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study
from skmodelsel._data.training import TrainingSet
from skmodelsel._paths.interface import PathBuilder
from skmodelsel._selection.record import measure_columns
from skmodelsel._selection.table_estimator import TableEstimator
from skmodelsel._tasks import Runner
from skmodelsel._validation import check_option


class PathEstimator(TableEstimator):
    """Base of the estimators that let a criterion choose on a path."""

    criterion: str
    size_penalty: float | Callable[[int], float]
    cv: Any
    estimator: Any
    scoring: Any
    refit_path: bool
    early_stopping: bool
    weight_type: str
    min_features: int
    max_features: int | None
    n_jobs: int | None
    verbose: int

    def _builder(self, data: TrainingSet) -> PathBuilder:
        """Return the estimator's kind of path."""
        raise NotImplementedError

    def _settings(self) -> Settings:
        return Settings(
            predicts=hasattr(self, "predict"),
            min_features=self.min_features,
            max_features=self.max_features,
            size_penalty=self.size_penalty,
            estimator=self.estimator,
            scoring=self.scoring,
            refit_path=self.refit_path,
            early_stopping=self.early_stopping,
        )

    def _read_data(
        self, X: Any, y: Any, groups: Any, sample_weight: Any
    ) -> TrainingSet:
        return self._read_rows(X, y, groups, sample_weight, self.weight_type, self.cv)

    def _study(self, data: TrainingSet) -> Study:
        return Study(data, self._builder(data), Runner(self.n_jobs, self.verbose))

    def _fit(
        self, X: Any, y: Any, groups: Any, sample_weight: Any
    ) -> tuple[Choice, Study]:
        """Choose a model, and store what every such estimator has."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)  # another criterion may have left its own
        check_option(self.criterion, "criterion", sorted(CRITERIA))
        settings = self._settings()
        study = self._study(self._read_data(X, y, groups, sample_weight))
        choice = CRITERIA[self.criterion](study, settings)
        warn_if_serial(study, choice.position)

        self.support_ = np.zeros(study.data.X.shape[1], dtype=np.bool_)
        self.support_[choice.model.features] = True
        self.n_features_ = choice.place["n_features"]
        self.results_, self.best_index_ = choice.results, choice.best
        if "alpha" in choice.place:
            self.alpha_, self.l1_norm_ = choice.place["alpha"], choice.place["l1_norm"]
        if choice.noise_variance is not None:
            self.noise_variance_ = choice.noise_variance
        if choice.fold_models:
            kept = np.concatenate([model.features for _, model in choice.fold_models])
            counts = np.bincount(kept, minlength=len(self.support_))
            self.selection_frequency_ = counts / len(choice.fold_models)
        self._columns = measure_columns(study.data, self.support_.nonzero()[0])
        self._loss_name = study.builder.loss.name
        return choice, study

    def _added_attributes(self, state: dict[str, Any]) -> dict[str, Any]:
        unknown = np.full((2, state.get("n_features_", 0)), np.nan)
        frequency = np.full(state["n_features_in_"], np.nan)
        added = {"_columns": unknown, "_loss_name": "loss", "_record": None}
        has_folds = "risk" in state.get("results_", ())
        return added | ({"selection_frequency_": frequency} if has_folds else {})
