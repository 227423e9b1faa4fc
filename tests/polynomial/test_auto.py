"""The default criterion, where AICc fails."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.stats import multivariate_normal

from skmodelsel import PolynomialAICRegressor
from skmodelsel._polynomial import evidence
from skmodelsel.datasets import make_noisy_sine
from tests.polynomial.test_fit import fixed


@pytest.mark.parametrize(
    ("x", "y", "degree"),
    [
        ([1, 2, 4], [2.02, 3.97, 8.01], 1),
        ([0, 1, 2, 3], [0.01, 0.99, 4.02, 8.99], 2),
        ([0, 1, 2, 3, 4], [0.02, 0.98, 2.03, 2.99, 3.98], 1),
        ([0, 1, 2, 3, 4], [0.3, -0.2, 0.4, -0.1, 0.1], 0),
    ],
)
def test_a_handful_of_standards(x, y, degree):
    assert PolynomialAICRegressor().fit(np.reshape(x, (-1, 1)), y).degree_ == degree


def test_a_small_response_surface():
    star = 1.4 * np.vstack([np.eye(2), -np.eye(2), np.zeros((1, 2))])
    X = np.vstack([list(product([-1, 1], repeat=2)), star])
    y = X[:, 0] - np.square(X).sum(axis=1) + np.random.default_rng(0).normal(0, 0.05, 9)
    assert PolynomialAICRegressor().fit(X, y).degree_ == 2


@pytest.mark.parametrize("average", [False, True])
@pytest.mark.parametrize("power", [0, 2])
@pytest.mark.parametrize("n_features", [1, 2])
def test_no_swings_between_dilutions(n_features, power, average):
    rng, steps = np.random.default_rng(0), 3.0 ** np.arange(7)
    X = np.array(list(product(steps, repeat=2)))[:, :n_features]
    between, weights = rng.uniform(1, 729, (50, n_features)), X[:, 0] ** -power
    for _ in range(100):
        y = rng.normal(X.sum(axis=1), (0.02 if power else 1) * weights**-0.5)
        model = PolynomialAICRegressor(average=average).fit(X, y, weights)
        intervals = model.predict_interval(between)
        assert np.abs(intervals.T - between.sum(axis=1)).max() < 150


def test_plain_data_overrule_the_safeguard():
    x = np.repeat(2.0 ** np.arange(10), 3) / 512
    assert PolynomialAICRegressor().fit(x[:, None], x - x**6).degree_ == 6


def test_one_square_among_many_features_is_found():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 8))
    y = 30 * X.sum(axis=1) + 0.5 * X[:, 0] ** 2 + rng.normal(size=400)
    assert PolynomialAICRegressor().fit(X, y).degree_ == 2


def test_order_and_units_of_several_features():
    rng = np.random.default_rng(0)
    X = rng.lognormal(size=(80, 2))
    y, order = np.sqrt(X.prod(axis=1)) + rng.normal(0, 0.1, 80), rng.permutation(80)
    plain = PolynomialAICRegressor().fit(X, y)
    moved = PolynomialAICRegressor().fit(5 + X[order] * [1e3, 1e-3], y[order])
    assert_allclose(moved.results_["auto"], plain.results_["auto"], rtol=1e-5)


def test_values_follow_the_manual():
    X, y = make_noisy_sine(14, random_state=0)
    X, n = X**2, 14
    results = PolynomialAICRegressor(max_degree=6).fit(X, y).results_
    evidences, leverages = [], []
    for degree, rss in enumerate(results["rss"]):
        r2 = 1 - rss / results["rss"][0]
        g = degree and max(r2 / degree / ((1 - r2) / (n - 1 - degree)) - 1, 0)
        factor = (1 + g) ** ((n - 1 - degree) / 2) / (1 + g * (1 - r2)) ** ((n - 1) / 2)
        evidences.append(-2 * np.log(factor) + degree)
        model = fixed(degree).fit(X, y)

        def leverage(x, model=model):
            return model.predict([[x]], True)[1][0] ** 2 / model.noise_variance_ - 1

        leverages.append(quad(leverage, 0, 1)[0])
    steps = np.minimum(np.diff(evidences), np.diff(results["aicc"]) + 6)
    charges = 8 * np.log1p(np.array(leverages) / 4)
    assert_allclose(np.diff(results["auto"]), steps + np.diff(charges))


def test_bayes_factor_at_known_variance_is_the_best_over_g():
    effects = np.array([3.0, -1.0, 2.0])
    ratios = [
        multivariate_normal(cov=(1 + g) * np.eye(3)).logpdf(effects)
        - multivariate_normal(cov=np.eye(3)).logpdf(effects)
        for g in np.linspace(0, 9, 500)
    ]
    value = evidence.bayes_factor_at_known_variance(effects @ effects, 3)
    assert value == pytest.approx(-2 * max(ratios), abs=1e-4)


@pytest.mark.parametrize("weights", [None, np.linspace(1, 9, 30)])
def test_rows_entered_three_times_change_nothing(weights):
    rng = np.random.default_rng(0)
    x, rows = rng.random((30, 1)), np.arange(90) % 30
    y = np.sin(4 * x[:, 0]) + 0.1 * rng.normal(size=30)
    once = PolynomialAICRegressor().fit(x, y, weights)
    often = PolynomialAICRegressor().fit(
        x[rows], y[rows], None if weights is None else weights[rows]
    )
    assert often.results_["auto"] == pytest.approx(once.results_["auto"])
    for kind in ("mean", "prediction"):
        found, expected = (
            each.predict_interval(x, kind=kind) for each in (often, once)
        )
        assert found == pytest.approx(expected, abs=0.01)
