import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from skmodelsel import SignalFeatures

RNG = np.random.default_rng(0)
RAGGED = [RNG.normal(size=(2, length)) for length in (40, 57, 31, 90)]
WEIGHTS = {
    "level": [1],
    "slope": [-1, 1],
    "bend": [0.5, -1, 0.5],
    "twist": np.array([-1, 3, -3, 1]) / 4,
}


def filtered(signal, shape, scale, words):
    weights = WEIGHTS.get(shape)
    if weights is None:  # the description spells the pattern out
        signs = re.search(r"\(([+-]+)\)", words)[1]
        weights = [(1 if sign == "+" else -1) / (len(signs) / 2) for sign in signs]
    width = scale // len(weights)
    padded = np.pad(signal, (scale // 2, (scale - 1) // 2), mode="edge")
    return np.correlate(padded, np.repeat(weights, width) / width)


@settings(max_examples=12)
@given(st.integers(2, 70))
def test_filter_features_are_what_their_descriptions_say(length):
    X = 3 + np.random.default_rng(length).normal(size=(3, length))
    features = SignalFeatures().fit(X)
    table = pd.DataFrame(features.describe_features()).assign(
        value=features.transform(X)[0]
    )
    assert table["name"].is_unique
    for row in table[table["scale"] > 0].itertuples():
        statistic, shape = row.kind.split(" of ")
        part, n_parts = map(int, (re.findall(r"_(\d)of(\d)", row.name) or ["11"])[0])
        part = slice((part - 1) * length // n_parts, part * length // n_parts)
        d = filtered(X[0], shape, row.scale, row.description)[part]
        around = d - X[0].mean() * (shape == "level")
        if statistic.startswith("above"):
            level = float(re.search(r"exceeds ([^;,]+)", row.description)[1])
            slack = 0.006 * abs(level) + 1e-5  # it is printed to three digits
            assert np.mean(d > level + slack) <= row.value <= np.mean(d > level - slack)
        elif statistic in ("peaks", "dips"):
            level = d.mean() + (2 if statistic == "peaks" else -2) * d.std()
            assert row.value == pytest.approx(
                np.sum(np.diff(1 * (d > level + 1e-6)) > 0) / length
            )
        elif np.abs(around).max() > 1e-5:
            expected = (
                {
                    "size": np.abs(around).mean(),
                    "skew": np.mean(around**3) / np.mean(around**2) ** 1.5,
                    "flatness": np.mean(around**2) / np.mean(around**4) ** 0.5,
                }.get(statistic)
                if statistic in ("size", "skew", "flatness")
                else getattr(np, statistic)(d)
            )
            assert row.value == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("length", [100, 1500])
def test_spans_hold_all_that_a_local_feature_reads(length):
    X = np.random.default_rng(0).normal(size=(1, length))
    features = SignalFeatures().fit(X)
    table, moved = features.describe_features(), np.tile(X, (20, 1))
    times = np.linspace(0, length - 1, 20).astype(int)
    moved[np.arange(20), times] += 1
    changes = np.abs(features.transform(moved) - features.transform(X)) > 1e-4
    is_outside = (times[:, None] < table["start"]) | (times[:, None] >= table["stop"])
    is_plain = np.char.startswith(table["kind"].astype(str), "m")  # mean, min and max
    assert not (changes & is_outside)[:, is_plain].any()


def test_bands_are_in_hertz():
    time = np.arange(2000) / 1000
    tone = np.sin(2 * np.pi * 123 * time)
    bursts = tone * (1 + np.sin(2 * np.pi * 7 * time))
    features = SignalFeatures(sampling_rate=1000).fit([tone, bursts])
    table = pd.DataFrame(features.describe_features())
    table["tone"], table["bursts"] = features.transform([tone, bursts])
    assert table["name"].is_unique
    for column, kind, hertz in [("tone", "power", 123), ("bursts", "rhythm", 7)]:
        best = table.loc[table[table["kind"] == kind][column].idxmax()]
        assert best["low_frequency"] < hertz < best["high_frequency"] < 1.1 * hertz
    holds = (table["low_frequency"] < 120) & (table["high_frequency"] > 126)
    assert_allclose(table[holds & (table["kind"] == "pitch")]["tone"], 0.123, rtol=1e-3)
    for shape in ("slope", "bowl", "ripple", "flutter"):
        rows = table[
            (table["kind"] == f"std of {shape}")
            & (table["stop_seconds"] - table["start_seconds"] > 1.9)
        ]
        assert holds[rows["tone"].idxmax()]


def test_every_way_to_hold_unequal_lengths():
    padded = np.full((4, 2, 95), np.nan)
    for row, signal in zip(padded, RAGGED, strict=True):
        row[:, : signal.shape[1]] = signal
    padded.flags.writeable = False
    features = SignalFeatures().fit(RAGGED)
    expected = features.transform(RAGGED)
    assert_array_equal(expected[:, -1], [40, 57, 31, 90])
    assert_allclose([features.transform([each])[0] for each in RAGGED], expected)
    for form in [
        padded,
        np.ma.array(np.nan_to_num(padded, nan=-9999), mask=np.isnan(padded)),
        [signal.tolist() for signal in RAGGED],
        [pd.DataFrame(signal.T) for signal in RAGGED],
        pd.Series(RAGGED),
        pd.DataFrame([[pd.Series(channel) for channel in each] for each in RAGGED]),
        pl.DataFrame({str(c): [each[c].tolist() for each in RAGGED] for c in (0, 1)}),
    ]:
        assert_array_equal(SignalFeatures().fit_transform(form), expected)


def test_gaps_are_bridged():
    X = np.cumsum(RNG.normal(size=(3, 60)), axis=1)
    X[0, 20:31], X[1, :5] = np.linspace(X[0, 20], X[0, 30], 11), X[1, 5]
    gappy, features = X.copy(), SignalFeatures().fit(X)
    gappy[0, 21:30] = gappy[1, :5] = np.nan
    assert_allclose(features.transform(gappy), features.transform(X), atol=1e-9)
    assert np.isnan(gappy).sum() == 14


@pytest.mark.parametrize(
    "signal", [np.zeros(50), np.full(9, 1e12), [5.0], np.arange(999)]
)
def test_odd_signals_give_finite_features(signal):
    features = SignalFeatures().fit([each[0] for each in RAGGED])
    assert np.isfinite(features.transform([signal])).all()


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([RAGGED[0], np.empty((2, 0))], "Signal 1 .* not be empty"),
        ([RAGGED[0], np.full((2, 9), np.nan)], "Signal 1 is all NaN"),
        ([RAGGED[0], np.full((2, 9), np.inf)], "infinity"),
        ([each.T for each in RAGGED], "transpose"),
        ([[[1, 2, 3], [1, 2]]], "channels of different lengths"),
        (np.zeros((4, 3, 50)), "3 channel.* fitted on 2"),
        (RAGGED[0], r"pass \[X\]"),
        (RAGGED[0][0], "Reshape your data"),
        (np.zeros((1, 2, 3, 4)), "must have shape"),
    ],
)
def test_errors_name_the_cure(X, message):
    with pytest.raises(ValueError, match=message):
        SignalFeatures().fit(RAGGED).transform(X)


@pytest.mark.parametrize("names", ["ab", ["a"], ["a", "a"]])
def test_channel_names_must_fit(names):
    with pytest.raises(ValueError, match="channel_names"):
        SignalFeatures(channel_names=names).fit(RAGGED)


def test_frames_name_their_channels_and_must_agree():
    frames = [pd.DataFrame(each.T, columns=["wrist", "ankle"]) for each in RAGGED]
    nested = pd.DataFrame({c: [each[c] for each in frames] for c in frames[0]})
    features = SignalFeatures().fit(frames)
    assert features.get_feature_names_out()[0] == "wrist_level1_mean"
    assert_array_equal(
        features.transform([nested.iloc[1]]), features.transform(nested)[1:2]
    )
    for swapped in ([each.iloc[:, ::-1] for each in frames], nested.iloc[:, ::-1]):
        with pytest.raises(ValueError, match="same order"):
            features.transform(swapped)
    gappy = frames[0].mask(frames[0] > 1)
    assert_array_equal(*features.transform([gappy, gappy.convert_dtypes()]))
