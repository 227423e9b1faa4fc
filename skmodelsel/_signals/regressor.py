"""The signal regressor."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from skmodelsel._data.target import read_values, thirds
from skmodelsel._estimator import fitting
from skmodelsel._signals.calibration import warn_if_no_gain
from skmodelsel._signals.extrapolation import Line
from skmodelsel._signals.heads import fit_values
from skmodelsel._signals.model import SignalModel
from skmodelsel._types import Array, Table

LEAST_TRUST = 0.01  # so that the features keep their order of importance


class SignalRegressor(RegressorMixin, SignalModel):
    """Predict a number from signals, by a few features that a person can read.

    The features are chosen as in :class:`SignalClassifier`. The model on them is a
    ridge regression, with a kernel ridge for what that leaves. Past the range of the
    training signals, it goes on in a straight line.

    The parameters and fitted attributes are the classifier's, without ``class_weight``
    and ``classes_``. ``min_features`` is 1, and ``weights_`` has one row, in y's units.

    Examples
    --------
    >>> import numpy as np
    >>> from skmodelsel import SignalRegressor
    >>> rng = np.random.default_rng(0)
    >>> pitch, phase = rng.uniform(0.1, 0.2, (2, 100))
    >>> X = np.sin(2 * np.pi * (np.outer(pitch, np.arange(200)) + 10 * phase[:, None]))
    >>> SignalRegressor().fit(X[:70], pitch[:70]).score(X[70:], pitch[70:]) > 0.98
    True
    """

    def __init__(
        self,
        *,
        min_features: int = 1,
        max_features: int = 64,
        sampling_rate: float | None = None,
        channel_names: Any = None,
        cv: Any = 5,
        n_jobs: int | None = None,
        random_state: Any = 0,
        verbose: int = 0,
    ) -> None:
        self.min_features = min_features
        self.max_features = max_features
        self.sampling_rate = sampling_rate
        self.channel_names = channel_names
        self.cv = cv
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(
        self, X: Any, y: Any, *, groups: Any = None, sample_weight: Any = None
    ) -> Self:
        """Choose features, and fit the model on them.

        Parameters
        ----------
        X : array-like of shape (n, length) or (n, channels, length), or list
            Signals. A list may hold signals of any lengths. NaN at the end of a signal
            is padding, and NaN inside it is a gap.
        y : array-like of shape (n,)
            The target.
        groups : array-like of shape (n,), default=None
            Signals that share a label, such as their subject, stay in one fold.
        sample_weight : array-like of shape (n,), default=None
            How much each signal counts, beside the others. Zero drops it.

        Returns
        -------
        self
            The fitted estimator.
        """
        with fitting(self):
            chosen, (target, weights, units) = self._select(
                X, y, groups, sample_weight, read_values
            )
            [values], truths, guesses = target.responses, [], []
            for fold, known, unseen in chosen.folds:
                seen = values[fold.train], weights[fold.train]
                mean = np.average(seen[0], weights=seen[1])
                truths.append(values[fold.test] - mean)
                guesses.append(fit_values(known, *seen).scores(unseen)[:, 0] - mean)
            rows = np.concatenate([fold.test for fold, _, _ in chosen.folds])
            scales = np.sqrt(weights[rows]) / values.std()
            truth, guess = scales * np.hstack(truths), scales * np.hstack(guesses)
            warn_if_no_gain(truth**2 - (truth - guess) ** 2, units[rows])
            # Trust the model's departures from the mean as far as held-out rows do.
            trust = np.clip(truth @ guess / (guess @ guess or 1.0), LEAST_TRUST, 1)
            head = fit_values(chosen.squashed, values, weights)
            mean = np.average(values, weights=weights)
            self._keep_head(
                head._replace(
                    linear=trust * head.linear,
                    dual=trust * head.dual,
                    intercept=mean + trust * (head.intercept - mean),
                )
            )
            # And trust a line beyond them as far as the model explains those rows.
            explained = 1 - np.sum((truth - trust * guess) ** 2) / (
                truth @ truth or 1.0
            )
            line = Line.fit(chosen.values, chosen.squashing, values, weights)
            self._line = (*line._replace(slopes=max(explained, 0) * line.slopes),)
            constant = values.std() * np.sqrt(truth @ truth / weights[rows].sum())
            error = constant * np.sqrt(max(1 - explained, 0))
            verdict = (
                f"Its root mean squared error on held-out signals is {error:.3g}, where"
                f" a constant's is {constant:.3g}."
            )
            self._keep_record(chosen.values, thirds(values), verdict)
        return self

    def predict(self, X: Any) -> Array:
        """Predict the target of each signal.

        Parameters
        ----------
        X : array-like or list
            Signals, as in ``fit``.

        Returns
        -------
        ndarray of shape (n,)
            Predictions.
        """
        return self._scores(X)[:, 0]

    def explain(self, signal: Any) -> Table:
        """Split one signal's prediction into the contributions of its features.

        Parameters
        ----------
        signal : array-like of shape (length,) or (channels, length)
            One signal.

        Returns
        -------
        dict of ndarray
            A row for each feature, the weightiest first, and one for the baseline:
            ``name``, ``contribution``, the feature's ``value``, its ``typical``
            (median) value in training, and its ``description``.
        """
        return self._explain(signal, np.ones(1))
