"""Small seeded data sets."""

import numpy as np


def linear(n=60, p=40, seed=0, noise=1.0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) * rng.uniform(0.5, 2, p)
    return X, X[:, :4] @ [2, -2, 1.5, 1] + noise * rng.normal(size=n)


def classes(n=60, p=40, n_classes=2, seed=0):
    X, score = linear(n, p, seed)
    return X, score.argsort().argsort() * n_classes // n
