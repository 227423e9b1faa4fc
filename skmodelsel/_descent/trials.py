"""Judging trial solutions, and choosing where each one's next step starts.

The quadratic that proposes them is only roughly the loss's: it is shared by several
alphas, and ignores how scores interact. So each step starts from the mixture of the
last few solutions whose gradient is nearest to optimal (Anderson, 1965).
"""

from typing import NamedTuple

import numpy as np

from skmodelsel._jit import finite_inner, finite_kernel
from skmodelsel._types import Array

MEMORY = 8
ROUNDING = 1e-12  # by which share the objective may seem to rise


class Search(NamedTuple):
    """The state at each alpha.

    A *point* has three rows: coefficients; pulls, which are minus the loss's gradient;
    and faults, by which the pulls miss their optimal values, in tolerances.
    """

    points: Array  # the best so far
    losses: Array
    objectives: Array
    faults: Array  # the worst of each point
    changes: Array  # between the last points, made orthonormal in their faults
    n_changes: Array
    caution: Array  # which multiplies the quadratic's curvature

    @classmethod
    def allocate(cls, n_alphas: int, shape: tuple[int, ...]) -> "Search":
        """Return the state before any trial."""
        size = 3, int(np.prod(shape))
        losses, objectives, faults = np.full((3, n_alphas), 1e300)
        return cls(
            np.zeros((n_alphas, *size)),
            losses,
            objectives,
            faults,
            np.empty((n_alphas, MEMORY, *size)),
            np.full(n_alphas, -1),
            np.ones(n_alphas),
        )


@finite_kernel
def judge(
    search: Search,
    terms: Array,
    is_positive: bool,
    indices: Array,
    coefs: Array,
    pulls: Array,
    losses: Array,
) -> None:
    """Keep the trials that improve; overwrite them all with their next starts."""
    trial = np.empty(search.points.shape[1:])
    size = search.points.shape[2]
    for place, index in enumerate(indices):
        best, changes = search.points[index], search.changes[index]
        own, pull = coefs[place].reshape(size), pulls[place].reshape(size)
        for entry in range(size):
            trial[0, entry], trial[1, entry] = own[entry], pull[entry]
        penalty, fault = _find_faults(trial, terms[index], is_positive)
        objective, allowed = losses[place] + penalty, search.objectives[index]
        count = search.n_changes[index]
        if fault <= 1 or objective <= allowed + ROUNDING * abs(allowed):
            count = count % MEMORY + 1 if count >= 0 else 0
            _advance(best, trial, changes, count)
            search.losses[index], search.faults[index] = losses[place], fault
            search.objectives[index] = objective
            search.caution[index] = max(search.caution[index] / 1.5, 1.0)
        else:
            search.caution[index] *= 1.5 if count > 0 else 4.0
            count = min(count, 0)
        search.n_changes[index] = count
        for entry in range(size):
            own[entry], pull[entry] = best[0, entry], best[1, entry]
        for change in changes[: max(count, 0)]:
            share = _overlap(change, best)
            for entry in range(size):
                own[entry] -= share * change[0, entry]
                pull[entry] -= share * change[1, entry]


@finite_inner
def _find_faults(point: Array, terms: Array, is_positive: bool) -> tuple[float, float]:
    """Fill in a point's faults; return its penalty and its worst column's fault."""
    n_columns, penalty, worst = terms.shape[1], 0.0, 0.0
    for column in range(n_columns):
        l1, l2, unit = terms[0, column], terms[1, column], terms[2, column]
        squares = pull_squares = fault = 0.0
        for entry in range(column, point.shape[1], n_columns):
            pull = point[1, entry]
            squares += point[0, entry] ** 2
            pull_squares += (max(pull, 0.0) if is_positive and l1 else pull) ** 2
        penalty += l1 * np.sqrt(squares) + l2 * squares / 2
        if squares:
            kept, shrink = 1.0, l1 / np.sqrt(squares) + l2
        else:
            kept, shrink = max(1 - l1 / np.sqrt(pull_squares + 1e-300), 0.0), 0.0
        for entry in range(column, point.shape[1], n_columns):
            point[2, entry] = unit * (kept * point[1, entry] - shrink * point[0, entry])
            fault += point[2, entry] ** 2
        worst = max(worst, fault)
    return penalty, np.sqrt(worst)


@finite_inner
def _advance(best: Array, trial: Array, changes: Array, count: int) -> None:
    """Replace the best point, and store the change as the last of `count`."""
    new = changes[max(count - 1, 0)]
    for row in range(3):
        for entry in range(best.shape[1]):
            new[row, entry] = trial[row, entry] - best[row, entry]
            best[row, entry] = trial[row, entry]
    least = 1e-10 * _overlap(new, new)
    for old in changes[: max(count - 1, 0)]:
        share = _overlap(old, new)
        for row in range(3):
            for entry in range(best.shape[1]):
                new[row, entry] -= share * old[row, entry]
    squares = _overlap(new, new)
    factor = 1 / np.sqrt(squares) if squares > least else 0.0
    for row in range(3):
        for entry in range(best.shape[1]):
            new[row, entry] *= factor


@finite_inner
def _overlap(first: Array, second: Array) -> float:
    total = 0.0
    for entry in range(first.shape[1]):
        total += first[2, entry] * second[2, entry]
    return total
