"""Half the squared error."""

import numpy as np

from skmodelsel._paths.linear import LinearModel, Model
from skmodelsel._paths.loss import Loss
from skmodelsel._types import Array


class SquaredLoss(Loss):
    """Least squares, whose plain lasso is traced exactly, by `_lasso`."""

    name = "mean squared error"
    has_dispersion = is_squared = True
    scorer = "neg_mean_squared_error"

    @classmethod
    def model(
        cls, features: Array, coef: Array, intercept: Array, classes: Array
    ) -> Model:
        return LinearModel(features, coef, intercept)

    @classmethod
    def likelihood(cls, deviance: Array, n: float, variance: float | None) -> Array:
        assert variance
        constant: float = n * np.log(2 * np.pi * variance)
        return constant + deviance / variance

    def unit(self) -> float:
        deviations = self.target.responses[0] - self.null_scores()
        return float(np.sqrt(deviations**2 @ self.weights))

    def null_scores(self) -> Array:
        means: Array = self.target.responses @ self.weights
        return means

    def by_row(self, scores: Array) -> tuple[Array, Array]:
        residuals = self.target.responses - scores
        return np.square(residuals).sum(axis=1) / 2, residuals

    def curvatures(self, scores: Array) -> Array:
        return np.broadcast_to(self.weights, scores.shape)
