"""What every estimator does around its own work: fail cleanly, and load old pickles."""

from collections.abc import Iterator
from contextlib import contextmanager
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator


class Estimator(BaseEstimator):
    """Base of all estimators in the package."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Give a pickle from an earlier release whatever has been added since."""
        parameters = signature(type(self)).parameters.values()
        defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
        added = self._added_attributes(state) if "n_features_in_" in state else {}
        super().__setstate__(defaults | added | state)

    def _added_attributes(self, state: dict[str, Any]) -> dict[str, Any]:
        """Return values for fitted attributes that an earlier release did not store."""
        return {}


@contextmanager
def fitting(estimator: BaseEstimator) -> Iterator[None]:
    """Wrap a fit, so that one that fails or is interrupted changes nothing."""
    before = vars(estimator).copy()
    try:
        with np.errstate(under="ignore"):  # negligible terms are meant to vanish
            yield
    except BaseException:
        estimator.__dict__ = before
        raise
