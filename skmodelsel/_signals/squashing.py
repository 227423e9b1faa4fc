"""Putting features on one scale, where an outlier cannot dominate."""

from typing import Any

import numpy as np

from skmodelsel._data.thinning import scattered
from skmodelsel._jit import finite_kernel
from skmodelsel._types import Array

SAMPLED_ROWS = 63  # for the median and the knee
TRIMMED = 0.05  # the share at each end that counts as its nearest neighbour
# A feature that varies by less than this share of its size holds only rounding.
CONSTANT = 1e-11
SHRINKAGE = 0.05  # of the features' covariance, when some stand in for others


def fit_squashing(features: Array, out: Array, unit: float = 1.0) -> Array:
    """Return the squashing's four rows of numbers.

    The squashed features, times a unit, go to `out`. An absent one counts as typical.
    """
    rows = scattered(len(features), SAMPLED_ROWS)
    sample, squashing = np.sort(features[rows].T), np.zeros((4, features.shape[1]))
    median, knee, mean, factor = squashing
    n_known = len(rows) - np.isnan(sample).sum(axis=1)
    _locate(sample, n_known, median, knee)
    if np.isnan(features.sum()):
        features = np.where(np.isnan(features), median, features)
    _fit(features, median, knee, mean, factor, unit, out)
    return squashing


def squash(features: Array, squashing: Array) -> Array:
    """Return features with mean zero and unit variance on the training signals."""
    median, knee, mean, factor = squashing
    distance = features - median
    squashed: Array = (distance / (knee + np.abs(distance)) - mean) * factor
    return squashed


def fill_absent(squashed: Array, examples: Array | None = None) -> Array:
    """Replace each NaN by what a row's other features predict, as in some examples."""
    is_absent: Any = np.isnan(squashed)
    if not is_absent.any():
        return squashed
    filled = np.where(is_absent, 0.0, squashed)
    examples = filled if examples is None else examples
    covariance = examples.T @ examples / len(examples)
    precision = np.linalg.inv(covariance + SHRINKAGE * np.eye(len(covariance)))
    for row in is_absent.any(axis=1).nonzero()[0]:
        [absent] = is_absent[row].nonzero()
        block, pulls = (
            precision[np.ix_(absent, absent)],
            precision[absent] @ filled[row],
        )
        filled[row, absent] = -np.linalg.solve(block, pulls)
    return filled


@finite_kernel
def _locate(sample: Array, n_known: Array, median: Array, knee: Array) -> None:
    """Find the middle of each sorted row, and twice its trimmed mean distance."""
    for column in range(len(sample)):
        values, count = sample[column], n_known[column]
        if not count:
            continue
        middle = median[column] = values[count // 2]
        cut = int(TRIMMED * count + 0.5)
        low, high, total = values[cut], values[count - 1 - cut], 0.0
        for row in range(count):
            total += abs(min(max(values[row], low), high) - middle)
        knee[column] = 2 * total / count


@finite_kernel
def _fit(
    features: Array,
    median: Array,
    knee: Array,
    mean: Array,
    factor: Array,
    unit: float,
    out: Array,
) -> None:
    """Find the rest of the squashing."""
    n_rows, n_columns = features.shape
    spread, bent = np.zeros(n_columns), np.empty(features.shape, dtype=np.float32)
    for row in range(n_rows):
        for column in range(n_columns):
            spread[column] += abs(features[row, column] - median[column]) * (2 / n_rows)
    for column in range(n_columns):
        rounding = CONSTANT * abs(median[column]) + 1e-290
        if knee[column] <= rounding:  # it seldom varies, if ever
            knee[column] = spread[column] if spread[column] > rounding else np.inf
    for row in range(n_rows):
        for column in range(n_columns):
            distance = features[row, column] - median[column]
            value = bent[row, column] = distance / (knee[column] + abs(distance))
            mean[column] += value * (1 / n_rows)
            factor[column] += value * value * (1 / n_rows)
    for column in range(n_columns):
        variance = factor[column] - mean[column] ** 2
        factor[column] = 1 / np.sqrt(variance) if variance > 0 else 0.0
    for row in range(n_rows):
        for column in range(n_columns):
            value = (bent[row, column] - mean[column]) * factor[column]
            out[row, column] = unit * value
