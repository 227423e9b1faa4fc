"""The whole Gram matrix, with the active columns swept out (Goodnight, 1979).

For active columns A and the rest N, the swept matrix is symmetric and holds::

    [A, A]  -inverse(gram[A, A])
    [A, N]  each other column in terms of the active ones
    [N, N]  the products of what the active ones leave of them

So an event needs one column of it and no solve. It changes the matrix by an outer
product, and a batch of those is applied at once, at the speed of a matrix product.
An inverse is less forgiving than a factor, so this serves well-conditioned paths only.
"""

import numpy as np
from scipy.linalg.blas import dsyrk

from skmodelsel._lasso.homotopy import WORST_CONDITION, Tableau
from skmodelsel._types import Array

# Updates that wait. More make the product quicker, and each event slower.
MAX_PENDING = 64


def sweep(gram: Array, active: Array, signs: Array) -> Tableau | None:
    """Sweep a Gram matrix in place, unless its active columns are nearly dependent."""
    rows, norms = gram[active], np.sqrt(gram.diagonal()[active])
    spreads, axes = np.linalg.eigh(rows[:, active] / np.outer(norms, norms))
    if spreads[0] * WORST_CONDITION < 1:
        return None
    root = (axes / np.sqrt(spreads)).T / norms  # of the inverse
    whitened = root @ rows
    _add_products(gram, whitened, -1.0)
    terms, inverse = root.T @ whitened, root.T @ root
    direction, slope = np.zeros(len(gram)), signs @ terms
    direction[active], slope[active] = inverse @ signs, signs
    terms[:, active] = -inverse
    gram[active], gram[:, active] = terms, terms.T
    pending = np.empty((MAX_PENDING, len(gram)))
    return Tableau(gram, pending, np.zeros(MAX_PENDING), direction, slope)


def apply_pending(tableau: Tableau) -> None:
    """Bring the matrix up to date."""
    for sign in (1.0, -1.0):
        rows = (sign * tableau.weights > 0).nonzero()[0]
        roots = np.sqrt(sign * tableau.weights[rows, None])
        _add_products(tableau.matrix, roots * tableau.pending[rows], -sign)
    tableau.weights[:] = 0.0


def _add_products(matrix: Array, rows: Array, sign: float) -> None:
    """Add ``sign * rows.T @ rows`` to the lower triangle of a C-ordered matrix."""
    if len(rows):
        matrix[:] = dsyrk(sign, rows.T, 1.0, matrix.T, overwrite_c=True).T
