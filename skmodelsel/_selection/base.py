"""What the selector and the regressor share: parameters, fitting and results."""

from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from sklearn.base import is_classifier
from sklearn.utils import Tags, check_scalar

from skmodelsel._criteria.choice import Choice
from skmodelsel._criteria.estimator_risk import (
    EstimatorRisk,
    check_model,
    neighbors_for,
)
from skmodelsel._criteria.information import choose_by_information
from skmodelsel._criteria.minimum_risk import MinimumRisk, Risk
from skmodelsel._criteria.neighbor_risk import NeighborRisk
from skmodelsel._criteria.noise import estimate_noise_variance
from skmodelsel._criteria.study import Problem
from skmodelsel._data.folds import class_balancer, make_folds
from skmodelsel._data.inputs import read_features
from skmodelsel._data.target import read_target
from skmodelsel._data.training import X_CHECKS, check_rows, densify
from skmodelsel._estimator import Estimator
from skmodelsel._tasks import Runner
from skmodelsel._validation import check_option, check_real

CRITERIA = ("aic", "aicc", "bic", "ebic", "min")


class LassoPathEstimator(Estimator):
    """Base of the estimators that choose a point on the lasso path."""

    # Groups that reach a search must reach the inner folds too, or they would leak.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    criterion: str
    size_penalty: Any
    n_neighbors: int
    cv: Any
    estimator: Any
    scoring: Any
    refit_path: bool
    early_stopping: bool
    noise_variance: float | None
    standardize: bool
    min_features: int
    max_features: int | None
    n_jobs: int | None
    random_state: Any
    verbose: int

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags

    def _fit(self, problem: Problem) -> Choice:
        choice = self._choose(problem)
        self.support_ = np.zeros(problem.X.shape[1], dtype=np.bool_)
        self.support_[choice.features] = True
        self.results_ = choice.results
        self.best_index_ = choice.best
        self.n_features_ = int(choice.results["n_features"][choice.best])
        self.alpha_ = float(choice.results["alpha"][choice.best])
        self.l1_norm_ = float(choice.results["l1_norm"][choice.best])
        for name in ("noise_variance", "selection_frequency"):
            self.__dict__.pop(f"{name}_", None)  # from a fit with another criterion
            if getattr(choice, name) is not None:
                setattr(self, f"{name}_", getattr(choice, name))
        return choice

    def _check_parameters(self) -> None:
        check_option(self.criterion, "criterion", CRITERIA)
        for name in ("refit_path", "early_stopping", "standardize"):
            check_scalar(getattr(self, name), name, (bool, np.bool_))
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=1)
        check_scalar(self.min_features, "min_features", Integral, min_val=0)
        if self.max_features is not None:
            check_scalar(self.max_features, "max_features", Integral, min_val=1)
            check_scalar(
                self.min_features, "min_features", Integral, max_val=self.max_features
            )
        if isinstance(self.cv, Real):
            check_scalar(self.cv, "cv", Integral, min_val=2)
        check_model(self.estimator, self.scoring)
        if not callable(self.size_penalty):
            check_real(self.size_penalty, "size_penalty")
        if self.noise_variance is not None:
            check_real(self.noise_variance, "noise_variance", positive=True)

    def _pose(self, X: Any, y: Any, groups: Any, target_type: str) -> Problem:
        self._check_parameters()
        X = densify(read_features(self, X, reset=True, **X_CHECKS))
        groups = check_rows(X, y, groups)
        target = read_target(y, target_type, self.estimator)
        split = partial(make_folds, self.cv, X, target, groups, self.random_state)
        return Problem(
            X, target, self.standardize, split, Runner(self.n_jobs, self.verbose)
        )

    def _choose(self, problem: Problem) -> Choice:
        least = int(self.min_features)
        most = None if self.max_features is None else int(self.max_features)
        if self.criterion == "min":
            risk = self._risk(problem)
            settings = MinimumRisk(
                risk,
                self.size_penalty,
                self.refit_path,
                self.early_stopping,
                least,
                most,
            )
            return settings.choose(problem)
        variance = None
        if self.criterion != "aicc":
            variance = self.noise_variance or estimate_noise_variance(problem)
        return choose_by_information(problem, self.criterion, variance, least, most)

    def _risk(self, problem: Problem) -> Risk:
        X, target, estimator = problem.X, problem.target, self.estimator
        weigh = None
        neighbor_scorings: list[str | None] = [None]
        if target.codes is not None:
            neighbor_scorings += ["accuracy", "balanced_accuracy"]
            if self.scoring == "balanced_accuracy":
                weigh = class_balancer(target.codes, problem.folds)
        if estimator is None:
            if self.scoring in neighbor_scorings:
                return NeighborRisk(X, target, int(self.n_neighbors), weigh)
            estimator = neighbors_for(target, self.n_neighbors)
        elif is_classifier(estimator) and target.kind == "continuous":
            raise ValueError(
                "estimator is a classifier, but y was read as continuous. Pass a "
                "regressor, or give LassoPathSelector target_type='classes'."
            )
        return EstimatorRisk(X, target, estimator, self.scoring, weigh)
