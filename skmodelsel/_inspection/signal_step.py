"""Finding the step of a model that reads signals, perhaps in a `ColumnTransformer`."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from sklearn.compose import ColumnTransformer

from skmodelsel._inspection.steps import flatten, split_at, transform_through
from skmodelsel._inspection.table import (
    branches_of,
    column_numbers,
    positions,
    trace_features,
)
from skmodelsel._signals.base import SignalEstimator
from skmodelsel._types import Table
from skmodelsel._wavelets.base import SignalTransformer

READERS = SignalTransformer, SignalEstimator


def find_signal_step(estimator: Any, X: Any, axis: Any) -> tuple[Any, Any, Table]:
    """Return the first such step, its X, and those of its features that were chosen."""
    steps, features = flatten(estimator), trace_features(estimator)
    found = [
        (index, *branch)
        for index, step in enumerate(steps)
        if isinstance(step, ColumnTransformer)
        for branch in branches_of(step)
        if any(isinstance(each, READERS) for each in flatten(branch[1]))
    ]
    if found:
        index, name, estimator, columns = found[0]
        X = transform_through(steps[:index], X)
        X = _take_columns(X, columns)
        is_own = features["_branch"] == name
        features = {key: column[is_own] for key, column in features.items()}
        features |= {"start": features["_start"], "stop": features["_stop"]}
    before, reader, _ = split_at(estimator, *READERS)
    if axis is not None:
        features |= positions(features, np.asarray(axis), [reader])
    return reader, transform_through(before, X), features


def _take_columns(X: Any, columns: Any) -> Any:
    """Give a branch its columns. A frame stays one, and so keeps their names."""
    if not hasattr(X, "columns"):
        return np.asarray(X)[:, columns]
    frame = nw.from_native(X, eager_only=True)
    places = np.arange(frame.shape[1])[column_numbers(columns, np.array(frame.columns))]
    part = frame[:, places.tolist()]
    return nw.to_native(
        part.get_column(part.columns[0]) if np.isscalar(columns) else part
    )
