"""What the estimators that choose a point on a path share."""

from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import Tags, check_scalar

from skmodelsel._criteria.catalogue import CRITERIA
from skmodelsel._criteria.choice import Choice
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study
from skmodelsel._data.inputs import read_features
from skmodelsel._data.target import Target, read_target
from skmodelsel._data.training import X_CHECKS, TrainingSet, check_rows, densify
from skmodelsel._estimator import Estimator
from skmodelsel._paths.interface import PathBuilder
from skmodelsel._tasks import Runner
from skmodelsel._types import Array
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
        self, X: Any, y: Any, groups: Any, target_type: str
    ) -> tuple[Choice, Target]:
        """Choose a model, and store what every such estimator has."""
        for name in [name for name in self.__dict__ if name.endswith("_")]:
            delattr(self, name)  # another criterion may have left its own
        check_option(self.criterion, "criterion", sorted(CRITERIA))
        settings = Settings.from_parameters(
            self.__dict__, predicts=hasattr(self, "predict")
        )
        X = densify(read_features(self, X, reset=True, **X_CHECKS))
        groups = check_rows(X, y, groups)
        target = read_target(y, target_type, lambda: X, settings.estimator)
        choice = CRITERIA[self.criterion](make_study(self, X, target, groups), settings)

        self.support_ = np.zeros(X.shape[1], dtype=np.bool_)
        self.support_[choice.model.features] = True
        self.results_, self.best_index_ = choice.results, choice.best
        self.__dict__.update(
            {f"{name}_": value for name, value in choice.place.items()}
        )
        self.__dict__.update(choice.attributes)
        return choice, target


def make_study(
    model: PathEstimator, X: Array, target: Target, groups: Array | None
) -> Study:
    """Pair validated data with an estimator's kind of path, folds and workers."""
    if isinstance(model.cv, Real):
        check_scalar(model.cv, "cv", Integral, min_val=2)
    data = TrainingSet(X, target, groups, model.cv, model.random_state)
    builder = model.path_builder.from_parameters(model.__dict__)
    return Study(data, builder, Runner(model.n_jobs, model.verbose))
