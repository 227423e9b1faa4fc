"""Penalty factors, by a change of columns that leaves a plain lasso.

Dividing a column by its factor multiplies its penalty by that. Unpenalised columns are
fitted by least squares at every alpha, which is to project them out of y and the rest.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from skmodelsel._data.design import Design
from skmodelsel._lasso.path import LassoPath
from skmodelsel._types import Array

# Relative distance from the unpenalised columns' span within which a column is in it,
# and within which taking the span out of it cancels digits.
IN_SPAN, NEAR_SPAN = 1e-11, 1e-2


class Reduction(NamedTuple):
    """What is needed to undo the change."""

    stretch: Array  # what each column was multiplied by
    free: Array  # the unpenalised columns
    basis: Array  # orthonormal rows with their span
    solver: Array  # from coordinates in the basis to their coefficients
    loadings: Array  # the coordinates that were taken from each column

    def residual(self, y: Array) -> Array:
        """Return what the unpenalised columns leave of y."""
        residual: Array = y - self.basis @ y @ self.basis
        return residual * float(np.abs(residual).max() > 1e-14 * np.abs(y).max())

    def restore(self, path: LassoPath, y: Array) -> LassoPath:
        """Turn the plain lasso's path into that of the original columns."""
        left = (self.basis @ y)[:, None] - self.loadings[:, path.features] @ path.values
        values = np.vstack(
            [path.values * self.stretch[path.features, None], self.solver @ left]
        )
        features = np.append(path.features, self.free)
        order = features.argsort()
        return replace(path, features=features[order], values=values[order])


def reduce_to_plain(design: Design, factors: Array) -> Reduction:
    """Change a design in place, so that the plain lasso solves it for these factors."""
    free = (factors == 0).nonzero()[0]
    vectors = design.vectors(free)
    units = np.abs(vectors).max(axis=1, keepdims=True, initial=0.0)
    units[units == 0] = np.inf  # a constant column, as a rare flag is in some folds
    mixes, sizes, basis = np.linalg.svd(vectors / units, full_matrices=False)
    is_kept = sizes > 1e-12 * sizes.max(initial=0.0)
    solver, basis = mixes[:, is_kept] / sizes[is_kept] / units, basis[is_kept]

    stretch = np.divide(1.0, factors, out=np.zeros(len(factors)), where=factors > 0)
    design.scale_columns(stretch)
    loadings = design.products(basis)
    if len(basis):
        before = design.squares()
        design.subtract(basis.T, loadings)
        design.make_explicit((design.squares() < NEAR_SPAN**2 * before).nonzero()[0])
        design.scale_columns(1.0 * (design.squares() > IN_SPAN**2 * before))
    return Reduction(stretch, free, basis, solver, loadings)
