"""Cross-validation folds that respect classes and groups."""

from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    check_cv,
)
from sklearn.utils import check_scalar

from skmodelsel._data.target import Target
from skmodelsel._types import Array

Fold = tuple[Array, Array]
"""Indices of the training rows and of the held-out rows."""


def make_folds(
    cv: Any, X: Array, target: Target, groups: Array | None, random_state: Any
) -> list[Fold]:
    """Return the folds of a number of folds, a splitter or an iterable of splits."""
    if cv is None or isinstance(cv, Integral):
        n_folds = check_scalar(5 if cv is None else cv, "cv", Integral, min_val=2)
        splits = _shuffled_splits(n_folds, X, target, groups, random_state)
    else:
        splits = check_cv(cv).split(X, target.labels, groups)
    rows = np.arange(len(X))
    folds = [(rows[train], rows[test]) for train, test in splits if len(test)]
    if not folds or not all(len(train) for train, _ in folds):
        raise ValueError(
            "cv must give folds that have both training and held-out rows."
        )
    return folds


def _shuffled_splits(
    n_folds: int, X: Array, target: Target, groups: Array | None, random_state: Any
) -> Any:
    n_folds = min(n_folds, len(X))
    strata = target.codes
    if strata is not None:
        counts = np.bincount(strata)
        # A class of one cannot be spread over folds, so it goes with the largest.
        strata = np.where(counts[strata] == 1, counts.argmax(), strata)
        n_folds = min(n_folds, counts.min(where=counts > 1, initial=n_folds))
    if groups is None:
        splitter = KFold if strata is None else StratifiedKFold
    else:
        splitter = GroupKFold if strata is None else StratifiedGroupKFold
        n_folds = min(n_folds, len(np.unique(groups)))
        if n_folds < 2:
            raise ValueError("groups holds one group, and folds need at least two.")
    shuffled = splitter(int(n_folds), shuffle=True, random_state=random_state)
    return shuffled.split(X, strata, groups)


def class_balancer(codes: Array, folds: list[Fold]) -> Callable[[Array], Array]:
    """Return a function that weighs held-out rows so that each class counts the same.

    If any fold lacks a class, as when one patient is left out at a time, classes are
    balanced over all folds together; fold by fold would be plain accuracy.
    """
    held_out = codes[np.concatenate([rows for _, rows in folds])]
    n_classes = len(np.unique(held_out))
    is_complete = all(len(np.unique(codes[rows])) == n_classes for _, rows in folds)
    pooled_shares = None if is_complete else np.bincount(held_out) / len(held_out)
    return partial(_balancing_weights, codes, n_classes, pooled_shares)


def _balancing_weights(
    codes: Array, n_classes: int, shares: Array | None, test: Array
) -> Array:
    if shares is None:
        shares = np.bincount(codes[test]) / len(test)
    weights: Array = 1 / (shares[codes[test]] * n_classes * len(test))
    return weights
