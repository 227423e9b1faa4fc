"""The unbalanced Haar transform and its inverse.

At each level every block has the same size, except that the last may be shorter.
Neighbours are paired from the left, and an odd last block is carried up unchanged.
Both directions return a checksum that is not finite if any input is not.
"""

import numpy as np

from skmodelsel._jit import kernel, summing_kernel
from skmodelsel._types import Array

ROOT_HALF = 0.5**0.5


@kernel
def analyse(signals: Array, n_levels: int, work: Array, out: Array) -> float:
    """Transform each row, from the finest level to the coarsest."""
    length = signals.shape[1]
    noise = max(1e-13, 2 * np.finfo(out.dtype).eps) / np.sqrt(length)
    checksum = size = 0.0
    for row in range(len(signals)):
        for level in range(n_levels):
            count, left, right = _blocks(length, level)
            coarse = out[row] if level == n_levels - 1 else work[level % 2]
            details = out[row, (count + 1) // 2 : count]
            if level == 0:
                size = _split(signals[row], count, left, right, coarse, details)
            else:
                _split(work[1 - level % 2], count, left, right, coarse, details)
        # The mean of a centred signal is rounding error, which a scaler would inflate.
        if length <= 1 << n_levels and abs(out[row, 0]) <= noise * size < np.inf:
            out[row, 0] = 0.0
        checksum += size
    return checksum


@kernel
def synthesise(coefficients: Array, n_levels: int, work: Array, out: Array) -> float:
    """Rebuild each row, from the coarsest level to the finest."""
    length = coefficients.shape[1]
    checksum = 0.0
    for row in range(len(coefficients)):
        for level in range(n_levels - 1, -1, -1):
            count, left, right = _blocks(length, level)
            fine = out[row] if level == 0 else work[level % 2]
            details = coefficients[row, (count + 1) // 2 : count]
            if level == n_levels - 1:
                checksum += _merge(coefficients[row], details, count, left, right, fine)
            else:
                checksum += _merge(
                    work[1 - level % 2], details, count, left, right, fine
                )
    return checksum


@kernel
def _blocks(length: int, level: int) -> tuple[int, float, float]:
    """Return the number of blocks at a level, and the weights of their last pair."""
    size = 1 << level
    count = (length + size - 1) >> level
    last = length - (count - 1) * size
    if count % 2 or last == size:
        return count, ROOT_HALF, ROOT_HALF
    return count, np.sqrt(size / (size + last)), np.sqrt(last / (size + last))


@summing_kernel
def _split(
    fine: Array, count: int, left: float, right: float, coarse: Array, details: Array
) -> float:
    """Turn blocks into weighted sums and differences; return their total size."""
    checksum, last = 0.0, count // 2 - 1
    for pair in range(last + 1):
        first, second = np.float64(fine[2 * pair]), np.float64(fine[2 * pair + 1])
        coarse[pair] = (first + second) * ROOT_HALF
        details[pair] = (first - second) * ROOT_HALF
        checksum += abs(first) + abs(second)
    if count % 2:
        coarse[last + 1] = fine[count - 1]
    elif left != right:
        coarse[last] = left * fine[count - 2] + right * fine[count - 1]
        details[last] = right * fine[count - 2] - left * fine[count - 1]
    total: float = checksum + abs(fine[count - 1])
    return total


@summing_kernel
def _merge(
    coarse: Array, details: Array, count: int, left: float, right: float, fine: Array
) -> float:
    """Undo `_split`."""
    checksum, last = 0.0, count // 2 - 1
    for pair in range(last + 1):
        mean, difference = np.float64(coarse[pair]), np.float64(details[pair])
        fine[2 * pair] = (mean + difference) * ROOT_HALF
        fine[2 * pair + 1] = (mean - difference) * ROOT_HALF
        checksum += mean + difference
    if count % 2:
        fine[count - 1] = coarse[last + 1]
    elif left != right:
        fine[count - 2] = left * coarse[last] + right * details[last]
        fine[count - 1] = right * coarse[last] - left * details[last]
    total: float = checksum + fine[count - 1]
    return total
