"""Sums over the states of a network in floats, and their derivatives by the weights."""

import math
from itertools import accumulate
from operator import matmul

import numpy as np

from symdbm.constructions.fitting.spins import Weights, all_spins, normalised, summed_out
from symdbm.cube.states import Array, Cube


class Upward:
    """The log-weights of some states of the lowest layer, with all the layers above summed out.

    `tables[l]` has the spins of layer l's states; the top layer needs none, as its units are independent.
    """

    def __init__(self, weights: Weights, tables: list[Array], q: int, directed: bool) -> None:
        self.tables = tables
        self.logs, top = summed_out(tables[-1] @ weights[-1], q)
        self.above = [top]
        """For each state of a layer, the mean of the next layer."""
        self.steps: list[Array] = []
        """For each state of a layer, the distribution of the next layer."""
        self.below: list[Array] = []
        """For each state above a directed layer, that layer's mean."""
        for l in reversed(range(len(weights) - 1)):
            fields = weights[l] @ tables[l + 1].T
            if directed:
                total, mean = summed_out(fields.T, q)
                self.logs = self.logs - total
                self.below.insert(0, mean)
            fields[0] += self.logs
            self.logs, step = normalised(tables[l] @ fields)
            self.steps.insert(0, step)
            self.above.insert(0, step @ tables[l + 1])

    def gradient(self, shares: Array) -> Weights:
        """Of the sum of the log-weights, each times its share."""
        parts = []
        for l, (table, above) in enumerate(zip(self.tables, self.above)):
            parts.append((table.T * shares) @ above)
            if l < len(self.steps):
                shares = shares @ self.steps[l]
            if l < len(self.below):
                parts[l] -= (self.below[l].T * shares) @ self.tables[l + 1]
        return parts

    def jacobian(self, rows: Array) -> Array:
        """The gradient of each of these rows' log-weights."""
        parts = [_outer(self.tables[0][rows], self.above[0][rows])]
        if not self.steps:
            return parts[0]
        for l, posterior in enumerate(accumulate(self.steps[1:], matmul, initial=self.steps[0][rows]), 1):
            if self.below:
                parts[-1] -= posterior @ _outer(self.below[l - 1], self.tables[l])
            parts.append(posterior @ _outer(self.tables[l], self.above[l]))
        return np.hstack(parts)


def _outer(a: Array, b: Array) -> Array:
    return np.einsum("ri,rj->rij", a, b).reshape(len(a), -1)


def group_size(q: int) -> int:
    """How many units `partition` sums out in one matrix product."""
    return max(int(math.log(32.5, q)), 1)


def partition(matrix: Array, q: int, extra: Array | None = None) -> tuple[Array, Array, Array]:
    """ln Σ exp((1, x)·matrix·(1, y) + extra[x]), its gradient, and the distribution of x.

    Only x is listed. With x in two halves, the sum over a few units of y is a matrix product, so no
    exponential is taken for each state and unit.
    """
    n, m = ((size - 1) // (q - 1) for size in matrix.shape)
    halves = all_spins(Cube(n // 2, q)), all_spins(Cube(n - n // 2, q))[:, 1:]
    cut, group = halves[0].shape[1], all_spins(Cube(group_size(q), q))[:, 1:]
    groups = max(-(-m // group_size(q)), 1)
    padded = np.zeros((len(matrix), 1 + groups * group.shape[1]))
    padded[:, : matrix.shape[1]] = matrix
    own, factors = [], []
    for half, rows in zip(halves, (padded[:cut], padded[cut:])):
        fields = half @ rows
        logs, shares = normalised(group @ fields[:, 1:].T.reshape(groups, -1, len(half)), axis=1)
        own.append(fields[:, 0] + logs.sum(axis=0))
        factors.append(shares)
    sums = factors[0].transpose(0, 2, 1) @ factors[1]
    logs = own[0][:, None] + own[1]
    for part in sums:  # one at a time, since large temporary arrays are slow
        logs += np.log(part)
    total, p = normalised(logs.ravel() if extra is None else logs.ravel() + extra)
    table = p.reshape(logs.shape)
    ratios = np.divide(table, sums, out=sums)
    joints = factors[0] * (factors[1] @ ratios.transpose(0, 2, 1)), factors[1] * (factors[0] @ ratios)
    parts = []
    for half, joint, marginal in zip(halves, joints, (table.sum(axis=1), table.sum(axis=0))):
        parts.append(np.vstack([marginal, (group.T @ joint).reshape(-1, len(half))]) @ half)
    idle = groups * group_size(q) - m
    return total - idle * math.log(q), np.hstack(parts).T[:, : matrix.shape[1]], p
