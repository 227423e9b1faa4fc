"""The risk of the path's own predictions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from skmodelsel._criteria.scoring import Scoring
from skmodelsel._data.design import dense_part, with_columns
from skmodelsel._data.folds import Fold
from skmodelsel._data.training import TrainingSet
from skmodelsel._data.wild import both_ways
from skmodelsel._paths.interface import Path
from skmodelsel._paths.linear import as_predictor
from skmodelsel._paths.loss import Loss
from skmodelsel._types import Array


@dataclass(frozen=True)
class OwnRisk:
    """By default, the share misclassified, or the deviance over that of a constant."""

    data: TrainingSet
    scoring: Scoring
    loss: type[Loss]
    least_size = 0

    @property
    def is_nonnegative(self) -> bool:
        """Whether the score is known to be bounded."""
        return self.scoring.scorer is None or self.scoring.is_bounded(None)

    @property
    def is_deviance(self) -> bool:
        """Whether the risk is the one that the path itself minimises."""
        return self.scoring.scorer is None and self.loss.has_dispersion

    def tasks(
        self, fold: Fold, path: Path, positions: Array, supports: tuple[Array, Array]
    ) -> list[Callable[[], Array]]:
        """Return one task for all the positions."""
        return [partial(self._risk, fold, path, positions, supports[0])]

    def _risk(self, fold: Fold, path: Path, positions: Array, features: Array) -> Array:
        data, rows = self.data, fold.test
        if self.is_deviance:
            errors = path.held_out_error(data, rows).at(positions)
            constant = self.loss.null_deviance(data)
            return errors / float(data.weights_of(rows).sum() * constant)
        columns = dense_part(data.X, None, features)
        _, *clipped = both_ways(columns[rows], columns[fold.train])
        X = data.X[rows]
        versions = [X, *(with_columns(X, features, each) for each in clipped)]
        models = (as_predictor(path.model(each), data.target) for each in positions)
        risks = [
            [self.scoring.risk(m, X, data, rows) for X in versions] for m in models
        ]
        least: Array = np.min(risks, axis=1)
        return least
