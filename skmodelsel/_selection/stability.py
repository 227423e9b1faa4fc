"""Stability selection."""

from dataclasses import replace
from functools import partial
from math import sqrt
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.utils import check_scalar

from skmodelsel._criteria.noise import design_effect
from skmodelsel._criteria.serial import warn_if_serial
from skmodelsel._criteria.study import Study
from skmodelsel._data.penalties import read_penalty_factors
from skmodelsel._descent.significant import significant_features as by_wald
from skmodelsel._estimator import fitting
from skmodelsel._lasso.significant import significant_features
from skmodelsel._paths.interface import Extent
from skmodelsel._selection.any_target import AnyTarget
from skmodelsel._selection.path_selector import Selector
from skmodelsel._tasks import Runner
from skmodelsel._validation import check_real

# For the same bound, a higher threshold lists fewer features, both true and false. With
# few rows for each column, noise seldom repeats, and halves miss true effects.
TALL_THRESHOLD, WIDE_THRESHOLD = 0.9, 0.7
LARGEST_CHANCE = 0.5  # that a half keeps a noise feature


class StabilitySelector(AnyTarget, Selector):
    """Keep the features that the lasso chooses in most halves of the rows.

    The rows are split into complementary halves again and again (Shah and Samworth,
    2013). Each half keeps the features on its lasso path that stand out from the noise,
    by a test that a feature without effect passes with a chance near c. Of p such
    features, on average at most ``p * c**2 / (2 * threshold_ - 1)`` reach the list, and
    c is set to make that ``expected_false``. The list may be empty.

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
    target_type : {"auto", "classes", "continuous", "survival"}, default="auto"
        How to read y. Halves keep the shares of the classes, or of the events.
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
        The share that a stable feature reaches: 0.9 with over two rows for each column,
        and otherwise 0.7.
    target_type_ : {"classes", "continuous", "survival"}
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
            Classes, a continuous target, or survival data.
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
            data = self._read_rows(X, y, groups, sample_weight, "precision", cv=5)
            builder = self._builder(data)
            factors = read_penalty_factors(
                self.penalty_factors, data.X.shape, data.names
            )
            study = Study(data, builder, Runner(self.n_jobs, self.verbose))
            is_tall = data.X.shape[0] > 2 * data.X.shape[1]
            threshold = TALL_THRESHOLD if is_tall else WIDE_THRESHOLD
            test = _chance(study, self.expected_false, threshold), _design_effect(study)
            halves = replace(data, cv=2).folds(-(-self.n_subsamples // 2))
            significant: Any = (
                by_wald if data.target.kind == "survival" else significant_features
            )
            tasks = [
                partial(significant, builder, data, half.train, *test)
                for half in halves
            ]
            kept = np.concatenate(study.runner.run(tasks, "halves"))
            frequency = np.bincount(kept, minlength=data.X.shape[1]) / len(halves)
            frequency[factors == 0] = 1.0
            size = np.count_nonzero(frequency >= threshold, keepdims=True)
            warn_if_serial(study, study.path(Extent(size[0])).first_reaching(size)[0])
        self.selection_frequency_, self.threshold_ = frequency, threshold
        self.support_ = frequency >= threshold
        self.n_features_, self.target_type_ = int(size[0]), data.target.kind
        return self


def _chance(study: Study, expected_false: float, threshold: float) -> float:
    """Return how often a half may keep a feature without effect."""
    first = study.path(Extent(0))
    n_tested = max(first.n_usable - int(first.sizes[0]), 1)
    return min(sqrt(expected_false * (2 * threshold - 1) / n_tested), LARGEST_CHANCE)


def _design_effect(study: Study) -> float:
    """Weights that are not precisions add to the noise, as groups do."""
    data = study.data
    is_uneven = data.clusters is None and data.weights is not None
    return design_effect(study, np.arange(data.X.shape[0]) if is_uneven else None)
