"""Prediction intervals from held-out residuals."""

import numpy as np
from scipy.linalg import pinvh
from scipy.special import stdtrit

from skmodelsel._criteria.choice import Choice
from skmodelsel._criteria.study import Study
from skmodelsel._data.design import dense_part
from skmodelsel._data.scaling import centred_copy
from skmodelsel._data.thinning import evenly_spaced, scattered
from skmodelsel._paths.interface import Extent
from skmodelsel._types import Array

# With this many rows for each column, leaving one out hardly changes the support.
TALL = 5
MAX_RESIDUALS = 2000


def held_out_sizes(study: Study, choice: Choice) -> Array:
    """Return the sorted sizes of residuals that the chosen model leaves on new rows."""
    data = study.data
    (n_rows, n_columns), [y] = data.X.shape, data.target.responses
    if n_rows >= TALL * (n_columns + 1) and data.clusters is None:
        rows = scattered(n_rows, 5 * MAX_RESIDUALS)
        columns = dense_part(data.X, rows, choice.model.features)
        residuals = y[rows] - columns @ choice.model.coef[0] - choice.model.intercept
        weights = data.weights_of(rows)
        scaled = centred_copy(columns, None, True, weights)[0] * weights[:, None] ** 0.5
        leverage = np.einsum("ij,ij->i", scaled @ pinvh(scaled.T @ scaled), scaled)
        leverage = (leverage + weights / weights.sum()) * len(rows) / n_rows
        sizes = np.abs(residuals) / (1 - np.minimum(leverage, 0.9))
    else:
        parts = [
            y[fold.test] - path.model(choice.position).outputs(data.X, fold.test)[:, 0]
            for batch in study.paths(Extent(position=choice.position), data.folds())[1]
            for fold, path in batch
        ]
        sizes = np.abs(np.concatenate(parts))
    return np.sort(sizes).take(evenly_spaced(len(sizes), MAX_RESIDUALS))


def margin(sizes: Array, confidence: float) -> float:
    """Return the conformal quantile, or past the largest residual, a normal one."""
    rank = int(np.ceil((len(sizes) + 1) * confidence))
    if rank <= len(sizes):
        return float(sizes[rank - 1])
    deviation = np.sqrt(np.mean(sizes**2))
    return float(max(sizes[-1], stdtrit(len(sizes), (1 + confidence) / 2) * deviation))
