"""Rows whose order matters warn, and rows that are merely sorted do not."""

import numpy as np
import pytest
from scipy.signal import lfilter
from sklearn.base import clone, is_classifier
from sklearn.model_selection import TimeSeriesSplit

import skmodelsel as sms

every_model = pytest.mark.parametrize(
    "model",
    [
        sms.LassoPathRegressor(),
        sms.LassoPathClassifier(),
        sms.LassoPathSelector(),
        sms.ForwardSelector(),
        sms.StabilitySelector(n_subsamples=20),
    ],
    ids=repr,
)


def fit(model, X, y, **options):
    y = y > np.median(y) if is_classifier(model) else y
    return clone(model).fit(X, y, **options)


def drifting(shape, memory=0.97):
    return lfilter([1], [1, -memory], np.random.default_rng(0).normal(size=shape), 0)


@every_model
@pytest.mark.parametrize(("p", "repeats"), [(10, 1), (10, 3), (300, 1)])
def test_unrelated_series(model, p, repeats):
    series = drifting((150, p + 1)).repeat(repeats, axis=0)
    with pytest.warns(UserWarning, match="TimeSeriesSplit"):
        fit(model, series[:, 1:], series[:, 0])


@pytest.mark.parametrize("criterion", ["cv", "bic"])
def test_the_cures_cure(criterion):
    series = drifting((200, 31), memory=1)
    X, y = series[:, 1:], series[:, 0]
    assert (
        sms.LassoPathRegressor(criterion, cv=TimeSeriesSplit()).fit(X, y).n_features_
        < 10
    )
    assert (
        sms.LassoPathRegressor(criterion)
        .fit(X, y, groups=np.arange(200) // 50)
        .n_features_
        < 10
    )


@every_model
def test_a_series_needs_both_kinds_of_memory(model):
    slow, fast = drifting((300, 9), 0.9), np.random.default_rng(1).normal(size=(300, 9))
    for X, noise in [(slow, fast), (fast, slow / 3)]:
        assert fit(model, X[:, 1:], 2 * X[:, 1] + noise[:, 0]).support_[0]


@every_model
@pytest.mark.parametrize("key", ["y", "-y", "column", "site"])
def test_sorted_rows_are_no_series(model, key):
    rng = np.random.default_rng(0)
    sites, X = (
        np.arange(300) % 6,
        rng.normal(size=(300, 1)) + rng.normal(0, 0.5, (300, 4)),
    )
    y = X.sum(axis=1) + 6 * np.sin(sites) + rng.normal(0, 5, 300)
    keys = {"y": y, "-y": -y, "column": X[:, 0], "site": sites}
    order, X = keys[key].argsort(), np.c_[X, np.eye(6)[sites]]
    assert fit(model, X[order], y[order]).support_[4:].any()


@pytest.mark.parametrize("runs", [[2, 0, 1], [0, 1, 0, 1, 0, 2]])
def test_rows_sorted_by_class_are_no_series(runs):
    y = np.repeat(runs, 180 // len(runs))
    X = np.random.default_rng(0).normal(size=(180, 5)) + 4 * np.eye(5)[y]
    assert sms.LassoPathSelector().fit(X, y).support_[:3].all()
