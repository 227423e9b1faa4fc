"""Signals that share samples, which must not vouch for each other."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from skmodelsel._data.folds import Fold
from skmodelsel._data.rows import taken
from skmodelsel._data.thinning import scattered
from skmodelsel._data.training import TrainingSet
from skmodelsel._signals.recordings import Recordings
from skmodelsel._types import Array

# Samples in a row that identify a stretch, and how often its steps must change.
STRETCH, CHANGES = 12, 6
ROUNDING = 1e-4  # as a share of the usual step
PIECES_PER_CLASS = 5
LEAST_WEIGHT = 1e-12  # as a share of the greatest


def merge_copies(
    recordings: Recordings, data: TrainingSet, weights: Array
) -> tuple[Recordings, TrainingSet]:
    """Keep one of the signals that agree in everything, with the weight of all."""
    signals = (recordings.signal(row).tobytes() for row in range(len(weights)))
    groups = np.zeros(len(weights)) if data.groups is None else data.groups
    keys = zip(map(hash, signals), data.target.labels, groups, strict=True)
    firsts: dict[tuple[object, ...], int] = {}
    owners = [firsts.setdefault(key, row) for row, key in enumerate(keys)]
    rows = np.unique(owners)
    weights = np.bincount(owners, (weights / weights.max()).clip(LEAST_WEIGHT))[rows]
    uneven = weights / weights.mean() if np.ptp(weights) else None
    return recordings.take(rows), replace(taken(data, rows), weights=uneven)


def separate_overlaps(
    recordings: Recordings, data: TrainingSet
) -> tuple[list[Fold], Array]:
    """Return the folds, and a label for each signal that dependent ones share.

    Without groups, each chain of overlapping windows is one. No fold trains on a window
    that overlaps one that it holds out, unless it has nothing else.
    """
    links = _links(recordings)
    if links.nnz and data.groups is None and data.shuffles:
        data = replace(data, groups=_chains(links, data.target.codes))
    folds, rows = [], np.arange(len(recordings.lengths))
    for fold in data.folds():
        is_apart = (links @ np.isin(rows, fold.test))[fold.train] == 0
        folds.append(Fold(fold.train[is_apart], fold.test) if is_apart.any() else fold)
    return folds, rows if data.clusters is None else data.clusters


def _links(recordings: Recordings) -> csr_array:
    """Link each signal to those that it starts within, at any offset, and back."""
    lengths, n_signals = recordings.lengths, len(recordings.lengths)
    some = np.hstack([recordings.signal(row) for row in scattered(n_signals, 5)])
    channel = np.argmax([len(np.unique(each)) for each in some])
    series = [recordings.signal(row)[channel] for row in range(n_signals)]
    flat = np.concatenate([*series, np.zeros(STRETCH)], dtype=np.float64)
    starts, ends = lengths.cumsum() - lengths, lengths.cumsum()
    openings = flat[starts[:, None] + np.arange(STRETCH)]
    rounding = ROUNDING * np.median(np.abs(np.diff(openings)).mean(axis=1))
    is_varied = np.sum(np.abs(np.diff(openings, 2)) > rounding, axis=1) >= CHANGES
    [later] = (is_varied & (lengths >= STRETCH)).nonzero()
    if not len(later):
        return csr_array((n_signals, n_signals))

    keys = np.zeros(ends[-1])
    for lag in range(STRETCH):
        keys += (flat[lag : lag + len(keys)] - flat[: len(keys)]) * np.sin(lag**2)
    later = later[keys[starts[later]].argsort()]
    known = keys[starts[later]]
    places = (known[:-1] / 2 + known[1:] / 2).searchsorted(keys)
    [hits] = (np.abs(known[places] - keys) <= rounding).nonzero()
    earlier, later = ends.searchsorted(hits, "right"), later[places[hits]]
    # Keys can match by chance, but not samples all along the overlap too.
    last = np.minimum(ends[earlier] - hits, lengths[later]) - 1
    along = (last * np.linspace(0, 1, STRETCH)[:, None]).astype(np.int64)
    offsets = flat[hits + along] - flat[starts[later] + along]
    is_link = (np.ptp(offsets, axis=0) <= rounding) & (earlier != later)
    is_link &= last >= STRETCH - 1
    pairs = np.array([earlier[is_link], later[is_link]], dtype=np.int32)
    both_ways = tuple(np.hstack([pairs, pairs[::-1]]))
    return csr_array((np.ones(2 * is_link.sum()), both_ways), (n_signals, n_signals))


def _chains(links: csr_array, codes: Array | None) -> Array:
    """Label the chains, after cutting up any that holds most of a class, or of all."""
    n_chains, labels = connected_components(links, directed=False)
    codes = np.zeros(len(labels), dtype=np.int64) if codes is None else codes
    counts = csr_array((np.ones(len(labels)), (labels, codes))).toarray()
    order = reverse_cuthill_mckee(links, symmetric_mode=True)  # along each chain
    for chain in (2 * counts > counts.sum(axis=0)).any(axis=1).nonzero()[0]:
        n_pieces = PIECES_PER_CLASS * np.count_nonzero(counts[chain])
        for piece in np.array_split(order[labels[order] == chain], n_pieces):
            labels[piece], n_chains = n_chains, n_chains + 1
    chains: Array = labels
    return chains
