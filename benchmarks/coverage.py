"""How often 95% polynomial intervals cover the truth, once a degree has been chosen."""

import numpy as np

from benchmarks.timing import header, row
from skmodelsel import PolynomialAICRegressor
from skmodelsel.datasets import make_noisy_sine

REPEATS, NOISE = 2000, 0.3


def run(args):
    header(
        "Coverage of 95% intervals, in %",
        "points",
        "curve",
        "curve, averaged",
        "new point",
        "new point, averaged",
    )
    for n_samples in (10, 30, 100, 1000):
        covered = np.mean([_trial(n_samples, seed) for seed in range(REPEATS)], axis=0)
        row(n_samples, *(f"{100 * share:.1f}" for share in covered))


def _trial(n_samples, seed):
    X, y = make_noisy_sine(n_samples, noise=NOISE, random_state=seed)
    rng = np.random.default_rng(seed)
    new = rng.uniform(size=(50, 1))
    curve = np.sin(2 * np.pi * new[:, 0])
    models = [
        PolynomialAICRegressor(average=average).fit(X, y) for average in (False, True)
    ]
    shares = []
    for kind, truth in [("mean", curve), ("prediction", rng.normal(curve, NOISE))]:
        for model in models:
            low, high = model.predict_interval(new, kind=kind).T
            shares.append(np.mean((low <= truth) & (truth <= high)))
    return shares
