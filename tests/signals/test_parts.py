"""Small parts of the signal models, each against a known answer."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import softmax

from skmodelsel import SignalRegressor
from skmodelsel._data.target import read_values
from skmodelsel._data.training import TrainingSet
from skmodelsel._inspection.bands import draw_bands
from skmodelsel._signals.calibration import calibrate
from skmodelsel._signals.extrapolation import Line
from skmodelsel._signals.frames import place_samples, split_times
from skmodelsel._signals.overlaps import separate_overlaps
from skmodelsel._signals.passbands import passband
from skmodelsel._signals.recordings import from_array


def test_features_are_sought_for_the_signals_that_have_weight():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 6, 64)), rng.uniform(-1, 1, 300)
    X[:60, 0] += 3 * y[:60, None]
    X[60:, 1:] += 3 * y[60:, None, None]
    X[60:, 0] += 3 * rng.uniform(-1, 1, (240, 1))
    weights = np.where(np.arange(300) < 60, 1, 1e-6)
    model = SignalRegressor(max_features=1).fit(X, y, sample_weight=weights)
    assert model.describe_features()["channel"].tolist() == [0]
    assert model.score(X[:60], y[:60]) > 0.9


def test_no_fold_trains_on_a_window_that_overlaps_a_held_out_one_on_either_side():
    series = np.random.default_rng(0).normal(size=16 * 31)
    X = np.lib.stride_tricks.sliding_window_view(series, 32)[::16].copy()
    cv = [(np.r_[:10, 20:30], np.r_[10:20])]
    data = TrainingSet(X, read_values(np.arange(30.0)), None, cv, 0)
    [fold], _ = separate_overlaps(from_array(X), data)
    assert fold.train.tolist() == [*range(9), *range(21, 30)]


def test_fast_sampling_with_dates_keeps_its_period_and_its_gaps():
    kept = np.delete(np.arange(100), 40)
    index = pd.date_range("2024-01-01", periods=100, freq="100ns")[kept]
    signal, times = split_times(pd.Series(kept * 1.0, index))
    placed, period = place_samples(signal.to_numpy(), times, None, "Signal 0")
    np.testing.assert_allclose(period, 1e-7, rtol=1e-6)
    assert np.isnan(placed).nonzero()[0].tolist() == [40]


def test_the_line_beyond_the_range_follows_the_weights():
    x, signs = np.tile(np.linspace(-1, 1, 50), 2), np.repeat([1, -1], 50)
    weights = np.where(signs > 0, 2, 1e-6)
    line = Line.fit(x[:, None], np.array([[0.0], [1.0]]), 3 * signs * x, weights)
    np.testing.assert_allclose(line.slopes, [3], rtol=0.05)


def test_calibration_removes_a_bias_towards_one_class():
    codes = np.arange(3000) % 3
    noise = np.random.default_rng(0).normal(size=(3000, 3))
    scores = np.eye(3)[codes] + noise + [1, 0, 0]
    factor, shift = calibrate(scores, codes, np.ones(3000), np.log(np.ones(3) / 3))
    shares = softmax(factor * scores + shift, axis=1).mean(axis=0)
    np.testing.assert_allclose(shares, 1 / 3, atol=0.02)


def test_a_gap_in_a_smooth_signal_is_filled_from_the_nearer_side():
    ramp = np.linspace(0, 1, 200)
    X = ramp[None].copy()
    X[0, 90:110] = np.nan
    np.testing.assert_allclose(from_array(X).signal(0)[0], ramp, atol=0.005)


def test_a_band_leaves_out_a_tenth_of_the_power_above_it():
    # The spectrum undoes the fall of this average's gain, so the output is near white.
    edges = np.geomspace(1e-3, 0.5, 400)
    spectrum = np.array([edges, np.sin(np.pi * edges) ** 2])
    _, high = passband("level", 32, 1, spectrum)
    assert 0.43 < high < 0.47


def test_bars_of_different_kinds_are_stacked():
    features = {
        "name": np.array(["a", "b"]),
        "kind": np.array(["power", "rhythm"]),
        "other_channel": np.array([-1, -1]),
        "low_frequency": np.array([0.05, 0.05]),
        "high_frequency": np.array([0.1, 0.1]),
    }
    ax = Figure().subplots()
    draw_bands(ax, features, np.array([0.6, 0.4]), np.array([0.01, 0.5]))
    lower, upper = ax.containers
    np.testing.assert_allclose([bar.get_y() for bar in upper], lower.datavalues)
