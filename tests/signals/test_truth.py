"""What a model says that it reads is what it reads."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import skmodelsel as sms

LENGTH = 256
TIME = np.arange(LENGTH)


def tone(rng, frequency, n=1):
    return np.sin(2 * np.pi * (frequency * TIME + rng.random((n, 1))))


def throbbing(rng, X):
    return X[:, 3] * (1 + tone(rng, 0.04, len(X))) / np.sqrt(1.5)


# What becomes of channel 3; the channels, frequency and sample that features must hold.
CAUSES = {
    "tone": (lambda rng, X: X[:, 3] + 0.6 * tone(rng, 0.13, len(X)), {3}, 0.13, None),
    "bump": (lambda rng, X: X[:, 3] + 2 * (abs(TIME - 170) < 8), {3}, None, 170),
    "level": (lambda rng, X: X[:, 3] + 0.3, {3}, 0, None),
    "rhythm": (throbbing, {3}, 0.04, None),
    "relation": (lambda rng, X: 0.8 * X[:, 3] + 0.6 * X[:, 6], {3, 6}, None, None),
    "delay": (
        lambda rng, X: 0.8 * X[:, 3] + 0.6 * np.roll(X[:, 6], 1, 1),
        {3, 6},
        None,
        None,
    ),
}


@pytest.mark.parametrize("model", [sms.SignalClassifier(), sms.SignalRegressor()])
@pytest.mark.parametrize("cause", CAUSES)
def test_importance_falls_on_a_planted_cause(cause, model):
    plant, channels, frequency, sample = CAUSES[cause]
    rng, y = np.random.default_rng(0), np.arange(120) % 2
    X = rng.normal(size=(120, 8, LENGTH))
    X[y == 1, 3] = plant(rng, X[y == 1])
    table = pd.DataFrame(sms.describe_selection(model.fit(X, y)))
    is_true = table[["channel", "other_channel"]].isin({*channels, -1}).all(axis=1)
    assert table["importance"][is_true].sum() > 0.85
    best = table.loc[table["importance"].idxmax()]
    assert {best["channel"], best["other_channel"]} - {-1} == channels
    assert (
        frequency is None
        or best["low_frequency"] <= frequency <= best["high_frequency"]
    )
    assert sample is None or best["start"] <= sample < best["stop"]


def test_a_pair_is_found_among_many_channels():
    rng, y = np.random.default_rng(0), np.arange(80) % 2
    X = rng.normal(size=(80, 30, 64))
    X[y == 1, 25] = 0.6 * X[y == 1, 25] + 0.8 * X[y == 1, 11]
    table = sms.describe_selection(sms.SignalClassifier().fit(X, y))
    is_true = (table["channel"] == 11) & (table["other_channel"] == 25)
    assert table["importance"][is_true].sum() > 0.85
    table = pd.DataFrame(sms.SignalFeatures().fit(X).describe_features())
    assert (
        table.query("other_channel >= 0").groupby(["channel", "other_channel"]).ngroups
        == 120
    )


@pytest.fixture(scope="module")
def bank():
    X = np.random.default_rng(0).normal(size=(40, 2, LENGTH))
    features = sms.SignalFeatures().fit(X)
    return X, features, pd.DataFrame(features.describe_features())


@pytest.mark.parametrize("length", [100, 1500])
def test_every_kind_reads_its_span_and_nothing_else(length):
    rng = np.random.default_rng(0)
    X = lfilter([1], [1, -0.5], rng.normal(size=(1, 2, length)))
    features, moved = sms.SignalFeatures().fit(X), X.repeat(50, axis=0)
    table, times = (
        features.describe_features(),
        np.linspace(0, length - 1, 50, dtype=int),
    )
    moved[np.arange(50), 0, times] += rng.choice([-30, 30], 50)
    changes = np.abs(features.transform(moved) - features.transform(X)) > 1e-4
    is_inside = (table["start"] <= times[:, None]) & (times[:, None] < table["stop"])
    is_inside &= table["channel"] == 0
    strays = table["kind"][(changes & ~is_inside).any(axis=0)]
    # A spike coarsens the resolution, and so can break a near tie with a threshold.
    assert all(kind.startswith("above") for kind in strays)
    assert len(strays) < 0.003 * changes.shape[1]
    responds = pd.Series(changes.any(axis=0))[table["channel"] == 0]
    assert responds.groupby(table["kind"][table["channel"] == 0]).mean().min() > 0.7


def test_every_kind_answers_to_its_band_more_than_to_others(bank):
    X, features, table = bank
    rng, frequencies = np.random.default_rng(1), np.geomspace(0.002, 0.49, 60)
    is_envelope = table["kind"].isin(["rhythm", "tempo"]).to_numpy()
    plain = features.transform(X[:12])
    responses = np.zeros((len(frequencies), len(table)))
    for response, frequency in zip(responses, frequencies, strict=True):
        waves = np.stack([tone(rng, frequency, 12), tone(rng, frequency, 12)], axis=1)
        added, throbs = map(features.transform, (X[:12] + waves, X[:12] * (1 + waves)))
        response[:] = np.abs(np.where(is_envelope, throbs, added) - plain).mean(axis=0)
    responses[np.ix_(frequencies < 2 / LENGTH, is_envelope)] = (
        0  # only louder or softer
    )
    # A short signal blurs frequencies by a cycle or two.
    blur = 2 / (table["stop"] - table["start"]).to_numpy()
    low, high = table[["low_frequency", "high_frequency"]].to_numpy().T
    is_near = (low - blur <= frequencies[:, None]) & (
        frequencies[:, None] <= high + blur
    )
    is_judged = ((low <= frequencies[:, None]) & (frequencies[:, None] <= high)).any(0)
    inside, outside = (
        (responses * is_near).max(axis=0),
        (responses * ~is_near).max(axis=0),
    )
    is_true = pd.Series(inside >= outside)[is_judged]
    shares = is_true.groupby(table["kind"]).mean()
    assert shares.min() > 0.8, shares.nsmallest(3)


def test_a_steady_tone_has_no_rhythm(bank):
    _, features, table = bank
    rng, is_rhythm = np.random.default_rng(0), table["kind"] == "rhythm"
    steady = np.array([tone(rng, f, 2) for f in (0.11, 0.23, 0.34, 0.45)])
    throbs = features.transform(steady * (1 + 0.3 * tone(rng, 0.03)))[:, is_rhythm]
    assert (features.transform(steady)[:, is_rhythm].max(1) < throbs.max(1) - 15).all()
