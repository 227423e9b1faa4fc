"""Where in time, and at which scale, the chosen features look."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import check_array, check_consistent_length

from skmodelsel._data.target import Target, read_target
from skmodelsel._inspection.canvas import axes_or_new, literal
from skmodelsel._inspection.lanes import draw_lanes
from skmodelsel._inspection.steps import flatten, split_at, transform_through
from skmodelsel._inspection.table import describe_selection
from skmodelsel._signals.base import SignalEstimator
from skmodelsel._signals.reading import read_recordings
from skmodelsel._types import Array, Table
from skmodelsel._wavelets.base import SignalTransformer
from skmodelsel._wavelets.reading import read_signals

MAX_PANELS, PANELS_PER_ROW = 6, 3
MAX_NAMED_FEATURES = 64  # in one panel
MAX_LISTED_CLASSES = 12
# Heights in inches.
SIGNAL_HEIGHT, LANE_HEIGHT, LEAST_MAP_HEIGHT = 1.7, 0.15, 2.2


@dataclass(eq=False, repr=False)
class TimeScaleDisplay:
    """A map of the chosen features by time and scale, under the mean signals.

    Each feature is a named bar over the samples that it summarises, shaded by its
    importance if the model has one, or else by the share of MIN's folds that chose it
    too. Each channel with a chosen feature gets a panel, up to the six that matter
    most. A title belongs on ``signal_ax_``.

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
        The first panel's map and signals, the figure, and all the bars drawn.
    axes_ : dict of int to tuple of two matplotlib Axes
        The signals' axes and the map's, for each channel shown.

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
        estimator : estimator
            A signal classifier or regressor, or a pipeline or fitted search with a
            wavelet transformer and a selector.
        X : array-like of shape (n, length) or (n, channels, length)
            Signals to average. Those of unequal lengths are stretched to the median.
        y : array-like of shape (n,)
            Their classes. A continuous target is split into thirds.
        axis : array-like of shape (length,), default=None
            The time, wavelength or other position of each sample; by default its
            index, or seconds if the model has a sampling rate.
        axis_label : str, default=None
            What ``axis`` measures.
        centre : bool, default=False
            Subtract the overall mean signal, to show small differences, as between
            spectra.
        ax : matplotlib Axes, default=None
            The space for all panels; by default a new figure.

        Returns
        -------
        TimeScaleDisplay
            The drawn display.
        """
        features = describe_selection(estimator, axis=axis)
        before, wavelets, _ = split_at(estimator, SignalTransformer, SignalEstimator)
        signals = _aligned_signals(wavelets, transform_through(before, X))
        check_consistent_length(signals, y)
        label = "sample"
        if axis is not None:
            axis = check_array(
                axis, dtype=np.float64, ensure_2d=False, input_name="axis"
            )
            label = "position"
        elif rate := getattr(wavelets, "sampling_rate", None):
            axis, label = np.arange(signals.shape[-1]) / rate, "seconds"
        has_classes = any(
            getattr(s, "classes_", None) is not None
            or getattr(s, "target_type_", "") == "classes"
            for s in flatten(estimator)
        )
        target = read_target(y, "classes" if has_classes else "continuous")
        overall = signals.mean(axis=0) if centre else 0.0
        means = {
            name: signals[rows].mean(axis=0) - overall
            for name, rows in _groups(target).items()
        }
        return cls(features, means, axis, axis_label or label).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw all panels, in the space of the given axes or in a new figure."""
        features = self.features
        shading = "importance" if "importance" in features else "frequency"
        strength = np.nan_to_num(features[shading], nan=1.0)
        totals = np.bincount(features["channel"], strength + 1e-9, minlength=1)
        channels = np.sort(
            np.argsort(-totals)[: min(np.count_nonzero(totals), MAX_PANELS) or 1]
        )
        n_columns = (
            len(channels) if len(channels) <= PANELS_PER_ROW else -(-len(channels) // 2)
        )
        n_rows = -(-len(channels) // n_columns)
        n_lanes = min(
            np.bincount(features["channel"], minlength=1).max(), MAX_NAMED_FEATURES
        )
        heights = [SIGNAL_HEIGHT, max(LANE_HEIGHT * n_lanes, LEAST_MAP_HEIGHT)] * n_rows
        self.ax_ = axes_or_new(ax, (4.5 + 3.7 * n_columns, sum(heights) + 0.8 * n_rows))
        self.figure_, space = self.ax_.figure, self.ax_.get_subplotspec()
        if space is None:
            raise ValueError("ax must be a subplot, whose space the panels can share.")
        grid = space.subgridspec(2 * n_rows, n_columns, height_ratios=heights)
        self.ax_.set_subplotspec(grid[1, 0])

        length = next(iter(self.means.values())).shape[1]
        axis = np.arange(length) if self.axis is None else self.axis
        self.axes_ = {}
        bars: dict[int, Any] = {}
        for place, channel in enumerate(channels.tolist()):
            row, column = 2 * (place // n_columns), place % n_columns
            below = (
                self.figure_.add_subplot(grid[row + 1, column]) if place else self.ax_
            )
            above = self.figure_.add_subplot(grid[row, column], sharex=below)
            self.axes_[channel] = above, below
            rows = (features["channel"] == channel).nonzero()[0]
            own = {name: values[rows] for name, values in features.items()}
            self._plot_means(above, axis, channel, own)
            named = np.argsort(-strength[rows], kind="stable")[:MAX_NAMED_FEATURES]
            bars.update(zip(rows, draw_lanes(below, own, axis, named), strict=True))
            below.set(xlabel=literal(self.axis_label))
            if not column:
                above.set(ylabel="mean signal")
                below.set(ylabel="scale (samples)")
        self.signal_ax_ = self.axes_[channels[0]][0]
        self.bars_ = [bars[row] for row in sorted(bars)]

        above, below = self.axes_[channels[n_columns - 1]]
        if len(self.means) <= MAX_LISTED_CLASSES:
            columns = 1 + len(self.means) // 8
            above.legend(
                loc="upper left", bbox_to_anchor=(1, 1), fontsize="small", ncols=columns
            )
        if np.isfinite(features[shading]).any():
            self._shade_bars(
                below.inset_axes([1.03, 0, 0.03, 1]), shading, sorted(bars)
            )
        return self

    def _plot_means(self, ax: Any, axis: Array, channel: int, features: Table) -> None:
        for index, (name, channels) in enumerate(self.means.items()):
            style = {
                "color": f"C{index}",
                "linestyle": "--" if index // 10 % 2 else "-",
            }
            ax.plot(axis, channels[channel], linewidth=1, label=literal(name), **style)
        ax.tick_params(labelbottom=False)
        if len(channels) > 1:
            title = max(features.get("channel_name", []), default="") or f"ch{channel}"
            ax.set_title(literal(title), fontsize="medium")

    def _shade_bars(self, key_ax: Any, column: str, rows: list[int]) -> None:
        from matplotlib.cm import ScalarMappable
        from matplotlib.colors import LinearSegmentedColormap, Normalize

        values, is_frequency = self.features[column][rows], column == "frequency"
        colors = LinearSegmentedColormap.from_list(column, ["white", "mediumseagreen"])
        key = ScalarMappable(Normalize(0, 1 if is_frequency else values.max()), colors)
        for bar, value in zip(self.bars_, values, strict=True):
            bar.set_facecolor(key.to_rgba(value))
        label = "selection frequency" if is_frequency else column
        self.figure_.colorbar(key, cax=key_ax, label=label)


def _aligned_signals(wavelets: Any, X: Any) -> Array:
    """Return signals of shape (n, channels, the length that the features describe)."""
    length = wavelets.signal_shape_[-1]
    if isinstance(wavelets, SignalTransformer):
        signals = read_signals(wavelets, X)
        return signals.reshape(len(signals), -1, length)
    recordings = read_recordings(wavelets, X, reset=False)
    times = np.linspace(0, recordings.lengths - 1, length).round().astype(int).T
    return np.array([recordings.signal(row)[:, each] for row, each in enumerate(times)])


def _groups(target: Target) -> dict[str, Array]:
    """Return the rows of each class, or of each third of a continuous target."""
    if target.kind == "classes":
        return {
            str(label): target.labels == label for label in np.unique(target.labels)
        }
    thirds = np.array_split(target.labels.argsort(), 3)
    y = target.labels
    return {f"y {y[rows[0]]:.4g} to {y[rows[-1]]:.4g}": rows for rows in thirds}
