"""The noise that the information criteria need: its variance, and how rows share it."""

import numpy as np
from scipy.linalg import cho_solve, lstsq
from scipy.linalg.lapack import dpstrf
from scipy.sparse import csr_array

from skmodelsel._criteria.cross_validation import held_out_curves
from skmodelsel._criteria.study import Study
from skmodelsel._data.scaling import centred_copy
from skmodelsel._paths.interface import Extent
from skmodelsel._types import Array

MIN_RESIDUAL_DOF = 10
# Squared relative distance from the others' span below which a column adds no rank.
RANK_TOLERANCE = 1e-13
# Near interpolation the residuals vanish whatever the noise is, but the held-out error
# cannot. The noise is taken to be at least this share of it.
LEAST_SHARE_OF_ERROR = 0.2
SAMPLED_COLUMNS = 500


def estimate_variance(study: Study) -> float:
    """Return the variance by least squares if possible, else by cross-validation."""
    X, responses = study.data.X, study.data.target.responses
    if study.data.clusters is None:
        # In wide data, some of the columns are usually enough to leave no residual.
        stride = max(X.shape[1] // (2 * len(X)), 1)
        variance, rank = _least_squares_variance(X[:, ::stride], responses)
        if stride > 1 and len(X) - rank - 1 >= MIN_RESIDUAL_DOF:
            variance, rank = _least_squares_variance(X, responses)
        if variance is not None:
            return variance
    return _cross_validated_variance(study)


def design_effect(study: Study) -> float:
    """Return how many clustered rows are worth one independent row (Kish, 1965).

    It is the variance of a column's product with the held-out residuals if clusters
    are the independent units, over that if rows are.
    """
    data = study.data
    if data.clusters is None:
        return 1.0
    n_rows, n_columns = data.X.shape
    path, batches = study.paths(Extent(), data.folds())
    best = path.knots[study.once(_held_out_errors).argmin()]
    residuals = np.zeros(data.target.responses.shape)
    for fold, fold_path in (pair for batch in batches for pair in batch):
        outputs = fold_path.model(best).outputs(data.X[fold.test])
        residuals[:, fold.test] = data.target.responses[:, fold.test] - outputs.T
    residuals /= np.abs(residuals).max() or 1.0
    stride = max(n_columns // SAMPLED_COLUMNS, 1)
    columns, _ = centred_copy(data.X[:, ::stride], None, standardize=True)
    by_cluster = sum(
        np.square(csr_array((each, (data.clusters, np.arange(n_rows)))) @ columns).sum()
        for each in residuals
    )
    by_row = np.square(residuals).sum(axis=0) @ np.square(columns).sum(axis=1)
    least = 1.0 if data.copies is None else n_rows / (data.copies.max() + 1)
    return float(max(by_cluster / (by_row or 1.0), least))


def _least_squares_variance(X: Array, responses: Array) -> tuple[float | None, int]:
    """Return the residual variance, if enough degrees of freedom remain, and rank."""
    centred, _ = centred_copy(X, None, standardize=True)
    targets, _ = centred_copy(responses.T, None, standardize=False)
    is_tall = X.shape[0] > X.shape[1]
    gram = centred.T @ centred if is_tall else centred @ centred.T
    factor, pivots, rank, _ = dpstrf(gram, RANK_TOLERANCE * gram.diagonal().max())
    dof = len(X) - rank - 1
    if dof < MIN_RESIDUAL_DOF or rank == 0:
        return None, rank
    order = pivots - 1
    if is_tall:
        coef = np.zeros((X.shape[1], len(responses)))
        products = (targets.T @ centred).T[order[:rank]]
        coef[order[:rank]] = cho_solve((factor[:rank, :rank], False), products)
        residuals = targets - centred @ coef
    else:  # the factor's rows span what the columns span
        basis, targets = np.triu(factor[:rank]).T, targets[order]
        residuals = targets - basis @ lstsq(basis, targets)[0]
    return float(np.sum(residuals**2) / (dof * len(responses))), rank


def _cross_validated_variance(study: Study) -> float:
    """Average ``RSS / (n - df - 1)`` over the knots that predict well.

    Reid, Tibshirani and Friedman (2016) take the one best knot, but which that is
    depends on the luck of the folds. So each knot counts by the likelihood of its
    held-out errors, and by its residual degrees of freedom.
    """
    errors, effect = study.once(_held_out_errors), study.once(design_effect)
    n_responses, n_rows = study.data.target.responses.shape
    path = study.path(Extent())
    dof = n_responses * n_rows - effect * (path.dof(path.knots) + n_responses)
    dof[0] = max(dof[0], 1)
    least = errors[dof > 0].min()
    ratios = np.divide(least, errors, out=np.ones(len(errors)), where=errors > least)
    likelihoods = (dof > 0) * ratios ** (n_rows / effect / 2)
    pooled = likelihoods @ path.deviance(path.knots) / (likelihoods @ dof)
    return float(max(pooled, LEAST_SHARE_OF_ERROR * least / n_responses))


def _held_out_errors(study: Study) -> Array:
    """Return the mean held-out error of a row, at each knot of the whole path."""
    folds = study.data.folds()
    curves, path = held_out_curves(study, folds, Extent()), study.path(Extent())
    total = np.sum([curve.at(path.knots) for curve in curves], axis=0)
    errors: Array = total / sum(len(fold.test) for fold in folds)
    return errors
