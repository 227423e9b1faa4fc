"""Test error on real wide regressions, and digits on NIST's polynomials."""

import json

import numpy as np
from glmnetrs import cv_glmnet
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LassoCV
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.real_data import resampled_sets
from benchmarks.timing import header, row
from skmodelsel import LassoPathRegressor, PolynomialAICRegressor

CRITERIA = ("cv", "cv_1se", "min", "aic", "aicc", "bic", "ebic")


def run(args):
    _regressions(args.data / "regression", args.resamples or 19)
    _nist(args.data / "nist")


def _regressions(folder, n_resamples):
    columns = (
        "set",
        "R² of cv_glmnet",
        *CRITERIA,
        "LassoCV",
        "PLS",
        "95% intervals: % covered",
        "width over sd of y",
    )
    header("Wide regression: test error over cv_glmnet's", *columns)
    components = {"n_components": range(1, 16)}
    models = [
        *map(LassoPathRegressor, CRITERIA),
        make_pipeline(StandardScaler(), LassoCV()),
        GridSearchCV(PLSRegression(), components, scoring="neg_mean_squared_error"),
    ]
    for name, splits in resampled_sets(folder, n_resamples, stratify=False):
        errors, intervals = [], []
        for X, X_test, y, y_test in splits:
            peer = cv_glmnet(X, y, nfolds=5, seed=0).predict(X_test, s="lambda.min")
            guesses = [np.ravel(peer), *(m.fit(X, y).predict(X_test) for m in models)]
            errors.append([*np.mean((guesses - y_test) ** 2, axis=1), y_test.var()])
            low, high = models[0].predict_interval(X_test).T
            covered = np.mean((low <= y_test) & (y_test <= high))
            intervals.append([100 * covered, (high - low)[0] / y.std()])
        peer, *ours, variance = np.mean(errors, axis=0)
        row(
            name,
            f"{1 - peer / variance:.3f}",
            *(f"{e / peer:.2f}" for e in ours),
            *(f"{m:.3g}" for m in np.mean(intervals, axis=0)),
        )


def _nist(folder):
    header(
        "NIST: fewest correct digits",
        "set",
        "coefficients",
        "standard deviations",
        "numpy.polynomial",
    )
    for file in sorted(folder.glob("*.json")):
        data = json.loads(file.read_text())
        x, y, degree = np.array(data["x"]), data["y"], data["degree"]
        model = PolynomialAICRegressor(min_degree=degree, max_degree=degree).fit(
            x[:, None], y
        )
        peer = np.polynomial.Polynomial.fit(x, y, degree).convert()
        row(
            file.stem,
            _digits([model.intercept_, *model.coef_], data["certified_coef"]),
            _digits(np.sqrt(model.covariance_.diagonal()), data["certified_coef_sd"]),
            _digits(peer.coef, data["certified_coef"]),
        )


def _digits(values, certified):
    if not all(certified):
        return "exact data"
    worst = np.abs(np.divide(values, certified) - 1).max()
    return f"{-np.log10(max(worst, 1e-15)):.1f}"  # NIST certifies 15
