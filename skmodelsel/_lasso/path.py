"""A finished lasso path."""

from dataclasses import dataclass, field

import numpy as np

from skmodelsel._types import Array


@dataclass(frozen=True, eq=False)
class LassoPath:
    """The lasso's solutions, which are linear in alpha between the knots.

    Returned by :func:`exact_lasso_path`. Only features that enter are stored.

    Attributes
    ----------
    alphas : ndarray of shape (n_knots,)
        The knots, decreasing.
    features : ndarray of shape (n_entered,)
        Sorted indices of the features that are non-zero anywhere on the path.
    values : ndarray of shape (n_entered, n_knots)
        Their coefficients at the knots.
    n_features : int
        Number of columns of ``X``.

    Examples
    --------
    >>> from skmodelsel import exact_lasso_path
    >>> path = exact_lasso_path([[1, 0], [0, 1]], [4, 2])
    >>> path.coef_at(0.5).round(6)
    array([3., 1.])
    """

    alphas: Array
    features: Array = field(repr=False)
    values: Array = field(repr=False)
    n_features: int

    @property
    def coefs(self) -> Array:
        """All coefficients, of shape (n_features, n_knots), built on each access."""
        coefs = np.zeros((self.n_features, len(self.alphas)))
        coefs[self.features] = self.values
        return coefs

    @property
    def l1_norms(self) -> Array:
        """The L1 norm of the coefficients at each knot."""
        norms: Array = np.abs(self.values).sum(axis=0)
        return norms

    def coef_at(self, alpha: float) -> Array:
        """Return the exact solution at any alpha down to the last knot.

        Parameters
        ----------
        alpha : float
            The weight of the L1 penalty.

        Returns
        -------
        ndarray of shape (n_features,)
            The coefficients.
        """
        if not alpha >= self.alphas[-1]:
            raise ValueError(
                f"alpha={alpha} is not on the path, which ends at {self.alphas[-1]}. "
                "A lower alpha_min or a higher max_features may take it further."
            )
        coef = np.zeros(self.n_features)
        at_alpha = interpolate(self.alphas, self.values, np.array([alpha]))
        coef[self.features] = at_alpha[:, 0]
        return coef


def interpolate(knots: Array, values: Array, points: Array) -> Array:
    """Interpolate the last axis of `values` linearly between decreasing knots."""
    points = np.clip(points, knots[-1], knots[0])
    below = np.searchsorted(-knots, -points)
    above = np.maximum(below - 1, 0)
    width = knots[above] - knots[below]
    fraction = (points - knots[below]) / np.where(width > 0, width, 1.0)
    result: Array = fraction * values[..., above] + (1 - fraction) * values[..., below]
    return result
