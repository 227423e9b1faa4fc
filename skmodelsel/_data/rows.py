"""From the rows and weights that users pass to those that a path is fitted on."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from sklearn.model_selection import PredefinedSplit
from sklearn.utils import check_random_state, compute_class_weight

from skmodelsel._data.clusters import find_copies, is_tally
from skmodelsel._data.target import Target
from skmodelsel._data.training import TrainingSet
from skmodelsel._types import Array

# Up to these sizes, counted rows are simply repeated.
MAX_REPEATED_CELLS, MAX_REPEATED_ROWS = 10**7, 10**5


def weighted(data: TrainingSet, weights: Array, is_counted: bool) -> TrainingSet:
    """Give rows their positive weights, on the scale of counts."""
    is_whole, total = not (weights % 1).any(), weights.sum()
    # Successes and failures are counts, whatever they were called.
    is_counted = is_counted or (is_whole and is_tally(data.X, data.target.codes))
    if (n_rows := total if is_counted else len(weights)) < 3:
        raise ValueError(
            f"Only {n_rows:g} sample(s) have a sample_weight above zero; 3 must."
        )
    if not is_counted:
        largest = weights.max()
        weights = weights / largest
        data = replace(data, weight_unit=float(largest * weights.mean()))
        weights /= weights.mean()
    if (weights == 1).all():
        return data
    if not is_counted:
        return replace(data, weights=weights)
    cells = total * data.X.size / len(weights)
    if is_whole and total <= MAX_REPEATED_ROWS and cells <= MAX_REPEATED_CELLS:
        return taken(data, np.arange(len(weights)).repeat(weights.astype(np.int64)))
    data = replace(data, weights=weights, is_counted=True)
    if not data.shuffles or data.groups is not None or weights.mean() < 2:
        return data
    if find_copies(data.X, data.target.responses, weights) is not None:
        return data
    return _dealt_to_folds(data, weights)


def _dealt_to_folds(data: TrainingSet, counts: Array) -> TrainingSet:
    """Share each row's count among the folds, as shuffling its repeats would."""
    n_folds, random = data.cv or 5, check_random_state(data.random_state)
    generator = np.random.default_rng(random.randint(2**31))
    parts = generator.multinomial(
        np.ceil(counts).astype(np.int64), [1 / n_folds] * n_folds
    )
    rows, folds = parts.nonzero()
    weights = parts[rows, folds] * (counts / np.ceil(counts))[rows]
    return replace(taken(data, rows), weights=weights, cv=PredefinedSplit(folds))


def taken(data: TrainingSet, rows: Array) -> TrainingSet:
    """Return some rows of a set that has no weights yet."""
    return replace(
        data,
        X=data.X[rows],
        target=data.target.take(rows),
        groups=None if data.groups is None else data.groups[rows],
        cv=renumbered(data.cv, rows, data.X.shape[0]),
    )


def renumbered(cv: Any, rows: Array, n_rows: int) -> Any:
    """Return `cv`, with any listed splits changed to index a choice of the rows."""
    if not isinstance(cv, PredefinedSplit | Iterable):
        return cv
    splits, places = cv.split() if hasattr(cv, "split") else cv, np.arange(n_rows)
    return [[np.isin(rows, places[part]) for part in split] for split in splits]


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
