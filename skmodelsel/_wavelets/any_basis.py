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
)
from skmodelsel._wavelets.reading import row_blocks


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
        Coefficients per channel in the approximation and in each level of details.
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
        samples = np.arange(self.signal_shape_[-1])
        spans = [(samples, samples + 1)]
        for size in self.band_sizes_[:0:-1]:  # from the finest level up
            starts, stops = spans[-1]
            inputs = self._inputs(len(starts), size)
            spans.append((starts[inputs].min(axis=0), stops[inputs].max(axis=0)))
        return [
            coefficient_band(kind, level, *spans[level])
            for kind, level, _ in self._band_layout()
        ]

    def _inputs(self, n_inputs: int, n_outputs: int) -> Array:
        """Return, in columns, the values of one level that each of the next reads."""
        taps, last = self._basis().dec_len, n_inputs - 1
        lead = taps // 2 if self.mode == "periodization" else 1
        places: Array = 2 * np.arange(n_outputs) + lead - np.arange(taps)[:, None]
        if self.mode == "periodization":  # which first repeats an odd last value
            return (places % (n_inputs + n_inputs % 2)).clip(0, last)
        if self.mode == "periodic":
            return places % n_inputs
        nearest = places.clip(0, last)
        # How far back from an end the extension reads, for a value this far past it.
        past = places - nearest
        depth = {
            "symmetric": past - np.sign(past),
            "antisymmetric": past - np.sign(past),
            "reflect": past,
            "antireflect": past,
            "smooth": np.sign(past),
        }.get(self.mode, 0)
        inputs: Array = (nearest - depth).clip(0, last)
        return inputs
