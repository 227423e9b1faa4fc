"""Validating signals in the forms that people hold them in."""

from typing import Any

import numpy as np
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from skmodelsel._data.inputs import numeric, without_categories
from skmodelsel._signals.recordings import Recordings, from_array, from_list
from skmodelsel._types import Array
from skmodelsel._wavelets.reading import FLOATS, check_axis_order

SHAPES = "(n, length) or (n, channels, length), or be a list of signals"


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
        recordings = from_array(array)
    else:
        recordings = from_list(signals)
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
