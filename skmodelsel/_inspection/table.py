"""The chosen features of a fitted pipeline, as a table."""

from typing import Any

import numpy as np

from skmodelsel._inspection.steps import split_at
from skmodelsel._selection.selector import LassoPathSelector
from skmodelsel._types import Table
from skmodelsel._wavelets.base import SignalTransformer


def describe_selection(estimator: Any) -> Table:
    """List the wavelet features that a fitted pipeline chose.

    Parameters
    ----------
    estimator : Pipeline or fitted search over one
        Holds one of the wavelet transformers and, later, a
        :class:`LassoPathSelector`. Steps between them may scale or drop columns.

    Returns
    -------
    dict of ndarray
        One row a chosen feature, in the selector's output order: the columns of
        ``describe_features``, then ``scale`` (``2**level`` samples) and
        ``frequency``, the share of MIN's folds that chose it too (NaN for the other
        criteria).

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
    _, wavelets, later = split_at(estimator, SignalTransformer)
    between, selector, _ = split_at(later, LassoPathSelector)
    features = wavelets.describe_features()
    rows = {name: row for row, name in enumerate(features["name"])}
    names = features["name"]
    for step in between:
        has_names = hasattr(step, "get_feature_names_out")
        if not has_names or not rows.keys() >= set(
            names := step.get_feature_names_out(names)
        ):
            raise ValueError(
                f"{type(step).__name__} does not keep the names of the wavelet"
                " features, so the selector's columns cannot be traced back to them."
            )
    support = selector.get_support()
    chosen = [rows[name] for name in names[support]]
    table = {column: values[chosen] for column, values in features.items()}
    table["scale"] = 2 ** table["level"]
    table["frequency"] = getattr(
        selector, "selection_frequency_", np.full(len(support), np.nan)
    )[support]
    return table
