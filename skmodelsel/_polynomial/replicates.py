"""Several readings at one x: their own scatter, and an error that they may share.

A standard is prepared once and read a few times. The readings then agree better than
the standards do, and a test that trusts their scatter bends the curve through every
standard. So the default criterion also weighs models with an error for each standard.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, logsumexp, softmax

from skmodelsel._polynomial.evidence import bayes_factor
from skmodelsel._polynomial.sample import Sample, discounted
from skmodelsel._types import Array

# Readings for each x. Far more are a survey with whole-number x, and no calibration.
FEWEST_READINGS, MOST_READINGS = 1.5, 12
# The variance of the shared error over that of a reading, and the belief in each.
RATIOS = np.append(0, np.geomspace(0.3, 300, 13))
NO_SHARED_ERROR = 0.8


class LackOfFit(NamedTuple):
    """The F test of whether the curve misses by more than replicates scatter."""

    statistic: float
    pvalue: float


class Replicates(NamedTuple):
    """The scatter of rows about the mean at their x, in the units of the RSS."""

    n_levels: int
    pure_error: float

    def lack_of_fit(self, rss: float, rank: int, n: float) -> LackOfFit:
        """Test a fit; one with a coefficient for each level gives NaN."""
        dofs = self.n_levels - rank, n - self.n_levels
        with np.errstate(divide="ignore", invalid="ignore"):
            means = np.divide([max(rss - self.pure_error, 0), self.pure_error], dofs)
            statistic = means[0] / means[1] if dofs[0] else np.nan
        return LackOfFit(float(statistic), float(fdtrc(*dofs, statistic)))


def find_replicates(sample: Sample) -> Replicates | None:
    """Return the pure error, if any x has several observations."""
    keys = sample.keys()
    levels = np.sort(keys)
    levels = levels[np.append(True, levels[1:] > levels[:-1])]
    if len(levels) >= sample.n:
        return None
    codes, y = levels.searchsorted(keys), sample.y - sample.y_origin
    weights = sample.weights if len(sample.weights) else np.ones(len(y))
    means = np.bincount(codes, weights * y) / np.bincount(codes, weights).clip(1e-300)
    scatter = float(weights @ np.square(y - means[codes]))
    return Replicates(len(levels), max(scatter, sample.least_rss))


def discount_repeats(sample: Sample, replicates: Replicates | None) -> Sample:
    """Count rows that only repeat others once, as a coarse instrument's readings do."""
    if not replicates or replicates.pure_error > 2 * sample.least_rss:
        return sample
    n_readings = sample.n / replicates.n_levels
    if n_readings >= FEWEST_READINGS and replicates.n_levels > 2:
        return discounted(sample, n_readings)
    return sample


class SharedError(NamedTuple):
    """Each degree's fit under each ratio of the two variances."""

    n: float
    n_readings: float
    rss: Array  # by ratio and degree, as if the shared error were not there
    log_evidence: Array

    @classmethod
    def weigh(
        cls,
        replicates: Replicates | None,
        sample: Sample,
        rss: Array,
        ranks: Array,
        null_rss: float,
    ) -> "SharedError | None":
        """Return it for the RSS of one observation, if the rows are a few to each x."""
        if replicates is None or sample.known_variance:
            return None
        n, null = sample.n, int(sample.has_intercept)
        if (
            not FEWEST_READINGS
            <= (n_readings := n / replicates.n_levels)
            <= MOST_READINGS
        ):
            return None
        pure, inflations = (
            replicates.pure_error / sample.mean_weight,
            1 + n_readings * RATIOS[:, None],
        )
        left = pure + (rss - pure).clip(0) / inflations
        total = pure + max(null_rss - pure, 0) / inflations
        deviance = (replicates.n_levels - null) * np.log(inflations) + (
            n - null
        ) * np.log(total)
        deviance = deviance + bayes_factor(left, ranks - null, total, n - null)
        priors = np.where(
            RATIOS > 0, (1 - NO_SHARED_ERROR) / (len(RATIOS) - 1), NO_SHARED_ERROR
        )
        return cls(n, n_readings, left, np.log(priors)[:, None] - deviance / 2)

    @property
    def evidence(self) -> Array:
        """Minus twice the log of each degree's, over all ratios."""
        values: Array = -2 * logsumexp(self.log_evidence, axis=0)
        return values

    def variances(self, ranks: Array) -> tuple[Array, Array, Array]:
        """Return each degree's variance, as it enters the curve's error, and its dof.

        Also return the variance that repeated readings average away.
        """
        beliefs = softmax(self.log_evidence[:, : len(ranks)], axis=0)
        own = self.rss[:, : len(ranks)] / (self.n - ranks)
        logs = np.log(own * (1 + self.n_readings * RATIOS[:, None]))
        centre = np.sum(beliefs * logs, axis=0)
        # The log of a variance with d degrees of freedom varies by about 2 / d.
        spread = np.sum(beliefs * (logs - centre) ** 2, axis=0) + 2 / (self.n - ranks)
        return np.exp(centre), 2 / spread, np.exp(np.sum(beliefs * np.log(own), axis=0))
