"""Training data for a polynomial, with its weights made sense of."""

from typing import Any, NamedTuple

import numpy as np

from skmodelsel._data.clusters import find_copies
from skmodelsel._data.weights import check_weights
from skmodelsel._jit import kernel_input
from skmodelsel._polynomial.weights import (
    NoiseProfile,
    noise_profile,
    soften_pins,
)
from skmodelsel._types import Array
from skmodelsel._units import EPSILON, power_of_two_above
from skmodelsel._validation import check_squarable


class Sample(NamedTuple):
    """The rows of positive weight."""

    columns: Array  # one feature per row
    y: Array
    weights: Array  # empty for none; else the user's, over a power of two
    n: float  # the number of observations
    mean_weight: float  # the weight, among `weights`, of one observation
    user_weight: float  # the same in the user's units
    log_precision: float  # the weights' part of twice the log-likelihood
    known_variance: float | None  # of one such observation
    noise: NoiseProfile | None
    x_range: Array  # of shape (2, n_features)
    x_epsilon: float  # the precision in which X came
    has_intercept: bool
    y_origin: float  # taken from y while it is factorised
    rounding: float  # the size of residual that rounding the inputs can explain

    @property
    def least_rss(self) -> float:
        """The sum of squares that rounding can explain."""
        return self.mean_weight * self.n * self.rounding**2

    def keys(self) -> Array:
        """Return a number for each row, which only rows with equal x share."""
        if len(self.columns) == 1:
            return self.columns.ravel()
        widths = np.ptp(self.x_range, axis=0)
        mixture = np.random.RandomState(0).uniform(1, 2, len(widths))  # a frozen stream
        mixture /= np.where(widths > 0, widths, 1.0)
        offsets = self.columns - self.x_range[0, :, None]
        return np.asarray(sum(map(np.multiply, mixture, offsets)))


def make_sample(
    X: Array, y: Array, sample_weight: Any, weight_type: str, has_intercept: bool
) -> Sample:
    """Drop rows of zero weight, and measure the rest."""
    weights, n = np.empty(0), float(len(y))
    mean_weight = user_weight = 1.0
    log_precision = 0.0
    if sample_weight is not None:
        weights = check_weights(sample_weight, len(y))
        if not weights.all():
            X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        if weight_type == "frequency":
            n = float(weights.sum())
        else:
            weights = soften_pins(weights)
            unit = power_of_two_above(weights.max())
            n, log_precision = float(len(y)), float(np.log(weights).sum())
            weights = weights / unit
            mean_weight = float(weights.mean())
            user_weight = mean_weight * unit
            log_precision -= n * np.log(user_weight)

    x_epsilon, y_epsilon = (
        float(np.finfo(part.dtype).eps) if part.dtype == np.float32 else EPSILON
        for part in (X, y)
    )
    columns = kernel_input(X.T.astype(np.float64, order="C", copy=False))
    y = kernel_input(y.astype(np.float64, copy=False))
    x_range = np.array([columns.min(axis=1), columns.max(axis=1)])
    y_range = np.array([y.min(), y.max()])
    check_squarable(y_range)
    low, high = y_range.tolist()
    if not has_intercept:
        low, high = min(low, 0.0), max(high, 0.0)
    # An error in x of one part in its range moves y by about one part in its own.
    widths, sizes = x_range[1] - x_range[0], np.abs(x_range).max(axis=0)
    is_resolved = widths > 1e3 * x_epsilon * sizes
    coarseness = (sizes[is_resolved] / widths[is_resolved]).max(initial=0.0)
    rounding = (y_epsilon + EPSILON) * max(-low, high)
    rounding += (high - low) * (64 * EPSILON + 2 * x_epsilon * coarseness)
    is_uneven = sample_weight is not None and weight_type != "frequency"
    return Sample(
        columns=columns,
        y=y,
        weights=kernel_input(weights),
        n=n,
        mean_weight=mean_weight,
        user_weight=user_weight,
        log_precision=log_precision,
        known_variance=1 / user_weight if weight_type == "absolute" else None,
        noise=noise_profile(columns, weights, mean_weight) if is_uneven else None,
        x_range=x_range,
        x_epsilon=x_epsilon,
        has_intercept=has_intercept,
        y_origin=(low + high) / 2 if has_intercept else 0.0,
        rounding=max(rounding, 1e-153),
    )


def discount_copies(sample: Sample, is_counted: bool) -> Sample:
    """Count rows that agree in x and y beyond chance as the fewer that they are.

    Their agreement would pass for a lack of noise, and reward a curve through them all.
    """
    counts = sample.weights if is_counted and len(sample.weights) else None
    if counts is None and np.diff(np.sort(sample.y)).all():
        return sample
    rows = np.vstack([sample.columns, sample.y]).T
    if (copies := find_copies(rows, sample.y[None], counts)) is None:
        return sample
    sizes = np.bincount(copies, counts)
    return discounted(sample, max(float(sizes @ sizes / sizes.sum()), 1.0))  # Kish's


def discounted(sample: Sample, effect: float) -> Sample:
    """Count so many rows as one observation."""
    return sample._replace(
        n=sample.n / effect,
        mean_weight=sample.mean_weight * effect,
        log_precision=sample.log_precision / effect,
    )
