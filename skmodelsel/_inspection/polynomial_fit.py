"""A polynomial fit, with its bands."""

from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import column_or_1d

from skmodelsel._data.dates import (
    DATES,
    DURATIONS,
    NUMBERS,
    ZONED_DATES,
    from_seconds,
    in_seconds,
)
from skmodelsel._data.inputs import numeric, unmasked
from skmodelsel._inspection.canvas import axes_or_new, literal
from skmodelsel._inspection.steps import split_at, target_after, transform_through
from skmodelsel._polynomial.regressor import PolynomialAICRegressor
from skmodelsel._types import Array


@dataclass(eq=False, repr=False)
class PolynomialFitDisplay:
    """A one-feature polynomial with its confidence and prediction bands.

    Parameters
    ----------
    grid, fit : ndarray of shape (n_points,)
        Values of x, and the curve there.
    bands : dict of str to ndarray of shape (n_points, 2)
        Lower and upper bounds by label, widest first.
    label : str
        The curve's label.
    points : tuple of two ndarrays, default=None
        Observations to show.
    axis_labels : tuple of two str, default=("x", "y")
        Labels of the axes.

    Attributes
    ----------
    ax_, figure_, line_ : matplotlib objects
        The axes, the figure and the curve.

    Examples
    --------
    >>> from skmodelsel import PolynomialAICRegressor, PolynomialFitDisplay, datasets
    >>> X, y = datasets.make_noisy_sine(30, random_state=0)
    >>> model = PolynomialAICRegressor(min_degree=3, max_degree=3).fit(X, y)
    >>> PolynomialFitDisplay.from_estimator(model, X, y).line_.get_label()
    'degree 3'
    """

    grid: Array
    fit: Array
    bands: dict[str, Array]
    label: str
    points: tuple[Array, Array] | None = None
    axis_labels: tuple[str, str] = ("x", "y")

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any = None,
        y: Any = None,
        *,
        confidence: float = 0.95,
        residuals: bool = False,
        ax: Any = None,
    ) -> Self:
        """Plot a fitted polynomial over the range that it was fitted on.

        Parameters
        ----------
        estimator : PolynomialAICRegressor
            Fitted on one feature. In a pipeline, the horizontal axis is the feature
            as the polynomial sees it.
        X : array-like of shape (n_samples, 1), default=None
            Observations to show, with ``y``.
        y : array-like of shape (n_samples,), default=None
            Their targets.
        confidence : float, default=0.95
            Nominal coverage of both bands.
        residuals : bool, default=False
            Whether to subtract the curve from everything, which shows small misses.
        ax : matplotlib Axes, default=None
            Where to draw; by default a new figure.

        Returns
        -------
        PolynomialFitDisplay
            The drawn display.
        """
        before, fitted, _ = split_at(estimator, PolynomialAICRegressor)
        if fitted.n_features_in_ != 1:
            raise ValueError(
                "The plot needs one feature, but the model has"
                f" {fitted.n_features_in_}."
            )
        if (X is None) != (y is None):
            raise ValueError("Pass both X and y, or neither.")
        model = copy(fitted)  # without a column name, it takes the bare grid silently
        [x_label] = vars(model).pop("feature_names_in_", ["x"])
        low, high = model.x_range_[:, 0]
        [kind] = model.x_kinds_ or [NUMBERS]
        grid = from_seconds(np.linspace(low, high, 300), kind)[:, None]
        subjects = {"prediction": "a new point", "mean": "the curve"}
        bands = {
            f"{100 * confidence:g}% for {subject}": model.predict_interval(
                grid, confidence, band
            )
            for band, subject in subjects.items()
            if np.isfinite(model.noise_variance_)
        }
        label = "average of degrees" if model.average else f"degree {model.degree_}"
        points = None
        if X is not None:
            X = transform_through(before, unmasked(X, "X"))
            points = (
                _on_axis(X, kind),
                column_or_1d(target_after(before, numeric(y, "y"))),
            )
        x_label += {DURATIONS: " (s)", ZONED_DATES: " (UTC)"}.get(kind, "")
        y_label = getattr(y, "name", None) or "y"
        if any(hasattr(step, "regressor_") for step in before):
            y_label = f"transformed {y_label}"
        axis_labels = x_label, y_label
        curve = np.asarray(model.predict(grid))
        if residuals:
            bands = {name: band - curve[:, None] for name, band in bands.items()}
            points = points and (points[0], points[1] - fitted.predict(X))
            curve, axis_labels = 0 * curve, (x_label, f"residual of {axis_labels[1]}")
        return cls(_on_axis(grid, kind), curve, bands, label, points, axis_labels).plot(
            ax
        )

    def plot(self, ax: Any = None) -> Self:
        """Draw the display, on the given axes or in a new figure."""
        self.ax_ = ax = axes_or_new(ax)
        self.figure_ = ax.figure
        [self.line_] = ax.plot(self.grid, self.fit, label=literal(self.label))
        color = self.line_.get_color()
        for depth, (label, band) in enumerate(self.bands.items(), start=1):
            ax.fill_between(
                self.grid,
                *band.T,
                color=color,
                alpha=0.14 * depth,
                linewidth=0,
                label=literal(label),
            )
        if self.points is not None:
            ax.scatter(*self.points, s=18, color="black", zorder=3)
        ax.set(xlabel=literal(self.axis_labels[0]), ylabel=literal(self.axis_labels[1]))
        if self.grid.dtype.kind == "M":
            from matplotlib.dates import ConciseDateFormatter

            ax.xaxis.set_major_formatter(
                ConciseDateFormatter(ax.xaxis.get_major_locator())
            )
        ax.legend()
        return self


def _on_axis(X: Any, kind: str) -> Array:
    """Return a column as matplotlib can draw it: dates, or else numbers."""
    values: Array = column_or_1d(in_seconds(X)[0], dtype=np.float64)
    return from_seconds(values, DATES) if kind in (DATES, ZONED_DATES) else values
