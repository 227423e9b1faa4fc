"""Comparing criteria by nested cross-validation."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.metrics import check_scoring
from sklearn.utils import check_array, indexable

from skmodelsel._criteria.estimator_risk import (
    check_model,
    held_out_score,
    neighbors_for,
)
from skmodelsel._data.folds import Fold, make_folds
from skmodelsel._data.inputs import numeric, unmasked
from skmodelsel._data.target import Target, read_target
from skmodelsel._data.training import X_CHECKS, check_rows
from skmodelsel._selection.base import CRITERIA, LassoPathEstimator
from skmodelsel._selection.selector import LassoPathSelector
from skmodelsel._tasks import Runner
from skmodelsel._types import Array, Table
from skmodelsel._validation import check_option

COLUMNS = ("criterion", "fold", "score", "n_features", "alpha", "l1_norm")


def compare_criteria(
    X: Any,
    y: Any,
    *,
    criteria: Sequence[str] = ("aic", "bic", "min"),
    transformer: Any = None,
    selector: LassoPathEstimator | None = None,
    estimator: Any = None,
    scoring: Any = None,
    cv: Any = 5,
    groups: Any = None,
    n_jobs: int | None = None,
    random_state: Any = 0,
    verbose: int = 0,
) -> Table:
    """Score the features that each criterion chooses, on rows that it never saw.

    The result is that of cross-validating ``transformer``, ``selector`` and
    ``estimator`` as a pipeline for each criterion, but each fold's transformer and
    lasso paths are computed once for all of them.

    Parameters
    ----------
    X : array-like or sparse matrix
        Features, or whatever ``transformer`` takes.
    y : array-like of shape (n_samples,)
        Classes or a continuous target.
    criteria : sequence of str, default=("aic", "bic", "min")
        Any of the criteria of :class:`LassoPathSelector`.
    transformer : transformer, default=None
        Fitted on each fold's training rows, before the selector. Join several with
        ``make_pipeline``.
    selector : LassoPathSelector or LassoPathRegressor, default=None
        Supplies every setting but the criterion. To have MIN measure the final
        estimator or scorer, give them to this selector too.
    estimator : estimator, default=None
        The final model. By default a regressor's own predictions are scored, and
        for a selector, its number of nearest neighbours.
    scoring : str or callable, default=None
        The held-out score; by default the estimator's own.
    cv : int, splitter or iterable of splits, default=5
        The outer folds. An integer works as in the selector.
    groups : array-like of shape (n_samples,), default=None
        Rows that share a label stay together in the outer and the inner folds.
    n_jobs : int, default=None
        Workers for the outer folds.
    random_state : int, RandomState or None, default=0
        Shuffles the outer folds of an integer ``cv``.
    verbose : int, default=0
        Show a progress bar if positive.

    Returns
    -------
    dict of ndarray
        One row a criterion and fold: ``criterion``, ``fold``, ``score``,
        ``n_features``, ``alpha`` and ``l1_norm``.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from skmodelsel import compare_criteria
    >>> table = compare_criteria(*load_iris(return_X_y=True), cv=3)
    >>> table["criterion"].tolist()[:4]
    ['aic', 'aic', 'aic', 'bic']
    """
    criteria = [criteria] if isinstance(criteria, str) else list(criteria)
    for criterion in criteria or [""]:
        check_option(criterion, "Each of criteria", CRITERIA)
    selector = LassoPathSelector() if selector is None else selector
    groups = check_rows(unmasked(X, "X"), y, groups)
    check_model(estimator, scoring)
    if isinstance(selector.cv, Iterable):
        raise ValueError(
            "The selector's cv must be a number or a splitter, since its rows change"
            " with each outer fold."
        )
    if isinstance(selector, LassoPathSelector):
        model = selector.estimator if estimator is None else estimator
        target = read_target(y, selector.target_type, model)
        if estimator is None:
            estimator = neighbors_for(target, selector.n_neighbors)
    else:
        target = read_target(y, "continuous")
    steps = transformer, selector, estimator
    [X] = indexable(np.asarray(X) if isinstance(X, list | tuple) else X)
    tasks = [
        partial(_score_fold, X, target, groups, fold, steps, criteria, scoring)
        for fold in make_folds(cv, target.labels, target, groups, random_state)
    ]
    by_fold = Runner(n_jobs, verbose).run(tasks, "outer folds")
    rows = [
        (criterion, fold, *results[criterion])
        for criterion in criteria
        for fold, results in enumerate(by_fold)
    ]
    return dict(zip(COLUMNS, map(np.array, zip(*rows, strict=True)), strict=True))


def _score_fold(
    X: Any,
    target: Target,
    groups: Array | None,
    fold: Fold,
    steps: tuple[Any, LassoPathEstimator, Any],
    criteria: list[str],
    scoring: Any,
) -> dict[str, tuple[float, ...]]:
    """Return each criterion's score, size, alpha and L1 norm in one outer fold."""
    transformer, selector, estimator = clone(steps, safe=False)
    train, test = fold
    known, unseen = _take_rows(X, train), _take_rows(X, test)
    if transformer is not None:
        known = transformer.fit_transform(known, target.labels[train])
        unseen = transformer.transform(unseen)
    known, unseen = (
        check_array(numeric(part, "X"), **X_CHECKS | {"ensure_min_samples": 1})
        for part in (known, unseen)
    )
    inner_groups = None if groups is None else groups[train]
    problem = selector._pose(known, target.labels[train], inner_groups, target.kind)
    results: dict[str, tuple[float, ...]] = {}
    # MIN goes last, since it can use the whole paths that the others need.
    for criterion in sorted(criteria, key=lambda name: name == "min"):
        selector.criterion = criterion
        selector._fit(problem)
        if estimator is None:
            score = check_scoring(selector, scoring)(
                selector, unseen, target.labels[test]
            )
        else:
            columns = known[:, selector.support_], unseen[:, selector.support_]
            score = held_out_score(estimator, scoring, target, fold, *columns)
        results[criterion] = (
            score,
            selector.n_features_,
            selector.alpha_,
            selector.l1_norm_,
        )
    return results


def _take_rows(X: Any, rows: Array) -> Any:
    """Index rows, keeping a data frame's column names for the transformer."""
    return getattr(X, "iloc", X)[rows]
