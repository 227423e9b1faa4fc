"""A list of features, which can be cut down to a chosen few."""

from functools import partial
from typing import Any, TypeAlias

import numpy as np

from skmodelsel._signals.filter_bank import measure_filters, plan_filters
from skmodelsel._signals.recordings import Recordings
from skmodelsel._signals.spectra import measure_spectra, plan_spectra
from skmodelsel._tasks import Runner, stop_if_abandoned
from skmodelsel._types import Array

Bank: TypeAlias = dict[str, Any]
"""The typical "length", the tables "filters" and "spectra", and whether the features
end with each signal's own length ("has_length"). Plain, since it is pickled.
"""

SAMPLES_PER_TASK = 2**18
MOST_RIVALS = 8


def plan_bank(recordings: Recordings) -> Bank:
    """List every feature that suits some signals."""
    length = int(np.median(recordings.lengths))
    return {
        "length": length,
        "filters": plan_filters(recordings, length),
        "spectra": plan_spectra(recordings.n_channels, length),
        "has_length": bool(np.ptp(recordings.lengths)),
    }


def bank_sizes(bank: Bank) -> tuple[int, int, int]:
    """Count the features of each family, in the order of their columns."""
    filters, spectra = bank["filters"]["channel"], bank["spectra"]["channel"]
    return len(filters), len(spectra), int(bank["has_length"])


def keep_features(bank: Bank, features: Array) -> Bank:
    """Return the bank of some features, given in increasing order."""
    n_filters, n_spectra, _ = bank_sizes(bank)
    filters, spectra, length = np.split(
        features, features.searchsorted([n_filters, n_filters + n_spectra])
    )
    return {
        "length": bank["length"],
        "filters": {name: each[filters] for name, each in bank["filters"].items()},
        "spectra": {
            name: each[spectra - n_filters] for name, each in bank["spectra"].items()
        },
        "has_length": len(length) > 0,
    }


def rivalries(bank: Bank) -> Array:
    """Return how many like features each is one of: parts of time, or of an octave.

    The more there are, the likelier it is that one looks good by chance.
    """
    octaves = np.log2(bank["spectra"]["high"] / bank["spectra"]["low"])
    slices = np.clip(np.sqrt(1 / octaves), 1, MOST_RIVALS)
    return np.concatenate(
        [bank["filters"]["n_parts"], slices, [1] * bank["has_length"]]
    )


def measure_bank(bank: Bank, recordings: Recordings, runner: Runner) -> Array:
    """Return the features of each signal."""
    n_signals = len(recordings.lengths)
    step = max(SAMPLES_PER_TASK // (bank["length"] * recordings.n_channels), 1)
    if n_signals <= step:
        return _measure(bank, recordings)
    blocks = [
        recordings.take(slice(row, row + step)) for row in range(0, n_signals, step)
    ]
    return np.vstack(
        runner.run([partial(_measure, bank, each) for each in blocks], "features")
    )


def _measure(bank: Bank, recordings: Recordings) -> Array:
    stop_if_abandoned()
    n_filters, n_spectra, n_lengths = bank_sizes(bank)
    out = np.empty((len(recordings.lengths), n_filters + n_spectra + n_lengths))
    measure_filters(recordings, bank["filters"], out)
    out[:, n_filters : n_filters + n_spectra] = measure_spectra(
        recordings, bank["spectra"], bank["length"]
    )
    out[:, n_filters + n_spectra :] = recordings.lengths[:, None]
    return out
