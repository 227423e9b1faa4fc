"""Which degrees are candidates, and how each criterion rates them."""

import math
import warnings
from typing import NamedTuple

import numpy as np

from skmodelsel import _criteria
from skmodelsel._polynomial.basis import Basis, leja_points, make_basis
from skmodelsel._polynomial.nested import NestedFits, factorise
from skmodelsel._polynomial.sample import Sample
from skmodelsel._polynomial.terms import MAX_TERMS, Terms, exclusive_pairs, list_terms
from skmodelsel._types import Array, Table


class Candidates(NamedTuple):
    """The fitted degrees, one a row of `results`, and the winner."""

    terms: Terms
    basis: Basis
    fits: NestedFits
    ranks: Array  # coefficients that each degree identifies
    results: Table
    best: int


def fit_degrees(
    sample: Sample, criterion: str, min_degree: int, max_degree: int, interactions: bool
) -> Candidates:
    """Fit each degree in range that the data can identify, and rate them."""
    n_features = len(sample.columns)
    _check_term_limit(n_features, min_degree, interactions)
    least_terms = _count_terms(n_features, min_degree, interactions)
    max_terms = _affordable_terms(sample.n, criterion, least_terms)
    top = min(max_degree, max_terms)
    nodes, scales, max_powers = leja_points(sample.columns, top)
    exclusive = exclusive_pairs(
        sample.columns, max_powers if interactions and top > 1 else (), max_terms
    )
    terms = list_terms(max_powers, exclusive, top, bool(interactions), max_terms)
    basis = make_basis(terms, nodes, scales)
    fits = factorise(basis, sample)

    ranks = fits.kept.searchsorted(terms.counts)
    is_candidate = np.concatenate([[True], ranks[1:] > ranks[:-1]])
    is_candidate[:min_degree] = False
    if criterion == "aicc":  # of degrees where it is infinite, keep only the lowest
        is_candidate[min_degree + 1 :] &= ranks[min_degree + 1 :] < sample.n - 2
    degrees, ranks = is_candidate.nonzero()[0], ranks[is_candidate]
    if not len(degrees):
        raise ValueError(
            f"min_degree={min_degree} needs more rows, or more distinct values of x, "
            f"than these n_samples={sample.n:g} provide. Lower min_degree."
        )
    results = _rate_degrees(
        degrees, ranks, fits.rss[ranks] / sample.mean_weight, sample, criterion
    )
    best = _criteria.best_index(results[criterion], degrees)
    if best == len(degrees) - 1 and min_degree < max_degree:
        _warn_at_limit(degrees[best], max_degree, terms.is_cut_short, max_terms)
    return Candidates(terms, basis, fits, ranks, results, best)


def _count_terms(n_features: int, degree: int, interactions: bool) -> int:
    """Return the number of coefficients of a polynomial, the intercept included."""
    return (
        math.comb(n_features + degree, degree)
        if interactions
        else 1 + n_features * degree
    )


def _check_term_limit(n_features: int, min_degree: int, interactions: bool) -> None:
    """Refuse a least degree that has too many terms."""
    if _count_terms(n_features, min(min_degree, MAX_TERMS), interactions) > MAX_TERMS:
        cure = "set interactions=False" if interactions else "keep interactions=False"
        raise ValueError(
            f"min_degree={min_degree} with {n_features} features is past the limit of "
            f"{MAX_TERMS} terms. Lower it, use fewer features, or {cure}."
        )


def _affordable_terms(n: float, criterion: str, least_terms: int) -> int:
    """Return the most terms that leave enough residual degrees of freedom."""
    with_one_to_spare = math.ceil(n) - 1
    # AICc is infinite with fewer than three to spare, and only a last resort then.
    wanted = (
        max(with_one_to_spare - 2, least_terms)
        if criterion == "aicc"
        else with_one_to_spare
    )
    return min(wanted, with_one_to_spare, MAX_TERMS)


def _rate_degrees(
    degrees: Array, ranks: Array, rss: Array, sample: Sample, criterion: str
) -> Table:
    """Return every criterion's value at each degree, and one's Akaike weights."""
    n, k = sample.n, ranks + 1  # the variance is a parameter too
    floored = np.maximum(rss, n * sample.rounding**2)
    deviance = _criteria.gaussian_deviance(floored, n) - sample.log_precision
    results = {
        "degree": degrees,
        "rss": floored,
        "log_likelihood": -deviance / 2,
        "aic": _criteria.aic(deviance, k),
        "aicc": _criteria.aicc(deviance, k, n),
        "bic": _criteria.bic(deviance, k, n),
    }
    results["weight"] = _criteria.akaike_weights(results[criterion])
    return results


def _warn_at_limit(
    degree: int, max_degree: int, is_cut_short: bool, max_terms: int
) -> None:
    """Say why the search stopped at the degree that won, if the user can mend that."""
    if degree == max_degree:
        message = (
            f"max_degree={degree} itself won, so a higher degree may be better. Raise"
            " max_degree."
        )
    elif is_cut_short and max_terms == MAX_TERMS:
        message = (
            f"Degree {degree} won, and the next has more than {MAX_TERMS} terms. "
            "Use fewer features, or interactions=False."
        )
    elif degree == 0:
        message = (
            "The data have too few rows or distinct x for anything but a constant."
        )
    else:
        return
    warnings.warn(message, UserWarning, stacklevel=4)
