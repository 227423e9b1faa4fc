"""What everything that reads recordings shares."""

from typing import Any

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from skmodelsel._estimator import Estimator
from skmodelsel._signals.bank import DEFAULTS, Bank
from skmodelsel._signals.description import describe_bank
from skmodelsel._signals.reading import read_recordings
from skmodelsel._signals.recordings import Recordings
from skmodelsel._types import Table
from skmodelsel._validation import check_real


class SignalEstimator(Estimator):
    """Base of the estimators that hold a bank of signal features."""

    sampling_rate: float | None
    channel_names: Any
    n_channels_: int
    channel_columns_: list[str] | None
    _bank: Bank

    def describe_features(self) -> Table:
        """Describe each feature.

        Returns
        -------
        dict of ndarray
            ``name``; ``description``, in words; ``channel`` and ``channel_name``;
            ``other_channel``, for a pair, or else -1; ``kind``; the filter's length in
            samples, ``scale``, and its octave, ``level`` (both zero for a spectrum);
            ``start`` and ``stop``, the samples read in a signal of typical length; and
            the band that it responds to, ``low_frequency`` to
            ``high_frequency``. With a sampling rate, the band is in Hz and not per
            sample, and there are ``start_seconds`` and ``stop_seconds``.
        """
        check_is_fitted(self, "signal_shape_")
        return describe_bank(self._bank, self._channel_labels(), self.sampling_rate)

    def _channel_labels(self) -> list[str]:
        names = (
            self.channel_columns_ if self.channel_names is None else self.channel_names
        )
        if names is None:
            names = [f"ch{i}" for i in range(self.n_channels_) if self.n_channels_ > 1]
        return list(map(str, names))

    def _read_first(self, X: Any) -> Recordings:
        if self.sampling_rate is not None:
            check_real(self.sampling_rate, "sampling_rate", positive=True)
        recordings, names = read_recordings(self, X, reset=True), self.channel_names
        if names is not None and (
            isinstance(names, str)
            or not len(names) == len(set(names)) == self.n_channels_
        ):
            raise ValueError(
                "channel_names must list one distinct name for each of the"
                f" {self.n_channels_} channel(s) in X; got {names!r}. X must have shape"
                " (n, channels, length)."
            )
        return recordings

    def _keep(self, bank: Bank) -> None:
        self._bank, self.signal_shape_ = bank, (self.n_channels_, bank["length"])

    def _read_new(self, X: Any) -> Recordings:
        if "signal_shape_" not in self.__dict__:  # slow beside a single prediction
            check_is_fitted(self, "signal_shape_")
        return read_recordings(self, X, reset=False)

    def _added_attributes(self, state: dict[str, Any]) -> dict[str, Any]:
        return {"_period": np.nan}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_bank" in state:
            state = state | {"_bank": DEFAULTS | state["_bank"]}
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = tags.input_tags.allow_nan = True
        return tags
