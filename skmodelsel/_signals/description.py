"""Saying in words what each feature of a bank measures."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from skmodelsel._signals import pairs, spectra
from skmodelsel._signals.bank import Bank
from skmodelsel._signals.filter_bank import SHAPES, reads_only_ends, reads_whole_mean
from skmodelsel._signals.passbands import passband
from skmodelsel._types import Table
from skmodelsel._wavelets import pooling_kernels as kernels

FILTER_WORDS = {
    "level": "the moving average",
    "slope": "the slope",
    "bend": "the bend (second difference)",
    "bowl": "the bowl shape (+--+)",
    "twist": "the twist (third difference)",
    "ripple": "the ripple (+--+-++-)",
    "wave": "the wave (+--++--+)",
    "flutter": "the flutter (+-+--+-+)",
}
STATISTIC_WORDS = {
    kernels.MEAN: ("mean", "mean of {series}"),
    kernels.STD: ("std", "standard deviation of {series}"),
    kernels.MIN: ("min", "minimum of {series}"),
    kernels.MAX: ("max", "maximum of {series}"),
    kernels.SKEW: ("skew", "skew of {series}"),
    kernels.FLATNESS: ("flatness", "flatness (lack of spikes) of {series}"),
    kernels.SIZE: ("size", "mean size of {series}"),
    kernels.SHARE: ("above{percent:.0f}", "share of time {series} exceeds {value:.3g}"),
}
# The statistics whose parameter changes their meaning.
SIGNED_WORDS = {
    (kernels.RATE, -2): ("dips", "dips per sample, past two deviations, in {series}"),
    (kernels.RATE, 0): ("cycles", "rises per sample through the mean of {series}"),
    (kernels.RATE, 2): ("peaks", "peaks per sample, past two deviations, in {series}"),
    (kernels.TIMING, -1): ("whenlow", "when {series} is low, from 0 (start) to 1"),
    (kernels.TIMING, 1): ("whenhigh", "when {series} is high, from 0 (start) to 1"),
}
PAIR_WORDS = {
    pairs.CORRELATION: ("correlation", "correlation with {other} in {series}"),
    pairs.LEAD: ("lead", "lead over {other} in {series}"),
}
PART_WORDS = {2: "half", 4: "quarter", 8: "eighth"}
SPECTRUM_WORDS = {
    (spectra.SIGNAL, spectra.POWER): ("power", "power in decibels"),
    (spectra.SIGNAL, spectra.CENTRE): ("pitch", "dominant frequency, per sample"),
    (spectra.ENVELOPE, spectra.POWER): (
        "rhythm",
        "power of repeated bursts, in decibels",
    ),
    (spectra.ENVELOPE, spectra.CENTRE): (
        "tempo",
        "dominant rate of bursts, per sample",
    ),
    (spectra.SIZE_OF_CHANGE, spectra.POWER): (
        "rhythm",
        "repetition of bursts, or an alias of a steady tone, in decibels",
    ),
    (spectra.SIZE_OF_CHANGE, spectra.CENTRE): (
        "tempo",
        "dominant rate of bursts, or of an alias of a steady tone, per sample",
    ),
}
BandOf = Callable[[int, str, int, int], tuple[float, float]]


class _Row(NamedTuple):
    name: str
    channel: int
    kind: str
    words: str
    scale: int  # the filter's length; zero if there is none
    start: int
    stop: int
    low: float  # in cycles per sample
    high: float
    other: int = -1  # the second channel of a pair


def describe_bank(
    bank: Bank, channel_names: Sequence[str], sampling_rate: float | None
) -> Table:
    """Return a row for each feature; see `SignalFeatures.describe_features`."""
    length, rate = bank["length"], sampling_rate or 1.0
    time_unit, band_unit = ("s", "Hz") if sampling_rate else ("samples", "per sample")
    band_of = cache(partial(_band, bank))
    rows = [
        *_filter_rows(bank, band_of, rate, time_unit),
        *_spectrum_rows(bank, sampling_rate),
        *_pair_rows(bank, band_of, rate, time_unit, channel_names),
    ]
    names, labels, descriptions = [], [], []
    for row in rows:
        label = channel_names[row.channel] if channel_names else ""
        names.append(f"{label}_{row.name}" if label else row.name)
        labels.append(label)
        span = f"{row.start / rate:.5g} to {row.stop / rate:.5g} {time_unit}"
        band = f"{row.low * rate:.4g} to {row.high * rate:.4g} {band_unit}"
        descriptions.append(f"{label}: " * bool(label) + f"{row.words}; {span}; {band}")
    if bank["has_length"]:
        rows.append(_Row("length", 0, "length", "", 0, 0, length, np.nan, np.nan))
        names.append("length")
        labels.append("")
        descriptions.append("the signal's length in samples")

    columns = dict(
        zip(_Row._fields, map(np.array, zip(*rows, strict=True)), strict=True)
    )
    table = {
        "name": np.array(names, dtype=object),
        "description": np.array(descriptions, dtype=object),
        "channel": columns["channel"],
        "channel_name": np.array(labels, dtype=object),
        "other_channel": columns["other"],
        "kind": columns["kind"].astype(object),
        "level": np.ceil(np.log2(np.maximum(columns["scale"], 1))).astype(int),
        **{name: columns[name] for name in ("scale", "start", "stop")},
        "low_frequency": columns["low"] * rate,
        "high_frequency": columns["high"] * rate,
    }
    if sampling_rate:
        table |= {f"{end}_seconds": columns[end] / rate for end in ("start", "stop")}
    return table


def _entries(table: Table, names: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[name].tolist() for name in names.split()), strict=True)


def _band(
    bank: Bank, channel: int, shape: str, width: int, averaged: int
) -> tuple[float, float]:
    means = bank["mean_spectra"]
    spectrum = None if means is None else means[[0, 1 + channel]]
    return passband(shape, width, averaged, spectrum)


def _in_part(name: str, words: str, part: int, n_parts: int) -> tuple[str, str]:
    if n_parts == 1:
        return name, words
    place = f"in {PART_WORDS[n_parts]} {part + 1} of the signal"
    return f"{name}_{part + 1}of{n_parts}", f"{words}, {place}"


def _filter_rows(
    bank: Bank, band_of: BandOf, rate: float, time_unit: str
) -> Iterator[_Row]:
    length, shapes, plan = bank["length"], list(SHAPES), bank["filters"]
    fields = "channel shape width part n_parts statistic parameter threshold"
    # Banks that 0.2.0 stored have features of these two kinds.
    quirks = zip(reads_only_ends(plan, length), reads_whole_mean(plan), strict=True)
    for entry, (is_ends, is_whole) in zip(_entries(plan, fields), quirks, strict=True):
        channel, index, width, part, n_parts, statistic, parameter, threshold = entry
        shape = shapes[index]
        scale = width * len(SHAPES[shape])
        code, words = (
            text.format(
                series=f"{FILTER_WORDS[shape]} over {scale / rate:.4g} {time_unit}",
                percent=100 * parameter,
                value=threshold,
            )
            for text in STATISTIC_WORDS.get(statistic)
            or SIGNED_WORDS[statistic, parameter]
        )
        name, words = _in_part(f"{shape}{scale}_{code}", words, part, n_parts)
        span = kernels.samples_read(length, width, scale, part, n_parts)
        if is_ends:
            words += ", which depends on the two ends of its span alone"
        if is_whole:
            words, span = f"{words}, about the whole signal's mean", (0, length)
        averaged = max(length // n_parts, 1) if statistic == kernels.MEAN else 1
        band = band_of(channel, shape, width, averaged)
        yield _Row(name, channel, f"{code} of {shape}", words, scale, *span, *band)


def _pair_rows(
    bank: Bank, band_of: BandOf, rate: float, time_unit: str, labels: Sequence[str]
) -> Iterator[_Row]:
    for entry in _entries(bank["pairs"], " ".join(pairs.COLUMNS)):
        width, channel, other, part, n_parts, statistic = entry
        shape, scale = ("slope", 2 * width) if width else ("level", 1)
        series = f"the slope over {scale / rate:.4g} {time_unit}" if width else "level"
        code, text = PAIR_WORDS[statistic]
        name = f"{labels[other]}_{shape}{scale}_{code}"
        words = text.format(other=labels[other], series=series)
        name, words = _in_part(name, words, part, n_parts)
        span = pairs.samples_read(bank["length"], width, part, n_parts)
        bands = [band_of(each, shape, width or 1, 1) for each in (channel, other)]
        band = min(map(min, bands)), max(map(max, bands))
        kind = f"{code} of {shape}"
        yield _Row(name, channel, kind, words, scale, *span, *band, other)


def _spectrum_rows(bank: Bank, sampling_rate: float | None) -> Iterator[_Row]:
    length, fields = bank["length"], "channel source statistic low high"
    # Without a rate, names count cycles in a typical signal.
    unit, suffix = (sampling_rate, "Hz") if sampling_rate else (length, "")
    for channel, source, statistic, low, high in _entries(bank["spectra"], fields):
        kind, words = SPECTRUM_WORDS[source, statistic]
        name = f"{kind}_{low * unit:.4g}to{high * unit:.4g}{suffix}"
        yield _Row(name, channel, kind, words, 0, 0, length, low, high)
