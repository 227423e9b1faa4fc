"""Where a path starts: the fit of the intercept and the unpenalised columns alone.

If those rule out an outcome, as a rare level of a factor does, the best fit lies at
infinity. The columns to blame then get a weak normal prior. No others do, so data
without separation keep their exact fit.
"""

import numpy as np
from scipy.sparse import issparse

from skmodelsel._descent.newton import Newton
from skmodelsel._types import Array

# Two tolerances, in rows. From one to the other a fit that exists hardly moves, but a
# vanishing probability falls a thousandfold.
ROUGH, FINE, RUNAWAY = 1e-3, 1e-6, 1.0
CERTAIN = 1e-12
PRIOR = 2.5  # the deviation of a column's effect over its range (Gelman et al., 2008)


def fit_unpenalised(newton: Newton) -> tuple[Array, Array]:
    """Return the coefficients by score and column, and each column's ridge."""
    loss, vectors = newton.loss, newton.vectors
    null, (n_columns, n_rows) = loss.null_scores(), vectors.shape
    start = np.outer(null, np.arange(n_columns) == 0)[None]
    ridges, unit = np.zeros(n_columns), loss.unit() or 1.0
    if n_columns == 1:
        return start[0], ridges
    ranges = np.ptp(vectors.toarray() if issparse(vectors) else vectors, axis=1)
    units = n_rows / (unit * newton.sizes + 1e-290)

    def solve(start: Array, tolerance: float) -> Array:
        terms = np.array([[0 * ridges, ridges, units / tolerance]])
        return newton.solve(terms, start, start[0]).coefs

    while True:
        rough = solve(start, ROUGH)
        fine = solve(rough, FINE)
        [move] = fine - rough
        drifts = np.abs(move).max(axis=0) * ranges * (ridges == 0)
        # A row that is merely far out moves a lot, but it was certain already.
        curvatures = n_rows * loss.curvatures(newton.scores(rough[0])) / unit
        moves = np.abs(newton.scores(move)) * (curvatures > CERTAIN)
        if loss.is_squared or moves.max() < RUNAWAY or not drifts.any():
            return fine[0], ridges
        is_blamed = drifts > drifts.max() / 10
        ridges[is_blamed] = unit * (ranges[is_blamed] / PRIOR) ** 2 / n_rows
