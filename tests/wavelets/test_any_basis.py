import numpy as np
import pytest
import pywt
from numpy.testing import assert_allclose, assert_array_equal

from skmodelsel import WaveletTransformer


@pytest.mark.parametrize("mode", pywt.Modes.modes)
@pytest.mark.parametrize("length", [255, 256])
def test_every_basis_equals_pywavelets_and_inverts(mode, length):
    X = np.random.default_rng(0).normal(size=(2, length))
    for wavelet in pywt.wavelist(kind="discrete"):
        transformer = WaveletTransformer(wavelet, mode=mode)
        coefficients = transformer.fit_transform(X)
        assert_array_equal(coefficients, np.hstack(pywt.wavedec(X, wavelet, mode)))
        assert len(transformer.get_feature_names_out()) == coefficients.shape[1]
        tolerance = 0.5 if wavelet == "dmey" else 1e-6  # dmey is an approximation
        assert_allclose(transformer.inverse_transform(coefficients), X, atol=tolerance)


@pytest.mark.parametrize("mode", pywt.Modes.modes)
@pytest.mark.parametrize("length", [128, 101, 98])
@pytest.mark.parametrize("wavelet", ["haar", "db2", "db3", "sym5"])
def test_spans_hold_the_filters_supports(wavelet, mode, length):
    transformer = WaveletTransformer(wavelet, level=3, mode=mode)
    energy = transformer.fit_transform(np.eye(length)) ** 2
    table, time = transformer.describe_features(), np.arange(length)[:, None]
    is_spanned = (table["start"] <= time) & (time < table["stop"])
    assert not energy[~is_spanned].any()
    inside = (table["start"] > 0) & (table["stop"] < length)
    assert_array_equal(energy[:, inside] != 0, is_spanned[:, inside])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"wavelet": "morl"}, "wavelist"),
        ({"wavelet": 4}, "wavelist"),
        ({"mode": "wrap"}, "mode"),
        ({"level": 4}, "maximum is 3"),
    ],
)
def test_errors(options, message):
    with pytest.raises(ValueError, match=message):
        WaveletTransformer(**options).fit(np.ones((2, 64)))
