"""Where in time, and at which scale, the chosen features look."""

from dataclasses import dataclass
from itertools import cycle
from typing import Any, Self

import numpy as np
from sklearn.utils import check_array, check_consistent_length

from skmodelsel._data.target import Target, read_target
from skmodelsel._inspection.canvas import axes_or_new, literal
from skmodelsel._inspection.steps import LASSOS, WAVELETS, split_at, transform_through
from skmodelsel._inspection.table import describe_selection
from skmodelsel._types import Array, Table
from skmodelsel._wavelets.base import read_signals

MAX_NAMED_FEATURES = 25


@dataclass(eq=False, repr=False)
class TimeScaleDisplay:
    """A map of the chosen features by time and scale, under the mean signals.

    Each feature is a bar over the samples that it summarises, shaded by the share
    of MIN's folds that chose it too. Up to 25 bars are named. A title belongs on
    ``signal_ax_``.

    Parameters
    ----------
    features : dict of ndarray
        As from :func:`describe_selection`.
    means : dict of str to ndarray of shape (channels, length)
        The mean signal of each class.
    axis : ndarray of shape (length,), default=None
        The position of each sample; by default its index.
    axis_label : str, default="sample"
        Label of the horizontal axis.

    Attributes
    ----------
    ax_, signal_ax_, figure_, bars_ : matplotlib objects
        The map's axes, the signals' axes, the figure and the features' bars.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.pipeline import make_pipeline
    >>> from skmodelsel import HaarWaveletTransformer, LassoPathSelector
    >>> from skmodelsel import TimeScaleDisplay, datasets
    >>> X, y = datasets.make_noisy_waves(random_state=0)
    >>> model = make_pipeline(HaarWaveletTransformer(), LassoPathSelector("min"))
    >>> display = TimeScaleDisplay.from_estimator(
    ...     model.fit(X, y), X, y, axis=np.arange(1024) / 500, axis_label="seconds"
    ... )
    >>> len(display.bars_)
    1
    """

    features: Table
    means: dict[str, Array]
    axis: Array | None = None
    axis_label: str = "sample"

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        axis: Any = None,
        axis_label: str | None = None,
        centre: bool = False,
        ax: Any = None,
    ) -> Self:
        """Plot the features that a fitted pipeline chose.

        Parameters
        ----------
        estimator : Pipeline or fitted search over one
            As for :func:`describe_selection`.
        X : array-like of shape (n, length) or (n, channels, length)
            Signals to average.
        y : array-like of shape (n,)
            Their classes. A continuous target is split into thirds.
        axis : array-like of shape (length,), default=None
            The time, wavelength or other position of each sample.
        axis_label : str, default=None
            What ``axis`` measures.
        centre : bool, default=False
            Subtract the overall mean signal, to show small differences, as between
            spectra.
        ax : matplotlib Axes, default=None
            The space for both panels; by default a new figure.

        Returns
        -------
        TimeScaleDisplay
            The drawn display.
        """
        features = describe_selection(estimator, axis=axis)
        before, wavelets, later = split_at(estimator, *WAVELETS)
        signals = read_signals(wavelets, transform_through(before, X))
        check_consistent_length(signals, y)
        length = signals.shape[-1]
        if axis is not None:
            axis = check_array(
                axis, dtype=np.float64, ensure_2d=False, input_name="axis"
            )
        lasso = split_at(later, *LASSOS)[1]
        target = read_target(y, getattr(lasso, "target_type_", "continuous"))
        if centre:
            signals = signals - signals.mean(axis=0)
        means = {
            name: signals[rows].mean(axis=0).reshape(-1, length)
            for name, rows in _groups(target).items()
        }
        label = axis_label or ("sample" if axis is None else "position")
        return cls(features, means, axis, label).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw both panels, in the space of the given axes or in a new figure."""
        self.ax_ = ax = axes_or_new(ax, size=(8, 5.5))
        self.figure_ = ax.figure
        if ax.get_subplotspec() is None:
            raise ValueError("ax must be a subplot, whose space two panels can share.")
        grid = ax.get_subplotspec().subgridspec(2, 1, height_ratios=[2, 3], hspace=0.05)
        ax.set_subplotspec(grid[1])
        self.signal_ax_ = ax.figure.add_subplot(grid[0], sharex=ax)
        length = next(iter(self.means.values())).shape[1]
        axis = np.arange(length) if self.axis is None else self.axis
        self._plot_means(axis)
        self._plot_bars(axis)
        if np.isfinite(self.features["frequency"]).any():
            self._shade_bars(ax.inset_axes([1.02, 0, 0.02, 1]))
        return self

    def _plot_means(self, axis: Array) -> None:
        ax = self.signal_ax_
        for index, (name, channels) in enumerate(self.means.items()):
            styles = cycle(["-", "--", ":", "-."])
            for channel, mean in enumerate(channels):
                label = literal(name if len(channels) == 1 else f"{name}, ch{channel}")
                ax.plot(
                    axis, mean, color=f"C{index}", linestyle=next(styles), label=label
                )
        ax.tick_params(labelbottom=False)
        ax.set(ylabel="mean signal")
        ax.legend(fontsize="small", ncols=1 + len(ax.lines) // 6)

    def _plot_bars(self, axis: Array) -> None:
        ax, features = self.ax_, self.features
        # A sample owns the stretch from halfway before it to halfway after.
        padded = np.pad(axis, 1, mode="reflect", reflect_type="odd")
        edges = (padded[:-1] + padded[1:]) / 2
        left, right = edges[features["start"]], edges[features["stop"]]
        is_named = len(left) <= MAX_NAMED_FEATURES
        heights, bounds = _stack(features, share_lanes=not is_named)
        colors = {"color": "mediumseagreen", "edgecolor": "0.2", "linewidth": 0.6}
        self.bars_ = ax.barh(heights, right - left, 0.8, left, **colors)
        if is_named:
            rows = zip(features["name"], left, right, heights, strict=True)
            for name, start, stop, height in rows:
                _name_bar(ax, name, start, stop, height, edges)
        for bound in bounds[1:-1]:
            ax.axhline(bound, color="0.85", linewidth=0.6, zorder=0)
        ax.set_yticks((bounds[:-1] + bounds[1:]) / 2, np.unique(features["scale"]))
        ax.set(xlim=(edges[0], edges[-1]), ylim=(-0.1, bounds[-1] + 0.1))
        ax.set(xlabel=literal(self.axis_label), ylabel="scale (samples)")

    def _shade_bars(self, key_ax: Any) -> None:
        from matplotlib.cm import ScalarMappable
        from matplotlib.colors import LinearSegmentedColormap, Normalize

        colors = LinearSegmentedColormap.from_list(
            "frequency", ["white", "mediumseagreen"]
        )
        for bar, frequency in zip(self.bars_, self.features["frequency"], strict=True):
            bar.set_facecolor(colors(frequency))
        key = ScalarMappable(Normalize(0, 1), colors)
        self.figure_.colorbar(key, cax=key_ax, label="selection frequency")


def _groups(target: Target) -> dict[str, Array]:
    """Return the rows of each class, or of each third of a continuous target."""
    if target.kind == "classes":
        return {
            str(label): target.labels == label for label in np.unique(target.labels)
        }
    thirds = np.array_split(target.labels.argsort(), 3)
    y = target.labels
    return {f"y {y[rows[0]]:.4g} to {y[rows[-1]]:.4g}": rows for rows in thirds}


def _stack(features: Table, share_lanes: bool) -> tuple[Array, Array]:
    """Return each bar's height, and the bounds of each scale's band of lanes."""
    heights, bounds = np.zeros(len(features["level"])), [0]
    for level in np.unique(features["level"]):
        rows = (features["level"] == level).nonzero()[0]
        lane_ends: list[int] = []
        for row in rows[features["start"][rows].argsort()]:
            free = [
                lane
                for lane, end in enumerate(lane_ends)
                if end <= features["start"][row]
            ]
            lane = free[0] if share_lanes and free else len(lane_ends)
            lane_ends[lane : lane + 1] = [features["stop"][row]]
            heights[row] = bounds[-1] + lane + 0.5
        bounds.append(bounds[-1] + len(lane_ends))
    return heights, np.array(bounds)


def _name_bar(
    ax: Any, name: str, start: float, stop: float, height: float, edges: Array
) -> None:
    """Write a name inside its bar if that is wide, or else on its roomier side."""
    first, last = (np.array([start, stop]) - edges[0]) / (edges[-1] - edges[0])
    if last - first > 0.3:
        x, align = (start + stop) / 2, "center"
    else:
        x, align = (stop, "left") if first + last < 1 else (start, "right")
    ax.text(x, height, f" {literal(name)} ", ha=align, va="center", fontsize="small")
