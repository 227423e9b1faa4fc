"""Plain text, for the summaries."""

from collections.abc import Iterable
from textwrap import wrap

import numpy as np

WIDTH = 88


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


def paragraph(text: str, indent: str = "") -> list[str]:
    """Break some text into lines."""
    return wrap(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent="     " * bool(indent),
        break_on_hyphens=False,
    )


def shortened(name: str, width: int = 44) -> str:
    """Cut the middle from a long name; its end tells one level from another."""
    return (
        name
        if len(name) <= width
        else f"{name[: width // 3]}..{name[width // 3 + 2 - width :]}"
    )
