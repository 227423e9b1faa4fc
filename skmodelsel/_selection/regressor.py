"""The lasso as a regressor."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils.validation import check_is_fitted

from skmodelsel._criteria.settings import Settings
from skmodelsel._data.inputs import read_features
from skmodelsel._data.target import Target, read_counts, read_values
from skmodelsel._data.training import TrainingSet
from skmodelsel._data.weights import check_weights
from skmodelsel._descent.path import DescentBuilder
from skmodelsel._descent.tracer import Penalty
from skmodelsel._estimator import fitting
from skmodelsel._lasso.builder import LassoBuilder
from skmodelsel._losses.poisson import PoissonLoss, from_logs
from skmodelsel._losses.squared import SquaredLoss
from skmodelsel._paths.interface import PathBuilder
from skmodelsel._paths.loss import Loss
from skmodelsel._selection.intervals import Spread, margins, measure_spread
from skmodelsel._selection.model import LassoModel
from skmodelsel._types import Array
from skmodelsel._validation import check_confidence, check_option

LOSSES: dict[str, type[Loss]] = {"squared_error": SquaredLoss, "poisson": PoissonLoss}


class LassoPathRegressor(RegressorMixin, LassoModel):
    """The lasso at the alpha that a criterion chooses, for tall or wide data.

    The parameters are those of :class:`LassoPathSelector`, except that y is always
    continuous, ``criterion`` is "cv", and ``min_features`` is 0, so the intercept alone
    may win. With no ``estimator``, MIN measures the lasso's own predictions, and
    ``n_neighbors`` has no effect. It has the selector's fitted attributes too, apart
    from ``target_type_``.

    Parameters
    ----------
    loss : {"squared_error", "poisson"}, default="squared_error"
        "poisson" is for counts, with a log link. For an exposure, let y be the rate and
        pass the exposure as ``sample_weight``. ``noise_variance`` is then a count's
        variance over its mean.
    l1_ratio : float, default=1.0
        Below 1, the share of the penalty that is not a ridge, as in ``ElasticNet``.
        That keeps correlated features together.

    Attributes
    ----------
    coef_ : ndarray of shape (n_columns,)
        Coefficients in the input's units.
    intercept_ : float
        The constant term.

    Examples
    --------
    >>> from sklearn.datasets import make_regression
    >>> from skmodelsel import LassoPathRegressor
    >>> X, y = make_regression(60, 500, n_informative=3, noise=1, random_state=0)
    >>> model = LassoPathRegressor("ebic").fit(X, y)
    >>> model.score(X, y) > 0.99
    True
    """

    def __init__(
        self,
        criterion: str = "cv",
        *,
        loss: str = "squared_error",
        l1_ratio: float = 1.0,
        size_penalty: float | Callable[[int], float] = 0.001,
        n_neighbors: int = 5,
        cv: Any = 5,
        estimator: Any = None,
        scoring: Any = None,
        refit_path: bool = True,
        early_stopping: bool = True,
        noise_variance: float | None = None,
        standardize: bool = True,
        penalty_factors: Any = None,
        positive: bool = False,
        weight_type: str = "precision",
        min_features: int = 0,
        max_features: int | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
        verbose: int = 0,
    ) -> None:
        self.criterion = criterion
        self.loss = loss
        self.l1_ratio = l1_ratio
        self.size_penalty = size_penalty
        self.n_neighbors = n_neighbors
        self.cv = cv
        self.estimator = estimator
        self.scoring = scoring
        self.refit_path = refit_path
        self.early_stopping = early_stopping
        self.noise_variance = noise_variance
        self.standardize = standardize
        self.penalty_factors = penalty_factors
        self.positive = positive
        self.weight_type = weight_type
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
            The target.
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
            self._is_log = self.loss == "poisson"
            spread = measure_spread(study, choice, self._is_log)
            self._spread: tuple[Any, ...] | None = (*spread,)
            self._typical_weight = study.data.weight_unit
        model = choice.model
        self.coef_ = np.zeros(self.n_features_in_)
        self.coef_[model.features] = model.coef[0]
        self.intercept_ = float(model.intercept[0])
        return self

    def predict(self, X: Any) -> Array:
        """Return ``X @ coef_ + intercept_``, or for counts its exponential.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            New data.

        Returns
        -------
        ndarray of shape (n_samples,)
            Predictions.
        """
        return self._predict(self._read(X))

    def predict_interval(
        self, X: Any, confidence: float = 0.95, sample_weight: Any = None
    ) -> Array:
        """Return intervals for new observations, from held-out residuals.

        They widen as a row's chosen features leave the bulk of the training rows.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            New data.
        confidence : float, default=0.95
            The nominal coverage.
        sample_weight : float or array-like of shape (n_samples,), default=None
            The precisions or exposures of the new rows, in the units of those given to
            ``fit``. By default, each is as uncertain as a training row drawn at random.

        Returns
        -------
        ndarray of shape (n_samples, 2)
            Lower and upper bounds.
        """
        check_confidence(confidence)
        X = self._read(X)
        predictions = self._predict(X)
        if self._spread is None:
            raise ValueError("This model was stored without residuals. Fit it again.")
        if sample_weight is not None:
            sample_weight = check_weights(sample_weight, len(predictions))
            sample_weight = sample_weight.clip(1e-300) / self._typical_weight
        half = margins(Spread(*self._spread), X, predictions, sample_weight, confidence)
        bounds = np.column_stack([predictions - half, predictions + half])
        return bounds.clip(0) if self._is_log else bounds

    def _read(self, X: Any) -> Any:
        check_is_fitted(self, "coef_")
        checks = {"accept_sparse": ["csr", "csc"], "ensure_all_finite": False}
        return read_features(self, X, reset=False, **checks)

    def _predict(self, X: Any) -> Array:
        with np.errstate(invalid="ignore"):
            predictions: Array = X @ self.coef_ + self.intercept_
        # NaN and infinity spoil even a product with zero, which saves a pass over X.
        if not np.isfinite(predictions).all():
            assert_all_finite(X, input_name="X")
        return from_logs(predictions) if self._is_log else predictions

    def _read_target(self, y: Any, features: Callable[[], Any]) -> Target:
        check_option(self.loss, "loss", LOSSES)
        return read_counts(y) if self.loss == "poisson" else read_values(y)

    def _builder(self, data: TrainingSet) -> PathBuilder:
        factors = self._factors(data)
        penalty = Penalty(factors, self.l1_ratio, self.positive)
        if self.loss == "squared_error" and self.l1_ratio == 1:
            return LassoBuilder(self.standardize, self.positive, factors)
        return DescentBuilder(LOSSES[self.loss], self.standardize, penalty)

    def _settings(self) -> Settings:
        return replace(
            super()._settings(),
            n_neighbors=self.n_neighbors,
            noise_variance=self.noise_variance,
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.loss == "poisson"
        return tags

    def _added_attributes(self, state: dict[str, Any]) -> dict[str, Any]:
        sizes = state.get("_residual_sizes")  # of intervals that all had one width
        no_leverage = np.arange(0), np.empty(0), np.empty((0, 0)), 0.0
        spread = None if sizes is None else (sizes, sizes, no_leverage)
        added = {"_spread": spread, "_typical_weight": 1.0, "_is_log": False}
        return super()._added_attributes(state) | added
