"""The validated data of one fit, with its folds."""

from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d

from skmodelsel._data.clusters import find_copies, merge_labels
from skmodelsel._data.folds import Fold, make_folds
from skmodelsel._data.inputs import unmasked
from skmodelsel._data.target import Target
from skmodelsel._types import Array

MAX_DENSE_CELLS = 250_000_000
X_CHECKS: dict[str, Any] = {
    "accept_sparse": ["csr", "csc"],
    "dtype": [np.float64, np.float32],
    "ensure_min_samples": 3,
}


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Rows, their target, and which of them belong together."""

    X: Array
    target: Target
    groups: Array | None
    cv: Any
    random_state: Any
    _repeats: list[list[Fold]] = field(default_factory=list, init=False)

    @cached_property
    def copies(self) -> Array | None:
        """A label for each row, shared by equal rows of wide data; or None."""
        return find_copies(self.X)

    @cached_property
    def clusters(self) -> Array | None:
        """A label for each row, shared within a group or among copies; or None."""
        labels = merge_labels(self.groups, self.copies)
        is_informative = labels is not None and 0 < labels.max() < len(labels) - 1
        return labels if is_informative else None

    def folds(self, n_repeats: int = 1) -> list[Fold]:
        """Return the inner folds. Only a number of folds is repeated."""
        if not (self.cv is None or isinstance(self.cv, Integral)):
            n_repeats = 1
        rows = self.X, self.target, self.groups, self.copies
        while len(self._repeats) < n_repeats:
            self._repeats.append(make_folds(self.cv, *rows, self._random))
        return [fold for folds in self._repeats[:n_repeats] for fold in folds]

    @cached_property
    def _random(self) -> Any:
        return check_random_state(self.random_state)


def densify(X: Any) -> Array:
    """Return a checked matrix as an array, since centring fills a sparse one."""
    if not issparse(X):
        return np.asarray(X)
    if X.shape[0] * X.shape[1] > MAX_DENSE_CELLS:
        raise ValueError(
            f"Sparse X is made dense for fitting, and {X.shape[0]:,} x {X.shape[1]:,}"
            f" is past the limit of {MAX_DENSE_CELLS:,} cells. Drop rare columns first,"
            " or pass X.toarray() if memory allows."
        )
    dense: Array = X.toarray()
    return dense


def check_rows(X: Any, y: Any, groups: Any) -> Array | None:
    """Check that y is given and that all lengths agree; return groups as a vector."""
    if y is None:
        raise ValueError(
            "Choosing features requires y to be passed, but the target y is None."
        )
    check_consistent_length(X, y, groups)
    if groups is None:
        return None
    return np.asarray(column_or_1d(unmasked(groups, "groups")))
