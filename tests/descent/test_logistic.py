import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.preprocessing import scale

import skmodelsel as sms
from tests.samples import classes


def worst_violation(X, y, path, weights, factors):
    is_binary, worst = len(path.classes) == 2, 0
    for index, alpha in enumerate(path.alphas):
        coef, intercept = (
            np.atleast_2d(path.coefs[..., index]),
            path.intercepts[..., index],
        )
        scores = (X @ coef.T + intercept) * ([0, 1] if is_binary else 1)
        residuals = ((y[:, None] == path.classes) - softmax(scores, axis=1))[
            :, 1 * is_binary :
        ]
        gradient = (residuals.T * weights) @ (X - X.mean(axis=0)) / weights.sum()
        lengths = np.linalg.norm(coef, axis=0)
        wanted = alpha * factors * coef / np.maximum(lengths, 1e-300)
        excess = np.linalg.norm(gradient - wanted, axis=0) - alpha * factors * (
            lengths == 0
        )
        worst = max(
            worst, excess.max(), np.abs(weights @ residuals).max() / weights.sum()
        )
    return worst / path.alphas[0]


@settings(max_examples=60)
@given(
    st.integers(0, 2**32 - 1),
    st.sampled_from([(12, 4), (30, 600), (150, 12)]),
    st.integers(2, 4),
    st.sampled_from(["plain", "separable", "copies", "flags"]),
    st.booleans(),
)
def test_optimality(seed, shape, n_classes, kind, has_options):
    rng, (n, p) = np.random.default_rng(seed), shape
    X, y = classes(n, p, n_classes, seed)
    if kind == "separable":
        X[:, 1] += 20 * y
    if kind == "copies":
        X[:, p // 2 :] = -X[:, : p // 2]
    if kind == "flags":
        X = 1.0 * (X > 0.5)
    weights, factors = np.ones(n), np.ones(p)
    if has_options:
        weights, factors = rng.uniform(0.2, 3, n), rng.uniform(0.5, 2, p)
    path = sms.logistic_lasso_path(
        sparse.csr_array(X) if seed % 2 else X,
        y,
        alphas=30,
        penalty_factors=factors,
        sample_weight=weights,
    )
    assert not path.coefs[..., 0].any()
    assert path.coefs[..., 1].any()
    assert worst_violation(X, y, path, weights, factors) < 1e-5


@pytest.mark.parametrize("unit", [1e-8, 1e8])
def test_units_only_rescale_the_path(unit):
    X, y = classes()
    plain, scaled = (
        sms.logistic_lasso_path(Z, y, alphas=9) for Z in (X, unit * (X + 9))
    )
    assert_allclose(scaled.alphas / unit, plain.alphas)
    assert_allclose(scaled.coefs[:, :4] * unit, plain.coefs[:, :4], atol=2e-3)


def test_no_penalty_is_maximum_likelihood():
    X, y = classes(200, 5)
    y[::7] = 1 - y[::7]
    expected = sm.Logit(y, sm.add_constant(X)).fit(disp=False)
    path = sms.logistic_lasso_path(X, y, alphas=[0, 0.1])
    assert_allclose([path.intercepts[1], *path.coefs[:, 1]], expected.params, atol=1e-4)
    model = sms.LassoPathClassifier("aic", penalty_factors=np.zeros(5)).fit(X, y)
    assert_allclose(model.coef_[0], expected.params[1:], atol=1e-6)
    assert_allclose(model.results_["criterion"], expected.aic - 2)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_classifier_minimises_held_out_log_loss(n_classes):
    X, y = classes(60, 30, n_classes)
    y, folds = np.array(["c", "a", "b"])[y], StratifiedKFold(3)
    model = sms.LassoPathClassifier(cv=folds, standardize=False).fit(X, y)

    def probabilities(rows, alpha):
        path = sms.logistic_lasso_path(X[rows], y[rows], alphas=[alpha])
        scores = X @ np.atleast_2d(path.coefs[..., 0]).T + path.intercepts[..., 0]
        return softmax(scores * ([0, 1] if n_classes == 2 else 1), axis=1)

    risks = [
        np.mean(
            [log_loss(y[b], probabilities(a, alpha)[b]) for a, b in folds.split(X, y)]
        )
        for alpha in model.results_["alpha"][:40:3]
    ]
    assert_allclose(model.results_["risk"][:40:3], risks, rtol=2e-3)
    assert model.best_index_ == model.results_["risk"].argmin()
    assert_allclose(
        model.predict_proba(X), probabilities(slice(None), model.alpha_), atol=1e-3
    )
    assert_array_equal(model.coef_.all(axis=0), model.support_)


def test_min_counts_its_own_errors():
    X, y = classes(90, 8)
    model = sms.LassoPathClassifier("min").fit(scale(X), y)
    assert model.results_["risk"][0] == pytest.approx(0.5)
    assert model.results_["risk"][model.best_index_] < 0.2


def test_class_weight_is_a_sample_weight():
    X, y = classes(80, 8, n_classes=4)
    y = y == 0
    balanced = sms.LassoPathClassifier(class_weight="balanced").fit(X, y)
    weighted = sms.LassoPathClassifier().fit(X, y, sample_weight=np.where(y, 3, 1))
    assert_allclose(balanced.coef_, weighted.coef_, atol=1e-4)


def test_tables_and_plots_take_it():
    X, y = classes(n_classes=3)
    X = pd.DataFrame(X).add_prefix("g")
    model = sms.LassoPathClassifier(penalty_factors={"g9": 0}).fit(X, y)
    table = sms.describe_selection(model)
    assert "g9" in table["name"]
    assert_array_equal(table["weight_2"], model.coef_[2, model.support_])
    display = sms.LassoPathDisplay.from_estimator(model, X, y, ax=Figure().subplots())
    assert display.choices == [(f"CV: {model.n_features_} kept", model.l1_norm_)]
    display = sms.CriterionDisplay.from_estimator(model, ax=Figure().subplots())
    assert_array_equal(display.line_.get_ydata(), model.results_["risk"])
    options = {"cv": StratifiedKFold(2), "scoring": "neg_log_loss"}
    compared = sms.compare_criteria(
        X, y, criteria=["bic", "cv"], selector=model, **options
    )
    assert_allclose(
        compared["score"][2:], cross_val_score(model, X, y, **options), rtol=1e-4
    )


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_smooth_spectra(seed, n_classes):
    rng = np.random.default_rng(seed)
    amounts = rng.random((45, 9))
    X = amounts @ np.exp(-40 * (np.linspace(0, 1, 200) - rng.random((9, 1))) ** 2)
    y = amounts[:, :3].sum(axis=1).argsort().argsort() % n_classes
    path = sms.logistic_lasso_path(X, y)
    assert worst_violation(X, y, path, np.ones(45), np.ones(200)) < 1e-5


@pytest.mark.parametrize("n_alphas", [2, 40])
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("n_free", [0, 2])
def test_smooth_curves_that_barely_part_noisy_classes(n_alphas, n_classes, n_free):
    rng = np.random.default_rng(n_classes)
    X = scale(gaussian_filter1d(rng.normal(size=(480 // n_classes, 160)), 2))
    y, weights = rng.integers(n_classes, size=len(X)), rng.lognormal(size=len(X))
    factors = 1.0 * (np.arange(160) >= n_free)
    options = {"sample_weight": weights, "penalty_factors": factors}
    first = sms.logistic_lasso_path(X, y, alphas=1, **options).alphas
    alphas = first * np.geomspace(1, 1e-4, n_alphas)
    path = sms.logistic_lasso_path(X, y, alphas=alphas, **options)
    assert worst_violation(X, y, path, weights, factors) < 1e-5


def test_the_limit_on_memory_leaves_the_path_optimal(monkeypatch):
    rng = np.random.default_rng(0)
    X = scale(gaussian_filter1d(rng.normal(size=(90, 40)), 1))
    y = rng.integers(3, size=90)
    monkeypatch.setattr("skmodelsel._descent.newton.MAX_PRODUCTS", 40)
    path = sms.logistic_lasso_path(X, y, alphas=[0.3, 0.01, 0.001])
    assert worst_violation(X, y, path, np.ones(90), np.ones(40)) < 1e-5


def test_a_path_that_runs_out_of_trials_warns_and_goes_on(monkeypatch):
    X, y = classes(200, 5)
    expected = sms.logistic_lasso_path(X, y, alphas=20)
    monkeypatch.setattr("skmodelsel._descent.newton.MAX_TRIALS", 5)
    with pytest.warns(ConvergenceWarning, match="did not converge at alpha"):
        path = sms.logistic_lasso_path(X, y, alphas=20)
    assert path.coefs.shape == expected.coefs.shape
    assert_allclose(path.coefs[:, :4], expected.coefs[:, :4], atol=0.05)


def test_deviance_is_that_of_the_weighted_predictions():
    X, y = classes(70, 12, n_classes=3)
    counts = np.random.default_rng(0).uniform(0.5, 3, 70)
    model = sms.LassoPathClassifier("aic", weight_type="frequency")
    chances = model.fit(X, y, sample_weight=counts).predict_proba(X)
    expected = 2 * log_loss(y, chances, sample_weight=counts, normalize=False)
    assert model.results_["deviance"][model.best_index_] == pytest.approx(expected)


def test_log_probabilities_outlast_underflow():
    X, y = classes(p=5)
    model = sms.LassoPathClassifier().fit(X, y)
    odds = model.decision_function(1e4 * X)
    assert_allclose(model.predict_log_proba(1e4 * X)[:, 1], -np.logaddexp(0, -odds))
