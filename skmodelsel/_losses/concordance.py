"""Harrell's concordance, in n log n."""

import numpy as np

from skmodelsel._jit import kernel
from skmodelsel._types import Array


def require_pairs(outcomes: Array) -> None:
    """Refuse to score a single row, whose concordance would always be a half."""
    if len(outcomes) < 2:
        raise ValueError(
            "Concordance compares pairs of rows, so it cannot score one row alone. Use"
            " larger folds, or criterion='cv'."
        )


def concordance(outcomes: Array, risks: Array, weights: Array) -> float:
    """Return the share of comparable pairs in which the earlier event has more risk.

    Equal risks count half, as does a set without any such pair.
    """
    # From the last time back; at one time, the censored outlast the events.
    order = np.lexsort([outcomes["event"], -outcomes["time"]])
    ranks = np.unique(risks, return_inverse=True)[1]
    times, events = outcomes["time"][order], outcomes["event"][order]
    right, total = _count_pairs(
        times, events, ranks[order], weights[order] / weights.max()
    )
    return right / total if total else 0.5


@kernel
def _count_pairs(
    times: Array, events: Array, ranks: Array, weights: Array
) -> tuple[float, float]:
    tree = np.zeros(len(ranks) + 1)  # Fenwick's, of the later rows' weights by rank
    right = total = later = 0.0
    n_added = 0
    for row in range(len(times)):
        if not events[row]:
            continue
        while times[n_added] > times[row] or not events[n_added]:
            node = ranks[n_added] + 1
            while node < len(tree):
                tree[node] += weights[n_added]
                node += node & -node
            later, n_added = later + weights[n_added], n_added + 1
        for node in (ranks[row], ranks[row] + 1):  # below it, and then up to it
            while node:
                right += weights[row] * tree[node] / 2
                node -= node & -node
        total += weights[row] * later
    return right, total
