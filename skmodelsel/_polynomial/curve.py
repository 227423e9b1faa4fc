"""The chosen polynomial, or the average of all, ready to evaluate and to report."""

import warnings
from typing import NamedTuple

import numpy as np

from skmodelsel._polynomial.basis import Basis
from skmodelsel._polynomial.compensated import exact_gradient, to_raw_powers
from skmodelsel._polynomial.degrees import Candidates
from skmodelsel._polynomial.nested import blend
from skmodelsel._polynomial.sample import Sample
from skmodelsel._types import Array


class Curve(NamedTuple):
    """A fitted polynomial, in the Newton basis and in raw powers."""

    basis: Basis
    coef: Array
    spread: Array  # spread.T @ spread is the covariance of coef
    powers: Array
    raw_coef: Array
    raw_covariance: Array
    noise_variance: float
    dof: float


def make_curve(found: Candidates, sample: Sample, average: bool) -> Curve:
    """Solve for the winning degree and refine it, or else average all degrees."""
    rows = slice(None) if average else slice(found.best, found.best + 1)
    shares = found.results["weight"] if average else np.ones(1)
    ranks, degrees = found.ranks[rows], found.results["degree"][rows]
    n_terms = found.terms.counts[degrees[-1]]
    parent, feature, node, scale = (part[:n_terms] for part in found.basis)
    basis = parent, feature, node, scale

    dofs = sample.n - ranks
    variances = found.fits.rss[ranks] / dofs
    coef, spread, inverse = blend(found.fits, ranks, shares, variances, n_terms)
    coef[0] += sample.y_middle
    correction = np.zeros(n_terms)
    if not average:  # one Newton step on exact residuals about doubles the digits
        gradient = exact_gradient(basis, coef, sample.columns, sample.y, sample.weights)
        correction = inverse @ (gradient @ inverse)

    with np.errstate(over="ignore", invalid="ignore"):
        raw_coef, expansion = to_raw_powers(basis, found.terms.times, coef, correction)
        raw_spread = spread @ expansion
        covariance = raw_spread.T @ raw_spread
    if not np.isfinite(covariance).all():
        warnings.warn(
            "In these units of X, coef_ or covariance_ overflows float64. Predictions "
            "are not affected; rescale X to read the coefficients.",
            RuntimeWarning,
            stacklevel=3,
        )
    return Curve(
        basis=basis,
        coef=coef + correction,
        spread=spread,
        powers=found.terms.powers[:n_terms].copy(),
        raw_coef=raw_coef,
        raw_covariance=covariance,
        noise_variance=float(shares @ variances / sample.mean_weight),
        dof=float(shares @ dofs),
    )
