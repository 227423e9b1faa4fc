"""Haar features that tolerate shifts."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from skmodelsel._jit import kernel_input
from skmodelsel._types import Array
from skmodelsel._wavelets.base import Band, SignalTransformer, resolve_level
from skmodelsel._wavelets.pooling_kernels import STATISTICS, pool
from skmodelsel._wavelets.reading import row_blocks

PARTS = (1, 2, 4, 8)


class HaarPoolingTransformer(SignalTransformer):
    """Statistics of Haar details over windows of time, which tolerate shifts.

    At each level the Haar filter slides over the signal one sample at a time. That
    gives *details*, which measure slope, and, applied twice, *second differences*,
    which measure bend. Each is summarised over its whole length, its halves, its
    quarters and its eighths, by six statistics: ``mean``, ``std``, ``min``, ``max``,
    and two of shape that ignore amplitude: ``skew``, which is ``mean(d**3) /
    rms**3``, and ``flatness``, which is ``rms**2 / sqrt(mean(d**4))`` and falls from
    one as the activity gathers in spikes.

    ``d3_max_2of4`` is the largest level-3 detail in the second quarter; names of
    second differences start with ``dd``. The features differ in units, so follow
    this step with a scaler.

    Parameters
    ----------
    level : int, default=None
        The coarsest level; by default the last whose filter, of ``2**level``
        samples, has room to slide.

    Attributes
    ----------
    level_ : int
        The coarsest level used.
    windows_ : ndarray of shape (n_windows, 4)
        Each window's level, order (1 for details, 2 for second differences), and
        first and stop index in that series.
    signal_shape_ : tuple of int
        ``(length,)`` or ``(channels, length)``.

    Examples
    --------
    >>> import numpy as np
    >>> from skmodelsel import HaarPoolingTransformer
    >>> spikes = np.eye(32)[[10, 13]]
    >>> pooling = HaarPoolingTransformer().fit(spikes)
    >>> column = pooling.get_feature_names_out().tolist().index("d2_max_1of1")
    >>> pooling.transform(spikes)[:, column]
    array([0.5, 0.5])
    """

    def __init__(self, level: int | None = None) -> None:
        self.level = level

    def _plan(self, length: int) -> None:
        if length < 2:
            raise ValueError("A detail needs two samples, but X has n_features=1.")
        deepest = max((length - 1).bit_length() - 1, 1)
        self.level_ = resolve_level(self.level, deepest, length)
        self.windows_ = np.array(
            [window for window, _ in self._windows(length)], dtype=np.int64
        )

    def _windows(self, length: int) -> Iterator[tuple[tuple[int, int, int, int], str]]:
        """Yield each window's row of `windows_`, and its place, such as "2of4"."""
        for level, order, parts in product(range(1, self.level_ + 1), (1, 2), PARTS):
            size = length - _reach(level, order)
            if size >= 2 * parts or (length, order, parts) == (2, 1, 1):
                for part in range(parts):
                    first, stop = part * size // parts, (part + 1) * size // parts
                    yield (level, order, first, stop), f"{part + 1}of{parts}"

    def _transform_rows(self, signals: Array) -> Array:
        out = np.empty(
            (len(signals), len(self.windows_) * len(STATISTICS)), signals.dtype
        )
        windows, work = kernel_input(self.windows_), np.empty((4, signals.shape[1]))
        for block, target in row_blocks(signals, out):
            pooled = np.empty((len(block), len(windows), len(STATISTICS)))
            pool(
                kernel_input(block.astype(np.float64, copy=False)),
                float(np.finfo(signals.dtype).eps),
                windows,
                work,
                pooled,
            )
            target[:] = pooled.reshape(target.shape)
        return out

    def _bands(self) -> list[Band]:
        bands = []
        for (level, order, first, stop), place in self._windows(self.signal_shape_[-1]):
            span = np.array([first]), np.array([stop + _reach(level, order)])
            series = "details" if order == 1 else "second differences"
            for statistic in STATISTICS:
                name = f"{'d' * order}{level}_{statistic}_{place}"
                bands.append(Band(f"{statistic} of {series}", level, *span, [name]))
        return bands


def _reach(level: int, order: int) -> int:
    """Return how many samples past its own one filtered value depends on."""
    return order * ((1 << level) - 1)
