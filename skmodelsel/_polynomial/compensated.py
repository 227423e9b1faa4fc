"""The steps that need twice float64's digits: refinement, and raw powers.

A *pair* ``(high, low)`` stands for the exact sum of two floats (Dekker, 1971).
"""

from fractions import Fraction
from typing import Any

import numpy as np
from numba import float64
from numba.extending import intrinsic, overload

from skmodelsel._jit import kernel
from skmodelsel._polynomial.basis import Basis
from skmodelsel._types import Array

Pair = tuple[float, float]
LANES = 256


def _fma(a: float, b: float, c: float) -> float:
    """Return ``a * b + c`` with a single rounding."""
    rough = a * b + c
    if not np.isfinite(rough):
        return rough
    return float(Fraction(a) * Fraction(b) + Fraction(c))


def _emit_fma(typing_context: Any, a: Any, b: Any, c: Any) -> Any:
    return float64(a, b, c), lambda _, builder, signature, args: builder.fma(*args)


# Compiled, it is one instruction.
_instruction: Any = intrinsic(_emit_fma)
overload(_fma)(lambda a, b, c: lambda a, b, c: _instruction(a, b, c))


@kernel
def _exact_sum(a: float, b: float) -> Pair:
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@kernel
def _plus(a: Pair, b: Pair) -> Pair:
    high, low = _exact_sum(a[0], b[0])
    return high, low + (a[1] + b[1])


@kernel
def _times(a: Pair, b: Pair) -> Pair:
    high = a[0] * b[0]
    return high, _fma(a[0], b[1], _fma(a[1], b[0], _fma(a[0], b[0], -high)))


def exact_gradient(
    basis: Basis, coef: Array, columns: Array, y: Array, weights: Array
) -> Array:
    """Return ``B.T @ (weights * (y - B @ coef))``, rounded only at the end.

    Empty `weights` stand for ones.
    """
    lanes = min(LANES, len(y))
    values, sums = np.zeros((2, 2, len(coef), lanes))
    gradient = np.empty(len(coef))
    _gradient(
        basis, coef, columns, y, weights, values, sums, np.empty((2, lanes)), gradient
    )
    return gradient


@kernel
def _gradient(
    basis: Basis,
    coef: Array,
    columns: Array,
    y: Array,
    weights: Array,
    values: Array,
    sums: Array,
    residual: Array,
    gradient: Array,
) -> None:
    # Axis 0 of the work arrays is the pair. Rows go in lanes, so the loops vectorise.
    parent, feature, node, scale = basis
    high, low, n_lanes = residual[0], residual[1], residual.shape[1]
    for start in range(0, len(y), n_lanes):
        targets = y[start : start + n_lanes]
        count = len(targets)
        for lane in range(count):
            values[0, 0, lane] = 1.0
            high[lane], low[lane] = _exact_sum(targets[lane], -coef[0])
        for term in range(1, len(coef)):
            x, earlier = columns[feature[term], start:], parent[term]
            shift, factor, weight = node[term], scale[term], -coef[term]
            for lane in range(count):
                value = values[0, earlier, lane], values[1, earlier, lane]
                value = _times(value, _exact_sum(x[lane], -shift))
                values[0, term, lane] = factor * value[0]
                values[1, term, lane] = factor * value[1]
            for lane in range(count):
                part = _times(
                    (values[0, term, lane], values[1, term, lane]), (weight, 0.0)
                )
                high[lane], low[lane] = _plus((high[lane], low[lane]), part)
        for lane, weight in enumerate(weights[start : start + n_lanes]):
            high[lane], low[lane] = _times((high[lane], low[lane]), (weight, 0.0))
        for lane in range(count):  # after cancellation, the low part may be the larger
            high[lane], low[lane] = _exact_sum(high[lane], low[lane])
        for term in range(len(coef)):
            for lane in range(count):
                value = values[0, term, lane], values[1, term, lane]
                part = _times(value, (high[lane], low[lane]))
                total = _plus((sums[0, term, lane], sums[1, term, lane]), part)
                sums[0, term, lane], sums[1, term, lane] = total
    for term in range(len(coef)):
        total = 0.0, 0.0
        for lane in range(n_lanes):
            total = _plus(total, (sums[0, term, lane], sums[1, term, lane]))
        gradient[term] = total[0] + total[1]


def to_raw_powers(
    basis: Basis, times: Array, coef: Array, correction: Array
) -> tuple[Array, Array]:
    """Return ``coef + correction`` in raw powers, and each basis function in them."""
    expansion, raw = np.zeros((2, len(coef), len(coef))), np.zeros((2, len(coef)))
    _expand(basis, times, coef, correction, expansion, raw)
    return raw[0] + raw[1], expansion[0] + expansion[1]


@kernel
def _expand(
    basis: Basis,
    times: Array,
    coef: Array,
    correction: Array,
    expansion: Array,
    raw: Array,
) -> None:
    parent, feature, node, scale = basis
    high, low = expansion[0], expansion[1]
    high[0, 0] = 1.0
    for term in range(1, len(coef)):
        earlier = parent[term]
        for power in range(earlier + 1):
            value = (
                scale[term] * high[earlier, power],
                scale[term] * low[earlier, power],
            )
            if value[0] != 0.0 or value[1] != 0.0:
                # (x - node) * value: one part rises a power, and the other stays.
                high[term, times[power, feature[term]]] = value[0]
                low[term, times[power, feature[term]]] = value[1]
                part = _times(value, (-node[term], 0.0))
                high[term, power], low[term, power] = _plus(
                    (high[term, power], low[term, power]), part
                )
    for term in range(len(coef)):
        weight = _exact_sum(coef[term], correction[term])
        for power in range(term + 1):
            part = _times(weight, (high[term, power], low[term, power]))
            raw[0, power], raw[1, power] = _plus((raw[0, power], raw[1, power]), part)
