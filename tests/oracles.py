"""Slow, independent ways to get the answers that the package must give."""

import numpy as np
from sklearn.linear_model import lars_path
from sklearn.preprocessing import scale


def optimality_gap(X, y, path):
    """The worst breach of the lasso's conditions, at knots and between them."""
    knots = path.alphas
    alphas = np.concatenate([knots, (knots[1:] + knots[:-1]) / 2])
    coefs = np.hstack([path.coefs, (path.coefs[:, 1:] + path.coefs[:, :-1]) / 2])
    gradient = X.T @ (y[:, None] - X @ coefs) / len(y)
    nearest = np.where(
        coefs == 0, np.clip(gradient, -alphas, alphas), np.sign(coefs) * alphas
    )
    return np.abs(gradient - nearest).max()


def lars_supports(X, y):
    """The support of each segment of scikit-learn's path on standardised columns."""
    coefs = lars_path(scale(X), y - y.mean(), method="lasso")[2]
    is_nonzero = np.abs(coefs) > 1e-13  # it leaves rounding where it drops a feature
    return (is_nonzero[:, 1:] | is_nonzero[:, :-1]).T


def first_with(supports, size):
    return next((mask for mask in supports if mask.sum() >= size), supports[-1])


def shared_credit_error(X_train, y_train, X_test, y_test, k):
    """Misclassified rows under k neighbours, with ties shared; X holds integers."""
    errors = 0.0
    for row, truth in zip(X_test, y_test, strict=True):
        distances = ((X_train - row) ** 2).sum(axis=1)
        radius = np.sort(distances)[k - 1]
        inside, edge = distances < radius, distances == radius
        weights = inside * edge.sum() + edge * (k - inside.sum())
        votes = np.bincount(y_train, weights, minlength=truth + 1)
        winners = votes == votes.max()
        errors += 1 - winners[truth] / winners.sum()
    return errors
