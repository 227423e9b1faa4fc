"""Least squares at every degree, from one QR factorisation."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import qr_delete
from scipy.linalg.lapack import dtpqrt, dtrtri

from skmodelsel._polynomial.basis import Basis, basis_blocks
from skmodelsel._polynomial.sample import Sample
from skmodelsel._types import Array

# Relative distance from the earlier terms' span within which a term is aliased. With
# one feature none can be, thanks to the choice of nodes.
ALIASED = 1e-10


class NestedFits(NamedTuple):
    """The fits on the first k identifiable terms, for every k."""

    kept: Array  # the terms that are not aliased
    triangle: Array  # their R factor
    effects: Array  # Q.T @ y; a fit on k terms uses the first k
    rss: Array  # indexed by k


def factorise(basis: Basis, sample: Sample) -> NestedFits:
    """Reduce the basis and y, a block of rows at a time, to one small triangle."""
    size = len(basis[0]) + 1
    triangle = np.zeros((size, size), order="F")
    panel = min(size, max(4, size // 16), 32)
    for rows, block in basis_blocks(basis, sample.columns, spare_rows=1):
        np.subtract(sample.y[rows], sample.y_middle, out=block[-1])
        if len(sample.weights):
            block *= np.sqrt(sample.weights[rows])
        triangle = dtpqrt(
            0, panel, triangle, block.T, overwrite_a=True, overwrite_b=True
        )[0]

    kept = np.arange(size - 1)
    tolerance = max(ALIASED, 30 * sample.x_epsilon) if len(sample.columns) > 1 else 0.0
    least = tolerance * np.sqrt(np.einsum("ij,ij->j", triangle, triangle))
    while (is_aliased := np.abs(triangle.diagonal()[:-1]) <= least[kept]).any():
        # One at a time, since an aliased term spoils the pivots after it.
        first = is_aliased.argmax()
        kept = np.delete(kept, first)
        triangle = qr_delete(
            np.eye(len(triangle)), triangle, first, which="col", check_finite=False
        )[1][:-1]
    effects = triangle[:, -1]
    return NestedFits(
        kept, triangle[:-1, :-1], effects[:-1], (effects[::-1] ** 2).cumsum()[::-1]
    )


class Blend(NamedTuple):
    """One fit, or a weighted average of several, in the basis."""

    coef: Array
    spread: Array  # spread.T @ spread is the covariance of coef
    inverse: Array  # inverse @ inverse.T inverts the normal equations


def blend(
    fits: NestedFits, ranks: Array, shares: Array, variances: Array, n_terms: int
) -> Blend:
    """Average the fits of some ranks; the spread includes how they disagree."""
    rank = ranks[-1]
    inverse = np.zeros((n_terms, rank))
    inverse[fits.kept[:rank]] = dtrtri(fits.triangle[:rank, :rank])[0]
    is_used = np.arange(rank) < ranks[:, None]
    effects = fits.effects[:rank] * is_used
    mean = shares @ effects
    within = np.sqrt((shares * variances) @ is_used)[:, None] * inverse.T
    between = (np.sqrt(shares)[:, None] * (effects - mean)) @ inverse.T
    return Blend(inverse @ mean, np.concatenate([within, between]), inverse)
