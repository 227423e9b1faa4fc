"""Penalty factors: each column's own multiple of alpha."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from skmodelsel._data.inputs import numeric
from skmodelsel._types import Array


def read_penalty_factors(
    factors: Any, shape: tuple[int, int], names: Array | None = None
) -> Array:
    """Return one factor for each column, from a sequence or from a dict by pattern."""
    if factors is None:
        return np.ones(shape[1])
    n_rows, n_columns = shape
    if hasattr(factors, "to_dict") and all(isinstance(k, str) for k in factors.index):
        factors = factors.to_dict()  # a Series that is labelled by column
    if isinstance(factors, Mapping):
        factors = _by_name(factors, [] if names is None else list(names), n_columns)
    values = np.asarray(numeric(factors, "penalty_factors"), dtype=np.float64)
    if values.shape != (n_columns,):
        raise ValueError(
            f"penalty_factors has shape {values.shape}, but must have the length of a"
            f" row of X, {n_columns}."
        )
    if not (values >= 0).all():
        raise ValueError("penalty_factors must not be negative or NaN.")
    if (n_free := np.count_nonzero(values == 0)) > n_rows:
        raise ValueError(
            f"penalty_factors leaves {n_free} columns unpenalised, which is more than"
            f" the {n_rows} rows can determine. Penalise some of them."
        )
    return values


def _by_name(factors: Mapping[Any, Any], names: list[Any], n_columns: int) -> list[Any]:
    """Apply the patterns in their order, and then the exact names."""
    values, places = [1.0] * n_columns, {name: [i] for i, name in enumerate(names)}
    unknown = []
    for key in sorted(factors, key=places.__contains__):
        pattern = str(key).replace("[", "[[]")  # as in "grade[T.2]", a bracket is text
        found = places.get(key) or [
            i for i, name in enumerate(names) if fnmatchcase(str(name), pattern)
        ]
        unknown += [] if found else [key]
        for place in found:
            values[place] = factors[key]
    if unknown:
        cure = (
            f" Columns are named like {names[0]!r} and {names[-1]!r}."
            if names
            else " X has no column names: pass a data frame, or a list. In a pipeline,"
            " call set_output(transform='pandas')."
        )
        raise ValueError(f"penalty_factors has unknown column names: {unknown}.{cure}")
    return values
