import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import sawtooth

from skmodelsel.datasets import make_noisy_sine, make_noisy_waves


def test_waves():
    clean, y = make_noisy_waves(uniform_noise=0, gaussian_noise=0)
    phase = 2 * np.pi * np.arange(1024) / 1024
    assert_array_equal(np.bincount(y), [50, 50])
    assert_allclose(
        clean[:2], [np.sin(phase), 0.6 * sawtooth(phase + np.pi / 2, 0.5)], atol=1e-14
    )
    noisy, _ = make_noisy_waves(uniform_noise=1.3, random_state=0)
    assert_allclose(np.var(noisy - clean), 1.3**2 / 3 + 0.05**2, rtol=0.01)


def test_sine():
    X, y = make_noisy_sine(10_000, random_state=0)
    assert_allclose(np.std(y - np.sin(2 * np.pi * X[:, 0])), 0.3, rtol=0.02)
