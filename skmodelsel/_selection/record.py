"""What a fit writes down for its summary, as arrays and plain containers."""

from typing import Any

import numpy as np

from skmodelsel._criteria.choice import Choice
from skmodelsel._criteria.study import Study
from skmodelsel._data.folds import Fold
from skmodelsel._data.scaling import centred_design
from skmodelsel._data.training import TrainingSet
from skmodelsel._types import Array


def measure_columns(data: TrainingSet, features: Array) -> Array:
    """Return some columns' deviations, and the share of rows in which a flag is set.

    A flag has two values, in any unit. Only such a column has all the variance that its
    mean and its range allow.
    """
    if not len(features):
        return np.empty((2, 0))
    X, weights = data.X[:, features], data.weights
    _, (mean, scale, varies, low, high) = centred_design(X, None, True, weights)
    deviations = scale * varies
    if weights is not None and not data.is_counted:
        _, (mean, scale, varies, low, high) = centred_design(X, None, True)
    widths = np.where(varies, high - low, np.nan)
    shares = (mean - low) / widths
    is_flag = np.isclose((scale / widths) ** 2, shares * (1 - shares), 1e-9, 0)
    return np.array([deviations, np.where(is_flag, shares, np.nan)])


def record_fit(
    study: Study, choice: Choice, is_held_out: bool, factors: Array
) -> dict[str, Any]:
    """Return the size of the data, and how the model and a constant do on new rows."""
    data, loss = study.data, study.builder.loss
    models = choice.fold_models if is_held_out else []
    if not models:
        rows = np.arange(data.X.shape[0])
        models = [(Fold(rows, rows), choice.model)]
    weights, errors = [], []
    for fold, model in models:
        null = loss.of(data, fold.train).null_scores()
        constant = loss.model(
            np.arange(0), np.empty((len(null), 0)), null, data.target.classes
        )
        weights.append(data.weights_of(fold.test).sum())
        errors.append([each.errors(data, fold.test) for each in (model, constant)])
    return {
        "n_rows": data.n_observations,
        "n_events": loss.n_informative(data),
        "ratio": loss.ratio,
        "is_free": factors[np.sort(choice.model.features)] == 0,
        "is_held_out": is_held_out and bool(choice.fold_models),
        "errors": {
            name: np.average(
                [[each[name] for each in pair] for pair in errors], 0, weights
            )
            for name in errors[0][0]
        },
    }
