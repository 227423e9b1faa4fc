import numpy as np
import pytest
import pywt
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from skmodelsel import HaarWaveletTransformer


@pytest.mark.parametrize(("length", "level"), [(2, 1), (64, None), (96, 5), (150, 1)])
def test_equals_pywavelets(length, level):
    X = np.random.default_rng(0).normal(size=(5, length))
    expected = np.hstack(pywt.wavedec(X, "haar", level=level))
    assert_allclose(
        HaarWaveletTransformer(level).fit_transform(X), expected, atol=1e-14
    )


@given(st.integers(1, 140), st.integers(1, 8))
def test_orthonormal_and_described_at_any_length(length, level):
    haar = HaarWaveletTransformer(level if 2 ** (level - 1) < length else None)
    basis = haar.fit_transform(np.eye(length))
    assert_allclose(basis @ basis.T, np.eye(length), atol=1e-14)
    assert_allclose(haar.inverse_transform(np.eye(length)), basis.T, atol=1e-14)
    table, time = haar.describe_features(), np.arange(length)[:, None]
    assert_array_equal(basis != 0, (table["start"] <= time) & (time < table["stop"]))
    assert_allclose(basis.sum(axis=0)[table["kind"] == "detail"], 0, atol=1e-13)


@pytest.mark.parametrize("length", [1, 7, 8])
def test_every_position_is_checked_for_nan(length):
    haar = HaarWaveletTransformer().fit(np.ones((1, length)))
    for row in np.where(np.eye(length), np.nan, 1):
        for method in (haar.transform, haar.inverse_transform):
            with pytest.raises(ValueError, match="NaN"):
                method([row])


def test_too_deep():
    with pytest.raises(ValueError, match="the maximum is 8"):
        HaarWaveletTransformer(9).fit(np.ones((2, 150)))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_centred_signals_have_exactly_no_mean(dtype):
    X = np.random.default_rng(0).normal(5, 1, (50, 150))
    centred = (X - X.mean(axis=1, keepdims=True)).astype(dtype)
    assert not HaarWaveletTransformer().fit_transform(centred)[:, 0].any()
