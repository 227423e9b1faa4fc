"""The orthonormal Haar transform, at any length."""

import math
from collections.abc import Callable

import numpy as np
from sklearn.utils import assert_all_finite

from skmodelsel._jit import kernel_input
from skmodelsel._types import Array
from skmodelsel._wavelets.base import (
    Band,
    InvertibleSignalTransformer,
    coefficient_band,
    resolve_level,
)
from skmodelsel._wavelets.haar_kernels import analyse, synthesise


class HaarWaveletTransformer(InvertibleSignalTransformer):
    """Haar coefficients: the approximation, then details from coarse to fine.

    The transform is orthonormal at every length, so it keeps distances between
    signals. Nothing is padded: a block without a partner is carried up a level, and
    blocks of unequal size are weighted so that a constant has no details. Where
    ``2**level`` divides the length, the result is that of ``pywt.wavedec``.

    Parameters
    ----------
    level : int, default=None
        Number of levels; by default as many as leave one approximation.

    Attributes
    ----------
    level_ : int
        Number of levels used.
    band_sizes_ : ndarray of shape (levels + 1,)
        Coefficients per channel in the approximation and in each level of details.
    signal_shape_ : tuple of int
        ``(length,)`` or ``(channels, length)``.

    Examples
    --------
    >>> from skmodelsel import HaarWaveletTransformer
    >>> haar = HaarWaveletTransformer()
    >>> haar.fit_transform([[3, 3, 1, 1]]).round(6)
    array([[4., 2., 0., 0.]])
    >>> haar.get_feature_names_out().tolist()
    ['a2_0', 'd2_0', 'd1_0', 'd1_1']
    """

    def __init__(self, level: int | None = None) -> None:
        self.level = level

    def _plan(self, length: int) -> None:
        self.level_ = resolve_level(self.level, (length - 1).bit_length(), length)
        blocks = [-(-length // 2**level) for level in range(self.level_, -1, -1)]
        self.band_sizes_ = np.array([blocks[0]] + [count // 2 for count in blocks[1:]])

    def _transform_rows(self, signals: Array) -> Array:
        return self._apply(analyse, signals)

    def _invert_rows(self, coefficients: Array) -> Array:
        return self._apply(synthesise, coefficients)

    def _apply(self, direction: Callable[..., float], rows: Array) -> Array:
        if not self.level_:
            assert_all_finite(rows, input_name="X")
            return rows.copy()
        result = np.empty(rows.shape, rows.dtype)
        work = np.empty((2, (rows.shape[1] + 1) // 2), rows.dtype)
        # The kernels' checksum saves reading everything again to look for NaN.
        if not math.isfinite(direction(kernel_input(rows), self.level_, work, result)):
            assert_all_finite(rows, input_name="X")
        return result

    def _bands(self) -> list[Band]:
        bands = []
        for kind, level, size in self._band_layout():
            start = np.arange(size) * 2**level
            stop = np.minimum(start + 2**level, self.signal_shape_[-1])
            bands.append(coefficient_band(kind, level, start, stop))
        return bands
