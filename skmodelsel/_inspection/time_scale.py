"""Where in time, or in frequency, the chosen features look."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import check_array, check_consistent_length

from skmodelsel._data.survival import is_survival, read_outcomes
from skmodelsel._data.target import read_target, thirds
from skmodelsel._inspection.bands import channel_shares, draw_bands
from skmodelsel._inspection.canvas import axes_or_new, literal
from skmodelsel._inspection.lanes import draw_lanes
from skmodelsel._inspection.signal_step import find_signal_step
from skmodelsel._inspection.steps import flatten
from skmodelsel._signals.base import SignalEstimator
from skmodelsel._signals.reading import read_recordings
from skmodelsel._signals.spectra import band_powers
from skmodelsel._types import Array, Table
from skmodelsel._validation import check_option
from skmodelsel._wavelets.base import SignalTransformer
from skmodelsel._wavelets.reading import read_signals

MAX_PANELS, PANELS_PER_ROW = 6, 3
MAX_NAMED_FEATURES = 64  # in one panel
MAX_LISTED_CLASSES = 12
SHORTEST_SPECTRUM = 16
# Heights in inches.
SIGNAL_HEIGHT, LANE_HEIGHT, LEAST_MAP_HEIGHT = 1.7, 0.15, 2.2
Y_LABELS = {
    "time": ("mean signal", "scale (samples)"),
    "frequency": ("mean power (dB)", "importance (%)"),
}
LEGEND = {"loc": "upper left", "bbox_to_anchor": (1, 1), "fontsize": "small"}

WILD = 10


@dataclass(eq=False, repr=False)
class TimeScaleDisplay:
    """A map of the chosen features by time and scale, under the mean signals.

    Each feature is a named bar over the samples that it summarises, shaded by its
    importance if the model has one, or else by the share of MIN's folds that chose it
    too. Each channel with a chosen feature gets a panel, up to the six that matter
    most. A title belongs on ``signal_ax_``.

    Where features have no place in time, as in windows of a long recording, the panels
    show the classes' spectra, and under them the importance of each band.

    Parameters
    ----------
    features : dict of ndarray
        As from :func:`describe_selection`.
    means : dict of str to ndarray of shape (channels, length)
        The mean signal of each class, or its mean spectrum in decibels.
    axis : ndarray of shape (length,), default=None
        The position of each sample; by default its index.
    axis_label : str, default="sample"
        Label of the horizontal axis.
    view : {"time", "frequency"}, default="time"
        What that axis measures.
    channel_names : list of str, default=None
        For the panels' titles, which also give each channel's share of the importance.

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
    view: str = "time"
    channel_names: list[str] | None = None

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
        view: str = "auto",
        ax: Any = None,
    ) -> Self:
        """Plot the features that a fitted pipeline chose.

        Parameters
        ----------
        estimator : estimator
            A signal classifier or regressor, or a pipeline or fitted search with a
            wavelet transformer, perhaps in a ``ColumnTransformer``, and a selector.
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
        view : {"auto", "time", "frequency"}, default="auto"
            Without ``axis``, "auto" is by frequency if the classes' mean signals show
            only noise, and most of the importance is not tied to a part of the signal.
            Features of the three wavelet transformers are always by time.
        ax : matplotlib Axes, default=None
            The space for all panels; by default a new figure.

        Returns
        -------
        TimeScaleDisplay
            The drawn display.
        """
        check_option(view, "view", ("auto", "time", "frequency"))
        wavelets, X, features = find_signal_step(estimator, X, axis)
        rate = getattr(wavelets, "sampling_rate", None)
        curves, groups = _aligned_signals(wavelets, X), _groups(estimator, y)
        check_consistent_length(curves, y)
        if not isinstance(wavelets, SignalEstimator):
            view = "time"
        elif view == "auto":
            is_placed = axis is not None or _is_placed(features, curves, groups)
            view = "time" if is_placed else "frequency"
        label = "sample"
        if view == "frequency":
            recordings = read_recordings(wavelets, X, reset=False)
            edges, curves = band_powers(recordings, curves.shape[-1], 16)
            axis = (rate or 1) * (edges[:-1] + edges[1:]) / 2
            label = "Hz" if rate else "cycles per sample"
        elif axis is not None:
            axis = check_array(
                axis, dtype=np.float64, ensure_2d=False, input_name="axis"
            )
            label = "position"
        elif rate:
            axis, label = np.arange(curves.shape[-1]) / rate, "seconds"
        curves = np.ma.masked_invalid(curves)
        # One sample of -9999 would flatten the rest of the plot.
        low, high = np.quantile(
            curves.filled(0), [0.02, 0.98], axis=0, method="nearest"
        )
        curves = np.ma.masked_where(
            np.abs(curves - curves.clip(low, high))
            > WILD * (high - low).max(axis=1, keepdims=True),
            curves,
        )
        overall = curves.mean(axis=0) if centre else 0.0
        means = {
            name: (curves[rows].mean(axis=0) - overall).filled(np.nan)
            for name, rows in groups.items()
        }
        names = (
            wavelets._channel_labels()
            if isinstance(wavelets, SignalEstimator)
            else None
        )
        return cls(features, means, axis, axis_label or label, view, names).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw all panels, in the space of the given axes or in a new figure."""
        n_channels, length = next(iter(self.means.values())).shape
        axis = np.arange(length) if self.axis is None else self.axis
        strength = _strength(self.features)
        shares = channel_shares(
            self.features, strength / (strength.sum() or 1), n_channels
        )
        totals = shares.sum(axis=1)
        if self.view == "time":  # where a pair's bar is in its first channel alone
            totals *= np.isin(np.arange(n_channels), self.features["channel"])
        n_panels = min(np.count_nonzero(totals), MAX_PANELS) or 1
        key_axes = self._lay_out(ax, np.sort(np.argsort(-totals)[:n_panels]).tolist())
        for channel, (above, below) in self.axes_.items():
            self._plot_means(above, axis, channel, totals[channel])
            below.set(xlabel=literal(self.axis_label))
        if len(self.means) <= MAX_LISTED_CLASSES:
            key_axes[0].legend(**LEGEND, ncols=1 + len(self.means) // 8)
        if self.view == "time":
            self._plot_lanes(axis, strength, key_axes[1])
        else:
            self._plot_bands(axis, shares, key_axes[1])
        return self

    def _lay_out(self, ax: Any, channels: list[int]) -> tuple[Any, Any]:
        """Make each channel's two axes; return the two that keys go beside."""
        n_columns = (
            len(channels) if len(channels) <= PANELS_PER_ROW else -(-len(channels) // 2)
        )
        n_rows = -(-len(channels) // n_columns)
        most = MAX_NAMED_FEATURES if self.view == "time" else 0
        n_lanes = min(np.bincount(self.features["channel"], minlength=1).max(), most)
        heights = [SIGNAL_HEIGHT, max(LANE_HEIGHT * n_lanes, LEAST_MAP_HEIGHT)] * n_rows
        self.ax_ = axes_or_new(ax, (4.5 + 3.7 * n_columns, sum(heights) + 0.8 * n_rows))
        self.figure_, space = self.ax_.figure, self.ax_.get_subplotspec()
        if space is None:
            raise ValueError("ax must be a subplot, whose space the panels can share.")
        grid = space.subgridspec(2 * n_rows, n_columns, height_ratios=heights)
        self.ax_.set_subplotspec(grid[1, 0])

        self.axes_: dict[int, tuple[Any, Any]] = {}
        for place, channel in enumerate(channels):
            row, column = 2 * (place // n_columns), place % n_columns
            below = (
                self.figure_.add_subplot(grid[row + 1, column]) if place else self.ax_
            )
            above = self.figure_.add_subplot(grid[row, column], sharex=below)
            self.axes_[channel] = above, below
            if not column:
                above.set(ylabel=Y_LABELS[self.view][0])
                below.set(ylabel=Y_LABELS[self.view][1])
        self.signal_ax_ = self.axes_[channels[0]][0]
        return self.axes_[channels[n_columns - 1]]

    def _plot_lanes(self, axis: Array, strength: Array, beside: Any) -> None:
        features, bars = self.features, dict[int, Any]()
        for channel, (_, below) in self.axes_.items():
            rows = (features["channel"] == channel).nonzero()[0]
            own = {name: values[rows] for name, values in features.items()}
            named = np.argsort(-strength[rows], kind="stable")[:MAX_NAMED_FEATURES]
            bars.update(zip(rows, draw_lanes(below, own, axis, named), strict=True))
        self.bars_ = [bars[row] for row in sorted(bars)]
        shading = "importance" if "importance" in features else "frequency"
        if np.isfinite(features[shading]).any():
            key_ax = beside.inset_axes([1.03, 0, 0.03, 1])
            self._shade_bars(key_ax, shading, sorted(bars))

    def _plot_bands(self, axis: Array, shares: Array, beside: Any) -> None:
        self.bars_ = []
        for channel, (_, below) in self.axes_.items():
            self.bars_ += draw_bands(below, self.features, shares[channel], axis)
        # One scale for all channels, with room for the names.
        top = max((bar.get_y() + bar.get_height() for bar in self.bars_), default=0)
        for _, below in self.axes_.values():
            below.set(ylim=(0, 1.35 * top or 1))
        stacks = [each for _, below in self.axes_.values() for each in below.containers]
        kinds = {stack.get_label(): stack for stack in stacks}
        beside.legend(kinds.values(), kinds, **LEGEND, title="frequency")

    def _plot_means(self, ax: Any, axis: Array, channel: int, share: float) -> None:
        for index, (name, channels) in enumerate(self.means.items()):
            style = {
                "color": f"C{index}",
                "linestyle": "--" if index // 10 % 2 else "-",
            }
            ax.plot(axis, channels[channel], linewidth=1, label=literal(name), **style)
        ax.tick_params(labelbottom=False)
        if len(channels) > 1:
            names = self.channel_names or [f"ch{i}" for i in range(len(channels))]
            title = names[channel] + f" ({share:.0%})" * ("importance" in self.features)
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


def _strength(features: Table) -> Array:
    strength = features.get("importance", features["frequency"])
    return np.asarray(np.nan_to_num(strength, nan=1.0) + 1e-9)


def _is_placed(features: Table, signals: Array, groups: dict[str, Array]) -> bool:
    """Say whether the features, or the groups' mean signals, have a place in time."""
    strength, length = _strength(features), signals.shape[-1]
    is_local = features["stop"] - features["start"] < 0.7 * length
    if length < SHORTEST_SPECTRUM or 2 * strength @ is_local >= strength.sum():
        return True
    shapes = signals - signals.mean(axis=2, keepdims=True, dtype=np.float64)
    shapes /= np.abs(shapes).max(axis=2, keepdims=True) + 1e-300
    shared = sum(
        np.square(each.sum(axis=0)).sum(axis=1) / len(each)
        for each in (shapes[rows] for rows in groups.values())
    )
    explained = shared / (np.square(shapes).sum(axis=(0, 2)) + 1e-300)
    chance = len(groups) / len(signals)
    return bool(
        np.average(explained[features["channel"]], 0, strength) > 1.5 * chance + 0.03
    )


def _groups(estimator: Any, y: Any) -> dict[str, Array]:
    """Return the rows of each class, or of each third of a continuous target."""
    has_classes = any(
        getattr(step, "classes_", None) is not None
        or getattr(step, "target_type_", "") == "classes"
        for step in flatten(estimator)
    )
    y = read_outcomes(y)["time"] if is_survival(y) else y
    target = read_target(y, "classes" if has_classes else "continuous")
    if target.kind == "classes":
        return {
            str(label): target.labels == label for label in np.unique(target.labels)
        }
    return thirds(target.labels)
