"""`exact_lasso_path` beside scikit-learn, SPAMS and glmnet."""

import numpy as np
import spams
from glmnetrs import glmnet
from sklearn.linear_model import lars_path

from benchmarks.problems import regression
from benchmarks.timing import Peer, race, race_header
from skmodelsel import exact_lasso_path

SHAPES = [(100, 1024), (200, 20_000), (1000, 5000), (5000, 200)]
NEARBY_SHAPES = [(40, 60), (150, 700), (500, 300), (600, 600), (4000, 1500)]


def run(args):
    race_header("The lasso path")
    for n, p in SHAPES:
        _race(f"{n} x {p}", *regression(n, p))
        _race(f"{n} x {p}, correlated", *regression(n, p, 0.8))
    for n, p in NEARBY_SHAPES:
        _race(f"{n} x {p}", *regression(n, p))


def _race(case, X, y):
    n, p = X.shape
    first = np.abs(X.T @ y).max() / n
    last = first * (1e-4 if n > p else 1e-2)
    fortran, alphas = np.asfortranarray(X), np.geomspace(first, last, 100)
    n_knots = len(exact_lasso_path(X, y, alpha_min=last).alphas)

    def objective(coef):
        return np.mean((y - X @ coef) ** 2) / 2 + last * np.abs(coef).sum()

    def is_as_good(rtol):
        def agrees(path, coef):
            ours, theirs = objective(path.coef_at(last)), objective(coef)
            return ours * (1 - 1e-12) <= theirs <= ours * (1 + rtol)

        return agrees

    def by_lars():
        gram = "auto" if n > p else None
        return lars_path(
            X, y, Gram=gram, method="lasso", alpha_min=last, max_iter=10**5
        )[2][:, -1]

    def by_spams():
        options = {
            "return_reg_path": True,
            "max_length_path": n_knots + 10,
            "numThreads": 1,
        }
        coef, _ = spams.lasso(
            np.asfortranarray(y[:, None]), D=fortran, lambda1=n * last, **options
        )
        return coef.toarray()[:, 0]

    def by_glmnet():
        return glmnet(
            fortran, y, lambda_=alphas, standardize=False, intercept=False
        ).beta[:, -1]

    peers = [
        Peer("lars_path", by_lars, is_as_good(1e-6)),
        Peer("glmnet", by_glmnet, is_as_good(1e-2)),
    ]
    if p <= 10_000:  # SPAMS holds a features x features matrix
        peers.insert(1, Peer("SPAMS", by_spams, is_as_good(1e-6)))
    race(case, lambda: exact_lasso_path(X, y, alpha_min=last), *peers)
