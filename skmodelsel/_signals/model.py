"""What the classifier and the regressor share: features in, scores out."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar, NamedTuple

import numpy as np
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from skmodelsel._data.inputs import check_index
from skmodelsel._data.rows import renumbered, take_rows
from skmodelsel._data.target import Target
from skmodelsel._data.training import TrainingSet, check_rows
from skmodelsel._data.weights import check_weights
from skmodelsel._signals.bank import measure_bank
from skmodelsel._signals.base import SignalEstimator
from skmodelsel._signals.extrapolation import Line
from skmodelsel._signals.frames import refuse_long_table
from skmodelsel._signals.heads import Head
from skmodelsel._signals.overlaps import merge_copies, separate_overlaps
from skmodelsel._signals.reading import as_one_signal
from skmodelsel._signals.recordings import Recordings
from skmodelsel._signals.selection import Selection, choose_features
from skmodelsel._signals.squashing import fill_absent, squash
from skmodelsel._signals.summary import summarise
from skmodelsel._signals.typicality import Yardstick, measure_outlines
from skmodelsel._tasks import Runner
from skmodelsel._types import Array, Table


class Rows(NamedTuple):
    """What is known of the training signals, apart from their features."""

    target: Target
    weights: Array
    units: Array  # a label for each, shared by those that are not independent


class SignalModel(SignalEstimator):
    """Base of the estimators that predict from a few chosen signal features."""

    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    min_features: int
    max_features: int
    cv: Any
    n_jobs: int | None
    random_state: Any
    verbose: int
    _line: tuple[Array, ...] | None

    def typicality(self, X: Any) -> Array:
        """Say how ordinary each signal is, beside those seen in ``fit``.

        A prediction for a signal below about 0.01 is a guess: look for wrong units, a
        dead sensor or a new kind of signal.

        Parameters
        ----------
        X : array-like or list
            Signals, as in ``fit``.

        Returns
        -------
        ndarray of shape (n,)
            The share of held-out training signals that are at least as odd.
        """
        recordings = self._read_new(X)
        if self._yardstick is None:
            raise ValueError("This model was stored without typicality. Fit it again.")
        squashed, _ = self._squash(self._measure(recordings))
        return Yardstick(*self._yardstick).shares(
            measure_outlines(recordings), squashed, Head(*self._head).landmarks
        )

    def summary(self) -> str:
        """Report the held-out error, where importance lies, and the top features.

        Returns
        -------
        str
            Plain text, for ``print``.
        """
        check_is_fitted(self, "weights_")
        if self._record is None:
            raise ValueError("This model was stored without a summary. Fit it again.")
        return summarise(self, self._record, self._channel_labels())

    def _keep_record(
        self, values: Array, groups: dict[str, Array], held_out: str
    ) -> None:
        """Note each feature's median in some groups of rows, and the held-out error."""
        values = np.where(np.isnan(values), self._squashing[0], values)
        self._record: dict[str, Any] | None = {
            "n_signals": len(values),
            "held_out": held_out,
            "groups": list(groups),
            "typical": np.array(
                [np.median(values[rows], 0) for rows in groups.values()]
            ),
        }

    def _select(
        self,
        X: Any,
        y: Any,
        groups: Any,
        sample_weight: Any,
        read: Callable[[Any], Target],
    ) -> tuple[Selection, Rows]:
        check_scalar(self.min_features, "min_features", Integral, min_val=1)
        check_scalar(self.max_features, "max_features", Integral, min_val=1)
        check_index(X, y=y, groups=groups, sample_weight=sample_weight)
        refuse_long_table(X, y)
        recordings, cv = self._read_first(X), self.cv
        groups = check_rows(recordings.lengths, y, groups)
        weights = check_weights(
            1 if sample_weight is None else sample_weight, len(recordings.lengths)
        )
        if not weights.all():
            rows = weights.nonzero()[0]
            recordings, y = recordings.take(rows), take_rows(y, rows)
            cv, weights = renumbered(cv, rows, len(weights)), weights[rows]
            groups = None if groups is None else groups[rows]
        outlines = measure_outlines(recordings)  # which show copies
        data = TrainingSet(outlines, read(y), groups, cv, self.random_state)
        recordings, data = merge_copies(recordings, data, weights)
        outlines, data = data.X, replace(data, X=np.nan_to_num(data.X))
        folds, units = separate_overlaps(recordings, data)
        runner = Runner(self.n_jobs, self.verbose)
        chosen = choose_features(
            recordings, data, folds, runner, self.min_features, self.max_features
        )
        self._keep(chosen.bank)
        self._squashing, self.n_features_ = chosen.squashing, len(chosen.frequency)
        self.results_, self.best_index_ = chosen.results, chosen.best
        self.selection_frequency_ = chosen.frequency
        self._yardstick: tuple[Array, ...] | None = (
            *Yardstick.fit(outlines, chosen.folds),
        )
        self._shortest, self._line = int(recordings.lengths.min()), None
        return chosen, Rows(data.target, data.weights_of(None), units)

    def _keep_head(self, head: Head) -> None:
        self._head, points = (*head,), head.landmarks
        slopes = head.mean_slopes(points, np.full(len(points), 1 / len(points)))
        self.weights_ = slopes.T
        # By weight alone, one lucky feature would outrank many witnesses of a cause.
        scores = head.scores(points)
        overlaps = (points - points.mean(axis=0)).T @ (
            scores / (np.abs(scores).max() or 1)
        )
        sizes = np.abs(np.sum(slopes * overlaps, axis=1))
        self.feature_importances_ = sizes / (sizes.sum() or 1.0)

    def _measure(self, recordings: Recordings) -> Array:
        if 2 * (length := recordings.lengths.min()) < self._shortest:
            warnings.warn(
                f"Signal {recordings.lengths.argmin()} has {length} samples: too short"
                f" for features that were chosen on {self._shortest} or more. Pass"
                " longer signals, or fit on some as short.",
                UserWarning,
                stacklevel=4,
            )
        return measure_bank(self._bank, recordings, Runner(self.n_jobs))

    def _squash(self, values: Array) -> tuple[Array, Array]:
        """Return the head's inputs, and what each feature adds beyond their range."""
        beyond = np.zeros(values.shape)
        if self._line is not None:
            values, beyond = Line(*self._line).split(values)
        landmarks = Head(*self._head).landmarks
        return fill_absent(squash(values, self._squashing), landmarks), beyond

    def _scores(self, X: Any) -> Array:
        squashed, beyond = self._squash(self._measure(self._read_new(X)))
        scores: Array = Head(*self._head).scores(squashed) + beyond.sum(axis=1)[:, None]
        return scores

    def _explain(self, signal: Any, weights: Array) -> Table:
        """Split a weighted sum of one signal's scores among the features."""
        values, head = (
            self._measure(self._read_new(as_one_signal(signal))),
            Head(*self._head),
        )
        [squashed], [beyond] = self._squash(values)
        contributions = head.contributions(squashed) @ weights + beyond
        baseline = head.scores(np.zeros(values.shape)) @ weights
        order, features = np.argsort(-np.abs(contributions)), self.describe_features()
        words = "the score of a signal whose features are all average"
        return {
            "name": np.append(features["name"][order], "baseline"),
            "contribution": np.append(contributions[order], baseline),
            "value": np.append(values[0, order], np.nan),
            "typical": np.append(self._squashing[0, order], np.nan),
            "description": np.append(features["description"][order], words),
        }

    def _added_attributes(self, state: dict[str, Any]) -> dict[str, Any]:
        added = {"_yardstick": None, "_line": None, "_shortest": 0, "_record": None}
        return super()._added_attributes(state) | added
