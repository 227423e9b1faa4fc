"""The logistic lasso as a classifier."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from skmodelsel._data.inputs import read_features
from skmodelsel._data.rows import class_weighted
from skmodelsel._data.target import Target, read_classes
from skmodelsel._data.training import TrainingSet
from skmodelsel._descent.path import DescentBuilder
from skmodelsel._descent.tracer import Penalty
from skmodelsel._estimator import fitting
from skmodelsel._losses.logistic import LogisticLoss
from skmodelsel._paths.linear import LogisticModel
from skmodelsel._selection.model import LassoModel
from skmodelsel._types import Array


class LassoPathClassifier(ClassifierMixin, LassoModel):
    """The logistic lasso at the alpha that a criterion chooses.

    With more than two classes it is multinomial, and a feature enters for all classes
    at once, which keeps the list short. The candidates are 25 alphas per decade. "cv"
    minimises the held-out log-loss, and "min" counts the model's own errors.

    The parameters and fitted attributes are those of :class:`LassoPathRegressor`,
    without ``loss``, ``n_neighbors``, ``noise_variance`` and ``positive``, and with
    these.

    Parameters
    ----------
    criterion : {"cv", "cv_1se", "min", "aic", "aicc", "bic", "ebic"}, default="cv"
        The information criteria use the model's likelihood.
    class_weight : dict or "balanced", default=None
        Multiplies the weights of each class's rows.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The sorted labels.
    coef_ : ndarray of shape (1, n_columns) or (n_classes, n_columns)
        Coefficients in the input's units.
    intercept_ : ndarray of shape (1,) or (n_classes,)
        The constant terms.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from skmodelsel import LassoPathClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> LassoPathClassifier().fit(X, y).predict_proba(X[:1]).round(2)
    array([[1., 0., 0.]])
    """

    def __init__(
        self,
        criterion: str = "cv",
        *,
        l1_ratio: float = 1.0,
        class_weight: Any = None,
        penalty_factors: Any = None,
        weight_type: str = "precision",
        size_penalty: float | Callable[[int], float] = 0.001,
        cv: Any = 5,
        estimator: Any = None,
        scoring: Any = None,
        refit_path: bool = True,
        early_stopping: bool = True,
        standardize: bool = True,
        min_features: int = 0,
        max_features: int | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
        verbose: int = 0,
    ) -> None:
        self.criterion = criterion
        self.l1_ratio = l1_ratio
        self.class_weight = class_weight
        self.penalty_factors = penalty_factors
        self.weight_type = weight_type
        self.size_penalty = size_penalty
        self.cv = cv
        self.estimator = estimator
        self.scoring = scoring
        self.refit_path = refit_path
        self.early_stopping = early_stopping
        self.standardize = standardize
        self.min_features = min_features
        self.max_features = max_features
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(
        self, X: Any, y: Any, *, groups: Any = None, sample_weight: Any = None
    ) -> Self:
        """Compute the path and choose a model on it.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            Training data.
        y : array-like of shape (n_samples,)
            The classes.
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
        self.classes_, model = np.unique(study.data.target.labels), choice.model
        self.coef_ = np.zeros((len(model.coef), self.n_features_in_))
        self.coef_[:, model.features], self.intercept_ = model.coef, model.intercept
        return self

    def decision_function(self, X: Any) -> Array:
        """Return the log-odds of the second class or, for more, a score for each.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            New data.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_classes)
            ``X @ coef_.T + intercept_``.
        """
        return self._model().decision_function(self._read(X))

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each class.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            New data.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            In the order of ``classes_``.
        """
        return self._model().predict_proba(self._read(X))

    def predict_log_proba(self, X: Any) -> Array:
        """Return the logs of the probabilities, even of those that round to zero.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            New data.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            In the order of ``classes_``.
        """
        return self._model().predict_log_proba(self._read(X))

    def predict(self, X: Any) -> Array:
        """Return the likeliest class.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            New data.

        Returns
        -------
        ndarray of shape (n_samples,)
            Labels from ``classes_``.
        """
        return self._model().predict(self._read(X))

    def _read_target(self, y: Any, features: Callable[[], Any]) -> Target:
        return read_classes(y)

    def _read_data(
        self, X: Any, y: Any, groups: Any, sample_weight: Any
    ) -> TrainingSet:
        data = super()._read_data(X, y, groups, sample_weight)
        if self.class_weight is None:
            return data
        weights = class_weighted(self.class_weight, data.target, data.weights)
        return replace(data, weights=weights)

    def _builder(self, data: TrainingSet) -> DescentBuilder:
        factors = self._factors(data)
        penalty = Penalty(factors, self.l1_ratio)
        return DescentBuilder(LogisticLoss, self.standardize, penalty)

    def _model(self) -> LogisticModel:
        check_is_fitted(self, "coef_")
        used = np.flatnonzero(self.coef_.any(axis=0))
        return LogisticModel(used, self.coef_[:, used], self.intercept_, self.classes_)

    def _read(self, X: Any) -> Any:
        return read_features(self, X, reset=False, accept_sparse=["csr", "csc"])
