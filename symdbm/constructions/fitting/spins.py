"""Networks in floats, as the fit holds them.

Units are ±1 spins, or for q values the corners of a simplex about 0, which keeps the steps well conditioned.
A layer's state x gets a leading 1, so one matrix holds both biases and the weights of a pair of layers: their
exponent is (1, x)·matrix·(1, y).
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from symdbm.cube.states import Array, Cube
from symdbm.model.architecture import Architecture
from symdbm.network import Network

Weights = list[Array]
"""One matrix for each pair of layers, from the visible one up."""


@cache
def corners(q: int) -> Array:
    """A row for each value of a unit. Each column has mean 0 and mean square 1."""
    table = np.diag(np.arange(1.0, q), -1)[:, :-1] - np.triu(np.ones((q, q - 1)))
    return table / np.sqrt((table**2).mean(axis=0))


def spins(cube: Cube, states: Sequence[int] | Array) -> Array:
    """A row (1, x) for each state."""
    rows = corners(cube.q)[cube.table(states)].reshape(len(states), cube.n * (cube.q - 1))
    return np.hstack([np.ones((len(states), 1)), rows])


@lru_cache(16)
def all_spins(cube: Cube) -> Array:
    return spins(cube, range(cube.size))


def summed_out(fields: Array, q: int) -> tuple[Array, Array]:
    """For each row f, ln Σ_y exp(f·(1, y)) over a whole layer y, and the mean of (1, y)."""
    if q == 2:
        means = np.tanh(fields)
        # ln 2cosh f = |f| + ln 2 − ln(1 + |tanh f|)
        logs = np.abs(fields) - np.log(0.5 + 0.5 * np.abs(means))
        logs[:, 0], means[:, 0] = fields[:, 0], 1
        return logs @ np.ones(fields.shape[1]), means
    # The values are the first axis, along which NumPy reduces fastest.
    logs, shares = normalised(corners(q) @ fields[:, 1:].reshape(-1, q - 1).T, axis=0)
    means = np.ones_like(fields)
    means[:, 1:] = (shares.T @ corners(q)).reshape(len(fields), -1)
    return fields[:, 0] + logs.reshape(len(fields), -1).sum(axis=1), means


def normalised(logits: Array, axis: int = -1) -> tuple[Array, Array]:
    """ln Σ exp along an axis, and each term's share of the sum."""
    top = logits.max(axis=axis, keepdims=True)
    shares = logits - top
    np.exp(np.maximum(shares, -300, out=shares), out=shares)  # numbers near underflow are slow
    total = shares.sum(axis=axis, keepdims=True)
    shares *= 1 / total
    return (top + np.log(total)).squeeze(axis), shares


def shapes(shape: Architecture) -> list[tuple[int, int]]:
    return list(pairwise(1 + size * (shape.levels - 1) for size in shape.sizes))


def parameters(shape: Architecture) -> int:
    return sum(rows * columns for rows, columns in shapes(shape))


def flat(weights: Weights) -> Array:
    return np.concatenate([matrix.ravel() for matrix in weights])


def split(vector: Array, sizes: Sequence[tuple[int, int]]) -> Weights:
    weights, start = [], 0
    for rows, columns in sizes:
        weights.append(vector[start : start + rows * columns].reshape(rows, columns))
        start += rows * columns
    return weights


def rounded(shape: Architecture, weights: Weights, places: int) -> tuple[Network, Weights]:
    """The network in 0/1 units with so many decimal places, and the same again in spins."""
    q, one = shape.levels, 10**places
    to_spins = [_to_spins(size, q) for size in shape.sizes]
    centre = [np.full(size * (q - 1), 1 / q) for size in shape.sizes]
    W, b = [], [np.zeros_like(mean) for mean in centre]
    for l, matrix in enumerate(weights):
        exact = to_spins[l].T @ matrix @ to_spins[l + 1] * one
        W.append(np.rint(exact[1:, 1:]))
        # The biases make up for what the weights lose on average.
        lost = exact[1:, 1:] - W[l]
        b[l] += exact[1:, 0] + lost @ centre[l + 1]
        if l >= shape.directed_layers:
            b[l + 1] += exact[0, 1:] + centre[l] @ lost
    b = [np.rint(bias) for bias in b]
    again = []
    for l, matrix in enumerate(W):
        above = b[l + 1] if l == shape.depth - 1 else np.zeros_like(b[l + 1])
        whole = np.block([[0, above], [b[l][:, None], matrix]]) / one
        again.append(np.linalg.inv(to_spins[l]).T @ whole @ np.linalg.inv(to_spins[l + 1]))
    whole_W, whole_b = (tuple(array.astype(np.int64) for array in arrays) for arrays in (W, b))
    return Network(shape.kind, q, whole_W, whole_b, one), again


def _to_spins(units: int, q: int) -> Array:
    """The matrix that takes (1, indicators) to (1, spins)."""
    table, matrix = corners(q), np.eye(1 + units * (q - 1))
    matrix[1:, 0] = np.tile(table[0], units)
    matrix[1:, 1:] = np.kron(np.eye(units), (table[1:] - table[0]).T)
    return matrix
