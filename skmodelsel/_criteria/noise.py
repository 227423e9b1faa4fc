"""Estimating the noise variance that AIC, BIC and EBIC need."""

import numpy as np
from scipy.linalg import cho_solve, lstsq
from scipy.linalg.lapack import dpstrf

from skmodelsel._criteria.study import Problem
from skmodelsel._data.scaling import centred_copy
from skmodelsel._lasso.joint_path import JointPath
from skmodelsel._lasso.path import interpolate
from skmodelsel._types import Array

MIN_RESIDUAL_DOF = 10
# Squared relative distance from the others' span below which a column adds no rank.
RANK_TOLERANCE = 1e-13


def estimate_noise_variance(problem: Problem) -> float:
    """Return the variance by least squares if possible, else by cross-validation."""
    if problem.estimated_variance is None:
        problem.estimated_variance = _estimate(problem)
    return problem.estimated_variance


def _estimate(problem: Problem) -> float:
    X, responses = problem.X, problem.target.responses
    # In wide data, a share of the columns is usually enough to leave no residual.
    stride = max(X.shape[1] // (2 * len(X)), 1)
    variance, rank = _least_squares_variance(X[:, ::stride], responses)
    if stride > 1 and len(X) - rank - 1 >= MIN_RESIDUAL_DOF:
        variance, rank = _least_squares_variance(X, responses)
    if variance is None:
        return _cross_validated_variance(problem, np.arange(len(X)))
    if variance < 1e-16 * responses.var():
        # Copies of rows, as from resampling, can make an interpolation look exact.
        distinct, identity = np.unique(
            np.hstack([X, responses.T]), axis=0, return_inverse=True
        )
        if len(distinct) <= rank + 1:
            return _cross_validated_variance(problem, identity.ravel())
    return variance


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


def _cross_validated_variance(problem: Problem, identity: Array) -> float:
    """Return ``RSS / (n - df - 1)`` at the knot with the least held-out error.

    A row is not held out if its fold trains on another of the same `identity`.
    """
    full, fold_paths = problem.paths(None, with_folds=True)
    dof = residual_dof(full)
    alphas, dof = full.alphas[dof > 0], dof[dof > 0]
    errors = np.zeros(len(alphas))
    for (train, test), path in zip(problem.folds, fold_paths, strict=True):
        is_unseen = np.bincount(identity[train], minlength=len(identity)) == 0
        errors += _held_out_error(
            problem, test[is_unseen[identity[test]]], path, alphas
        )
    best = errors.argmin()
    return float(full.rss_at(alphas[[best]])[0] / dof[best])


def residual_dof(path: JointPath) -> Array:
    """Return ``n - df - 1`` at each knot, summed over the classes."""
    return len(path.responses) * (path.n_samples - 1) - path.n_nonzero[::2]


def _held_out_error(
    problem: Problem, test: Array, path: JointPath, alphas: Array
) -> Array:
    """Return the squared held-out error of a fold's lasso at each alpha."""
    mean, scale, _ = path.scaling
    errors = np.zeros(len(alphas))
    for response, target in zip(path.responses, problem.target.responses, strict=True):
        knots, features = response.path.alphas, response.path.features
        held_out = (problem.X[np.ix_(test, features)] - mean[features]) / scale[
            features
        ]
        fitted = held_out @ response.path.values
        residuals = (target[test] - response.mean)[:, None] - fitted
        # Between knots, the error is a parabola that lies under its chord.
        at_knots = np.einsum("ij,ij->j", residuals, residuals)
        moves = np.append(np.square(np.diff(residuals)).sum(axis=0), 0.0)
        place = interpolate(knots, np.arange(len(knots)), alphas)
        share, segment = np.modf(place)
        errors += interpolate(knots, at_knots, alphas)
        errors -= share * (1 - share) * moves[segment.astype(int)]
    return errors
