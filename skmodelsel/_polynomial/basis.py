"""A Newton basis on Leja points, which stays well conditioned for any spread of x.

Each basis function is an earlier one times ``(x - node) * scale``, where the node is
the data point at which the earlier one is largest. So every function is at most one
on the data, and near one at a point where all later ones vanish. Differences of
nearby numbers are exact, so offsets such as timestamps cost no digits.
"""

import math
from collections.abc import Iterator

import numpy as np

from skmodelsel._jit import kernel
from skmodelsel._polynomial.terms import Terms
from skmodelsel._types import Array
from skmodelsel._units import EPSILON

Basis = tuple[Array, Array, Array, Array]
"""Each function's parent, feature, node and scale. Plain, since it is pickled."""

SAME_POINT = 4 * EPSILON
VALUES_PER_BLOCK = 2**15


def leja_points(
    columns: Array, origin: Array, max_degree: int
) -> tuple[Array, Array, tuple[int, ...]]:
    """Return each feature's nodes and scales, and the top power that it identifies.

    Every function but the constant will vanish at `origin`.
    """
    nodes, scales = np.zeros((2, len(columns), max_degree + 1))
    max_powers = np.zeros(len(columns), dtype=np.int64)
    values = np.empty(columns.shape[1])
    _choose_nodes(columns, origin, values, nodes, scales, max_powers)
    return nodes, scales, tuple(max_powers.tolist())


def make_basis(terms: Terms, nodes: Array, scales: Array) -> Basis:
    """Return one basis function per term, with that term as its highest."""
    power = terms.powers[np.arange(len(terms.feature)), terms.feature]
    return (
        terms.parent,
        terms.feature,
        nodes[terms.feature, power],
        scales[terms.feature, power],
    )


def first_terms(basis: Basis, n_terms: int) -> Basis:
    """Return the basis of a lower degree."""
    parent, feature, node, scale = basis
    return parent[:n_terms], feature[:n_terms], node[:n_terms], scale[:n_terms]


def basis_blocks(
    basis: Basis, columns: Array, spare_rows: int = 0
) -> Iterator[tuple[slice, Array]]:
    """Yield runs of samples with the basis there, one function per row, in cache."""
    height, n_samples = len(basis[0]) + spare_rows, columns.shape[1]
    step = max(VALUES_PER_BLOCK // height, 512)
    memory = np.empty(height * min(step, n_samples))
    for start in range(0, n_samples, step):
        stop = min(start + step, n_samples)
        block = memory[: height * (stop - start)].reshape(height, -1)
        _evaluate(basis, columns, start, block)
        yield slice(start, stop), block


@kernel
def _choose_nodes(
    columns: Array,
    origin: Array,
    values: Array,
    nodes: Array,
    scales: Array,
    max_powers: Array,
) -> None:
    for feature in range(len(columns)):
        x = columns[feature]
        node, scale = origin[feature], 1.0
        for row in range(len(x)):
            values[row] = 1.0
        for power in range(1, nodes.shape[1]):
            for row in range(len(x)):
                distance = abs(x[row] - node)
                is_distinct = distance > SAME_POINT * abs(node)
                values[row] = values[row] * scale * distance if is_distinct else 0.0
            peak, height = 0, 1e-300
            for row in range(len(x)):
                if values[row] > height:
                    peak, height = row, values[row]
            if height == 1e-300:  # every distinct value is a node already
                break
            scale = math.ldexp(1.0, -math.frexp(height)[1])  # a power of two is exact
            nodes[feature, power], scales[feature, power] = node, scale
            max_powers[feature], node = power, x[peak]


@kernel
def _evaluate(basis: Basis, columns: Array, start: int, out: Array) -> None:
    parent, feature, node, scale = basis
    for row in range(out.shape[1]):
        out[0, row] = 1.0
    for term in range(1, len(parent)):
        x = columns[feature[term], start:]
        earlier = out[parent[term]]
        values = out[term]
        shift, factor = node[term], scale[term]
        for row in range(len(values)):
            values[row] = earlier[row] * (x[row] - shift) * factor
