"""Sample weights."""

from typing import Any

import numpy as np
from sklearn.utils import check_array

from skmodelsel._data.inputs import numeric
from skmodelsel._types import Array


def check_weights(sample_weight: Any, n_samples: int) -> Array:
    """Return one weight for each row, none of them negative and not all zero."""
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_samples, sample_weight)
    weights: Array = check_array(
        numeric(sample_weight, "sample_weight"),
        dtype=np.float64,
        ensure_2d=False,
        ensure_non_negative=True,
        input_name="sample_weight",
    )
    if weights.shape != (n_samples,):
        raise ValueError(
            f"sample_weight has shape {weights.shape}, but there are {n_samples} rows."
        )
    if not weights.any():
        raise ValueError(
            "Every sample_weight is zero; at least one weight must be non-zero."
        )
    return weights
