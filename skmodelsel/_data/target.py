"""Reading y as classes or as a continuous target."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import is_classifier, is_regressor
from sklearn.utils import assert_all_finite, column_or_1d

from skmodelsel._data.inputs import unmasked, without_survival
from skmodelsel._data.numbering import looks_like_classes
from skmodelsel._types import Array
from skmodelsel._validation import check_option, check_squarable


@dataclass(frozen=True)
class Target:
    """A target in the forms that its users need."""

    labels: Array  # as given, for the user's estimator, scorer and splitter
    codes: Array | None  # classes numbered as they first appear, whatever their names
    responses: Array  # numbers to regress on, one row for each path

    @property
    def kind(self) -> str:
        """One of "classes", "continuous" and "survival"."""
        if self.labels.dtype.names:
            return "survival"
        return "continuous" if self.codes is None else "classes"

    @property
    def strata(self) -> Array | None:
        """What each fold should have its share of."""
        return 1 * self.labels["event"] if self.kind == "survival" else self.codes

    @property
    def classes(self) -> Array:
        """The label behind each response or, for two classes, both in order."""
        if self.codes is None:
            return np.empty(0)
        if len(self.responses) == 1:
            return np.unique(self.labels)
        labels: Array = self.labels[self.responses.argmax(axis=1)]
        return labels

    def take(self, rows: Array) -> "Target":
        """Return the target of some rows."""
        codes = None if self.codes is None else self.codes[rows]
        return Target(self.labels[rows], codes, self.responses[:, rows])

    def sample_rows(self, size: int, random: Any) -> Array:
        """Return all rows, or a sample in which rare classes keep all of theirs."""
        order = random.permutation(len(self.labels))
        if len(order) > size and self.codes is not None:
            order = order[self.codes[order].argsort(kind="stable")]
            codes = self.codes[order]
            turns = np.arange(len(order)) - codes.searchsorted(codes)
            order = order[turns.argsort(kind="stable")]
        return np.sort(order[:size])


def read_target(
    y: Any,
    target_type: str,
    features: Callable[[], Array] | None = None,
    estimator: Any = None,
) -> Target:
    """Validate y and code it for the paths, and for the estimator if there is one.

    `features` supplies X, in case it must settle what whole numbers mean.
    """
    check_option(target_type, "target_type", ("auto", "classes", "continuous"))
    dtypes = getattr(y, "dtypes", getattr(y, "dtype", ""))
    is_categorical = "category" in map(str, np.ravel(dtypes))
    labels = _plain_labels(without_survival(unmasked(y, "y")), is_categorical)
    distinct, first_rows, codes = np.unique(
        labels, return_index=True, return_inverse=True
    )
    if len(distinct) == 1:
        raise ValueError(
            "y is constant: it holds only one class or value,"
            f" {distinct.tolist()[0]!r}, so no feature can explain it."
        )
    wants_numbers = estimator is not None and is_regressor(estimator)
    if target_type == "auto":
        if is_categorical or labels.dtype.kind not in "iuf" or len(distinct) == 2:
            is_classes = True
            if labels.dtype.kind == "U" and 2 * len(distinct) > len(labels) > 30:
                warnings.warn(
                    f"y holds {len(distinct)} different texts in {len(labels)} rows,"
                    " which are read as classes. If they are numbers, convert them.",
                    UserWarning,
                    stacklevel=2,
                )
        elif wants_numbers or (distinct % 1).any():
            is_classes = False
        elif estimator is not None and is_classifier(estimator):
            is_classes = True
        else:
            is_classes = looks_like_classes(codes, features)
    else:
        is_classes = target_type == "classes"

    if not is_classes:
        if labels.dtype.kind not in "biuf":
            raise ValueError("y holds text, but a continuous target must hold numbers.")
        response = labels.astype(np.float64)
        check_squarable(response)
        return Target(labels, None, response[None])
    codes = first_rows.argsort().argsort()[codes]
    if len(distinct) == 2:
        responses = np.where(labels == distinct[1], 1.0, -1.0)[None]
    else:
        responses = np.where(codes == np.arange(len(distinct))[:, None], 1.0, -1.0)
    if labels.dtype.kind == "f" and (distinct % 1).any() and not wants_numbers:
        labels = labels.astype(str)  # classifiers refuse classes such as 0.5
    return Target(labels, codes, responses)


def read_classes(y: Any) -> Target:
    """Read a classifier's y, which as in scikit-learn may not hold fractions."""
    values = np.asarray(without_survival(y))
    if values.dtype.kind == "f" and (values[np.isfinite(values)] % 1).any():
        raise ValueError(
            "Unknown label type: y holds fractions, so it looks continuous. Use a"
            " regressor, or turn the classes into strings."
        )
    return read_target(y, "classes")


def read_values(y: Any) -> Target:
    """Read a regressor's y."""
    return read_target(y, "continuous")


def read_counts(y: Any) -> Target:
    """Read a Poisson regressor's y."""
    target = read_values(y)
    if (least := target.responses.min()) < 0:
        raise ValueError(
            f"y holds negative values, such as {least:g}, but loss='poisson' needs"
            " counts or rates. Drop any rows where such a value stands for a gap."
        )
    return target


def thirds(y: Array) -> dict[str, Array]:
    """Name the lowest, middle and highest third of some values, with their rows."""
    parts = np.array_split(y.argsort(), min(3, len(y)))
    return {f"y {y[rows[0]]:.4g} to {y[rows[-1]]:.4g}": rows for rows in parts}


def _plain_labels(y: Any, is_categorical: bool) -> Array:
    """Return y as a vector of numbers or of strings, with nothing missing."""
    # As objects, or NumPy would turn a NaN among strings into the class "nan".
    values = np.array(y, dtype=object) if isinstance(y, list | tuple) else y
    labels: Array = column_or_1d(values, warn=True)
    if labels.dtype == object:
        kinds = set(map(type, labels))
        if all(issubclass(kind, Real | np.bool_) for kind in kinds):
            labels = np.array(labels.tolist())
        elif kinds == {Decimal}:
            labels = labels.astype(np.float64)
        elif all(issubclass(kind, str) for kind in kinds) or (
            is_categorical and float not in kinds
        ):
            labels = labels.astype(str)
        else:
            names = ", ".join(sorted(kind.__name__ for kind in kinds))
            raise ValueError(
                "Unknown label type: y must hold only numbers or only strings, with no "
                f"NaN or other missing value, but it holds {names}."
            )
    if labels.dtype.kind in "mM" and not is_categorical:
        raise ValueError(
            "y holds dates or durations. Convert them to numbers, such as seconds."
        )
    assert_all_finite(labels, input_name="y")
    return labels
