"""Features in time: statistics of wavelet filters over parts of a signal."""

from functools import lru_cache
from itertools import product

import numpy as np

from skmodelsel._data.thinning import scattered
from skmodelsel._signals.recordings import Recordings
from skmodelsel._types import Array, Table
from skmodelsel._wavelets import pooling_kernels as kernels

# Each filter weighs the means of adjacent blocks. After the level come the Haar
# wavelet, two higher differences, and Haar wavelet packets.
SHAPES = {
    "level": [1],
    "slope": [-1, 1],
    "bend": [1, -2, 1],
    "bowl": [1, -1, -1, 1],
    "twist": [-1, 3, -3, 1],
    "ripple": [1, -1, -1, 1, -1, 1, 1, -1],
    "wave": [1, -1, -1, 1, 1, -1, -1, 1],
    "flutter": [1, -1, 1, -1, -1, 1, -1, 1],
}
N_LOCAL_SHAPES = 4  # that are also read over parts of the signal, at whole octaves
PARTS = (2, 4, 8)
QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)
# Each statistic with its parameter: a quantile, or deviations from the mean.
LOCAL = [
    *((statistic, 0.0) for statistic in range(kernels.SHARE)),
    *((kernels.SHARE, quantile) for quantile in QUANTILES),
]
WHOLE = [*LOCAL, (kernels.RATE, -2.0), (kernels.RATE, 2.0)]
TIMED = [(kernels.RATE, 0.0), (kernels.TIMING, -1.0), (kernels.TIMING, 1.0)]
# For the level, these are measured from the whole signal's mean.
ABOUT_THE_MEAN = (kernels.SKEW, kernels.FLATNESS, kernels.SIZE)
SAMPLED_SIGNALS, SAMPLED_TIMES = 48, 32


def _taps(weights: list[int]) -> Array:
    """Return a row of `measure`'s table, scaled to a difference of two means."""
    edges = -np.diff(weights, prepend=0, append=0) / np.clip(weights, 0, None).sum()
    return np.pad([len(weights), *edges], (0, 8 - len(weights)))


TAPS = np.array([_taps(weights) for weights in SHAPES.values()])
N_BLOCKS = TAPS[:, 0].astype(np.int64)
COLUMNS = ("width", "shape", "part", "n_parts", "statistic", "parameter")


def plan_filters(recordings: Recordings, length: int) -> Table:
    """List the features for a typical length, with thresholds from the signals."""
    one = _one_channel(length)
    plan = {
        name: np.tile(column, recordings.n_channels) for name, column in one.items()
    }
    plan["channel"] = np.repeat(np.arange(recordings.n_channels), len(one["width"]))
    plan["threshold"] = plan["parameter"].copy()

    is_new = (plan["statistic"] == kernels.STD) & (plan["n_parts"] == 1)
    probes = {
        name: column[is_new].repeat(SAMPLED_TIMES) for name, column in plan.items()
    }
    probes["statistic"][:] = kernels.FIRST
    # The middles of equal parts, as the ends of a signal are not typical of it.
    probes["n_parts"][:] = 2 * SAMPLED_TIMES
    probes["part"] = np.resize(2 * np.arange(SAMPLED_TIMES) + 1, len(probes["part"]))
    rows = scattered(len(recordings.lengths), SAMPLED_SIGNALS)
    outputs = measure_filters(recordings.take(rows), probes)
    outputs = outputs.reshape(len(rows), -1, SAMPLED_TIMES).swapaxes(0, 1)
    ordered = np.sort(outputs.reshape(len(outputs), -1))
    is_share = plan["statistic"] == kernels.SHARE
    series = is_new.cumsum()[is_share] - 1
    n_known = np.isfinite(ordered).sum(axis=1)[series]
    ranks = (plan["parameter"][is_share] * n_known).astype(np.int64)
    plan["threshold"][is_share] = np.nan_to_num(ordered[series, ranks])
    return plan


def measure_filters(
    recordings: Recordings,
    plan: Table,
    out: Array | None = None,
    holds_ends: bool = False,
) -> Array:
    """Return the planned features of each signal."""
    if out is None:
        out = np.empty((len(recordings.lengths), len(plan["width"])))
    reach = (N_BLOCKS[plan["shape"]] * plan["width"]).max(initial=0) // 2 + 1
    entries = kernels.Plan(*(plan[name] for name in kernels.Plan._fields))
    kernels.measure(*recordings.arrays, entries, TAPS, reach, holds_ends, out)
    return out


@lru_cache(maxsize=16)
def _one_channel(length: int) -> Table:
    octaves = np.arange(0, np.log2(length + 1), 0.5)
    widths = np.unique(np.round(2**octaves)).astype(int)
    rows = []
    for width, shape in product(
        widths[(widths == 1) | (2 * widths <= length)], range(len(SHAPES))
    ):
        if width * N_BLOCKS[shape] > length:
            continue
        rows += [(width, shape, 0, 1, *statistic) for statistic in WHOLE]
        if shape < N_LOCAL_SHAPES and width & (width - 1) == 0:
            rows += [(width, shape, 0, 1, *statistic) for statistic in TIMED]
            rows += [
                (width, shape, part, n_parts, *statistic)
                for n_parts in PARTS
                for part in range(n_parts if 2 * n_parts <= length else 0)
                for statistic in LOCAL
            ]
    plan = dict(zip(COLUMNS, map(np.array, zip(*rows, strict=True)), strict=True))
    is_planned = ~(reads_only_ends(plan, length) | reads_whole_mean(plan))
    return {name: column[is_planned] for name, column in plan.items()}


def reads_only_ends(plan: Table, length: int) -> Array:
    """Mark the means of short zero-sum filters, in which all but the ends cancels."""
    is_short = 4 * N_BLOCKS[plan["shape"]] * plan["width"] * plan["n_parts"] < length
    is_mean = (plan["statistic"] == kernels.MEAN) & (plan["shape"] > 0)
    marks: Array = is_mean & (is_short | (plan["n_parts"] == 1))
    return marks


def reads_whole_mean(plan: Table) -> Array:
    """Mark the features of a part that depend on the mean of the whole signal."""
    is_local_level = (plan["shape"] == 0) & (plan["n_parts"] > 1)
    marks: Array = is_local_level & np.isin(plan["statistic"], ABOUT_THE_MEAN)
    return marks
