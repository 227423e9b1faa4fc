import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from skmodelsel import HaarPoolingTransformer, LassoPathSelector

STATISTICS = {
    "mean": np.mean,
    "std": np.std,
    "min": np.min,
    "max": np.max,
    "skew": lambda d: np.mean(d**3) / np.mean(d**2) ** 1.5,
    "flatness": lambda d: np.mean(d**2) / np.mean(d**4) ** 0.5,
}


@given(st.integers(2, 100))
def test_each_feature_is_what_its_description_says(length):
    signal = np.random.default_rng(length).normal(size=length)
    pooling = HaarPoolingTransformer()
    [features] = pooling.fit_transform([signal])
    table, expected = pooling.describe_features(), []
    for kind, level, start, stop in zip(
        *(table[c] for c in ("kind", "level", "start", "stop")), strict=True
    ):
        statistic, series = kind.split(" of ")
        haar = np.repeat([1, -1], 2 ** (level - 1)) / 2 ** (level / 2)
        values = signal[start:stop]
        for _ in range(1 if series == "details" else 2):
            values = np.correlate(values, haar)
        expected.append(STATISTICS[statistic](values))
    assert_allclose(features, expected, atol=1e-9)


def test_a_large_offset_costs_nothing():
    X = np.random.default_rng(0).integers(-999, 999, (2, 5000)) / 1024
    pooling = HaarPoolingTransformer().fit(X)
    assert_allclose(pooling.transform(X + 1e9), pooling.transform(X), rtol=1e-12)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_extreme_units(unit):
    X = np.random.default_rng(0).normal(size=(2, 50))
    pooling = HaarPoolingTransformer().fit(X)
    is_shape = np.array(
        ["skew" in name or "flat" in name for name in pooling.get_feature_names_out()]
    )
    assert_allclose(
        pooling.transform(unit * X) / np.where(is_shape, 1, unit), pooling.transform(X)
    )


def test_rounding_noise_has_no_shape():
    pooling = HaarPoolingTransformer()
    constant, ramp = pooling.fit_transform([np.full(99, 1e12), 7 + 0.1 * np.arange(99)])
    assert not constant.any()
    assert_allclose(
        ramp[["second" in kind for kind in pooling.describe_features()["kind"]]],
        0,
        atol=1e-11,
    )


def test_finds_shifted_events_that_raw_neighbours_miss():
    rng, y = np.random.default_rng(0), np.arange(240) % 2
    time = np.arange(200) - rng.uniform(20, 180, (240, 1))
    X = np.exp(-((time / np.where(y, 2, 4)[:, None]) ** 2)) + 0.05 * rng.normal(
        size=time.shape
    )
    pooled = make_pipeline(
        HaarPoolingTransformer(),
        StandardScaler(),
        LassoPathSelector("min"),
        KNeighborsClassifier(),
    )
    assert pooled.fit(X[:40], y[:40]).score(X[40:], y[40:]) > 0.95
    assert KNeighborsClassifier(1).fit(X[:40], y[:40]).score(X[40:], y[40:]) < 0.8


def test_an_outlier_stays_in_its_windows():
    X = np.tile(np.random.default_rng(0).normal(size=64), (2, 1))
    X[1, 0] = 1e20
    frame = HaarPoolingTransformer().set_output(transform="pandas").fit_transform(X)
    assert_allclose(*frame["d1_std_2of2"])


@pytest.mark.parametrize("offset", [0, 3, 1000])
def test_single_precision_rounding_has_no_shape(offset):
    ramps = offset + np.outer([0.3, 0.77, 2.1], np.arange(100.0))
    pool = HaarPoolingTransformer().fit_transform
    assert_allclose(pool(ramps.astype(np.float32)), pool(ramps), rtol=1e-3, atol=1e-2)
