"""Signals of any lengths, with padding and gaps, as one flat array."""

from typing import Any, NamedTuple

import numpy as np

from skmodelsel._jit import kernel_input
from skmodelsel._types import Array

NO_GAPS = kernel_input(np.zeros(0, dtype=bool))


class Recordings(NamedTuple):
    """Finite signals. Each one's channels lie end to end from its start."""

    values: Array
    gaps: Array  # which values are only stand-ins; empty if none is
    starts: Array
    lengths: Array
    n_channels: int

    @property
    def arrays(self) -> tuple[Array, Array, Array, Array]:
        """What a kernel takes."""
        return self.values, self.gaps, self.starts, self.lengths

    def take(self, rows: Array | slice) -> "Recordings":
        """Return some of the signals, without copying them."""
        starts, lengths = self.starts[rows].copy(), self.lengths[rows].copy()
        return self._replace(starts=starts, lengths=lengths)

    def signal(self, row: int) -> Array:
        """Return one signal, with a row for each channel."""
        return self.values[self._span(row)].reshape(self.n_channels, -1)

    def with_gaps(self, row: int) -> Array:
        """Return one signal, with NaN in its gaps."""
        if not len(self.gaps):
            return self.signal(row)
        is_gap = self.gaps[self._span(row)].reshape(self.n_channels, -1)
        return np.where(is_gap, np.nan, self.signal(row))

    def _span(self, row: int) -> slice:
        start = self.starts[row]
        return slice(start, start + self.n_channels * self.lengths[row])


def from_array(array: Array) -> Recordings:
    """Store signals that are the rows of an array."""
    signals = array.reshape(len(array), -1, array.shape[-1])
    if not np.isfinite(signals).all():
        return from_list(list(signals))
    n_signals, n_channels, length = signals.shape
    starts = np.arange(n_signals, dtype=np.int64) * (n_channels * length)
    values = kernel_input(signals).ravel()
    return Recordings(values, NO_GAPS, starts, np.full(n_signals, length), n_channels)


def from_list(signals: list[Array]) -> Recordings:
    """Store signals of any lengths."""
    signals = [_unpadded(np.atleast_2d(each), row) for row, each in enumerate(signals)]
    channels, lengths = np.array([each.shape for each in signals], np.int64).T.copy()
    if np.ptp(channels):
        raise ValueError(
            f"The signals have from {channels.min()} to {channels.max()} channels. Each"
            " must have shape (channels, length); if time comes first, transpose them."
        )
    values = np.concatenate([each.ravel() for each in signals])
    gaps, bounds = np.isnan(values), np.append(0, lengths.repeat(channels).cumsum())
    for series in np.logical_or.reduceat(gaps, bounds[:-1]).nonzero()[0]:
        span = slice(bounds[series], bounds[series + 1])
        _fill(values[span], gaps[span])
    gaps = kernel_input(gaps) if gaps.any() else NO_GAPS
    starts = bounds[: -1 : channels[0]].copy()
    return Recordings(kernel_input(values), gaps, starts, lengths, int(channels[0]))


def _unpadded(signal: Array, row: int) -> Array:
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
    return signal[:, : signal.shape[1] - is_known.any(axis=0)[::-1].argmax()]


def _fill(values: Array, gaps: Array) -> None:
    """Put stand-ins in one channel's gaps, for the filters and spectra that span them.

    They are the best guesses under a first-order autoregression: nearly a straight
    line in a smooth signal, and the mean in a noisy one. The blanks between the samples
    of a slower channel are bridged, and are no longer gaps.
    """
    [times], [blanks] = (~gaps).nonzero(), gaps.nonzero()
    known, steps = values[times].astype(np.float64), np.diff(times)
    step = steps.min(initial=len(values))
    later = times.searchsorted(blanks)
    bounds = np.r_[-np.inf, times, np.inf]
    since, until = blanks - bounds[later], bounds[later + 1] - blanks

    mean = known.mean()
    unit = np.abs(known - mean).max() or 1.0
    scaled = np.pad((known - mean) / unit, 1)
    changes = np.diff(scaled[1:-1])[steps == step]
    roughness = changes @ changes / (2 * max(len(changes), 1) * scaled.var() or 1.0)
    memory = np.clip(1 - roughness, 0, 1 - 1e-9) ** (1 / step)
    left, right = memory**since, memory**until
    pulls = left * (1 - right**2) * scaled[later]
    pulls += right * (1 - left**2) * scaled[later + 1]
    guesses = mean + unit * pulls / (1 - (left * right) ** 2)

    spacing = np.diff(np.r_[-step, times, len(values) - 1 + step])[later]
    gaps[blanks] = spacing >= 2 * step
    values[blanks] = np.where(gaps[blanks], guesses, np.interp(blanks, times, known))
