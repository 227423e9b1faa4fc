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

    kept: Array  # the terms that are fitted: not aliased, nor an unwanted constant
    inverse: Array  # of their R factor, with a row of zeros for each other term
    effects: Array  # Q.T @ y; a fit on k terms uses the first k
    rss: Array  # indexed by k


def factorise(basis: Basis, sample: Sample) -> NestedFits:
    """Reduce the basis and y, a block of rows at a time, to one small triangle."""
    size = len(basis[0]) + 1
    triangle = np.zeros((size, size), order="F")
    panel = min(size, max(4, size // 16), 32)
    for rows, block in basis_blocks(basis, sample.columns, spare_rows=1):
        np.subtract(sample.y[rows], sample.y_origin, out=block[-1])
        if len(sample.weights):
            block *= np.sqrt(sample.weights[rows])
        triangle = dtpqrt(
            0, panel, triangle, block.T, overwrite_a=True, overwrite_b=True
        )[0]

    kept = np.arange(size - 1)
    tolerance = max(ALIASED, 30 * sample.x_epsilon) if len(sample.columns) > 1 else 0.0
    least = tolerance * np.sqrt(np.einsum("ij,ij->j", triangle, triangle))
    if not sample.has_intercept:
        kept, triangle = kept[1:], _without_column(triangle, 0)
    while (is_aliased := np.abs(triangle.diagonal()[:-1]) <= least[kept]).any():
        # One at a time, since an aliased term spoils the pivots after it.
        first = is_aliased.argmax()
        kept, triangle = np.delete(kept, first), _without_column(triangle, first)
    effects, inverse = triangle[:, -1], np.zeros((size - 1, len(kept)))
    if len(kept):
        inverse[kept] = dtrtri(triangle[:-1, :-1])[0]
    return NestedFits(kept, inverse, effects[:-1], (effects[::-1] ** 2).cumsum()[::-1])


def _without_column(triangle: Array, column: int) -> Array:
    identity = np.eye(len(triangle))
    _, smaller = qr_delete(identity, triangle, column, which="col", check_finite=False)
    return np.asarray(smaller[:-1])
