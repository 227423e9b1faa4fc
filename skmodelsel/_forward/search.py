"""A forward selection under way."""

import numpy as np

from skmodelsel._data.design import Design
from skmodelsel._forward.greedy import Factorisation, add_column, best_column
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array

# Gains below this share of y's sum of squares are rounding.
EXACT_FIT = 1e-14
# A column whose squared distance is below this share of its length adds only rounding.
DEPENDENT = 1e-11
# A step is a pass over X. The whole Gram matrix costs one for about this many columns.
COLUMNS_PER_PASS, MAX_GRAM = 15, 3000


class Search:
    """The columns chosen so far, from a standardised design."""

    def __init__(self, design: Design, responses: Array, lengths: Array) -> None:
        """`lengths` are the columns' sums of squares with the ridge, or else zero."""
        self.chosen: list[int] = []
        self.total = float(np.square(responses).sum())
        self.state = Factorisation(
            distances=lengths.copy(),
            least_distances=lengths * DEPENDENT,
            products=design.products(responses),
            factor=np.empty((0, len(lengths))),
            effects=np.empty((0, len(responses))),
            gains=np.empty(len(lengths)),
        )
        self._design = design
        self._gram: Array | None = None

    def grow(self, size: int) -> None:
        """Add columns until there are this many, or until none gains anything."""
        chosen, state = self.chosen, self.state
        factor, effects = (
            np.concatenate([rows, np.empty((max(size - len(rows), 0), rows.shape[1]))])
            for rows in (state.factor, state.effects)
        )
        state = self.state = state._replace(factor=factor, effects=effects)
        n_rows, n_columns = self._design.shape
        widest = min(COLUMNS_PER_PASS * size, 3 * n_rows, MAX_GRAM)
        if self._gram is None and n_columns <= widest:
            self._gram = self._design.gram()
        while len(chosen) < size:
            stop_if_abandoned()
            if (best := best_column(state, EXACT_FIT * self.total)) < 0:
                return
            if self._gram is None:
                [factor[len(chosen)]] = self._design.gram(np.array([best]))
            else:
                factor[len(chosen)] = self._gram[best]
            add_column(state, len(chosen), best)
            chosen.append(best)
