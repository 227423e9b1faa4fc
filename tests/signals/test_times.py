"""Timestamps as loggers really write them, and rows as people really pass them."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import skmodelsel as sms

RNG = np.random.default_rng(0)
SAMPLES, TIMES = RNG.normal(size=(2, 200)), np.arange(200) / 50


def frame(values, seconds, columns="ab"):
    index = pd.Timestamp("2024", tz="CET") + pd.to_timedelta(seconds, unit="s")
    return pd.DataFrame(np.atleast_2d(values).T, index, list(columns))


def assert_read_as(signal, expected, rate=50):
    features = sms.SignalFeatures(sampling_rate=rate).fit([signal])
    assert features.signal_shape_ == expected.shape
    assert_allclose(features.transform([signal]), features.transform([expected]))


@pytest.mark.parametrize("rate", [50, None])
@pytest.mark.parametrize("size", [2, 10])
def test_packets_are_evenly_spaced(size, rate):
    place = np.arange(200) % size
    assert_read_as(frame(SAMPLES, TIMES - place * 0.019), SAMPLES, rate)


def test_a_coarse_clock_leaves_no_gaps():
    assert_read_as(frame(SAMPLES, TIMES // 0.0156 * 0.0156), SAMPLES)


def test_rows_sent_twice_count_once():
    rows = np.sort(np.r_[:200, 0:200:5])
    assert_read_as(frame(SAMPLES[:, rows], TIMES[rows]), SAMPLES)


@pytest.mark.parametrize(("step", "delay"), [(1, 0.007), (5, 0.007), (5, 0.01)])
def test_channels_go_on_the_grid_of_the_fastest(step, delay):
    other = frame(SAMPLES[1, ::step], TIMES[::step] + delay, "b")
    joined = pd.concat([frame(SAMPLES[0], TIMES, "a"), other], axis=1, sort=True)
    expected = np.where(
        [[True], [False]] | (np.arange(200) % step == 0), SAMPLES, np.nan
    )
    assert_read_as(joined, expected)


def test_the_last_level_of_an_index_places_samples():
    rows = np.r_[:50, 52:200]
    expected = np.where(np.isin(np.arange(200), rows), SAMPLES, np.nan)
    assert_read_as(pd.concat({"id": frame(SAMPLES[:, rows], TIMES[rows])}), expected)


def test_a_rate_that_the_times_contradict():
    with pytest.warns(UserWarning, match="times show 25 samples a second"):
        sms.SignalFeatures(sampling_rate=50).fit([frame(SAMPLES, 2 * TIMES)])


@pytest.mark.parametrize("change", [np.round, lambda w: np.float32(w - w.mean())])
def test_coarse_or_centred_windows_do_not_vouch_for_each_other(change):
    long = lfilter([1], [1, -0.9], np.random.default_rng(1).normal(size=(16, 600)))
    X = [change(each[i : i + 128]) for each in long for i in range(0, 472, 16)]
    with pytest.warns(UserWarning, match="On held-out signals"):
        sms.SignalClassifier().fit(X, np.arange(480) // 30 % 2)


def test_a_few_faulty_signals_are_no_precedent():
    y = np.arange(300) % 2
    X = np.random.default_rng(2).normal(y[:, None], 1, (300, 64))
    X[:3] *= 1000
    assert sms.SignalClassifier().fit(X, y).typicality(np.zeros((1, 64))) < 0.01


def test_explaining_a_row_of_sequences():
    y = np.arange(40) % 2
    X = np.random.default_rng(3).normal(y[:, None], 1, (2, 40, 32))
    table = pd.DataFrame({"a": list(X[0]), "b": list(X[1])})
    model = sms.SignalClassifier().fit(table, y)
    expected = model.explain(X[:, 0])["contribution"]
    for row in (table.iloc[0], table.iloc[[0]]):
        assert_allclose(model.explain(row)["contribution"], expected)
    with pytest.raises(ValueError, match="same order"):
        model.explain(table[["b", "a"]].iloc[0])


def test_one_wild_sample_does_not_flatten_the_plot():
    y = np.arange(80) % 2
    X = np.random.default_rng(4).normal(y[:, None], 1, (80, 32))
    X[0, 5] = -9999
    model = sms.SignalClassifier().fit(X, y)
    ax = Figure().subplots()
    display = sms.TimeScaleDisplay.from_estimator(model, X, y, view="time", ax=ax)
    assert np.abs(display.means["0"]).max() < 1


def test_channels_with_their_own_times_are_refused():
    a, b = (frame(SAMPLES[0, :50], np.delete(TIMES[:51], i), "a")["a"] for i in (2, 9))
    with pytest.raises(ValueError, match=r"different times.*concat"):
        sms.SignalFeatures().fit([[a, b]])
