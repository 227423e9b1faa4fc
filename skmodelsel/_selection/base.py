"""What the estimators that work on a path share."""

from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from sklearn.base import is_classifier, is_regressor
from sklearn.utils import Tags, check_scalar

from skmodelsel._criteria.catalogue import CRITERIA
from skmodelsel._criteria.choice import Choice
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study
from skmodelsel._data.design import canonical
from skmodelsel._data.inputs import read_features
from skmodelsel._data.target import Target, read_classes, read_target, read_values
from skmodelsel._data.training import X_CHECKS, TrainingSet, check_rows
from skmodelsel._estimator import Estimator
from skmodelsel._paths.interface import PathBuilder
from skmodelsel._selection.rows import class_weighted, take_rows, weigh_rows
from skmodelsel._tasks import Runner
from skmodelsel._validation import check_option


class PathEstimator(Estimator):
    """Base of the estimators that store one model from a path."""

    # Groups that reach a search must reach the inner folds too, or they would leak.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}
    path_builder: ClassVar[type[PathBuilder]]

    criterion: str
    cv: Any
    n_jobs: int | None
    random_state: Any
    verbose: int

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags

    def _fit(
        self, X: Any, y: Any, groups: Any, sample_weight: Any
    ) -> tuple[Choice, Target]:
        """Choose a model, and store what every such estimator has."""
        for name in [name for name in self.__dict__ if name.endswith("_")]:
            delattr(self, name)  # another criterion may have left its own
        check_option(self.criterion, "criterion", sorted(CRITERIA))
        settings = Settings.from_parameters(
            self.__dict__, predicts=hasattr(self, "predict")
        )
        study = make_study(self, read_data(self, X, y, groups, sample_weight, self.cv))
        choice = CRITERIA[self.criterion](study, settings)

        self.support_ = np.zeros(study.data.X.shape[1], dtype=np.bool_)
        self.support_[choice.model.features] = True
        self.results_, self.best_index_ = choice.results, choice.best
        self.__dict__.update(
            {f"{name}_": value for name, value in choice.place.items()}
        )
        self.__dict__.update(choice.attributes)
        self._learn_from(study, choice)
        return choice, study.data.target

    def _learn_from(self, study: Study, choice: Choice) -> None:
        """Store anything else that needs the paths."""


def read_data(
    model: PathEstimator, X: Any, y: Any, groups: Any, sample_weight: Any, cv: Any
) -> TrainingSet:
    """Validate an estimator's data, and record X's width and names on it."""
    if isinstance(cv, Real):
        check_scalar(cv, "cv", Integral, min_val=2)
    X = canonical(read_features(model, X, reset=True, **X_CHECKS))
    parameters = model.__dict__
    groups = check_rows(X, y, groups)
    weight_type = parameters.get("weight_type", "precision")
    rows, weights, cv = weigh_rows(X, sample_weight, weight_type, cv)
    if rows is not None:
        X, y = X[rows], take_rows(y, rows)
        groups = None if groups is None else groups[rows]
    target = target_for(model, y, lambda: X, parameters.get("estimator"))
    if parameters.get("class_weight") is not None:
        weights = class_weighted(parameters["class_weight"], target, weights)
    names = parameters.get("feature_names_in_")
    return TrainingSet(X, target, groups, cv, model.random_state, weights, names)


def target_for(model: PathEstimator, y: Any, features: Any, estimator: Any) -> Target:
    """Read y as this estimator does."""
    if is_classifier(model):
        return read_classes(y)
    if is_regressor(model):
        return read_values(y)
    return read_target(y, model.__dict__["target_type"], features, estimator)


def make_study(model: PathEstimator, data: TrainingSet) -> Study:
    """Pair validated data with an estimator's kind of path and its workers."""
    builder = model.path_builder.from_parameters(model.__dict__, data)
    return Study(data, builder, Runner(model.n_jobs, model.verbose))
