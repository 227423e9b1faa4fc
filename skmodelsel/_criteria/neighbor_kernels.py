"""Nearest neighbours on distances that are updated as features enter and leave."""

from typing import NamedTuple

import numpy as np

from skmodelsel._jit import inner, kernel
from skmodelsel._types import Array
from skmodelsel._units import EPSILON

# Distances that agree to this share of the inputs' size are tied: no more than
# rounding separates them, and another choice of units might order them otherwise.
ROUNDING = 8 * EPSILON
# Subtracting a feature leaves its rounding behind. Once what was subtracted is this
# many times the distances that decide, they are summed afresh.
MAX_CANCELLATION = 1e3
CHUNK = 128


class Scratch(NamedTuple):
    """Working memory for one held-out row at a time."""

    distances: Array  # squared, to each training row
    nearest: Array  # the k nearest rows, in order
    near: Array  # rows that may be among them or tie with the last
    votes: Array  # one per class; empty for a continuous target
    weights: Array  # of the training rows' votes
    class_totals: Array  # what each class's votes are divided by

    @classmethod
    def allocate(
        cls, weights: Array, n_neighbors: int, class_totals: Array
    ) -> "Scratch":
        """Return working memory of the right sizes."""
        return cls(
            np.empty(len(weights)),
            np.arange(n_neighbors, dtype=np.uint64),
            np.empty(len(weights), dtype=np.uint64),
            np.empty(len(class_totals)),
            weights,
            np.maximum(class_totals, 1e-300),
        )


@kernel
def neighbor_losses(
    known: Array,
    outcomes: Array,
    queries: Array,
    truths: Array,
    magnitudes: Array,
    masks: Array,
    changes: tuple[Array, Array],
    scratch: Scratch,
    losses: Array,
) -> None:
    """Fill in the loss of each held-out row (`queries`) under each support (`masks`).

    `known` holds the training rows, one feature per row. `changes` lists the features
    that enter or leave, and where each support's share of that list starts.
    """
    changed, bounds = changes
    distances, nearest = scratch.distances, scratch.nearest
    for query in range(len(queries)):
        is_fresh, step = True, 0
        subtracted = size = 0.0
        while step < len(masks):
            if is_fresh:
                subtracted = size = 0.0
                for row in range(len(distances)):
                    distances[row] = 0.0
                for feature in range(len(known)):
                    if masks[step, feature]:
                        _update(distances, known, feature, queries[query, feature], 1.0)
                        size += queries[query, feature] ** 2
            else:
                for index in range(bounds[step], bounds[step + 1]):
                    feature = changed[index]
                    sign = 1.0 if masks[step, feature] else -1.0
                    _update(distances, known, feature, queries[query, feature], sign)
                    if sign > 0:
                        size += queries[query, feature] ** 2
                    else:
                        subtracted += magnitudes[feature] ** 2
            error = ROUNDING * np.sqrt(size)
            n_near = _gather_near(scratch, error, ROUNDING * subtracted)
            radius = distances[nearest[-1]]
            is_fresh = subtracted > 0 and subtracted > MAX_CANCELLATION * radius
            if not is_fresh:
                slack = _slack(radius, error, ROUNDING * subtracted)
                losses[query, step] = _loss(
                    scratch, n_near, slack, outcomes, truths[query]
                )
                step += 1


@inner
def _update(
    distances: Array, known: Array, feature: int, value: float, sign: float
) -> None:
    for row in range(len(distances)):
        distances[row] += sign * (known[feature, row] - value) ** 2


@inner
def _slack(squared_distance: float, error: float, residue: float) -> float:
    """Return the uncertainty of a squared distance from a row known to `error`."""
    distance = np.sqrt(abs(squared_distance))
    error += ROUNDING * distance
    slack: float = (2.0 * distance + error) * error + residue
    return slack


@inner
def _gather_near(scratch: Scratch, error: float, residue: float) -> int:
    """Find the k nearest rows, and list all that may tie with them; return how many."""
    distances, nearest, near = scratch.distances, scratch.nearest, scratch.near
    k = len(nearest)
    # The last support's neighbours have barely moved, so they bound the search.
    reach = 0.0
    for row in nearest:
        reach = max(reach, distances[row])
    reach += _slack(reach, error, residue)
    n_near = 0
    for start in range(0, len(distances), CHUNK):
        rows = range(np.uint64(start), np.uint64(min(start + CHUNK, len(distances))))
        n_within = 0
        for row in rows:  # this vectorises, and most chunks of a long list end here
            n_within += distances[row] <= reach
        if n_within:
            for row in rows:
                near[np.uint64(n_near)] = row
                n_near += distances[row] <= reach

    for index in range(n_near):  # insertion sort that keeps k
        row, place = near[index], min(index, k - 1)
        if index < k or distances[row] < distances[nearest[place]]:
            while place > 0 and distances[nearest[place - 1]] > distances[row]:
                nearest[place] = nearest[place - 1]
                place -= 1
            nearest[place] = row
    return n_near


@inner
def _loss(
    scratch: Scratch, n_near: int, slack: float, outcomes: Array, truth: float
) -> float:
    """Return one row's loss. Tied neighbours, and tied votes, share the credit."""
    distances, near, votes = scratch.distances, scratch.near, scratch.votes
    k, radius = len(scratch.nearest), distances[scratch.nearest[-1]]
    n_sure = n_tied = 0
    for index in range(n_near):
        gap = distances[near[index]] - radius
        n_sure += gap < -slack
        n_tied += abs(gap) <= slack

    for label in range(len(votes)):
        votes[label] = 0.0
    total = mass = 0.0
    for index in range(n_near):
        gap = distances[near[index]] - radius
        # Whole numbers, unless rows have weights, so that equal votes are equal.
        share = n_tied * (gap < -slack) + (k - n_sure) * (abs(gap) <= slack)
        weight = share * scratch.weights[near[index]]
        if len(votes):
            votes[int(outcomes[near[index]])] += weight
        else:
            total, mass = total + weight * outcomes[near[index]], mass + weight
    if not len(votes):
        return (total / mass - truth) ** 2

    for label in range(len(votes)):
        votes[label] /= scratch.class_totals[label]
    n_winners = 0
    for count in votes:
        if count > votes[int(truth)]:
            return 1.0
        n_winners += count == votes[int(truth)]
    return 1.0 - 1.0 / n_winners
