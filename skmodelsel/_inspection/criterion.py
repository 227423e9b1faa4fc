"""A criterion's curve, with its choice."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from skmodelsel._criteria.cross_validation import within_one_error
from skmodelsel._criteria.scoring import scorer_name
from skmodelsel._inspection.canvas import axes_or_new, criterion_label
from skmodelsel._inspection.steps import split_at
from skmodelsel._polynomial.regressor import PolynomialAICRegressor
from skmodelsel._selection.base import PathEstimator
from skmodelsel._signals.model import SignalModel
from skmodelsel._types import Array, Table
from skmodelsel._validation import check_option

AXIS_LABELS = {
    "n_features": "number of features",
    "degree": "degree",
    "l1_norm": "L1 norm",
    "alpha": "alpha",
}


@dataclass(eq=False)
class CriterionDisplay:
    """The value of a criterion for each candidate, with the choice marked.

    For MIN it also shows the risk, and a band of one standard deviation over folds.
    For cross-validation, the band is one standard error, a square marks the smallest
    model within that of the best, and the top axis counts features.

    Parameters
    ----------
    results : dict of ndarray
        An estimator's ``results_``.
    best_index : int
        The chosen row.
    criterion : str
        The criterion's name.
    loss : str, default="loss"
        What cross-validation measured.

    Attributes
    ----------
    ax_, figure_, line_ : matplotlib objects
        The axes, the figure and the criterion's curve.

    Examples
    --------
    >>> from skmodelsel import CriterionDisplay, PolynomialAICRegressor, datasets
    >>> model = PolynomialAICRegressor().fit(*datasets.make_noisy_sine(random_state=0))
    >>> CriterionDisplay.from_estimator(model).ax_.get_xlabel()
    'degree'
    """

    results: Table = field(repr=False)
    best_index: int
    criterion: str
    loss: str = "loss"

    @classmethod
    def from_estimator(
        cls, estimator: Any, *, ax: Any = None, x: str | None = None
    ) -> Self:
        """Plot the criterion of a fitted estimator.

        Parameters
        ----------
        estimator : estimator
            Any of ours that chooses a size, alone or in a pipeline.
        ax : matplotlib Axes, default=None
            Where to draw; by default a new figure.
        x : {"n_features", "l1_norm", "alpha", "degree"}, default=None
            The horizontal axis; by default the number of features or the degree, but
            alpha for cross-validation.

        Returns
        -------
        CriterionDisplay
            The drawn display.
        """
        _, model, _ = split_at(
            estimator, PathEstimator, SignalModel, PolynomialAICRegressor
        )
        criterion = getattr(model, "criterion", "min")
        loss = getattr(model, "_loss_name", "loss")
        if (scoring := getattr(model, "scoring", None)) is not None:
            name = (scorer_name(scoring) or "score").replace("_", " ")
            loss = (
                name.removeprefix("neg ") if name.startswith("neg ") else f"1 - {name}"
            )
        return cls(model.results_, model.best_index_, criterion, loss).plot(ax, x=x)

    def plot(self, ax: Any = None, *, x: str | None = None) -> Self:
        """Draw the display; the parameters are those of :meth:`from_estimator`."""
        results, best = self.results, self.best_index
        available = [column for column in AXIS_LABELS if column in results]
        # Cross-validation's candidates differ in shrinkage as much as in size.
        x = x or ("alpha" if {"risk_se", "alpha"} <= set(results) else available[0])
        check_option(x, "x", available)
        sizes = results[x]
        values = results["criterion" if "criterion" in results else self.criterion]
        name = criterion_label(self.criterion)

        self.ax_ = ax = axes_or_new(ax)
        self.figure_ = ax.figure
        [self.line_] = ax.plot(sizes, values, marker=".", label=name)
        color = self.line_.get_color()
        if "risk" in results:
            is_cv = "risk_se" in results
            spread = results["risk_se" if is_cv else "risk_std"]
            band = np.maximum(values - spread, min(values.min(), 0)), values + spread
            ax.fill_between(
                sizes,
                *band,
                where=(sizes > 0) | (x != "alpha"),  # zero has no place on a log axis
                color=color,
                alpha=0.15,
                linewidth=0,
                label="± 1 standard error" if is_cv else "± 1 sd over folds",
            )
            if not is_cv:
                ax.plot(sizes, results["risk"], ":", color=color, label="risk alone")
        label = f"chosen: {sizes[best]:.4g}"
        if x in ("alpha", "l1_norm"):
            label += f", with {results['n_features'][best]} features"
        ax.plot(
            sizes[best],
            values[best],
            "o",
            color=color,
            markersize=12,
            fillstyle="none",
            label=label,
        )
        if "risk_se" in results and values.max() > 2 * values[0]:
            ax.set_ylim(0, 2 * values[0])  # far worse than the smallest model
        elif "risk" not in results and "degree" not in results:
            _zoom_on_minimum(ax, values)
        if x == "alpha" and sizes.any():
            ax.set_xscale("log", nonpositive="mask")
            ax.tick_params(axis="x", which="minor", labelbottom=False)  # they collide
        if sizes.dtype.kind == "i":
            ax.locator_params(axis="x", integer=True)
        if "risk_se" in results:
            name = f"held-out {self.loss}"
            self._mark_sizes(sizes, values, x)
        elif "risk" in results:
            name = "held-out risk + price of the features"
        elif self.criterion == "auto":
            name = "auto, on the scale of AIC"
        ax.set(xlabel=AXIS_LABELS[x], ylabel=name)
        ax.legend()
        return self

    def _mark_sizes(self, places: Array, values: Array, x: str) -> None:
        """Show the one-standard-error point, and the sizes along the top."""
        sizes, ax = self.results["n_features"], self.ax_
        point = within_one_error(values, self.results["risk_se"], sizes)
        label = f"within 1 standard error: {sizes[point]} features"
        ax.plot(places[point], values[point], "ks", fillstyle="none", label=label)
        places, sizes = places[places > 0], sizes[places > 0]
        if x != "n_features" and len(places):
            space: Any = np.geomspace if x == "alpha" else np.linspace
            spots = space(places[0], places[-1], 7)
            rows = np.unique(np.abs(places - spots[:, None]).argmin(axis=1))
            top = ax.secondary_xaxis("top", xlabel=AXIS_LABELS["n_features"])
            top.set_xticks(places[rows], sizes[rows])
            top.minorticks_off()


def _zoom_on_minimum(ax: Any, values: Array) -> None:
    """Cut off the smallest models where their huge values would flatten the rest."""
    least = values.min()
    room = max(4 * (np.median(values) - least), 20)
    if least + room < values.max():
        ax.set_ylim(least - room / 15, least + room)
