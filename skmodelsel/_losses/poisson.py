"""The Poisson loss, with a log link."""

from functools import cached_property
from typing import Any

import numpy as np

from skmodelsel._data.training import TrainingSet
from skmodelsel._paths.linear import LinearModel, Model
from skmodelsel._paths.loss import Loss
from skmodelsel._types import Array

LARGEST_SCORE = 340.0  # whose mean can still be squared


class PoissonModel(LinearModel):
    """A log-linear model of the mean."""

    def means(self, X: Any, rows: Array | None = None) -> Array:
        return from_logs(self.outputs(X, rows))

    def errors(self, data: TrainingSet, rows: Array) -> dict[str, float]:
        [loss], _ = PoissonLoss.of(data, rows).evaluate(
            self.outputs(data.X, rows).T[None]
        )
        return {PoissonLoss.name: 2 * loss}


class PoissonLoss(Loss):
    """For counts, or for rates with their exposures as the weights."""

    name, ratio = "mean Poisson deviance", "rate"
    has_dispersion = True
    scorer = "neg_mean_poisson_deviance"

    @classmethod
    def model(
        cls, features: Array, coef: Array, intercept: Array, classes: Array
    ) -> Model:
        return PoissonModel(features, coef, intercept)

    @classmethod
    def noise_unit(cls, data: TrainingSet) -> float:
        return data.weight_unit  # which turns rates back into counts

    def unit(self) -> float:
        return float(self.target.responses[0] @ self.weights)

    def null_scores(self) -> Array:
        return np.log([self.unit() or 1e-100])

    def by_row(self, scores: Array) -> tuple[Array, Array]:
        y = self.target.responses
        residuals = y - from_logs(scores)
        return (y * (self._logs - scores) - residuals)[:, 0], residuals

    def curvatures(self, scores: Array) -> Array:
        curvatures: Array = self.weights * from_logs(scores)
        return curvatures

    @cached_property
    def _logs(self) -> Array:
        logs: Array = np.log(self.target.responses.clip(1e-300))
        return logs


def from_logs(scores: Array) -> Array:
    """Return the means that some scores stand for."""
    means: Array = np.exp(scores.clip(-LARGEST_SCORE, LARGEST_SCORE))
    return means
