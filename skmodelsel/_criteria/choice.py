"""The outcome of a criterion: the candidates that it rated, and the winner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from skmodelsel._data.folds import Fold
from skmodelsel._paths.interface import Path
from skmodelsel._paths.linear import Model
from skmodelsel._types import Array, Table


@dataclass(frozen=True, eq=False)
class Choice:
    """All that an estimator needs to store."""

    results: Table
    best: int
    position: float
    model: Model
    place: dict[str, Any]  # the winner's size, and the path's own columns there
    # What only some criteria learn.
    noise_variance: float | None = None
    fold_models: Sequence[tuple[Fold, Model]] = ()  # at the choice


def make_choice(path: Path, positions: Array, scores: Table, best: int) -> Choice:
    """Tabulate the candidates at some positions, with a criterion's own columns."""
    places = {"n_features": path.n_features(positions), **path.describe(positions)}
    place = {name: column[best].item() for name, column in places.items()}
    position = positions[best]
    return Choice(places | scores, best, position, path.model(position), place)
