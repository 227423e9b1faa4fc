"""Every feature of many signals, kept small enough for a hundred channels."""

from functools import partial
from typing import NamedTuple

import numpy as np

from skmodelsel._signals.bank import Bank, family_bounds, keep_features, measure_at_once
from skmodelsel._signals.recordings import Recordings
from skmodelsel._signals.squashing import fit_squashing
from skmodelsel._tasks import Runner
from skmodelsel._types import Array

CELLS_PER_BLOCK = 2**20
MOST_ALIKE = 8


class Candidates(NamedTuple):
    """Squashed features, as blocks of columns of 16-bit integers."""

    blocks: list[Array]
    unit: float  # one standard deviation
    channels: Array  # or, for the pairs and for the length, one of two further labels
    sources: Array  # the same, with a label for each pair
    # How many like features each is one of: parts of time, or of an octave. The more
    # there are, the likelier it is that one looks good by chance.
    n_alike: Array

    @classmethod
    def measure(
        cls, bank: Bank, recordings: Recordings, runner: Runner
    ) -> "Candidates":
        """Compute a whole bank."""
        n_rows, n_channels = len(recordings.lengths), recordings.n_channels
        features, step = np.arange(family_bounds(bank)[-1]), CELLS_PER_BLOCK // n_rows
        # No value is more than the root of the rows from its mean, in deviations.
        unit = np.iinfo(np.int16).max / np.sqrt(n_rows + 1)
        tasks = [
            partial(_block, keep_features(bank, each), recordings, unit)
            for each in np.split(features, features[step::step])
        ]
        filters, spectra, pairs = bank["filters"], bank["spectra"], bank["pairs"]
        single = np.r_[filters["channel"], spectra["channel"]]
        last = np.ones(int(bank["has_length"]), dtype=np.int64)
        both = n_channels * (1 + pairs["channel"]) + pairs["other"]
        slices = (
            np.log2(spectra["high"] / spectra["low"]).clip(MOST_ALIKE**-2, 1) ** -0.5
        )
        return cls(
            runner.run(tasks, "features"),
            unit,
            np.r_[single, np.full(len(both), -1), -2 * last],
            np.r_[single, both, n_channels * last],
            np.r_[filters["n_parts"], slices, pairs["n_parts"], last],
        )

    def gains(self, residuals: Array) -> Array:
        """Rate each feature on each set of residuals, of shape (responses, rows).

        A gain is the squared product over the residuals' own sum of squares, so it is
        about one by chance.
        """
        residuals = residuals / np.abs(residuals).max((1, 2), keepdims=True).clip(
            1e-300
        )
        norms = np.linalg.norm(residuals, axis=(1, 2), keepdims=True).clip(1e-300)
        flat = np.vstack(residuals / (norms * self.unit), dtype=np.float32)
        gains = []
        for block in self.blocks:
            products = flat @ block.astype(np.float32)
            products = products.reshape(len(residuals), -1, block.shape[1])
            gains.append(np.einsum("ijk,ijk->ik", products, products))
        return np.hstack(gains)

    def columns(self, features: Array) -> Array:
        """Return some features, given in increasing order, in units of their own."""
        step = self.blocks[0].shape[1]
        ends = features.searchsorted(step * np.arange(1, len(self.blocks)))
        parts = zip(self.blocks, np.split(features % step, ends), strict=True)
        columns = [block.take(part, axis=1) for block, part in parts if len(part)]
        return np.hstack(columns or [self.blocks[0][:, :0]], dtype=np.float32)


def _block(bank: Bank, recordings: Recordings, unit: float) -> Array:
    features = measure_at_once(bank, recordings)
    block = np.empty(features.shape, dtype=np.int16)
    fit_squashing(features, block, unit)
    return block
