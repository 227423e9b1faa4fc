"""The risk of nearest neighbours over a sequence of supports."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from skmodelsel._criteria.neighbor_kernels import Scratch, neighbor_losses
from skmodelsel._criteria.scoring import Balancer
from skmodelsel._data.design import dense_part
from skmodelsel._data.folds import Fold
from skmodelsel._data.training import TrainingSet
from skmodelsel._paths.interface import Path
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array
from skmodelsel._units import power_of_two_above

# Distances updated in one kernel call, which Ctrl-C cannot interrupt.
UPDATES_PER_CALL = 10**8
# Time grows with the product of held-out and training rows. Past these, samples do.
MAX_SCORED_ROWS, MAX_NEIGHBOR_ROWS = 5000, 20_000


@dataclass(frozen=True)
class NeighborRisk:
    """Misclassification rate, or mean squared error over the variance of y."""

    data: TrainingSet
    n_neighbors: int
    balance: Balancer | None = None  # held-out rows, if not to count equally
    balances_votes: bool = False  # whether a rare class's votes count for more
    is_nonnegative = True
    least_size = 1

    def tasks(
        self, fold: Fold, path: Path, positions: Array, supports: tuple[Array, Array]
    ) -> list[Callable[[], Array]]:
        """Return one task for all the supports."""
        train, test, (features, masks) = fold.train, fold.test, supports
        votes = self.data.weights_of(None).copy()
        # Copies are one neighbour, with all their votes.
        if self.data.copies is not None:
            rows = np.vstack([self.data.copies, self.data.target.responses])[:, train]
            _, first, owners = np.unique(rows, True, True, axis=1)
            if len(first) >= self.n_neighbors:
                votes[train[first]] = np.bincount(owners.ravel(), votes[train])
                train = train[np.sort(first)]
        if len(train) < self.n_neighbors:
            raise ValueError(
                f"Too few rows: n_neighbors={self.n_neighbors}, but with"
                f" {self.data.X.shape[0]} samples a fold trains on only {len(train)}."
                " Lower n_neighbors or raise cv."
            )
        weights = self.data.weights_of(test)
        weights = self.balance(test) if self.balance else weights / weights.sum()
        if self.data.X.shape[0] > MAX_SCORED_ROWS:
            train, test, weights = self._sample(train, test, weights)
        return [
            partial(self._risk, train, votes[train], test, weights, features, masks)
        ]

    def _sample(self, train: Array, test: Array, weights: Array) -> tuple[Array, ...]:
        """Thin a fold. Rare classes keep their held-out rows, at a lower weight."""
        random, target = np.random.RandomState(0), self.data.target.take(test)
        size = -(-MAX_SCORED_ROWS * len(test) // self.data.X.shape[0])
        kept = target.sample_rows(size, random)
        strata = (
            np.zeros(len(test), dtype=int) if target.codes is None else target.codes
        )
        totals = np.bincount(strata, weights)[strata[kept]]
        shares = weights[kept] / np.bincount(strata[kept], weights[kept])[strata[kept]]
        train = train[np.sort(random.permutation(len(train))[:MAX_NEIGHBOR_ROWS])]
        return train, test[kept], totals * shares

    def _risk(
        self,
        train: Array,
        vote_weights: Array,
        test: Array,
        weights: Array,
        features: Array,
        masks: Array,
    ) -> Array:
        columns = dense_part(self.data.X, None, features).T
        columns /= power_of_two_above(np.abs(columns).max(initial=0.0))
        magnitudes = np.abs(columns).max(axis=1)
        known = columns.take(train, axis=1)
        response, codes = self.data.target.responses[0], self.data.target.codes
        if codes is None:
            outcomes = (response - response.mean()) / self.data.variance**0.5
            class_totals = np.empty(0)
        else:
            outcomes, class_totals = codes.astype(np.float64), np.ones(codes.max() + 1)
            if self.balances_votes:
                class_totals[:] = np.bincount(
                    codes[train], vote_weights, len(class_totals)
                )
        scratch = Scratch.allocate(vote_weights, self.n_neighbors, class_totals)

        steps, changed = np.diff(masks, axis=0, prepend=False).nonzero()
        bounds = steps.searchsorted(np.arange(len(masks) + 1))
        changes = (np.ascontiguousarray(changed), bounds)
        risk = np.zeros(len(masks))
        block = max(1, UPDATES_PER_CALL // (len(train) * (len(changed) + len(masks))))
        for start in range(0, len(test), block):
            stop_if_abandoned()
            rows = test[start : start + block]
            queries = np.ascontiguousarray(columns[:, rows].T)
            losses = np.empty((len(rows), len(masks)))
            neighbor_losses(
                known,
                outcomes[train],
                queries,
                outcomes[rows],
                magnitudes,
                masks,
                changes,
                scratch,
                losses,
            )
            risk += weights[start : start + block] @ losses
        return risk
