"""The risk of a plain ridge, from one Gram matrix per fold.

It equals that of refitting the estimator, whose checks cost far more than its fit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from scipy.linalg.lapack import dposv
from sklearn.linear_model import Ridge, RidgeClassifier

from skmodelsel._criteria.estimator_risk import EstimatorRisk
from skmodelsel._data.design import dense_part
from skmodelsel._data.folds import Fold
from skmodelsel._data.wild import both_ways
from skmodelsel._paths.interface import Path
from skmodelsel._tasks import stop_if_abandoned
from skmodelsel._types import Array

# A column whose squared pivot is below this share of its length is nearly dependent.
# There scikit-learn's own rules decide, so the estimator itself is fitted.
LEAST_PIVOT = 1e-5


def is_plain_ridge(estimator: Any) -> bool:
    """Whether this is one of the two ridges, with no setting changed but `alpha`."""
    if (kind := type(estimator)) not in (Ridge, RidgeClassifier):
        return False
    alpha = estimator.alpha
    is_positive = isinstance(alpha, Real) and float(alpha) > 0
    return is_positive and estimator.get_params() == kind(alpha).get_params()


@dataclass(frozen=True)
class RidgeRisk(EstimatorRisk):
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
        known, y = columns[fold.train], labels[fold.test]
        versions = np.array(both_ways(columns[fold.test], known))
        is_regression = type(self.estimator) is Ridge
        classes, codes = np.unique(labels[fold.train], return_inverse=True)
        if is_regression:
            targets = labels[fold.train, None].astype(np.float64)
        else:
            targets = np.eye(len(classes))[codes]
        offsets, products = targets.mean(axis=0), known.T @ targets
        gram = known.T @ known + self.estimator.alpha * np.eye(len(features))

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
            scores = versions[:, :, mask] @ coef + offsets
            if is_regression:
                losses = (y - scores[:, :, 0]) ** 2 / np.var(y)
            else:
                losses = classes[scores.argmax(axis=2)] != y
            risk[index] = losses.mean(axis=1).min()
        return risk
