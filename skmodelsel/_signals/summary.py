"""A fitted signal model as a page of text, for a reader who has not seen the manual."""

from typing import Any

import numpy as np

from skmodelsel._text import paragraph, shortened
from skmodelsel._types import Array, Table

N_LEADING, N_SHARES, N_UNUSED = 6, 8, 12
# For each statistic: its kind, and its words for a level and for swings in a band.
WORDS = {
    "mean": ("level", "the average level", "the net movement"),
    "std": ("strength", "the variability", "the strength of the swings"),
    "size": ("strength", "the variability", "the strength of the swings"),
    "min": ("extremes", "the lowest level", "the sharpest swing"),
    "max": ("extremes", "the highest level", "the sharpest swing"),
    "skew": (
        "shape",
        "the tendency to spike upwards",
        "the lopsidedness of the swings",
    ),
    "flatness": ("shape", "the steadiness", "the evenness of the swings"),
    "above": (
        "shape",
        "the share of time at a high level",
        "the share of time in strong swings",
    ),
    "below": (
        "shape",
        "the share of time at a low level",
        "the share of time in strong swings",
    ),
    "dips": ("repetition", "how often it dips", "how often it swings sharply"),
    "peaks": ("repetition", "how often it peaks", "how often it swings sharply"),
    "cycles": ("repetition", "how often it goes up and down", "how quickly it swings"),
    "whenlow": ("timing", "how late it is low", "how late the swings come"),
    "whenhigh": ("timing", "how late it is high", "how late the swings come"),
    "correlation": ("relations", "how closely it moves with {other}"),
    "lead": ("relations", "how far it runs ahead of {other}"),
    "power": ("strength", "the power, in decibels,"),
    "pitch": ("pitch", "the main frequency"),
    "rhythm": ("repetition", "the strength of repeated bursts, in decibels,"),
    "tempo": ("repetition", "the rate of repeated bursts"),
    "length": ("length", "the number of samples"),
}


def summarise(model: Any, record: dict[str, Any], labels: list[str]) -> str:
    """Return what was fitted, where its importance lies, and the leading features."""
    features, importance = model.describe_features(), model.feature_importances_
    rate, (n_channels, length) = model.sampling_rate, model.signal_shape_
    duration = f"{length / rate:.3g} s" if rate else f"{length} samples"
    lines = paragraph(
        f"{record['n_signals']:,} signals of {n_channels} channel(s) and"
        f" {'about ' * model.lengths_vary_}{duration} each. The model uses"
        f" {model.n_features_} features. {record['held_out']}"
    )
    statistics = [_statistic(kind) for kind in features["kind"]]
    lines += ["", "Importance"]
    if n_channels > 1:  # a pair's is shared between its channels
        own, other = features["channel"], features["other_channel"]
        channels = np.append(own, np.where(other < 0, own, other))
        lines += _shares(
            "by channel", np.array(labels)[channels], np.tile(importance / 2, 2)
        )
        unused = [labels[i] for i in np.setdiff1d(np.arange(n_channels), channels)]
        if len(unused) > N_UNUSED:
            unused[N_UNUSED:] = [f"and {len(unused) - N_UNUSED} more"]
        lines += paragraph(f"channels not used: {', '.join(unused) or 'none'}", "  ")
    lines += _shares("by band", _octaves(features, rate, length), importance)
    lines += _shares(
        "by kind", np.array([WORDS[each][0] for each in statistics]), importance
    )
    lines += ["", "Leading features, with their importance and their typical values"]
    for row in np.argsort(-importance, kind="stable")[:N_LEADING]:
        feature = {name: column[row] for name, column in features.items()}
        words = _words(feature, statistics[row], labels, rate, length)
        typical = record["typical"][:, row]
        if statistics[row] in ("pitch", "tempo", "dips", "peaks", "cycles"):
            typical = typical * (rate or length)  # from per sample
        if statistics[row] == "below":
            typical = 1 - typical
        if statistics[row] == "min" and not feature["kind"].endswith("level"):
            typical = -typical
        lines += paragraph(f"{importance[row]:.0%} {words}", "  ")
        lines += paragraph(_ranking(typical, record["groups"]), "     ")
    return "\n".join(lines)


def _statistic(kind: str) -> str:
    code = kind.split()[0]
    if not code.startswith("above"):
        return code
    return "above" if int(code.removeprefix("above")) >= 50 else "below"


def _shares(title: str, keys: Array, importance: Array) -> list[str]:
    """List the largest sums of importance."""
    names, codes = np.unique(keys, return_inverse=True)
    totals = np.bincount(codes, importance)
    order = np.argsort(-totals, kind="stable")[:N_SHARES]
    parts = [f"{names[i]} {totals[i]:.0%}" for i in order if totals[i] >= 0.005]
    return paragraph(f"{title}: {', '.join(parts)}", "  ")


def _octaves(features: Table, rate: float | None, length: int) -> Array:
    """Name the two octaves about the middle of each feature's band."""
    low, high = features["low_frequency"], features["high_frequency"]
    unit = 1 if rate else length
    with np.errstate(divide="ignore", invalid="ignore"):
        starts = 4 ** np.floor(np.log2(unit * np.sqrt(low * high)) / 2)
    top = (rate or length) / 2
    return np.array(
        [
            _band(start, min(4 * start, top), rate)
            if start > 0
            else "broad bands from zero"
            for start in starts
        ]
    )


def _band(low: float, high: float, rate: float | None) -> str:
    low, high = (float(f"{end:.3g}") for end in (low, high))
    return f"{low:g}-{high:g} {'Hz' if rate else 'cycles a signal'}"


def _words(
    feature: dict[str, Any],
    statistic: str,
    labels: list[str],
    rate: float | None,
    length: int,
) -> str:
    """Say what one feature measures: in which channel, band and part of the signal."""
    is_level = feature["kind"].endswith("level")
    text = WORDS[statistic][1 if is_level else -1]
    text = text.format(other=labels and labels[feature["other_channel"]])
    if statistic == "length":
        return text
    if not is_level or (feature["scale"] > 1 and statistic != "mean"):
        unit = 1 if rate else length
        ends = unit * feature["low_frequency"], unit * feature["high_frequency"]
        text += f"{', smoothed to' if is_level else ' at'} {_band(*ends, rate)}"
    if feature["stop"] - feature["start"] < 0.9 * length:
        start, stop = (feature[end] / (rate or 1) for end in ("start", "stop"))
        text += f", from {start:.4g} to {stop:.4g} {'s' if rate else 'samples'}"
    return f"{feature['channel_name']}: {text}".removeprefix(": ")


def _ranking(values: Array, groups: list[str]) -> str:
    """List the groups from the largest value down; of many, only both ends."""
    order = np.argsort(-values, kind="stable")
    parts = [f"{shortened(groups[i], 24)} ({values[i]:.3g})" for i in order]
    if len(parts) > N_SHARES:
        parts[4:-3] = ["..."]
    return f"largest for {parts[0]}, then {', '.join(parts[1:])}"
