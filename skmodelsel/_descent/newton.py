"""Solving several alphas at once, on a few columns.

A trial costs two passes over the columns, which a matrix product makes for all the
alphas in little more time than for one. Its step comes from one quadratic that they
share, and that is renewed only when it stops fitting.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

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
PRODUCTS_PER_ENTRY, MAX_PRODUCTS = 6, 10**8
LOOSEST = 0.1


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
        squares = as_design(vectors.T).squares()
        self.sizes: Array = np.sqrt(squares / vectors.shape[1])

    def scores(self, coefs: Array) -> Array:
        """Return the scores of some sets of coefficients."""
        flat = coefs.reshape(-1, coefs.shape[-1]) @ self.vectors
        return np.ascontiguousarray(flat).reshape(*coefs.shape[:-1], -1)

    def solve(self, terms: Array, start: Array, guess: Array) -> Solutions:
        """Solve for each row of penalty terms, from one start or from one for each.

        The first quadratic is that at `guess`.
        """
        search = Search.allocate(len(terms), start.shape[1:])
        todo = np.arange(len(terms))
        losses, pulls = self._evaluate(start)
        is_chain = len(start) < len(terms)
        coefs, pulls, losses = (
            each.repeat(len(terms) // len(start), axis=0)
            for each in (start, pulls, losses)
        )
        self._expand(guess)
        n_columns, n_rows = self.vectors.shape
        looseness = min(n_columns / n_rows, 1) * LOOSEST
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
            goals = np.maximum(search.faults[todo] * looseness, 0.3)
            if is_chain:
                goals[:] = goals[-1] / len(goals)
            minimise(
                *self._quadratic,
                terms[todo] * caution ** np.array([[-1], [-1], [1]]),
                self._is_positive,
                coefs,
                pulls / caution,
                goals,
                is_chain,
            )
            is_chain = False
            losses, pulls = self._evaluate(coefs)
        best = search.points[:, 0].reshape(len(terms), *guess.shape)
        return Solutions(best, search.losses, search.faults <= 1)

    def _evaluate(self, coefs: Array) -> tuple[Array, Array]:
        """Return the loss of each set of coefficients, and minus its gradient."""
        losses, residuals = self.loss.evaluate(self.scores(coefs))
        pulls = residuals.reshape(-1, residuals.shape[2]) @ self.vectors.T
        return losses, np.ascontiguousarray(pulls).reshape(coefs.shape)

    def _expand(self, coefs: Array) -> None:
        """Make the quadratic that of the loss at some coefficients."""
        X, old = self.vectors, self._curvatures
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
