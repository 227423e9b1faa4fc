"""Saying in words what each feature of a bank measures."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from skmodelsel._signals import spectra
from skmodelsel._signals.bank import Bank
from skmodelsel._signals.filter_bank import SHAPES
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
    kernels.RATE: ("{swings}", "{swings} per sample, past two deviations, in {series}"),
}
PART_WORDS = {2: "half", 4: "quarter", 8: "eighth"}
SPECTRUM_WORDS = {
    (spectra.SIGNAL, spectra.POWER): ("power", "power in decibels"),
    (spectra.SIGNAL, spectra.CENTRE): ("pitch", "dominant frequency, per sample"),
    (spectra.ENVELOPE, spectra.POWER): ("rhythm", "repetition of bursts, in decibels"),
    (spectra.ENVELOPE, spectra.CENTRE): (
        "tempo",
        "dominant rate of bursts, per sample",
    ),
}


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


def describe_bank(
    bank: Bank, channel_names: Sequence[str], sampling_rate: float | None
) -> Table:
    """Return a row for each feature; see `SignalFeatures.describe_features`."""
    length, rate = bank["length"], sampling_rate or 1.0
    time_unit, band_unit = ("s", "Hz") if sampling_rate else ("samples", "per sample")
    rows = [*_filter_rows(bank, rate, time_unit), *_spectrum_rows(bank, sampling_rate)]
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


def _filter_rows(bank: Bank, rate: float, time_unit: str) -> Iterator[_Row]:
    length, shapes = bank["length"], list(SHAPES)
    fields = "channel shape width part n_parts statistic parameter threshold"
    for entry in _entries(bank["filters"], fields):
        channel, index, width, part, n_parts, statistic, parameter, threshold = entry
        shape = shapes[index]
        scale = width * len(SHAPES[shape])
        code, words = (
            text.format(
                series=f"{FILTER_WORDS[shape]} over {scale / rate:.4g} {time_unit}",
                percent=100 * parameter,
                value=threshold,
                swings="peaks" if parameter > 0 else "dips",
            )
            for text in STATISTIC_WORDS[statistic]
        )
        name, kind = f"{shape}{scale}_{code}", f"{code} of {shape}"
        if n_parts > 1:
            name += f"_{part + 1}of{n_parts}"
            words += f", in {PART_WORDS[n_parts]} {part + 1} of the signal"
        start, stop = kernels.samples_read(length, width, scale, part, n_parts)
        yield _Row(
            name, channel, kind, words, scale, start, stop, *_passband(shape, width)
        )


def _spectrum_rows(bank: Bank, sampling_rate: float | None) -> Iterator[_Row]:
    length, fields = bank["length"], "channel source statistic low high"
    # Without a rate, names count cycles in a typical signal.
    unit, suffix = (sampling_rate, "Hz") if sampling_rate else (length, "")
    for channel, source, statistic, low, high in _entries(bank["spectra"], fields):
        kind, words = SPECTRUM_WORDS[source, statistic]
        name = f"{kind}_{low * unit:.4g}to{high * unit:.4g}{suffix}"
        yield _Row(name, channel, kind, words, 0, 0, length, low, high)


@lru_cache(maxsize=1024)
def _passband(shape: str, width: int) -> tuple[float, float]:
    """Return the frequencies around a filter's peak at which its power has halved."""
    frequencies = np.linspace(0, min(0.5, 1 / width), 513)
    phases = np.outer(frequencies * width, np.arange(len(SHAPES[shape])))
    blocks = np.sinc(frequencies * width) / np.sinc(frequencies)
    power = np.abs(blocks * (np.exp(2j * np.pi * phases) @ SHAPES[shape])) ** 2
    peak, weak = power.argmax(), (power < power.max() / 2).nonzero()[0]
    first = weak[weak < peak].max(initial=-1) + 1
    last = weak[weak > peak].min(initial=len(power)) - 1
    return float(frequencies[first]), float(frequencies[last])
