"""Signals of any lengths, with padding and gaps, as one flat array."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from skmodelsel._data.inputs import numeric, without_categories
from skmodelsel._jit import kernel_input
from skmodelsel._types import Array
from skmodelsel._wavelets.reading import FLOATS, check_axis_order

SHAPES = "(n, length) or (n, channels, length), or be a list of signals"


class Recordings(NamedTuple):
    """Finite signals. Each one's channels lie end to end from its start."""

    values: Array
    starts: Array
    lengths: Array
    n_channels: int

    def take(self, rows: Array | slice) -> "Recordings":
        """Return some of the signals, without copying them."""
        starts, lengths = self.starts[rows].copy(), self.lengths[rows].copy()
        return self._replace(starts=starts, lengths=lengths)

    def signal(self, row: int) -> Array:
        """Return one signal, with a row for each channel."""
        start, size = self.starts[row], self.n_channels * self.lengths[row]
        return self.values[start : start + size].reshape(self.n_channels, -1)


def read_recordings(estimator: Any, X: Any, *, reset: bool) -> Recordings:
    """Validate signals; unless `reset`, against those that the estimator has seen."""
    signals, columns = _separate_signals(X), None
    if signals is None:
        array = _numbers(without_categories(X) if reset else X)
        if not reset:
            _check_channels(estimator, array[0].size // array.shape[-1], array.ndim)
        # Other lengths are welcome in a list; in a table, they are likelier a mistake.
        if (
            reset
            or hasattr(estimator, "feature_names_in_")
            or not (
                estimator.lengths_vary_
                or array.ndim > 2
                or np.isnan(array[:, -1]).any()
            )
        ):
            _check_columns(estimator, X, reset)
        recordings = _from_array(array)
    else:
        recordings = _from_list(signals)
        columns = _channel_columns(X, None if reset else estimator.channel_columns_)
        if not reset:
            _check_channels(estimator, recordings.n_channels, signals[0].ndim + 1)
        else:
            vars(estimator).pop("feature_names_in_", None)
            is_flat = signals[0].ndim == 1
            n_columns = recordings.lengths.max() if is_flat else recordings.n_channels
            estimator.n_features_in_ = int(n_columns)
    if reset:
        check_axis_order((recordings.n_channels, int(recordings.lengths.max())))
        estimator.n_channels_ = recordings.n_channels
        estimator.channel_columns_ = columns
        estimator.lengths_vary_ = bool(np.ptp(recordings.lengths))
    return recordings


def _check_columns(estimator: Any, X: Any, reset: bool) -> None:
    if (
        not reset
        and type(X) is np.ndarray
        and X.shape[1] == estimator.n_features_in_
        and not hasattr(estimator, "feature_names_in_")
    ):
        return  # nothing to find, and the search takes as long as one prediction
    try:
        validate_data(estimator, X, reset=reset, skip_check_array=True)
    except ValueError as error:
        if "features as input" not in str(error):
            raise
        cure = "If signals of another length are meant, pass them as a list."
        raise ValueError(f"{error} {cure}") from None


def _channel_columns(X: Any, expected: list[str] | None) -> list[str] | None:
    """Return the names that data frames give to the channels, which must all agree."""
    for frame in [X] if hasattr(X, "columns") else X:
        names = list(getattr(frame, "columns", []))
        if names and all(isinstance(name, str) for name in names):
            if expected not in (None, names):
                raise ValueError(
                    f"X has the channels {names}, where {expected} came before. Select"
                    " the same columns, in the same order."
                )
            expected = names
    return expected


def _check_channels(estimator: Any, n_channels: int, n_axes: int) -> None:
    if n_channels != estimator.n_channels_:
        cure = (
            "For a single signal, pass [X]."
            if n_axes == 2
            else "Channels come before time."
        )
        raise ValueError(
            f"X has {n_channels} channel(s), but {type(estimator).__name__} was fitted"
            f" on {estimator.n_channels_}. X must have shape {SHAPES}. {cure}"
        )


def _separate_signals(X: Any) -> list[Array] | None:
    """Return the signals of a list or of a table of sequences, or None for an array."""
    if isinstance(X, np.ndarray) and X.dtype != object:
        return None
    rows = X if isinstance(X, list | tuple) else np.asarray(X)
    if isinstance(rows, np.ndarray):
        if (
            rows.dtype != object
            or not rows.ndim
            or not rows.size
            or not np.ndim(rows.flat[0])
        ):
            return None
        if rows.ndim == 2:  # a column for each channel, and a sequence in each cell
            rows = [list(row) for row in rows]
    if not len(rows) or np.isscalar(rows[0]):
        return None
    return [_one_signal(row, index) for index, row in enumerate(rows)]


def _one_signal(signal: Any, index: int) -> Array:
    name = f"Signal {index}"
    if (
        hasattr(signal, "iloc")
        and signal.ndim == 1
        and len(signal)
        and np.ndim(signal.iloc[0])
    ):
        signal = list(signal)  # one row of a frame of sequences
    if not isinstance(signal, np.ma.MaskedArray):
        if (
            isinstance(signal, list | tuple)
            and len(set(map(np.shape, signal[:99]))) > 1
        ):
            raise ValueError(
                f"{name} has channels of different lengths. Pad the shorter with NaN."
            )
        numeric(signal, name)
    values = np.asarray(_filled(signal))
    if values.dtype not in FLOATS:
        values = check_array(
            signal if hasattr(signal, "columns") else values,  # a frame knows its NA
            dtype=FLOATS,
            ensure_2d=False,
            ensure_min_samples=0,
            ensure_all_finite=False,
        )
    if hasattr(signal, "columns"):  # a data frame has a row for each time
        values = values.T
    if not values.size or values.ndim not in (1, 2):
        raise ValueError(
            f"{name} has shape {values.shape}, but must have shape (length,) or"
            " (channels, length), and not be empty. Drop it, or reshape it."
        )
    return values


def _filled(data: Any) -> Any:
    """Turn masked entries to NaN."""
    if isinstance(data, np.ma.MaskedArray):
        return np.where(data.mask, np.nan, data.data)
    return data


def _numbers(X: Any) -> Array:
    array = X
    if type(X) is not np.ndarray or X.dtype not in FLOATS or X.ndim < 2 or not X.size:
        X = numeric(_filled(X), "X")
        array = check_array(X, dtype=FLOATS, allow_nd=True, ensure_all_finite=False)
    if array.ndim > 3 or not array.size:
        raise ValueError(f"X must have shape {SHAPES}; got {array.shape}.")
    return np.asarray(array)


def _from_array(array: Array) -> Recordings:
    signals = array.reshape(len(array), -1, array.shape[-1])
    if not np.isfinite(signals).all():
        return _from_list(list(signals))
    n_signals, n_channels, length = signals.shape
    starts = np.arange(n_signals, dtype=np.int64) * (n_channels * length)
    values = kernel_input(signals).ravel()
    return Recordings(values, starts, np.full(n_signals, length), n_channels)


def _from_list(signals: list[Array]) -> Recordings:
    signals = [_mended(np.atleast_2d(each), row) for row, each in enumerate(signals)]
    channels, lengths = np.array([each.shape for each in signals], np.int64).T.copy()
    if np.ptp(channels):
        raise ValueError(
            f"The signals have from {channels.min()} to {channels.max()} channels. Each"
            " must have shape (channels, length); if time comes first, transpose them."
        )
    sizes = channels * lengths
    values = kernel_input(np.concatenate([each.ravel() for each in signals]))
    return Recordings(values, sizes.cumsum() - sizes, lengths, int(channels[0]))


def _mended(signal: Array, row: int) -> Array:
    """Cut off the padding, and bridge gaps with straight lines."""
    is_known: Any = np.isfinite(signal)
    if is_known.all():
        return signal
    if np.isinf(signal).any():
        raise ValueError(f"Signal {row} contains infinity. Make it a gap, with NaN.")
    if not is_known.any(axis=1).all():
        raise ValueError(
            f"Signal {row} is all NaN in channel {is_known.any(axis=1).argmin()}. Drop"
            " that signal, or fill the channel in."
        )
    length = signal.shape[1] - is_known.any(axis=0)[::-1].argmax()
    signal, is_known = signal[:, :length].copy(), is_known[:, :length]
    for channel in (~is_known.all(axis=1)).nonzero()[0]:
        times = is_known[channel].nonzero()[0]
        signal[channel] = np.interp(np.arange(length), times, signal[channel, times])
    return signal
