"""One model from a path."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from skmodelsel._data.design import dense_part
from skmodelsel._data.target import Target
from skmodelsel._data.training import TrainingSet
from skmodelsel._types import Array

LEAST_SHARE = 0.01  # a straight line passes zero, where a log-loss would be infinite


@dataclass(eq=False, repr=False)
class _Model(BaseEstimator):
    """Coefficients on a few columns. It is an estimator so that scorers accept it."""

    features: Array
    coef: Array  # one row for each response, in the input's units
    intercept: Array

    def fit(self, X: Any, y: Any) -> None:
        """Refuse; scorers only insist that the method exists."""
        raise NotImplementedError("A model from a path is already fitted.")

    def outputs(self, X: Any, rows: Array | None = None) -> Array:
        """Return the linear function of some rows, with a column for each response."""
        outputs: Array = (
            dense_part(X, rows, self.features) @ self.coef.T + self.intercept
        )
        return outputs


class LinearModel(RegressorMixin, _Model):
    """A least-squares model."""

    def predict(self, X: Any) -> Array:
        """Return the first response."""
        return self.means(X)[:, 0]

    def errors(self, data: TrainingSet, rows: Array) -> dict[str, Any]:
        """Return what a summary says of the predictions for some rows."""
        squares = self.residuals(data, rows)[0] ** 2
        return {"mean squared error": np.average(squares, 0, data.weights_of(rows))}

    def means(self, X: Any, rows: Array | None = None) -> Array:
        """Return the expected responses, with a column for each."""
        return self.outputs(X, rows)

    def residuals(self, data: TrainingSet, rows: Array) -> Array:
        """Return what the model leaves of some rows, with a row for each response."""
        residuals: Array = data.target.responses[:, rows] - self.means(data.X, rows).T
        return residuals


@dataclass(eq=False, repr=False)
class LogisticModel(ClassifierMixin, _Model):
    """A logistic or multinomial model."""

    classes_: Array

    def decision_function(self, X: Any) -> Array:
        """Return the log-odds of the second class, or a score for each class."""
        scores = self.outputs(X)
        return scores[:, 0] if len(self.coef) == 1 else scores

    def predict_proba(self, X: Any) -> Array:
        """Return each class's probability."""
        probabilities: Array = softmax(self._class_scores(X), axis=1)
        return probabilities

    def predict_log_proba(self, X: Any) -> Array:
        """Return the logs of those."""
        logs: Array = log_softmax(self._class_scores(X), axis=1)
        return logs

    def errors(self, data: TrainingSet, rows: Array) -> dict[str, Any]:
        """Return what a summary says of the predictions for some rows."""
        logs, weights = (
            log_softmax(self._class_scores(data.X, rows), 1),
            data.weights_of(rows),
        )
        own = self.classes_.searchsorted(data.target.labels[rows])
        return {
            "share misclassified": np.average(logs.argmax(axis=1) != own, 0, weights),
            "log-loss": -np.average(logs[np.arange(len(own)), own], 0, weights),
        }

    def _class_scores(self, X: Any, rows: Array | None = None) -> Array:
        scores = self.outputs(X, rows)
        return scores * [0, 1] if len(self.coef) == 1 else scores

    def predict(self, X: Any) -> Array:
        """Return the likeliest class."""
        labels: Array = self.classes_[self._class_scores(X).argmax(axis=1)]
        return labels

    def residuals(self, data: TrainingSet, rows: Array) -> Array:
        """Return what the model leaves of some rows, with a row for each class."""
        members = data.target.labels[rows] == self.classes_[:, None]
        residuals: Array = members - self.predict_proba(data.X[rows]).T
        return residuals


class IndicatorModel(LogisticModel):
    """Least-squares fits to classes that are coded -1 and +1, as a classifier."""

    def predict_proba(self, X: Any) -> Array:
        """Return each class's fitted share, kept from zero and one."""
        scores = self.outputs(X)
        scores = scores * [-1, 1] if len(self.coef) == 1 else scores
        shares: Array = (1 + scores).clip(LEAST_SHARE)
        shares /= shares.sum(axis=1, keepdims=True)
        return shares


Model: TypeAlias = LinearModel | LogisticModel


def as_predictor(model: Model, target: Target) -> Model:
    """Return a model that predicts the target's labels, with its classes sorted."""
    if target.codes is None or isinstance(model, LogisticModel):
        return model
    order = target.classes.argsort()
    rows = order if len(order) > 2 else slice(None)
    coef, intercept = model.coef[rows], model.intercept[rows]
    return IndicatorModel(model.features, coef, intercept, target.classes[order])
