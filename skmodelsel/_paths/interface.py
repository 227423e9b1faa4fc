"""The questions that a criterion may ask of a path of models.

A *position* says how far along its path a model lies, and means the same on the paths
of all folds. It grows with the model: for the lasso it is minus alpha.
"""

from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from skmodelsel._data.training import TrainingSet
from skmodelsel._paths.error_curve import ErrorCurve
from skmodelsel._paths.linear import Model
from skmodelsel._paths.loss import Loss
from skmodelsel._tasks import Runner
from skmodelsel._types import Array, Table


class Path(Protocol):
    """Models of growing complexity, fitted on one set of rows."""

    name: ClassVar[str]

    @property
    def knots(self) -> Array:
        """The increasing positions at which the set of features changes."""

    @property
    def sizes(self) -> Array:
        """The increasing numbers of features that set a new record."""

    @property
    def is_complete(self) -> bool:
        """Whether the path cannot be traced further."""

    @property
    def n_usable(self) -> int:
        """The number of columns that could enter."""

    def first_reaching(self, sizes: Array) -> Array:
        """Return the first position with at least each size, or else a last one."""

    def n_features(self, positions: Array) -> Array:
        """Count the features in use."""

    def dof(self, positions: Array) -> Array:
        """Return the degrees of freedom over all responses, intercepts apart."""

    def deviance(self, positions: Array) -> Array:
        """Return the loss on the path's own rows: for least squares, the RSS."""

    def describe(self, positions: Array) -> Table:
        """Return the columns that this kind of path adds to `results_`."""

    def supports(self, positions: Array) -> tuple[Array, Array]:
        """Return the features used at any of the positions, and a mask row for each."""

    def model(self, position: float) -> Model:
        """Return one model, in the input's units."""

    def held_out_error(self, data: TrainingSet, rows: Array) -> ErrorCurve:
        """Return the weighted sum of the losses on some rows."""


class Extent(NamedTuple):
    """How far to trace: past a size or to a position, if not to the end."""

    size: float = np.inf
    position: float = np.inf

    def is_covered_by(self, path: Path) -> bool:
        """Whether a path goes at least this far."""
        return bool(
            path.is_complete
            or path.knots[-1] >= self.position
            or (self.size < np.inf and path.sizes[-1] > self.size)
        )


class PathBuilder(Protocol):
    """One kind of path, with its settings."""

    # Whether a fold may find a feature hundreds of steps later than all rows do.
    is_greedy: ClassVar[bool]
    # Whether it goes from knot to knot at a steady cost, or else iterates.
    is_exact: ClassVar[bool]

    @property
    def loss(self) -> type[Loss]:
        """What the path minimises."""

    def trace(
        self,
        data: TrainingSet,
        rows: Array | None,
        extent: Extent,
        progress: Any,
        runner: Runner,
    ) -> tuple[Path, Any]:
        """Return the path of some rows, or all, and the progress to resume it from."""
