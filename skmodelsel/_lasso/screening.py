"""Kernels that keep the working set, and prove that no column outside it mattered."""

import numpy as np

from skmodelsel._jit import kernel, summing_kernel
from skmodelsel._types import Array


@kernel
def store_products(gram: Array, slots: Array, products: Array) -> None:
    """Write the newcomers' products into their rows and columns of the Gram matrix."""
    for index in range(len(slots)):
        slot = slots[index]
        for other in range(products.shape[1]):
            gram[slot, other] = products[index, other]
    for other in range(products.shape[1]):
        for index in range(len(slots)):
            gram[other, np.uint64(slots[index])] = products[index, other]


@summing_kernel
def bound_excess(
    residuals: Array,
    penalties: Array,
    checkpoints: Array,
    correlations: Array,
    norms: Array,
    positive: bool,
    worst: Array,
) -> None:
    """Raise `worst` to a bound on how far each column passed the penalty.

    `correlations` has one row per checkpoint. Where the residual strays from the line
    between two checkpoints by `bulge`, a correlation strays from its own line by at
    most ``bulge * norm`` (Cauchy-Schwarz).
    """
    for index in range(len(checkpoints) - 1):
        first, last = checkpoints[index], checkpoints[index + 1]
        width = penalties[first] - penalties[last]
        for knot in range(first + 1, last + 1):
            penalty = penalties[knot]
            fraction = (penalties[first] - penalty) / width
            squares = 0.0
            for row in range(residuals.shape[1]):
                start, stop = residuals[first, row], residuals[last, row]
                line = start + fraction * (stop - start)
                squares += (residuals[knot, row] - line) ** 2
            bulge = np.sqrt(squares)
            for column in range(len(norms)):
                start = correlations[index, column]
                stop = correlations[index + 1, column]
                line = start + fraction * (stop - start)
                bound = (line if positive else abs(line)) + bulge * norms[column]
                worst[column] = max(worst[column], bound - penalty)
