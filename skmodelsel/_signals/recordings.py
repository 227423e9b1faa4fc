"""Signals of any lengths, with padding and gaps, as one flat array."""

from typing import Any, NamedTuple

import numpy as np

from skmodelsel._jit import kernel_input
from skmodelsel._types import Array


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


def from_array(array: Array) -> Recordings:
    signals = array.reshape(len(array), -1, array.shape[-1])
    if not np.isfinite(signals).all():
        return from_list(list(signals))
    n_signals, n_channels, length = signals.shape
    starts = np.arange(n_signals, dtype=np.int64) * (n_channels * length)
    values = kernel_input(signals).ravel()
    return Recordings(values, starts, np.full(n_signals, length), n_channels)


def from_list(signals: list[Array]) -> Recordings:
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
