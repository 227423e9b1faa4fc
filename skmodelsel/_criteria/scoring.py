"""Turning a scorer into a risk: zero for a perfect model, and more for others."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import check_scoring, get_scorer, get_scorer_names
from sklearn.pipeline import Pipeline

from skmodelsel._data.training import TrainingSet
from skmodelsel._types import Array

UNBOUNDED_SCORES = ("mutual_info_score", "positive_likelihood_ratio")

Balancer = Callable[[Array], Array]
"""Gives the weights of some held-out rows, such that each class counts the same."""


def check_model(estimator: Any, scoring: Any) -> None:
    """Raise unless these are one estimator and one scorer, or None."""
    if estimator is not None and not hasattr(estimator, "fit"):
        raise TypeError(f"estimator must have a fit method; got {estimator!r}.")
    if scoring is not None:
        get_scorer(scoring)


def scorer_name(scorer: Any) -> str | None:
    """Return scikit-learn's name for a scorer, if it has one."""
    if scorer is None or isinstance(scorer, str):
        return scorer
    name = _names_by_repr().get(repr(scorer))
    # The repr shows only the name of a metric, which one of the user's may share.
    return name if name and vars(scorer) == vars(get_scorer(name)) else None


@cache
def _names_by_repr() -> dict[str, str]:
    return {repr(get_scorer(name)): name for name in get_scorer_names()}


@dataclass(frozen=True)
class Scoring:
    """One minus the score, or the loss itself for a scorer that negates one."""

    scorer: Any
    balance: Balancer | None = None  # if given, errors are counted by its weights
    by_rank: bool = False  # whether to prefer the area under the ROC curve to that

    def risk(self, model: Any, X: Any, data: TrainingSet, rows: Array) -> float:
        """Return a fitted model's risk on X, which holds those rows of the data."""
        y, weights = data.target.labels[rows], data.weights_or_none(rows)
        if (
            self.by_rank
            and (area := _mean_roc_area(model, X, y, data.weights_of(rows))) is not None
        ):
            return 1 - area
        if self.balance:
            return float(self.balance(rows) @ (model.predict(X) != y))
        score = weighted_score(model, self.scorer, X, y, weights)
        if not np.isfinite(score):
            raise ValueError(
                f"scoring={self.scorer!r} gave {score} on {len(y)} held-out row(s). Use"
                " larger folds, or a score that any row has, such as 'accuracy' or"
                " 'neg_mean_squared_error'."
            )
        name = scorer_name(self.scorer) or ""
        is_negated = "greater_is_better=False" in repr(self.scorer)
        return -score if name.startswith("neg_") or is_negated else 1 - score

    def is_bounded(self, estimator: Any) -> bool:
        """Whether this estimator's risk is known never to be negative."""
        return bool(self.balance) or _is_at_most_one(self.scorer, estimator)


def scoring_for(data: TrainingSet, scorer: Any, by_rank: bool = False) -> Scoring:
    """Return a scorer's risk, or by rank, one that takes rare classes seriously."""
    codes = data.target.codes
    if codes is None or not (by_rank or scorer_name(scorer) == "balanced_accuracy"):
        return Scoring(scorer)
    return Scoring(scorer, _class_balancer(data, codes), by_rank)


def weighted_score(
    model: Any, scorer: Any, X: Any, y: Array, weights: Array | None
) -> float:
    """Return a fitted model's score, by a scorer or else by its own method."""
    if scorer is None and getattr(type(model), "score", None) is ClassifierMixin.score:
        return float(np.average(model.predict(X) == y, weights=weights))  # far quicker
    # Weights belong to the rows here, whatever a scorer has asked of the router.
    with config_context(enable_metadata_routing=False):
        options = {} if weights is None else {"sample_weight": weights}
        return float(check_scoring(model, scorer)(model, X, y, **options))


def _is_at_most_one(scorer: Any, estimator: Any) -> bool:
    """Follow `score` down to a named scorer, or to one of scikit-learn's defaults."""
    if scorer is None:
        scorer = getattr(estimator, "scoring", None)  # a search scores by its own
    if scorer is not None:
        return scorer_name(scorer) not in (None, *UNBOUNDED_SCORES)
    if isinstance(estimator, Pipeline):
        return _is_at_most_one(None, estimator[-1])
    method = getattr(type(estimator), "score", None)
    if method in (ClassifierMixin.score, RegressorMixin.score):
        return True
    if not getattr(method, "__module__", "").startswith("sklearn."):
        return False
    if hasattr(estimator, "estimator"):
        return _is_at_most_one(None, estimator.estimator)
    return isinstance(estimator, ClassifierMixin | RegressorMixin)


def _mean_roc_area(model: Any, X: Array, y: Array, weights: Array) -> float | None:
    """Return the mean area of each class against the rest, if there is one."""
    method = getattr(model, "decision_function", getattr(model, "predict_proba", None))
    if method is None or len(np.unique(y)) < 2:
        return None
    scores = method(X)
    if scores.ndim == 1:
        scores = np.column_stack([-scores, scores])
    areas = [
        _roc_area(own, y == label, weights)
        for own, label in zip(scores.T, model.classes_, strict=True)
        if label in y
    ]
    return float(np.mean(areas)) if areas else None


def _roc_area(scores: Array, is_member: Array, weights: Array) -> float:
    """Return what `roc_auc_score` would, whose checks cost far more than a model."""
    places = np.unique(scores, return_inverse=True)[1]
    inside, outside = (
        np.bincount(places, weights * m) for m in (is_member, ~is_member)
    )
    beaten = outside.cumsum() - outside / 2
    return float(inside @ beaten / (inside.sum() * outside.sum()))


def _class_balancer(data: TrainingSet, codes: Array) -> Balancer:
    """Return the balancer for the data's folds.

    If any fold lacks a class, as when one patient is left out at a time, classes are
    balanced over all folds together; fold by fold would be plain accuracy.
    """
    folds, weights = data.folds(), data.weights_of(None)
    held_out = np.concatenate([fold.test for fold in folds])
    n_classes = len(np.unique(codes[held_out]))
    is_complete = all(len(np.unique(codes[fold.test])) == n_classes for fold in folds)
    return partial(
        _balancing_weights,
        codes,
        weights,
        n_classes,
        None if is_complete else _shares(codes, weights, held_out),
    )


def _balancing_weights(
    codes: Array, weights: Array, n_classes: int, pooled: Array | None, rows: Array
) -> Array:
    shares = _shares(codes, weights, rows) if pooled is None else pooled
    balanced: Array = weights[rows] / (shares[codes[rows]] * n_classes)
    return balanced / float(weights[rows].sum())


def _shares(codes: Array, weights: Array, rows: Array) -> Array:
    return np.bincount(codes[rows], weights[rows]) / float(weights[rows].sum())
