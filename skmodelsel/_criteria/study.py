"""What a criterion works on: the data, and paths that are traced on demand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from skmodelsel._data.folds import Fold
from skmodelsel._data.training import TrainingSet
from skmodelsel._paths.interface import Extent, Path, PathBuilder
from skmodelsel._tasks import Runner

Result = TypeVar("Result")
Batch = list[tuple[Fold, Path]]

# More folds than this, as in leave-one-out, are traced in batches and then forgotten.
FOLDS_AT_ONCE = 16
# A path that can be resumed holds a copy of X. Past this many cells in all, paths
# start afresh instead.
MAX_RESUMABLE_CELLS = 64_000_000


@dataclass(frozen=True, eq=False)
class Study:
    """One training set and one kind of path, shared by any number of criteria."""

    data: TrainingSet
    builder: PathBuilder
    runner: Runner
    # Each path and its progress, by fold, or by None for all rows.
    _traced: dict[Fold | None, tuple[Path, Any]] = field(default_factory=dict)
    _results: dict[Any, Any] = field(default_factory=dict)

    def path(self, extent: Extent) -> Path:
        """Return the path of all rows."""
        return self.paths(extent, [])[0]

    def paths(
        self, extent: Extent, folds: Sequence[Fold]
    ) -> tuple[Path, Iterator[Batch]]:
        """Return the path of all rows, and batches of folds with their own paths."""
        first, *later = (
            folds[start : start + FOLDS_AT_ONCE]
            for start in range(0, len(folds) or 1, FOLDS_AT_ONCE)
        )
        whole, *paths = self._trace([None, *first], extent, keep=not later)
        return whole, chain(
            [list(zip(first, paths, strict=True))],
            (
                list(zip(batch, self._trace(batch, extent, keep=False), strict=True))
                for batch in later
            ),
        )

    def once(self, function: Callable[["Study"], Result]) -> Result:
        """Compute something that several criteria need, the first time only."""
        if function not in self._results:
            self._results[function] = function(self)
        result: Result = self._results[function]
        return result

    def _trace(
        self, keys: Sequence[Fold | None], extent: Extent, keep: bool
    ) -> list[Path]:
        traced = self._traced if keep else self._traced.copy()
        missing = [
            key
            for key in keys
            if key not in traced or not extent.is_covered_by(traced[key][0])
        ]
        n_cells = int(self.data.X.size) * max(len(traced), len(keys))
        may_resume = keep and n_cells <= MAX_RESUMABLE_CELLS
        # A lone path may spread its own work over the workers.
        is_lone = len(missing) == 1
        outer, inner = (Runner(), self.runner) if is_lone else (self.runner, Runner())
        tasks = [
            partial(
                _trace_one,
                self.builder,
                may_resume,
                self.data,
                key and key.train,
                extent,
                traced[key][1] if key in traced else None,
                inner,
            )
            for key in missing
        ]
        traced.update(zip(missing, outer.run(tasks, "paths"), strict=True))
        if None in traced:
            self._traced[None] = traced[None]
        return [traced[key][0] for key in keys]


def _trace_one(
    builder: PathBuilder, may_resume: bool, *arguments: Any
) -> tuple[Path, Any]:
    path, progress = builder.trace(*arguments)
    return path, progress if may_resume else None
