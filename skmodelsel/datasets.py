"""The synthetic data of the two source texts."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_random_state, check_scalar

from skmodelsel._types import Array
from skmodelsel._validation import check_real

__all__ = ["make_noisy_sine", "make_noisy_waves"]


def make_noisy_waves(
    n_samples: int = 100,
    *,
    length: int = 1024,
    uniform_noise: float = 1.0,
    gaussian_noise: float = 0.05,
    triangle_amplitude: float = 0.6,
    random_state: Any = None,
) -> tuple[Array, Array]:
    """Make noisy sine and triangle waves, as in Libal's experiment.

    Each signal is ``f(t) + uniform_noise * U + gaussian_noise * Z`` on ``[0, 1)``,
    with U uniform on (-1, 1) and Z standard normal. The pattern f is one period of
    a unit sine (class 0) or of a triangle in phase with it (class 1).

    Parameters
    ----------
    n_samples : int, default=100
        Number of signals. The classes alternate.
    length : int, default=1024
        Samples in a signal.
    uniform_noise : float, default=1.0
        The paper's c, which it varies from 0.7 to 1.6.
    gaussian_noise : float, default=0.05
        Standard deviation of the normal noise.
    triangle_amplitude : float, default=0.6
        The paper gives none; 0.6 was chosen to fit its tables.
    random_state : int, RandomState or None, default=None
        Seed of the noise.

    Returns
    -------
    X : ndarray of shape (n_samples, length)
        The signals.
    y : ndarray of shape (n_samples,)
        Their classes.

    Examples
    --------
    >>> from skmodelsel.datasets import make_noisy_waves
    >>> X, y = make_noisy_waves(random_state=0)
    >>> X.shape, y[:4].tolist()
    ((100, 1024), [0, 1, 0, 1])
    """
    check_scalar(n_samples, "n_samples", Integral, min_val=1)
    check_scalar(length, "length", Integral, min_val=1)
    check_real(uniform_noise, "uniform_noise")
    check_real(gaussian_noise, "gaussian_noise")
    check_real(triangle_amplitude, "triangle_amplitude")
    random = check_random_state(random_state)
    t = np.arange(length) / length
    triangle = triangle_amplitude * np.interp(t, [0, 0.25, 0.75, 1], [0, 1, -1, 0])
    y = np.arange(n_samples) % 2
    X = np.array([np.sin(2 * np.pi * t), triangle])[y]
    X += uniform_noise * random.uniform(-1, 1, X.shape)
    X += gaussian_noise * random.standard_normal(X.shape)
    return X, y


def make_noisy_sine(
    n_samples: int = 10, *, noise: float = 0.3, random_state: Any = None
) -> tuple[Array, Array]:
    """Make evenly spaced, noisy points on one period of a sine.

    Parameters
    ----------
    n_samples : int, default=10
        Number of points on ``[0, 1]``.
    noise : float, default=0.3
        Standard deviation of the normal noise added to ``sin(2 pi x)``.
    random_state : int, RandomState or None, default=None
        Seed of the noise.

    Returns
    -------
    X : ndarray of shape (n_samples, 1)
        The x values.
    y : ndarray of shape (n_samples,)
        The noisy sine.

    Examples
    --------
    >>> from skmodelsel.datasets import make_noisy_sine
    >>> X, y = make_noisy_sine(5, noise=0)
    >>> y[:2].tolist()
    [0.0, 1.0]
    """
    check_scalar(n_samples, "n_samples", Integral, min_val=1)
    check_real(noise, "noise")
    x = np.linspace(0, 1, n_samples)
    errors = check_random_state(random_state).standard_normal(n_samples)
    return x[:, None], np.sin(2 * np.pi * x) + noise * errors
