"""Synthetic inputs for the benchmarks."""

import numpy as np
from scipy.signal import lfilter


def regression(n_samples, n_features, correlation=0.0):
    """Standardised columns, neighbours correlated; ten effects and unit noise."""
    rng = np.random.default_rng(n_samples + n_features)
    X = rng.standard_normal((n_samples, n_features))
    if correlation:
        X = np.ascontiguousarray(lfilter([1], [1, -correlation], X))
    X -= X.mean(axis=0)
    X /= np.sqrt(np.einsum("ij,ij->j", X, X) / n_samples)
    y = X[:, rng.choice(n_features, 10, replace=False)] @ rng.standard_normal(10)
    y += rng.standard_normal(n_samples)
    return X, y - y.mean()


def classification(n_samples, n_features, n_classes=2):
    """Normal columns, whose mean shifts with the class in twenty of them."""
    rng = np.random.default_rng(n_samples + n_features)
    X = rng.standard_normal((n_samples, n_features))
    y = np.arange(n_samples) % n_classes
    X[:, :20] += 0.7 * rng.standard_normal((n_classes, 20))[y]
    return X, y


def curve(n_samples):
    """A noisy sine at random x."""
    rng = np.random.default_rng(n_samples)
    x = rng.uniform(size=n_samples)
    return x, np.sin(2 * np.pi * x) + 0.2 * rng.standard_normal(n_samples)
