"""Penalty factors: each column's own multiple of alpha."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from skmodelsel._data.inputs import numeric
from skmodelsel._types import Array


def read_penalty_factors(
    factors: Any, shape: tuple[int, int], names: Array | None = None
) -> Array:
    """Return one factor for each column, from a sequence or from a dict by name."""
    if factors is None:
        return np.ones(shape[1])
    n_rows, n_columns = shape
    if hasattr(factors, "to_dict") and all(isinstance(k, str) for k in factors.index):
        factors = factors.to_dict()  # a Series that is labelled by column
    if isinstance(factors, Mapping):
        places = {
            name: place for place, name in enumerate([] if names is None else names)
        }
        if unknown := [name for name in factors if name not in places]:
            cure = (
                ""
                if places
                else " X has no column names: pass a data frame, or a list."
            )
            raise ValueError(
                f"penalty_factors has unknown column names: {unknown}.{cure}"
            )
        factors = [factors.get(name, 1.0) for name in places] or np.ones(n_columns)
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
