"""The transformer from recordings to readable features."""

from typing import Any, Self

import numpy as np
from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from skmodelsel._data.thinning import scattered
from skmodelsel._estimator import fitting
from skmodelsel._signals.bank import measure_bank, plan_bank
from skmodelsel._signals.base import SignalEstimator
from skmodelsel._signals.recordings import NO_GAPS
from skmodelsel._tasks import Runner
from skmodelsel._types import Array

SAMPLED_SIGNALS = 15  # for the value of a feature that gaps hide


class SignalFeatures(TransformerMixin, SignalEstimator):
    """Several thousand named features of each channel, for signals of any lengths.

    Wavelet filters of many widths slide along the signal, and statistics summarise
    their output over the whole signal and over its halves, quarters and eighths. Bands
    of the spectrum add tones, and bands of the envelope's spectrum add rhythms. Pairs
    of channels add their correlation, and which one leads. The features have different
    units, so follow this step with a scaler.

    Parameters
    ----------
    sampling_rate : float, default=None
        Samples per second. It puts descriptions in seconds and Hz, but not values.
    channel_names : list of str, default=None
        One for each channel, for the features' names.
    n_jobs : int, default=None
        Workers for blocks of signals.
    verbose : int, default=0
        Show a progress bar if positive.

    Attributes
    ----------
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
    >>> from skmodelsel import SignalFeatures
    >>> signals = [[0, 1, 0, 4], [0, 2, float("nan"), 2, 0, 1]]
    >>> features = SignalFeatures(sampling_rate=10).fit(signals)
    >>> column = features.get_feature_names_out().tolist().index("level1_max")
    >>> features.transform(signals)[:, column].round(6)
    array([4., 2.])
    >>> print(features.describe_features()["description"][column])
    maximum of the moving average over 0.1 s; 0 to 0.5 s; 0 to 5 Hz
    """

    def __init__(
        self,
        *,
        sampling_rate: float | None = None,
        channel_names: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.sampling_rate = sampling_rate
        self.channel_names = channel_names
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose widths for the median length, and thresholds from the values.

        Parameters
        ----------
        X : array-like of shape (n, length) or (n, channels, length), or list
            Signals. A list may hold signals of any lengths. NaN at the end of a signal
            is padding, and NaN inside it is a gap.
        y : None
            Ignored.

        Returns
        -------
        self
            The fitted transformer.
        """
        with fitting(self):
            recordings = self._read_first(X)
            self._keep(plan_bank(recordings))
            sample = recordings.take(
                scattered(len(recordings.lengths), SAMPLED_SIGNALS)
            )
            ordered = np.sort(measure_bank(self._bank, sample, Runner()).T)
            middles = np.isfinite(ordered).sum(axis=1) // 2
            self._typical = np.nan_to_num(ordered[np.arange(len(ordered)), middles])
        return self

    def transform(self, X: Any) -> Array:
        """Compute the features of each signal.

        Parameters
        ----------
        X : array-like or list
            Signals, as in ``fit``.

        Returns
        -------
        ndarray of shape (n, n_features_out)
            The features. One that gaps hide has a value that was typical in ``fit``.
        """
        recordings = self._read_new(X)
        if not len(self._typical):  # as stored by 0.2.0
            recordings = recordings._replace(gaps=NO_GAPS)
        values = measure_bank(self._bank, recordings, Runner(self.n_jobs, self.verbose))
        rows, columns = np.isnan(values).nonzero()
        values[rows, columns] = self._typical[columns]
        return values

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name each output column.

        Parameters
        ----------
        input_features : array-like of str, default=None
            Only checked against the names seen in ``fit``.

        Returns
        -------
        ndarray of str
            The names.
        """
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)  # its checks
        return self.describe_features()["name"]

    def _added_attributes(self, state: dict[str, Any]) -> dict[str, Any]:
        return super()._added_attributes(state) | {"_typical": np.empty(0)}
