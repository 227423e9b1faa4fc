"""Test error on real wide regressions, and digits on NIST's polynomials."""

import json

import numpy as np
from sklearn.linear_model import LassoCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.real_data import resampled_sets
from benchmarks.timing import header, row
from skmodelsel import LassoPathRegressor, PolynomialAICRegressor

CRITERIA = ("aic", "aicc", "bic", "ebic", "min")


def run(args):
    header("Wide regression: test error over LassoCV's", "set", *CRITERIA)
    models = [
        make_pipeline(StandardScaler(), LassoCV()),
        *map(LassoPathRegressor, CRITERIA),
    ]
    for name, splits in resampled_sets(
        args.data / "regression", args.resamples or 19, stratify=False
    ):
        peer, *ours = (
            np.mean([_error(model, *split) for split in splits]) for model in models
        )
        row(name, *(f"{error / peer:.2f}" for error in ours))

    header(
        "NIST: fewest correct digits",
        "set",
        "coefficients",
        "standard deviations",
        "numpy.polynomial",
    )
    for file in sorted((args.data / "nist").glob("*.json")):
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


def _error(model, X_train, X_test, y_train, y_test):
    return np.mean((model.fit(X_train, y_train).predict(X_test) - y_test) ** 2)


def _digits(values, certified):
    if not all(certified):
        return "exact data"
    worst = np.abs(np.divide(values, certified) - 1).max()
    return f"{-np.log10(max(worst, 1e-15)):.1f}"  # NIST certifies 15
