"""Prediction intervals from held-out residuals."""

import numpy as np
from scipy.linalg import pinvh
from scipy.special import stdtrit

from skmodelsel._criteria.choice import Choice
from skmodelsel._criteria.held_out import held_out_residuals
from skmodelsel._criteria.study import Study
from skmodelsel._data.design import dense_part
from skmodelsel._data.scaling import centred_copy
from skmodelsel._data.thinning import evenly_spaced, scattered
from skmodelsel._types import Array

# With this many rows for each column, leaving one out hardly changes the support.
TALL = 5
MAX_RESIDUALS = 2000


def held_out_sizes(study: Study, choice: Choice) -> Array:
    """Return the sorted sizes of residuals that the chosen model leaves on new rows."""
    data = study.data
    n_rows, n_columns = data.X.shape
    if n_rows >= TALL * (n_columns + 1) and data.clusters is None:
        rows = scattered(n_rows, 5 * MAX_RESIDUALS)
        columns = dense_part(data.X, rows, choice.model.features)
        residuals = choice.model.residuals(data, rows)[0]
        weights = data.weights_of(rows)
        scaled = centred_copy(columns, None, True, weights)[0] * weights[:, None] ** 0.5
        leverage = np.einsum("ij,ij->i", scaled @ pinvh(scaled.T @ scaled), scaled)
        leverage = (leverage + weights / weights.sum()) * len(rows) / n_rows
        sizes = np.abs(residuals) / (1 - np.minimum(leverage, 0.9))
    else:
        sizes = np.abs(held_out_residuals(study, choice.position)[1][0])
    return np.sort(sizes).take(evenly_spaced(len(sizes), MAX_RESIDUALS))


def margin(sizes: Array, confidence: float) -> float:
    """Return the conformal quantile, or past the largest residual, a normal one."""
    rank = int(np.ceil((len(sizes) + 1) * confidence))
    if rank <= len(sizes):
        return float(sizes[rank - 1])
    deviation = np.sqrt(np.mean(sizes**2))
    return float(max(sizes[-1], stdtrit(len(sizes), (1 + confidence) / 2) * deviation))
