"""The questions that the solver and the criteria may ask of a loss.

*Scores* are a model's linear function: by model, by score and by row. Only more than
two classes have several scores.
"""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from skmodelsel._data.target import Target
from skmodelsel._data.training import TrainingSet
from skmodelsel._data.wild import Unseen
from skmodelsel._paths.linear import Model
from skmodelsel._types import Array

Predict = Callable[[Array], tuple[Array, Unseen]]
"""Gives the scores of some rows, followed by those of their clipped copies."""


class Loss:
    """The mean negative log-likelihood of some rows, less that of a perfect fit."""

    # Whether the deviance must be divided by a noise level to be a likelihood.
    has_dispersion: ClassVar[bool] = False
    # Whether it is an RSS, so that least squares can tell that level.
    is_squared: ClassVar[bool] = False
    # scikit-learn's name for the held-out loss, and that one's multiple of this.
    scorer: ClassVar[str] = ""
    scorer_factor: ClassVar[float] = 2.0

    def __init__(self, target: Target, weights: Array) -> None:
        self.target, self.weights = target, weights / weights.sum()

    @classmethod
    def of(cls, data: TrainingSet, rows: Array | None = None) -> "Loss":
        """Return the loss on some rows, or all."""
        target = data.target if rows is None else data.target.take(rows)
        return cls(target, data.weights_of(rows))

    @classmethod
    def model(
        cls, features: Array, coef: Array, intercept: Array, classes: Array
    ) -> Model:
        """Return the model that predicts from such scores."""
        raise NotImplementedError

    @classmethod
    def n_informative(cls, data: TrainingSet) -> float:
        """Return the number of observations that BIC counts."""
        return data.n_observations

    @classmethod
    def held_out(
        cls, predict: Predict, data: TrainingSet, train: Array, test: Array
    ) -> Array:
        """Return each model's weighted sum of losses on rows that it has not seen."""
        scores, unseen = predict(test)
        with np.errstate(over="ignore", invalid="ignore"):
            losses = cls.of(data, unseen.rows).by_row(scores)[0]
        totals: Array = data.weights_of(test) @ unseen.lesser(losses.T)
        return totals

    def unit(self) -> float:
        """Return the size of y, if the gradients grow with that."""
        return 1.0

    def null_scores(self) -> Array:
        """Return the intercepts of the model without features."""
        raise NotImplementedError

    def by_row(self, scores: Array) -> tuple[Array, Array]:
        """Return each row's loss and residuals, which are minus its gradient."""
        raise NotImplementedError

    def evaluate(self, scores: Array) -> tuple[Array, Array]:
        """Return each model's loss, and its weighted residuals."""
        losses, residuals = self.by_row(scores)
        residuals *= self.weights
        return losses @ self.weights, residuals

    def curvatures(self, scores: Array) -> Array:
        """Return one model's weighted second derivatives, in each score alone."""
        raise NotImplementedError
