"""The divergence from a target as a function of the weights. Every sum is over all states; none is sampled.

Costs are counts of operations, scaled to about a nanosecond each, so that no clock steers a search.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from symdbm.claims.approximates import Approximates
from symdbm.constructions.fitting.passes import Upward, group_size, partition
from symdbm.constructions.fitting.spins import all_spins, flat, normalised, parameters, shapes, spins, split
from symdbm.cube.states import Array
from symdbm.model.architecture import Architecture

NEGLIGIBLE = 1e-200
"""A smaller probability is fitted as a zero."""
MAX_CURVATURE = 40_000_000
"""The dearest Newton step. Past it, or past so many listed states, steps use the gradient alone."""
MAX_LISTED = 2**13
POWER = 16
"""With inputs, a mean of this power of the conditionals' divergences stands in for their largest."""


@dataclass(frozen=True)
class Point:
    """The loss at some weights. `kl` is what the claim bounds, and `value` its smooth stand-in."""

    kl: float
    value: float
    gradient: Callable[[], Array]
    root: Callable[[], Array] | None = None
    """A matrix R for which RᵀR is close to the Hessian."""


class Listed:
    """Lists each visible state; with inputs, those whose input occurs in the target."""

    def __init__(self, shape: Architecture, claim: Approximates) -> None:
        self.shape, self.shapes, self.claim = shape, shapes(shape), claim
        groups, outputs = claim.conditionals(), _outputs(shape, claim)
        states = [x * outputs + y for x in groups for y in range(outputs)]
        self.tables = [spins(shape.cube(), states), *_hidden_tables(shape)]
        self.p = np.zeros((len(groups), outputs))
        for row, counts in zip(self.p, groups.values()):
            total = sum(counts.values())
            row[[state % outputs for state in counts]] = [count / total for count in counts.values()]
        self.p[self.p < NEGLIGIBLE] = 0
        self.zeros = self.p == 0
        self.logs = np.log(self.p + self.zeros)
        self.cost, self.root_cost, self.solve_cost = self.costs(shape, claim)

    @staticmethod
    def costs(shape: Architecture, claim: Approximates) -> tuple[int, int, int]:
        """Of a value with its gradient, of the Hessian, and of solving for a step."""
        rows, size = _listed(shape, claim), parameters(shape)
        root = 15_000 * shape.depth + rows * size * (size + 200) // 80
        states = [shape.cube(l).size for l in range(1, shape.depth)]
        root += sum(rows * below * above // 40 for below, above in pairwise(states))
        root += sum(rows * count * size // shape.depth // 25 for count in states) * (1 + shape.kind.directed)
        return _upward_cost(shape, rows) + 12 * rows, root, 25_000 + size**2 * (size + 500) // 200

    def at(self, vector: Array, power: int = 1) -> Point:
        shape, p = self.shape, self.p
        sums = Upward(split(vector, self.shapes), self.tables, shape.levels, shape.kind.directed)
        logs = sums.logs.reshape(p.shape)
        totals, q = normalised(logs)
        gaps = logs - totals[:, None] - self.logs
        # No term is negative, so a tiny divergence keeps its digits.
        kls = np.where(self.zeros, q, p * (np.expm1(gaps) - gaps)).sum(axis=1) + NEGLIGIBLE
        kl = float(kls.max())
        value = kl * float(((kls / kl) ** power).sum() / len(kls)) ** (1 / power)
        shares = (kls[:, None] / value) ** (power - 1) / len(kls)

        def root() -> Array:
            # Fisher's information, under the mean of the target and the network.
            weights = (shares * (p + q) / 2).ravel()
            rows = np.flatnonzero(weights > min(value, 1) * 1e-2 / len(weights))
            jacobian = sums.jacobian(rows)
            if len(p) == 1:
                jacobian -= q[0, rows] @ jacobian
                jacobian *= np.sqrt(weights[rows, None])
                return jacobian
            inputs, first, owner = np.unique(rows // p.shape[1], return_index=True, return_inverse=True)
            jacobian -= np.add.reduceat(q.ravel()[rows, None] * jacobian, first)[owner]
            # A high power bends where the conditionals trade places.
            slopes = np.add.reduceat(p.ravel()[rows, None] * jacobian, first)
            slopes *= np.sqrt((power - 1) * shares[inputs] / kls[inputs, None])
            return np.vstack([jacobian * np.sqrt(weights[rows, None]), slopes])

        return Point(kl, value, lambda: flat(sums.gradient((shares * (q - p)).ravel())), root)


class Wide:
    """Lists the target's support alone, and takes Z from the smaller side of the lowest pair of layers."""

    def __init__(self, shape: Architecture, claim: Approximates) -> None:
        self.shape, self.shapes, self.claim = shape, shapes(shape), claim
        target = claim.target
        self.tables = [spins(target.cube, list(target.counts)), *_hidden_tables(shape)]
        self.p = np.array([count / target.total for count in target.counts.values()])
        self.entropy = -self.p @ np.log(self.p + NEGLIGIBLE)

    @staticmethod
    def costs(shape: Architecture, claim: Approximates) -> int:
        (n, m), q = shape.sizes[:2], shape.levels
        listed, summed = (n, m) if shape.depth == 1 and n < m else (m, n)
        groups = summed // group_size(q) + 1
        normaliser = 100_000 + q**listed * (4 + 4 * groups) + q ** (listed - listed // 2) * groups * 500
        return normaliser + _upward_cost(shape, len(claim.target)) * min(shape.depth, 2)

    def at(self, vector: Array, power: int = 1) -> Point:
        shape, weights = self.shape, split(vector, self.shapes)
        q, directed = shape.levels, shape.kind.directed
        if shape.depth > 1:
            upper = Upward(weights[1:], self.tables[1:], q, directed)
            if directed:
                total, shares = normalised(upper.logs)
                lowest = np.zeros_like(weights[0].T)
            else:
                total, lowest, shares = partition(weights[0].T, q, upper.logs)
            expected = [lowest.T, *upper.gradient(shares)]
        elif shape.sizes[0] < shape.sizes[1]:
            total, lowest, _ = partition(weights[0], q)
            expected = [lowest]
        else:
            total, lowest, _ = partition(weights[0].T, q)
            expected = [lowest.T]
        sums = Upward(weights, self.tables, q, directed)
        kl = max(float(total - self.p @ sums.logs - self.entropy), 0)
        return Point(kl, kl, lambda: flat(expected) - flat(sums.gradient(self.p)))


Loss = Listed | Wide


def step_cost(shape: Architecture, claim: Approximates) -> int:
    """Of one step of a descent. It is known before anything is listed."""
    if by_newton(shape, claim):
        return sum(Listed.costs(shape, claim))
    return gradient_step_cost(shape, claim)


def gradient_step_cost(shape: Architecture, claim: Approximates) -> int:
    size = parameters(shape)
    evaluation = Wide.costs(shape, claim) if _is_wide(shape, claim) else Listed.costs(shape, claim)[0]
    return evaluation + 60_000 + 150 * size


def by_newton(shape: Architecture, claim: Approximates) -> bool:
    return _listed(shape, claim) <= MAX_LISTED and sum(Listed.costs(shape, claim)) <= MAX_CURVATURE


def loss_for(shape: Architecture, claim: Approximates) -> Loss:
    return Wide(shape, claim) if _is_wide(shape, claim) else Listed(shape, claim)


def _is_wide(shape: Architecture, claim: Approximates) -> bool:
    if claim.inputs or by_newton(shape, claim):
        return False
    return Wide.costs(shape, claim) < Listed.costs(shape, claim)[0]


def _outputs(shape: Architecture, claim: Approximates) -> int:
    return shape.levels ** (shape.sizes[0] - claim.input_units)


def _listed(shape: Architecture, claim: Approximates) -> int:
    return _outputs(shape, claim) * (len(claim.conditionals()) if claim.inputs else 1)


def _hidden_tables(shape: Architecture) -> list[Array]:
    return [all_spins(shape.cube(l)) for l in range(1, shape.depth)]


def _upward_cost(shape: Architecture, rows: int) -> int:
    states = [rows, *(shape.cube(l).size for l in range(1, shape.depth))]
    below, above = shapes(shape)[-1]
    top = states[-1] * above * (5 + 3 * (shape.levels - 2) + below // 8)
    return (
        30_000 * shape.depth + top + rows * shapes(shape)[0][0] + 3 * sum(a * b for a, b in pairwise(states))
    )
