import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from skmodelsel import (
    HaarPoolingTransformer,
    HaarWaveletTransformer,
    WaveletTransformer,
)

pytestmark = pytest.mark.parametrize(
    "kind", [HaarWaveletTransformer, WaveletTransformer, HaarPoolingTransformer]
)
SIGNALS = np.random.default_rng(0).integers(-99, 99, (4, 3, 37)).astype(float)
SIGNALS.flags.writeable = False


def test_channels_lie_side_by_side(kind):
    transformer = kind().set_output(transform="pandas")
    frame = transformer.fit_transform(SIGNALS)
    by_channel = [kind().fit_transform(SIGNALS[:, channel]) for channel in range(3)]
    assert_array_equal(frame, np.hstack(by_channel))
    table = pd.DataFrame(transformer.describe_features())
    assert list(table["name"]) == list(frame.columns)
    assert table["name"].is_unique
    assert all(
        re.fullmatch(rf"ch{row.channel}_\w+", row.name, re.ASCII)
        for row in table.itertuples()
    )
    if hasattr(transformer, "inverse_transform"):
        assert_allclose(transformer.inverse_transform(frame), SIGNALS, atol=1e-10)
        with pytest.raises(ValueError, match="columns"):
            transformer.inverse_transform(by_channel[0])


def test_containers(kind):
    X = SIGNALS[:, 0]
    expected = kind().fit_transform(X.copy())
    for other in (
        X,
        X.tolist(),
        X.astype(np.int8),
        np.asfortranarray(X),
        pd.DataFrame(X).astype("Int64"),
        pl.DataFrame(X),
    ):
        assert_array_equal(kind().fit_transform(other), expected)
    single = kind().fit_transform(X.astype(np.float32))
    assert single.dtype == np.float32
    assert_allclose(single, expected, atol=1e-4)


def test_rows_in_later_blocks(kind):
    X = np.random.default_rng(0).normal(size=(300, 1000))
    assert_array_equal(kind().fit_transform(X)[-2:], kind().fit_transform(X[-2:]))


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (SIGNALS[:, :, 1:], r"shape \(3, 36\)"),
        (SIGNALS[:, 1:], "2 features"),
        (SIGNALS[..., None], "must have shape"),
        (np.where(SIGNALS > 90, np.inf, SIGNALS), "infinity"),
    ],
)
def test_errors(kind, X, message):
    with pytest.raises(ValueError, match=message):
        kind().fit(SIGNALS).transform(X)


def test_channels_on_the_last_axis(kind):
    with pytest.raises(ValueError, match="swapaxes"):
        kind().fit(SIGNALS.swapaxes(1, 2))
    with pytest.warns(UserWarning, match="500 channels of 64 samples"):
        kind().fit(np.zeros((2, 500, 64)))
    assert kind().fit(np.zeros((2, 64, 32))).signal_shape_ == (64, 32)
