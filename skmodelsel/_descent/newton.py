"""Solving several alphas at once, on a few columns.

A trial costs two passes over the columns, which a matrix product makes for all the
alphas in little more time than for one. Its step comes from one quadratic that they
share, and that is renewed only when it stops fitting.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

from skmodelsel._data.design import as_design
from skmodelsel._descent.quadratic import Sparse, minimise
from skmodelsel._descent.trials import Search, judge
from skmodelsel._paths.loss import Loss
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array

MAX_TRIALS = 2000
TRIALS_PER_QUADRATIC = 4
SAME_CURVATURE = 0.02
# A row that is fitted perfectly has no curvature; this bounds the steps that it allows.
LEAST_CURVATURE = 1e-9
# Products of the columns are stored up to this many times the entries, and this total.
PRODUCTS_PER_ENTRY, MAX_PRODUCTS = 16, 10**8
# The share of a fault that a step may leave; less on tall data, where a trial is dear.
LOOSEST = 0.1
# BLAS multiplies blocks of so many entries where they lie, and copies larger ones.
BLOCK = 120_000


class Solutions(NamedTuple):
    """One for each alpha."""

    coefs: Array  # by alpha, score and column
    losses: Array
    is_optimal: Array


class Newton:
    """A loss on some columns, of which the first is the intercept's ones."""

    def __init__(self, loss: Loss, vectors: Any, is_positive: bool) -> None:
        self.loss, self.vectors, self._is_positive = loss, vectors, is_positive
        self._curvatures: Array | None = None
        n_columns, n_rows = vectors.shape
        width = n_rows if issparse(vectors) else max(BLOCK // n_columns, 64)
        spans = (slice(start, start + width) for start in range(0, n_rows, width))
        self._blocks = [(rows, vectors[:, rows]) for rows in spans]
        squares = as_design(vectors.T).squares()
        self.sizes: Array = np.sqrt(squares / n_rows)

    @property
    def hessians(self) -> Array | None:
        """The quadratic's matrix for each score, unless those are too large."""
        matrices, sparse, _ = self._quadratic
        return matrices if sparse is None else None

    def scores(self, coefs: Array) -> Array:
        """Return the scores of some sets of coefficients."""
        flat = coefs.reshape(-1, coefs.shape[-1])
        parts = [flat @ block for _, block in self._blocks]
        scores = np.hstack(parts) if len(parts) > 1 else np.ascontiguousarray(parts[0])
        return scores.reshape(*coefs.shape[:-1], -1)

    def solve(self, terms: Array, start: Array, guess: Array) -> Solutions:
        """Solve for each row of penalty terms, from one start or from one for each.

        The first quadratic is that at `guess`.
        """
        search = Search.allocate(len(terms), start.shape[1:])
        todo = np.arange(len(terms))
        losses, pulls = self._evaluate(start)
        base = start[0], losses[0], pulls[0]
        is_chain = len(start) < len(terms)  # the first steps then follow each other
        coefs, pulls, losses = (
            each.repeat(len(terms) // len(start), axis=0)
            for each in (start, pulls, losses)
        )
        self._expand(guess)
        n_columns, n_rows = self.vectors.shape
        is_exact = self.loss.is_squared and self.hessians is not None
        looseness = 0.0 if is_exact else min(n_columns / n_rows, LOOSEST)
        # Caution scales the quadratic up, which is to scale the other terms down.
        powers = np.array([[-1], [-1], [1]])
        for n_trials in range(1, MAX_TRIALS):
            judge(search, terms, self._is_positive, todo, coefs, pulls, losses)
            if not (is_open := search.faults[todo] > 1).all():
                todo, coefs, pulls = todo[is_open], coefs[is_open], pulls[is_open]
                if not len(todo):
                    break
            if n_trials % TRIALS_PER_QUADRATIC == 0:
                stop_if_abandoned()
                middle = todo[len(todo) // 3]
                self._expand(search.points[middle, 0].reshape(guess.shape))
            caution = search.caution[todo, None, None]
            goals = np.maximum(search.faults[todo] * looseness, 0.5)
            if is_chain:
                goals[:] = max(goals[-1] / 4, 0.5)
            minimise(
                *self._quadratic,
                terms[todo] * caution**powers,
                self._is_positive,
                coefs,
                pulls / caution,
                goals,
                is_chain,
            )
            is_chain = False
            if coefs.shape[1] > 1:  # only the penalty sees a shift of all scores
                coefs -= coefs.mean(axis=1, keepdims=True)
            losses, pulls = (
                self._expanded(coefs, *base) if is_exact else self._evaluate(coefs)
            )
        best = search.points[:, 0].reshape(len(terms), *guess.shape)
        return Solutions(best, search.losses, search.faults <= 1)

    def _evaluate(self, coefs: Array) -> tuple[Array, Array]:
        """Return the loss of each set of coefficients, and minus its gradient."""
        losses, residuals = self.loss.evaluate(self.scores(coefs))
        flat = residuals.reshape(-1, residuals.shape[2])
        pulls = sum(flat[:, rows] @ block.T for rows, block in self._blocks)
        return losses, np.ascontiguousarray(pulls).reshape(coefs.shape)

    def _expanded(
        self, coefs: Array, start: Array, loss: float, pull: Array
    ) -> tuple[Array, Array]:
        """Do as `_evaluate` does by the quadratic alone, from a known point."""
        moves = coefs - start
        pulls = pull - (moves[:, 0] @ self._quadratic[0][0])[:, None]
        return loss - np.sum(moves * (pull + pulls), axis=(1, 2)) / 2, pulls

    def _expand(self, coefs: Array) -> None:
        """Make the quadratic that of the loss at some coefficients."""
        X, old = self.vectors, self._curvatures
        if old is not None and self.loss.is_squared:
            return
        new = self.loss.curvatures(scores := self.scores(coefs))
        new = new + LEAST_CURVATURE * max(new.sum(), 1e-100) * self.loss.weights
        if old is not None and np.abs(new - old).sum() < SAME_CURVATURE * new.sum():
            return
        sparse: Sparse = None
        n_products = X.shape[0] ** 2
        if n_products > min(PRODUCTS_PER_ENTRY * X.size, MAX_PRODUCTS / len(new)):
            X = csr_array(X)
            sparse = X.indptr.astype(np.uint64), X.indices.astype(np.uint32), X.data
            matrices, diagonal = new[:, None], new @ X.power(2).T
        else:
            matrices = self.loss.hessians(X, scores, new)
            diagonal = matrices.diagonal(axis1=1, axis2=2)
        diagonal = np.ascontiguousarray(diagonal) + 1e-300
        self._curvatures, self._quadratic = new, (matrices, sparse, diagonal)
