"""One model from a path."""

from dataclasses import dataclass
from typing import Any

from sklearn.base import BaseEstimator, RegressorMixin

from skmodelsel._types import Array


@dataclass(eq=False, repr=False)
class LinearModel(RegressorMixin, BaseEstimator):
    """Coefficients on a few columns. It is an estimator so that scorers accept it."""

    features: Array
    coef: Array  # one row for each response, in the input's units
    intercept: Array

    def fit(self, X: Any, y: Any) -> None:
        """Refuse; scorers only insist that the method exists."""
        raise NotImplementedError("A model from a path is already fitted.")

    def outputs(self, X: Array) -> Array:
        """Return the linear function of each row, with one column for each response."""
        outputs: Array = X[:, self.features] @ self.coef.T + self.intercept
        return outputs

    def predict(self, X: Array) -> Array:
        """Return the first response."""
        return self.outputs(X)[:, 0]
