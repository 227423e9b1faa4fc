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
    n_scores, n_columns = diagonal.shape
    images = np.zeros((2, n_scores, matrices.shape[2]))
    work = np.zeros((3, n_scores, n_columns))
    for index in range(len(coefs)):
        own, pull, image = coefs[index], pulls[index], images[0]
        for score in range(n_scores):
            for column in range(n_columns if is_chain and index else 0):
                own[score, column] = coefs[index - 1, score, column]
            for place in range(0 if is_chain else image.shape[1]):
                image[score, place] = 0.0
        problem = matrices, diagonal, terms[index], pull
        for _ in range(MAX_SWEEPS):
            worst = _sweep(problem, sparse, is_positive, own, image, work[0])
            n_steps = _conjugate(problem, sparse, goals[index], own, images, work)
            if worst <= goals[index] and not n_steps:
                break


@finite_inner
def _sweep(
    problem: tuple[Array, ...],
    sparse: Sparse,
    is_positive: bool,
    coefs: Array,
    image: Array,
    aims: Array,
) -> float:
    """Minimise in each column in turn; return the worst gradient that was met."""
    matrices, diagonal, terms, pulls = problem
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
    return worst


@finite_inner
def _conjugate(
    problem: tuple[Array, ...],
    sparse: Sparse,
    goal: float,
    coefs: Array,
    images: Array,
    work: Array,
) -> int:
    """Descend in the columns that are in use, and return the number of steps.

    A step ends where it takes a column through zero, which then stays there.
    """
    matrices, diagonal, terms, pulls = problem
    image, trial, (n_scores, n_columns) = images[0], images[1], coefs.shape
    inverses, slopes, way = work[0, 0], work[1], work[2]
    before = np.inf
    for n_steps in range(MAX_STEPS):
        size = overlap = worst = 0.0
        for column in range(n_columns):
            squares = 0.0
            for score in range(n_scores):
                squares += coefs[score, column] ** 2
            inverses[column] = 1 / np.sqrt(squares) if squares else 0.0
            bend = terms[0, column] * inverses[column]
            for score in range(n_scores):
                slope = 0.0
                if squares:
                    slope = pulls[score, column] - _read(sparse, image, score, column)
                    slope -= (bend + terms[1, column]) * coefs[score, column]
                    worst = max(worst, abs(slope) * terms[2, column])
                stiffness = diagonal[score, column] + terms[1, column]
                scaled = slope / (stiffness + bend * (n_scores > 1))
                size += slope * scaled
                overlap += slope * slopes[score, column]
                slopes[score, column] = scaled
        if worst <= goal:
            return n_steps
        # Polak and Ribiere's rule starts afresh by itself when the face changes.
        memory, before = max(size - overlap, 0.0) / before, size
        for score in range(n_scores):
            for place in range(trial.shape[1]):
                trial[score, place] = 0.0
            for column in range(n_columns):
                step = slopes[score, column] + memory * way[score, column]
                way[score, column] = step if inverses[column] else 0.0
                if inverses[column]:
                    _add(matrices, sparse, trial, score, column, step)

        gain, curvature, reach, first = 0.0, 1e-300, np.inf, -1
        for column in range(n_columns):
            if not inverses[column]:
                continue
            l1, l2, outward, squares = terms[0, column], terms[1, column], 0.0, 0.0
            bend = l1 * inverses[column]
            for score in range(n_scores):
                step = way[score, column]
                stiffness = diagonal[score, column] + l2 + bend * (n_scores > 1)
                gain += step * slopes[score, column] * stiffness
                curvature += step * _read(sparse, trial, score, column)
                outward += step * coefs[score, column] * inverses[column]
                squares += step**2
            curvature += l2 * squares + bend * (squares - outward**2) * (n_scores > 1)
            if l1 and -outward * inverses[column] * reach > 1:
                reach, first = -1 / (outward * inverses[column]), column
        if gain <= 0 or curvature <= 0:
            return n_steps + 1
        distance = min(gain / curvature, reach)
        for score in range(n_scores):
            for column in range(n_columns):
                coefs[score, column] += distance * way[score, column]
            for place in range(image.shape[1]):
                image[score, place] += distance * trial[score, place]
            if distance == reach:
                _add(matrices, sparse, image, score, first, -coefs[score, first])
                coefs[score, first] = 0.0
    return MAX_STEPS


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
