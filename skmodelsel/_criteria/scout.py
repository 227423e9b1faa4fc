"""How far the folds' paths are worth tracing.

A rise in held-out error proves nothing: it can fall again much later, as when only the
difference of two similar columns matters. So the path of all rows goes ahead, and shows
where a good model could still lie.
"""

from typing import cast

import numpy as np

from skmodelsel._criteria.bounds import SizeBounds
from skmodelsel._criteria.study import Study
from skmodelsel._descent.path import GridPath
from skmodelsel._paths.interface import Extent, Path
from skmodelsel._types import Array

# Paths no longer than this cost little, and on so few rows the estimate is too rough.
SHORT_PATH = 200
TALL = 10  # rows for each coefficient, at which no fit comes near to perfect
# With more features for each row, the estimate of the error is mostly noise.
MOST_DOF_PER_ROW = 0.8
# Nearer to a perfect fit, coefficients run off to infinity, and a likelihood gains far
# more from each than any criterion charges.
MOST_DOF_PER_EVENT = 0.5
# An estimate's relative standard error is the root of 2 / (n - df); this is about two.
SLACK = 3.0
# Features past twice the last promising size. A path costs the cube of its length, so
# on many thousands of rows the scout cannot go all the way.
LOOKAHEAD = 1000
# Promise that lasts for this share of the scout's way may last beyond its end.
NEARLY_ALL = 0.75


def scout(study: Study, bounds: SizeBounds) -> tuple[Extent, float]:
    """Return how far the scout went, and the last position that could be the best."""
    (n_rows, n_columns), n_responses = study.data.X.shape, study.data.n_responses
    whole, loss = (Extent(bounds.most), np.inf), study.builder.loss
    is_short = min(n_rows, n_columns) <= SHORT_PATH
    if not study.builder.is_exact:  # a fit slows as it nears a perfect one
        is_short = n_rows > TALL * n_columns * n_responses and is_short
    if study.builder.is_greedy or is_short:
        return whole
    most_dof = MOST_DOF_PER_ROW * n_rows
    if not loss.is_squared:
        most_dof = MOST_DOF_PER_EVENT * min(loss.n_informative(study.data), n_rows)
    longest = min(most_dof * n_responses, bounds.most)
    size, needed = 0.0, min(bounds.least + LOOKAHEAD, longest)
    while size < needed:
        size = needed
        extent = Extent(int(size) if size < n_columns else bounds.most)
        path = study.path(extent)
        knots = bounds._replace(most=extent.size).allow(path, path.knots)
        promising = knots[_is_promising(study, path, knots)]
        last = path.n_features(promising).max(initial=bounds.least)
        # Under a ridge, it takes more features to use up the degrees of freedom.
        dof, n_held = (
            path.dof(knots).max(initial=0),
            path.n_features(knots).max(initial=0),
        )
        if 0 < dof < NEARLY_ALL * min(most_dof, n_held):
            longest = min(max(longest, n_held * min(most_dof / dof, 2)), bounds.most)
        needed = min(2 * last + LOOKAHEAD, longest)
    farthest = path.dof(knots).max(initial=0)
    is_over = path.is_complete and farthest < most_dof * n_responses
    if not len(promising) or (
        not is_over and path.dof(promising).max() >= NEARLY_ALL * farthest
    ):
        return whole
    return extent, float(promising[-1])


def _is_promising(study: Study, path: Path, knots: Array) -> Array:
    """Mark the knots whose generalised cross-validation error is near the least."""
    data, loss, n_rows = study.data, study.builder.loss, study.data.X.shape[0]
    dof = np.minimum(path.dof(knots) / data.n_responses, MOST_DOF_PER_ROW * n_rows)
    if loss.is_squared:  # which needs no scores
        estimates = path.deviance(knots) / (n_rows - dof) ** 2
    else:
        scores = cast(GridPath, path).scores(data, knots)
        # A feature that enters for all classes at once is sure of one dof alone.
        estimates = 2 * np.fromiter(
            map(loss.of(data).left_out, scores, dof), np.float64
        )
    least = estimates.min(initial=np.inf)
    noise = least if loss.has_dispersion else 1.0
    noise *= 1 if study.builder.is_exact else 0.5  # where each alpha more costs much
    is_promising: Array = estimates <= least + noise * SLACK / np.sqrt(n_rows - dof)
    return is_promising
