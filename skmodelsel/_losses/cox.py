"""Cox's partial likelihood, with Breslow's handling of ties.

A shift of all scores changes nothing, so the solver's intercept merely centres them.
"""

from typing import Any

import numpy as np
from scipy.sparse import csc_array
from scipy.special import xlogy

from skmodelsel._data.design import dense_part
from skmodelsel._data.target import Target
from skmodelsel._data.training import TrainingSet
from skmodelsel._jit import finite_kernel
from skmodelsel._losses.concordance import concordance, require_pairs
from skmodelsel._paths.linear import LinearModel, Model
from skmodelsel._paths.loss import Loss, Predict
from skmodelsel._types import Array


class CoxModel(LinearModel):
    """The log of a relative hazard."""

    def score(self, X: Any, y: Array, sample_weight: Array | None = None) -> float:
        """Return Harrell's concordance."""
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        require_pairs(y)
        return concordance(y, self.predict(X), weights)

    def errors(self, data: TrainingSet, rows: Array) -> dict[str, float]:
        if len(rows) < 2:
            return {"concordance": np.nan}
        risks = self.outputs(data.X, rows)[:, 0]
        return {
            "concordance": concordance(
                data.target.labels[rows], risks, data.weights_of(rows)
            )
        }

    def residuals(self, data: TrainingSet, rows: Array) -> Array:
        """Return the events of some rows, less those expected among all rows."""
        loss = CoxLoss.of(data)
        weighted: Array = loss.evaluate(self.outputs(data.X).T[None])[1][0]
        return np.asarray(weighted / loss.weights)[:, rows]


class CoxLoss(Loss):
    """For times to an event, of which some are censored."""

    name, ratio = "partial-likelihood deviance", "hazard"
    has_intercept = False

    def __init__(self, target: Target, weights: Array) -> None:
        super().__init__(target, weights)
        events, times = target.labels["event"], target.labels["time"]
        self.times = np.unique(times[events])
        # A row is at risk at this many of those times.
        self._stays = self.times.searchsorted(times, "right").astype(np.uint32)
        self._events = self.weights * events
        self._deaths = np.bincount(self._stays, self._events, len(self.times) + 1)
        self._perfect = xlogy(self._deaths, self._deaths).sum()

    @classmethod
    def model(
        cls, features: Array, coef: Array, intercept: Array, classes: Array
    ) -> Model:
        return CoxModel(features, coef, np.zeros(1))

    @classmethod
    def n_informative(cls, data: TrainingSet) -> float:
        events = data.target.labels["event"]
        return float(
            data.weights_of(None) @ events if data.is_counted else events.sum()
        )

    @classmethod
    def held_out(
        cls, predict: Predict, data: TrainingSet, train: Array, test: Array
    ) -> Array:
        """Return what the rows add to the loss (Verweij and van Houwelingen, 1993)."""

        def total(rows: Array, scores: Array) -> Array:
            losses: Array = cls.of(data, rows).evaluate(scores)[0]
            return losses * float(data.weights_of(rows).sum())

        known, (scores, unseen) = predict(train)[0], predict(test)
        both, clipped = np.append(train, test), scores[..., len(test) :]
        scores = np.concatenate([known, scores[..., : len(test)]], axis=2)
        losses = total(both, scores)
        if len(unseen.wild):
            scores[..., len(train) + unseen.wild] = clipped
            losses = np.minimum(losses, total(both, scores))
        added: Array = losses - total(train, known)
        return added

    def null_scores(self) -> Array:
        return np.zeros(1)

    def evaluate(self, scores: Array) -> tuple[Array, Array]:
        losses, expected, _ = self._hazards(scores[:, 0])
        losses -= scores[:, 0] @ self._events + self._perfect
        return losses, np.subtract(self._events, expected, out=expected)[:, None]

    def curvatures(self, scores: Array) -> Array:
        return self._hazards(scores)[1]

    def hessians(self, vectors: Any, scores: Array, curvatures: Array) -> Array:
        """Measure each row from the mean of each risk set that it is in."""
        sets, _, tops = self._hazards(scores)[2][:, 0]
        stays, n_rows = self._stays, len(self._stays)
        shares = self.weights * np.exp(scores[0] - tops[stays]) / sets[stays]
        leaving = csc_array((shares, stays, np.arange(n_rows + 1)), (len(sets), n_rows))
        means = dense_part(leaving @ vectors.T, None, slice(None))
        _add_later(means, sets[1:] / sets[:-1] * np.exp(np.diff(tops)))
        means *= np.sqrt(self._deaths)[:, None]
        hessians: Array = (
            super().hessians(vectors, scores, curvatures) - means.T @ means
        )
        return hessians

    def log_hazards(self, scores: Array) -> Array:
        """Return the log cumulative hazard at each of `times`, for a score of zero."""
        _, hazards, tops = self._hazards(scores)[2][:, 0, 1:]
        logs: Array = np.log(hazards) - tops
        return logs

    def _hazards(self, scores: Array) -> tuple[Array, Array, Array]:
        """Return the deaths times their log risk sets, and expected events.

        Also return the risk sets and the hazards, relative to the tops, and those.
        """
        expected = np.array(scores, order="C")
        work = np.empty((3, len(scores), len(self._deaths)))
        _lower_by_tops(self._stays, expected, work[2])
        np.exp(expected, out=expected)
        _accumulate(self._stays, self.weights, self._deaths, expected, work)
        totals = (np.log(work[0, :, 1:]) + work[2, :, 1:]) @ self._deaths[1:]
        return totals, expected, work


@finite_kernel
def _lower_by_tops(stays: Array, scores: Array, tops: Array) -> None:
    """Measure each score from the largest at risk with it, against underflow."""
    for model in range(len(scores)):
        own, top = scores[model], tops[model]
        for time in range(len(top)):
            top[time] = -1e300
        for row in range(len(own)):
            top[stays[row]] = max(top[stays[row]], own[row])
        for time in range(len(top) - 1, 0, -1):
            top[time - 1] = max(top[time - 1], top[time])
        for row in range(len(own)):
            own[row] = max(own[row] - top[stays[row]], -700.0)


@finite_kernel
def _accumulate(
    stays: Array, weights: Array, deaths: Array, risks: Array, work: Array
) -> None:
    """Fill in the risk sets and hazards, and turn risks into expected events."""
    for model in range(len(risks)):
        own, sets, hazards, top = (
            risks[model],
            work[0, model],
            work[1, model],
            work[2, model],
        )
        for time in range(len(sets)):
            sets[time] = hazards[time] = 0.0
        for row in range(len(own)):
            sets[stays[row]] += weights[row] * own[row]
        for time in range(len(sets) - 1, 0, -1):
            fall = top[time] - top[time - 1]
            hazards[time] = np.exp(fall) if fall else 1.0  # until the next loop
            sets[time - 1] += sets[time] * hazards[time]
        for time in range(1, len(sets)):
            hazards[time] = (
                hazards[time] * hazards[time - 1] + deaths[time] / sets[time]
            )
        for row in range(len(own)):
            own[row] *= weights[row] * hazards[stays[row]]


@finite_kernel
def _add_later(means: Array, shares: Array) -> None:
    """Add to each risk set's leavers the later set, which is a share of it."""
    for time in range(len(shares) - 1, -1, -1):
        for column in range(means.shape[1]):
            means[time, column] += shares[time] * means[time + 1, column]
