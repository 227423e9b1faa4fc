"""What the lasso's selectors share: they take survival data too, on the Cox path."""

from collections.abc import Callable
from typing import Any

from skmodelsel._data.penalties import read_penalty_factors
from skmodelsel._data.survival import is_survival, read_survival
from skmodelsel._data.target import Target, read_target
from skmodelsel._data.training import TrainingSet
from skmodelsel._descent.path import DescentBuilder
from skmodelsel._descent.tracer import Penalty
from skmodelsel._lasso.builder import LassoBuilder
from skmodelsel._losses.cox import CoxLoss


class AnyTarget:
    """A mixin that reads y, and gives the path that suits it."""

    target_type: str
    penalty_factors: Any
    positive: bool
    standardize: bool

    def _read_target(self, y: Any, features: Callable[[], Any]) -> Target:
        if self.target_type == "survival" or (
            self.target_type == "auto" and is_survival(y)
        ):
            return read_survival(y)
        return read_target(
            y, self.target_type, features, getattr(self, "estimator", None)
        )

    def _builder(self, data: TrainingSet) -> LassoBuilder | DescentBuilder:
        factors = read_penalty_factors(self.penalty_factors, data.X.shape, data.names)
        if data.target.kind != "survival":
            return LassoBuilder(self.standardize, self.positive, factors)
        return DescentBuilder(
            CoxLoss, self.standardize, Penalty(factors, 1.0, self.positive)
        )
