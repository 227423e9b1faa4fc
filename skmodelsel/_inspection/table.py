"""The chosen features of a fitted pipeline, as a table."""

from typing import Any

import numpy as np

from skmodelsel._inspection.steps import LASSOS, WAVELETS, names_after, split_at
from skmodelsel._types import Table


def describe_selection(estimator: Any, *, axis: Any = None) -> Table:
    """List the wavelet features that a fitted pipeline chose.

    Parameters
    ----------
    estimator : Pipeline or fitted search over one
        Holds one of the wavelet transformers and, later, a
        :class:`LassoPathSelector` or :class:`LassoPathRegressor`. Steps between
        them may scale or drop columns.
    axis : array-like of shape (length,), default=None
        The time, wavelength or other position of each sample.

    Returns
    -------
    dict of ndarray
        One row a chosen feature, in the selector's output order: the columns of
        ``describe_features``, then ``scale`` (``2**level`` samples) and
        ``frequency``, the share of MIN's folds that chose it too (NaN for the other
        criteria). With ``axis``, also ``first`` and ``last``: the positions of the
        ends of the span.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from skmodelsel import HaarWaveletTransformer, LassoPathSelector
    >>> from skmodelsel import datasets, describe_selection
    >>> model = make_pipeline(HaarWaveletTransformer(), LassoPathSelector("min"))
    >>> X, y = datasets.make_noisy_waves(random_state=0)
    >>> table = describe_selection(model.fit(X, y))
    >>> table["name"].tolist(), table["stop"].tolist()
    (['d10_0'], [1024])
    """
    _, wavelets, later = split_at(estimator, *WAVELETS)
    between, selector, _ = split_at(later, *LASSOS)
    features = wavelets.describe_features()
    rows = {name: row for row, name in enumerate(features["name"])}
    names = features["name"]
    for step in between:
        names = names_after(step, names)
        if names is None or any(name not in rows for name in names):
            raise ValueError(
                f"{type(step).__name__} does not keep the names of the wavelet "
                "features, so the chosen columns cannot be traced back to them."
            )
    support = selector.support_
    chosen = [rows[name] for name in names[support]]
    table = {column: values[chosen] for column, values in features.items()}
    table["scale"] = 2 ** table["level"]
    unknown = np.full(len(support), np.nan)
    table["frequency"] = getattr(selector, "selection_frequency_", unknown)[support]
    if axis is not None:
        axis, length = np.asarray(axis), wavelets.signal_shape_[-1]
        if axis.shape != (length,):
            raise ValueError(
                f"axis must hold one position for each of the {length} samples; got"
                f" shape {axis.shape}."
            )
        table["first"], table["last"] = axis[table["start"]], axis[table["stop"] - 1]
    return table
