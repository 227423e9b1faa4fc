"""The least point of a quadratic plus the penalty.

A column's penalty is ``l1 * |b| + l2 * |b|**2 / 2``, where ``|b|`` is the length of its
coefficients over the scores. Sweeps of coordinate descent find which columns are in
use. They crawl on correlated ones, so conjugate gradients then move those together.

The quadratic has a matrix for each score, ``X.T @ diag(curvatures) @ X``. Where that
would be larger than X, `matrices` holds the curvatures, and `sparse` the columns. An
*image* is those matrices times a move or, in that case, the weighted move of each row.
"""

from typing import TypeAlias

import numpy as np

from skmodelsel._jit import finite_inner, finite_kernel
from skmodelsel._types import Array

Sparse: TypeAlias = tuple[Array, Array, Array] | None  # starts, rows and values

MAX_SWEEPS, MAX_STEPS = 30, 60


@finite_kernel
def minimise(
    matrices: Array,
    sparse: Sparse,
    diagonal: Array,
    terms: Array,
    is_positive: bool,
    coefs: Array,
    pulls: Array,
    goals: Array,
    is_chain: bool,
) -> None:
    """Move each set of coefficients, in place, until it is within its goal.

    `pulls` are minus the gradients at the start. `terms` has l1, l2 and the unit of the
    goal, for each set and column. In a chain, each set starts where the last ended.
    """
    image = np.zeros((len(diagonal), matrices.shape[2]))
    work = np.zeros((6, len(diagonal), diagonal.shape[1]))
    for index in range(len(coefs)):
        own, pull = coefs[index], pulls[index]
        for score in range(len(own) if is_chain and index else 0):
            for column in range(own.shape[1]):
                own[score, column] = coefs[index - 1, score, column]
                pull[score, column] = pulls[index - 1, score, column]
        problem = matrices, diagonal, terms[index], own, pull, image
        for _ in range(MAX_SWEEPS):
            worst = _sweep(problem, sparse, is_positive, work[0])
            n_steps = _conjugate(problem, sparse, goals[index], work)
            if worst <= goals[index] and not n_steps:
                break


@finite_inner
def _sweep(
    problem: tuple[Array, ...],
    sparse: Sparse,
    is_positive: bool,
    aims: Array,
) -> float:
    """Minimise in each column in turn; return the worst gradient that was met."""
    matrices, diagonal, terms, coefs, pulls, image = problem
    n_scores, worst = len(coefs), 0.0
    for column in range(coefs.shape[1]):
        l1, l2, squares, stiffest = terms[0, column], terms[1, column], 0.0, 0.0
        for score in range(n_scores):
            aim = pulls[score, column] - _read(sparse, image, score, column)
            aim += diagonal[score, column] * coefs[score, column]
            aims[score, column] = max(aim, 0.0) if is_positive and l1 else aim
            squares += aims[score, column] ** 2
            stiffest = max(stiffest, diagonal[score, column] + l2)
        excess = np.sqrt(squares) - l1
        length = excess / stiffest if excess > 1e-9 * l1 else 0.0
        # That is exact if the scores are equally stiff. Newton's method does the rest.
        for _ in range(20 if n_scores > 1 and l1 and length else 0):
            total = slope = 0.0
            for score in range(n_scores):
                bend = diagonal[score, column] + l2
                inverse = 1 / (bend * length + l1)
                part = (aims[score, column] * inverse) ** 2
                total, slope = total + part, slope + part * bend * inverse
            length += total * (np.sqrt(total) - 1) / slope
            if total < 1 + 1e-5:
                break
        for score in range(n_scores):
            if length or coefs[score, column]:
                bend = diagonal[score, column] + l2
                new = aims[score, column] * length / (bend * length + l1 + 1e-300)
                change, coefs[score, column] = new - coefs[score, column], new
                _add(matrices, sparse, image, score, column, change)
                worst = max(worst, abs(change) * bend * terms[2, column])
    _drain(sparse, image, aims)
    for score in range(n_scores):
        for column in range(coefs.shape[1]):
            pulls[score, column] -= aims[score, column]
    return worst


@finite_inner
def _conjugate(
    problem: tuple[Array, ...], sparse: Sparse, goal: float, work: Array
) -> int:
    """Descend in the columns that are in use, and return the number of steps.

    A step ends where it takes a column through zero.
    """
    matrices, diagonal, terms, coefs, pulls, image = problem
    l1, l2, units, (n_scores, n_columns) = terms[0], terms[1], terms[2], coefs.shape
    rises, slopes, scaled, way = work[0], work[1], work[2], work[3]
    inverses, outward = work[4, 0], work[5, 0]
    before, turns = np.inf, n_scores > 1  # a lone coefficient's penalty is straight
    for n_steps in range(MAX_STEPS):
        _sum_products(coefs, coefs, inverses)
        for column in range(n_columns):
            squares = inverses[column]
            inverses[column] = 1 / np.sqrt(squares) if squares else 0.0
        size = overlap = 0.0
        n_faults = 0
        for score in range(n_scores):
            for column in range(n_columns):
                bend = l1[column] * inverses[column]
                slope = (
                    pulls[score, column] - (bend + l2[column]) * coefs[score, column]
                )
                slope *= inverses[column] > 0
                n_faults += abs(slope) * units[column] > goal
                overlap += slope * scaled[score, column]
                slopes[score, column] = slope
                stiffness = diagonal[score, column] + l2[column] + bend * turns
                scaled[score, column] = slope / stiffness
                size += slope * scaled[score, column]
        if not n_faults:
            return n_steps

        # Polak and Ribiere's rule starts afresh by itself when a column leaves.
        memory, before = max(size - overlap, 0.0) / before, size
        for score in range(n_scores):
            for column in range(n_columns):
                step = scaled[score, column] + memory * way[score, column]
                way[score, column] = step * (inverses[column] > 0)
        _multiply(matrices, sparse, way, image, rises)
        gain = curvature = 0.0
        for score in range(n_scores):
            for column in range(n_columns):
                step, bend = way[score, column], l1[column] * inverses[column] * turns
                gain += step * slopes[score, column]
                curvature += step * (rises[score, column] + (l2[column] + bend) * step)
        _sum_products(way, coefs, outward)
        fastest, first = 0.0, 0  # of the columns that shrink, as a share of its length
        for column in range(n_columns):
            growth = outward[column] * inverses[column] ** 2
            curvature -= (
                turns * l1[column] * growth * outward[column] * inverses[column]
            )
            if -growth > fastest and l1[column]:
                fastest, first = -growth, column
        if gain <= 0 or max(curvature, fastest) <= 0:
            return n_steps + 1
        is_cut = gain * fastest >= curvature
        distance = 1 / fastest if is_cut else gain / curvature
        for score in range(n_scores):
            for column in range(n_columns):
                coefs[score, column] += distance * way[score, column]
                pulls[score, column] -= distance * rises[score, column]
        if is_cut and turns:
            return n_steps + 1
        if is_cut:
            coefs[0, first] = 0.0
    return MAX_STEPS


@finite_inner
def _sum_products(first: Array, second: Array, sums: Array) -> None:
    """Add up each column's products over the scores."""
    for column in range(len(sums)):
        sums[column] = first[0, column] * second[0, column]
    for score in range(1, len(first)):
        for column in range(len(sums)):
            sums[column] += first[score, column] * second[score, column]


@finite_inner
def _multiply(
    matrices: Array, sparse: Sparse, move: Array, image: Array, rises: Array
) -> None:
    """Find how much a move raises each gradient."""
    for score in range(len(move)):
        own, out, matrix = move[score], image[score], matrices[score]
        [used] = own.nonzero()
        n_blocked = len(used) // 4 * 4 if sparse is None else 0
        for first in range(0, n_blocked, 4):  # which saves most of the stores
            i, j, k, m = used[first], used[first + 1], used[first + 2], used[first + 3]
            a, b, c, d = own[i], own[j], own[k], own[m]
            for other in range(len(out)):
                out[other] += (
                    a * matrix[i, other]
                    + b * matrix[j, other]
                    + c * matrix[k, other]
                    + d * matrix[m, other]
                )
        for column in used[n_blocked:]:
            _add(matrices, sparse, image, score, column, own[column])
    _drain(sparse, image, rises)


@finite_inner
def _drain(sparse: Sparse, image: Array, rises: Array) -> None:
    """Read an image for every coefficient, and clear it."""
    for score in range(len(image)):
        for column in range(rises.shape[1]):
            rises[score, column] = _read(sparse, image, score, column)
        for place in range(image.shape[1]):
            image[score, place] = 0.0


@finite_inner
def _add(
    matrices: Array, sparse: Sparse, image: Array, score: int, column: int, step: float
) -> None:
    """Add one coefficient's move to an image."""
    if sparse is None:
        for other in range(image.shape[1]):
            image[score, other] += step * matrices[score, column, other]
    else:
        starts, rows, values = sparse
        for entry in range(starts[column], starts[column + 1]):
            row = rows[entry]
            image[score, row] += step * matrices[score, 0, row] * values[entry]


@finite_inner
def _read(sparse: Sparse, image: Array, score: int, column: int) -> float:
    """Return how much a move has raised one coefficient's gradient."""
    total = 0.0
    if sparse is None:
        total = image[score, column]
    else:
        starts, rows, values = sparse
        for entry in range(starts[column], starts[column + 1]):
            total += image[score, rows[entry]] * values[entry]
    return total
