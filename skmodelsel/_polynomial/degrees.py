"""Which degrees are candidates, and how each criterion rates them."""

import math
import warnings
from typing import NamedTuple

import numpy as np

from skmodelsel._criteria import formulas
from skmodelsel._polynomial import evidence
from skmodelsel._polynomial.basis import Basis, leja_points, make_basis
from skmodelsel._polynomial.leverage import mean_leverage
from skmodelsel._polynomial.nested import NestedFits, factorise
from skmodelsel._polynomial.replicates import Replicates, SharedError
from skmodelsel._polynomial.sample import Sample
from skmodelsel._polynomial.terms import MAX_TERMS, Terms, exclusive_pairs, list_terms
from skmodelsel._types import Array, Table


class Candidates(NamedTuple):
    """The fitted degrees, one per row of `results`, and the winner."""

    terms: Terms
    basis: Basis
    fits: NestedFits
    ranks: Array  # coefficients that each degree identifies
    leverage: Array
    results: Table
    doubt: Array  # each degree's share in the intervals
    best: int
    shared: SharedError | None


def fit_degrees(
    sample: Sample,
    replicates: Replicates | None,
    criterion: str,
    min_degree: int,
    max_degree: int,
    interactions: bool,
) -> Candidates:
    """Fit each degree in range that the data can identify, and rate them.

    Given `replicates`, the default criterion allows for an error that they share.
    """
    n_features, unused = len(sample.columns), int(not sample.has_intercept)
    _check_term_limit(n_features, min_degree, interactions)
    spare = _spare_rows(sample, criterion)
    # Where the criterion has too few rows for any degree, the least may use them all.
    least_terms = _count_terms(n_features, min_degree, interactions) - unused
    max_rank = max(math.ceil(sample.n) - spare, min(least_terms, math.floor(sample.n)))
    max_terms = min(max_rank + unused, MAX_TERMS)
    if sample.n <= 1 and min_degree == 0 < max_degree:
        raise ValueError(
            "Too few rows: choosing a degree needs more than 1 sample, but there are"
            f" n_samples={sample.n:g}."
        )
    terms, basis = _list_functions(sample, max_degree, interactions, max_terms)
    fits = factorise(basis, sample)

    ranks = fits.kept.searchsorted(terms.counts)
    is_candidate = np.concatenate([[max_rank > 0], ranks[1:] > ranks[:-1]])
    is_candidate[:min_degree] = False
    is_candidate[min_degree + 1 :] &= ranks[min_degree + 1 :] < sample.n - spare + 1
    if unused and is_candidate[1:].any():  # y = 0 is only a last resort
        is_candidate[0] = False
    degrees, ranks = is_candidate.nonzero()[0], ranks[is_candidate]
    if not len(degrees):
        raise ValueError(
            f"Degree {min_degree} needs more rows, or more distinct values of x, than"
            f" these n_samples={sample.n:g} provide. Lower min_degree."
        )
    leverage = mean_leverage(basis, fits, sample)[ranks]
    rss = np.maximum(fits.rss, sample.least_rss) / sample.mean_weight
    shared = SharedError.weigh(replicates, sample, rss[ranks], ranks, rss[1 - unused])
    results, doubt = _rate_degrees(degrees, ranks, leverage, rss, sample, shared)
    results["weight"] = formulas.akaike_weights(results[criterion])
    best = formulas.best_index(results[criterion], degrees)
    if best == len(degrees) - 1 and min_degree < max_degree:
        _warn_at_limit(degrees[best], max_degree, terms.is_cut_short, max_terms)
    return Candidates(terms, basis, fits, ranks, leverage, results, doubt, best, shared)


def _spare_rows(sample: Sample, criterion: str) -> int:
    """Return the residual degrees of freedom that a criterion needs."""
    if sample.known_variance:
        return 0
    return 3 if criterion == "aicc" else 1


def _list_functions(
    sample: Sample, max_degree: int, interactions: bool, max_terms: int
) -> tuple[Terms, Basis]:
    """Return the monomials that the data can afford, and a basis for them."""
    columns, top = sample.columns, min(max_degree, max_terms)
    origin = sample.x_range[0] if sample.has_intercept else np.zeros(len(columns))
    nodes, scales, max_powers = leja_points(columns, origin, top)
    exclusive = exclusive_pairs(
        columns, origin, max_powers if interactions and top > 1 else (), max_terms
    )
    terms = list_terms(max_powers, exclusive, top, bool(interactions), max_terms)
    return terms, make_basis(terms, nodes, scales)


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


def _rate_degrees(
    degrees: Array,
    ranks: Array,
    leverage: Array,
    floored: Array,
    sample: Sample,
    shared: SharedError | None,
) -> tuple[Table, Array]:
    """Return every criterion's value at each degree, and the doubt among them."""
    n, variance, null = sample.n, sample.known_variance, int(sample.has_intercept)
    rss, k = floored[ranks], ranks if variance else ranks + 1
    deviance = formulas.gaussian_deviance(rss, n, variance) - sample.log_precision
    aic = formulas.aic(deviance, k)
    # The correction is for estimating the variance, which is then a parameter too.
    aicc = aic if variance else formulas.aicc(deviance, k, n)
    if variance:
        explained = (floored[null] - rss) / variance
        factor = evidence.bayes_factor_at_known_variance(explained, ranks - null)
    elif shared:  # AICc, which trusts the readings' scatter, then has no say
        factor = shared.evidence
    else:
        factor = evidence.bayes_factor(rss, ranks - null, floored[null], n - null)
    second = np.full(len(aicc), np.inf) if shared else aicc
    auto = evidence.safeguarded(factor, second, leverage, evidence.CHOICE)
    doubt = evidence.safeguarded(factor, second, leverage, evidence.DOUBT)
    results = {
        "degree": degrees,
        "rss": rss,
        "log_likelihood": -deviance / 2,
        "aic": aic,
        "aicc": aicc,
        "bic": formulas.bic(deviance, k, n),
        "auto": auto - auto[0] + aic[0],
    }
    return results, formulas.akaike_weights(doubt)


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
