"""Coefficient paths, with the criteria's choices."""

from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, Self, cast

import numpy as np
from sklearn.base import clone

from skmodelsel._data.thinning import evenly_spaced
from skmodelsel._descent.path import GridPath
from skmodelsel._inspection.canvas import axes_or_new, criterion_label, literal
from skmodelsel._inspection.steps import (
    names_after,
    split_at,
    training_data_after,
)
from skmodelsel._lasso.joint_path import JointPath
from skmodelsel._lasso.path import interpolate
from skmodelsel._paths.interface import Extent
from skmodelsel._selection.classifier import LassoPathClassifier
from skmodelsel._selection.regressor import LassoPathRegressor
from skmodelsel._selection.selector import LassoPathSelector
from skmodelsel._selection.survival import LassoPathSurvival
from skmodelsel._text import shortened
from skmodelsel._types import Array

LASSOS = LassoPathSelector, LassoPathRegressor, LassoPathClassifier, LassoPathSurvival
COLORS = ["C0", "C1", "C2", "C3", "C4", "C5", "C6", "C8", "C9"]  # C7 is grey
CHOICE_STYLES = ["-", "--", ":", "-.", (0, (8, 2, 1, 2, 1, 2))]

# How far past the last choice the path is traced, and shown.
ALPHA_MARGIN, NORM_MARGIN = 3, 1.6
MAX_POINTS = 400
LEGEND_ROOM = 1.7


@dataclass(eq=False)
class LassoPathDisplay:
    """Each coefficient against the L1 norm of all, with a line at each choice.

    Coefficients that are zero in the smallest choice are grey, and the nine largest
    there are named. The plot ends a little past the largest choice.

    Parameters
    ----------
    l1_norms : ndarray of shape (n_knots,)
        The L1 norm at each knot.
    coefs : ndarray of shape (n_curves, n_knots)
        The coefficients that enter, of all classes.
    choices : list of (str, float)
        A label and an L1 norm for each choice.
    names : ndarray of shape (n_curves,), default=None
        The feature behind each curve.
    is_standardized : bool, default=False
        Whether the coefficients are for one standard deviation of each feature.

    Attributes
    ----------
    ax_, figure_, lines_ : matplotlib objects
        The axes, the figure and the coefficients' curves.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from skmodelsel import LassoPathDisplay, LassoPathSelector
    >>> X, y = load_diabetes(return_X_y=True)
    >>> selectors = [LassoPathSelector(name).fit(X, y) for name in ("bic", "min")]
    >>> len(LassoPathDisplay.from_estimator(selectors, X, y).lines_)
    10
    """

    l1_norms: Array = field(repr=False)
    coefs: Array = field(repr=False)
    choices: list[tuple[str, float]]
    names: Array | None = field(default=None, repr=False)
    is_standardized: bool = False

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        sample_weight: Any = None,
        ax: Any = None,
    ) -> Self:
        """Plot the path on which fitted estimators made their choices.

        Parameters
        ----------
        estimator : estimator or list of estimators
            Lasso selectors or models, alone or in pipelines, that
            differ only in how they choose.
        X : array-like
            The data that they were fitted on; estimators do not store their paths.
        y : array-like of shape (n_samples,)
            Its target.
        sample_weight : array-like of shape (n_samples,), default=None
            Its weights.
        ax : matplotlib Axes, default=None
            Where to draw; by default a new figure.

        Returns
        -------
        LassoPathDisplay
            The drawn display.
        """
        estimators = estimator if isinstance(estimator, list | tuple) else [estimator]
        found = [split_at(each, *LASSOS) for each in estimators]
        before, first, _ = found[0]
        twin = clone(first).set_params(cv=None)
        if hasattr(first, "target_type_"):
            twin.set_params(target_type=first.target_type_)
        data = twin._read_data(*training_data_after(before, X, y), None, sample_weight)
        study = twin._study(data)
        least_alpha = min(model.alpha_ for _, model, _ in found)
        path = cast(
            JointPath | GridPath,
            study.path(Extent(position=-least_alpha / ALPHA_MARGIN)),
        )
        choices = []
        for _, model, _ in found:
            [norm] = path.describe(np.array([-model.alpha_]))["l1_norm"]
            if not np.isclose(norm, model.l1_norm_, atol=0):
                raise ValueError(
                    "An estimator's choice is not on this path. Pass the X and y that"
                    " it was fitted on, and give all estimators the same steps and"
                    " standardize. Give any sampler a random_state. A TargetEncoder"
                    " transforms otherwise than in fit, so pass its fit_transform."
                )
            label = f"{criterion_label(model.criterion)}: {model.n_features_} kept"
            choices.append((label, model.l1_norm_))
        positions = _positions_to_show(path, -least_alpha)
        features, coefs = path.coefficient_curves(positions)
        features, coefs = features[coefs.any(axis=1)], coefs[coefs.any(axis=1)]
        names = _column_names(before, first)[features]
        norms = path.describe(positions)["l1_norm"]
        return cls(norms, coefs, choices, names, first.standardize).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw the display, on the given axes or in a new figure."""
        self.ax_ = ax = axes_or_new(ax)
        self.figure_ = ax.figure
        self.lines_ = ax.plot(self.l1_norms, self.coefs.T, linewidth=1)
        first_choice = min((norm for _, norm in self.choices), default=np.inf)
        at_choice = interpolate(-self.l1_norms, self.coefs, np.array([-first_choice]))
        sizes = np.abs(at_choice[:, 0])
        for (label, norm), style in zip(self.choices, cycle(CHOICE_STYLES)):
            ax.axvline(
                norm,
                color="black",
                linestyle=style,
                linewidth=1.2,
                label=literal(label),
            )
        for rank, index in enumerate(np.argsort(-sizes, kind="stable")):
            line = self.lines_[index]
            if not sizes[index]:
                line.set(color="0.8", linewidth=0.6, zorder=1)
            elif rank >= len(COLORS):
                line.set(color="lightsteelblue", zorder=1.5)
            else:
                line.set_color(COLORS[rank])
                if self.names is not None:
                    line.set_label(literal(shortened(str(self.names[index]), 32)))
        kind = "standardised coefficient" if self.is_standardized else "coefficient"
        ax.set(xlabel=f"L1 norm of the {kind}s", ylabel=kind)
        if self.choices and ax.figure.get_layout_engine() and len(ax.figure.axes) == 1:
            ax.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
        elif self.choices:  # nothing would make room for it outside
            ax.set_xlim(right=LEGEND_ROOM * ax.get_xlim()[1])
            ax.legend(loc="upper right", fontsize="x-small")
        return self


def _positions_to_show(path: JointPath | GridPath, last_choice: float) -> Array:
    """Return knots to a little past the last choice, thinned if there are many."""
    knots = path.knots
    norms = path.describe(np.append(knots, last_choice))["l1_norm"]
    if norms[-1]:
        knots = knots[: norms[:-1].searchsorted(NORM_MARGIN * norms[-1]) + 1]
    return knots.take(evenly_spaced(len(knots), MAX_POINTS))


def _column_names(before: list[Any], lasso: Any) -> Array:
    """Return the names of the lasso's columns, or else names from their indices."""
    names = None
    for step in before:
        names = names_after(step, names)
    if names is None:
        names = [f"x{index}" for index in range(lasso.n_features_in_)]
    return np.asarray(getattr(lasso, "feature_names_in_", names))
