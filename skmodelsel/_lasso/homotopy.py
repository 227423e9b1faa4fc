"""The lasso homotopy (Osborne, Presnell and Turlach, 2000) on a Gram matrix.

For the objective ``|y - X b|^2 / 2 + penalty * |b|_1``, a solution is optimal when
each active column's correlation with the residual equals ``sign * penalty`` and no
other column's is larger in size. While the active set stays the same, lowering the
penalty by ``step`` moves everything in a straight line::

    coef        += step * direction     where  gram[active, active] @ direction = sign
    correlation -= step * slope         where  slope = gram[:, active] @ direction

The line ends at the next *event*: a correlation reaches the penalty and its column
is added, or a coefficient reaches zero and its column is dropped.

Ties need no separate path through the code. Events that are due at the current
penalty are taken one at a time, without moving, in the order of Lawson and Hanson's
non-negative least squares, which ends at the one direction that suits them all.

``y`` has been scaled to about unit length, so tolerances are relative.
"""

from typing import NamedTuple

import numpy as np

from skmodelsel._jit import inner, kernel, summing_inner
from skmodelsel._types import Array
from skmodelsel._units import EPSILON

# Effects on the fit below this are rounding error.
NOISE = 1e-13
# Added to the Gram diagonal, relatively. It just outweighs the rounding of the Gram
# matrix, so the factor exists however nearly dependent the active columns are.
RIDGE = 8 * EPSILON
# A dependent column stays aside unless it would pass the penalty by more than this.
DEPENDENT_SLACK = 2e-9
# The condition number up to which a tableau's rounding stays near the noise.
WORST_CONDITION = 1e5
NO_EVENT = REFUSED = -1


class State(NamedTuple):
    """The homotopy's arrays. Vectors hold one entry per slot of the working set."""

    gram: Array
    factor: Array  # upper Cholesky factor of gram[active, active]
    active: Array  # the slot behind each row of the factor
    column: Array  # index in X; the lowest wins a tie
    norm: Array
    sign: Array  # zero where inactive
    coef: Array
    correlation: Array
    direction: Array
    slope: Array
    feasible: Array  # sign * the latest direction that took no zero the wrong way
    dependent: Array  # found to lie in the span of the active columns
    work: Array
    resolution: float  # relative error that the columns came with
    positive: bool  # whether coefficients may only be positive


class Tableau(NamedTuple):
    """What may stand in for the Gram matrix and its factor; see `tableau.py`."""

    matrix: Array  # its lower triangle, before the pending updates
    pending: Array  # rows, whose outer products are still to be subtracted
    weights: Array  # of those products; zero for rows not in use
    direction: Array
    slope: Array


@kernel
def follow(
    state: State,
    tableau: Tableau | None,
    penalty: float,
    end: float,
    penalties: Array,
    coefs: Array,
) -> int:
    """Record knots until `penalties` is full or `end` is reached; return how many.

    A tableau may also refuse an event, which ends the batch.
    """
    n_active = n_knots = pivots = 0
    for slot in range(len(state.sign)):
        n_active += state.sign[slot] != 0.0
    if tableau is None:
        n_active = _match_active_set_to_coef(state, n_active)
        _solve_direction(state, n_active)
    while n_knots < len(penalties) and penalty > end and n_active != REFUSED:
        # Only rounding can make a tie cycle; a tolerance that widens must end that.
        noise = NOISE * 2.0 ** (pivots // (4 * len(state.coef)))
        slot, next_penalty = _next_event(state, n_active, penalty, noise)
        if next_penalty < penalty:
            if next_penalty < end:
                slot, next_penalty = NO_EVENT, end
            _move(state, slot, penalty, next_penalty)
            penalty = penalties[n_knots] = next_penalty
            for other in range(len(state.coef)):
                coefs[n_knots, other] = state.coef[other]
            n_knots += 1
            pivots = 0
            continue
        pivots += 1
        sign = np.sign(state.correlation[slot] - penalty * state.slope[slot])
        if state.sign[slot] != 0.0:
            _retreat(state, n_active, slot)
            sign = 0.0
        if tableau is not None:
            n_active = _exchange(state, tableau, n_active, slot, sign)
        elif sign == 0.0:
            n_active = _drop(state, n_active, slot)
            _solve_direction(state, n_active)
        else:
            n_active = _add(state, n_active, slot, sign)
            _update_slope(state, n_active)
    return n_knots


@inner
def _next_event(
    state: State, n_active: int, penalty: float, noise: float
) -> tuple[int, float]:
    """Return the slot of the next event and the penalty at which it happens.

    Each line is extended to a penalty of zero, where it meets least squares on the
    active columns. A coefficient with the wrong sign there has crossed zero on the
    way, and a correlation that is not zero there has crossed the penalty. So neither
    a dependent column nor, once the fit is exact, any column raises an event.
    """
    sign, coef, norm, direction = state.sign, state.coef, state.norm, state.direction
    position_error, line_error = _rounding_errors(state, penalty)
    position_error += noise
    line_error += noise

    event, event_penalty, first_blocked = NO_EVENT, 0.0, np.inf
    for row in range(n_active):
        slot = state.active[row]
        height, rate = sign[slot] * coef[slot], sign[slot] * direction[slot]
        if (height + penalty * rate) * norm[slot] >= -line_error:
            continue
        crossing = penalty + height / rate
        if crossing >= penalty:
            blocked = state.feasible[slot] / (state.feasible[slot] - rate)
            if blocked < first_blocked:
                event, event_penalty, first_blocked = slot, penalty, blocked
        elif crossing > event_penalty:
            event, event_penalty = slot, crossing
    if event_penalty == penalty:  # drops that are due come before any addition
        return event, penalty

    crossings, dependent_slack = state.work, DEPENDENT_SLACK + state.resolution
    for slot in range(len(coef)):  # free of branches, so that it vectorises
        overshoot = state.correlation[slot] - penalty * state.slope[slot]
        side = np.copysign(1.0, overshoot)
        approach = 1.0 - side * state.slope[slot]
        slack = line_error + dependent_slack * state.dependent[slot]
        matters = min(abs(overshoot), penalty * approach) > slack * norm[slot]
        matters &= side > 0 or not state.positive
        gap = penalty - side * state.correlation[slot]
        touches = gap <= position_error * norm[slot]
        crossing = penalty if touches else min(penalty, abs(overshoot) / approach)
        crossings[slot] = crossing if matters & (sign[slot] == 0.0) else -1.0
    for slot in range(len(coef)):
        if crossings[slot] >= event_penalty and (
            crossings[slot] > event_penalty or state.column[slot] < state.column[event]
        ):
            event, event_penalty = slot, crossings[slot]
    return event, event_penalty


@summing_inner
def _rounding_errors(state: State, penalty: float) -> tuple[float, float]:
    """Return the rounding error of the fit here, and at the far end of its line."""
    here = ahead = 0.0
    for slot in range(len(state.coef)):
        here += abs(state.coef[slot]) * state.norm[slot]
        ahead += abs(state.direction[slot]) * state.norm[slot]
    return EPSILON * here, EPSILON * (here + penalty * ahead)


@inner
def _move(state: State, event: int, penalty: float, next_penalty: float) -> None:
    """Go along the line to the next knot, leaving exact zeros."""
    step = penalty - next_penalty
    for slot in range(len(state.coef)):
        coef = state.coef[slot] + step * state.direction[slot]
        is_zero = state.sign[slot] * coef * state.norm[slot] <= NOISE
        state.coef[slot] = 0.0 if is_zero else coef
    for slot in range(len(state.coef)):
        state.correlation[slot] -= step * state.slope[slot]
        state.feasible[slot] = 0.0
    if event != NO_EVENT:
        state.coef[event] = 0.0


@inner
def _add(state: State, n_active: int, slot: int, sign: float) -> int:
    """Border the factor with a column and turn the direction; return the new count.

    A column that proves dependent is only marked, the first time it is offered.
    """
    factor, work, active = state.factor, state.work, state.active
    for row in range(n_active):
        work[row] = state.gram[slot, active[row]]
    _forward_substitute(factor, work, n_active)
    pivot = state.gram[slot, slot] * (1.0 + RIDGE)
    for row in range(n_active):
        factor[row, n_active] = work[row]
        pivot -= work[row] ** 2
    _back_substitute(factor, work, n_active)  # the column, in terms of the active ones

    # Rounding moves the pivot in proportion to the terms that cancel in it.
    terms = state.norm[slot] ** 2
    for row in range(n_active):
        terms += (work[row] * state.norm[active[row]]) ** 2
    is_dependent = pivot <= (2.0 * RIDGE + state.resolution**2) * terms
    if is_dependent and not state.dependent[slot]:
        state.dependent[slot] = True
        return n_active
    pivot = max(pivot, RIDGE * terms / 8.0)
    factor[n_active, n_active] = np.sqrt(pivot)

    rate = (sign - state.slope[slot]) / pivot
    _enter(state, n_active, slot, sign, rate)
    for row in range(n_active):
        state.direction[active[row]] -= rate * work[row]
    return n_active + 1


@inner
def _enter(state: State, n_active: int, slot: int, sign: float, rate: float) -> None:
    """Make a column active, before the others' direction turns."""
    for other in range(len(state.sign)):
        state.feasible[other] = max(0.0, state.sign[other] * state.direction[other])
    state.active[n_active] = slot
    state.sign[slot], state.direction[slot] = sign, rate


@inner
def _leave(state: State, n_active: int, slot: int) -> int:
    """Make a column inactive; return the place that it had among the active."""
    active, place = state.active, 0
    while active[place] != slot:
        place += 1
    for row in range(place, n_active - 1):
        active[row] = active[row + 1]
    state.sign[slot] = state.coef[slot] = state.direction[slot] = 0.0
    return place


@summing_inner
def _exchange(
    state: State, tableau: Tableau, n_active: int, slot: int, sign: float
) -> int:
    """Sweep a column in, or out if `sign` is zero; return the new count, or refuse."""
    matrix, pending, weights = tableau.matrix, tableau.pending, tableau.weights
    size, count = len(matrix), 0
    while weights[count] != 0.0:
        count += 1
        if count == len(weights):
            return REFUSED
    column = pending[count]
    for other in _span(0, slot):
        column[other] = matrix[slot, other]
    for other in _span(slot, size):
        column[other] = matrix[other, slot]
    for row in range(count):
        share = weights[row] * pending[row, slot]
        for other in range(size):
            column[other] -= share * pending[row, other]

    pivot, terms = column[slot], state.norm[slot] ** 2
    for other in range(size):
        terms += (column[other] * state.norm[other] * state.sign[other]) ** 2
    if sign != 0.0 and pivot * WORST_CONDITION < terms:
        return REFUSED
    if sign != 0.0:
        rate, scale = (sign - state.slope[slot]) / pivot, 1.0 / pivot
        _enter(state, n_active, slot, sign, rate)
        state.slope[slot] = sign
    else:
        rate, scale = state.direction[slot] / pivot, -1.0 / pivot
        _leave(state, n_active, slot)
        state.slope[slot] += rate
    column[slot], weights[count] = 0.0, 1.0 / pivot
    for other in range(size):
        is_active = abs(state.sign[other])
        state.direction[other] -= rate * column[other] * is_active
        state.slope[other] += rate * column[other] * (1.0 - is_active)

    # The column's own entries are known outright, so no pending update applies.
    for row in range(count):
        pending[row, slot] = 0.0
    for other in _span(0, slot):
        matrix[slot, other] = scale * column[other]
    for other in _span(slot, size):
        matrix[other, slot] = scale * column[other]
    matrix[slot, slot] = -1.0 / pivot
    return n_active + (1 if sign != 0.0 else -1)


@inner
def _retreat(state: State, n_active: int, blocker: int) -> None:
    """Move the feasible direction towards the new one, until `blocker` stops it."""
    feasible = state.feasible
    rate = state.sign[blocker] * state.direction[blocker]
    fraction = feasible[blocker] / (feasible[blocker] - rate)
    for row in range(n_active):
        slot = state.active[row]
        change = state.sign[slot] * state.direction[slot] - feasible[slot]
        feasible[slot] = max(0.0, feasible[slot] + fraction * change)


@inner
def _drop(state: State, n_active: int, slot: int) -> int:
    """Delete a column from the factor by Givens rotations; return the new count."""
    factor, gone = state.factor, _leave(state, n_active, slot)
    n_active -= 1
    for row in range(n_active + 1):
        for index in _span(max(gone, row - 1), n_active):
            factor[row, index] = factor[row, index + np.uint64(1)]
    for row in range(gone, n_active):
        length = np.sqrt(factor[row, row] ** 2 + factor[row + 1, row] ** 2)
        cosine, sine = factor[row, row] / length, factor[row + 1, row] / length
        for index in _span(row, n_active):
            upper, lower = factor[row, index], factor[row + 1, index]
            factor[row, index] = cosine * upper + sine * lower
            factor[row + 1, index] = cosine * lower - sine * upper
    for other in range(len(state.dependent)):  # the span has shrunk
        state.dependent[other] = False
    return n_active


@inner
def _match_active_set_to_coef(state: State, n_active: int) -> int:
    """Make the non-zero coefficients the active set, so that any knot can resume."""
    for row in range(n_active - 1, -1, -1):
        if state.coef[state.active[row]] == 0.0:
            n_active = _drop(state, n_active, state.active[row])
    for slot in range(len(state.coef)):
        if state.coef[slot] != 0.0 and state.sign[slot] == 0.0:
            state.dependent[slot] = True  # so that it cannot be turned away
            n_active = _add(state, n_active, slot, 0.0)
        state.sign[slot] = np.sign(state.coef[slot])
    return n_active


@inner
def _solve_direction(state: State, n_active: int) -> None:
    """Solve for the direction afresh, and for the slopes."""
    for row in range(n_active):
        state.work[row] = state.sign[state.active[row]]
    _forward_substitute(state.factor, state.work, n_active)
    _back_substitute(state.factor, state.work, n_active)
    for row in range(n_active):
        state.direction[state.active[row]] = state.work[row]
    _update_slope(state, n_active)


# Below is plain linear algebra. It takes four rows at a time because the rows are
# short: starting a loop costs about as much as running it.


@summing_inner
def _update_slope(state: State, n_active: int) -> None:
    """Form ``gram @ direction`` from the active rows."""
    gram, slope, direction = state.gram, state.slope, state.direction
    size, active = len(slope), state.active
    for slot in range(size):
        slope[slot] = 0.0
    for row in range(n_active % 4):
        other = active[row]
        for slot in range(size):
            slope[slot] += direction[other] * gram[other, slot]
    for row in range(n_active % 4, n_active, 4):
        a, b, c, d = active[row], active[row + 1], active[row + 2], active[row + 3]
        rates = direction[a], direction[b], direction[c], direction[d]
        for slot in range(size):
            total = rates[0] * gram[a, slot] + rates[1] * gram[b, slot]
            slope[slot] += total + rates[2] * gram[c, slot] + rates[3] * gram[d, slot]


@summing_inner
def _forward_substitute(factor: Array, vector: Array, size: int) -> None:
    """Solve ``factor.T @ x = vector`` in place."""
    for top in range(0, size, 4):
        bottom = min(top + 4, size)
        for row in range(top, bottom):
            vector[row] *= 1.0 / factor[row, row]
            for later in _span(row + 1, bottom):
                vector[later] -= vector[row] * factor[row, later]
        if bottom < size:
            a, b, c, d = vector[top], vector[top + 1], vector[top + 2], vector[top + 3]
            for later in _span(bottom, size):
                known = a * factor[top, later] + b * factor[top + 1, later]
                known += c * factor[top + 2, later] + d * factor[top + 3, later]
                vector[later] -= known


@summing_inner
def _back_substitute(factor: Array, vector: Array, size: int) -> None:
    """Solve ``factor @ x = vector`` in place."""
    for top in range((size - 1) // 4 * 4, -1, -4):
        bottom = min(top + 4, size)
        if bottom < size:
            a, b, c, d = vector[top], vector[top + 1], vector[top + 2], vector[top + 3]
            for later in _span(bottom, size):
                a -= vector[later] * factor[top, later]
                b -= vector[later] * factor[top + 1, later]
                c -= vector[later] * factor[top + 2, later]
                d -= vector[later] * factor[top + 3, later]
            vector[top], vector[top + 1], vector[top + 2], vector[top + 3] = a, b, c, d
        for row in range(bottom - 1, top - 1, -1):
            vector[row] *= 1.0 / factor[row, row]
            for earlier in _span(top, row):
                vector[earlier] -= vector[row] * factor[earlier, row]


@inner
def _span(start: int, stop: int) -> range:
    """Count in unsigned integers, which need no wrap-around and so vectorise."""
    return range(np.uint64(start), np.uint64(stop))
