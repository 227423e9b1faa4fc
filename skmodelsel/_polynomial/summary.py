"""A fitted polynomial as a plain-text report."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import stdtr

from skmodelsel._data.dates import DURATIONS, NUMBERS
from skmodelsel._text import numbers, table

DIGITS = 6


def summarise(
    model: Any, residual_dof: float, variation: float, checks: list[str]
) -> str:
    """Return the equation, the coefficients and the table of degrees.

    `variation` is about how much the curve changes over the range of x. The lines of
    `checks` come last.
    """
    n_features = model.n_features_in_
    plain = ["x"] if n_features == 1 else [f"x{i}" for i in range(n_features)]
    names = getattr(model, "feature_names_in_", plain)
    # Names such as "dose (mg/L)" would be misread inside a product.
    symbols = names if all(name.isidentifier() for name in names) else plain
    terms = ["", *(_monomial(symbols, powers) for powers in model.powers_)]
    coef = np.array([model.intercept_, *model.coef_])
    errors = np.sqrt(model.covariance_.diagonal())
    if not model.fit_intercept and len(terms) > 1:
        terms, coef, errors = terms[1:], coef[1:], errors[1:]
    with np.errstate(divide="ignore", invalid="ignore"):  # exact fits, aliased terms
        p_values = 2 * stdtr(residual_dof, -np.abs(coef / errors))

    digits = DIGITS + _digits_that_cancel(model, variation)
    form = f".{min(digits, 17)}g"
    lines = [_equation(coef, terms, form)]
    if digits > 17:
        lines.append("These terms nearly cancel, so compute with predict instead.")
    kinds = model.x_kinds_ or [NUMBERS] * n_features
    for symbol, name, kind in zip(symbols, names, kinds, strict=True):
        facts = [name] if name != symbol else []
        if kind != NUMBERS:
            facts.append("in seconds" + " since 1970" * (kind != DURATIONS))
        if facts:
            lines.append(f"where {symbol} is {', '.join(facts)}")
    lines += ["", _describe_choice(model), _describe_noise(model, residual_dof)]
    lines += [*_describe_lack_of_fit(model.lack_of_fit_), ""]
    lines += table(
        {
            "term": [term or "intercept" for term in terms],
            "coefficient": numbers(coef, form),
            "std error": numbers(errors, ".3g"),
            "p-value": numbers(p_values, ".2g"),
        }
    )
    results = model.results_
    degrees = {
        "degree": [
            f"{degree}{' *' * (row == model.best_index_)}"
            for row, degree in enumerate(results["degree"])
        ],
        "rss": numbers(results["rss"], ".5g"),
    }
    for name in ("aic", "aicc", "bic", "auto", "weight"):
        if name in results:
            degrees[name] = numbers(results[name], ".2f")
    return "\n".join([*lines, "", *table(degrees), *[""][: len(checks)], *checks])


def _monomial(symbols: Sequence[str], powers: Sequence[int]) -> str:
    return " ".join(
        symbol if power == 1 else f"{symbol}^{power}"
        for symbol, power in zip(symbols, powers, strict=True)
        if power
    )


def _digits_that_cancel(model: Any, variation: float) -> int:
    """Return how many more digits the equation needs, as when x is a year."""
    with np.errstate(all="ignore"):
        sizes = np.prod(np.abs(model.x_range_).max(axis=0) ** model.powers_, axis=1)
        lost = np.log10(np.abs(model.coef_) @ sizes / variation)
    return int(np.fmin(np.fmax(lost, 0), 17))


def _equation(coef: Any, terms: list[str], form: str) -> str:
    text = f"y = {coef[0]:{form}} {terms[0]}".rstrip()
    for value, term in zip(coef[1:], terms[1:], strict=True):
        text += f" {'-' if value < 0 else '+'} {abs(value):{form}} {term}"
    return text


def _describe_choice(model: Any) -> str:
    if len(model.results_["degree"]) == 1:
        return f"Degree {model.degree_}, the only candidate."
    if model.average:
        return f"The average of all degrees, weighted by {model.criterion!r}."
    return (
        f"Degree {model.degree_}, chosen by {model.criterion!r}. Errors and p-values"
        " take it as given."
    )


def _describe_noise(model: Any, residual_dof: float) -> str:
    if not residual_dof:
        return "The curve passes through every point, so its errors are unknown."
    deviation = f"{model.noise_variance_**0.5:.4g}"
    if np.isinf(residual_dof):
        return f"Known standard deviation: {deviation}."
    return (
        f"Residual standard deviation: {deviation}, on {residual_dof:.4g} degrees of"
        " freedom."
    )


def _describe_lack_of_fit(test: Any) -> list[str]:
    if test is None or np.isnan(test.statistic):
        return []
    lines = [f"Lack of fit: F = {test.statistic:.3g}, p = {test.pvalue:.2g}."]
    if test.pvalue < 0.05:
        lines.append(
            "The curve misses by more than replicates scatter. Either it has the wrong"
            " shape,\nor replicates share an error, and the errors below are too small."
        )
    return lines
