"""The noise that the information criteria need: its variance, and how rows share it."""

from math import isqrt
from typing import Any

import numpy as np
from scipy.linalg import cho_solve, lstsq
from scipy.linalg.lapack import dpstrf
from scipy.sparse import csr_array, issparse
from sklearn.model_selection import TimeSeriesSplit

from skmodelsel._criteria.bounds import SizeBounds
from skmodelsel._criteria.held_out import held_out_errors, held_out_residuals
from skmodelsel._criteria.study import Study
from skmodelsel._data.clusters import merge_labels
from skmodelsel._data.design import dense_part
from skmodelsel._data.least_squares import centred_responses, weighted_design
from skmodelsel._data.scaling import centred_copy
from skmodelsel._paths.interface import Path
from skmodelsel._types import Array

MIN_RESIDUAL_DOF = 10
# Squared relative distance from the others' span below which a column adds no rank.
RANK_TOLERANCE = 1e-13
# Near interpolation the residuals vanish whatever the noise is, but the held-out error
# cannot. The noise is taken to be at least this share of it.
LEAST_SHARE_OF_ERROR = 0.2
SAMPLED_COLUMNS = 500
# Least squares needs a dense square of the shorter side, which could dwarf a sparse X.
MAX_SPARSE_GRAM = 3000


def estimate_variance(study: Study) -> float:
    """Return the variance by least squares if possible, else by cross-validation."""
    data, (n_rows, n_columns) = study.data, study.data.X.shape
    if not study.builder.loss.is_squared:
        return _dispersion(study)
    is_too_large = issparse(data.X) and min(n_rows, n_columns) > MAX_SPARSE_GRAM
    if not is_too_large:
        # In wide data, some of the columns are usually enough to leave no residual.
        stride = max(n_columns // (n_rows + MIN_RESIDUAL_DOF), 1)
        variance, rank = _least_squares_variance(study, data.X[:, ::stride])
        if stride > 1 and n_rows - rank - 1 >= MIN_RESIDUAL_DOF:
            variance, rank = _least_squares_variance(study, data.X)
        if variance is not None:
            return variance
    return _cross_validated_variance(study)


def design_effect(study: Study, clusters: Array | None = None) -> float:
    """Return how many clustered rows are worth one independent row (Kish, 1965).

    It is the variance of a column's product with the held-out residuals if clusters
    are the independent units, over that if rows are. By default they are the data's.
    """
    data = study.data
    n_rows, n_columns = data.X.shape
    clusters = data.clusters if clusters is None else clusters
    if isinstance(data.cv, TimeSeriesSplit):  # stretches of a series hang together
        clusters = merge_labels(np.arange(n_rows) // isqrt(2 * n_rows), data.groups)
    if clusters is None:
        return 1.0
    _, knots, errors = study.once(_errors_at_knots)
    rows, held_out = held_out_residuals(study, knots[errors.argmin()])
    residuals, weights = np.zeros((len(held_out), n_rows)), data.weights_of(None)
    residuals[:, rows] = held_out * weights[rows]
    residuals /= np.abs(residuals).max() or 1.0
    sampled = dense_part(
        data.X, None, slice(0, None, max(n_columns // SAMPLED_COLUMNS, 1))
    )
    columns, _ = centred_copy(sampled, None, True, weights)
    by_cluster = sum(
        np.square(csr_array((each, (clusters, np.arange(n_rows)))) @ columns).sum()
        for each in residuals
    )
    by_row = (
        np.square(residuals).sum(axis=0)
        / weights.clip(1e-300)
        @ np.square(columns).sum(axis=1)
    )
    return float(max(by_cluster / (by_row or 1.0), 1.0))


def _least_squares_variance(study: Study, X: Any) -> tuple[float | None, int]:
    """Return the residual variance, if enough degrees of freedom remain, and rank."""
    data, effect = study.data, study.once(design_effect)
    design, _ = weighted_design(data, None, standardize=True, X=X)
    responses, _ = centred_responses(data, None)
    n_rows, n_columns = design.shape
    gram = design.gram() if n_rows > n_columns else design.row_gram()
    factor, pivots, rank, _ = dpstrf(
        gram.T, RANK_TOLERANCE * gram.diagonal().max(), overwrite_a=True
    )
    n, order = data.n_observations, pivots - 1
    n_independent = min(n / effect, n_rows if n_rows <= n_columns else np.inf)
    if n_independent - rank - 1 < MIN_RESIDUAL_DOF or rank == 0:
        return None, rank
    if n_rows > n_columns:
        coef = np.zeros((len(responses), n_columns))
        products = design.products(responses)[:, order[:rank]]
        coef[:, order[:rank]] = cho_solve((factor[:rank, :rank], False), products.T).T
        residuals = responses - design.fitted(coef)
    else:  # the factor's rows span what the columns span
        basis, targets = np.triu(factor[:rank]).T, responses.T[order]
        residuals = targets - basis @ lstsq(basis, targets)[0]
    rss = np.sum(residuals**2) * n / n_rows
    return float(rss / ((n - effect * (rank + 1)) * len(responses))), rank


def _cross_validated_variance(study: Study) -> float:
    """Average ``RSS / (n - df - 1)`` over the knots that predict well.

    Reid, Tibshirani and Friedman (2016) take the one best knot, but which that is
    depends on the luck of the folds. So each knot counts by the likelihood of its
    held-out errors, and by its residual degrees of freedom.
    """
    path, knots, errors = study.once(_errors_at_knots)
    effect = study.once(design_effect)
    n_responses, n_rows = study.data.n_responses, study.data.n_observations
    dof = n_responses * n_rows - effect * (path.dof(knots) + n_responses)
    dof[0] = max(dof[0], 1)
    least = errors[dof > 0].min()
    ratios = np.divide(least, errors, out=np.ones(len(errors)), where=errors > least)
    likelihoods = (dof > 0) * ratios ** (n_rows / effect / 2)
    pooled = likelihoods @ path.deviance(knots) / (likelihoods @ dof)
    return float(max(pooled, LEAST_SHARE_OF_ERROR * least / n_responses))


def _dispersion(study: Study) -> float:
    """Return how many times its mean a count's variance is, about the best model."""
    data, (path, knots, errors) = study.data, study.once(_errors_at_knots)
    best = knots[[errors.argmin()]]
    loss, scores = study.builder.loss.of(data), path.model(best[0]).outputs(data.X).T
    residuals = loss.evaluate(scores[None])[1][0]
    # A ratio of sums, since one event in a tiny exposure would decide a mean of ratios.
    unit, counts = loss.unit(), data.weights_of(None) if data.is_counted else 1
    ratio = (
        unit
        * np.sum((residuals / unit) ** 2 / counts)
        / (loss.curvatures(scores).sum() / unit)
    )
    pearson = ratio * data.n_observations
    n, n_used = data.n_observations, study.once(design_effect) * (path.dof(best)[0] + 1)
    return float(
        max(pearson * n / max(n - n_used, 1), LEAST_SHARE_OF_ERROR * errors.min())
    )


def _errors_at_knots(study: Study) -> tuple[Path, Array, Array]:
    """Return the whole path, its knots, and a row's mean held-out error at each."""
    data, folds = study.data, study.data.fair_folds()
    found = held_out_errors(study, folds, SizeBounds(0, np.inf), True)
    knots = found.path.knots[found.path.knots <= found.end]
    held_out = sum(data.weights_of(fold.test).sum() for fold in folds)
    return found.path, knots, found.total.at(knots) / held_out
