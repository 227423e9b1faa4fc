"""Stopping early chooses what the whole path would."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier

import skmodelsel as sms
from skmodelsel._criteria.scout import _is_promising
from skmodelsel._lasso.builder import LassoBuilder


def plain(rng, X):
    return X, X[:, :5].sum(axis=1)


def difference_of_two(rng, X):
    signal = 2 * X[:, 1] + X[:, 2]
    X[:, 1] = X[:, 0] + 0.05 * X[:, 1]
    return X, signal


def difference_of_three(rng, X):
    signal = 3 * X[:, 2] + X[:, 3]
    X[:, 2] = (X[:, 0] + X[:, 1]) / 2 + 0.07 * X[:, 2]
    return X, signal


def factors(rng, X):
    common = rng.normal(size=(len(X), 30)) @ rng.normal(size=(30, X.shape[1]))
    return common + 0.1 * X, X[:, :8].sum(axis=1) + 0.1 * common[:, 0]


def blocks(rng, X):
    return X[:, ::10].repeat(10, axis=1) + 0.3 * X, X[:, 1] - X[:, 2] + X[:, 10]


def dummies(rng, X):
    levels = rng.choice(10, (len(X), X.shape[1] // 10), p=np.arange(1, 11) / 55)
    X = np.eye(10)[levels].reshape(X.shape)
    return X, X[:, :20] @ rng.normal(0, 2, 20)


def sample(design, shape):
    rng = np.random.default_rng(0)
    X, signal = design(rng, rng.normal(size=shape))
    return X, signal + rng.normal(size=len(X))


@pytest.mark.parametrize(
    "model",
    [
        *map(sms.LassoPathRegressor, ["cv", "min", "aicc"]),
        sms.LassoPathClassifier(),
        sms.ForwardSelector(),
    ],
    ids=repr,
)
@pytest.mark.parametrize("shape", [(210, 420), (320, 210)])
@pytest.mark.parametrize(
    "design", [plain, difference_of_two, difference_of_three, factors, blocks, dummies]
)
def test_the_choice_is_that_of_the_whole_path(design, shape, model):
    X, y = sample(design, shape)
    y = y > np.median(y) if is_classifier(model) else y
    early, late = (
        clone(model).set_params(early_stopping=flag).fit(X, y) for flag in (True, False)
    )
    assert_array_equal(early.support_, late.support_)
    assert_allclose(
        early.results_["criterion"].min(),
        late.results_["criterion"].min(),
        1e-7 if hasattr(early, "positive") else 1e-3,
    )


def test_the_folds_stop_at_the_last_promising_knot():
    X, y = sample(plain, (801, 900))
    knots = sms.LassoPathRegressor("aic", noise_variance=1e-9).fit(X, y).results_
    left = 801 - knots["n_features"]
    estimates = np.where(left >= 160, knots["rss"] / left**2, np.inf)
    last = knots["alpha"][estimates <= estimates.min() * (1 + 3 / left**0.5)][-1]
    results = sms.LassoPathRegressor().fit(X, y).results_
    assert results["alpha"][-1] == pytest.approx(last)
    assert results["n_features"][-1] < 320


@pytest.mark.parametrize("n_effects", [5, 70])
def test_a_scout_on_many_rows_keeps_ahead(n_effects, monkeypatch):
    X, y = sample(lambda _, X: (X, X[:, :n_effects].sum(axis=1)), (900, 700))
    expected = sms.LassoPathRegressor().fit(X, y)
    monkeypatch.setattr("skmodelsel._criteria.scout.LOOKAHEAD", 20)
    assert_allclose(sms.LassoPathRegressor().fit(X, y).coef_, expected.coef_, atol=1e-9)


@pytest.mark.parametrize("least", [150, 280])
def test_the_scout_looks_past_min_features(least):
    X, y = sample(plain, (300, 400))
    early, late = (
        sms.LassoPathRegressor(min_features=least, early_stopping=flag).fit(X, y)
        for flag in (True, False)
    )
    assert_allclose(early.coef_, late.coef_, atol=1e-9)


def test_each_class_has_the_rows_to_itself():
    data = SimpleNamespace(X=np.empty((1000, 1)), n_responses=4)
    dof = np.array([0, 400, 800, 1200])
    rss = (1000 - dof / 4) ** 2 * [2, 1, 1.1, 1.12]  # the slack is 10.6%, then 11.3%
    path = SimpleNamespace(dof=dof.take, deviance=rss.take)
    found = _is_promising(
        SimpleNamespace(data=data, builder=LassoBuilder), path, np.arange(4)
    )
    assert found.tolist() == [False, True, True, False]
