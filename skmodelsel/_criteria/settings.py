"""The parameters that criteria read, with their checks."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

from skmodelsel._criteria.bounds import SizeBounds
from skmodelsel._criteria.scoring import check_model
from skmodelsel._validation import check_real


@dataclass(frozen=True, kw_only=True)
class Settings:
    """See `LassoPathSelector` for their meaning."""

    # Whether the path's own model will predict, and so is the one for MIN to measure.
    predicts: bool
    min_features: int
    max_features: int | None
    size_penalty: float | Callable[[int], float]
    estimator: Any
    scoring: Any
    refit_path: bool
    early_stopping: bool
    # Only some estimators have these.
    n_neighbors: int = 5
    noise_variance: float | None = None

    def __post_init__(self) -> None:
        for name in ("refit_path", "early_stopping"):
            check_scalar(getattr(self, name), name, (bool, np.bool_))
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=1)
        if self.max_features is not None:
            check_scalar(self.max_features, "max_features", Integral, min_val=1)
        check_scalar(
            self.min_features,
            "min_features",
            Integral,
            min_val=0,
            max_val=self.max_features,
        )
        check_model(self.estimator, self.scoring)
        if not callable(self.size_penalty):
            check_real(self.size_penalty, "size_penalty")
        if self.noise_variance is not None:
            check_real(self.noise_variance, "noise_variance", positive=True)

    @property
    def bounds(self) -> SizeBounds:
        """The sizes that a chosen model may have."""
        return SizeBounds(int(self.min_features), float(self.max_features or np.inf))
