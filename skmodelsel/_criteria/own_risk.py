"""The risk of the path's own predictions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from skmodelsel._criteria.scoring import Scoring
from skmodelsel._data.folds import Fold
from skmodelsel._data.training import TrainingSet
from skmodelsel._paths.interface import Path
from skmodelsel._types import Array


@dataclass(frozen=True)
class OwnRisk:
    """By default, the share misclassified, or the squared error over y's variance."""

    data: TrainingSet
    scoring: Scoring
    is_least_squares: bool
    least_size = 0

    @property
    def is_nonnegative(self) -> bool:
        """Whether the score is known to be bounded."""
        return self.scoring.scorer is None or self.scoring.is_bounded(None)

    @property
    def is_squared_error(self) -> bool:
        """Whether the risk is the one that the path itself minimises."""
        return self.scoring.scorer is None and self.is_least_squares

    def tasks(
        self, fold: Fold, path: Path, positions: Array, supports: tuple[Array, Array]
    ) -> list[Callable[[], Array]]:
        """Return one task for all the positions."""
        return [partial(self._risk, fold.test, path, positions)]

    def _risk(self, rows: Array, path: Path, positions: Array) -> Array:
        data = self.data
        if self.is_squared_error:
            errors = path.held_out_error(data, rows).at(positions)
            return errors / float(data.weights_of(rows).sum() * data.variance)
        X, models = data.X[rows], map(path.model, positions)
        return np.array([self.scoring.risk(m, X, data, rows) for m in models])
