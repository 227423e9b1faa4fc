"""Comparing criteria by nested cross-validation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.utils import indexable

from skmodelsel._criteria.catalogue import CRITERIA
from skmodelsel._criteria.estimator_risk import neighbors_for
from skmodelsel._criteria.metadata import fit_clone, fit_options, warn_if_unweighted
from skmodelsel._criteria.scoring import check_model, weighted_score
from skmodelsel._data.clusters import find_copies
from skmodelsel._data.design import canonical
from skmodelsel._data.folds import Fold, make_folds
from skmodelsel._data.inputs import check_index, read_matrix, unmasked
from skmodelsel._data.rows import take_rows
from skmodelsel._data.target import Target
from skmodelsel._data.training import X_CHECKS, check_rows
from skmodelsel._data.weights import check_weights
from skmodelsel._selection.base import PathEstimator
from skmodelsel._selection.selector import LassoPathSelector
from skmodelsel._tasks import Runner
from skmodelsel._types import Array, Table
from skmodelsel._validation import check_option


def compare_criteria(
    X: Any,
    y: Any,
    *,
    criteria: Sequence[str] = ("aic", "bic", "min"),
    transformer: Any = None,
    selector: PathEstimator | None = None,
    estimator: Any = None,
    scoring: Any = None,
    cv: Any = 5,
    groups: Any = None,
    sample_weight: Any = None,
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
        Classes, a continuous target, or survival data.
    criteria : sequence of str, default=("aic", "bic", "min")
        Any of the criteria of :class:`LassoPathSelector`.
    transformer : transformer, default=None
        Fitted on each fold's training rows, before the selector. Join several with
        ``make_pipeline``.
    selector : a selector on a path, or a lasso model, default=None
        A model that predicts is scored itself, unless there is an ``estimator``. It
        supplies every setting but the criterion. To have MIN measure the final
        estimator or scorer, give them to this selector too.
    estimator : estimator, default=None
        The final model. By default, for classes, the selector's number of nearest
        neighbours. For a continuous target, the selector's ``estimator`` or, if it has
        none, the lasso itself, which MIN then measures too.
    scoring : str or callable, default=None
        The held-out score; by default the estimator's own.
    cv : int, splitter or iterable of splits, default=5
        The outer folds. An integer works as in the selector.
    groups : array-like of shape (n_samples,), default=None
        Rows that share a label stay together in the outer and the inner folds.
    sample_weight : array-like of shape (n_samples,), default=None
        Each row's weight, in the selector, the final model and the score.
    n_jobs : int, default=None
        Workers for the outer folds.
    random_state : int, RandomState or None, default=0
        Shuffles the outer folds of an integer ``cv``.
    verbose : int, default=0
        Show a progress bar if positive.

    Returns
    -------
    dict of ndarray
        One row per criterion and fold: ``criterion``, ``fold``, ``score``,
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
        check_option(criterion, "Each of criteria", sorted(CRITERIA))
    selector = LassoPathSelector() if selector is None else selector
    check_index(X, y=y, groups=groups, sample_weight=sample_weight)
    groups = check_rows(unmasked(X, "X"), y, groups)
    weights = None if sample_weight is None else check_weights(sample_weight, len(y))
    check_model(estimator, scoring)
    warn_if_unweighted(estimator, weights)
    if isinstance(selector.cv, Iterable):
        raise ValueError(
            "The selector's cv must be a number or a splitter, since its rows change"
            " with each outer fold."
        )
    [X] = indexable(np.asarray(X) if isinstance(X, list | tuple) else X)

    @cache
    def features() -> Array:
        return _checked(
            _fit_transform(clone(transformer, safe=False), X, y, groups, weights)
        )

    # The final estimator tells, as MIN's would, whether whole numbers are classes.
    reader = clone(selector)
    if estimator is not None:
        reader.set_params(estimator=estimator)
    target = reader._read_target(y, features)
    if estimator is None and not hasattr(selector, "predict"):
        neighbors = neighbors_for(target, selector._settings().n_neighbors)
        estimator = selector.estimator if target.codes is None else neighbors
    copies = _copies(features() if transformer is None else X, target)
    comparison = _Comparison(criteria, transformer, selector, estimator, scoring)
    tasks = [
        partial(comparison.score_fold, X, target, groups, weights, fold)
        for fold in make_folds(cv, X, target, groups, copies, random_state)
    ]
    by_fold = Runner(n_jobs, verbose).run(tasks, "outer folds")
    rows = [
        {"criterion": criterion, "fold": fold, **results[criterion]}
        for criterion in criteria
        for fold, results in enumerate(by_fold)
    ]
    return {column: np.array([row[column] for row in rows]) for column in rows[0]}


@dataclass(frozen=True)
class _Comparison:
    """The pipeline around the criteria. Without an estimator, the path predicts."""

    criteria: list[str]
    transformer: Any
    selector: PathEstimator
    estimator: Any
    scoring: Any

    def score_fold(
        self,
        X: Any,
        target: Target,
        groups: Array | None,
        weights: Array | None,
        fold: Fold,
    ) -> dict[str, dict[str, float]]:
        """Return each criterion's score, and where its model lies on the path."""
        transformer, selector = clone((self.transformer, self.selector), safe=False)
        y_known, y_unseen = target.labels[fold.train], target.labels[fold.test]
        groups = None if groups is None else groups[fold.train]
        scored = None if weights is None else weights[fold.test]
        weights = None if weights is None else weights[fold.train]
        known = _fit_transform(
            transformer, take_rows(X, fold.train), y_known, groups, weights
        )
        unseen = take_rows(X, fold.test)
        if hasattr(selector, "target_type"):  # which a fold alone might read otherwise
            selector.target_type = target.kind
        data = selector._read_data(known, y_known, groups, weights)
        if transformer is not None:
            unseen = transformer.transform(unseen)
            if hasattr(getattr(selector, "penalty_factors", None), "keys"):
                data = replace(data, names=transformer.get_feature_names_out())
        unseen, study = _checked(unseen), selector._study(data)
        settings = selector._settings()
        if self.estimator is None:
            settings = replace(settings, predicts=True)
        results = {}
        for name in filter(self.criteria.__contains__, CRITERIA):
            choice = CRITERIA[name](study, settings)
            model, columns = choice.model, unseen
            if self.estimator is not None:
                columns = unseen[:, model.features]
                model = fit_clone(
                    self.estimator,
                    data.X[:, model.features],
                    data.target.labels,
                    data.groups,
                    data.weights,
                )
            score = weighted_score(model, self.scoring, columns, y_unseen, scored)
            results[name] = {"score": score, **choice.place}
        return results


def _fit_transform(
    transformer: Any, X: Any, y: Any, groups: Array | None, weights: Array | None
) -> Any:
    """Fit the transformer, if there is one, and return its features."""
    if transformer is None:
        return X
    steps = make_pipeline(transformer)
    return steps.fit_transform(
        X, y, **fit_options(steps, groups=groups, sample_weight=weights)
    )


def _checked(X: Any) -> Array:
    checks = X_CHECKS | {"ensure_min_samples": 1}
    features: Array = canonical(read_matrix(X, **checks))
    return features


def _copies(X: Any, target: Target) -> Array | None:
    """Find equal rows, among a transformer's inputs too if those are plain numbers."""
    if not issparse(X):
        X = np.asarray(X)
        if X.ndim < 2 or X.dtype.kind not in "biuf":
            return None
        X = X.reshape(len(X), -1)
    return find_copies(canonical(X), target.responses)
