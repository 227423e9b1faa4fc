"""Cross-validation folds that respect classes and groups."""

from dataclasses import dataclass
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

from skmodelsel._data.clusters import merge_labels
from skmodelsel._data.target import Target
from skmodelsel._types import Array


@dataclass(frozen=True, eq=False)
class Fold:
    """Indices of the training rows and of the held-out rows."""

    train: Array
    test: Array


def make_folds(
    cv: Any,
    X: Any,
    target: Target,
    groups: Array | None,
    copies: Array | None,
    random_state: Any,
) -> list[Fold]:
    """Return the folds of a number of folds, a splitter or an iterable of splits.

    No fold trains on a copy of a row that it holds out, unless it has nothing else.
    """
    n_rows = len(target.labels)
    if cv is None or isinstance(cv, Integral):
        n_folds = check_scalar(5 if cv is None else cv, "cv", Integral, min_val=2)
        if copies is not None:
            groups = merge_labels(groups, copies)
        splits = _shuffled_splits(n_folds, target, groups, random_state)
    else:
        splits = check_cv(cv).split(X, target.labels, groups)
    # Leave-one-out holds rows squared indices, so they are kept small.
    rows, folds = np.arange(n_rows, dtype=np.min_scalar_type(n_rows)), []
    for train, test in splits:
        train, test = rows[train], rows[test]
        if copies is not None:
            is_apart = ~np.isin(copies[train], copies[test])
            train = train[is_apart] if is_apart.any() else train
        if len(test):
            folds.append(Fold(train, test))
    if not folds or not all(len(fold.train) for fold in folds):
        raise ValueError(
            "cv must give folds that have both training and held-out rows."
        )
    return folds


def _shuffled_splits(
    n_folds: int, target: Target, groups: Array | None, random_state: Any
) -> Any:
    n_folds = min(n_folds, len(target.labels))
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
    return shuffled.split(target.labels, strata, groups)
