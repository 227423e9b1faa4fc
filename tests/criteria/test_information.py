import math

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, LassoLars, LassoLarsIC
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from skmodelsel import LassoPathRegressor, LassoPathSelector
from skmodelsel._criteria import formulas
from tests.samples import classes, linear

INFORMATION = ["aic", "aicc", "bic", "ebic"]


@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_equals_lasso_lars_ic_on_diabetes(criterion):
    X, y = load_diabetes(return_X_y=True)
    peer = LassoLarsIC(criterion).fit(X, y)
    selector = LassoPathSelector(criterion, standardize=False).fit(X, y)
    assert_allclose(selector.alpha_, peer.alpha_)
    assert_allclose(selector.noise_variance_, peer.noise_variance_)
    assert_allclose(selector.results_["criterion"], peer.criterion_[1:])
    regressor = LassoPathRegressor(criterion, standardize=False).fit(X, y)
    assert_allclose(regressor.predict(X), peer.predict(X))


def test_aicc_and_ebic_formulas():
    X, y = linear()
    aicc = LassoPathSelector("aicc").fit(X, y).results_
    k = aicc["n_features"] + 2
    expected = (
        60 * np.log(2 * np.pi * aicc["rss"] / 60) + 60 + 2 * k * 60 / (60 - k - 1)
    )
    assert_allclose(aicc["criterion"], expected)
    bic, ebic = (LassoPathSelector(name).fit(X, y).results_ for name in ("bic", "ebic"))
    extra = [2 * math.log(math.comb(40, size)) for size in bic["n_features"]]
    assert_allclose(ebic["criterion"] - bic["criterion"], extra, atol=1e-9)


def test_classes_share_one_alpha():
    X, y = classes(p=12, n_classes=4)
    selector = LassoPathSelector("bic", noise_variance=0.5).fit(X, y)
    results, Z = selector.results_, scale(X)
    responses = np.where(y[:, None] == np.arange(4), 1.0, -1.0)
    for row, alpha in enumerate(results["alpha"][:-1]):
        lasso = Lasso(alpha, tol=1e-14, max_iter=10**5).fit(Z, responses)
        rss, used = (
            ((responses - lasso.predict(Z)) ** 2).sum(),
            np.abs(lasso.coef_) > 1e-9,
        )
        assert results["n_features"][row] == used.any(axis=0).sum()
        assert_allclose(results["l1_norm"][row], np.abs(lasso.coef_).sum())
        assert_allclose(
            results["criterion"][row],
            240 * np.log(np.pi) + rss / 0.5 + np.log(60) * used.sum(),
        )
        if row == selector.best_index_:
            assert_array_equal(selector.get_support(), used.any(axis=0))


@pytest.mark.parametrize("copies", [2, 12, 40])
def test_variance_counts_rank_not_columns(copies):
    X, y = linear(40, 8)
    selector = LassoPathSelector().fit(np.tile(X, copies), y)
    assert_allclose(selector.noise_variance_, sm.OLS(y, sm.add_constant(X)).fit().scale)


def manual_variance(X, y, folds):
    """The manual's estimate for wide data, from scikit-learn's lasso."""
    n = len(y)
    knots = LassoPathRegressor("aic", noise_variance=1).fit(X, y).results_
    dof = n - 1 - knots["n_features"]
    rss, alphas, dof = knots["rss"][dof > 0], knots["alpha"][dof > 0], dof[dof > 0]
    models = [make_pipeline(StandardScaler(), LassoLars(alpha)) for alpha in alphas]
    guesses = [cross_val_predict(model, X, y, cv=folds) for model in models]
    errors = np.mean((guesses - y) ** 2, axis=1)
    likelihoods = (errors.min() / errors) ** (n / 2)
    return likelihoods @ rss / (likelihoods @ dof), errors.min() / 5


@pytest.mark.parametrize(("noise", "larger"), [(1, 0), (0.01, 1)])
def test_variance_of_wide_data(noise, larger):
    X, y = linear(24, 90, noise=noise)
    estimates = manual_variance(X, y, KFold(3))
    assert np.argmax(estimates) == larger
    model = LassoPathRegressor("aic", cv=KFold(3)).fit(X, y)
    assert_allclose(model.noise_variance_, max(estimates), rtol=1e-6)


@pytest.mark.parametrize("dof", [9, 10])
def test_least_squares_needs_ten_degrees_of_freedom(dof):
    X, y = linear(30, 29 - dof)
    model = LassoPathRegressor("aic", cv=KFold(3)).fit(X, y)
    expected = sm.OLS(y, sm.add_constant(X)).fit().scale
    if dof < 10:
        expected = max(manual_variance(X, y, KFold(3)))
    assert_allclose(model.noise_variance_, expected, rtol=1e-6)


def test_ebic_does_not_interpolate_noise():
    rng = np.random.default_rng(1)
    fits = [
        LassoPathRegressor("ebic").fit(rng.normal(size=(24, 300)), rng.normal(size=24))
        for _ in range(100)
    ]
    assert max(fit.n_features_ for fit in fits) < 8


def test_aicc_and_ebic_of_several_classes():
    X, y = classes(p=12, n_classes=3)
    X[:, 0] = 1
    aicc, bic, ebic = (
        LassoPathSelector(name, noise_variance=1).fit(X, y).results_
        for name in ("aicc", "bic", "ebic")
    )
    fit = 180 * np.log(2 * np.pi) + bic["rss"]
    df = np.round((bic["criterion"] - fit) / np.log(60)).astype(int)
    k = df + 3 + 1
    expected = 180 * (np.log(2 * np.pi * aicc["rss"] / 180) + 1 + 2 * k / (179 - k))
    assert_allclose(aicc["criterion"], expected)
    extra = [2 * math.log(math.comb(3 * 11, each)) for each in df]
    assert_allclose(ebic["criterion"] - bic["criterion"], extra, atol=1e-9)


def test_aicc_reports_the_chosen_models_variance():
    X, y = linear()
    model = LassoPathRegressor("aicc").fit(X, y)
    rss = np.sum((y - model.predict(X)) ** 2)
    assert_allclose(model.noise_variance_, rss / (59 - model.n_features_))


@pytest.mark.parametrize("criterion", INFORMATION)
@pytest.mark.parametrize("p", [20, 100])
def test_exact_data_give_the_exact_model(criterion, p):
    X, y = linear(p=p, noise=0)
    model = LassoPathRegressor(criterion).fit(X, y + 5)
    assert_array_equal(model.coef_.nonzero()[0], range(4))
    assert_allclose([model.intercept_, *model.coef_[:4]], [5, 2, -2, 1.5, 1])


@pytest.mark.parametrize("criterion", [*INFORMATION, "cv", "cv_1se"])
def test_regressor_is_the_lasso_at_the_selectors_alpha(criterion):
    X, y = linear(40, 80)
    X += 100
    model, selector = (
        LassoPathRegressor(criterion).fit(X, y),
        LassoPathSelector(criterion).fit(X, y),
    )
    assert_array_equal(model.coef_ != 0, selector.get_support())
    peer = make_pipeline(StandardScaler(), LassoLars(selector.alpha_)).fit(X, y)
    assert_allclose(model.predict(X), peer.predict(X), atol=1e-8)


def test_regressor_may_keep_the_intercept_alone():
    X, _ = linear()
    y = np.random.default_rng(5).normal(size=60)
    assert_allclose(LassoPathRegressor("ebic").fit(X, y).predict(X), y.mean())


@pytest.mark.parametrize("seed", range(10))
def test_single_precision_rounding_is_not_fitted(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(80, 3)) @ rng.normal(size=(3, 300))
    y = X[:, 0] + rng.normal(size=80)
    single, double = (
        LassoPathRegressor("aic").fit(X.astype(kind), y) for kind in ("f4", "f8")
    )
    assert_allclose(single.coef_, double.coef_, atol=1e-3)


def test_rss_with_nearly_dependent_columns():
    rng = np.random.default_rng(0)
    X = np.exp(-20 * (np.linspace(0, 1, 40) - rng.random((30, 1))) ** 2)
    y = X[:, 9] + 0.1 * rng.normal(size=30)
    model = LassoPathRegressor("aicc").fit(X, y)
    expected = [30 * y.var(), np.sum((y - model.predict(X)) ** 2)]
    assert_allclose(model.results_["rss"][[0, model.best_index_]], expected)


def test_aicc_of_counts_in_32_bits():
    value = formulas.aicc(np.zeros(1), np.array([50_000], dtype=np.int32), 100_001)
    assert_allclose(value, 100_000 + 100_002)
