"""What every display asks of matplotlib."""

from importlib import import_module
from typing import Any


def axes_or_new(ax: Any, size: tuple[float, float] | None = None) -> Any:
    """Return the given axes, or those of a new figure."""
    if ax is not None:
        return ax
    try:
        pyplot = import_module("matplotlib.pyplot")
    except ImportError as error:
        raise ImportError(
            "Plotting needs matplotlib. Install it with `pip install matplotlib`, or "
            "install skmodelsel with its `plot` extra."
        ) from error
    return pyplot.subplots(figsize=size, layout="constrained")[1]


def criterion_label(criterion: str) -> str:
    """Spell a criterion as the literature does."""
    return {"aicc": "AICc", "auto": "auto"}.get(criterion, criterion.upper())


def literal(text: object) -> str:
    """Escape a user's text, so that it is neither typeset as maths nor hidden."""
    escaped = str(text).replace("$", r"\$")
    # Legends skip a label that starts with an underscore.
    return f" {escaped}" if escaped.startswith("_") else escaped
