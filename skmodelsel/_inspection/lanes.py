"""Features as named bars, in lanes that are grouped by scale."""

from typing import Any

import numpy as np

from skmodelsel._inspection.canvas import literal
from skmodelsel._types import Array, Table


def draw_lanes(ax: Any, features: Table, axis: Array, named: Array) -> Any:
    """Draw a bar over the samples of each feature, and name those in some rows."""
    # A sample owns the stretch from halfway before it to halfway after.
    padded = np.pad(axis, 1, mode="reflect", reflect_type="odd")
    edges = (padded[:-1] + padded[1:]) / 2
    left, right = edges[features["start"]], edges[features["stop"]]
    scales = np.where(features["scale"] > 0, 2 ** features["level"], 0)
    heights, bounds = _stack(features, scales, named)
    colors = {"color": "mediumseagreen", "edgecolor": "0.4", "linewidth": 0.5}
    bars = ax.barh(heights, right - left, 0.86, left, **colors)
    for row in named:
        name = features["name"][row]
        if "channel_name" in features:  # which the panel's title gives
            name = name.removeprefix(f"{features['channel_name'][row]}_")
        _name_bar(ax, name, left[row], right[row], heights[row], edges)
    for bound in bounds[1:-1]:
        ax.axhline(bound, color="0.8", linewidth=0.6, zorder=0)
    labels = [str(scale or "whole") for scale in np.unique(scales)]
    ax.set_yticks((bounds[:-1] + bounds[1:]) / 2, labels, fontsize="small")
    ax.set(xlim=(edges[0], edges[-1]), ylim=(-0.1, max(bounds[-1], 6) + 0.1))
    return bars


def _stack(features: Table, scales: Array, named: Array) -> tuple[Array, Array]:
    """Return each bar's height, and the bounds of each scale's band of lanes.

    A named bar has a lane to itself; the others share where they do not overlap.
    """
    heights, bounds = np.zeros(len(scales)), [0]
    starts, stops = features["start"].astype(float), features["stop"].astype(float)
    order = starts.argsort(kind="stable")
    starts[named], stops[named] = -np.inf, np.inf
    for scale in np.unique(scales):
        lane_ends: list[float] = []
        for row in order[scales[order] == scale]:
            free = [lane for lane, end in enumerate(lane_ends) if end <= starts[row]]
            lane = free[0] if free else len(lane_ends)
            lane_ends[lane : lane + 1] = [stops[row]]
            heights[row] = bounds[-1] + lane + 0.5
        bounds.append(bounds[-1] + len(lane_ends))
    return heights, np.array(bounds)


def _name_bar(
    ax: Any, name: str, start: float, stop: float, height: float, edges: Array
) -> None:
    """Write a name inside its bar if that is wide, or else on its roomier side."""
    first, last = (np.array([start, stop]) - edges[0]) / (edges[-1] - edges[0])
    if last - first > 0.4:
        x, align = (start + stop) / 2, "center"
    else:
        x, align = (stop, "left") if first + last < 1 else (start, "right")
    ax.text(x, height, f" {literal(name)} ", ha=align, va="center", fontsize="x-small")
