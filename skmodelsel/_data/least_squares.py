"""Rows as least squares sees them: centred, and times the root of their weight."""

from typing import Any

import numpy as np

from skmodelsel._data.design import Design
from skmodelsel._data.scaling import Scaling, centred_copy, centred_design
from skmodelsel._data.training import TrainingSet
from skmodelsel._types import Array


def weighted_design(
    data: TrainingSet, rows: Array | None, standardize: bool, X: Any = None
) -> tuple[Design, Scaling]:
    """Return the columns of the data, or of X, on some rows or all."""
    weights = data.weights_or_none(rows)
    design, scaling = centred_design(
        data.X if X is None else X, rows, standardize, weights
    )
    if weights is not None:
        design.scale_rows(np.sqrt(weights / weights.mean()))
    return design, scaling


def centred_responses(data: TrainingSet, rows: Array | None) -> tuple[Array, Array]:
    """Return the responses on some rows or all, a row for each, and their means."""
    weights = data.weights_or_none(rows)
    centred, scaling = centred_copy(data.target.responses.T, rows, False, weights)
    if weights is not None:
        centred *= np.sqrt(weights / weights.mean())[:, None]
    return centred.T, scaling.mean
