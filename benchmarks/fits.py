"""Whole default fits beside five-fold `cv_glmnet`, at many shapes."""

from functools import partial

import numpy as np
from glmnetrs import cv_glmnet

from benchmarks.timing import best_times, header, row
from skmodelsel import LassoPathRegressor, LassoPathSelector

SHAPES = [
    (100, 100),
    (100, 1000),
    (600, 600),
    (1000, 5000),
    (2000, 2000),
    (200, 50_000),
    (5000, 300),
    (100_000, 100),
]
CRITERIA = ("aic", "aicc", "bic", "ebic", "cv", "min")


def run(args):
    columns = "cv_glmnet s", *CRITERIA, "selector"
    header("Times as fast as cv_glmnet", "shape", "effects", *columns)
    X = np.random.default_rng(0).standard_normal((400, 400))
    LassoPathRegressor().fit(X, X.sum(axis=1))  # a long path compiles one more kernel
    for n, p in SHAPES:
        for n_effects in (10, min(n, p) // 2):
            rng = np.random.default_rng(n + p)
            X = rng.standard_normal((n, p))
            signal = X[:, :n_effects] @ rng.standard_normal(n_effects)
            y = signal + signal.std() / 2 * rng.standard_normal(n)
            models = [*map(LassoPathRegressor, CRITERIA), LassoPathSelector()]
            peer = partial(cv_glmnet, np.asfortranarray(X), nfolds=5, seed=0)
            seconds, *ours = _times(partial(peer, y), models, X, y)
            ratios = seconds / np.array(ours)
            row(
                f"{n} x {p}", n_effects, f"{seconds:.2g}", *(f"{r:.1f}" for r in ratios)
            )


def _times(peer, models, X, y):
    calls = [peer, *(partial(model.fit, X, y) for model in models)]
    return best_times(calls, seconds=0.1, turns=2)[1]
