"""The questions that the solver and the criteria may ask of a loss.

*Scores* are a model's linear function: by model, by score and by row. Only more than
two classes have several scores.
"""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from skmodelsel._data.design import row_products
from skmodelsel._data.target import Target
from skmodelsel._data.training import TrainingSet
from skmodelsel._data.wild import Unseen
from skmodelsel._paths.linear import Model
from skmodelsel._types import Array

Predict = Callable[[Array], tuple[Array, Unseen]]
"""Gives the scores of some rows, followed by those of their clipped copies."""


class Loss:
    """The mean negative log-likelihood of some rows, less that of a perfect fit."""

    name: ClassVar[str]  # of the held-out loss
    ratio: ClassVar[str] = ""  # what the exponential of a coefficient is a ratio of
    has_intercept: ClassVar[bool] = True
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
    def noise_unit(cls, data: TrainingSet) -> float:
        """Return the `noise_variance` that users would give for a variance of one."""
        return 1.0

    @classmethod
    def likelihood(cls, deviance: Array, n: float, variance: float | None) -> Array:
        """Return minus twice the log-likelihood of n values, up to a constant."""
        return deviance / (variance or 1.0)

    @classmethod
    def null_deviance(cls, data: TrainingSet) -> float:
        """Return a row's mean deviance without features."""
        loss = cls.of(data)
        scores = np.outer(loss.null_scores(), np.ones(len(loss.weights)))
        return float(2 * loss.evaluate(scores[None])[0][0])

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

    def left_out(self, scores: Array, dof: float) -> float:
        """Estimate one model's loss on new rows, as generalised cross-validation does.

        Each score moves as leaving its row out would move it, if all rows were equally
        far from the centre (Obuchi and Kabashima, 2018).
        """
        curvatures, reach = self.curvatures(scores), 0.0
        for _ in range(10):  # Newton's method makes the leverages add up to `dof`
            kept = 1 / (1 + reach * curvatures)
            if (missing := dof - kept.size + kept.sum()) <= 0.01 * dof:
                break
            reach += missing / np.vdot(curvatures * kept, kept)
        residuals = self.evaluate(scores[None])[1]
        return float(self.evaluate(scores - reach * residuals)[0][0])

    def hessians(self, vectors: Any, scores: Array, curvatures: Array) -> Array:
        """Return each score's second derivatives in some columns' coefficients."""
        return np.array([row_products(vectors * np.sqrt(own)) for own in curvatures])

    def curvatures(self, scores: Array) -> Array:
        """Return one model's weighted second derivatives, in each score alone."""
        raise NotImplementedError
