"""The Cox lasso as an estimator."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.utils import check_consistent_length
from sklearn.utils.validation import check_is_fitted

from skmodelsel._data.design import dense_part
from skmodelsel._data.inputs import numeric, read_features
from skmodelsel._data.survival import read_outcomes, read_survival
from skmodelsel._data.target import Target
from skmodelsel._data.training import TrainingSet
from skmodelsel._data.weights import check_weights
from skmodelsel._descent.path import DescentBuilder
from skmodelsel._descent.tracer import Penalty
from skmodelsel._estimator import fitting
from skmodelsel._losses.concordance import concordance, require_pairs
from skmodelsel._losses.cox import CoxLoss
from skmodelsel._selection.model import LassoModel
from skmodelsel._types import Array


class LassoPathSurvival(LassoModel):
    """Cox's proportional hazards, with a lasso at the alpha that a criterion chooses.

    The parameters and fitted attributes are those of :class:`LassoPathClassifier`,
    without ``class_weight``, ``classes_`` and ``intercept_``, and with these.

    Parameters
    ----------
    criterion : {"cv", "cv_1se", "min", "aic", "aicc", "bic", "ebic"}, default="cv"
        "cv" minimises the held-out partial likelihood's deviance, and "min" the share
        of pairs in the wrong order. The information criteria count events, not rows.

    Attributes
    ----------
    coef_ : ndarray of shape (n_columns,)
        The log of the hazard ratio for one unit of each column.
    event_times_ : ndarray of shape (n_times,)
        The distinct times of the training events, at which survival curves step down.

    Examples
    --------
    >>> import numpy as np
    >>> from skmodelsel import LassoPathSurvival
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(200, 30))
    >>> times = rng.exponential(np.exp(-X[:, 0]))
    >>> y = np.rec.fromarrays([times < 2, times.clip(max=2)])
    >>> model = LassoPathSurvival("bic").fit(X, y)
    >>> model.support_.nonzero()[0].tolist(), model.predict_survival(X, [1, 2]).shape
    ([0], (200, 2))
    """

    def __init__(
        self,
        criterion: str = "cv",
        *,
        l1_ratio: float = 1.0,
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
        y : structured array of shape (n_samples,), or table of shape (n_samples, 2)
            Whether each row had its event, as booleans, and the time of that event or
            of the end of follow-up; in either order.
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
            data, model = study.data, choice.model
            loss = CoxLoss(data.target, data.weights_of(None))
            self._log_hazards = loss.log_hazards(model.outputs(data.X).T)
        self.event_times_, self.coef_ = loss.times, np.zeros(self.n_features_in_)
        self.coef_[model.features] = model.coef[0]
        return self

    def predict(self, X: Any) -> Array:
        """Return ``X @ coef_``, the log of the relative hazard.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            New data.

        Returns
        -------
        ndarray of shape (n_samples,)
            Larger where the event is expected sooner.
        """
        check_is_fitted(self, "coef_")
        X = read_features(self, X, reset=False, accept_sparse=["csr", "csc"])
        used = self.coef_.nonzero()[0]
        # Row by row, so that equal rows get exactly equal hazards, and tie.
        scores: Array = (dense_part(X, None, used) * self.coef_[used]).sum(axis=1)
        return scores

    def predict_survival(self, X: Any, times: Any) -> Array:
        """Return the chance of no event up to each time, by Breslow's baseline.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            New data.
        times : array-like of shape (n_times,)
            In the units of y. Curves are flat after the last training event.

        Returns
        -------
        ndarray of shape (n_samples, n_times)
            Probabilities.
        """
        scores = self.predict(X)
        times = np.asarray(numeric(times, "times"), dtype=np.float64).ravel()
        if np.isnan(times).any():
            raise ValueError("times has missing values (NaN).")
        n_passed = self.event_times_.searchsorted(times, "right")
        logs = scores[:, None] + np.append(-np.inf, self._log_hazards)[n_passed]
        with np.errstate(over="ignore", under="ignore"):
            chances: Array = np.exp(-np.exp(logs))
        return chances

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return Harrell's concordance: 1 for the right order, and 0.5 by chance.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            New data.
        y : structured array of shape (n_samples,), or table of shape (n_samples, 2)
            Events and times, as in ``fit``.
        sample_weight : array-like of shape (n_samples,), default=None
            A pair of rows counts by the product of their weights.

        Returns
        -------
        float
            The share of comparable pairs in which the earlier event has the higher
            hazard. Equal hazards count half.
        """
        risks, outcomes = self.predict(X), read_outcomes(y)
        check_consistent_length(risks, outcomes)
        require_pairs(outcomes)
        weights = 1.0 if sample_weight is None else sample_weight
        return concordance(outcomes, risks, check_weights(weights, len(risks)))

    def _read_target(self, y: Any, features: Callable[[], Any]) -> Target:
        return read_survival(y)

    def _builder(self, data: TrainingSet) -> DescentBuilder:
        factors = self._factors(data)
        penalty = Penalty(factors, self.l1_ratio)
        return DescentBuilder(CoxLoss, self.standardize, penalty)
