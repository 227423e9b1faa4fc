"""Putting features on one scale, where an outlier cannot dominate."""

import numpy as np

from skmodelsel._data.thinning import scattered
from skmodelsel._jit import finite_kernel
from skmodelsel._types import Array

ROWS_FOR_MEDIAN = 63
# A feature that varies by less than this share of its size holds only rounding.
CONSTANT = 1e-11


def fit_squashing(features: Array) -> tuple[Array, Array]:
    """Return the squashing's four rows of numbers, and the squashed features."""
    sample = np.sort(features[scattered(len(features), ROWS_FOR_MEDIAN)].T)
    squashing = np.zeros((4, features.shape[1]))
    squashing[0] = sample[:, sample.shape[1] // 2]
    squashed = np.empty(features.shape, dtype=np.float32)
    median, knee, mean, factor = squashing
    _fit(features, median, knee, mean, factor, squashed)
    return squashing, squashed


def squash(features: Array, squashing: Array) -> Array:
    """Return features with mean zero and unit variance on the training signals."""
    median, knee, mean, factor = squashing
    distance = features - median
    squashed: Array = (distance / (knee + np.abs(distance)) - mean) * factor
    return squashed


@finite_kernel
def _fit(
    features: Array, median: Array, knee: Array, mean: Array, factor: Array, out: Array
) -> None:
    """Find the rest of the squashing. It bends at twice the mean absolute deviation."""
    n_rows, n_columns = features.shape
    for row in range(n_rows):
        for column in range(n_columns):
            knee[column] += abs(features[row, column] - median[column]) * (2 / n_rows)
    varies = knee > CONSTANT * np.abs(median) + 1e-290
    knee[~varies] = 1.0
    for row in range(n_rows):
        for column in range(n_columns):
            distance = features[row, column] - median[column]
            value = out[row, column] = distance / (knee[column] + abs(distance))
            mean[column] += value / n_rows
            factor[column] += value * value / n_rows
    for column in range(n_columns):
        variance = factor[column] - mean[column] ** 2
        factor[column] = 1 / np.sqrt(variance) if varies[column] else 0.0
    for row in range(n_rows):
        for column in range(n_columns):
            out[row, column] = (out[row, column] - mean[column]) * factor[column]
