"""Solving a batch of alphas on likely columns, and checking it against all at once."""

import warnings
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse, vstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_scalar

from skmodelsel._data.design import as_design
from skmodelsel._descent.freedom import ridge_dof
from skmodelsel._descent.newton import Newton, Solutions
from skmodelsel._descent.unpenalised import fit_unpenalised
from skmodelsel._paths.loss import Loss
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array

TOLERANCE = 8e-6  # of the optimality conditions, as a share of the first alpha
FINEST = 1e-12  # as a share of a gradient's natural size; rounding allows no better
ALPHAS_PER_BATCH = 8
FEW_COLUMNS, FEW_FOR_SQUARES = 150, 1000
N_CANDIDATES = 40  # beyond those that seem sure to enter
STIFFEST_RIDGE = 10.0  # at the first alpha, as a multiple of the loss's curvature


@dataclass(frozen=True, eq=False)
class Penalty:
    """For each column, ``factor * (l1_ratio * |b| + (1 - l1_ratio) * b**2 / 2)``."""

    factors: Array
    l1_ratio: float = 1.0
    is_positive: bool = False

    def __post_init__(self) -> None:
        check_scalar(self.is_positive, "positive", (bool, np.bool_))
        if not (isinstance(self.l1_ratio, Real) and 0 < self.l1_ratio <= 1):
            raise ValueError(
                f"l1_ratio must be above 0 and at most 1; got {self.l1_ratio!r}. A pure"
                " ridge, at 0, would select nothing."
            )


def least_alpha_ratio(n_rows: float, n_columns: int) -> float:
    """Return how far below its first alpha a path ends by default, as in glmnet."""
    return 1e-2 if n_rows < n_columns else 1e-4


class Tracer:
    """One path under way. Coefficients have the intercept first, then some columns."""

    _newton: Newton

    def __init__(self, X: Any, loss: Loss, penalty: Penalty, slack: float = 0) -> None:
        """Start it. Gradients may also miss by the share `slack` of each alpha."""
        self._X, self.loss, self._penalty, self._slack = X, loss, penalty, slack
        self._design, factors = as_design(X), penalty.factors
        self._stretch = np.divide(
            1 / penalty.l1_ratio, factors, out=np.zeros(len(factors)), where=factors > 0
        )
        self.free = (factors == 0).nonzero()[0]
        self.alphas: list[float] = []
        self.losses: list[float] = []
        # For each batch: its columns, and by alpha their coefficients.
        self._batches: list[tuple[Array, Array]] = []

        # The model without penalised columns gives the first alpha.
        self._columns = np.arange(0)
        self._use(self.free)
        coefs, self._ridges = fit_unpenalised(self._newton)
        self._coefs = np.array([coefs, coefs])  # the last, after one from further back
        [self._urgency] = self._gradients(coefs[None]) * self._stretch
        top, self._unit = self._urgency.argmax(), loss.unit() or 1.0
        size = self._design.vectors(np.array([top])).std()
        first = float(self._urgency[top])
        curvature = loss.curvatures(self._newton.scores(coefs)).sum(axis=1).max()
        self._stiffness = float(curvature * size**2 / (factors[top] or 1.0))
        noise = 1e3 * FINEST * size * self._unit * self._stretch[top]
        self.first_alpha = first if first > noise else 0.0

    @property
    def n_features(self) -> int:
        """The size of the latest model."""
        return int(self._coefs[-1, :, 1:].any(axis=0).sum())

    def advance(self, alphas: Array) -> None:
        """Solve the first few of some decreasing alphas."""
        alphas, n_columns = alphas[:ALPHAS_PER_BATCH], len(self._stretch)
        older, start = self._move(self._coefs, self._candidates(alphas[-1]))[:, None]
        guess = (start + (start - older) / 2)[0]
        while True:
            stop_if_abandoned()
            found = self._solve(alphas, start, guess)
            if len(self._columns) == n_columns:
                break
            urgencies = self._gradients(found.coefs) * self._stretch
            self._urgency = urgencies[-1]
            slack = TOLERANCE * self.first_alpha * self._stretch.clip(max=1)
            excess = urgencies - (1 + self._slack) * alphas[:, None]
            is_missed = excess.max(axis=0) > slack
            is_missed[self._columns] = False
            if not is_missed.any():
                break
            is_missed[self._columns] = True
            start = self._move(found.coefs, is_missed.nonzero()[0])
            guess = start[len(start) // 2]
        if not found.is_optimal.all():
            alpha = alphas[found.is_optimal.argmin()]
            text = f"The lasso did not converge at alpha={alpha:.3g}."
            warnings.warn(text, ConvergenceWarning, stacklevel=2)
        self._batches.append((self._columns, found.coefs.copy()))
        self._coefs = found.coefs[[0, -1]]
        self.alphas += alphas.tolist()
        self.losses += found.losses.tolist()

    def coefficients(self) -> tuple[Array, Array, Array]:
        """Return the features that enter; their values by alpha, and the intercepts."""
        entered = [own[coefs[..., 1:].any(axis=(0, 1))] for own, coefs in self._batches]
        features, start = np.unique(np.concatenate([self.free, *entered])), 0
        values = np.zeros((len(self.alphas), self._coefs.shape[1], len(features)))
        for (columns, coefs), used in zip(self._batches, entered, strict=True):
            rows, start = slice(start, start + len(coefs)), start + len(coefs)
            places = 1 + columns.searchsorted(used)
            values[rows, :, features.searchsorted(used)] = coefs[..., places]
        intercepts = np.concatenate([coefs[..., 0] for _, coefs in self._batches])
        return features, values, intercepts

    def last_alpha(self, ratio: float) -> float:
        """Return where both parts of the penalty are that share of what they oppose.

        Only the L1 part has the units of y, so for a large y the ridge lasts longer.
        """
        ridge = 1 - self._penalty.l1_ratio
        if ridge * self.first_alpha <= STIFFEST_RIDGE * self._stiffness:
            return ratio * self.first_alpha
        return ratio * STIFFEST_RIDGE * self._stiffness / ridge

    def ridge_dof(self) -> float:
        """Return the degrees of freedom of the latest model's penalised features."""
        factors = np.append(0.0, self._penalty.factors[self._columns])
        ridges = self.alphas[-1] * (1 - self._penalty.l1_ratio) * factors
        return ridge_dof(self._newton, self._coefs[-1], ridges)

    def warn_if_separated(self, names: Any) -> None:
        """Name the unpenalised columns whose coefficients would be infinite."""
        if len(columns := self.free[self._ridges[1:] > 0]):
            listed = (columns if names is None else np.asarray(names)[columns]).tolist()
            warnings.warn(
                f"The unpenalised column(s) {listed} rule out an outcome in some rows,"
                " so the data cannot say how large their coefficients are. A slight"
                " ridge keeps them finite. Merge rare levels, or give these columns a"
                " penalty factor above zero.",
                UserWarning,
                stacklevel=3,
            )

    def _candidates(self, alpha: float) -> Array:
        """Return the support, and the columns likeliest to enter by an alpha."""
        is_usable = np.isfinite(self._penalty.factors)
        # A squared loss needs the products of the columns only once.
        few = min(self._X.shape[0], FEW_FOR_SQUARES) * self.loss.is_squared
        if len(is_usable) <= max(FEW_COLUMNS, few, len(self._columns)):
            return is_usable.nonzero()[0]
        urgency = self._urgency.copy()
        support = self._columns[self._coefs[-1, :, 1:].any(axis=0)]
        support = np.union1d(support, self.free)
        urgency[support] = np.inf
        count = int(np.sum(urgency > alpha))
        count = min(count, 3 * len(support)) + N_CANDIDATES
        if count >= 0.8 * len(urgency):
            return is_usable.nonzero()[0]
        best = np.sort(urgency.argpartition(-count)[-count:])
        return best.compress(is_usable[best])

    def _move(self, coefs: Array, columns: Array) -> Array:
        """Change the working columns, and return some coefficients on the new ones."""
        if np.array_equal(columns, self._columns):
            return coefs
        _, old, new = np.intersect1d(self._columns, columns, True, True)
        moved = np.zeros((*coefs.shape[:2], 1 + len(columns)))
        moved[..., 0], moved[..., 1 + new] = coefs[..., 0], coefs[..., 1 + old]
        self._use(columns)
        return moved

    def _use(self, columns: Array) -> None:
        ones = np.ones((1, self._X.shape[0]))
        if issparse(self._X):
            vectors = csr_array(vstack([csr_array(ones), self._X[:, columns].T]))
        else:
            vectors = np.empty((1 + len(columns), ones.size))
            vectors[0], places = 1.0, 1 + self._columns.searchsorted(columns)
            is_held = np.isin(columns, self._columns)  # and quick to copy
            if is_held.any():
                vectors[1:][is_held] = self._newton.vectors[places[is_held]]
            vectors[1:][~is_held] = self._design.vectors(columns[~is_held])
        self._columns = columns
        self._newton = Newton(self.loss, vectors, bool(self._penalty.is_positive))

    def _solve(self, alphas: Array, start: Array, guess: Array) -> Solutions:
        l1_ratio = float(self._penalty.l1_ratio)
        factors = np.append(0.0, self._penalty.factors[self._columns])
        # A gradient is in its column's units, which bound its tolerance.
        sizes = self._newton.sizes * self._unit
        tolerance = TOLERANCE * self.first_alpha * l1_ratio
        terms = np.empty((len(alphas), 3, len(factors)))
        terms[:, 0] = alphas[:, None] * l1_ratio * factors
        terms[:, 1] = alphas[:, None] * (1 - l1_ratio) * factors
        terms[:, 1, factors == 0] = self._ridges
        tolerances = np.clip(tolerance, FINEST * sizes, TOLERANCE * sizes) + 1e-300
        loosening = (self._slack / TOLERANCE * alphas / (self.first_alpha or 1)).clip(1)
        terms[:, 2] = 1 / np.outer(loosening, tolerances)
        return self._newton.solve(terms, start, guess)

    def _gradients(self, coefs: Array) -> Array:
        """Return the size of every column's gradient, for each set of coefficients."""
        _, residuals = self.loss.evaluate(self._newton.scores(coefs))
        products = self._design.products(residuals.reshape(-1, residuals.shape[2]))
        if self._penalty.is_positive:
            return products.clip(0)
        if residuals.shape[1] == 1:
            return np.abs(products, out=products)
        products = products.reshape(*residuals.shape[:2], -1)
        sizes: Array = np.sqrt(np.einsum("ijk,ijk->ik", products, products))
        return sizes
