"""Copied rows and groups, under every criterion."""

from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.linalg import hadamard
from scipy.special import expit
from sklearn.model_selection import KFold

from skmodelsel import (
    LassoPathClassifier,
    LassoPathRegressor,
    LassoPathSelector,
    compare_criteria,
)
from skmodelsel._data.clusters import find_copies
from tests.samples import linear
from tests.selection.test_selector import every_criterion

INFORMATION = pytest.mark.parametrize("criterion", ["aic", "aicc", "bic", "ebic"])


@every_criterion
@pytest.mark.parametrize("cv", [5, KFold(shuffle=True, random_state=0)])
@pytest.mark.parametrize("p", [66, 400])
@pytest.mark.parametrize("noise", [0, 0.01])
def test_some_rows_entered_twice(criterion, cv, p, noise):
    X, y = linear(70, p)
    rows = np.r_[:70, :14]
    again = y[rows] + noise * np.random.default_rng(0).normal(size=84)
    model = LassoPathRegressor(criterion, cv=cv)
    assert model.fit(X[rows], again).n_features_ <= 2 * model.fit(X, y).n_features_ + 5


@INFORMATION
@pytest.mark.parametrize("is_discrete", [False, True])
@pytest.mark.parametrize("p", [15, 70])
def test_every_row_five_times_changes_nothing(criterion, p, is_discrete):
    X, y = linear(30, p)
    X, folds = X > 0 if is_discrete else X, list(KFold().split(X))
    once = LassoPathRegressor(criterion, cv=folds).fit(X, y)
    folds = [[np.isin(np.arange(150) % 30, rows) for rows in fold] for fold in folds]
    often = LassoPathRegressor(criterion, cv=folds).fit(
        np.tile(X, (5, 1)), np.tile(y, 5)
    )
    assert_allclose(often.results_["criterion"], once.results_["criterion"], rtol=1e-6)


@INFORMATION
@pytest.mark.parametrize("p", [25, 45, 200])
def test_repeated_measurements_of_noise(criterion, p):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(50), 6)
    X = rng.normal(size=(50, p))[groups] + 0.05 * rng.normal(size=(300, p))
    y = rng.normal(size=50)[groups] + 0.05 * rng.normal(size=300)
    model = LassoPathRegressor(criterion)
    with pytest.warns(UserWarning, match="pass groups"):
        misled = model.fit(X, y).n_features_
    assert 2 * model.fit(X, y, groups=groups).n_features_ < misled


@INFORMATION
def test_harmless_groups(criterion):
    X, y = linear(300, 20)
    plain = LassoPathRegressor(criterion).fit(X, y)
    for groups in (np.arange(300), np.zeros(300)):
        assert_array_equal(
            LassoPathRegressor(criterion).fit(X, y, groups=groups).coef_, plain.coef_
        )
    by_site = LassoPathRegressor(criterion).fit(X, y, groups=np.arange(300) % 10)
    assert_allclose(by_site.coef_, plain.coef_, atol=0.05)


def test_tall_discrete_data_repeat_by_nature():
    rng = np.random.default_rng(0)
    X = np.eye(15)[rng.integers(15, size=300)]
    y = X[:, 0] + rng.normal(size=300)
    assert_allclose(
        LassoPathRegressor("aic").fit(X, y).noise_variance_, sm.OLS(y, X).fit().scale
    )


def test_copies_in_different_groups_stay_in_one_fold():
    X, y = np.random.default_rng(0).normal(size=(30, 200)), np.arange(30) % 2
    X, y = np.tile(X, (4, 1)), np.tile(y, 4)
    selector = LassoPathSelector("min", min_features=10)
    assert selector.fit(X, y, groups=np.arange(120)).results_["risk"].min() > 0.2
    assert compare_criteria(X, y)["score"].mean() < 0.75


def tables():
    rng = np.random.default_rng(0)
    normal, sites = rng.normal(size=(300, 40)), np.arange(300) % 10
    yield normal, 0
    yield normal[np.arange(300) % 100, :2], 100
    yield normal[np.r_[:299, 0]], 299
    yield normal[np.arange(300) % 100] > 0, 100
    yield normal[sites], 10  # more columns than rows in each: ten patients
    yield normal[:, :6] > 0, 0
    yield normal[:, :3].round(), 0
    yield np.c_[np.eye(10)[sites], normal[sites, :3]], 0  # ten sites
    yield np.vander(sites % 5, 4), 0
    yield normal * (normal[:, :1] > 0), 0  # half the rows are blank


@pytest.mark.parametrize("store", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize(("X", "n_distinct"), [*tables()])
def test_which_equal_rows_are_copies(X, n_distinct, store):
    copies = find_copies(store(1.0 * X), (X @ np.arange(1.0, X.shape[1] + 1))[None])
    assert (0 if copies is None else len(set(copies))) == n_distinct
    if n_distinct:
        assert_array_equal(X[np.unique(copies, return_index=True)[1]][copies], X)


def designs():
    rng, stores = np.random.default_rng(0), np.arange(600) % 30
    yield np.c_[np.eye(30), rng.normal(size=(30, 3))][stores]
    yield np.tri(30)[stores]
    yield hadamard(16)[stores % 16, 1:]


@pytest.mark.parametrize("criterion", ["cv", "aic"])
@pytest.mark.parametrize("X", [*designs()])
def test_replicates_of_a_design_are_no_copies(X, criterion):
    rng = np.random.default_rng(0)
    truth = X @ rng.normal(size=X.shape[1])
    y = truth + truth.std() / 3 * rng.normal(size=600)
    assert LassoPathRegressor(criterion).fit(X, y).score(X, truth) > 0.98
    assert compare_criteria(X, y, criteria=criterion)["score"].mean() > 0.85


@pytest.mark.parametrize("weight_type", ["precision", "frequency"])
@pytest.mark.parametrize("n_trials", [100, 10**4, 10**9])
def test_a_tally_by_level_at_any_size(n_trials, weight_type):
    rng, X = np.random.default_rng(0), np.eye(12)
    chances = np.where(np.arange(12) < 4, np.linspace(0.1, 0.9, 12), 0.7)
    successes = rng.binomial(n_trials, chances)
    model = LassoPathClassifier(weight_type=weight_type).fit(
        np.vstack([X, X]),
        np.repeat([1, 0], 12),
        sample_weight=np.r_[successes, n_trials - successes],
    )
    assert_allclose(
        model.predict_proba(X)[:, 1], chances, atol=1e-3 + 1.2 / n_trials**0.5
    )


@pytest.mark.parametrize("weight_type", ["precision", "frequency"])
@pytest.mark.parametrize("scale", [1, 1e-3])
@pytest.mark.parametrize("is_factorial", [False, True])
def test_successes_and_failures_as_weighted_rows(is_factorial, scale, weight_type):
    scale = 1 if weight_type == "frequency" else scale
    rng = np.random.default_rng(0)
    X = (
        np.array([*product([-1, 1], repeat=5)])
        if is_factorial
        else rng.normal(size=(32, 5))
    )
    effects = [1, -0.6, 0.3, 0, 0]
    successes = rng.binomial(200, expit(X @ effects - 1))
    model = LassoPathClassifier(weight_type=weight_type).fit(
        np.vstack([X, X]),
        np.repeat([1, 0], 32),
        sample_weight=scale * np.r_[successes, 200 - successes],
    )
    assert_allclose(model.coef_[0], effects, atol=0.12)


@pytest.mark.parametrize("p", [15, 400])
def test_replicates_of_genotypes_are_copies_whatever_their_y(p):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 3, (60, p)).repeat(2, axis=0)
    assert find_copies(X, rng.normal(size=(1, 120))).max() == 59


def test_counts_are_judged_as_the_repeated_rows_are():
    rng = np.random.default_rng(0)
    X = np.vstack([np.eye(10), rng.normal(size=(200, 10))])
    X[10:, 0], counts = np.arange(200), np.r_[[9] * 10, [0.01] * 200]
    assert find_copies(X, X[None, :, 0], counts) is None
