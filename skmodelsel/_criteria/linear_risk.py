"""The risk of a plain ridge or discriminant analysis, from one Gram matrix per fold.

It equals that of refitting the estimator, whose checks cost far more than its fit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from scipy.linalg.lapack import dposv
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge, RidgeClassifier

from skmodelsel._criteria.estimator_risk import EstimatorRisk
from skmodelsel._data.design import dense_part
from skmodelsel._data.folds import Fold
from skmodelsel._paths.interface import Path
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array

# A column whose squared pivot is below this share of its length is nearly dependent.
# There scikit-learn's own rules decide, so the estimator itself is fitted.
LEAST_PIVOT = 1e-5


def has_closed_form(estimator: Any) -> bool:
    """Whether this is one of the three models, with no setting changed but `alpha`."""
    kind = type(estimator)
    if kind not in (Ridge, RidgeClassifier, LinearDiscriminantAnalysis):
        return False
    alpha = getattr(estimator, "alpha", 1.0)
    plain = kind() if kind is LinearDiscriminantAnalysis else kind(alpha)
    return (
        isinstance(alpha, Real) and float(alpha) > 0 and repr(estimator) == repr(plain)
    )


@dataclass(frozen=True)
class LinearRisk(EstimatorRisk):
    """One minus the estimator's own score, without weights."""

    def tasks(
        self, fold: Fold, path: Path, positions: Array, supports: tuple[Array, Array]
    ) -> list[Callable[[], Array]]:
        """Return one task for all the supports."""
        return [partial(self._solve_each, fold, *supports)]

    def _solve_each(self, fold: Fold, features: Array, masks: Array) -> Array:
        columns = dense_part(self.data.X, None, features)
        labels = self.data.target.labels
        columns -= columns[fold.train].mean(axis=0)
        known, unseen, y = columns[fold.train], columns[fold.test], labels[fold.test]
        is_ridge = hasattr(self.estimator, "alpha")
        is_regression = type(self.estimator) is Ridge
        classes, codes = np.unique(labels[fold.train], return_inverse=True)
        if is_regression:
            targets = labels[fold.train, None].astype(np.float64)
        else:
            targets = np.eye(len(classes))[codes]
        offsets, products = targets.mean(axis=0), known.T @ targets
        if is_ridge:
            gram = known.T @ known + self.estimator.alpha * np.eye(len(features))
        else:  # the class means, and the covariance within classes
            products /= targets.sum(axis=0)
            known -= products.T[codes]
            gram = known.T @ known / max(len(known) - len(classes), 1)
            offsets = np.log(offsets)

        risk = np.empty(len(masks))
        can_score = len(np.unique(y)) > 1 or not is_regression
        for index, mask in enumerate(masks):
            stop_if_abandoned()
            system, failed = gram[mask][:, mask], True
            if mask.any() and can_score and len(classes) > 1:
                factor, coef, failed = dposv(system, products[mask])
            if (
                failed
                or (factor.diagonal() ** 2 < LEAST_PIVOT * system.diagonal()).any()
            ):
                [risk[index]] = self._risk(fold, features, mask[None], first=0)
                continue
            scores = unseen[:, mask] @ coef + offsets
            if not is_ridge:
                scores -= np.sum(products[mask] * coef, axis=0) / 2
            if is_regression:
                risk[index] = np.mean((y - scores[:, 0]) ** 2) / np.var(y)
            else:
                risk[index] = np.mean(classes[scores.argmax(axis=1)] != y)
        return risk
