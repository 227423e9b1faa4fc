"""Solving a batch of alphas on likely columns, and checking it against all at once."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from skmodelsel._data.design import Design
from skmodelsel._descent.newton import price_in_sweeps, take_step
from skmodelsel._descent.sweeps import Block, Problem, Work, follow
from skmodelsel._descent.unpenalised import fit_unpenalised
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array

TOLERANCE = 9e-6  # of the optimality conditions, as a share of the first alpha
FINEST = 1e-12  # as a share of a column's size; rounding allows no better
MAX_SWEEPS = 20_000  # in a row; they double with each third Newton step at one alpha
WAIT = 1.0  # sweeps may cost this many Newton steps before one is taken
ALPHAS_PER_BATCH = 12
N_CANDIDATES = 60  # beyond the support, and half as many again as that holds
FEW_COLUMNS = 256


def least_alpha_ratio(shape: tuple[int, ...]) -> float:
    """Return how far below its first alpha a path ends by default, as in glmnet."""
    return 1e-2 if shape[0] < shape[1] else 1e-4


class LogisticTracer:
    """One path under way, on centred columns.

    Coefficients have a row for the intercept and then one for each working column.
    """

    def __init__(
        self, design: Design, members: Array, weights: Array, factors: Array
    ) -> None:
        self._design, self._factors = design, factors
        self._weights = weights / weights.sum()
        self._stretch = np.divide(
            1, factors, out=np.zeros(len(factors)), where=factors > 0
        )
        self._least_stretch = self._stretch.min(where=self._stretch > 0, initial=1.0)
        self.free = (factors == 0).nonzero()[0]
        self.alphas: list[float] = []
        self.objectives: list[float] = []
        # For each batch: its columns, and by alpha their coefficients.
        self._batches: list[tuple[Array, Array]] = []

        # The model without penalised columns gives the first alpha.
        self._columns = self.free
        vectors = self._vectors()
        start = fit_unpenalised(vectors, members, self._weights)
        self._members = np.ascontiguousarray(start.members)
        self._separating = self.free[start.is_separating[1:]]
        self._points = np.tile(np.append(start.coefs, start.coefs.T @ vectors), (2, 1))
        self._prepared: tuple[Problem, Work] | None = None
        self._keeps_all = False
        [self._urgency] = self._gradients(start.residuals[None]) * self._stretch
        top = self._urgency.argmax()
        noise = (
            1e3 * FINEST * design.vectors(np.array([top])).std() * self._stretch[top]
        )
        self.first_alpha = float(self._urgency[top] * (self._urgency[top] > noise))
        self._tolerance = TOLERANCE * self.first_alpha

    @property
    def n_features(self) -> int:
        """The size of the latest model."""
        return int(self._coefs(self._points)[-1, 1:].any(axis=1).sum())

    def advance(self, alphas: Array) -> None:
        """Solve the first few of some decreasing alphas, or get nearer to that."""
        stop_if_abandoned()
        alphas = alphas[:ALPHAS_PER_BATCH]
        self._admit()
        points, residuals, objectives = self._solve(alphas)
        n_valid = len(points)
        alphas = alphas[:n_valid]
        if len(self._columns) < len(self._factors):
            gradients = self._gradients(residuals)
            self._urgency = gradients[-1] * self._stretch
            gradients[:, self._columns] = 0.0
            gradients *= self._stretch
            limits = alphas + self._tolerance * self._least_stretch
            n_valid = int(np.append(gradients.max(axis=1) <= limits, False).argmin())
            if n_valid < len(alphas):
                self._urgency[gradients[n_valid] > limits[n_valid]] += self.first_alpha
        self._keeps_all = n_valid < len(alphas)
        self._batches.append((self._columns, self._coefs(points[:n_valid]).copy()))
        self.alphas += alphas[:n_valid].tolist()
        self.objectives += objectives[:n_valid].tolist()
        self._points = np.vstack([self._points, points[:n_valid][-2:]])[-2:]

    def coefficients(self) -> tuple[Array, Array, Array]:
        """Return the features that enter, their values by alpha, and the intercepts."""
        entered = [own[coefs[:, 1:].any(axis=(0, 2))] for own, coefs in self._batches]
        features, start = np.unique(np.concatenate([self.free, *entered])), 0
        values = np.zeros((len(self.alphas), len(features), len(self._members)))
        for (columns, coefs), used in zip(self._batches, entered, strict=True):
            rows, start = slice(start, start + len(coefs)), start + len(coefs)
            places = 1 + columns.searchsorted(used)
            values[rows, features.searchsorted(used)] = coefs[:, places]
        intercepts = np.concatenate([coefs[:, 0] for _, coefs in self._batches])
        return features, values, intercepts

    def warn_if_separated(self, names: Any) -> None:
        """Name the unpenalised columns whose coefficients would be infinite."""
        if len(columns := self._separating):
            listed = (columns if names is None else np.asarray(names)[columns]).tolist()
            warnings.warn(
                f"The unpenalised column(s) {listed} rule out a class in some rows, so"
                " the data cannot say how large their coefficients are. They are kept"
                " finite, as if half a row of that class were among those. Merge rare"
                " levels, or give these columns a penalty factor above zero.",
                UserWarning,
                stacklevel=3,
            )

    def _coefs(self, points: Array) -> Array:
        """Return the coefficients in some points, by point, column and score."""
        shape = 1 + len(self._columns), len(self._members)
        return points[:, : shape[0] * shape[1]].reshape(len(points), *shape)

    def _admit(self) -> None:
        """Keep the support, and bring in the columns that are nearest to entering."""
        old, n_columns = self._columns, len(self._factors)
        if len(old) == n_columns:
            return
        coefs = self._coefs(self._points)
        is_kept = coefs[:, 1:].any(axis=(0, 2)) | (self._factors[old] == 0)
        count = N_CANDIDATES + is_kept.sum() // 2
        # After a miss nothing leaves: a set that only grows must succeed in the end.
        wanted = np.zeros(n_columns, dtype=np.bool_)
        wanted[old[is_kept | self._keeps_all]] = True
        if n_columns <= max(FEW_COLUMNS, count):
            wanted[:] = True
        else:
            urgency = np.where(wanted, -np.inf, self._urgency)
            wanted[urgency.argpartition(-count)[-count:]] = True
        self._columns = (wanted & np.isfinite(self._factors)).nonzero()[0]
        self._prepared = None
        moved = np.zeros((2, 1 + len(self._columns), len(self._members)))
        moved[:, 0] = coefs[:, 0]
        places = 1 + self._columns.searchsorted(old[is_kept])
        moved[:, places] = coefs[:, 1:][:, is_kept]
        self._points = np.hstack(
            [moved.reshape(2, -1), self._points[:, coefs[0].size :]]
        )

    def _solve(self, alphas: Array) -> tuple[Array, Array, Array]:
        """Return the points, residuals and objectives at some alphas."""
        problem, work = self._prepared or self._prepare()
        points = np.empty((2 + len(alphas), self._points.shape[1]))
        points[:2] = self._points
        residuals = np.empty((len(points), *self._members.shape))
        steps = np.concatenate([[0.0, 0.0, *self.alphas[-2:]][-2:], alphas])
        objectives = np.empty(len(points))
        state = problem, work, Block.allocate(problem), steps, points, residuals
        latest, stuck, n_steps = points[1], 0, 0
        while True:
            price = price_in_sweeps(problem, latest) * 2 ** (n_steps // 3)
            n_sweeps, before = int(min(WAIT * price, MAX_SWEEPS)), stuck
            stuck = follow(*state, objectives, n_sweeps, stuck)
            if not stuck or n_sweeps == MAX_SWEEPS:
                break
            stop_if_abandoned()
            latest = points[stuck]
            take_step(problem, work, steps[stuck], latest)
            n_steps = 1 + n_steps * (stuck == before)
        if stuck:
            text = f"The logistic lasso did not converge at alpha={steps[stuck]:.3g}."
            warnings.warn(text, ConvergenceWarning, stacklevel=2)
        solved = slice(2, stuck + 1 if stuck else None)
        return points[solved], residuals[solved], objectives[solved]

    def _vectors(self) -> Array:
        """Return the intercept's ones and the working columns, as rows."""
        vectors = np.empty((1 + len(self._columns), len(self._weights)))
        vectors[0], vectors[1:] = 1.0, self._design.vectors(self._columns)
        return vectors

    def _prepare(self) -> tuple[Problem, Work]:
        vectors = self._vectors()
        # A gradient is in its column's units, which bound its tolerance.
        sizes = np.sqrt(np.einsum("ij,ij->i", vectors, vectors) / len(self._weights))
        tolerances = (
            np.clip(self._tolerance, FINEST * sizes, TOLERANCE * sizes) + 1e-300
        )
        factors = np.append(0.0, self._factors[self._columns])
        problem = Problem(vectors, factors, tolerances, self._members, self._weights)
        self._prepared = problem, Work.allocate(problem)
        return self._prepared

    def _gradients(self, residuals: Array) -> Array:
        """Return the size of each column's gradient, for each set of residuals."""
        products = self._design.products(residuals.reshape(-1, residuals.shape[2]))
        if residuals.shape[1] == 1:
            return np.abs(products, out=products)
        products = products.reshape(*residuals.shape[:2], -1)
        sizes: Array = np.sqrt(np.einsum("ijk,ijk->ik", products, products))
        return sizes
