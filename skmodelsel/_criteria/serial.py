"""Rows whose order matters, which shuffled folds and textbook formulas both ignore.

Two unrelated random walks predict each other well between neighbouring rows.
"""

import warnings

import numpy as np

from skmodelsel._criteria.study import Study
from skmodelsel._data.design import dense_part
from skmodelsel._data.folds import Fold
from skmodelsel._data.scaling import centred_copy
from skmodelsel._paths.interface import Extent
from skmodelsel._types import Array

# With a lower correlation between neighbours in X and in the noise, a coefficient's
# variance is under twice what independent rows give it.
LEAST_CORRELATION = 0.5
STANDARD_ERRORS = 3.5
N_BLOCKS, MAX_ROWS = 5, 2000


def warn_if_serial(study: Study, position: float) -> None:
    """Warn if a model's columns and its errors both run on from row to row."""
    data = study.data
    if data.groups is not None or not data.shuffles:  # the user has dealt with it
        return
    labels = np.arange(data.X.shape[0]) if data.copies is None else data.copies
    rows = np.sort(np.unique(labels[:MAX_ROWS], return_index=True)[1])
    if len(rows) < STANDARD_ERRORS**2 or _is_sorted(data.target.responses[:, rows]):
        return
    model = study.path(Extent(position=position)).model(position)
    columns = dense_part(data.X, rows, model.features)
    # Sorting a table puts one column in order, or holds a factor's columns still.
    steps = np.diff(columns, axis=0)
    wanders = (steps > 0).any(axis=0) & (steps < 0).any(axis=0)
    wanders &= np.mean(steps != 0, axis=0) > 0.5
    # Runs of one class carry their columns along, so also look at what y leaves.
    y, _ = centred_copy(data.target.responses.T, rows, standardize=True)
    columns, _ = centred_copy(columns[:, wanders], None, standardize=True)
    left = columns - y @ np.linalg.lstsq(y, columns, rcond=1e-9)[0]
    if not (_is_serial(columns) & _is_serial(left)).any():
        return
    # A fit that has seen a row's neighbours can hide their common error.
    blocks = [
        Fold(np.flatnonzero(~np.isin(labels, labels[block])), block)
        for block in np.array_split(rows, N_BLOCKS)
    ]
    [batch] = study.paths(Extent(position=position), blocks)[1]
    errors = [path.model(position).residuals(data, fold.test) for fold, path in batch]
    if _is_serial(np.hstack(errors).T).any():
        warnings.warn(
            "Neighbouring rows are alike in X and in their errors, as in a time series"
            " or repeated measurements, so features without effect may be chosen. To"
            " allow for that, pass groups that label subjects or stretches of rows or,"
            " where there is a cv, set it to TimeSeriesSplit(). If the order means"
            " nothing, shuffle the rows.",
            UserWarning,
            stacklevel=4,
        )


def _is_sorted(responses: Array) -> bool:
    """Whether the rows are in the order of y, or each class is in one run."""
    steps = np.diff(responses)
    if len(responses) > 1:
        return bool(steps.any(axis=0).sum() < len(responses))
    return bool((steps >= 0).all() or (steps <= 0).all())


def _is_serial(columns: Array) -> Array:
    """Mark the columns that are clearly correlated from one row to the next."""
    scaled, _ = centred_copy(columns, None, standardize=True)
    correlations = np.einsum("ij,ij->j", scaled[1:], scaled[:-1]) / len(scaled)
    least = max(LEAST_CORRELATION, STANDARD_ERRORS / len(scaled) ** 0.5)
    is_serial: Array = correlations > least
    return is_serial
