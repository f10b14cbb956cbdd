"""The layer-by-layer sum, written once for every arithmetic.

It only adds, multiplies and divides positive numbers, all of which start as exponentials of weights. So it
serves sympy expressions, leading terms, mpmath numbers, balls and floats with counted roundings alike.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import add, matmul, mul
from typing import Any

import numpy as np

from symdbm.cube.states import Array, Cube
from symdbm.model.layers import Layers
from symdbm.work import track

Numbers = Any
"""An array of positive numbers in some arithmetic."""

TABLE = 2**20
"""The most entries that one operand of a matrix product may have."""
UNITS = 256
"""How many units of the far layer are summed out at once."""


def group_size(q: int) -> int:
    """How many units share one matrix product: as many as have 16 states."""
    return {2: 4, 3: 2, 4: 2}.get(q, 1)


@dataclass(frozen=True)
class Arithmetic:
    exp: Callable[[Array], Numbers]
    """Takes an array of a network's entries, or of sums of them, to the array of their exponentials."""
    matmul: Callable[[Numbers, Numbers], Numbers] = matmul

    def products(self, factors: Numbers, scale: Numbers = None) -> Numbers:
        """From factors[i, c, y], the table [x, y] of Π_i factors[i, x_i, y], times `scale`[y]."""
        n, _, columns = factors.shape
        if n == 0:
            return self.exp(np.zeros((1, columns), dtype=int)) if scale is None else scale[None]
        if n == 1:
            return factors[0] if scale is None else factors[0] * scale
        first, rest = self.products(factors[: n // 2], scale), self.products(factors[n // 2 :])
        return (first[:, None] * rest[None, :]).reshape(first.shape[0] * rest.shape[0], columns)


class Coupling:
    """exp(x·W·y + b·x) between a layer x and its neighbour y, held as two factors that split y into halves.

    `first[i, c, y₁] · second[i, c, y₂]` is the weight of x_i = c given y.
    """

    def __init__(self, W: Array, b: Array, q: int, arithmetic: Arithmetic) -> None:
        self.x, self.y = (Cube(rows // (q - 1), q) for rows in W.shape)
        self.matmul, self.products = arithmetic.matmul, arithmetic.products
        half, rows = self.y.n // 2, self.x.n * q
        weights = arithmetic.exp(self.y.by_value(self.x.by_value(W).reshape(rows, W.shape[1]).T))
        bias = arithmetic.exp(self.x.by_value(b).ravel())
        self.first = self.products(weights[:half], bias).T.reshape(self.x.n, q, q**half)
        self.second = self.products(weights[half:]).T.reshape(self.x.n, q, q ** (self.y.n - half))

    def total(self, units: Any = slice(None)) -> Numbers:
        """Σ over these units of x, for each y. Each small group of units is one matrix product."""
        first, second = self.first[units], self.second[units]
        group = max(1, min(self.y.n // 2 - 1, group_size(self.x.q)))
        groups = [slice(start, start + group) for start in range(0, max(first.shape[0], 1), group)]
        sums = (self.matmul(self.products(first[g]).T, self.products(second[g])) for g in groups)
        return reduce(mul, sums).reshape(self.y.size)

    def mix(self, message: Numbers) -> Numbers:
        """Σ_y message[y]·exp(x·W·y + b·x), for each x. With x split too, that is a matrix product."""
        half, (firsts, seconds) = self.x.n // 2, (self.first.shape[2], self.second.shape[2])
        step = max(1, TABLE // (seconds * self.x.q ** (self.x.n - half)))

        def part(start: int) -> Numbers:
            factors = self.first[:, :, start : start + step, None] * self.second[:, :, None, :]
            weights = message[start * seconds : (start + step) * seconds]
            factors = factors.reshape(self.x.n, self.x.q, weights.shape[0])
            return self.matmul(self.products(factors[:half], weights), self.products(factors[half:]).T)

        return reduce(add, map(part, range(0, firsts, step))).reshape(self.x.size)


def layer_weights(network: Layers, layer: int, arithmetic: Arithmetic) -> Numbers:
    """The unnormalised marginal of one layer, by state number. Its sum is Z (the top RBM's, for a DBN).

    It is the product of what comes from above and from below: Proposition 5 of Montúfar (2015).
    """
    cube, W, b = network.cube(layer), network.W, network.b
    if layer < network.depth:
        weights = _message(network, W[layer:], b[layer:], arithmetic)
    else:
        weights = bias_weights(cube, b[layer], arithmetic)
    if network.kind.directed and layer < network.depth:
        return weights  # the layers below are conditionals, which sum to 1
    low = network.directed_layers
    if layer > low:
        upward = tuple(matrix.T for matrix in W[low:layer][::-1])
        biases = (np.zeros_like(b[layer]), *b[low:layer][::-1])
        weights = weights * _message(network, upward, biases, arithmetic)
    return weights


def _message(network: Layers, W: tuple[Array, ...], b: tuple[Array, ...], arithmetic: Arithmetic) -> Numbers:
    """What a stack of layers sends to its first one, that layer's bias included."""
    q = network.levels
    message, step = bias_weights(Cube(len(b[-2]) // (q - 1), q), b[-2], arithmetic), UNITS * (q - 1)
    for rows in (slice(start, start + step) for start in range(0, len(b[-1]), step)):
        message = message * Coupling(W[-1].T[rows], b[-1][rows], q, arithmetic).total()
    for l in track(range(len(W) - 2, -1, -1), "Summing layers"):
        coupling = Coupling(W[l], b[l], q, arithmetic)
        message = coupling.mix(message / coupling.total() if network.kind.directed else message)
    return message


def bias_weights(cube: Cube, b: Array, arithmetic: Arithmetic) -> Numbers:
    return arithmetic.products(arithmetic.exp(cube.by_value(b)[:, :, None])).reshape(cube.size)
