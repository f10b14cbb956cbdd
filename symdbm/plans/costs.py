"""What a sum should cost, from counts of operations. No clock is read, so every machine plans alike."""

import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from symdbm.cube.halfspaces import Affine
from symdbm.cube.scatter import scattered
from symdbm.cube.states import Array
from symdbm.model.architecture import Architecture
from symdbm.model.layers import Exact
from symdbm.verify.dense import Dense
from symdbm.verify.sparse import Sparse, Work

WIDEST = 2**20
"""The most states of a table that is light on memory."""
PER_SECOND = Work(points=5_000_000, balls=500_000)
"""What a sparse sum does in a second, on short numbers."""


class Operations(NamedTuple):
    """Those done one entry at a time, and the steps inside matrix products."""

    single: int
    inner: int


def layer_operations(network: Architecture, layer: int) -> Operations:
    """Of `layer_weights`, in any arithmetic."""
    q, low = network.levels, min(layer, network.directed_layers)
    single = inner = 0
    for l, sizes in list(enumerate(pairwise(network.sizes)))[low:]:
        near, far = sizes if l >= layer else sizes[::-1]
        single += 12 * near * far * q * q + 300
        # The far end of the stack is summed out unit by unit; any other layer has a table.
        if l == (network.depth - 1 if l >= layer else low):
            single += q**near * (far + 8)
            inner += q**near * 4 * far
        else:
            single += q**far * (3 * q * near + 4 * q ** (near - near // 2))
            inner += q ** (near + far)
        if network.depth > 1 and q**near > WIDEST:  # it is not sliced, so memory is what runs out
            single += 4000 * q**near
    return Operations(single, inner)


def dense_operations(dense: Dense) -> Operations:
    q, n = dense.network.levels, dense.network.sizes[dense.pivot]
    single, inner = layer_operations(dense.network, dense.pivot)
    for units, asked in dense.events:
        if dense.layer == dense.pivot:
            single += q ** (n if len(units) > 1 else n // 2) + 4 * len(asked)
        elif dense.is_direct(units):
            single += 20 * len(asked) * n * (q + len(units) // 8)
        else:
            single += q**n * (len(units) + 4) + 4 * len(asked) * len(units) * q ** (n // 2)
            inner += q**n * len(asked)
    return Operations(single, inner)


def dense_seconds(network: Exact, operations: Operations, arithmetic: str, bits: int) -> Fraction:
    """A rough time on one core."""
    (single, inner), weights = operations, sum(W.size for W in network.W)
    if arithmetic == "floats":
        nanoseconds = 3 * single + inner // 10 + 1000 * weights + 300_000 * network.depth
    elif arithmetic == "wide":
        nanoseconds = 8 * single + inner // 3 + 3000 * weights + 2_000_000 * network.depth
    else:
        nanoseconds = (single + inner // 6) * (1 + bits // 1000) * (100 + bits // 3)
        nanoseconds += 2000 * weights * slowdown(network, bits)
    return Fraction(nanoseconds, 10**9)


def free_energy_seconds(rbm: Architecture, layer: int) -> Fraction:
    """Of the plain float sum over one side's states that `sample` draws from."""
    return Fraction(4 * rbm.cube(layer).size * sum(rbm.sizes) * rbm.levels, 10**9)


def slowdown(network: Exact, bits: int) -> int:
    """Roughly how many exponentials of short numbers cost as much as one of this network's largest."""
    words = (bits + int(network.largest).bit_length() + network.denominator.bit_length()) // 700
    return 1 + words * math.isqrt(words)


def sparse_seconds(network: Exact, work: Work, bits: int) -> Fraction:
    return sum(map(Fraction, work, PER_SECOND), Fraction(0)) * slowdown(network, bits)


def sparse_budget(network: Exact, seconds: Fraction, bits: int) -> Work:
    return Work(*(int(seconds * rate / slowdown(network, bits)) for rate in PER_SECOND))


def looks_affordable(sparse: Sparse) -> bool:
    """Whether a few sampled states suggest that the attempt will keep to its budget."""
    network, budget = sparse.network, sparse.attempt.budget
    for layer in range(min(network.depth - 1, 3)):
        if _paths(sparse, layer) > min(budget.balls, sparse.attempt.held):
            return False
    hidden = sparse.top_activations()
    few = Affine(hidden.cube, hidden.table[:4], hidden.constant[:4])  # a mild RBM shows itself at once
    if _points(few, np.zeros_like(few.constant)) > budget.points:
        return False
    # In a large cube, nearly every point is a state of its own, which needs a ball.
    return _points(hidden, sparse.floor(hidden, sparse.attempt.top_flips)) <= (
        budget.balls if hidden.cube.size > 2**16 else budget.points
    )


def has_crowded_top(sparse: Sparse) -> bool:
    """Whether the top's units are on at a good share of all states, so that listing the rest costs little."""
    hidden = sparse.top_activations()
    few = Affine(hidden.cube, hidden.table[-32:], hidden.constant[-32:])
    return hidden.cube.size <= WIDEST and 8 * (few.at(scattered(few.cube, 32)) >= 0).sum() > 32 * len(
        few.constant
    )


def _points(functions: Affine, floor: Array) -> int:
    """Roughly how many points `at_least` would list."""
    cube, count = functions.cube, max(4, min(32, 2**14 // (len(floor) + 1)))
    hits = int((functions.at(scattered(cube, count)) >= floor).sum())
    corners = Counter((functions.shells()[:, 1:] >= floor[:, None]).sum(axis=1).tolist())
    return max(max(hits - 3, 0) * cube.size // count, sum(rows * 2**k for k, rows in corners.items()))


def _paths(sparse: Sparse, layer: int) -> int:
    """Roughly how many paths a layer has, from the number of units in doubt at a typical state."""
    below, above = sparse.network.cube(layer), sparse.network.cube(layer + 1)
    _, margins, _ = sparse.margins(
        layer, scattered(above, 9), np.zeros((below.n, below.q, below.q), dtype=int)
    )
    doubts = sorted((margins >= -min(sparse.cut, 3 * sparse.one)).sum(axis=(1, 2)).tolist())[4] - below.n
    return (2**doubts - 1) * min(above.size, 2**16)
