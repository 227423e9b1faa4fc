"""The model on the chosen features: a linear part and a smooth, nonlinear one."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from skmodelsel._data.thinning import scattered
from skmodelsel._types import Array

MAX_LANDMARKS = 400  # training rows that are kept, as their squashed features
KERNEL_WIDTH = 1.5  # in mean squared differences of stretched features
STRETCH = 1.2  # of the average feature, in a classifier
KERNEL_RIDGE = 0.2
KERNEL_WEIGHT = 1.5  # beside the linear part's 1; anything from 1 to 2 does as well
LEAST_SHRINKAGE = 0.02
LEAST_VARIANCE = 0.01  # within classes, so that no feature is trusted without limit
N_STEPS = 32


class Head(NamedTuple):
    """Scores ``Z @ linear + similarity(Z, landmarks) @ dual + intercept``.

    It is stored as a plain tuple. There is one score for each class, or one in all.
    """

    linear: Array
    landmarks: Array
    dual: Array
    intercept: Array
    stretch: Array | float = 1.0  # how much each feature counts in the similarity

    def scores(self, Z: Array) -> Array:
        """Return a row of scores for each row of squashed features."""
        nonlinear = _similarity(Z, self.landmarks, self.stretch) @ self.dual
        scores: Array = Z @ self.linear + nonlinear + self.intercept
        return scores

    def contributions(self, z: Array) -> Array:
        """Split the scores of one row, less those of the mean row, among the features.

        These are integrated gradients (Sundararajan, Taly and Yan, 2017): each
        feature's change times the score's mean slope on the way there.
        """
        places, weights = np.polynomial.legendre.leggauss(N_STEPS)
        slopes = self.mean_slopes((places[:, None] + 1) / 2 * z, weights / 2)
        contributions: Array = z[:, None] * slopes
        return contributions

    def mean_slopes(self, points: Array, weights: Array) -> Array:
        """Return each score's slope in each feature, averaged over some points."""
        pulls = weights[:, None] * _similarity(points, self.landmarks, self.stretch)
        towards = self.landmarks.T * pulls.sum(axis=0) - points.T @ pulls
        rates = 2 * self.stretch**2 / (KERNEL_WIDTH * points.shape[1])
        slopes: Array = self.linear + (rates * towards.T).T @ self.dual
        return slopes

    def calibrated(self, factor: float, shift: Array) -> "Head":
        """Return the head for ``factor * scores + shift``, centred over the classes."""
        linear, dual, intercept = (
            each - each.mean(axis=-1, keepdims=True)
            for each in (
                factor * self.linear,
                factor * self.dual,
                factor * self.intercept + shift,
            )
        )
        return self._replace(linear=linear, dual=dual, intercept=intercept)


def fit_classes(Z: Array, codes: Array, weights: Array, n_classes: int) -> Head:
    """Add a discriminant analysis and a kernel ridge, on scales made equal."""
    members, weights = np.eye(n_classes)[codes], weights / weights.mean()
    shares = weights @ members / len(Z)
    means = (weights * members.T) @ Z / (len(Z) * shares.clip(1e-300))[:, None]
    linear, intercept = _discriminant(Z - means[codes], weights, means, shares)
    # A feature counts in the kernel by how well it parts the classes alone.
    stretch = np.sqrt(shares @ (means - shares @ means) ** 2 + LEAST_VARIANCE)
    stretch *= STRETCH / stretch.mean()
    landmarks, dual, fitted = _kernel_ridge(Z, members - shares, weights, stretch)
    first, second = (
        1 / max(np.sqrt(weights @ scores.var(axis=1) / len(Z)), 1e-9)
        for scores in (Z @ linear + intercept, fitted + shares)
    )
    second *= KERNEL_WEIGHT
    intercept = first * intercept + second * shares
    return Head(first * linear, landmarks, second * dual, intercept, stretch)


def fit_values(Z: Array, y: Array, weights: Array) -> Head:
    """Fit a ridge regression, and a kernel ridge to what it leaves."""
    weights = weights / weights.mean()
    centre, mean = weights @ Z / len(Z), weights @ y / len(Z)
    centred, deviations = Z - centre, (y - mean)[:, None]
    weighted = weights * centred.T
    gram = weighted @ centred + KERNEL_RIDGE * Z.shape[1] * np.eye(Z.shape[1])
    linear = np.linalg.solve(gram, weighted @ deviations)
    landmarks, dual, _ = _kernel_ridge(Z, deviations - centred @ linear, weights)
    return Head(linear, landmarks, dual, mean - centre @ linear)


def _discriminant(
    residuals: Array, weights: Array, means: Array, shares: Array
) -> tuple[Array, Array]:
    """Return linear discriminants, with Ledoit and Wolf's (2004) shrunk covariance."""
    n_rows, n_features = residuals.shape
    residuals = residuals * np.sqrt(weights)[:, None]
    scale = np.sqrt(np.square(residuals).mean(axis=0) + LEAST_VARIANCE)
    residuals /= scale
    covariance = residuals.T @ residuals / n_rows
    sphere = max(covariance.trace() / n_features, 1e-3) * np.eye(n_features)
    fourths = np.mean(np.square(residuals).sum(axis=1) ** 2)
    noise = (fourths - np.square(covariance).sum()) / n_rows
    shrinkage = noise / max(np.square(covariance - sphere).sum(), 1e-12)
    covariance += np.clip(shrinkage, LEAST_SHRINKAGE, 1) * (sphere - covariance)
    linear = np.linalg.solve(covariance, (means / scale).T) / scale[:, None]
    priors = np.where(shares > 0, shares, 0.1 / n_rows)
    return linear, np.log(priors) - np.sum(means.T * linear, axis=0) / 2


def _kernel_ridge(
    Z: Array, targets: Array, weights: Array, stretch: Array | float = 1.0
) -> tuple[Array, Array, Array]:
    """Return landmarks, their weights and the fitted values (Nyström's method)."""
    rows = scattered(len(Z), MAX_LANDMARKS)
    similar = _similarity(Z, Z[rows], stretch)
    if len(rows) == len(Z):  # the same equations, with a factor cancelled
        system, right = similar + np.diag(KERNEL_RIDGE / weights), targets
    else:
        roots = np.sqrt(weights)[:, None]
        weighted = roots * similar
        system = weighted.T @ weighted + KERNEL_RIDGE * similar[rows]
        system += 1e-9 * len(Z) * np.eye(len(rows))
        right = weighted.T @ (roots * targets)
    dual = cho_solve(cho_factor(system, check_finite=False), right, check_finite=False)
    return Z[rows], dual, similar @ dual


def _similarity(Z: Array, landmarks: Array, stretch: Array | float) -> Array:
    Z, landmarks, unit = stretch * Z, stretch * landmarks, KERNEL_WIDTH * Z.shape[1]
    exponent = Z @ (2 / unit * landmarks.T)
    exponent -= np.einsum("ij,ij->i", landmarks, landmarks) / unit
    exponent -= np.einsum("ij,ij->i", Z, Z)[:, None] / unit
    similarity: Array = np.exp(exponent, out=exponent)
    return similarity
