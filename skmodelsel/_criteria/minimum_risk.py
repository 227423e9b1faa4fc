"""The MIN criterion: held-out risk plus a penalty on size."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from skmodelsel._criteria.choice import Choice, make_choice
from skmodelsel._criteria.formulas import best_index
from skmodelsel._criteria.own_risk import OwnRisk
from skmodelsel._criteria.risks import Risk, risk_for
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Batch, Study
from skmodelsel._paths.interface import Extent
from skmodelsel._types import Array

# A round has a fixed cost for each fold, and no size is measured twice.
# The path's own squared error costs next to nothing at each size.
FIRST_ROUND, FIRST_CHEAP_ROUND = 30, 128


def choose(study: Study, settings: Settings) -> Choice:
    """Rate the first model of each size, until no larger one could win."""
    folds, risk = study.data.folds(), risk_for(study, settings)
    bounds = settings.bounds._replace(least=max(settings.min_features, risk.least_size))
    table = _RiskTable(
        settings.size_penalty,
        [study.data.weights_of(fold.test).sum() for fold in folds],
    )
    may_stop = settings.early_stopping and risk.is_nonnegative
    is_cheap = isinstance(risk, OwnRisk) and risk.is_deviance
    first = FIRST_CHEAP_ROUND if is_cheap else FIRST_ROUND
    for extent in bounds.rounds(study, table.could_win if may_stop else None, first):
        # The first model with every column is the last that MIN needs.
        needed = Extent(min(extent.size, study.data.X.shape[1] - 1))
        path, batches = study.paths(needed, folds if settings.refit_path else [])
        if not settings.refit_path:
            batches = iter([[(fold, path) for fold in folds]])
        sizes = path.sizes[(bounds.least <= path.sizes) & (path.sizes <= extent.size)]
        table.extend(study, risk, batches, sizes[len(table.sizes) :])
    bounds.require(path, table.sizes)

    rows = slice(table.count_hopeful() if may_stop else None)
    scores = {
        "criterion": table.values[rows],
        "risk": table.risk[rows],
        "risk_std": table.fold_risks[:, rows].std(axis=0),
    }
    best = best_index(scores["criterion"], table.sizes[rows])
    kept = np.concatenate(
        [used[masks[row]] for used, masks, row in table.supports(best)]
    )
    frequency = np.bincount(kept, minlength=study.data.X.shape[1]) / len(folds)
    positions = path.first_reaching(table.sizes[rows])
    choice = make_choice(path, positions, scores, best)
    return replace(choice, selection_frequency=frequency)


@dataclass
class _RiskTable:
    """The risk of each fold at each size so far."""

    size_penalty: float | Callable[[int], float]
    fold_sizes: list[float]
    # For each round, its first column, and each fold's features and masks.
    _rounds: list[tuple[int, list[tuple[Array, Array]]]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.sizes: Array = np.empty(0, dtype=np.int64)
        self.fold_risks: Array = np.empty((len(self.fold_sizes), 0))
        self.risk = self.values = np.empty(0)

    def extend(
        self, study: Study, risk: Risk, batches: Iterable[Batch], sizes: Array
    ) -> None:
        """Measure some larger sizes."""
        if not len(sizes):
            return
        by_fold, supports = [], []
        for batch in batches:
            tasks = []
            for fold, path in batch:
                positions = path.first_reaching(sizes)
                supports.append(path.supports(positions))
                tasks.append(risk.tasks(fold, path, positions, supports[-1]))
            label = f"risk of sizes {sizes[0]} to {sizes[-1]}"
            parts = iter(study.runner.run([t for each in tasks for t in each], label))
            by_fold += [np.sum([*islice(parts, len(t))], axis=0) for t in tasks]
        self._rounds.append((len(self.sizes), supports))
        self.sizes = np.append(self.sizes, sizes)
        self.fold_risks = np.hstack([self.fold_risks, by_fold])
        self.risk = np.average(self.fold_risks, axis=0, weights=self.fold_sizes)
        self.values = self.risk + self._size_penalties(self.sizes)

    def supports(self, column: int) -> list[tuple[Array, Array, int]]:
        """Return each fold's features and masks, and the mask's row for one size."""
        first, by_fold = [each for each in self._rounds if each[0] <= column][-1]
        return [(used, masks, column - first) for used, masks in by_fold]

    def could_win(self, sizes: Array) -> Array:
        """Mark the sizes whose penalty alone is below the best value."""
        return self._size_penalties(sizes) < float(self.values.min(initial=np.inf))

    def count_hopeful(self) -> int:
        """Return where stopping at once would have ended, whatever the rounds were."""
        best_so_far = np.minimum.accumulate(self.values)[:-1]
        return 1 + int(np.sum(self._size_penalties(self.sizes[1:]) < best_so_far))

    def _size_penalties(self, sizes: Array) -> Array:
        if not callable(self.size_penalty):
            return self.size_penalty * sizes
        values = np.array([self.size_penalty(int(size)) for size in sizes], dtype=float)
        if not (values[1:] >= values[:-1]).all() or np.isnan(values).any():
            raise ValueError(
                "size_penalty must be a non-decreasing function of the size."
            )
        return values
