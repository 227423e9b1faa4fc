"""Penalised logistic regression at a sequence of alphas, on a few columns.

The objective is the weighted log-loss plus ``alpha * sum(factor * |coef|)``, where
``|coef|`` is the length of a column's coefficients over the classes. Two classes have
one score; more have one each. The intercept is a column of ones with a factor of zero.

One *sweep* expands the loss to second order and minimises that in each column in turn,
reading the rows once for four columns.
Sweeps alone converge slowly on correlated columns, so each result is extrapolated from
the last few (Anderson, 1965), and kept if that lowers the objective. Each alpha starts
from a straight line through the two before it. Where that is still too slow, the
caller puts in steps from `newton.py`.
"""

from typing import NamedTuple

import numpy as np

from skmodelsel._jit import finite_inner, finite_kernel
from skmodelsel._types import Array

MEMORY = 10
ROUNDING = 1.0 + 1e-12  # by which factor the objective may seem to rise
FRESH_SWEEPS = 12  # after more than this, rounding may have built up in the scores
# Separable rows have next to no curvature; this bounds the steps that they allow.
LEAST_CURVATURE = 1e-9


class Problem(NamedTuple):
    """The data. A *point* is a vector of all coefficients followed by all scores."""

    columns: Array  # one per row
    factors: Array
    tolerances: Array  # for each column's gradient
    members: Array  # 0 or 1, with a row for each score
    weights: Array  # that add up to one


class Work(NamedTuple):
    """Working memory."""

    probabilities: Array
    residuals: Array  # weighted: minus the loss's gradient in the scores
    curvatures: Array
    is_awake: Array  # the columns that sweeps visit
    queue: Array  # their indices
    pulls: Array  # the size of each one's gradient at the last check
    start: Array  # the point before a sweep
    results: Array  # the points after the last sweeps
    moves: Array  # how those sweeps changed the coefficients
    overlaps: Array  # the moves' products
    system: Array
    mixture: Array

    @classmethod
    def allocate(cls, problem: Problem) -> "Work":
        """Return working memory of the right sizes."""
        n_columns, (n_scores, n_rows) = len(problem.columns), problem.members.shape
        size = n_scores * (n_columns + n_rows)
        probabilities, residuals, curvatures = np.empty((3, n_scores, n_rows))
        return cls(
            probabilities,
            residuals,
            curvatures,
            is_awake=np.zeros(n_columns, dtype=np.bool_),
            queue=np.empty(n_columns + 3, dtype=np.uint64),
            pulls=np.zeros(n_columns),
            start=np.empty(size),
            results=np.empty((MEMORY, size)),
            moves=np.empty((MEMORY, n_scores * n_columns)),
            overlaps=np.empty((MEMORY, MEMORY)),
            system=np.empty((MEMORY, MEMORY)),
            mixture=np.empty(MEMORY),
        )


class Block(NamedTuple):
    """More working memory, for the four columns that several scores sweep at once."""

    sums: Array  # a row of `_sums` for each score
    steps: Array  # by column and score
    mixed: Array  # each row's move, averaged over the scores

    @classmethod
    def allocate(cls, problem: Problem) -> "Block | None":
        """Return it, or None for two classes, which then compile only their sweep."""
        n_scores, n_rows = problem.members.shape
        sums, steps = np.empty((n_scores, 14)), np.empty((4, n_scores))
        return cls(sums, steps, np.empty(n_rows)) if n_scores > 1 else None


@finite_kernel
def follow(
    problem: Problem,
    work: Work,
    block: Block | None,
    alphas: Array,
    points: Array,
    residuals: Array,
    objectives: Array,
    max_sweeps: int,
    stuck: int,
) -> int:
    """Solve at each alpha from the third on; the first two come with their points.

    Return the index of one that needs more sweeps than allowed, or else zero. Pass it
    back as `stuck` to go on, from a proposal in its point; `work.start` keeps the old.
    """
    n_scores, n_sweeps = len(problem.members), 0 if stuck else 2
    for index in range(max(stuck, 2), len(alphas)):
        before, last, point = points[index - 2], points[index - 1], points[index]
        older, newer, alpha = alphas[index - 2], alphas[index - 1], alphas[index]
        allowed = objectives[index] if index == stuck else np.inf
        if index != stuck:
            reach = 0.0
            if older > newer > alpha > 0:  # nearing separation: scores go as logs
                reach = min(np.log(newer / alpha) / np.log(older / newer), 1.0)
            for entry in range(len(point)):
                point[entry] = last[entry] + reach * (last[entry] - before[entry])
            for column in range(len(work.is_awake)):
                # The strong rule (Tibshirani et al., 2012) guesses which will enter.
                likely = problem.factors[column] * max(2 * alpha - newer, 0.0)
                work.is_awake[column] = work.pulls[column] >= likely
                for entry in range(column * n_scores, (column + 1) * n_scores):
                    work.is_awake[column] |= point[entry] != 0.0
        n_sweeps, objectives[index] = _solve(
            problem, work, block, alpha, point, allowed, n_sweeps <= 1, max_sweeps
        )
        for score in range(n_scores):
            _copy(work.residuals[score], residuals[index, score])
        if n_sweeps == max_sweeps:
            _copy(point, work.start)
            return index
    return 0


@finite_inner
def _solve(
    problem: Problem,
    work: Work,
    block: Block | None,
    alpha: float,
    point: Array,
    allowed: float,
    may_be_optimal: bool,
    max_sweeps: int,
) -> tuple[int, float]:
    """Improve a point in place until it is optimal; return the sweeps and objective.

    If its objective is not `allowed`, it first retreats towards `work.start`. Its
    residuals are left in `work`.
    """
    start, n_remembered, nearly = work.start, 0, 1.0
    objective = _evaluate(problem, work, alpha, point)
    if objective > allowed * ROUNDING:
        objective = _retreat(problem, work, alpha, point, start, allowed * ROUNDING)
    for n_sweeps in range(max_sweeps):
        if may_be_optimal and n_sweeps > FRESH_SWEEPS:
            objective = _refresh(problem, work, alpha, point)
        if may_be_optimal and _is_optimal(problem, work, alpha, point):
            return n_sweeps, objective
        if may_be_optimal and n_sweeps:  # many small steps had added up
            nearly *= 0.7
        _copy(point, start)
        before, allowed = objective, objective * ROUNDING
        # A sweep removes most of the gradient that it meets.
        if block is None:
            may_be_optimal = _sweep_one_score(problem, work, alpha, point) < nearly
        else:
            may_be_optimal = _sweep(problem, work, block, alpha, point) < nearly
        slot = n_remembered % MEMORY
        n_remembered += 1
        mixes = not may_be_optimal  # a mixture blurs exact zeros
        if mixes:
            _extrapolate(work, slot, min(n_remembered, MEMORY), point)
        objective = _evaluate(problem, work, alpha, point)
        if objective > before and n_remembered > 1 and mixes:
            # The mixture took a coefficient through zero; a part of the way may do.
            objective = _retreat(
                problem, work, alpha, point, work.results[slot], before
            )
            n_remembered = 0
        if objective > allowed:  # the expansion was too bold
            objective = _retreat(problem, work, alpha, point, start, allowed)
            n_remembered = 0
        if not mixes:
            n_remembered = max(n_remembered - 1, 0)
    return max_sweeps, _refresh(problem, work, alpha, point)


@finite_inner
def _refresh(problem: Problem, work: Work, alpha: float, point: Array) -> float:
    """Evaluate with scores computed afresh, since extrapolating magnifies rounding."""
    columns, (n_scores, n_rows) = problem.columns, problem.members.shape
    for score in range(n_scores):
        scores = point[n_scores * len(columns) + score * n_rows :]
        for row in range(n_rows):
            scores[row] = 0.0
        for column in range(len(columns)):
            coef = point[column * n_scores + score]
            if coef != 0.0:
                for row in range(n_rows):
                    scores[row] += coef * columns[column, row]
    return _evaluate(problem, work, alpha, point)


@finite_inner
def _retreat(
    problem: Problem,
    work: Work,
    alpha: float,
    point: Array,
    base: Array,
    allowed: float,
) -> float:
    """Move a point towards another until its objective is allowed; return that."""
    for _ in range(20):
        for entry in range(len(point)):
            point[entry] = base[entry] + (point[entry] - base[entry]) / 3
        objective = _evaluate(problem, work, alpha, point)
        if objective <= allowed:
            break
    return objective


@finite_inner
def _evaluate(problem: Problem, work: Work, alpha: float, point: Array) -> float:
    """Return the objective, and store the loss's derivatives in each score."""
    members, weights = problem.members, problem.weights
    probabilities, (n_scores, n_rows) = work.probabilities, members.shape
    scores = point[n_scores * len(problem.columns) :]
    objective = 0.0
    if n_scores == 1:
        for row in range(n_rows):
            odds = _decay(abs(scores[row]))
            probabilities[0, row] = (1.0 if scores[row] > 0 else odds) / (1.0 + odds)
            margin = max(scores[row], 0.0) - members[0, row] * scores[row]
            objective += weights[row] * (margin + _log1p(odds))
    for row in range(n_rows if n_scores > 1 else 0):
        best, others, own = 0, 0.0, 0.0
        for score in range(n_scores):
            if scores[score * n_rows + row] > scores[best * n_rows + row]:
                best = score
        for score in range(n_scores):
            below = scores[score * n_rows + row] - scores[best * n_rows + row]
            probabilities[score, row] = np.exp(below)
            others += probabilities[score, row] * (score != best)
            own += members[score, row] * below
        for score in range(n_scores):
            probabilities[score, row] /= 1.0 + others
        objective += weights[row] * (np.log1p(others) - own)
    for score in range(n_scores):
        for row in range(n_rows):
            chance = probabilities[score, row]
            work.residuals[score, row] = weights[row] * (members[score, row] - chance)
            work.curvatures[score, row] = weights[row] * max(
                chance * (1.0 - chance), LEAST_CURVATURE
            )
    for column in range(len(problem.columns)):
        if work.is_awake[column] and problem.factors[column]:
            squares = 0.0
            for entry in range(column * n_scores, (column + 1) * n_scores):
                squares += point[entry] ** 2
            objective += alpha * problem.factors[column] * np.sqrt(squares)
    return objective


@finite_inner
def _sweep_one_score(problem: Problem, work: Work, alpha: float, point: Array) -> float:
    """Do as `_sweep` does, for two classes: in scalars, which short columns need."""
    X, queue, factors = problem.columns, work.queue, problem.factors
    residuals, curvatures = work.residuals[0], work.curvatures[0]
    scores, tolerances, worst = point[len(X) :], problem.tolerances, 0.0
    for first in range(0, _enqueue(work), 4):
        i, j, k, m = queue[first], queue[first + 1], queue[first + 2], queue[first + 3]
        sums = _sums(X, i, j, k, m, residuals, curvatures)
        ra, rb, rc, rd, aa, ab, bb, ac, bc, cc, ad, bd, cd, dd = sums
        a = _step(point, i, ra, aa, alpha * factors[i])
        b = _step(point, j, rb - ab * a, bb, alpha * factors[j])
        c = _step(point, k, rc - ac * a - bc * b, cc, alpha * factors[k])
        d = _step(point, m, rd - ad * a - bd * b - cd * c, dd, alpha * factors[m])
        worst = max(worst, aa * abs(a) / tolerances[i], bb * abs(b) / tolerances[j])
        worst = max(worst, cc * abs(c) / tolerances[k], dd * abs(d) / tolerances[m])
        for row in range(len(scores)):
            move = a * X[i, row] + b * X[j, row] + c * X[k, row] + d * X[m, row]
            scores[row] += move
            residuals[row] -= move * curvatures[row]
    return worst


@finite_inner
def _step(coefs: Array, column: int, pull: float, bend: float, limit: float) -> float:
    """Minimise in one coefficient, whose penalty is `limit`; return its change."""
    old: float = coefs[column]
    pull += bend * old
    new = 0.0
    if abs(pull) > limit * (1 + 1e-9):
        new = (pull - np.copysign(limit, pull)) * (1.0 / bend)
    coefs[column] = new
    return new - old


@finite_inner
def _sweep(
    problem: Problem, work: Work, block: Block, alpha: float, point: Array
) -> float:
    """Update each column that is awake; return the worst gradient, in tolerances."""
    X, probabilities, queue = problem.columns, work.probabilities, work.queue
    residuals, (n_scores, n_rows) = work.residuals, work.residuals.shape
    scores, worst = point[n_scores * len(X) :].reshape(n_scores, n_rows), 0.0
    sums, steps, mixed = block
    trade = n_scores / (n_scores - 1)  # classes trade probability, which adds curvature
    for first in range(0, _enqueue(work), 4):
        i, j, k, m = queue[first], queue[first + 1], queue[first + 2], queue[first + 3]
        for score in range(n_scores):
            found = _sums(X, i, j, k, m, residuals[score], work.curvatures[score])
            for index in range(14):
                sums[score, index] = found[index]
        has_moved = False
        for place in range(4):
            column, own = queue[first + place], 4 + place * (place + 1) // 2
            coefs, step = point[np.int64(column) * n_scores :], steps[place]
            curvature = squares = moved = 0.0
            for score in range(n_scores):
                curvature = max(curvature, trade * sums[score, own + place])
            for score in range(n_scores):
                pull = sums[score, place] + curvature * coefs[score]
                for earlier in range(place):
                    pull -= trade * sums[score, own + earlier] * steps[earlier, score]
                step[score], squares = pull, squares + pull**2
            length, limit = np.sqrt(squares), alpha * problem.factors[column]
            is_in = length > limit * (1 + 1e-9)
            shrink = (1.0 - limit / length) / curvature if is_in else 0.0
            for score in range(n_scores):
                coef = shrink * step[score]
                step[score], coefs[score] = coef - coefs[score], coef
                moved += step[score] ** 2
            worst = max(worst, curvature * np.sqrt(moved) / problem.tolerances[column])
            has_moved |= moved > 0
        if not has_moved:
            continue
        for row in range(n_rows):
            mixed[row] = 0.0
        for score in range(n_scores):
            a, b = steps[0, score], steps[1, score]
            c, d = steps[2, score], steps[3, score]
            for row in range(n_rows):
                move = a * X[i, row] + b * X[j, row] + c * X[k, row] + d * X[m, row]
                scores[score, row] += move
                move *= problem.weights[row] * probabilities[score, row]
                residuals[score, row] -= move
                mixed[row] += move
        for score in range(n_scores):
            for row in range(n_rows):
                residuals[score, row] += mixed[row] * probabilities[score, row]
    return worst


@finite_inner
def _enqueue(work: Work) -> int:
    """List the columns that are awake, and return how many they are."""
    queue, count = work.queue, 0
    for column in range(len(work.is_awake)):
        queue[count] = column
        count += work.is_awake[column]
    queue[count] = queue[count + 1] = queue[count + 2] = 0  # the intercept fills up
    return count


@finite_inner
def _sums(
    X: Array, i: int, j: int, k: int, m: int, residuals: Array, curvatures: Array
) -> tuple[float, ...]:
    """Return four columns' gradients, and the lower triangle of their curvature."""
    ra = rb = rc = rd = ab = ac = ad = bc = bd = cd = 0.0
    aa = bb = cc = dd = 1e-300
    for row in range(len(residuals)):
        a, b, c, d = X[i, row], X[j, row], X[k, row], X[m, row]
        r, w = residuals[row], curvatures[row]
        ra, rb, rc, rd = ra + r * a, rb + r * b, rc + r * c, rd + r * d
        wa, wb, wc, wd = w * a, w * b, w * c, w * d
        aa, bb, cc, dd = aa + wa * a, bb + wb * b, cc + wc * c, dd + wd * d
        ab, ac, ad = ab + wa * b, ac + wa * c, ad + wa * d
        bc, bd, cd = bc + wb * c, bd + wb * d, cd + wc * d
    return ra, rb, rc, rd, aa, ab, bb, ac, bc, cc, ad, bd, cd, dd


@finite_inner
def _extrapolate(work: Work, slot: int, count: int, point: Array) -> None:
    """Remember a sweep, and mix the remembered results so that their moves cancel."""
    moves, system, mixture = work.moves, work.system, work.mixture
    _copy(point, work.results[slot])
    for entry in range(moves.shape[1]):
        moves[slot, entry] = point[entry] - work.start[entry]
    for other in range(count):
        total = 0.0
        for entry in range(moves.shape[1]):
            total += moves[slot, entry] * moves[other, entry]
        work.overlaps[slot, other] = work.overlaps[other, slot] = total
    if count == 1:
        return
    for row in range(count):  # solve overlaps @ mixture = 1, by elimination
        _copy(work.overlaps[row], system[row])
        system[row, row] = system[row, row] * (1.0 + 1e-9) + 1e-200
        mixture[row] = 1.0
    for pivot in range(count):
        for row in range(count):
            if row != pivot:
                factor = system[row, pivot] / system[pivot, pivot]
                mixture[row] -= factor * mixture[pivot]
                for other in range(pivot, count):
                    system[row, other] -= factor * system[pivot, other]
    total = 0.0
    for row in range(count):
        mixture[row] /= system[row, row]
        total += mixture[row]
    for other in range(count):
        share = mixture[other] / total
        if other != slot:
            for entry in range(len(point)):
                point[entry] += share * (
                    work.results[other, entry] - work.results[slot, entry]
                )


@finite_inner
def _is_optimal(problem: Problem, work: Work, alpha: float, point: Array) -> bool:
    """Check every column's gradient, and wake the columns that should enter."""
    columns, (n_scores, n_rows) = problem.columns, work.residuals.shape
    is_optimal = True
    for column in range(len(columns)):
        first, threshold = column * n_scores, alpha * problem.factors[column]
        size = excess = squares = 0.0
        for score in range(n_scores):
            size += point[first + score] ** 2
        for score in range(n_scores):
            pull = 0.0
            for row in range(n_rows):
                pull += columns[column, row] * work.residuals[score, row]
            wanted = threshold * point[first + score] / np.sqrt(size) if size else 0.0
            squares, excess = squares + pull**2, excess + (pull - wanted) ** 2
        work.pulls[column] = np.sqrt(squares)
        if np.sqrt(excess) > problem.tolerances[column] + (0.0 if size else threshold):
            work.is_awake[column], is_optimal = True, False
    return is_optimal


# The library's exp and log1p are calls, which keep a loop from being vectorised. With
# them, a fit on a tall table takes about twice as long.


@finite_inner
def _decay(x: float) -> float:
    """Return ``exp(-x)`` for x from zero, as the 64th power of a Taylor series."""
    value, part = 1.0, min(x, 40.0) / 64
    for term in range(14, 0, -1):
        value = 1.0 - value * part * (1.0 / term)
    for _ in range(6):
        value *= value
    return value


@finite_inner
def _log1p(x: float) -> float:
    """Return ``log(1 + x)`` for x from zero to one, by the series of artanh."""
    ratio, value = x / (2.0 + x), 0.0
    for term in range(29, 0, -2):
        value = value * ratio * ratio + 1.0 / term
    return 2.0 * ratio * value


@finite_inner
def _copy(source: Array, target: Array) -> None:
    for entry in range(len(source)):
        target[entry] = source[entry]
