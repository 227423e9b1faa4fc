"""The log-loss, for two classes or more."""

from functools import cached_property

import numpy as np

from skmodelsel._paths.linear import LogisticModel, Model
from skmodelsel._paths.loss import Loss
from skmodelsel._types import Array

ABSENT = 1e-14  # the share of a class that these rows lack


class LogisticLoss(Loss):
    """Two classes have one score, the log-odds. More have one each."""

    name, ratio = "log-loss", "odds"
    scorer, scorer_factor = "neg_log_loss", 1.0

    @classmethod
    def model(
        cls, features: Array, coef: Array, intercept: Array, classes: Array
    ) -> Model:
        order = classes.argsort()
        if len(coef) > 1:
            coef, intercept = coef[order], intercept[order] - intercept.mean()
        return LogisticModel(features, coef, intercept, classes[order])

    def null_scores(self) -> Array:
        shares = ((self.target.responses > 0) @ self.weights).clip(ABSENT, 1 - ABSENT)
        return np.asarray(np.log(shares if len(shares) > 1 else shares / (1 - shares)))

    def by_row(self, scores: Array) -> tuple[Array, Array]:
        if len(signs := self.target.responses) == 1:
            margins = (signs * scores).clip(max=700)
            totals = np.exp(margins)
            totals += 1
            losses = np.log(totals)
            losses -= margins
            return losses[:, 0], np.divide(signs, totals, out=totals)
        scores = scores - scores.max(axis=1, keepdims=True)
        members = slice(None), self._codes, np.arange(len(self._codes))
        own, chances = scores[members], np.exp(scores, out=scores)
        totals = chances.sum(axis=1)
        chances *= -1 / totals[:, None]
        chances[members] += 1
        return np.log(totals) - own, chances

    def curvatures(self, scores: Array) -> Array:
        misses = np.abs(self.by_row(scores[None])[1][0])
        curvatures: Array = self.weights * misses * (1 - misses)
        return curvatures

    @cached_property
    def _codes(self) -> Array:
        codes: Array = self.target.responses.argmax(axis=0)
        return codes
