"""Predicting past the range of the training signals, where squashed features stall."""

from typing import NamedTuple

import numpy as np
from sklearn.linear_model import RidgeCV

from skmodelsel._types import Array

FARTHEST = 10  # knees from the median; past that, a training value is wild
TRIMMED = 0.02
RIDGES = np.geomspace(1e-4, 1, 9)  # for each row
# One wild feature is an artefact. None counts as over twice as far out as this share
# of the line's weight is.
QUORUM = 0.25


class Line(NamedTuple):
    """A linear fit to the raw features, for their excess over the training range.

    It is stored as a plain tuple.
    """

    low: Array
    high: Array
    scale: Array
    slopes: Array  # for each unit of that scale

    @classmethod
    def fit(cls, values: Array, squashing: Array, y: Array, weights: Array) -> "Line":
        """Fit features in which NaN is absent."""
        median, knee = squashing[:2]
        values = np.where(np.isnan(values), median, values)
        low = np.maximum(values.min(axis=0), median - FARTHEST * knee)
        high = np.minimum(values.max(axis=0), median + FARTHEST * knee)
        ends = np.quantile(values, [TRIMMED, 1 - TRIMMED], axis=0, method="nearest")
        tame = (values.clip(*ends) - median) / knee
        ridge = RidgeCV(RIDGES * len(y)).fit(tame, y / y.std(), weights)
        return cls(low, high, knee, ridge.coef_ * y.std())

    def split(self, values: Array) -> tuple[Array, Array]:
        """Return features held within the range, and what each one's excess adds."""
        held = values.clip(self.low, self.high)
        excess = np.nan_to_num((values - held) / self.scale)
        sizes, weights = np.abs(excess), np.abs(self.slopes)
        order = np.argsort(-sizes, axis=1)
        quorum = (weights[order].cumsum(axis=1) >= QUORUM * weights.sum()).argmax(
            axis=1
        )
        rows = np.arange(len(values))
        limit = 2 * sizes[rows, order[rows, quorum], None]
        return held, self.slopes * excess.clip(-limit, limit)
