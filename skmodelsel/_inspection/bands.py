"""The importance of features, shared out among channels and bands of frequency."""

from typing import Any

import numpy as np

from skmodelsel._inspection.canvas import literal
from skmodelsel._types import Array, Table

COLORS = {
    "of the signal": "mediumseagreen",
    "of bursts' repetition": "goldenrod",
    "of a pair of channels": "slateblue",
}
N_NAMED = 4


def channel_shares(features: Table, strength: Array, n_channels: int) -> Array:
    """Return each feature's strength in each channel. A pair's two share it."""
    first = features["channel"]
    others = features.get("other_channel", first)
    both = np.array([first, np.where(others < 0, first, others)])
    shares: Array = strength * (both == np.arange(n_channels)[:, None, None]).mean(1)
    return shares


def draw_bands(ax: Any, features: Table, shares: Array, frequencies: Array) -> Any:
    """Draw a bar for each half-octave, and name the leading features.

    A feature's share is spread evenly over the octaves of its band.
    """
    lowest, highest = np.log2(frequencies[0]) - 0.5, np.log2(frequencies[-1]) + 0.1
    edges = np.linspace(lowest, highest, round(2 * (highest - lowest)) + 1)
    bands = np.nan_to_num([features["low_frequency"], features["high_frequency"]])
    low, high = np.log2(bands.clip(2**lowest, 2 ** (highest - 1e-6)))
    below = ((edges[:, None] - low) / (high - low).clip(1e-9)).clip(0, 1)
    parts = 100 * shares * np.diff(below, axis=0)
    parts *= np.isfinite(features["low_frequency"])  # a signal's length has no band
    kinds = np.isin(features["kind"], ["rhythm", "tempo"]) * 1
    kinds[features["other_channel"] >= 0] = 2
    bars, bottom = [], 0.0
    for kind, (label, color) in enumerate(COLORS.items()):
        if (kinds == kind).any():
            heights = parts[:, kinds == kind].sum(axis=1)
            places = 2 ** edges[:-1], heights, np.diff(2**edges), bottom
            bars += ax.bar(*places, align="edge", color=color, ec="white", label=label)
            bottom += heights
    leading = np.argsort(-shares)[: min(N_NAMED, np.count_nonzero(shares))]
    names = "\n".join(map(literal, features["name"][leading]))
    ax.text(0.02, 0.97, names, transform=ax.transAxes, va="top", fontsize="x-small")
    ax.set(xscale="log", xlim=2 ** edges[[0, -1]])
    ax.xaxis.set_major_formatter("{x:g}")
    return bars
