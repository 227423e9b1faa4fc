"""Points that lie too far from the curve through the others."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from skmodelsel._types import Array

CHANCE = 0.05  # that sound data have any outlier
NEARLY = 4  # a point that leaves this many times the variance is not the one to blame


class Outlier(NamedTuple):
    """A point, with its externally studentised residual at some degree."""

    place: int
    residual: float
    degree: int


def find_outliers(
    terms: Array, y: Array, weights: Array, counts: Array, least: float
) -> list[Outlier]:
    """Test each point against the fit to all the terms, which are rows.

    A bad point can win a higher degree and hide behind it. So a lower degree counts too
    if, without that point, it fits better. `counts` are how often each point occurs,
    and `least` is the least variance to believe in.
    """
    roots, n = np.sqrt(weights * counts), counts.sum()
    basis = np.linalg.qr((terms * roots).T)[0].T
    residuals = roots * y - np.cumsum((basis @ (roots * y))[:, None] * basis, axis=0)
    kept = (1 - np.cumsum(basis**2, axis=0) / counts).clip(1e-12)
    dofs = n - np.arange(len(basis))[:, None] - 2
    rss = np.square(residuals).sum(axis=1, keepdims=True)
    gains = residuals**2 / counts / kept
    variances = ((rss - gains) / dofs.clip(1)).clip(least)
    values = np.sign(residuals) * np.sqrt(gains / variances)
    chances = 2 * n * len(basis) * stdtr(dofs.clip(1), -np.abs(values))
    is_better = variances * (dofs[-1] + 1) <= rss[-1] + least * (dofs[-1] + 1)
    is_out = (chances < CHANCE) & (dofs >= 1) & (kept > 1e-9) & is_better
    is_out &= variances <= NEARLY * variances.min(where=is_out, initial=np.inf)
    ranks = is_out.argmax(axis=0)
    return [
        Outlier(int(place), float(values[ranks[place], place]), int(ranks[place]))
        for place in is_out.any(axis=0).nonzero()[0]
    ]
