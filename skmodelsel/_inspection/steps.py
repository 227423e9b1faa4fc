"""Finding our estimators inside pipelines and searches."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted


def split_at(estimator: Any, *kinds: type) -> tuple[list[Any], Any, list[Any]]:
    """Return the steps before the first fitted step of a kind, it, and the rest."""
    steps = flatten(estimator)
    for index, step in enumerate(steps):
        if isinstance(step, kinds):
            check_is_fitted(step)
            return steps[:index], step, steps[index + 1 :]
    wanted = " or ".join(kind.__name__ for kind in kinds)
    held = ", ".join(type(step).__name__ for step in steps)
    raise ValueError(f"Expected a fitted {wanted}, alone or in a pipeline; got {held}.")


def transform_through(steps: list[Any], X: Any) -> Any:
    """Apply fitted transformers in turn. Samplers act in `fit` alone."""
    for step in steps:
        X = X if _keeps_columns(step) else step.transform(X)
    return X


def training_data_after(steps: list[Any], X: Any, y: Any) -> tuple[Any, Any]:
    """Return the X and y that some fitted steps passed on in `fit`."""
    for step in steps:
        if _is_sampler(step):
            X, y = clone(step).fit_resample(X, y)
        X, y = transform_through([step], X), target_after([step], y)
    return X, y


def target_after(steps: list[Any], y: Any) -> Any:
    """Return y as the regressor inside any `TransformedTargetRegressor` saw it."""
    for step in steps:
        if isinstance(step, TransformedTargetRegressor):
            y = np.ravel(step.transformer_.transform(np.asarray(y).reshape(-1, 1)))
    return y


def _is_sampler(step: Any) -> bool:
    return hasattr(step, "fit_resample")  # as in imbalanced-learn


def _keeps_columns(step: Any) -> bool:
    return _is_sampler(step) or isinstance(step, TransformedTargetRegressor)


def names_after(step: Any, names: Any) -> Any:
    """Return the names of a step's output columns, or None if it gives none."""
    if _keeps_columns(step):
        return names
    has_names = hasattr(step, "get_feature_names_out")
    return step.get_feature_names_out(names) if has_names else None


def flatten(estimator: Any) -> list[Any]:
    """Return the steps inside pipelines, searches and frozen estimators, in order."""
    if isinstance(estimator, FrozenEstimator):
        return flatten(estimator.estimator)
    if hasattr(estimator, "best_estimator_"):
        return flatten(estimator.best_estimator_)
    if hasattr(estimator, "regressor_"):  # a TransformedTargetRegressor, once fitted
        return [estimator, *flatten(estimator.regressor_)]
    if isinstance(estimator, Pipeline):
        estimator = [step for _, step in estimator.steps]
    if isinstance(estimator, list):
        return [inner for step in estimator for inner in flatten(step)]
    return [] if estimator in (None, "passthrough") else [estimator]
