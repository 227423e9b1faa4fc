"""The part of a summary that checks a curve against its own standards."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from skmodelsel._data.dates import NUMBERS
from skmodelsel._polynomial.outliers import Outlier, find_outliers
from skmodelsel._polynomial.sample import Sample
from skmodelsel._text import numbers, table
from skmodelsel._types import Array

MAX_STORED_ROWS = 10_000
MAX_STANDARDS, MAX_OUTLIERS = 20, 8


def readings_of(sample: Sample, is_counted: bool) -> tuple[Any, ...]:
    """Return what `check_standards` needs of a small sample with one feature."""
    if len(sample.columns) > 1 or len(sample.y) > MAX_STORED_ROWS:
        return ()
    ones = np.ones(len(sample.y))
    given = sample.weights.copy() if len(sample.weights) else ones
    weights, counts = (ones, given) if is_counted else (given, ones)
    rounding = max(sample.rounding, _last_digit(sample.y) / 2)
    least = max(rounding**2, sample.known_variance or 0) * sample.mean_weight
    return sample.columns[0].copy(), sample.y.copy(), weights, counts, least


def _last_digit(y: Array) -> float:
    """Return the decimal place to which all readings were rounded, or zero."""
    for place in 10.0 ** -np.arange(7):
        if np.allclose(y, place * np.round(y / place), 1e-7, 0):
            return float(place)
    return 0.0


def check_standards(
    model: Any, terms_at: Callable[[Array], Array], readings: tuple[Any, ...]
) -> list[str]:
    """Return lines that read each standard back, and that name any outlier."""
    x, y, weights, counts, least = readings
    levels, codes = np.unique(x, return_inverse=True)
    totals = np.bincount(codes, weights * counts)
    means = np.bincount(codes, weights * counts * y) / totals
    lines = []
    if len(levels) <= MAX_STANDARDS and model.degree_ and model.x_kinds_ == [NUMBERS]:
        with warnings.catch_warnings(action="ignore"):  # a dash says it
            found = model.inverse_predict(means)
        recoveries = found / np.where(levels, levels, np.nan)
        columns = {
            "standard": numbers(levels, ".8g"),
            "readings": numbers(np.bincount(codes, counts), ".6g"),
            "mean y": numbers(means, ".5g"),
            "read back": numbers(found, ".4g"),
            "recovery": numbers(recoveries, ".1%"),
        }
        lines = [*table(columns), ""]

    def name(what: str, x: Array, y: Array, outlier: Outlier) -> str:
        place, residual, rank = outlier
        degree = rank + (not model.fit_intercept)
        return (
            f"Outlier: the {what} at x = {x[place]:.6g} (y = {y[place]:.5g}) is too"
            f" {'high' if residual > 0 else 'low'} for degree {degree} through the"
            f" others; studentised residual {residual:.3g}."
        )

    found = find_outliers(terms_at(x), y, weights, counts, least)
    found.sort(key=lambda outlier: -abs(outlier.residual))
    named = [name("reading", x, y, each) for each in found]
    if len(levels) < counts.sum():  # a standard's readings hide each other
        ones = np.ones(len(levels))
        explained = {codes[each.place] for each in found}
        found = find_outliers(terms_at(levels), means, totals, ones, least)
        found = [each for each in found if each.place not in explained]
        named = [name("standard", levels, means, each) for each in found] + named
    if len(named) > MAX_OUTLIERS:
        named[MAX_OUTLIERS:] = [f"And {len(named) - MAX_OUTLIERS} more."]
    return lines + (named or ["No point is an outlier by its studentised residual."])
