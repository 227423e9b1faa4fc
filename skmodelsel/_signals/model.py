"""What the classifier and the regressor share: features in, scores out."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import check_scalar

from skmodelsel._data.inputs import check_index
from skmodelsel._data.target import Target
from skmodelsel._data.training import check_rows
from skmodelsel._signals.bank import measure_bank
from skmodelsel._signals.base import SignalEstimator
from skmodelsel._signals.heads import Head
from skmodelsel._signals.search import Selection, choose_features
from skmodelsel._signals.squashing import squash
from skmodelsel._tasks import Runner
from skmodelsel._types import Array, Table


class SignalModel(SignalEstimator):
    """Base of the estimators that predict from a few chosen signal features."""

    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    min_features: int
    max_features: int
    cv: Any
    n_jobs: int | None
    random_state: Any
    verbose: int

    def _select(
        self, X: Any, y: Any, groups: Any, read: Callable[[Any], Target]
    ) -> tuple[Selection, Target]:
        check_scalar(self.min_features, "min_features", Integral, min_val=1)
        check_scalar(self.max_features, "max_features", Integral, min_val=1)
        check_index(X, y=y, groups=groups)
        recordings = self._read_first(X)
        groups = check_rows(recordings.lengths, y, groups)
        target, runner = read(y), Runner(self.n_jobs, self.verbose)
        chosen = choose_features(
            recordings,
            target,
            groups,
            runner,
            least=self.min_features,
            most=self.max_features,
            cv=self.cv,
            random_state=self.random_state,
        )
        self._keep(chosen.bank)
        self._squashing, self.n_features_ = chosen.squashing, len(chosen.frequency)
        self.results_, self.best_index_ = chosen.results, chosen.best
        self.selection_frequency_ = chosen.frequency
        return chosen, target

    def _keep_head(self, head: Head) -> None:
        self._head, n_points = (*head,), len(head.landmarks)
        slopes = head.mean_slopes(head.landmarks, np.full(n_points, 1 / n_points))
        self.weights_ = slopes.T
        sizes = np.abs(slopes).sum(axis=1)
        self.feature_importances_ = sizes / (sizes.sum() or 1.0)

    def _measure(self, X: Any) -> Array:
        recordings = self._read_new(X)
        return measure_bank(self._bank, recordings, Runner(self.n_jobs))

    def _scores(self, X: Any) -> Array:
        features = self._measure(X)
        return Head(*self._head).scores(squash(features, self._squashing))

    def _explain(self, signal: Any, weights: Array) -> Table:
        """Split a weighted sum of one signal's scores among the features."""
        [values], head = self._measure([signal]), Head(*self._head)
        contributions = head.contributions(squash(values, self._squashing)) @ weights
        baseline = head.scores(np.zeros((1, len(values)))) @ weights
        order, features = np.argsort(-np.abs(contributions)), self.describe_features()
        words = "the score of a signal whose features are all average"
        return {
            "name": np.append(features["name"][order], "baseline"),
            "contribution": np.append(contributions[order], baseline),
            "value": np.append(values[order], np.nan),
            "typical": np.append(self._squashing[0, order], np.nan),
            "description": np.append(features["description"][order], words),
        }
