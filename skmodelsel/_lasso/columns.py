"""The columns of a lasso problem, and the working set drawn from them."""

import numpy as np
from sklearn.utils import assert_all_finite

from skmodelsel._data.design import DenseDesign, Design
from skmodelsel._lasso.homotopy import State, Tableau
from skmodelsel._lasso.screening import store_products
from skmodelsel._lasso.tableau import sweep
from skmodelsel._types import Array
from skmodelsel._units import power_of_two_above

# Up to this many columns, the whole Gram matrix is always cheaper than screening.
FEW_COLUMNS = 256


class Columns:
    """A design with what every path on it needs, computed once.

    `resolution` is the relative error of columns that came from single precision,
    and `is_shared` says whether several paths use them.
    """

    def __init__(
        self,
        design: Design,
        resolution: float = 0.0,
        positive: bool = False,
        is_shared: bool = False,
    ) -> None:
        self.design, self.unit = design, 1.0
        self.resolution, self.positive = resolution, positive
        squares = design.squares()
        if not 1e-100 < squares.max() < 1e100:
            assert_all_finite(design.X, input_name="X")
            self.design, self.unit = design.copy(), power_of_two_above(design.largest())
            self.design.scale_columns(np.array(1 / self.unit))
            squares = self.design.squares()
        # The floor keeps a column whose square underflows from ever entering.
        self.norms = np.sqrt(np.maximum(squares, 1e-120 * (squares.max() or 1.0)))
        self._is_gram_kept = is_shared or design.shape[0] >= 2 * design.shape[1]
        self._gram: Array | None = None

    def gram(self, to_change: bool = False) -> Array:
        """Return the whole Gram matrix. It is kept if it is shared, or dear."""
        if self._gram is None:
            gram = np.ascontiguousarray(self.design.gram())
            if not self._is_gram_kept:
                return gram
            self._gram = gram
        return self._gram.copy() if to_change else self._gram

    def pull(self, correlations: Array) -> Array:
        """Return how strongly correlations pull their coefficients away from zero."""
        return correlations.clip(0) if self.positive else np.abs(correlations)

    def is_worth_screening(self, n_active: int, n_pulling: int) -> bool:
        """Whether to screen, or else to pay for the whole Gram matrix.

        That pays on a path that has come a good way and has far to go, where
        `n_pulling` columns pull harder than the penalty at which it will end.
        """
        n_samples, n_features = self.design.shape
        # Tall paths are seldom stopped early, and several paths share the cost.
        reach = 8 if self._is_gram_kept else 5
        is_long = n_features <= min(reach * n_active, 1.25 * n_pulling, 2 * n_samples)
        return n_features > FEW_COLUMNS and not is_long

    def correlations(self, residuals: Array, indices: Array) -> Array:
        """Return the products of each residual with some columns."""
        if 8 * len(indices) > len(self.norms):  # gathering would cost more
            return self.design.products(residuals).take(indices, axis=1)
        return self.design.subset(indices).products(residuals)


class WorkingSet:
    """The columns that the homotopy sees. Each keeps its slot while it stays."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._gram = self._factor = np.empty((0, 0))
        n_rows = columns.design.shape[0] * isinstance(columns.design, DenseDesign)
        self._vectors = np.empty((0, n_rows))
        self._held: Design = columns.design
        self._active = self.members = np.empty(0, dtype=np.int64)
        self._sign = np.empty(0)
        self.holds_all = False
        self.tableau: Tableau | None = None

    def state(self, coef: Array, correlation: Array) -> State:
        """Return the homotopy's state at a knot, given as vectors over all columns."""
        members = self.members
        size = len(members)
        direction, slope, feasible, work = np.zeros((4, size))
        if self.tableau is not None:
            direction, slope = self.tableau.direction, self.tableau.slope
        return State(
            gram=self._gram,
            factor=self._factor,
            active=self._active,
            column=members,
            norm=self._columns.norms[members],
            sign=self._sign[:size],
            coef=coef[members],
            correlation=correlation[members],
            direction=direction,
            slope=slope,
            feasible=feasible,
            dependent=np.zeros(size, dtype=np.bool_),
            work=work,
            resolution=self._columns.resolution,
            positive=self._columns.positive,
        )

    def fitted(self, coefs: Array) -> Array:
        """Return the fitted values for each row of coefficients by slot."""
        return self._held.fitted(coefs)

    def admit(self, wanted: Array) -> None:
        """Bring in the columns of a mask, in the slots of those outside it."""
        old_size = len(self.members)
        is_spare = ~wanted[self.members] & (self._sign[:old_size] == 0)
        is_new = wanted.copy()
        is_new[self.members] = False
        newcomers = is_new.nonzero()[0]
        spare = is_spare.nonzero()[0][: len(newcomers)]
        size = old_size + len(newcomers) - len(spare)
        if size > len(self._gram):
            self._reserve(min(size + max(size // 2, min(size, 256)), len(wanted)))
        fresh = np.arange(old_size, size)
        slots = np.concatenate([spare, fresh])
        self.members = np.concatenate([self.members, fresh])
        self.members[slots] = newcomers
        design = self._columns.design
        if isinstance(design, DenseDesign):  # gathering is dear, so columns stay put
            self._vectors[slots] = design.vectors(newcomers)
            self._held = DenseDesign(self._vectors[:size].T)
        else:
            self._held = design.subset(self.members)
        store_products(self._gram, slots, np.ascontiguousarray(self._held.gram(slots)))

    def admit_all(self, coef: Array) -> None:
        """Hold every column from now on, each in the slot of its own index."""
        size, active = len(coef), coef.nonzero()[0]
        self._active, self._sign = np.resize(active, size), np.sign(coef)
        self._vectors, self._held = np.empty((0, 0)), self._columns.design
        self.members, self.holds_all = np.arange(size, dtype=np.int64), True
        self._gram = self._columns.gram(to_change=size > FEW_COLUMNS)
        if size > FEW_COLUMNS:
            self.tableau = sweep(self._gram, active, self._sign[active])
        self._factor = np.empty((0, 0) if self.tableau else (size, size))
        if not self.tableau:
            self._sign[:] = 0.0  # the homotopy builds the factor

    def give_up_tableau(self) -> None:
        """Go back to a Cholesky factor, for good."""
        self.tableau = None
        self._gram = self._columns.gram()
        active = self._active[: np.count_nonzero(self._sign)]
        self._factor = np.empty_like(self._gram)
        lower = np.linalg.cholesky(self._gram[np.ix_(active, active)])
        self._factor[: len(active), : len(active)] = lower.T

    def _reserve(self, capacity: int) -> None:
        size = len(self.members)
        gram, factor = np.empty((2, capacity, capacity))
        vectors = np.empty((capacity, self._vectors.shape[1]))
        gram[:size, :size] = self._gram[:size, :size]
        factor[:size, :size] = self._factor[:size, :size]
        vectors[:size] = self._vectors[:size]
        self._gram, self._factor, self._vectors = gram, factor, vectors
        self._active = np.resize(self._active, capacity)
        self._sign = np.concatenate([self._sign[:size], np.zeros(capacity - size)])
