"""The validated data of one fit, with its folds."""

from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d

from skmodelsel._data.clusters import find_copies, is_tally, merge_labels, number_rows
from skmodelsel._data.folds import Fold, make_folds
from skmodelsel._data.inputs import unmasked
from skmodelsel._data.target import Target
from skmodelsel._types import Array

X_CHECKS: dict[str, Any] = {
    "accept_sparse": ["csc", "csr"],
    "dtype": [np.float64, np.float32],
    "ensure_min_samples": 3,
}


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Rows, their target, and which of them belong together."""

    X: Any  # an array, or a sparse one by columns
    target: Target
    groups: Array | None
    cv: Any
    random_state: Any
    weights: Array | None = None  # that add up to the number of observations
    names: Array | None = None
    is_counted: bool = False  # whether the weights are frequencies, or else precisions
    weight_unit: float = 1.0  # the user's precision that counts as one
    _repeats: list[list[Fold]] = field(default_factory=list, init=False)

    @property
    def n_observations(self) -> float:
        """The number of rows, or the sum of their counts."""
        return float(self.X.shape[0] if self.weights is None else self.weights.sum())

    @property
    def n_responses(self) -> int:
        """One, or the number of classes if that is more than two."""
        return len(self.target.responses)

    @cached_property
    def variance(self) -> float:
        """The variance of the responses, summed over them."""
        responses, weights = self.target.responses, self.weights
        means = np.average(responses, 1, weights, keepdims=True)
        return float(np.average((responses - means) ** 2, 1, weights).sum())

    def weights_or_none(self, rows: Array | None) -> Array | None:
        """Return the weights of some rows, or all, if there are any."""
        return (
            self.weights if rows is None or self.weights is None else self.weights[rows]
        )

    def weights_of(self, rows: Array | None) -> Array:
        """Return the weights of some rows, or all, which are ones by default."""
        weights = self.weights_or_none(rows)
        return (
            np.ones(self.X.shape[0] if rows is None else len(rows))
            if weights is None
            else weights
        )

    @cached_property
    def copies(self) -> Array | None:
        """A label for each row, shared by copies; or None."""
        counts = self.weights if self.is_counted else None
        copies = find_copies(self.X, self.target.responses, counts)
        # Held out alone, a tally's successes would be predicted from its failures.
        if (
            copies is None
            and self.weights is not None
            and is_tally(self.X, self.target.codes)
        ):
            return number_rows(self.X)
        return copies

    @cached_property
    def clusters(self) -> Array | None:
        """A label for each row, shared within a group or among copies; or None."""
        labels = merge_labels(self.groups, self.copies)
        if labels is None or self.copies is not None:
            return labels
        return labels if 0 < labels.max() < len(labels) - 1 else None

    @property
    def shuffles(self) -> bool:
        """Whether the folds are ours to draw, and not those of the user's splitter."""
        return self.cv is None or isinstance(self.cv, Integral)

    def folds(self, n_repeats: int = 1) -> list[Fold]:
        """Return the inner folds. Only a number of folds is repeated."""
        n_repeats = n_repeats if self.shuffles else 1
        rows = self.X, self.target, self.groups, self.copies
        while len(self._repeats) < n_repeats:
            self._repeats.append(make_folds(self.cv, *rows, self._random))
        return [fold for folds in self._repeats[:n_repeats] for fold in folds]

    def fair_folds(self, n_repeats: int = 1) -> list[Fold]:
        """Return them without held-out rows of a class that their fold never saw.

        No model can get those right, and their log-loss would favour the emptiest.
        """
        folds, codes = self.folds(n_repeats), self.target.codes
        if codes is None:
            return folds
        fair = []
        for fold in folds:
            test = fold.test[np.isin(codes[fold.test], codes[fold.train])]
            if len(test):  # an unchanged fold keeps its identity, and so its path
                fair.append(
                    fold if len(test) == len(fold.test) else Fold(fold.train, test)
                )
        return fair or folds

    @cached_property
    def _random(self) -> Any:
        return check_random_state(self.random_state)


def check_rows(X: Any, y: Any, groups: Any) -> Array | None:
    """Check that y is given and that all lengths agree; return groups as a vector."""
    if y is None:
        raise ValueError(
            "Choosing features requires y to be passed, but the target y is None."
        )
    check_consistent_length(X, y, groups)
    if groups is None:
        return None
    labels = np.asarray(column_or_1d(unmasked(groups, "groups")))
    is_mixed = labels.dtype == object and len({isinstance(g, str) for g in labels}) > 1
    if (
        is_mixed
        or (labels != labels).any()
        or (labels.dtype == object and None in labels)
    ):
        raise ValueError(
            "groups has missing values, or mixes text and numbers. Give each row a"
            " label of one kind; a row on its own can have its own."
        )
    return labels
