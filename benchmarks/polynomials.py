"""The polynomial calls beside NumPy, scikit-learn and statsmodels."""

import numpy as np
import statsmodels.api as sm
from scipy.optimize import brentq
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from benchmarks.problems import curve
from benchmarks.timing import Peer, race, race_header
from skmodelsel import PolynomialAICRegressor


def run(args):
    race_header("Polynomials of degree 0 to 10")
    for n_samples in (10, 100, 1000, 2000, 10**6):
        _race_fit(*curve(n_samples))
    X = np.random.default_rng(0).uniform(size=(20_000, 3))
    y = np.sin(3 * X.sum(axis=1)) + curve(len(X))[1]
    race("fit, 20000 x 3", lambda: PolynomialAICRegressor().fit(X, y), _search(X, y))
    for n_samples in (1, 10**6):
        _race_predict(n_samples)
    _race_inverse()


def _pipeline(degree):
    return make_pipeline(PolynomialFeatures(degree), LinearRegression())


def _search(X, y):
    search = GridSearchCV(_pipeline(1), {"polynomialfeatures__degree": range(11)})
    return Peer("GridSearchCV", lambda: search.fit(X, y))


def _race_fit(x, y):
    def loop():
        return [np.polyfit(x, y, degree, full=True)[1].sum() for degree in range(11)]

    def agrees(model, rss):
        ours = model.results_["rss"]
        return np.allclose(ours, rss[: len(ours)])

    peers = [Peer("polyfit loop", loop, agrees)]
    if len(x) <= 1000:
        peers.append(_search(x[:, None], y))
    race(
        f"fit, {len(x)} points",
        lambda: PolynomialAICRegressor().fit(x[:, None], y),
        *peers,
    )


def _race_predict(n_samples):
    x, y = curve(1000)
    model = PolynomialAICRegressor(min_degree=5, max_degree=5).fit(x[:, None], y)
    pipeline, ols = _pipeline(5).fit(x[:, None], y), sm.OLS(y, np.vander(x, 6)).fit()
    new = np.linspace(0, 1, n_samples)
    race(
        f"predict at {n_samples}",
        lambda: model.predict(new[:, None]),
        Peer("Pipeline", lambda: pipeline.predict(new[:, None]), np.allclose),
        Peer("bare polyval", lambda: np.polyval(ols.params, new), np.allclose),
    )
    race(
        f"predict_interval at {n_samples}",
        lambda: model.predict_interval(new[:, None]),
        Peer(
            "statsmodels",
            lambda: ols.get_prediction(np.vander(new, 6)).conf_int(obs=True),
            np.allclose,
        ),
    )


def _race_inverse():
    x, noise = curve(100)
    model = PolynomialAICRegressor().fit(x[:, None], np.exp(2 * x) + 0.01 * noise)
    raw = np.polynomial.Polynomial([model.intercept_, *model.coef_])
    targets = np.linspace(1.5, 7, 100)

    def one_by_one():
        return [brentq(raw - target, x.min(), x.max()) for target in targets]

    race(
        "inverse_predict at 100",
        lambda: model.inverse_predict(targets),
        Peer("brentq loop", one_by_one, np.allclose),
    )
