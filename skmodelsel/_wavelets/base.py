"""Channels and feature names for every signal transformer."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, assert_all_finite, check_array, check_scalar
from sklearn.utils.validation import check_is_fitted

from skmodelsel._data.inputs import numeric
from skmodelsel._estimator import Estimator, fitting
from skmodelsel._types import Array, Table
from skmodelsel._wavelets.reading import FLOATS, read_signals


class Band(NamedTuple):
    """Adjacent output columns of one kind and level, with the samples they cover."""

    kind: str
    level: int
    start: Array
    stop: Array
    names: list[str]


def coefficient_band(kind: str, level: int, start: Array, stop: Array) -> Band:
    """Return a band with names such as ``a3_0`` (approximation) or ``d1_17``."""
    names = [f"{kind[0]}{level}_{index}" for index in range(len(start))]
    return Band(kind, level, start, stop, names)


def resolve_level(level: int | None, deepest: int, length: int) -> int:
    """Return the level to use, which is the deepest if none is given."""
    if level is None:
        return deepest
    check_scalar(level, "level", Integral, min_val=1)
    if level > deepest:
        raise ValueError(
            f"level={level} is too deep for signals of length {length} "
            f"(n_features={length}); the maximum is {deepest}."
        )
    return int(level)


class SignalTransformer(TransformerMixin, Estimator, ABC):
    """Base of transformers that treat each channel of each signal alike."""

    @abstractmethod
    def _plan(self, length: int) -> None:
        """Check the parameters and store what follows from the signals' length."""

    @abstractmethod
    def _transform_rows(self, signals: Array) -> Array:
        """Transform one channel per row; raise on NaN and infinity."""

    @abstractmethod
    def _bands(self) -> list[Band]:
        """Describe one channel's output columns."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the shape of the signals. Nothing is learnt from their values.

        Parameters
        ----------
        X : array-like of shape (n, length) or (n, channels, length)
            Signals.
        y : None
            Ignored.

        Returns
        -------
        self
            The fitted transformer.
        """
        with fitting(self):
            assert_all_finite(self._fit(X), input_name="X")
        return self

    def transform(self, X: Any) -> Array:
        """Compute the features of each signal, one channel after another.

        Parameters
        ----------
        X : array-like of shape (n, length) or (n, channels, length)
            Signals, shaped as in ``fit``.

        Returns
        -------
        ndarray of shape (n, n_features_out)
            float32 for float32 signals, and otherwise float64.
        """
        return self._transform(read_signals(self, X))

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Do ``fit`` and ``transform``, reading X once.

        Parameters
        ----------
        X : array-like of shape (n, length) or (n, channels, length)
            Signals.
        y : None
            Ignored.

        Returns
        -------
        ndarray of shape (n, n_features_out)
            The features.
        """
        with fitting(self):
            return self._transform(self._fit(X))

    def describe_features(self) -> Table:
        """Describe each output column.

        Returns
        -------
        dict of ndarray
            Columns ``name``, ``channel``, ``kind``, ``level`` (1 is the finest),
            and ``start`` and ``stop``: the feature summarises ``signal[start:stop]``.
        """
        check_is_fitted(self, "signal_shape_")
        kinds, levels, starts, stops, names = zip(*self._bands(), strict=True)
        widths = [len(start) for start in starts]
        prefixes = [""]
        if len(self.signal_shape_) == 2:
            prefixes = [f"ch{channel}_" for channel in range(self.signal_shape_[0])]
        full_names = [
            prefix + name for prefix in prefixes for band in names for name in band
        ]
        return {
            "name": np.array(full_names, dtype=object),
            "channel": np.repeat(np.arange(len(prefixes)), sum(widths)),
            "kind": np.tile(
                np.repeat(np.array(kinds, dtype=object), widths), len(prefixes)
            ),
            "level": np.tile(np.repeat(levels, widths), len(prefixes)),
            "start": np.tile(np.concatenate(starts), len(prefixes)),
            "stop": np.tile(np.concatenate(stops), len(prefixes)),
        }

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name each output column, in letters, digits and underscores.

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

    def _fit(self, X: Any) -> Array:
        signals = read_signals(self, X, reset=True)
        self._plan(signals.shape[-1])
        self.signal_shape_: tuple[int, ...] = signals.shape[1:]
        return signals

    def _transform(self, signals: Array) -> Array:
        rows = signals.reshape(-1, signals.shape[-1])
        return self._transform_rows(rows).reshape(len(signals), -1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class InvertibleSignalTransformer(SignalTransformer):
    """Base of transformers whose features determine the signal."""

    level_: int
    band_sizes_: Array

    def _band_layout(self) -> Iterator[tuple[str, int, int]]:
        """Yield the kind, level and size of each band, in column order."""
        yield "approximation", self.level_, self.band_sizes_[0]
        for index, size in enumerate(self.band_sizes_[1:]):
            yield "detail", self.level_ - index, size

    @abstractmethod
    def _invert_rows(self, coefficients: Array) -> Array:
        """Rebuild one channel per row; raise on NaN and infinity."""

    def inverse_transform(self, X: Any) -> Array:
        """Rebuild signals from their coefficients.

        Parameters
        ----------
        X : array-like of shape (n, n_features_out)
            Coefficients. Zero some of them to see what the others carry.

        Returns
        -------
        ndarray of shape (n, length) or (n, channels, length)
            Signals, shaped as in ``fit``.
        """
        check_is_fitted(self, "signal_shape_")
        X = check_array(
            numeric(X, "X"), dtype=FLOATS, ensure_all_finite=False, input_name="X"
        )
        width = int(self.band_sizes_.sum())
        expected = width * math.prod(self.signal_shape_[:-1])
        if X.shape[1] != expected:
            raise ValueError(
                f"X has {X.shape[1]} columns, but {type(self).__name__} makes"
                f" {expected} coefficients."
            )
        return self._invert_rows(X.reshape(-1, width)).reshape(-1, *self.signal_shape_)
