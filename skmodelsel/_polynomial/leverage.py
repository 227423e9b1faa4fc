"""How freely each degree can swing between the data points."""

from functools import cache

import numpy as np
from scipy.special import roots_sh_legendre

from skmodelsel._jit import kernel_input
from skmodelsel._polynomial.basis import Basis, basis_blocks
from skmodelsel._polynomial.nested import NestedFits
from skmodelsel._polynomial.sample import Sample
from skmodelsel._polynomial.weights import relative_variance
from skmodelsel._types import Array

N_PROBES = 256

_quadrature = cache(roots_sh_legendre)


def mean_leverage(basis: Basis, fits: NestedFits, sample: Sample) -> Array:
    """Return the variance of the fit over that of the noise, for each rank.

    It is a mean over the range of x. At the data themselves it never passes one, but
    in the gaps of uneven x it can be 1e20.
    """
    if len(sample.columns) == 1:
        places, shares = _quadrature(len(basis[0]))  # exact for the squared basis
        low, high = sample.x_range
        probes = (low + (high - low) * places)[None]
    else:
        probes, shares = _between_rows(sample), np.full(N_PROBES, 1 / N_PROBES)
    shares = shares * sample.mean_weight / relative_variance(sample.noise, probes)
    gains = np.zeros(len(fits.kept) + 1)
    with np.errstate(over="ignore", invalid="ignore"):
        for rows, block in basis_blocks(basis, kernel_input(probes)):
            gains[1:] += np.square(fits.inverse.T @ block) @ shares[rows]
        leverage: Array = np.fmin(gains.cumsum(), 1e300)
    return leverage


def _between_rows(sample: Sample) -> Array:
    """Return points on lines between rows, whatever the rows' order or repeats.

    The corners of the box around correlated features are far from any real input.
    """
    random = np.random.RandomState(1)  # whose stream is frozen
    distinct = sample.columns[:, np.unique(sample.keys(), return_index=True)[1]]
    starts, stops = random.randint(distinct.shape[1], size=(2, N_PROBES))
    # The widest gaps lie next to the extremes.
    extremes = np.append(distinct.argmin(axis=1), distinct.argmax(axis=1))
    starts[::2] = random.choice(extremes, N_PROBES // 2)
    start, stop = distinct[:, starts], distinct[:, stops]
    probes: Array = start + random.uniform(size=N_PROBES) * (stop - start)
    return probes
