"""The polynomial regressor."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy.special import stdtrit
from sklearn.base import RegressorMixin
from sklearn.utils import check_array, check_scalar, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from skmodelsel._estimator import Estimator, fitting
from skmodelsel._jit import kernel_input
from skmodelsel._polynomial.basis import basis_blocks
from skmodelsel._polynomial.calibration import invert
from skmodelsel._polynomial.curve import make_curve
from skmodelsel._polynomial.degrees import fit_degrees
from skmodelsel._polynomial.sample import check_weights, make_sample
from skmodelsel._types import Array
from skmodelsel._validation import check_option


class PolynomialAICRegressor(RegressorMixin, Estimator):
    """Least-squares polynomial whose degree an information criterion chooses.

    Parameters
    ----------
    criterion : {"aicc", "aic", "bic"}, default="aicc"
        AICc is AIC corrected for small samples, on which plain AIC overfits badly.
    min_degree : int, default=0
        The lowest degree to consider.
    max_degree : int, default=10
        The highest. Degrees that the data cannot identify, or that have more than
        2,000 terms, are left out.
    interactions : bool, default=True
        With several features, whether to include their products. If not, the model
        is a sum of one polynomial a feature.
    average : bool, default=False
        Average all degrees by their Akaike weights. Predictions, intervals and
        coefficients then describe the averaged polynomial.
    weight_type : {"precision", "frequency"}, default="precision"
        Whether ``sample_weight`` holds inverse variances, in any unit, or counts of
        repeated rows.

    Attributes
    ----------
    degree_ : int
        The degree with the least criterion value.
    intercept_ : float
        The constant term.
    coef_ : ndarray of shape (n_terms,)
        Coefficients of the raw powers. ``predict`` uses a better-conditioned form.
    powers_ : ndarray of shape (n_terms, n_columns)
        The exponents of each term, in the order of ``PolynomialFeatures``.
    covariance_ : ndarray of shape (n_terms + 1, n_terms + 1)
        Covariance of the intercept and the coefficients, in that order.
    noise_variance_ : float
        ``RSS / (n - n_terms - 1)``, for an observation of average precision.
    results_ : dict of ndarray
        One row a candidate: ``degree``, ``rss``, ``log_likelihood``, ``aic``,
        ``aicc``, ``bic`` and ``weight``, the Akaike weight by ``criterion``.
    best_index_ : int
        The chosen row of ``results_``.
    x_range_ : ndarray of shape (2, n_columns)
        The least and the greatest value of each feature in ``fit``.
    n_features_in_ : int
        Number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_columns,)
        Their names, if they were strings.

    Examples
    --------
    >>> import numpy as np
    >>> from skmodelsel import PolynomialAICRegressor
    >>> x = np.arange(10.0)
    >>> model = PolynomialAICRegressor().fit(x[:, None], 1 + 2 * x + 3 * x**2)
    >>> model.degree_, model.intercept_, model.coef_.tolist()
    (2, 1.0, [2.0, 3.0])
    >>> model.inverse_predict([86]).round(9)
    array([5.])
    """

    def __init__(
        self,
        criterion: str = "aicc",
        *,
        min_degree: int = 0,
        max_degree: int = 10,
        interactions: bool = True,
        average: bool = False,
        weight_type: str = "precision",
    ) -> None:
        self.criterion = criterion
        self.min_degree = min_degree
        self.max_degree = max_degree
        self.interactions = interactions
        self.average = average
        self.weight_type = weight_type

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit every candidate degree and choose among them.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            Training data, in any units.
        y : array-like of shape (n_samples,)
            The target.
        sample_weight : array-like of shape (n_samples,), default=None
            See ``weight_type``. Zero drops a row.

        Returns
        -------
        self
            The fitted estimator.
        """
        with fitting(self):
            self._check_parameters()
            X, y = validate_data(
                self, X, y, dtype=[np.float64, np.float32], y_numeric=True
            )
            sample = make_sample(X, y, sample_weight, self.weight_type)
            found = fit_degrees(
                sample,
                self.criterion,
                int(self.min_degree),
                int(self.max_degree),
                self.interactions,
            )
            self.results_, self.best_index_ = found.results, found.best
            self.degree_ = int(found.results["degree"][found.best])

            curve = make_curve(found, sample, self.average)
            self.intercept_, self.coef_ = float(curve.raw_coef[0]), curve.raw_coef[1:]
            self.powers_, self.covariance_ = curve.powers[1:], curve.raw_covariance
            self.noise_variance_, self.x_range_ = curve.noise_variance, sample.x_range
            self._basis, self._coef, self._spread = (
                curve.basis,
                curve.coef,
                curve.spread,
            )
            self._dof, self._typical_weight = curve.dof, sample.user_weight
        return self

    def predict(self, X: Any, return_std: bool = False) -> Array | tuple[Array, Array]:
        """Evaluate the fitted polynomial.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            New data.
        return_std : bool, default=False
            Also return the standard deviation of a new observation about each
            prediction: the noise and the uncertainty of the fit together.

        Returns
        -------
        mean : ndarray of shape (n_samples,)
            Predictions.
        std : ndarray of shape (n_samples,)
            Only if ``return_std``.
        """
        X = self._check_new(X)
        if return_std:
            return self._mean(X), np.sqrt(self._variance(X) + self.noise_variance_)
        return self._mean(X)

    def predict_interval(
        self,
        X: Any,
        confidence: float = 0.95,
        kind: str = "prediction",
        sample_weight: Any = None,
    ) -> Array:
        """Return Student's t intervals, for new observations or for the curve.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            New data.
        confidence : float, default=0.95
            The nominal coverage.
        kind : {"prediction", "mean"}, default="prediction"
            Whether to cover a new observation, or only its expected value.
        sample_weight : float or array-like of shape (n_samples,), default=None
            The precisions of the new observations, in the units of those given to
            ``fit``; by default their mean.

        Returns
        -------
        ndarray of shape (n_samples, 2)
            Lower and upper bounds.
        """
        check_option(kind, "kind", ("prediction", "mean"))
        if not (isinstance(confidence, Real) and 0 < float(confidence) < 1):
            raise ValueError(
                f"confidence must lie between 0 and 1; got {confidence!r}."
            )
        X = self._check_new(X)
        variance = self._variance(X)
        if kind == "prediction":
            variance += self._noise(sample_weight, len(X))
        margin = stdtrit(self._dof, (1 + confidence) / 2) * np.sqrt(variance)
        mean = self._mean(X)
        return np.column_stack([mean - margin, mean + margin])

    def inverse_predict(
        self, y: Any, return_std: bool = False, sample_weight: Any = None
    ) -> Array | tuple[Array, Array]:
        """Read x from new measurements of y, as on a calibration curve.

        Needs one feature, and raises ValueError unless the fitted range of x holds
        exactly one root for each measurement.

        Parameters
        ----------
        y : float or array-like of shape (n_samples,)
            New measurements.
        return_std : bool, default=False
            Also return each x's standard error by the delta method, from the noise
            of the measurement and the uncertainty of the curve.
        sample_weight : float or array-like of shape (n_samples,), default=None
            The measurements' precisions, as in ``predict_interval``. After an
            unweighted fit, the mean of m readings has weight m.

        Returns
        -------
        x : ndarray of shape (n_samples,)
            Where the curve equals y.
        std : ndarray of shape (n_samples,)
            Only if ``return_std``.
        """
        check_is_fitted(self, "coef_")
        if self.n_features_in_ != 1:
            raise ValueError(
                "inverse_predict needs one feature, but the model has"
                f" {self.n_features_in_}."
            )
        targets = check_array(
            np.atleast_1d(y), dtype=np.float64, ensure_2d=False, input_name="y"
        )
        if targets.ndim > 1:
            targets = column_or_1d(targets)
        x, slope = invert(
            lambda x: self._mean(x[:, None]),
            len(self.coef_),
            self.x_range_[:, 0],
            targets,
        )
        if not return_std:
            return x
        variance = self._variance(x[:, None]) + self._noise(sample_weight, len(x))
        return x, np.sqrt(variance) / np.abs(slope)

    def _check_parameters(self) -> None:
        check_option(self.criterion, "criterion", ("aicc", "aic", "bic"))
        check_option(self.weight_type, "weight_type", ("precision", "frequency"))
        check_scalar(self.min_degree, "min_degree", Integral, min_val=0)
        check_scalar(self.max_degree, "max_degree", Integral, min_val=0)
        if self.min_degree > self.max_degree:
            raise ValueError(
                f"min_degree={self.min_degree} is above max_degree={self.max_degree};"
                " raise max_degree."
            )
        check_scalar(self.interactions, "interactions", (bool, np.bool_))
        check_scalar(self.average, "average", (bool, np.bool_))

    def _check_new(self, X: Any) -> Array:
        check_is_fitted(self, "coef_")
        checked: Array = validate_data(self, X, dtype=np.float64, reset=False)
        return checked

    def _mean(self, X: Array) -> Array:
        mean = np.empty(len(X))
        for rows, block in basis_blocks(self._basis, kernel_input(X.T)):
            np.matmul(self._coef, block, out=mean[rows])
        return mean

    def _variance(self, X: Array) -> Array:
        variance = np.empty(len(X))
        for rows, block in basis_blocks(self._basis, kernel_input(X.T)):
            parts = self._spread @ block
            variance[rows] = np.einsum("ij,ij->j", parts, parts)
        return variance

    def _noise(self, sample_weight: Any, n_samples: int) -> Array | float:
        if sample_weight is None:
            return self.noise_variance_
        weights = check_weights(sample_weight, n_samples)
        if not weights.all():
            raise ValueError("The sample_weight of a new observation must be positive.")
        return self.noise_variance_ * (self._typical_weight / weights)
