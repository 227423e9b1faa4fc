"""Which monomials each degree holds."""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from skmodelsel._types import Array

MAX_TERMS = 2000


class Terms(NamedTuple):
    """Monomials in `PolynomialFeatures` order; the first is the constant."""

    counts: Array  # how many terms each degree holds
    powers: Array  # one row per term
    parent: Array  # each term is its parent...
    feature: Array  # ...times this feature
    times: Array  # times[term, feature] is their product, where that is a term
    is_cut_short: bool  # by the number of terms, before the degree asked for


def exclusive_pairs(
    columns: Array, origin: Array, max_powers: tuple[int, ...], max_terms: int
) -> frozenset[tuple[int, int]]:
    """Return the pairs of flags that are never both set, as in a one-hot code.

    Their products say nothing, and would use up the terms that the rows can afford.
    """
    flags = [feature for feature, power in enumerate(max_powers) if power == 1]
    if not 1 < len(flags) < max_terms:  # no pairs, or no room for even degree one
        return frozenset()
    is_set = (columns[flags] != origin[flags, None]).astype(np.float32)
    pairs = np.argwhere(np.triu(is_set @ is_set.T == 0)).tolist()
    return frozenset((flags[first], flags[second]) for first, second in pairs)


@lru_cache(maxsize=8)
def list_terms(
    max_powers: tuple[int, ...],
    exclusive: frozenset[tuple[int, int]],
    max_degree: int,
    interactions: bool,
    max_terms: int,
) -> Terms:
    """List whole degrees, for as long as they fit in `max_terms`."""
    n_features = len(max_powers)
    terms: list[tuple[int, ...]] = [()]  # each lists its factors' features, in order
    counts, newest, is_cut_short = [1], terms[:], False
    while len(counts) <= max_degree:
        successors = (
            (*term, feature)
            for term in newest
            for feature in (
                range(term[-1] if term else 0, n_features)
                if interactions or not term
                else term[-1:]
            )
            if term.count(feature) < max_powers[feature]
            and exclusive.isdisjoint((other, feature) for other in term)
        )
        newest = list(islice(successors, max_terms))
        is_cut_short = len(terms) + len(newest) > max_terms
        if is_cut_short or not newest:
            break
        terms += newest
        counts.append(len(terms))

    index = {term: place for place, term in enumerate(terms)}
    powers, times = np.zeros((2, len(terms), n_features), dtype=np.int64)
    for place, term in enumerate(terms):
        for position, feature in enumerate(term):
            powers[place, feature] += 1
            times[index[term[:position] + term[position + 1 :]], feature] = place
    parent = np.array([index[term[:-1]] for term in terms], dtype=np.int64)
    last = np.array([term[-1] if term else 0 for term in terms], dtype=np.int64)
    return Terms(np.array(counts), powers, parent, last, times, is_cut_short)
