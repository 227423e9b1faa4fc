"""A fitted lasso as a page of text, for a reader who has not seen the manual."""

from typing import Any

import numpy as np

from skmodelsel._text import numbers, paragraph, shortened, table
from skmodelsel._types import Array

MAX_LISTED = 20
KINDS = {"": "linear", "rate": "Poisson", "odds": "logistic", "hazard": "Cox"}
CRITERIA = {
    "cv": "the least cross-validated error",
    "cv_1se": "cross-validation (the fewest within one standard error of the best)",
    "min": "cross-validated risk plus a price for each feature (MIN)",
    "aicc": "AICc",
}


def summarise(
    model: Any, record: dict[str, Any], deviations: Array, shares: Array
) -> str:
    """Return the choice, the errors and the features."""
    penalty = "lasso" if model.l1_ratio == 1 else "elastic net"
    kind = (
        "multinomial" if len(np.atleast_2d(model.coef_)) > 1 else KINDS[record["ratio"]]
    )
    events = f" with {record['n_events']:,.0f} events" * (record["ratio"] == "hazard")
    lines = paragraph(
        f"A {kind} {penalty} on {record['n_rows']:,.0f} rows{events}."
        f" It keeps {model.n_features_} of {model.n_features_in_} features, chosen by"
        f" {CRITERIA.get(model.criterion, model.criterion.upper())}, at alpha ="
        f" {model.alpha_:.3g}."
    )
    lines += ["", *_errors(record)]
    if model.n_features_:
        lines += ["", *_features(model, record, deviations, shares)]
    return "\n".join(lines)


def _errors(record: dict[str, Any]) -> list[str]:
    errors = dict(record["errors"])
    if (squares := errors.pop("mean squared error", None)) is not None:
        errors["root mean squared error"] = np.sqrt(squares)
        errors["share of variance explained"] = 1 - squares / squares[1]
    own, constant = np.transpose([*errors.values()])
    title = "On held-out rows" if record["is_held_out"] else "On the training rows"
    lines = table(
        {
            title: [*errors],
            "this model": numbers(own, "#.3g"),
            "a constant": numbers(constant, "#.3g"),
        }
    )
    if "concordance" in errors:
        lines += [
            "Concordance is the share of pairs whose events it puts in the right order."
        ]
    if not record["is_held_out"]:
        lines += ["Those flatter the model; criterion='cv' reports on held-out rows."]
    return lines


def _features(
    model: Any, record: dict[str, Any], deviations: Array, shares: Array
) -> list[str]:
    [used] = model.support_.nonzero()
    names = getattr(model, "feature_names_in_", None)
    coefs = np.atleast_2d(model.coef_)[:, used]
    leading = np.abs(coefs).argmax(axis=0)
    weights = coefs[leading, np.arange(len(used))]
    rows = np.argsort(-np.abs(weights * deviations), kind="stable")[:MAX_LISTED]
    labels = [f"x{i}" if names is None else names[i] for i in used[rows]]
    marks = np.where(record["is_free"][rows], " *", "")
    columns = {
        "feature": [shortened(a) + b for a, b in zip(labels, marks, strict=True)]
    }
    notes = [_direction(model, record["ratio"], len(coefs))]
    notes += [
        "'per sd' is the effect of one standard deviation of a feature, and 'weight'"
        " that of one unit, as it reached the model."
    ]
    if len(coefs) > 1:
        columns["for class"] = [
            shortened(str(c), 16) for c in model.classes_[leading[rows]]
        ]
    columns["per sd"] = numbers((weights * deviations)[rows], "+#.3g")
    columns["weight"] = numbers(weights[rows], "+#.3g")
    if ratio := record["ratio"]:
        with np.errstate(over="ignore", under="ignore"):
            columns[f"{ratio} ratio"] = numbers(np.exp(weights[rows]), "#.4g")
    if record["is_held_out"]:
        columns["folds"] = numbers(model.selection_frequency_[used[rows]], ".0%")
        notes += ["'folds' is the share of the folds that kept it too."]
    if np.isfinite(shares[rows]).any():
        columns["rows"] = numbers(shares[rows] * record["n_rows"], ",.0f")
        notes += ["'rows' counts those where a yes/no column is yes."]
    if record["is_free"][rows].any():
        notes += ["* is always kept, and not shrunk."]
    notes += ["The penalty shrinks weights, and selection would make p-values false."]
    lines = table(columns)
    if len(used) > MAX_LISTED:
        lines += [f"And {len(used) - MAX_LISTED} more, which describe_selection lists."]
    return [*lines, "", *paragraph(" ".join(notes))]


def _direction(model: Any, ratio: str, n_scores: int) -> str:
    if n_scores > 1:
        return (
            "Each feature is shown for the class whose odds it changes most, against"
            " the average class."
        )
    meanings = {
        "": "y",
        "rate": "the mean count",
        "hazard": "the hazard: an earlier event",
    }
    if ratio != "odds":
        return f"A positive weight raises {meanings[ratio]}."
    against, favoured = model.classes_.tolist()
    return f"A positive weight speaks for class {favoured!r}, against {against!r}."
