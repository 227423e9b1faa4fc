import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import zscore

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
    margins, block = (scale // 2, (scale - 1) // 2), min(width, scale // 2) or 1
    padded = np.pad(signal, margins, mode="mean", stat_length=block)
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
        elif statistic in ("whenhigh", "whenlow"):
            energy = (around if statistic == "whenhigh" else -around).clip(0) ** 2
            if energy.sum() > 1e-6:
                expected = np.average(np.arange(length) + 0.5, weights=energy) / length
                assert row.value == pytest.approx(expected)
        elif statistic in ("peaks", "dips", "cycles"):
            level = d.mean() + {"peaks": 2, "dips": -2}.get(statistic, 0) * d.std()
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


def test_pair_features_are_what_their_descriptions_say():
    X = RNG.normal(size=(3, 3, 48)).cumsum(axis=2)
    features = SignalFeatures().fit(X)
    table = pd.DataFrame(features.describe_features())
    table["value"] = features.transform(X)[0]
    pairs = table[table["other_channel"] >= 0]
    assert len(pairs.groupby(["channel", "other_channel"])) == 3
    for row in pairs[pairs["scale"] <= 8].itertuples():
        weights = np.repeat([-1, 1], row.scale // 2) if row.scale > 1 else [1]
        a, b = (
            zscore(np.correlate(X[0, channel, row.start : row.stop], weights))
            for channel in (row.channel, row.other_channel)
        )
        lag = max(row.scale // 4, 1)
        lead = a[:-lag] @ b[lag:] - a[lag:] @ b[:-lag]
        expected = lead if row.kind.startswith("lead") else a @ b
        assert row.value == pytest.approx(expected / len(a), abs=1e-5)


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


def test_statistics_leave_gaps_out():
    X = 5 + RNG.normal(size=(20, 2, 400))
    features, gappy = SignalFeatures().fit(X), X[:1].copy()
    gappy[0, 0, 100:220] = np.nan
    names = features.get_feature_names_out()
    whole, found = (pd.Series(features.transform(x)[0], names) for x in (X, gappy))
    for statistic in ("mean", "std", "min", "max"):
        expected = getattr(np, f"nan{statistic}")(gappy[0, 0])
        assert found[f"ch0_level1_{statistic}"] == pytest.approx(expected)
    pair = pd.DataFrame(gappy[0].T).corr().iloc[0, 1]
    assert found["ch0_ch1_level1_correlation"] == pytest.approx(pair)
    assert found["ch0_power_127.5to200"] == pytest.approx(
        whole["ch0_power_127.5to200"], abs=1
    )
    assert found["ch0_level1_std_2of4"] == pytest.approx(1, abs=0.1)  # wholly hidden
    assert_array_equal(found.filter(regex="^ch1"), whole.filter(regex="^ch1"))
    assert np.isnan(gappy).sum() == 120


TIMES = np.delete(np.arange(90), [4, 30, 31, 32, 70])
CLOCKS = [
    TIMES / 50,
    TIMES / 50 + RNG.uniform(-0.001, 0.001, len(TIMES)),
    pd.to_timedelta(TIMES, "ms"),
    pd.Timestamp("2020-01-01") + pd.to_timedelta(20 * TIMES, "us"),
]


@pytest.mark.parametrize("index", CLOCKS)
def test_times_place_the_samples(index):
    features, gappy = SignalFeatures().fit(RAGGED), np.full((2, 90), np.nan)
    gappy[:, TIMES] = RAGGED[3][:, TIMES]
    frame = pd.DataFrame(gappy.T[TIMES], index, ["a", "b"])
    forms = [frame, frame[::-1]]
    if frame.index.dtype.kind != "f":
        forms += [frame.reset_index(), pl.from_pandas(frame.reset_index())]
    assert_array_equal(
        features.transform(forms), features.transform([gappy] * len(forms))
    )


def test_a_slow_channel_keeps_its_frequency():
    times = np.arange(400) / 100
    fast = pd.Series(RNG.normal(size=400), times)
    slow = pd.Series(np.sin(2 * np.pi * 3 * times), times)[::4]
    joined = [pd.concat({"fast": fast, "slow": slow}, axis=1)] * 3
    features = SignalFeatures(sampling_rate=100).fit(joined)
    table = pd.DataFrame(features.describe_features())
    table["value"] = features.transform(joined)[0]
    best = table.query("channel == 1 and kind == 'power'").nlargest(1, "value").iloc[0]
    assert best["low_frequency"] < 3 < best["high_frequency"] < 4
    padded = np.array([fast, np.r_[slow, np.full(300, np.nan)]])
    with pytest.raises(ValueError, match="different rates, resample"):
        SignalFeatures().fit([padded] * 3)


def test_a_scalar_cell_is_a_constant_channel():
    ages = [30, 41, 52, 63]
    frame = pd.DataFrame({"ecg": [each[0] for each in RAGGED], "age": ages})
    features = SignalFeatures().set_output(transform="pandas").fit_transform(frame)
    assert_allclose(features["age_level1_mean"], ages)


def test_a_long_table_is_refused_with_a_cure_that_works():
    X = pd.concat({row: pd.DataFrame(each.T) for row, each in enumerate(RAGGED)})
    with pytest.raises(ValueError, match="MultiIndex") as caught:
        SignalFeatures().fit(X)
    cured = eval(re.search(r"\[f\..*?\]", str(caught.value))[0])
    assert_array_equal(*map(SignalFeatures().fit_transform, (cured, RAGGED)))


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (pd.DataFrame(RAGGED[0]).add_prefix("t").assign(age=3), "'age'.* as samples"),
        (
            [
                [each[0], 99 * row + np.arange(each.shape[1])]
                for row, each in enumerate(RAGGED)
            ],
            "like a clock",
        ),
        (
            [
                pd.Series(each[0], np.arange(each.shape[1]) / (1 + row // 3))
                for row, each in enumerate(RAGGED)
            ],
            "signal 3 .* one rate",
        ),
    ],
)
def test_what_is_unlikely_to_be_a_signal_warns(X, message):
    with pytest.warns(UserWarning, match=message):
        SignalFeatures().fit(X)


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
