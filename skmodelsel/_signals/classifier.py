"""The signal classifier."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin
from sklearn.utils import compute_class_weight

from skmodelsel._data.target import read_classes
from skmodelsel._estimator import fitting
from skmodelsel._signals.calibration import calibrate, warn_if_no_gain
from skmodelsel._signals.heads import fit_classes
from skmodelsel._signals.model import SignalModel
from skmodelsel._signals.reading import as_one_signal
from skmodelsel._types import Array, Table


class SignalClassifier(ClassifierMixin, SignalModel):
    """Classify signals by a few dozen features that a person can read.

    Forward selection picks them from :class:`SignalFeatures`, and is repeated in each
    fold to choose their number. A discriminant analysis and a kernel ridge on them
    give scores, which the held-out rows calibrate. Only those features are computed
    afterwards.

    Parameters
    ----------
    min_features : int, default=48
        The fewest features to keep, unless ``max_features`` is lower. On a small set,
        the risk is too noisy to show that a few dozen are better than a few.
    max_features : int, default=64
        The most.
    sampling_rate : float, default=None
        Samples per second. It puts descriptions in seconds and Hz, but not values.
    channel_names : list of str, default=None
        One for each channel, for the features' names.
    cv : int, splitter or iterable of splits, default=5
        Folds for the number of features, as in :class:`LassoPathSelector`.
    class_weight : dict or "balanced", default=None
        Multiplies the odds of each class, as if it had that many times the rows.
    n_jobs : int, default=None
        Workers for blocks of signals and for folds.
    random_state : int, RandomState or None, default=0
        Shuffles the folds.
    verbose : int, default=0
        Show progress bars if positive.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The sorted labels.
    n_features_ : int
        Number of features chosen; :func:`describe_selection` lists them.
    weights_ : ndarray of shape (n_classes, n_chosen)
        The mean change in each class's log-odds per standard deviation of a feature.
    feature_importances_ : ndarray of shape (n_chosen,)
        Each feature's share of the variance of the scores.
    selection_frequency_ : ndarray of shape (n_chosen,)
        The share of folds that chose each feature too.
    results_ : dict of ndarray
        The held-out risk at each size, as in :class:`ForwardSelector`.
    best_index_ : int
        The chosen row of ``results_``.
    signal_shape_ : tuple of two int
        The number of channels, and the median length in ``fit``.
    n_channels_ : int
        The number of channels.
    channel_columns_ : list of str or None
        Their names, if data frames gave them; the default for ``channel_names``.
    lengths_vary_ : bool
        Whether the signals in ``fit`` had different lengths.

    Examples
    --------
    >>> from skmodelsel import SignalClassifier, datasets
    >>> X, y = datasets.make_noisy_waves(100, length=256, random_state=0)
    >>> model = SignalClassifier().fit(X[:50], y[:50])
    >>> model.score(X[50:], y[50:]) > 0.95
    True
    """

    def __init__(
        self,
        *,
        min_features: int = 48,
        max_features: int = 64,
        sampling_rate: float | None = None,
        channel_names: Any = None,
        cv: Any = 5,
        class_weight: Any = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
        verbose: int = 0,
    ) -> None:
        self.min_features = min_features
        self.max_features = max_features
        self.sampling_rate = sampling_rate
        self.channel_names = channel_names
        self.cv = cv
        self.class_weight = class_weight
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
            Their classes.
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
                X, y, groups, sample_weight, read_classes
            )
            self.classes_, codes = np.unique(target.labels, return_inverse=True)
            n_classes = len(self.classes_)
            log_priors = np.log(np.bincount(codes, weights) / len(codes))
            scores, tests = [], []
            for fold, known, unseen in chosen.folds:
                is_known = np.isin(codes[fold.test], codes[fold.train])
                head = fit_classes(
                    known, codes[fold.train], weights[fold.train], n_classes
                )
                scores.append(head.scores(unseen[is_known]))
                tests.append(fold.test[is_known])
            held_out, rows = np.vstack(scores), np.concatenate(tests)
            factor, shift = calibrate(held_out, codes[rows], weights[rows], log_priors)
            verdict = "No signals could be held out to test it."
            if len(rows):
                gains = log_softmax(factor * held_out + shift, axis=1) - log_priors
                own = np.arange(len(rows)), codes[rows]
                warn_if_no_gain(weights[rows] * gains[own], units[rows])
                guesses = (gains + log_priors).argmax(axis=1), log_priors.argmax()
                wrong = [
                    np.average(g != codes[rows], 0, weights[rows]) for g in guesses
                ]
                verdict = (
                    f"It gets {wrong[0]:.1%} of held-out signals wrong, where always"
                    f" naming the commonest of {n_classes} classes gets"
                    f" {wrong[1]:.1%}."
                )
            elif len(codes) > n_classes:
                warnings.warn(
                    "No class has signals in more than one group or fold, so nothing"
                    " shows that the model tells classes apart, and not groups. Its"
                    " probabilities are not calibrated. Add groups to each class.",
                    UserWarning,
                    stacklevel=2,
                )

            odds = compute_class_weight(
                self.class_weight, classes=self.classes_, y=target.labels
            )
            shift += (
                -log_priors
                if self.class_weight == "balanced"
                else np.log(odds.clip(1e-100))
            )
            head = fit_classes(chosen.squashed, codes, weights, n_classes)
            self._keep_head(head.calibrated(factor, shift))
            members = {
                c if isinstance(c, str) else f"class {c}": codes == i
                for i, c in enumerate(self.classes_.tolist())
            }
            self._keep_record(chosen.values, members, verdict)
        return self

    def predict(self, X: Any) -> Array:
        """Return the likeliest class of each signal.

        Parameters
        ----------
        X : array-like or list
            Signals, as in ``fit``.

        Returns
        -------
        ndarray of shape (n,)
            Labels from ``classes_``.
        """
        best = self._scores(X).argmax(axis=1)
        labels: Array = self.classes_[best]
        return labels

    def predict_proba(self, X: Any) -> Array:
        """Return calibrated probabilities.

        Parameters
        ----------
        X : array-like or list
            Signals, as in ``fit``.

        Returns
        -------
        ndarray of shape (n, n_classes)
            In the order of ``classes_``.
        """
        probabilities: Array = softmax(self._scores(X), axis=1)
        return probabilities

    def predict_log_proba(self, X: Any) -> Array:
        """Return the logs of the probabilities, even of those that round to zero.

        Parameters
        ----------
        X : array-like or list
            Signals, as in ``fit``.

        Returns
        -------
        ndarray of shape (n, n_classes)
            In the order of ``classes_``.
        """
        logs: Array = log_softmax(self._scores(X), axis=1)
        return logs

    def explain(self, signal: Any, label: Any = None) -> Table:
        """Say how much each feature of one signal speaks for a class.

        The contributions add up to the log of that class's probability over that of
        its strongest rival.

        Parameters
        ----------
        signal : array-like of shape (length,) or (channels, length)
            One signal.
        label : default=None
            The class to explain; by default the predicted one.

        Returns
        -------
        dict of ndarray
            A row for each feature, the weightiest first, and one for the baseline:
            ``name``, ``contribution``, the feature's ``value``, its ``typical``
            (median) value in training, and its ``description``.
        """
        ranking = np.argsort(-self._scores(as_one_signal(signal))[0]).tolist()
        if label is not None and label not in self.classes_.tolist():
            raise ValueError(f"label must be one of {self.classes_}; got {label!r}.")
        own = ranking[0] if label is None else self.classes_.tolist().index(label)
        ranking.remove(own)
        weights = np.zeros(len(self.classes_))
        weights[[own, ranking[0]]] = 1, -1
        return self._explain(signal, weights)
