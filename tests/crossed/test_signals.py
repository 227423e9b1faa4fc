"""The traits of real recordings, on every estimator that reads them."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.pipeline import make_pipeline

import skmodelsel as sms

N, N_NEW, LENGTH = 120, 200, 96
MODELS = {
    "classifier": sms.SignalClassifier(),
    "regressor": sms.SignalRegressor(),
    "features": make_pipeline(
        sms.SignalFeatures(), sms.LassoPathRegressor(max_features=25)
    ),
}


def with_noise_channels(rng, X):
    return np.hstack([X, rng.normal(size=(len(X), 12, LENGTH))])


def with_gaps(rng, X):
    starts = rng.integers(0, 3 * LENGTH, (len(X), 2, 1))
    return np.where(abs(np.arange(LENGTH) - starts) < 7, np.nan, X)


def with_dropped_samples(rng, X):
    frames = [pd.DataFrame(each.T, np.arange(LENGTH) / 50) for each in X]
    return [frame[rng.random(LENGTH) > 0.05] for frame in frames]


def with_a_slow_channel(rng, X):
    X[:, 1, np.arange(LENGTH) % 2 == 1] = np.nan
    return X


def with_a_spike(rng, X):
    X[3, 0, 50] = 1e4
    return X


TRAITS = {
    "plain": lambda rng, X: X,
    "units and offsets": lambda rng, X: X * [[1e-6], [3e3]] + [[1e-3], [-5e6]],
    "whole numbers": lambda rng, X: (20 * X).astype(np.int16),
    "channels of noise": with_noise_channels,
    "a dead channel": lambda rng, X: np.hstack([X, 0 * X[:, :1]]),
    "a copied channel": lambda rng, X: np.hstack([X, -2 * X[:, :1]]),
    "a drift": lambda rng, X: (
        X + rng.normal(size=(len(X), 2, 1)) * np.arange(LENGTH) / 50
    ),
    "unequal lengths": lambda rng, X: [x[:, : rng.integers(80, LENGTH)] for x in X],
    "gaps": with_gaps,
    "dropped samples": with_dropped_samples,
    "a slow channel": with_a_slow_channel,
    "a wild sample": with_a_spike,
    "a scalar column": lambda rng, X: [[*x, rng.integers(20, 80)] for x in X],
}


@cache
def drawn(trait):
    """The size of a tone in each of two channels, out of step, gives y."""
    rng = np.random.default_rng(0)
    sizes = rng.uniform(0.5, 3, (N + N_NEW, 2, 1))
    cycles = np.arange(LENGTH) * np.array([[0.12], [0.05]]) + rng.random(sizes.shape)
    X = rng.normal(sizes * np.sin(2 * np.pi * cycles), 0.7)
    return TRAITS[trait](rng, X), sizes.sum(axis=(1, 2))


def score(name, trait):
    (X, y), model = drawn(trait), clone(MODELS[name])
    y = y > 3.5 if is_classifier(model) else y
    return model.fit(X[:N], y[:N]).score(X[N:], y[N:]), model


plain_score = cache(lambda name: score(name, "plain")[0])


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("trait", TRAITS)
def test_about_as_good_as_on_plain_signals(name, trait):
    found, model = score(name, trait)
    assert found > max(plain_score(name) - 0.06, 0.75)
    if hasattr(model, "typicality"):
        assert np.mean(model.typicality(drawn(trait)[0][N:]) < 0.01) < 0.07


@pytest.mark.parametrize("name", ["classifier", "regressor"])
@pytest.mark.parametrize(
    ("constant", "value", "loss"),
    [
        ("selection.MAX_ROWS", 80, 0.06),
        ("search.SEARCHES_AT_ONCE", 2, 1e-9),
        ("search.BEST_PER_CHANNEL", 10**6, 0.03),
        ("candidates.CELLS_PER_BLOCK", 2**16, 1e-9),
        ("bank.SAMPLES_PER_TASK", 2**12, 1e-9),
        ("heads.MAX_LANDMARKS", 80, 0.02),
    ],
)
def test_both_sides_of_a_size_agree(name, constant, value, loss, monkeypatch):
    expected = plain_score(name)
    monkeypatch.setattr(f"skmodelsel._signals.{constant}", value)
    assert score(name, "plain")[0] == pytest.approx(expected, abs=loss)
