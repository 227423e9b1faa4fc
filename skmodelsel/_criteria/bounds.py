"""Which sizes of model are allowed, and how far a path is worth tracing."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from skmodelsel._criteria.study import Study
from skmodelsel._paths.interface import Extent, Path
from skmodelsel._types import Array


class SizeBounds(NamedTuple):
    """Candidates have at least `least` features, and end where a path passes `most`."""

    least: int
    most: float

    def allow(self, path: Path, positions: Array) -> Array:
        """Return those of some positions that are candidates."""
        sizes = path.n_features(positions)
        is_allowed = (self.least <= sizes) & (sizes <= self.most)
        if path.sizes[-1] > self.most:
            is_allowed &= positions < path.first_reaching(np.array([self.most + 1]))
        allowed: Array = positions[is_allowed]
        return allowed

    def rounds(
        self, study: Study, could_win: Callable[[Array], Array] | None, first: int
    ) -> Iterator[Extent]:
        """Yield growing extents, until no larger model is allowed or could win.

        `could_win` marks sizes, given what the caller has learnt from the last extent.
        Without it there is one round. The first goes `first` past the least size, and
        each later one up to three times as far.
        """
        largest = int(min(self.most, study.data.X.shape[1]))
        size = min(self.least + first, largest) if could_win else largest
        while True:
            # A path that holds every column can still go on.
            extent = Extent(size if size < largest else self.most)
            yield extent
            if not could_win or size == largest:
                return
            path = study.path(extent)
            if path.is_complete and path.sizes[-1] <= size:
                return
            ahead = np.arange(size + 1, min(3 * size, largest) + 1)
            if not (n_hopeful := int(np.count_nonzero(could_win(ahead)))):
                return
            size += n_hopeful

    def require(self, path: Path, candidates: Array) -> None:
        """Raise if there is no candidate, and say why."""
        largest = path.sizes[-1]
        if not path.n_usable:
            cause = "Every column of X is constant, so there is nothing to select."
        elif len(candidates):
            return
        elif path.sizes[0] > self.most:
            cause = (
                f"max_features={self.most:g}, but {path.sizes[0]} unpenalised columns"
                " are always kept. Raise max_features."
            )
        elif largest == 0:
            cause = "No column of X is correlated with y, so nothing is selected."
        elif largest < self.least:
            cause = (
                f"min_features={self.least}, but the largest model on the"
                f" {path.name} has {largest} feature(s). Lower min_features."
            )
        else:
            cause = (
                f"No model on the {path.name} has from min_features={self.least} to"
                f" max_features={self.most:g} features, since tied features enter"
                " together. Widen the range."
            )
        raise ValueError(cause)
