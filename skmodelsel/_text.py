"""Plain-text tables, for the summaries."""

from collections.abc import Iterable

import numpy as np


def numbers(values: Iterable[float], form: str) -> list[str]:
    """Format some numbers, with a dash for NaN."""
    return ["-" if np.isnan(value) else format(value, form) for value in values]


def table(columns: dict[str, list[str]]) -> list[str]:
    """Align the first column to the left, and the others to the right."""
    padded = []
    for index, (title, cells) in enumerate(columns.items()):
        width, pad = max(map(len, [title, *cells])), str.rjust if index else str.ljust
        padded.append([pad(cell, width) for cell in [title, *cells]])
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
