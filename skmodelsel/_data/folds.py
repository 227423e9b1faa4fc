"""Cross-validation folds that respect classes and groups."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, PredefinedSplit, StratifiedKFold, check_cv
from sklearn.utils import check_random_state, check_scalar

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
        clusters = merge_labels(groups, copies)
        if clusters is None:
            splits = _split_rows(int(n_folds), target, random_state)
        else:
            splits = _split_clusters(int(n_folds), target, clusters, random_state)
    else:
        y = target.strata if target.kind == "survival" else target.labels
        splits = check_cv(cv).split(X, y, groups)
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


def _split_rows(n_folds: int, target: Target, random_state: Any) -> Any:
    n_folds, strata = min(n_folds, len(target.labels)), target.strata
    if strata is not None:
        counts = np.bincount(strata)
        # A class of one cannot be spread over folds, so it goes with the largest.
        strata = np.where(counts[strata] == 1, counts.argmax(), strata)
        n_folds = int(counts.min(where=counts > 1, initial=n_folds))
    splitter = KFold if strata is None else StratifiedKFold
    shuffled = splitter(n_folds, shuffle=True, random_state=random_state)
    return shuffled.split(target.labels, strata)


def _split_clusters(
    n_folds: int, target: Target, clusters: Array, random_state: Any
) -> Any:
    """Deal the clusters out in turn, those that hold the rarest class first.

    StratifiedGroupKFold would take longer than the fit, with a loop over the clusters.
    """
    n_clusters = int(clusters.max()) + 1
    if n_clusters < 2:
        raise ValueError("groups holds one group, and folds need at least two.")
    order = check_random_state(random_state).permutation(n_clusters)
    if (codes := target.strata) is not None:
        rarity = np.bincount(codes).argsort(kind="stable").argsort()
        rarest = np.full(n_clusters, len(rarity))
        np.minimum.at(rarest, clusters, rarity[codes])
        order = order[rarest[order].argsort(kind="stable")]
    return PredefinedSplit(order.argsort()[clusters] % n_folds).split()
