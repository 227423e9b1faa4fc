"""Validating signals in the forms that people hold them in."""

import warnings
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from skmodelsel._data.inputs import numeric, without_categories
from skmodelsel._data.thinning import scattered
from skmodelsel._signals.frames import (
    place_samples,
    refuse_long_table,
    split_times,
    warn_of_scalar_columns,
)
from skmodelsel._signals.recordings import Recordings, from_array, from_list
from skmodelsel._types import Array
from skmodelsel._wavelets.reading import FLOATS, check_axis_order

SHAPES = "(n, length) or (n, channels, length), or be a list of signals"
SAMPLED_SIGNALS = 20  # for faults that all signals share
SAME_RATE = 1.3  # the greatest ratio of two periods that jitter may explain
OTHER_UNIT = 20  # past this ratio, times and a rate are not in one unit
ONE_RATE = (
    "If they have different rates, resample them to one, or join them by their times,"
    " as pandas.concat(channels, axis=1) does."
)


def read_recordings(estimator: Any, X: Any, *, reset: bool) -> Recordings:
    """Validate signals; unless `reset`, against those that the estimator has seen."""
    rows, columns, period = _separate_signals(X), None, np.nan
    if rows is None:
        refuse_long_table(X)
        if reset:
            warn_of_scalar_columns(X)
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
        rate = estimator.sampling_rate
        read = (_one_signal(row, rate, index) for index, row in enumerate(rows))
        signals, periods = zip(*read, strict=True)
        period = _one_period(np.array(periods), np.nan if reset else estimator._period)
        if (
            reset
            and rate
            and np.log(SAME_RATE) < abs(np.log(rate * period)) < np.log(OTHER_UNIT)
        ):
            warnings.warn(
                f"sampling_rate is {rate:g}, but the times show {1 / period:.3g}"
                " samples a second. Correct it, or all frequencies will be misnamed.",
                UserWarning,
                stacklevel=5,
            )
        recordings = from_list(list(signals))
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
        _check_each_channel(recordings, columns)
        estimator._period = period
        estimator.n_channels_ = recordings.n_channels
        estimator.channel_columns_ = columns
        estimator.lengths_vary_ = bool(np.ptp(recordings.lengths))
    return recordings


def _one_period(periods: Array, expected: float) -> float:
    """Return the time between samples, which all signals with times should share."""
    if not len(known := periods[np.isfinite(periods)]):
        return expected
    period = expected if np.isfinite(expected) else float(np.median(known))
    if (is_other := np.abs(np.log(periods / period)) > np.log(SAME_RATE)).any():
        warnings.warn(
            f"By its times, signal {is_other.argmax()} has a sample every"
            f" {periods[is_other][0]:.3g}, where others have one every {period:.3g}."
            " Its frequencies will be misread. Resample all signals to one rate.",
            UserWarning,
            stacklevel=6,
        )
    return period


def _check_each_channel(recordings: Recordings, names: list[str] | None) -> None:
    """Object to a slow channel that was padded, and to a clock among the channels."""
    rows = scattered(len(recordings.lengths), SAMPLED_SIGNALS)
    rows = rows[recordings.lengths[rows] > 4]
    if recordings.n_channels < 2 or len(rows) < 3:
        return
    signals = [recordings.with_gaps(row) for row in rows]
    labels = names or range(recordings.n_channels)
    ends = [np.isnan(each[:, 5 * each.shape[1] // 6 :]).all(axis=1) for each in signals]
    if (is_short := np.all(ends, axis=0)).any():
        raise ValueError(
            f"Channel {labels[is_short.argmax()]!r} ends before the others in signal"
            f" after signal. {ONE_RATE} If it truly stops early, cut the others there."
        )
    steps = np.hstack([np.diff(each.astype(np.float64)) for each in signals])
    usual = np.median(np.nan_to_num(steps), axis=1)
    is_even = np.mean(np.abs(steps - usual[:, None]) < usual[:, None] / 5, axis=1) > 0.6
    paces = [np.median(np.nan_to_num(np.diff(each)), axis=1) for each in signals]
    is_even &= np.ptp(paces, axis=0) < usual / 5
    # One that starts anew in each signal is harmless.
    drifts = np.ptp([each[:, 0] for each in signals], axis=0) > 2 * usual
    if (is_clock := is_even & drifts & ~(steps < 0).any(axis=1)).any():
        warnings.warn(
            f"Channel {labels[is_clock.argmax()]!r} rises like a clock, so a model can"
            " learn when each signal was recorded. If it is the time, drop it, or"
            " make it the index of each frame.",
            UserWarning,
            stacklevel=6,
        )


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
        names = list(getattr(split_times(frame)[0], "columns", []))
        if _is_row_of_sequences(frame):
            names = list(frame.index)
        if names and all(isinstance(name, str) for name in names):
            if expected not in (None, names):
                raise ValueError(
                    f"X has the channels {names}, where {expected} came before. Select"
                    " the same columns, in the same order."
                )
            expected = names
    return expected


def as_one_signal(signal: Any) -> Any:
    """Return an X that holds one signal, which may be a frame of sequences already."""
    is_frame = hasattr(signal, "columns") and len(signal) == 1
    return signal if is_frame and _separate_signals(signal) is not None else [signal]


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


def _separate_signals(X: Any) -> Any:
    """Return the signals of a list or of a table of sequences, or None for an array."""
    if isinstance(X, np.ndarray) and X.dtype != object:
        return None
    rows = X if isinstance(X, list | tuple) else np.asarray(X)
    if isinstance(rows, np.ndarray):
        if (
            rows.dtype != object
            or not rows.ndim
            or not rows.size
            or not any(map(np.ndim, rows[:1].flat))
        ):
            return None
        if rows.ndim == 2:  # a column for each channel, and a sequence in each cell
            rows = [list(row) for row in rows]
    if not len(rows) or np.isscalar(rows[0]):
        return None
    return rows


def _is_row_of_sequences(signal: Any) -> bool:
    return hasattr(signal, "iloc") and signal.ndim == 1 and signal.dtype == object


def _one_signal(signal: Any, rate: float | None, index: int) -> tuple[Array, float]:
    """Return a signal's samples, and the time between them or else NaN."""
    name = f"Signal {index}"
    if _is_row_of_sequences(signal):
        signal = list(signal)
    signal, times = split_times(signal)
    if isinstance(signal, list | tuple) and any(map(np.ndim, signal[:99])):
        signal, times = _channels(signal, name)
    if not isinstance(signal, np.ma.MaskedArray):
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
    return (
        (values, np.nan) if times is None else place_samples(values, times, rate, name)
    )


def _channels(cells: Any, name: str) -> tuple[list[Any], Array | None]:
    """Return a signal's channels, with each scalar held throughout, and their times."""
    sequences = [cell for cell in cells if np.ndim(cell)]
    if len(set(map(np.shape, sequences))) > 1:
        raise ValueError(f"{name} has channels of different lengths. {ONE_RATE}")
    if texts := [cell for cell in cells if isinstance(cell, str)]:
        raise ValueError(
            f"{name} has the text {texts[0]!r} beside its channels. Drop that column,"
            " or encode it as numbers."
        )
    clocks = [t for each in sequences if (t := split_times(each)[1]) is not None]
    if not all(np.array_equal(a, b) for a, b in pairwise(clocks)):
        raise ValueError(f"{name} has channels with different times. {ONE_RATE}")
    shape = np.shape(sequences[0])
    channels = [
        _filled(cell) if np.ndim(cell) else np.full(shape, cell) for cell in cells
    ]
    return channels, clocks[0] if clocks else None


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
