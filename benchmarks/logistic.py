"""`logistic_lasso_path` beside glmnet, on the same 100 alphas."""

import numpy as np
from glmnetrs import glmnet
from scipy.ndimage import gaussian_filter1d
from sklearn.preprocessing import scale

from benchmarks.problems import regression
from benchmarks.timing import Peer, race, race_header
from skmodelsel import logistic_lasso_path


def run(args):
    race_header("The logistic path")
    for shape in [(200, 20_000), (5000, 200), (1000, 5000), (300, 300)]:
        X, y = regression(*shape)
        race_path("logistic path, {} x {}".format(*shape), X, (y > 0).astype(int))
    for shape in [(300, 120), (200, 800)]:
        X, y = regression(*shape)
        X = scale(gaussian_filter1d(X, 3))
        case = "smooth curves, {} x {}".format(*shape)
        race_path(case, X, (y > 0).astype(int), is_collinear=True)


def race_path(case, X, y, is_collinear=False):
    fortran, alphas = np.asfortranarray(X), logistic_lasso_path(X, y).alphas

    def agrees(path, fit):
        ours, theirs = path.coefs[:, 20], fit.beta[:, 20]
        # Collinear columns trade weight within a solver's tolerance; scores do not.
        if not (is_collinear or np.allclose(ours, theirs, atol=0.02)):
            return False
        return np.allclose(X @ ours, X @ theirs, atol=0.05)

    def by_glmnet():
        return glmnet(fortran, y, family="binomial", lambda_=alphas, standardize=False)

    race(case, lambda: logistic_lasso_path(X, y), Peer("glmnet", by_glmnet, agrees))
