"""A list of features, which can be cut down to a chosen few."""

from functools import partial
from typing import Any, TypeAlias

import numpy as np

from skmodelsel._signals import pairs
from skmodelsel._signals.filter_bank import measure_filters, plan_filters
from skmodelsel._signals.recordings import Recordings
from skmodelsel._signals.spectra import mean_spectra, measure_spectra, plan_spectra
from skmodelsel._tasks import Runner, stop_if_abandoned
from skmodelsel._types import Array

Bank: TypeAlias = dict[str, Any]
"""A table for each of the `FAMILIES`, and whether the features end with each signal's
own length ("has_length"); the typical "length", the channels' "mean_spectra", and
whether filters meet a signal that "holds_ends". Plain, since it is pickled.
"""

FAMILIES = ("filters", "spectra", "pairs")
# What a bank from 0.2.0 lacks.
DEFAULTS = {
    "pairs": {name: np.zeros(0, dtype=np.int64) for name in pairs.COLUMNS},
    "mean_spectra": None,
    "holds_ends": True,
}
SAMPLES_PER_TASK = 2**18


def plan_bank(recordings: Recordings) -> Bank:
    """List every feature that suits some signals."""
    length = int(np.median(recordings.lengths))
    return {
        "length": length,
        "filters": plan_filters(recordings, length),
        "spectra": plan_spectra(recordings.n_channels, length),
        "pairs": pairs.plan_pairs(recordings, length),
        "has_length": bool(np.ptp(recordings.lengths)),
        "mean_spectra": mean_spectra(recordings, length),
        "holds_ends": False,
    }


def family_bounds(bank: Bank) -> list[int]:
    """Return the first column of each family and of the length, and then their end."""
    bounds = [0]
    for size in (*(len(bank[f]["channel"]) for f in FAMILIES), bank["has_length"]):
        bounds.append(bounds[-1] + size)
    return bounds


def keep_features(bank: Bank, features: Array) -> Bank:
    """Return the bank of some features, given in increasing order."""
    bounds = family_bounds(bank)
    *parts, length = np.split(features, features.searchsorted(bounds[1:-1]))
    tables = {
        family: {name: column[part - first] for name, column in bank[family].items()}
        for family, part, first in zip(FAMILIES, parts, bounds, strict=False)
    }
    return bank | tables | {"has_length": len(length) > 0}


def measure_bank(bank: Bank, recordings: Recordings, runner: Runner) -> Array:
    """Return the features of each signal, with NaN for those that gaps hide."""
    n_signals = len(recordings.lengths)
    step = max(SAMPLES_PER_TASK // (bank["length"] * recordings.n_channels), 1)
    if n_signals <= step:
        return measure_at_once(bank, recordings)
    tasks = [
        partial(measure_at_once, bank, recordings.take(slice(row, row + step)))
        for row in range(0, n_signals, step)
    ]
    return np.vstack(runner.run(tasks, "features"))


def measure_at_once(bank: Bank, recordings: Recordings) -> Array:
    """Do the same as one task."""
    stop_if_abandoned()
    _, spectra, relations, length, stop = family_bounds(bank)
    out = np.empty((len(recordings.lengths), stop))
    measure_filters(recordings, bank["filters"], out, bank["holds_ends"])
    out[:, spectra:relations] = measure_spectra(
        recordings, bank["spectra"], bank["length"]
    )
    out[:, relations:length] = pairs.measure_pairs(recordings, bank["pairs"])
    out[:, length:] = recordings.lengths[:, None]
    return out
