"""Prediction intervals from held-out residuals, scaled by each row's leverage."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from scipy.special import stdtrit

from skmodelsel._criteria.choice import Choice
from skmodelsel._criteria.held_out import held_out_residuals
from skmodelsel._criteria.study import Study
from skmodelsel._data.design import dense_part
from skmodelsel._data.least_squares import weighted_design
from skmodelsel._data.thinning import scattered
from skmodelsel._data.training import TrainingSet
from skmodelsel._types import Array

# With this many rows for each column, leaving one out hardly changes the support, so
# an information criterion need not trace the folds.
TALL = 5
MAX_ROWS, MAX_QUANTILES = 10_000, 2000
# In rows. Like the lasso's shrinkage, it keeps a direction that the training rows
# hardly span from counting without limit.
RIDGE = 1.0
LEAST_MEAN = 1e-3  # of a count, as a share of the typical one


class Leverage(NamedTuple):
    """The variance of a row's least-squares fit, over that of the noise."""

    features: Array
    means: Array
    whitener: Array
    least: float  # the intercept's part

    @classmethod
    def fit(cls, data: TrainingSet, features: Array) -> "Leverage":
        """Measure some columns of the training rows."""
        n = data.n_observations
        if not len(features):
            return cls(features, np.empty(0), np.empty((0, 0)), 1 / n)
        design, scaling = weighted_design(data, None, True, data.X[:, features])
        identity = np.eye(len(features))
        gram = design.gram() * n / design.shape[0] + RIDGE * identity
        whitener = solve_triangular(cholesky(gram), identity) / scaling.scale[:, None]
        return cls(features, scaling.mean, whitener, 1 / n)

    def of(self, X: Any, rows: Array | None = None) -> Array:
        """Return it for some rows, or all."""
        whitened = (dense_part(X, rows, self.features) - self.means) @ self.whitener
        leverages: Array = np.einsum("ij,ij->i", whitened, whitened) + self.least
        return leverages


class Spread(NamedTuple):
    """Sorted sizes of scaled residuals. It is stored as plain tuples."""

    sizes: Array  # for a row of unknown precision
    weighted_sizes: Array  # for one of known precision
    leverage: tuple[Any, ...]
    dof: float = np.inf  # of their scale, if a few groups decide it
    growth: tuple[float, ...] = ()  # of the variance of counts; see `_growth`


def measure_spread(study: Study, choice: Choice, are_counts: bool) -> Spread:
    """Return how far the chosen model's predictions miss new rows."""
    data, (n_rows, n_columns) = study.data, study.data.X.shape
    is_tall = n_rows >= TALL * (n_columns + 1) and data.clusters is None
    if is_leave_one_out := is_tall and data.shuffles:
        rows = np.arange(n_rows)
        residuals = choice.model.residuals(data, rows)
    else:
        rows, residuals = held_out_residuals(study, choice.position)
    some = scattered(len(rows), MAX_ROWS)
    rows, sizes = rows[some], np.abs(residuals[0, some])

    leverage, weights = Leverage.fit(data, choice.model.features), data.weights_of(rows)
    ones = np.ones(len(rows))
    counts, precisions = (weights, ones) if data.is_counted else (ones, weights)
    leverages = leverage.of(data.X, rows)
    # Leaving a row out divides its residual and its leverage by the same share.
    left = (1 - precisions * leverages).clip(1 / n_rows)
    sizes, leverages = sizes / left**is_leave_one_out, leverages / left
    means = data.target.responses[0, rows] - residuals[0, some]
    growth = _growth(sizes, means, precisions) if are_counts else ()
    return Spread(
        _quantiles(sizes / _deviations(growth, means, 1.0, leverages), counts),
        _quantiles(sizes / _deviations(growth, means, precisions, leverages), counts),
        (*leverage,),
        np.inf
        if data.clusters is None
        else _dof(residuals[0, some], data.clusters[rows]),
        growth,
    )


def _growth(sizes: Array, means: Array, exposures: Array) -> tuple[float, ...]:
    """Return the typical mean, and the variance's parts in the mean and its square."""
    typical = float(means.mean()) or 1.0
    shares = means.clip(0) / typical + LEAST_MEAN
    parts = np.array([shares / exposures, shares**2])
    scale = parts.sum(axis=0)
    # A few huge residuals would decide a fit of their squares.
    found, _ = nnls((parts / scale).T, sizes / typical / np.sqrt(scale))
    linear, quadratic = (found + 1e-100) / (found + 1e-100).sum()
    return typical, linear, quadratic


def _deviations(
    growth: tuple[float, ...], means: Array, precisions: Any, leverages: Array
) -> Array:
    """Return a multiple of the standard deviation of each row's residual."""
    if not growth:
        return np.asarray(np.sqrt(1 / precisions + leverages))
    typical, linear, quadratic = growth
    shares = (means / typical).clip(0, 1e100) + LEAST_MEAN
    variances = linear * shares / precisions + (quadratic + leverages) * shares**2
    return np.asarray(np.sqrt(variances))


def _dof(residuals: Array, clusters: Array) -> float:
    """Return Satterthwaite's degrees of freedom for the share that clusters have."""
    residuals, sizes = (
        residuals / np.abs(residuals).max(initial=1e-300),
        np.bincount(clusters),
    )
    shared = np.sum(np.bincount(clusters, residuals) ** 2) - residuals @ residuals
    share = shared / max(sizes @ (sizes - 1.0), 1) / np.mean(residuals**2).clip(1e-300)
    return float(max(np.count_nonzero(sizes) - 1, 1) / share.clip(1e-3, 1) ** 2)


def _quantiles(sizes: Array, counts: Array) -> Array:
    """Return sorted sizes that stand for equal numbers of observations."""
    order = sizes.argsort()
    ends = counts[order].cumsum()
    n_quantiles = min(max(round(ends[-1]), len(sizes)), MAX_QUANTILES)
    middles = (np.arange(n_quantiles) + 0.5) / n_quantiles * ends[-1]
    quantiles: Array = sizes[order[ends.searchsorted(middles)]]
    return quantiles


def margins(
    spread: Spread, X: Any, means: Array, precisions: Array | None, confidence: float
) -> Array:
    """Return half the width of each row's interval."""
    sizes = spread.sizes if precisions is None else spread.weighted_sizes
    leverages = Leverage(*spread.leverage).of(X)
    doubt = np.divide(*stdtrit([spread.dof, np.inf], (1 + confidence) / 2))
    deviations = _deviations(
        spread.growth, means, 1.0 if precisions is None else precisions, leverages
    )
    halves: Array = doubt * _quantile(sizes, confidence) * deviations
    return halves


def _quantile(sizes: Array, confidence: float) -> float:
    """Return the conformal quantile, or past the largest residual, a normal one."""
    rank = int(np.ceil((len(sizes) + 1) * confidence))
    if rank <= len(sizes):
        return float(sizes[rank - 1])
    deviation = np.sqrt(np.mean(sizes**2))
    return float(max(sizes[-1], stdtrit(len(sizes), (1 + confidence) / 2) * deviation))
