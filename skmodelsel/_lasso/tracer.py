"""Tracing a path in batches: follow a working set, verify, back up if it was wrong."""

from typing import NamedTuple

import numpy as np

from skmodelsel._lasso.columns import Columns
from skmodelsel._lasso.homotopy import NOISE, follow
from skmodelsel._lasso.path import LassoPath
from skmodelsel._lasso.screening import bound_excess
from skmodelsel._lasso.tableau import MAX_PENDING, apply_pending
from skmodelsel._lasso.working_set import WorkingSet
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array
from skmodelsel._units import power_of_two_above

CANDIDATES_PER_KNOT = 3
CHECKPOINTS_PER_BATCH = 4
SUSPECTS_AT_ONCE = 2000  # gathering them all could copy most of X
# With more paths side by side, their working sets together would dwarf X.
MAX_WORKING_SETS = 16
# Coefficients that cancel this many times the size of y can have lost their meaning.
RISKY_SIZE = 1e3
# The exact path's RSS never rises; a rise of this share of y's is past rounding.
UNSOUND_RISE = 1e-8


class Batch(NamedTuple):
    """Verified knots, with the coefficients of the columns that they use."""

    penalties: Array
    columns: Array
    coefs: Array  # one row per knot


class Tracer:
    """One lasso path under way.

    The batches depend on the data alone, so stopping sooner or later never changes
    the knots that two tracings share.
    """

    _correlation: Array
    _urgency: Array

    def __init__(self, columns: Columns, y: Array, alpha_min: float = 0.0) -> None:
        self._columns = columns
        self._working_set = WorkingSet(columns)
        y_unit = power_of_two_above(np.abs(y).max())
        y_unit *= power_of_two_above(float(np.linalg.norm(y / y_unit)))
        self._y = y / y_unit
        self._coef_unit = y_unit / columns.unit
        self._alpha_unit = y_unit / len(y) * columns.unit
        if not all(
            1e-300 < unit < 1e300 for unit in (self._coef_unit, self._alpha_unit)
        ):
            raise ValueError(
                "In these units of X and y, the alphas or the coefficients do not fit"
                " in float64. Rescale one of them."
            )
        self._alpha_min = alpha_min
        self._end = alpha_min / self._alpha_unit

        self._coef = np.zeros(len(columns.norms))
        correlation = columns.design.products(self._y)
        sizes = columns.pull(correlation)
        first = sizes.max(where=sizes > NOISE * columns.norms, initial=0.0)
        self._penalty = max(float(first), self._end)
        self._accept(correlation, self._penalty)
        self._stalled = self._is_out_of_precision = False
        self._least_rss = np.inf
        # A candidate costs products with the others; a batch costs a pass over X.
        self._n_candidates = min(max(96, int(3 * len(sizes) ** 0.5)), 192)
        self._batch_size = self._n_candidates // CANDIDATES_PER_KNOT
        no_columns = np.empty(0, dtype=np.int64)
        self._batches = [Batch(np.array([self._penalty]), no_columns, np.empty((1, 0)))]
        self._n_taken = 0

    @property
    def alpha(self) -> float:
        """The alpha of the latest knot."""
        return self._penalty * self._alpha_unit

    @property
    def finished(self) -> bool:
        """Whether the path has reached its end, or the end of float64's precision."""
        return self._penalty <= self._end or self._is_out_of_precision

    def advance(self) -> None:
        """Extend the path by up to one batch of knots."""
        stop_if_abandoned()
        working_set = self._working_set
        if not working_set.holds_all:
            n_active = int(np.count_nonzero(self._coef))
            if self._columns.is_worth_screening(n_active, self._correlation, self._end):
                working_set.admit(self._wanted_columns())
            else:
                working_set.admit_all(self._coef)
        state = working_set.state(self._coef, self._correlation)
        members, tableau = state.column, working_set.tableau
        penalties = np.empty(1 + (MAX_PENDING if tableau else self._batch_size))
        coefs = np.empty((len(penalties), len(members)))
        penalties[0], coefs[0] = self._penalty, state.coef
        n_new = follow(
            state, tableau, self._penalty, self._end, penalties[1:], coefs[1:]
        )
        if tableau and n_new:
            apply_pending(tableau)
        elif tableau:
            working_set.give_up_tableau()
        if working_set.holds_all:
            self._correlation = state.correlation
        else:
            n_new = self._verify(penalties[: n_new + 1], coefs[: n_new + 1])
        n_new = self._count_sound(coefs[: n_new + 1], members)
        self._stalled = n_new == 0
        if n_new:
            penalties, coefs = penalties[1 : n_new + 1], coefs[1 : n_new + 1]
            self._penalty = float(penalties[-1])
            self._coef[members] = coefs[-1]
            used = coefs.any(axis=0)
            coefs = coefs.compress(used, axis=1) * self._coef_unit
            self._batches.append(Batch(penalties, members[used], coefs))

    def release(self) -> None:
        """Free the working set, which the next batch builds again."""
        if not self._stalled:
            self._working_set = WorkingSet(self._columns)

    def _wanted_columns(self) -> Array:
        """Return a mask of the support and the columns likeliest to join it."""
        wanted: Array = self._coef != 0
        if self._stalled:  # a working set that only grows must succeed in the end
            wanted[self._working_set.members] = True
        self._urgency[wanted] = -np.inf
        count = self._n_candidates
        wanted[self._urgency.argpartition(-count)[-count:]] = True
        return wanted

    def _verify(self, penalties: Array, coefs: Array) -> int:
        """Check a batch against all columns; return how many of its knots stand.

        Correlations are linear between knots, so the knots vouch for the segments.
        All of X is read once, for a few checkpoints. That clears most columns, and
        only the rest are checked at every knot.
        """
        columns, members = self._columns, self._working_set.members
        design, norms = columns.design, columns.norms
        residuals = self._y - self._working_set.fitted(coefs)
        last = len(penalties) - 1
        stride = -(-self._batch_size // CHECKPOINTS_PER_BATCH)
        checkpoints = np.array([*range(0, last, stride), last])
        later = design.products(residuals[checkpoints[1:]])
        sampled = np.concatenate([self._correlation[None], later])

        worst = np.zeros(len(norms))
        bound_excess(
            residuals, penalties, checkpoints, sampled, norms, columns.positive, worst
        )
        worst[members] = 0.0
        suspects = (worst > 0).nonzero()[0]
        if len(suspects):
            blocks = np.array_split(suspects, len(suspects) // SUSPECTS_AT_ONCE + 1)
            products = [design.subset(each).products(residuals[1:]) for each in blocks]
            excess = columns.pull(np.hstack(products))
            excess -= penalties[1:, None]
            excess /= norms[suspects]
            # Rounding lets outsiders pass the penalty twice as far as members do.
            passed = columns.pull(sampled.take(members, axis=1))
            passed -= penalties[checkpoints, None]
            slack = max(NOISE, 2 * (passed / norms[members]).max())
            is_violated = excess.max(axis=1) > slack
            if is_violated.any():
                n_valid = int(is_violated.argmax())
                self._accept(design.products(residuals[n_valid]), penalties[n_valid])
                urgency = np.maximum(self._urgency[suspects], excess[n_valid])
                self._urgency[suspects] = urgency
                return n_valid
        self._accept(sampled[-1], penalties[-1])
        return last

    def _count_sound(self, coefs: Array, members: Array) -> int:
        """Return how many new knots come before the RSS first rises."""
        if np.abs(coefs[-1]) @ self._columns.norms[members] < RISKY_SIZE:
            return len(coefs) - 1
        used = coefs.any(axis=0)
        fitted = self._columns.design.subset(members[used]).fitted(coefs[:, used])
        rss = np.square(self._y - fitted).sum(axis=1)
        least = np.minimum(np.minimum.accumulate(rss), self._least_rss)
        is_sound = rss <= least + UNSOUND_RISE
        self._least_rss, self._is_out_of_precision = least[-1], not is_sound.all()
        return int(np.append(is_sound[1:], False).argmin())

    def _accept(self, correlation: Array, penalty: float) -> None:
        """Keep a knot's correlations, and how near each column is to entering."""
        self._correlation = correlation
        excess = self._columns.pull(correlation) - penalty
        self._urgency = excess / self._columns.norms

    def support_at(self, alpha: float) -> Array:
        """Return the support at a knot near `alpha` and not below it."""
        for penalties, columns, coefs in reversed(self._batches):
            n_above = np.count_nonzero(penalties * self._alpha_unit >= alpha)
            if n_above:
                return columns.compress(coefs[n_above - 1] != 0)
        return np.empty(0, dtype=np.int64)

    def take_leg(self) -> LassoPath:
        """Return the knots that are new since the last call, after the one before."""
        batches = self._batches[self._n_taken :]
        if self._n_taken:
            penalties, columns, coefs = self._batches[self._n_taken - 1]
            batches.insert(0, Batch(penalties[-1:], columns, coefs[-1:]))
        penalties = np.concatenate([batch.penalties for batch in batches])
        features = np.unique(np.concatenate([batch.columns for batch in batches]))
        values, start = np.zeros((len(features), len(penalties))), 0
        for _, columns, coefs in batches:
            values[features.searchsorted(columns), start : start + len(coefs)] = coefs.T
            start += len(coefs)
        self._batches[self._n_taken :] = [Batch(penalties, features, values.T)]
        self._n_taken += 1
        alphas = penalties * self._alpha_unit
        if self._penalty <= self._end:
            alphas[-1] = self._alpha_min
        return LassoPath(alphas, features, values, len(self._coef))


def trace(
    tracers: list[Tracer], max_features: float = np.inf, least_alpha: float = -np.inf
) -> list[LassoPath]:
    """Return one more leg of each path, to its end or past a joint size or alpha."""
    while unfinished := [tracer for tracer in tracers if not tracer.finished]:
        alpha = max(tracer.alpha for tracer in unfinished)
        if alpha <= least_alpha:
            break
        if max_features < np.inf:
            supports = [tracer.support_at(alpha) for tracer in tracers]
            if len(np.unique(np.concatenate(supports))) > max_features:
                break
        for _ in range(min(len(unfinished), MAX_WORKING_SETS)):
            hindmost = max(unfinished, key=lambda tracer: tracer.alpha)
            if not hindmost.finished:
                hindmost.advance()
                if len(tracers) > MAX_WORKING_SETS:
                    hindmost.release()
    return [tracer.take_leg() for tracer in tracers]
