"""The polynomial regressor."""

from copy import copy
from functools import partial
from itertools import repeat
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.polynomial import Polynomial
from scipy.special import stdtrit
from sklearn.base import RegressorMixin
from sklearn.utils import check_array, check_scalar, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from skmodelsel._data.dates import DURATIONS, NUMBERS, from_seconds, in_seconds
from skmodelsel._data.inputs import (
    check_index,
    numeric,
    read_response,
    unmasked,
    without_categories,
)
from skmodelsel._data.weights import check_weights
from skmodelsel._estimator import Estimator, fitting
from skmodelsel._jit import kernel_input
from skmodelsel._polynomial.basis import basis_blocks, first_terms
from skmodelsel._polynomial.calibration import invert
from skmodelsel._polynomial.curve import make_curve
from skmodelsel._polynomial.degrees import fit_degrees
from skmodelsel._polynomial.limits import DetectionLimits, find_limits
from skmodelsel._polynomial.replicates import discount_repeats, find_replicates
from skmodelsel._polynomial.sample import discount_copies, make_sample
from skmodelsel._polynomial.standards import check_standards, readings_of
from skmodelsel._polynomial.summary import summarise
from skmodelsel._polynomial.weights import relative_variance
from skmodelsel._types import Array
from skmodelsel._validation import check_confidence, check_option


class PolynomialAICRegressor(RegressorMixin, Estimator):
    """Least-squares polynomial whose degree an information criterion chooses.

    Parameters
    ----------
    criterion : {"auto", "aicc", "aic", "bic"}, default="auto"
        "auto" guards against AICc's two failures: on a handful of points, and between
        unevenly spaced ones. The others are the textbook's.
    min_degree : int, default=0
        The lowest degree to consider.
    max_degree : int, default=10
        The highest. Degrees that the data cannot identify, or that have more than
        2,000 terms, are left out.
    interactions : bool, default=True
        With several features, whether to include their products. If not, the model
        is a sum of one polynomial per feature.
    fit_intercept : bool, default=True
        If False, the curve passes through the origin.
    average : bool, default=False
        Average all degrees by their weights in ``results_``. Predictions and
        coefficients then describe the averaged polynomial.
    weight_type : {"precision", "absolute", "frequency"}, default="precision"
        Whether ``sample_weight`` holds inverse variances in any unit, known inverse
        variances in the unit of y, or counts of repeated rows.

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
        Covariance of the intercept and the coefficients, in that order, if the degree
        is taken as given.
    noise_variance_ : float
        ``RSS / (n - n_terms - 1)``, for an observation of average precision.
    lack_of_fit_ : named tuple or None
        The F ``statistic`` and ``pvalue`` of the curve's misses against the scatter of
        rows with equal x, or None if there are no such rows.
    results_ : dict of ndarray
        One row per candidate: ``degree``, ``rss``, ``log_likelihood``, ``aic``,
        ``aicc``, ``bic``, ``auto`` and ``weight``, the Akaike weight by ``criterion``.
    best_index_ : int
        The chosen row of ``results_``.
    x_range_ : ndarray of shape (2, n_columns)
        The least and the greatest value of each feature in ``fit``.
    x_kinds_ : list of {"numbers", "dates", "zoned dates", "durations"}
        What each column held. The attributes above count durations in seconds, and
        dates in seconds since 1970.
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
        criterion: str = "auto",
        *,
        min_degree: int = 0,
        max_degree: int = 10,
        interactions: bool = True,
        fit_intercept: bool = True,
        average: bool = False,
        weight_type: str = "precision",
    ) -> None:
        self.criterion = criterion
        self.min_degree = min_degree
        self.max_degree = max_degree
        self.interactions = interactions
        self.fit_intercept = fit_intercept
        self.average = average
        self.weight_type = weight_type

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit every candidate degree and choose among them.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            Training data: numbers in any units, dates or durations.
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
            check_index(X, y=y, sample_weight=sample_weight)
            X, kinds = in_seconds(unmasked(X, "X"))
            X = validate_data(
                self, without_categories(X), dtype=[np.float64, np.float32]
            )
            y = read_response(X, y)
            self.x_kinds_ = kinds or [NUMBERS] * X.shape[1]
            sample = make_sample(
                X, y, sample_weight, self.weight_type, self.fit_intercept
            )
            replicates, n_rows = find_replicates(sample), sample.n
            if (
                is_auto := self.criterion == "auto"
                and self.min_degree < self.max_degree
            ):
                sample = discount_copies(sample, self.weight_type == "frequency")
                sample = discount_repeats(sample, replicates)
            found = fit_degrees(
                sample,
                replicates if is_auto else None,
                self.criterion,
                int(self.min_degree),
                int(self.max_degree),
                self.interactions,
            )
            if self.average and self.criterion != "auto":  # the textbook's mixture
                found = found._replace(doubt=found.results["weight"])
            curve = make_curve(found, sample, self.average)
        self.results_, self.best_index_ = found.results, found.best
        self.degree_ = int(found.results["degree"][found.best])
        self.intercept_, self.coef_ = float(curve.raw_coef[0]), curve.raw_coef[1:]
        self.powers_, self.covariance_ = curve.powers[1:], curve.raw_covariance
        _, self.noise_variance_, self._residual_dof, _ = curve.classical
        self._given_degree = (*curve.given_degree,)
        rank = found.ranks[found.best]
        self.lack_of_fit_ = replicates and replicates.lack_of_fit(
            found.fits.rss[rank], rank, n_rows
        )
        self._readings = readings_of(sample, self.weight_type == "frequency")
        self.x_range_ = sample.x_range
        self._basis, self._coef = curve.basis, curve.coef
        self._spread, self._typical_variance, self._dof, self._shared = curve.overall
        self._typical_weight, self._noise_profile = sample.user_weight, sample.noise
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
            return self._mean(X), np.sqrt(self._variance(X) + self._noise(X, None))
        return self._mean(X)

    def predict_interval(
        self,
        X: Any,
        confidence: float = 0.95,
        kind: str = "prediction",
        sample_weight: Any = None,
    ) -> Array:
        """Return Student's t intervals, for new observations or for the curve.

        They include the doubt about the degree, unless that was fixed.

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
            ``fit``; by default, those of the training rows nearby.

        Returns
        -------
        ndarray of shape (n_samples, 2)
            Lower and upper bounds.
        """
        check_option(kind, "kind", ("prediction", "mean"))
        check_confidence(confidence)
        X = self._check_new(X)
        variance = self._variance(X)
        if kind == "prediction":
            variance += self._noise(X, sample_weight)
        mean, margin = self._mean(X), self._quantile(confidence) * np.sqrt(variance)
        return np.column_stack([mean - margin, mean + margin])

    def inverse_predict(
        self, y: Any, return_std: bool = False, sample_weight: Any = None
    ) -> Array | tuple[Array, Array]:
        """Read x from new measurements of y, as on a calibration curve.

        Needs one feature. Past the fitted range of x, the curve continues for half of
        that range, or until it turns. Measurements with no single answer give NaN,
        and one warning.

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
            Where the curve equals y; dates or durations if it was fitted on those.
        std : ndarray of shape (n_samples,)
            Only if ``return_std``.
        """
        x, slope = self._invert("inverse_predict", y)
        [kind] = self.x_kinds_ or [NUMBERS]
        if not return_std:
            return from_seconds(x, kind)
        with np.errstate(divide="ignore", invalid="ignore"):  # at a turning point
            std = self._deviation(x, sample_weight) / np.abs(slope)
        std_kind = NUMBERS if kind == NUMBERS else DURATIONS
        return from_seconds(x, kind), from_seconds(std, std_kind)

    def inverse_interval(
        self, y: Any, *, confidence: float = 0.95, n_readings: int = 1
    ) -> Array:
        """Return an interval for the x of each sample, about ``inverse_predict``.

        Parameters
        ----------
        y : float or array-like of shape (n_samples,)
            Each sample's measurement, or the mean of its readings.
        confidence : float, default=0.95
            The nominal coverage.
        n_readings : int, default=1
            How many readings each y is the mean of.

        Returns
        -------
        ndarray of shape (n_samples, 2)
            Lower and upper bounds: Student's t times the standard error on each side.
        """
        check_confidence(confidence)
        x, slope = self._invert("inverse_interval", y)
        deviation = self._deviation(x, None, n_readings)
        with np.errstate(divide="ignore", invalid="ignore"):
            margin = self._quantile(confidence) * deviation / np.abs(slope)
        [kind] = self.x_kinds_ or [NUMBERS]
        return np.column_stack(
            [from_seconds(x + side * margin, kind) for side in (-1, 1)]
        )

    def detection_limits(
        self, *, alpha: float = 0.05, n_readings: int = 1
    ) -> DetectionLimits:
        """Return the limits of ISO 11843 and DIN 32645, from the prediction band.

        As those standards do, they take the chosen degree as given.

        Parameters
        ----------
        alpha : float, default=0.05
            The rate of false detections, and of misses at the detection limit.
        n_readings : int, default=1
            How many readings a result is the mean of.

        Returns
        -------
        named tuple
            Values of x. A blank is read as above ``decision`` at the rate alpha, and a
            sample at ``detection`` as below it at that rate. At ``quantification``, x
            is three times the half-width of its two-sided interval.
        """
        self._check_one_feature("detection_limits")
        if not (isinstance(alpha, Real) and 0 < float(alpha) < 0.5):
            raise ValueError(f"alpha must lie between 0 and 0.5; got {alpha!r}.")
        model = copy(self)
        model._spread, model._typical_variance, model._dof, model._shared = (
            self._given_degree
        )
        deviation = partial(model._deviation, sample_weight=None, n_readings=n_readings)
        return find_limits(
            self.to_polynomial(), deviation, min(model._dof, 1e300), alpha
        )

    def summary(self) -> str:
        """Report the equation, each coefficient's error and p-value, and all degrees.

        With one feature, it also reads each standard back, and names any outlier.

        Returns
        -------
        str
            Plain text, for ``print``.
        """
        check_is_fitted(self, "coef_")
        checks = (
            check_standards(self, self._terms, self._readings) if self._readings else []
        )
        return summarise(self, self._residual_dof, np.abs(self._coef[1:]).sum(), checks)

    def to_polynomial(self) -> Polynomial:
        """Return a one-feature curve as a NumPy polynomial, for derivatives and roots.

        Returns
        -------
        numpy.polynomial.Polynomial
            Its domain is the fitted range, so it takes x in the input's units.
        """
        self._check_one_feature("to_polynomial")
        domain = self._domain()
        _, _, nodes, scales = self._basis
        curve = Polynomial(self._coef[-1:], domain)
        x = Polynomial.identity(domain)
        for term in range(len(self._coef) - 1, 0, -1):  # Horner's rule, Newton's form
            curve = curve * (x - nodes[term]) * scales[term] + self._coef[term - 1]
        return curve

    def _added_attributes(self, state: dict[str, Any]) -> dict[str, Any]:
        variance = state.get("_typical_variance", state.get("noise_variance_"))
        return {
            "_given_degree": (state.get("_spread"), variance, state.get("_dof"), 0.0),
            "x_kinds_": None,  # so dates are read in the unit they come in, as then
            "_noise_profile": None,
            "lack_of_fit_": None,
            "_readings": (),
            "_shared": 0.0,
            "_residual_dof": state.get("_dof"),
            "_typical_variance": variance,
        }

    def _check_parameters(self) -> None:
        check_option(self.criterion, "criterion", ("auto", "aicc", "aic", "bic"))
        check_option(
            self.weight_type, "weight_type", ("precision", "absolute", "frequency")
        )
        for name in ("interactions", "fit_intercept", "average"):
            check_scalar(getattr(self, name), name, (bool, np.bool_))
        check_scalar(self.min_degree, "min_degree", Integral, min_val=0)
        least = int(not self.fit_intercept)
        check_scalar(self.max_degree, "max_degree", Integral, min_val=least)
        if self.min_degree > self.max_degree:
            raise ValueError(
                f"min_degree={self.min_degree} is above max_degree={self.max_degree};"
                " raise max_degree."
            )

    def _check_one_feature(self, method: str) -> None:
        check_is_fitted(self, "coef_")
        if self.n_features_in_ != 1:
            raise ValueError(
                f"{method} needs one feature, but the model has {self.n_features_in_}."
            )

    def _check_new(self, X: Any) -> Array:
        check_is_fitted(self, "coef_")
        X, kinds = in_seconds(unmasked(X, "X")) if self.x_kinds_ else (X, [])
        checked: Array = validate_data(self, X, dtype=np.float64, reset=False)
        for found, fitted in zip(
            kinds or repeat(NUMBERS), self.x_kinds_ or [], strict=False
        ):
            if found != fitted:
                raise ValueError(
                    f"X holds {found} where the model was fitted on {fitted}. Convert"
                    f" that column to {fitted}."
                )
        return checked

    def _domain(self) -> Array:
        """Return the range over which a one-feature curve is known, never empty."""
        low, high = self.x_range_[:, 0]
        if not self.fit_intercept:
            low, high = min(low, 0), max(high, 0)
        return np.array([low, high if low < high else low + abs(low) + 1])

    def _invert(self, method: str, y: Any) -> tuple[Array, Array]:
        self._check_one_feature(method)
        readings = np.atleast_1d(numeric(y, "y"))
        targets = check_array(
            readings, dtype=np.float64, ensure_2d=False, input_name="y"
        )
        if targets.ndim > 1:
            targets = column_or_1d(targets)
        return invert(
            lambda x: self._mean(x[:, None]), len(self.coef_), self._domain(), targets
        )

    def _terms(self, x: Array) -> Array:
        """Return the chosen degree's functions at some x, as rows."""
        basis = first_terms(self._basis, self.degree_ + 1)
        blocks = [each.copy() for _, each in basis_blocks(basis, kernel_input(x[None]))]
        return np.hstack(blocks)[int(not self.fit_intercept and self.degree_ > 0) :]

    def _quantile(self, confidence: float) -> float:
        return float(stdtrit(min(self._dof, 1e300), (1 + confidence) / 2))

    def _deviation(self, x: Array, sample_weight: Any, n_readings: int = 1) -> Array:
        """Return the standard deviation of new results about a one-feature curve."""
        check_scalar(n_readings, "n_readings", Integral, min_val=1)
        noise = self._noise(x[:, None], sample_weight) * self._left_of_noise(n_readings)
        return np.asarray(np.sqrt(self._variance(x[:, None]) + noise))

    def _left_of_noise(self, n_readings: Any) -> Any:
        """Return the share of a reading's variance that the mean of several has."""
        return self._shared + (1 - self._shared) / n_readings

    def _mean(self, X: Array) -> Array:
        mean, basis = np.empty(len(X)), first_terms(self._basis, len(self._coef))
        for rows, block in basis_blocks(basis, kernel_input(X.T)):
            np.matmul(self._coef, block, out=mean[rows])
        return mean

    def _variance(self, X: Array) -> Array:
        if not self._dof:
            raise ValueError(
                f"Degree {self.degree_} uses up all the points, so no residual degrees"
                " of freedom are left to estimate the noise. Add points, lower the"
                " degree, or give known errors with weight_type='absolute'."
            )
        variance = np.empty(len(X))
        basis = first_terms(self._basis, self._spread.shape[1])
        for rows, block in basis_blocks(basis, kernel_input(X.T)):
            parts = self._spread @ block
            variance[rows] = np.einsum("ij,ij->j", parts, parts)
        return variance

    def _noise(self, X: Array, sample_weight: Any) -> Array | float:
        if sample_weight is None:
            return self._typical_variance * relative_variance(self._noise_profile, X.T)
        weights = check_weights(sample_weight, len(X))
        if not weights.all():
            raise ValueError("The sample_weight of a new observation must be positive.")
        if self._noise_profile is None:  # so weights count readings
            return np.asarray(
                self._typical_variance
                * self._left_of_noise(weights / self._typical_weight)
            )
        return self._typical_variance * (self._typical_weight / weights)
