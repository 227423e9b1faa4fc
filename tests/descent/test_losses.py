"""What holds for every loss."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import ElasticNet
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

import skmodelsel as sms
from tests.descent.oracle import MODELS, sample, target, worst_violation
from tests.stored.store import CRITERIA

NEW = {
    "squared": sms.LassoPathRegressor(l1_ratio=0.5),
    "logistic": sms.LassoPathClassifier(l1_ratio=0.5),
    "poisson": MODELS["poisson"],
    "cox": MODELS["cox"],
}


@pytest.mark.filterwarnings("ignore:The unpenalised")
@pytest.mark.parametrize("loss", MODELS)
@settings(max_examples=20)
@given(
    seed=st.integers(0, 2**32 - 1),
    shape=st.sampled_from([(24, 4), (30, 300), (90, 12)]),
    kind=st.sampled_from(["plain", "copies", "flags", "factor"]),
    l1_ratio=st.sampled_from([1.0, 0.9, 0.2]),
    options=st.sets(st.sampled_from(["weights", "factors", "sparse", "positive"])),
)
def test_optimality(loss, seed, shape, kind, l1_ratio, options):
    rng, (n, p) = np.random.default_rng(seed), shape
    X = rng.normal(size=shape) + 2 * (kind == "factor") * rng.normal(size=(n, 1))
    if kind == "copies":
        X[:, p // 2 :] = -X[:, : p // 2]
    if kind == "flags":
        X = 1.0 * (X > 0.5)
    y = target(loss, rng, X[:, 0] - X[:, 1])
    weights = rng.uniform(0.2, 3, n) if "weights" in options else np.ones(n)
    factors = rng.uniform(0.5, 2, p) if "factors" in options else np.ones(p)
    factors[-1] *= "factors" not in options or n < 90 or kind == "flags"
    model = clone(MODELS[loss]).set_params(
        l1_ratio=l1_ratio, penalty_factors=factors, standardize=False
    )
    if hasattr(model, "positive"):
        model.positive = "positive" in options
    store = sparse.csr_array if "sparse" in options else np.asarray
    assert worst_violation(loss, model, X, y, weights, store) < 1e-5


@pytest.mark.parametrize("unit", [1e-3, 1, 1e3])
@pytest.mark.parametrize("positive", [False, True])
def test_the_elastic_net_is_scikit_learns(unit, positive):
    X, y = sample("squared", 60, 90)
    options = {"l1_ratio": 0.4, "positive": positive}
    model = sms.LassoPathRegressor(standardize=False, **options).fit(X, unit * y)
    peer = ElasticNet(model.alpha_, tol=1e-12, max_iter=10**5, **options)
    assert_allclose(model.predict(X), peer.fit(X, unit * y).predict(X), atol=unit / 1e3)
    assert model.score(X, unit * y) > 0.3  # the path outlasts the ridge


@pytest.mark.parametrize("shape", [(100, 20), (30, 200)])
def test_a_ridge_takes_degrees_of_freedom(shape):
    X, y = sample("squared", *shape)
    X = X + X[:, :1] - (X + X[:, :1]).mean(axis=0)
    model = sms.LassoPathRegressor("aic", l1_ratio=0.1, standardize=False)
    table = model.set_params(noise_variance=1).fit(X, y).results_
    dofs = (table["criterion"] - table["rss"] - len(y) * np.log(2 * np.pi)) / 2
    for alpha, dof in zip(table["alpha"][10::9], dofs[10::9], strict=True):
        peer = ElasticNet(alpha, l1_ratio=0.1, tol=1e-9, max_iter=10**5).fit(X, y)
        gains = np.linalg.svd(X[:, peer.coef_ != 0], compute_uv=False) ** 2 / len(y)
        assert dof == pytest.approx(
            np.sum(gains / (gains + 0.9 * alpha)), rel=0.07, abs=0.3
        )


@pytest.mark.parametrize("n_free", [0, 4])
def test_tiny_alphas_give_maximum_likelihood(n_free):
    options = {"penalty_factors": np.arange(4) >= n_free, "size_penalty": 0}
    X, y = sample("poisson", 200, 4)
    exposure = np.random.default_rng(0).uniform(0.5, 2, 200)
    model = sms.LassoPathRegressor("min", loss="poisson", min_features=4, **options)
    model.fit(X, y / exposure, sample_weight=exposure)
    peer = sm.GLM(y, sm.add_constant(X), sm.families.Poisson(), exposure=exposure)
    assert_allclose([model.intercept_, *model.coef_], peer.fit().params, atol=5e-4)
    X, y = sample("cox", 200, 4)
    model = sms.LassoPathSurvival("min", min_features=4, **options).fit(X, y)
    peer = sm.PHReg(y.time, X, y.event, ties="breslow")
    assert_allclose(model.coef_, peer.fit().params, atol=5e-4)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("loss", NEW)
def test_every_criterion_finds_strong_effects(loss, criterion):
    X, y = sample(loss, 200, 30)
    model = clone(NEW[loss]).set_params(criterion=criterion).fit(X, y)
    assert model.support_[:2].all()
    assert model.n_features_ < 25


@pytest.mark.parametrize("loss", [*NEW, "multinomial"])
def test_the_scout_does_not_change_the_choice(loss):
    X, y = sample(loss, 260, 240)
    model = (MODELS | NEW)[loss]
    early, full = (
        clone(model).set_params(early_stopping=s).fit(X, y) for s in (True, False)
    )
    assert early.alpha_ == full.alpha_
    is_shorter = len(early.results_["alpha"]) < len(full.results_["alpha"])
    assert is_shorter or loss == "multinomial"  # whose estimate is lenient


@pytest.mark.parametrize("loss", NEW)
def test_tables_plots_and_searches(loss):
    X, y = sample(loss)
    X = pd.DataFrame(X).add_prefix("g")
    model = clone(NEW[loss]).set_params(penalty_factors={"g9": 0}).fit(X, y)
    table = sms.describe_selection(model)
    assert "g9" in table["name"]
    assert_array_equal(table["weight"], model.coef_.ravel()[model.support_])
    display = sms.LassoPathDisplay.from_estimator(model, X, y, ax=Figure().subplots())
    assert display.choices == [(f"CV: {model.n_features_} kept", model.l1_norm_)]
    display = sms.CriterionDisplay.from_estimator(model, ax=Figure().subplots())
    assert_array_equal(display.line_.get_ydata(), model.results_["risk"])
    criteria, cv = ["min", "cv"], KFold(2)
    compared = sms.compare_criteria(X, y, criteria=criteria, selector=model, cv=cv)
    assert_allclose(compared["score"][2:], cross_val_score(model, X, y, cv=cv))
    search = GridSearchCV(model, {"criterion": criteria}, cv=cv).fit(X, y)
    assert search.best_score_ == pytest.approx(
        compared["score"].reshape(2, 2).mean(1).max()
    )


@pytest.mark.parametrize("loss", ["poisson", "cox"])
def test_a_level_without_events_stays_finite(loss):
    X, y = sample(loss)
    X[:, 9] = (y == 0 if loss == "poisson" else ~y.event) & (np.arange(120) % 4 == 0)
    model = clone(MODELS[loss]).set_params(penalty_factors=np.arange(10) < 8)
    with pytest.warns(UserWarning, match=r"column\(s\) \[9\] rule out"):
        model.fit(X, y)
    assert -5 < model.coef_[9] < -0.5


@pytest.mark.parametrize("loss", NEW)
@pytest.mark.parametrize("value", [0, -0.1, 1.5, np.nan, "half", None])
def test_l1_ratio_out_of_range(loss, value):
    with pytest.raises(ValueError, match="l1_ratio must be above 0 and at most 1"):
        clone(NEW[loss]).set_params(l1_ratio=value).fit(*sample(loss))
