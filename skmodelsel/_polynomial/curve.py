"""The chosen polynomial, or the average of all, ready to evaluate and to report."""

import warnings
from typing import NamedTuple

import numpy as np

from skmodelsel._polynomial.basis import Basis, first_terms
from skmodelsel._polynomial.compensated import exact_gradient, to_raw_powers
from skmodelsel._polynomial.degrees import Candidates
from skmodelsel._polynomial.replicates import SharedError
from skmodelsel._polynomial.sample import Sample
from skmodelsel._types import Array


class Uncertainty(NamedTuple):
    """How far from the truth a curve may be, if some degrees share the belief."""

    spread: Array  # spread.T @ spread is the mean squared error of its coefficients
    noise_variance: float
    dof: float
    shared: float  # the share of the noise that readings of one sample have in common


class Curve(NamedTuple):
    """A fitted polynomial, in the Newton basis and in raw powers."""

    basis: Basis  # as far as the highest degree in doubt
    coef: Array
    powers: Array
    raw_coef: Array
    raw_covariance: Array
    classical: Uncertainty
    given_degree: Uncertainty  # with any error that replicates share
    overall: Uncertainty  # with the doubt about the degree


def make_curve(found: Candidates, sample: Sample, average: bool) -> Curve:
    """Solve for the winning degree and refine it, or else average all degrees."""
    shares = found.results["weight"]
    if not average:
        shares = 1.0 * (np.arange(found.best + 1) == found.best)
    ranks = found.ranks[: len(shares)]
    n_terms = found.terms.counts[found.results["degree"][len(shares) - 1]]
    basis = first_terms(found.basis, n_terms)
    inverse = found.fits.inverse[:n_terms, : ranks[-1]]
    is_used = np.arange(len(found.fits.kept)) < ranks[:, None]
    effects = found.fits.effects * (shares @ is_used)

    coef = inverse @ effects[: ranks[-1]]
    coef[0] += sample.y_origin
    correction = np.zeros(n_terms)
    if not average:  # one Newton step on exact residuals about doubles the digits
        gradient = exact_gradient(basis, coef, sample.columns, sample.y, sample.weights)
        correction = inverse @ (gradient @ inverse)

    classical = given_degree = overall = _uncertainty(found, sample, shares, effects)
    if found.shared:
        given_degree = _uncertainty(found, sample, shares, effects, found.shared)
    if len(found.ranks) > 1:
        overall = _uncertainty(
            found, sample, _rivals(found, shares), effects, found.shared
        )
    with np.errstate(over="ignore", invalid="ignore"):
        raw_coef, expansion = to_raw_powers(basis, found.terms.times, coef, correction)
        raw_spread = classical.spread @ expansion
        covariance = raw_spread.T @ raw_spread
    if not np.isfinite(covariance if classical.dof else raw_coef).all():
        warnings.warn(
            "In these units of X, coef_ or covariance_ overflows float64. Predictions "
            "are not affected; rescale X to read the coefficients.",
            RuntimeWarning,
            stacklevel=3,
        )
    return Curve(
        basis=first_terms(found.basis, overall.spread.shape[1]),
        coef=coef + correction,
        powers=found.terms.powers[:n_terms].copy(),
        raw_coef=raw_coef,
        raw_covariance=covariance,
        classical=classical,
        given_degree=given_degree,
        overall=overall,
    )


def _rivals(found: Candidates, shares: Array) -> Array:
    """Return the belief in each degree, up to the last that is fitted or matters."""
    matters = found.doubt * (1 + found.leverage) > 1e-6
    return found.doubt[: max(matters.nonzero()[0][-1] + 1, len(shares))]


def _uncertainty(
    found: Candidates,
    sample: Sample,
    shares: Array,
    effects: Array,
    shared: SharedError | None = None,
) -> Uncertainty:
    """Add up each degree's own variance and its squared distance from the curve."""
    fits, ranks, shares = found.fits, found.ranks[: len(shares)], shares / shares.sum()
    rank = ranks[-1]
    n_terms = found.terms.counts[found.results["degree"][len(ranks) - 1]]
    dofs = np.maximum(sample.n - ranks, 0)
    if sample.known_variance:
        variances = np.full(len(ranks), sample.known_variance * sample.mean_weight)
    else:
        variances = fits.rss[ranks] / (dofs if dofs[-1] else np.nan)
    noises, common = variances / sample.mean_weight, np.zeros(len(ranks))
    if shared:
        variances, dofs, own = shared.variances(ranks)
        common = (variances - own) / shared.n_readings
        noises, variances = own + common, variances * sample.mean_weight
    is_used = np.arange(rank) < ranks[:, None]
    inverse = fits.inverse[:n_terms, :rank].T
    within = np.sqrt((shares * variances) @ is_used)[:, None] * inverse
    distances = fits.effects[:rank] * is_used - effects[:rank]
    between = (np.sqrt(shares)[:, None] * distances) @ inverse
    return Uncertainty(
        np.concatenate([within, between]),
        float(shares @ noises),
        np.inf if sample.known_variance else float(shares @ dofs),
        float(shares @ common / (shares @ noises)) if shared else 0.0,
    )
