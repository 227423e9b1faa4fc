"""The outcome of a criterion: the candidates that it weighed, and the winner."""

from dataclasses import dataclass

import numpy as np

from skmodelsel._criteria.formulas import best_index
from skmodelsel._lasso.joint_path import JointPath
from skmodelsel._types import Array, Table


@dataclass
class Choice:
    """Candidates at `positions` on a path, with a criterion's own columns."""

    path: JointPath
    positions: Array
    scores: Table
    noise_variance: float | None = None
    selection_frequency: Array | None = None

    def __post_init__(self) -> None:
        alphas = self.path.alpha_at(self.positions)
        sizes = self.path.n_features[self.positions]
        self.results = {
            "n_features": sizes,
            "alpha": alphas,
            "l1_norm": self.path.l1_norm_at(alphas),
            **self.scores,
        }
        self.best = best_index(self.scores["criterion"], sizes)

    @property
    def features(self) -> Array:
        """The sorted indices of the winner's features."""
        return self.path.supports(self.positions[[self.best]])[0]


def no_candidate_error(
    path: JointPath, min_features: int, max_features: int | None
) -> ValueError:
    """Explain why no model on the path has a size within the bounds."""
    largest = int(np.max(path.n_features))
    if largest == 0:
        return ValueError(
            "No column of X is correlated with y, so the lasso selects nothing."
        )
    if largest < min_features:
        return ValueError(
            f"min_features={min_features}, but the largest model on the lasso path has "
            f"{largest} feature(s). Lower min_features."
        )
    return ValueError(
        f"No model on the lasso path has from min_features={min_features} to "
        f"max_features={max_features} features, since tied features enter together. "
        "Widen the range."
    )
