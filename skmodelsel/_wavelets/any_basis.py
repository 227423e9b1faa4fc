"""Any discrete wavelet basis, on PyWavelets."""

from typing import Any

import numpy as np
import pywt

from skmodelsel._types import Array
from skmodelsel._validation import check_option
from skmodelsel._wavelets.base import (
    Band,
    InvertibleSignalTransformer,
    coefficient_band,
    resolve_level,
    row_blocks,
)


class WaveletTransformer(InvertibleSignalTransformer):
    """Coefficients in any discrete wavelet basis: ``pywt.wavedec``, side by side.

    Parameters
    ----------
    wavelet : str or pywt.Wavelet, default="db4"
        Any of ``pywt.wavelist(kind="discrete")``.
    level : int, default=None
        Number of levels; by default, and at most, ``pywt.dwt_max_level``.
    mode : str, default="periodization"
        How the signal is extended past its ends; any of ``pywt.Modes.modes``.

    Attributes
    ----------
    level_ : int
        Number of levels used. It is 0 for signals too short for the filter, which
        then pass unchanged.
    band_sizes_ : ndarray of shape (levels + 1,)
        Coefficients a channel in the approximation and in each level of details.
    signal_shape_ : tuple of int
        ``(length,)`` or ``(channels, length)``.

    Examples
    --------
    >>> import numpy as np
    >>> from skmodelsel import WaveletTransformer
    >>> signals = np.random.default_rng(0).normal(size=(3, 101))
    >>> wavelets = WaveletTransformer("sym5", level=2)
    >>> coefficients = wavelets.fit_transform(signals)
    >>> np.allclose(wavelets.inverse_transform(coefficients), signals)
    True
    """

    def __init__(
        self,
        wavelet: Any = "db4",
        level: int | None = None,
        mode: str = "periodization",
    ) -> None:
        self.wavelet = wavelet
        self.level = level
        self.mode = mode

    def _basis(self) -> Any:
        if isinstance(self.wavelet, pywt.Wavelet):
            return self.wavelet
        try:
            return pywt.Wavelet(self.wavelet)
        except (ValueError, TypeError, AttributeError):
            raise ValueError(
                "wavelet must be one of pywt.wavelist(kind='discrete'); got"
                f" {self.wavelet!r}."
            ) from None

    def _plan(self, length: int) -> None:
        check_option(self.mode, "mode", pywt.Modes.modes)
        taps = self._basis().dec_len
        self.level_ = resolve_level(
            self.level, pywt.dwt_max_level(length, taps), length
        )
        sizes = [length]
        for _ in range(self.level_):
            sizes.append(pywt.dwt_coeff_len(sizes[-1], taps, self.mode))
        self.band_sizes_ = np.array([sizes[-1], *sizes[:0:-1]])

    def _transform_rows(self, signals: Array) -> Array:
        basis = self._basis()
        out = np.empty((len(signals), self.band_sizes_.sum()), signals.dtype)
        for block, target in row_blocks(signals, out):
            bands = pywt.wavedec(block, basis, self.mode, self.level_)
            np.concatenate(bands, axis=1, out=target)
        return out

    def _invert_rows(self, coefficients: Array) -> Array:
        basis, length = self._basis(), self.signal_shape_[-1]
        out = np.empty((len(coefficients), length), coefficients.dtype)
        for block, target in row_blocks(coefficients, out):
            bands = np.split(block, self.band_sizes_.cumsum()[:-1], axis=1)
            target[:] = pywt.waverec(bands, basis, self.mode)[:, :length]
        return out

    def _bands(self) -> list[Band]:
        length, extra_taps = self.signal_shape_[-1], self._basis().dec_len - 2
        bands = []
        for kind, level, size in self._band_layout():
            # How far the filter reaches past its block: both ways, or to the left.
            overhang = (2**level - 1) * extra_taps
            after = overhang // 2 if self.mode == "periodization" else 0
            stop = (np.arange(size) + 1) * 2**level + after
            start = stop - 2**level - overhang
            if self.mode.startswith("period"):  # past one end, it reads the other
                wraps = (start < 0) | (stop > length)
                start, stop = np.where(wraps, 0, start), np.where(wraps, length, stop)
            elif self.mode != "zero":  # past an end, it reads a mirror image at most
                start, stop = (
                    np.minimum(start, 2 * length - 1 - stop),
                    np.maximum(stop, 1 - start),
                )
            span = np.clip(start, 0, length - 1), np.minimum(stop, length)
            bands.append(coefficient_band(kind, level, *span))
        return bands
