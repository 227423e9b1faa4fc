"""Validating signals of one length."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.utils import assert_all_finite
from sklearn.utils.validation import check_is_fitted

from skmodelsel._data.inputs import read_features
from skmodelsel._types import Array

FLOATS = [np.float64, np.float32]
VALUES_PER_BLOCK = 2**17
SHORTEST_LIKELY_SIGNAL = 16


def check_axis_order(signal_shape: tuple[int, ...]) -> None:
    """Object to signals that seem to have their channels on the last axis."""
    if len(signal_shape) < 2 or signal_shape[0] <= 2 * signal_shape[1]:
        return
    channels, length = signal_shape
    message = (
        f"X has {channels} channels of {length} samples each, but its shape must be"
        " (n, channels, length). If the channels come last, pass X.swapaxes(1, 2)."
    )
    if length < SHORTEST_LIKELY_SIGNAL <= channels:
        raise ValueError(f"{message} If not, pass each channel as a row of its own.")
    warnings.warn(message, UserWarning, stacklevel=5)


def read_signals(transformer: Any, X: Any, *, reset: bool = False) -> Array:
    """Validate signals for a transformer; unless `reset`, against those it has seen."""
    if not reset:
        check_is_fitted(transformer, "signal_shape_")
    signals: Array = read_features(
        transformer,
        X,
        reset=reset,
        dtype=FLOATS,
        allow_nd=True,
        ensure_all_finite=False,
    )
    if signals.ndim > 3 or not signals.size:
        raise ValueError(
            "X must have shape (n, length) or (n, channels, length), with no empty "
            f"axis; got {signals.shape}."
        )
    if reset:
        check_axis_order(signals.shape[1:])
    elif signals.shape[1:] != transformer.signal_shape_:
        raise ValueError(
            f"Each signal in X has shape {signals.shape[1:]}, but"
            f" {type(transformer).__name__} was fitted on signals of shape"
            f" {transformer.signal_shape_}."
        )
    return signals


def row_blocks(rows: Array, out: Array) -> Iterator[tuple[Array, Array]]:
    """Yield checked rows and their place in `out`, few enough to stay in cache."""
    step = max(1, VALUES_PER_BLOCK // rows.shape[1])
    for start in range(0, len(rows), step):
        block = np.require(rows[start : start + step], requirements=["C", "W"])
        assert_all_finite(block, input_name="X")
        yield block, out[start : start + step]
