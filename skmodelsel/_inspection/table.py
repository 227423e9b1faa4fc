"""The chosen features of a fitted pipeline, as a table."""

from typing import Any

import numpy as np
from sklearn.base import OneToOneFeatureMixin
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import FeatureUnion
from sklearn.utils.validation import check_is_fitted

from skmodelsel._inspection.steps import flatten, names_after
from skmodelsel._selection.base import PathEstimator
from skmodelsel._signals.model import SignalModel
from skmodelsel._types import Array, Table

BLANKS = {"O": "", "f": np.nan, "i": -1}


def describe_selection(estimator: Any, *, axis: Any = None) -> Table:
    """List the features that a fitted model chose, with their weights.

    Parameters
    ----------
    estimator : estimator
        One that chooses features, or a pipeline or fitted search that holds one,
        perhaps in a union. Any scikit-learn selector will do. Steps after a wavelet
        transformer may scale or drop its columns.
    axis : array-like of shape (length,), default=None
        The time, wavelength or other position of each sample.

    Returns
    -------
    dict of ndarray
        One row for each chosen feature, in the selector's output order.

        - ``name``, and the other columns of ``describe_features`` for wavelet features,
          with ``scale``, the filter's length. Other features have blanks there.
        - ``frequency``, the share of folds that chose it too, or NaN.
        - ``weight``, or ``weight_<class>`` for each class: the coefficient in the last
          step if that is linear, and otherwise in the selector's own model.
        - ``standardized_weight`` likewise, for one standard deviation of the feature.
        - ``importance``, if the last step has ``feature_importances_``.
        - With ``axis``, ``first`` and ``last``: the positions of the ends of the span.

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
    table = trace_features(estimator)
    if axis is not None:
        table |= positions(table, np.asarray(axis), flatten(estimator))
    return {name: column for name, column in table.items() if name[0] != "_"}


def trace_features(estimator: Any) -> Table:
    """Return that table, with the branch and own span of features in a union."""
    steps = flatten(estimator)
    chooses = [any(map(_selects, _leaves(step))) for step in steps]
    if not any(chooses):
        held = ", ".join(type(step).__name__ for step in steps)
        raise ValueError(
            f"Expected a fitted selector, alone or in a pipeline; got {held}."
        )
    stop = len(steps) - chooses[::-1].index(True)
    table = _through(steps[:stop], None)
    *between, last = steps[stop - 1 :]
    if between and all(isinstance(s, OneToOneFeatureMixin) for s in between[1:]):
        own = _weights(last, getattr(last, "coef_", None))
        table = {k: v for k, v in table.items() if not (own and "weight" in k)}
        if len(between) == 1:  # a scaler would have changed the deviations
            own |= _standardized(between[0], own)
        table |= own | _importances(last)
    return table


def branches_of(step: Any) -> list[tuple[str, Any, Any]]:
    """Return each part of a union: its name, transformer and input columns."""
    if isinstance(step, FeatureUnion):
        parts = [(name, part, slice(None)) for name, part in step.transformer_list]
    elif isinstance(step, ColumnTransformer):
        widths = {
            name: span.stop - span.start for name, span in step.output_indices_.items()
        }
        parts = [each for each in step.transformers_ if widths[each[0]]]
    else:
        return []
    return [each for each in parts if each[1] != "drop"]


def _leaves(step: Any) -> list[Any]:
    inner = [s for _, part, _ in branches_of(step) for s in flatten(part)]
    return [leaf for each in inner for leaf in _leaves(each)] or [step]


def _selects(step: Any) -> bool:
    return hasattr(step, "get_support") or isinstance(step, PathEstimator | SignalModel)


def _through(steps: list[Any], table: Table | None) -> Table:
    """Follow a table of columns through some steps; None stands for the raw input."""
    for step in steps:
        table = _after(step, table)
    return table or {}


def _after(step: Any, table: Table | None) -> Table | None:
    if hasattr(step, "describe_features"):
        features: Table = step.describe_features()
        features.setdefault("scale", 2 ** features["level"])
        return features | (_judgement(step, slice(None)) if _selects(step) else {})
    if branches := branches_of(step):
        return _joined(step, branches, table)
    if _selects(step):
        check_is_fitted(step)
        support = step.get_support() if hasattr(step, "get_support") else step.support_
        return _rows(table or _inputs(step), support) | _judgement(step, support)
    names = names_after(step, table["name"] if table else None)
    rows = {name: row for row, name in enumerate((table or {}).get("name", []))}
    if table and names is not None and all(name in rows for name in names):
        return _rows(table, [rows[name] for name in names])
    if table and "start" in table:
        raise ValueError(
            f"{type(step).__name__} does not keep the names of the wavelet "
            "features, so the chosen columns cannot be traced back to them."
        )
    return None if names is None else {"name": np.asarray(names, dtype=object)}


def _joined(
    union: Any, branches: list[tuple[str, Any, Any]], table: Table | None
) -> Table:
    """Stack the tables of a union's parts, with blanks for columns that some lack."""
    inputs, parts = table or _inputs(union), []
    for name, part, columns in branches:
        if not isinstance(union, FeatureUnion):
            columns = column_numbers(columns, inputs["name"])
        own = _through(flatten(part), _rows(inputs, columns))
        if "start" in own and "start" not in inputs:
            own |= {"_start": own["start"], "_stop": own["stop"]}
            own["_branch"] = np.full(len(own["name"]), name, dtype=object)
            places = np.arange(len(inputs["name"]))[columns]  # among all its columns
            if isinstance(union, ColumnTransformer) and own["stop"].max(
                initial=0
            ) <= len(places):
                own["start"] = places[own["start"]]
                own["stop"] = places[own["stop"] - 1] + 1
        parts.append(own)
    dtypes = {name: column.dtype for part in parts for name, column in part.items()}
    joined = {
        name: np.concatenate(
            [p.get(name, np.full(len(p["name"]), BLANKS[t.kind], t)) for p in parts]
        )
        for name, t in dtypes.items()
    }
    return joined | {
        "name": union.get_feature_names_out(table["name"] if table else None)
    }


def column_numbers(columns: Any, names: Array) -> Any:
    """Turn a ColumnTransformer's choice of columns into an index."""
    places = {name: place for place, name in enumerate(names)}
    if isinstance(columns, slice):
        stop = places[columns.stop] + 1 if columns.stop in places else columns.stop
        return slice(places.get(columns.start, columns.start), stop, columns.step)
    return [places.get(each, each) for each in np.atleast_1d(columns).tolist()]


def _inputs(step: Any) -> Table:
    plain = [f"x{index}" for index in range(step.n_features_in_)]
    return {"name": np.array(getattr(step, "feature_names_in_", plain), dtype=object)}


def _rows(table: Table, rows: Any) -> Table:
    return {name: column[rows] for name, column in table.items()}


def _judgement(selector: Any, support: Any) -> Table:
    """Return what a selector itself knows of the features that it kept."""
    weights = getattr(selector, "weights_", None)
    if weights is None and hasattr(selector, "coef_"):
        weights = selector.coef_[..., support]
    table = _weights(selector, weights)
    table |= _standardized(selector, table) | _importances(selector)
    if hasattr(selector, "selection_frequency_"):
        return {"frequency": selector.selection_frequency_[support]} | table
    return {"frequency": np.full(np.count_nonzero(support), np.nan)} | table


def _weights(model: Any, coef: Array | None) -> Table:
    if coef is None:
        return {}
    rows, classes = np.atleast_2d(coef), getattr(model, "classes_", None)
    if len(rows) == 1:
        return {"weight": rows[0]}
    if classes is None or len(classes) != len(rows):
        return {}
    return {f"weight_{label}": row for label, row in zip(classes, rows, strict=True)}


def _standardized(selector: Any, weights: Table) -> Table:
    if not isinstance(selector, PathEstimator):
        return {}
    deviations = selector._columns[0]
    return {f"standardized_{name}": each * deviations for name, each in weights.items()}


def _importances(model: Any) -> Table:
    values = getattr(model, "feature_importances_", None)
    return {} if values is None else {"importance": values}


def positions(table: Table, axis: Array, steps: list[Any]) -> Table:
    """Return the ends of each feature's span, on an axis for the input of the steps."""
    leaves = [leaf for step in steps for leaf in _leaves(step)]
    lengths = [
        leaf.signal_shape_[-1] for leaf in leaves if hasattr(leaf, "signal_shape_")
    ]
    if not lengths:
        raise ValueError("axis places wavelet features, but the model has none.")
    if isinstance(steps[0], ColumnTransformer):
        lengths = [steps[0].n_features_in_]
    if axis.shape != (lengths[0],):
        raise ValueError(
            f"axis must hold one position for each of the {lengths[0]} samples; got"
            f" shape {axis.shape}."
        )
    ends = {"first": axis[table["start"]], "last": axis[table["stop"] - 1]}
    if (table["start"] >= 0).all():
        return ends
    return {
        name: np.where(table["start"] < 0, np.array(None), end)
        for name, end in ends.items()
    }
