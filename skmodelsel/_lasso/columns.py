"""The columns of a lasso problem."""

import numpy as np
from sklearn.utils import assert_all_finite

from skmodelsel._data.design import Design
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

    def is_worth_screening(self, n_active: int, correlation: Array, end: float) -> bool:
        """Whether to screen, or else to pay for the whole Gram matrix.

        That pays on a path that has come a good way and has far to go: most columns
        pull harder than the penalty at which it will end.
        """
        n_samples, n_features = self.design.shape
        if n_features <= FEW_COLUMNS:
            return False
        if n_features > min(6 * n_active, 2 * n_samples):
            return True
        return bool(np.mean(self.pull(correlation) > end) < 0.8)
