"""Weights, penalty factors, signs and sparse X, alone and together."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import nnls
from sklearn import config_context
from sklearn.base import clone
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    PredefinedSplit,
)

import skmodelsel as sms
from tests.samples import classes, linear
from tests.selection.test_selector import every_criterion

MODELS = [sms.LassoPathRegressor, sms.LassoPathSelector, sms.ForwardSelector]


def worst_violation(X, y, path, weights, factors, positive):
    alphas = np.append(path.alphas, (path.alphas[1:] + path.alphas[:-1]) / 2)
    coefs = np.hstack([path.coefs, (path.coefs[:, 1:] + path.coefs[:, :-1]) / 2])
    gradient = X.T * weights @ (y[:, None] - X @ coefs) / weights.sum()
    is_open = np.isfinite(factors)
    assert not coefs[~is_open].any()
    assert not positive or (coefs[factors > 0] >= 0).all()
    gradient, coefs, bounds = (
        gradient[is_open],
        coefs[is_open],
        np.outer(factors[is_open], alphas),
    )
    lowest = np.where(positive & (factors[is_open, None] > 0), -np.inf, -bounds)
    nearest = np.where(
        coefs == 0, gradient.clip(lowest, bounds), np.sign(coefs) * bounds
    )
    return np.abs(gradient - nearest).max(initial=0)


@given(
    st.integers(0, 2**32 - 1),
    st.sampled_from([(8, 5), (12, 30), (25, 400), (60, 20)]),
    st.sampled_from(["normal", "flags", "twins"]),
    *[st.booleans()] * 4,
)
def test_optimality(seed, shape, kind, has_weights, has_factors, positive, is_sparse):
    rng, (n, p) = np.random.default_rng(seed), shape
    X, y = rng.normal(size=shape), rng.normal(size=n)
    if kind == "flags":
        X = 1.0 * (X > 0.8)
    if kind == "twins":
        X[:, 1::2] = X[:, : p - 1 : 2] + 1e-4 * X[:, 1::2] * rng.integers(2)
    weights = (
        np.append(1, rng.choice([0, 0.3, 1, 5], n - 1)) if has_weights else np.ones(n)
    )
    factors = rng.choice([0.2, 1, 7, np.inf], p) if has_factors else np.ones(p)
    factors[: 3 * has_factors] = 0
    path = sms.exact_lasso_path(
        sparse.csr_array(X) if is_sparse else X,
        y,
        penalty_factors=factors if has_factors else None,
        positive=positive,
        sample_weight=weights if has_weights else None,
    )
    assert path.alphas[-1] == 0
    assert worst_violation(X, y, path, weights, factors, positive) < 1e-7


def test_positive_ends_at_non_negative_least_squares():
    X, y = linear()
    path = sms.exact_lasso_path(X, y, positive=True)
    assert_allclose(path.coef_at(0), nnls(X, y)[0], atol=1e-9)


def test_a_weighted_positive_fit_equals_coordinate_descent():
    X, y = linear()
    weights = np.linspace(0.1, 3, 60)
    model = sms.LassoPathRegressor("bic", standardize=False, positive=True)
    model.fit(X, y, sample_weight=weights)
    peer = Lasso(model.alpha_, positive=True, tol=1e-13).fit(X, y, weights)
    assert_allclose(model.predict(X), peer.predict(X), atol=1e-8)
    fit = sm.WLS(y, sm.add_constant(X), weights / weights.mean()).fit()
    assert_allclose(model.noise_variance_, fit.scale)


@every_criterion
@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("p", [12, 300])
def test_sparse_equals_dense(kind, criterion, p):
    X, _ = linear(70, p)
    X = np.where(X > 0.4, X, 0)
    y = X[:, :3].sum(axis=1) + np.random.default_rng(1).normal(0, 0.3, 70)
    X[:, 0] += 1e7
    X[:, 5], X[:, 6] = 0, 0.1
    model, weights = kind(criterion, max_features=25), np.linspace(0.5, 2, 70)
    if kind is not sms.ForwardSelector:
        model.set_params(penalty_factors=[1, 0, *np.ones(p - 2)])
    dense, thin = (
        clone(model).fit(Z, y, sample_weight=weights) for Z in (X, sparse.coo_array(X))
    )
    assert_array_equal(thin.support_, dense.support_)
    assert_allclose(thin.results_["criterion"], dense.results_["criterion"], rtol=1e-6)


@every_criterion
@pytest.mark.parametrize("kind", [*MODELS, sms.LassoPathClassifier])
@pytest.mark.parametrize("p", [8, 90])
def test_what_weights_mean(kind, criterion, p):
    X, y = (classes if kind is sms.LassoPathClassifier else linear)(48, p, seed=2)
    counts = np.array([2, 0, 1, 3] * 12)
    model, kept = kind(criterion, max_features=20), counts > 0
    pairs = [
        (
            clone(model)
            .set_params(weight_type="frequency")
            .fit(X, y, sample_weight=counts),
            clone(model).fit(X.repeat(counts, 0), y.repeat(counts)),
        ),
        (
            clone(model).fit(X, y, sample_weight=1e-20 * counts),
            clone(model).fit(X[kept], y[kept], sample_weight=counts[kept]),
        ),
    ]
    for one, other in pairs:
        assert_allclose(
            one.results_["criterion"], other.results_["criterion"], rtol=1e-4
        )


@pytest.mark.parametrize("criterion", ["aic", "aicc", "bic", "cv", "min"])
def test_counts_too_many_to_repeat(criterion, monkeypatch):
    X, y = linear(48, 8)
    counts, folds = np.array([2, 0, 1, 3] * 12), PredefinedSplit(np.arange(48) % 3)
    model = sms.LassoPathRegressor(criterion, weight_type="frequency", cv=folds)
    repeated = clone(model).fit(X, y, sample_weight=counts)
    monkeypatch.setattr("skmodelsel._data.rows.MAX_REPEATED_CELLS", 0)
    model.fit(X, y, sample_weight=counts)
    assert_allclose(model.results_["criterion"], repeated.results_["criterion"])
    assert_allclose(model.coef_, repeated.coef_)


@every_criterion
def test_unpenalised_columns_stay_and_count(criterion):
    X, y = linear(p=10)
    X = pd.DataFrame(X).add_prefix("x")
    model = sms.LassoPathRegressor(
        criterion, penalty_factors={"x8": 0, "x9": 0, "x0": np.inf}
    )
    model.fit(X, y)
    assert model.support_[[0, 8, 9]].tolist() == [False, True, True]
    assert model.results_["n_features"][0] == 2
    assert_allclose((y - model.predict(X)) @ X[["x8", "x9"]], 0, atol=1e-9)
    if criterion == "aic":
        rss, variance = (
            sm.OLS(y, sm.add_constant(X[["x8", "x9"]])).fit().ssr,
            model.noise_variance_,
        )
        expected = 60 * np.log(2 * np.pi * variance) + rss / variance + 2 * 2
        assert_allclose(model.results_["criterion"][0], expected)


def test_weights_and_groups_are_routed():
    X, y = linear(p=8)
    weights, groups = np.linspace(0.1, 3, 60), np.arange(60) // 3
    with config_context(enable_metadata_routing=True):
        model = sms.LassoPathRegressor(
            "min",
            estimator=Ridge().set_fit_request(sample_weight=True),
            cv=GroupKFold(2),
        )
        model.set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
        search = GridSearchCV(model, {}, cv=GroupKFold(2), error_score="raise")
        search.fit(X, y, groups=groups, sample_weight=weights)
    direct = clone(model).fit(X, y, groups=groups, sample_weight=weights)
    assert_allclose(search.best_estimator_.results_["risk"], direct.results_["risk"])
    assert not np.allclose(
        direct.results_["risk"], model.fit(X, y, groups=groups).results_["risk"]
    )


@pytest.mark.parametrize(
    ("options", "weights", "message"),
    [
        ({}, [-1, *np.ones(9)], "Negative"),
        ({}, np.zeros(10), "Every sample_weight is zero"),
        ({}, np.ones(9), "sample_weight has shape"),
        ({"weight_type": "absolute"}, None, "weight_type"),
        ({"penalty_factors": [1, 2]}, None, "length"),
        ({"penalty_factors": {"age": 0}}, None, "unknown column names.*age"),
        ({"penalty_factors": -np.ones(20)}, None, "negative"),
        ({"penalty_factors": np.arange(20) // 11}, None, "11 columns unpenalised"),
        (
            {"penalty_factors": np.arange(20) // 3, "max_features": 2},
            None,
            "always kept",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:The unpenalised column")
@pytest.mark.parametrize("kind", [sms.LassoPathSelector, sms.LassoPathClassifier])
def test_errors(kind, options, weights, message):
    with pytest.raises(ValueError, match=message):
        kind(**options).fit(*classes(10, 20), sample_weight=weights)


@pytest.mark.filterwarnings("ignore:The unpenalised column")
@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("kind", [sms.LassoPathRegressor, sms.LassoPathClassifier])
@pytest.mark.parametrize("criterion", ["cv", "min"])
def test_unpenalised_flags_that_a_fold_lacks(criterion, kind, store):
    rng = np.random.default_rng(0)
    X = np.hstack([np.eye(60, 3), rng.normal(size=(60, 7))])
    y = 1 * (X[:, 5] + 0.3 * rng.normal(size=60) > 0)
    model = kind(criterion, penalty_factors=[0] * 3 + [1] * 7).fit(store(X), y)
    assert model.support_[[0, 1, 2, 5]].all()
    assert model.results_["risk"].min() < 0.6


@pytest.mark.parametrize("kind", [*MODELS, sms.LassoPathClassifier])
def test_a_sparse_cell_that_is_stored_in_parts(kind):
    X, y = classes(p=6)
    X = np.where(X > 0.5, X, 0)
    whole = sparse.csc_array(X)
    parts = whole.data.repeat(2) / 2, whole.indices.repeat(2), 2 * whole.indptr
    found, expected = (kind().fit(Z, y) for Z in (sparse.csc_array(parts, X.shape), X))
    assert_allclose(found.results_["criterion"], expected.results_["criterion"], 1e-3)
