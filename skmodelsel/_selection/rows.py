"""From the rows and weights that users pass to those that a path is fitted on."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
from sklearn.model_selection import PredefinedSplit
from sklearn.utils import compute_class_weight

from skmodelsel._data.target import Target
from skmodelsel._data.weights import check_weights
from skmodelsel._types import Array
from skmodelsel._validation import check_option

# Up to this size, counted rows are simply repeated, so that folds can part the copies.
MAX_REPEATED_CELLS = 10**7


class WeightedRows(NamedTuple):
    """Rows by index, or None for all, and weights that add up to the observations."""

    rows: Array | None
    weights: Array | None
    cv: Any  # with any listed splits renumbered to match


def weigh_rows(X: Any, sample_weight: Any, weight_type: str, cv: Any) -> WeightedRows:
    """Drop rows of zero weight, and put the other weights on the scale of counts."""
    check_option(weight_type, "weight_type", ("precision", "frequency"))
    if sample_weight is None:
        return WeightedRows(None, None, cv)
    n_rows, weights = X.shape[0], check_weights(sample_weight, X.shape[0])
    counts = (weights > 0).astype(np.int64)
    is_small = weights.sum() * X.size / n_rows <= MAX_REPEATED_CELLS
    if weight_type == "frequency" and is_small and not (weights % 1).any():
        counts, weights = weights.astype(np.int64), np.ones(n_rows)
    rows = np.arange(n_rows).repeat(counts)
    if len(rows) < 3:
        raise ValueError(
            f"Only {len(rows)} sample(s) have a sample_weight above zero; 3 must."
        )
    weights = weights[rows]
    if weight_type != "frequency":
        weights /= weights.max()
        weights /= weights.mean()
    if (counts == 1).all():
        return WeightedRows(None, None if (weights == 1).all() else weights, cv)
    if isinstance(cv, PredefinedSplit | Iterable):
        splits, places = cv.split() if hasattr(cv, "split") else cv, np.arange(n_rows)
        cv = [[np.isin(rows, places[part]) for part in split] for split in splits]
    return WeightedRows(rows, None if (weights == 1).all() else weights, cv)


def class_weighted(class_weight: Any, target: Target, weights: Array | None) -> Array:
    """Multiply weights by those of the classes, keeping their sum."""
    classes, codes = np.unique(target.labels, return_inverse=True)
    weights = np.ones(len(codes)) if weights is None else weights
    factors = compute_class_weight(class_weight, classes=classes, y=target.labels)
    if class_weight == "balanced":  # by weight, and not by rows
        factors = 1 / np.bincount(codes, weights)
    product: Array = weights * factors[codes]
    return product * float(weights.sum() / product.sum())


def take_rows(data: Any, rows: Array) -> Any:
    """Index rows, keeping the type of a data frame or a series."""
    if isinstance(data, list | tuple):
        return [data[row] for row in rows]
    wrapped = nw.from_native(data, pass_through=True, allow_series=True)
    if not hasattr(wrapped, "__getitem__"):
        wrapped = np.asarray(wrapped)
    return nw.to_native(wrapped[rows.astype(np.intp)], pass_through=True)
