"""The MIN criterion: held-out risk plus a penalty on size."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from skmodelsel._criteria.choice import Choice, make_choice
from skmodelsel._criteria.formulas import best_index
from skmodelsel._criteria.own_risk import OwnRisk
from skmodelsel._criteria.risks import Risk, risk_for
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Batch, Study
from skmodelsel._data.folds import Fold
from skmodelsel._paths.interface import Extent, Path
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
        path, batches = _paths(study, settings, folds, extent.size)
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
    choice = make_choice(path, path.first_reaching(table.sizes[rows]), scores, best)
    size = table.sizes[[best]]
    _, batches = _paths(study, settings, folds, size[0])
    models = [
        (fold, own.model(own.first_reaching(size)[0]))
        for batch in batches
        for fold, own in batch
    ]
    return replace(choice, fold_models=models)


def _paths(
    study: Study, settings: Settings, folds: list[Fold], size: float
) -> tuple[Path, Iterable[Batch]]:
    """Return the path of all rows past a size, and the one that each fold uses."""
    # The first model with every column is the last that MIN needs.
    needed = Extent(min(size, study.data.X.shape[1] - 1))
    path, batches = study.paths(needed, folds if settings.refit_path else [])
    return path, batches if settings.refit_path else [[(fold, path) for fold in folds]]


@dataclass
class _RiskTable:
    """The risk of each fold at each size so far."""

    size_penalty: float | Callable[[int], float]
    fold_sizes: list[float]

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
        by_fold = []
        for batch in batches:
            tasks = []
            for fold, path in batch:
                positions = path.first_reaching(sizes)
                tasks.append(
                    risk.tasks(fold, path, positions, path.supports(positions))
                )
            label = f"risk of sizes {sizes[0]} to {sizes[-1]}"
            parts = iter(study.runner.run([t for each in tasks for t in each], label))
            by_fold += [np.sum([*islice(parts, len(t))], axis=0) for t in tasks]
        self.sizes = np.append(self.sizes, sizes)
        self.fold_risks = np.hstack([self.fold_risks, by_fold])
        self.risk = np.average(self.fold_risks, axis=0, weights=self.fold_sizes)
        self.values = self.risk + self._size_penalties(self.sizes)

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
