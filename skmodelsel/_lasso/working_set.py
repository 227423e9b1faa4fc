"""The columns that the homotopy sees, and what it keeps of them between batches."""

import numpy as np

from skmodelsel._data.design import DenseDesign, Design
from skmodelsel._lasso.columns import FEW_COLUMNS, Columns
from skmodelsel._lasso.homotopy import State, Tableau
from skmodelsel._lasso.screening import store_products
from skmodelsel._lasso.tableau import sweep
from skmodelsel._types import Array


class WorkingSet:
    """Some of the columns, or all. Each keeps its slot while it stays."""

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
            self._vectors[slots] = vectors = design.vectors(newcomers)
            self._held = DenseDesign(self._vectors[:size].T)
            products = self._held.products(vectors)
        else:
            self._held = design.subset(self.members)
            products = self._held.gram(slots)
        store_products(self._gram, slots, np.ascontiguousarray(products))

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
