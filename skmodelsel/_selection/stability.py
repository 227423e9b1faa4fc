"""Stability selection."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.utils import check_scalar

from skmodelsel._criteria.study import Study
from skmodelsel._data.penalties import read_penalty_factors
from skmodelsel._data.target import Target, read_target
from skmodelsel._estimator import fitting
from skmodelsel._lasso.builder import LassoBuilder
from skmodelsel._paths.interface import Extent
from skmodelsel._selection.path_selector import Selector
from skmodelsel._tasks import Runner
from skmodelsel._validation import check_real

# Each half keeps as many features as this threshold allows. A lower one would let
# through the noise features that suit the one sample at hand.
THRESHOLD, LEAST_THRESHOLD = 0.9, 0.7


class StabilitySelector(Selector):
    """Keep the features that the lasso chooses in nearly every half of the rows.

    The rows are split into complementary halves again and again (Shah and Samworth,
    2013), and each half keeps the first q features on its lasso path. With p features,
    those kept in a share t of the halves include on average at most
    ``q**2 / (p * (2 * t - 1))`` that have no effect (Meinshausen and Bühlmann, 2010).
    The list may be empty.

    Parameters
    ----------
    expected_false : float, default=1.0
        The most false features to expect in the list.
    n_subsamples : int, default=100
        The number of halves, rounded up to pairs.
    penalty_factors : array-like of shape (n_columns,) or dict, default=None
        As in :class:`LassoPathSelector`. Unpenalised columns are always kept.
    positive : bool, default=False
        Whether only positive effects count.
    standardize : bool, default=True
        Whether the lasso sees columns of unit variance.
    target_type : {"auto", "classes", "continuous"}, default="auto"
        How to read y. Halves keep the classes' shares.
    n_jobs : int, default=None
        Workers for the halves.
    random_state : int, RandomState or None, default=0
        Splits the rows.
    verbose : int, default=0
        Show progress bars if positive.

    Attributes
    ----------
    support_ : ndarray of shape (n_columns,)
        Mask of the stable features.
    n_features_ : int
        Their number.
    selection_frequency_ : ndarray of shape (n_columns,)
        The share of halves that kept each feature.
    threshold_ : float
        The share that a stable feature reaches.
    target_type_ : {"classes", "continuous"}
        How y was read.

    Examples
    --------
    >>> from sklearn.datasets import make_regression
    >>> from skmodelsel import StabilitySelector
    >>> X, y = make_regression(150, 500, n_informative=3, shuffle=False, random_state=0)
    >>> StabilitySelector().fit(X, y).get_support(indices=True).tolist()
    [0, 1, 2]
    """

    def __init__(
        self,
        expected_false: float = 1.0,
        *,
        n_subsamples: int = 100,
        penalty_factors: Any = None,
        positive: bool = False,
        standardize: bool = True,
        target_type: str = "auto",
        n_jobs: int | None = None,
        random_state: Any = 0,
        verbose: int = 0,
    ) -> None:
        self.expected_false = expected_false
        self.n_subsamples = n_subsamples
        self.penalty_factors = penalty_factors
        self.positive = positive
        self.standardize = standardize
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(
        self, X: Any, y: Any, *, groups: Any = None, sample_weight: Any = None
    ) -> Self:
        """Count how often each feature is chosen.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            Training data.
        y : array-like of shape (n_samples,)
            Classes or a continuous target.
        groups : array-like of shape (n_samples,), default=None
            Rows that share a label stay in one half.
        sample_weight : array-like of shape (n_samples,), default=None
            Each row's weight. Zero drops the row.

        Returns
        -------
        self
            The fitted estimator.
        """
        check_real(self.expected_false, "expected_false", positive=True)
        check_scalar(self.n_subsamples, "n_subsamples", Integral, min_val=2)
        with fitting(self):
            data = self._read_rows(X, y, groups, sample_weight, "precision", cv=2)
            factors = read_penalty_factors(
                self.penalty_factors, data.X.shape, data.names
            )
            builder = LassoBuilder(self.standardize, self.positive, factors)
            study = Study(data, builder, Runner(self.n_jobs, self.verbose))
            whole = study.path(Extent(0))
            n_free, n_rows = int(whole.sizes[0]), data.X.shape[0]
            n_rivals = max(whole.n_usable - n_free, 1)
            budget = self.expected_false * n_rivals
            # A half must not keep every feature, or all that its rows can hold.
            most = min(np.sqrt(budget * (2 * THRESHOLD - 1)), n_rivals / 2, n_rows / 3)
            size = max(int(most), 1)
            halves = data.folds(-(-self.n_subsamples // 2))
            counts = np.zeros(data.X.shape[1])
            for batch in study.paths(Extent(n_free + size), halves)[1]:
                for _, path in batch:
                    reached = path.sizes[path.sizes <= n_free + size][-1:]
                    counts[path.supports(path.first_reaching(reached))[0]] += 1
        self.selection_frequency_ = counts / len(halves)
        self.threshold_ = max((1 + size**2 / budget) / 2, LEAST_THRESHOLD)
        self.support_ = self.selection_frequency_ >= self.threshold_
        self.support_[whole.model(whole.knots[0]).features] = True
        self.n_features_, self.target_type_ = int(self.support_.sum()), data.target.kind
        return self

    def _read_target(self, y: Any, features: Callable[[], Any]) -> Target:
        return read_target(y, self.target_type, features)
