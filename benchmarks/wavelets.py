"""The three transformers beside PyWavelets and MiniRocket."""

import numpy as np
import pywt
from aeon.transformations.collection.convolution_based import MiniRocket
from sklearn.utils import check_array

from benchmarks.timing import Peer, race, race_header
from skmodelsel import (
    HaarPoolingTransformer,
    HaarWaveletTransformer,
    WaveletTransformer,
)


def run(args):
    race_header("Wavelet features")
    rng = np.random.default_rng(0)
    tiny, small, large = (
        rng.standard_normal(shape) for shape in [(1, 128), (100, 1024), (5000, 4096)]
    )
    for X in (tiny, small, large):
        for level in (1, None):
            _race_haar(X, level)
    _race_haar(large.astype(np.float32), None)
    _race_any_basis(large)
    for shape in [(1, 150), (1000, 150), (50, 10_000)]:
        _race_pooling(rng.standard_normal((max(shape[0], 10), shape[1])), shape[0])


def _agree(ours, theirs):
    return np.allclose(ours, theirs, atol=1e-4 if ours.dtype == np.float32 else 1e-12)


def _race_haar(X, level):
    haar = HaarWaveletTransformer(level).fit(X)
    coefficients, cuts = haar.transform(X), haar.band_sizes_.cumsum()[:-1]
    case = f"{len(X)} x {X.shape[1]}, {haar.level_} level{'s' * (level is None)}"
    case += ", float32" * (X.dtype == np.float32)

    def forward():
        return np.concatenate(pywt.wavedec(check_array(X), "haar", level=level), axis=1)

    def inverse():
        return pywt.waverec(np.split(check_array(coefficients), cuts, axis=1), "haar")

    race(
        f"Haar, {case}", lambda: haar.transform(X), Peer("PyWavelets", forward, _agree)
    )
    race(
        f"inverse, {case}",
        lambda: haar.inverse_transform(coefficients),
        Peer("PyWavelets", inverse, _agree),
    )


def _race_any_basis(X):
    db4 = WaveletTransformer().fit(X)
    coefficients, bands = db4.transform(X), pywt.wavedec(X, "db4", "periodization")
    case = f"{len(X)} x {X.shape[1]}"
    race(
        f"db4, {case}",
        lambda: db4.transform(X),
        Peer(
            "bare PyWavelets",
            lambda: pywt.wavedec(X, "db4", "periodization"),
            lambda ours, theirs: _agree(ours, np.hstack(theirs)),
        ),
    )
    race(
        f"db4 inverse, {case}",
        lambda: db4.inverse_transform(coefficients),
        Peer(
            "bare PyWavelets",
            lambda: pywt.waverec(bands, "db4", "periodization"),
            _agree,
        ),
    )


def _race_pooling(X, n_rows):
    pooling, rocket = HaarPoolingTransformer().fit(X), MiniRocket().fit(X[:, None])
    X = X[:n_rows]
    race(
        f"pooling, {n_rows} x {X.shape[1]}",
        lambda: pooling.transform(X),
        Peer("MiniRocket", lambda: rocket.transform(X[:, None])),
    )
