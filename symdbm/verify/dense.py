"""Dense evaluation: every state of the layers that must be enumerated, for any weights."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import islice
from operator import mul

import numpy as np
from flint import arb, ctx

from symdbm.cube.halfspaces import Affine
from symdbm.cube.states import Cube
from symdbm.model.intervals import Interval
from symdbm.model.layers import Exact
from symdbm.verify.arithmetic import balls, exponential, floats
from symdbm.verify.events import Enclosure, Question
from symdbm.verify.reductions import clamped, folded
from symdbm.verify.sums import Arithmetic, Coupling, Numbers, layer_weights, products
from symdbm.work import spread

SLICE = 2**16
"""The most states of an RBM's summed side that are held at once."""
ARITHMETICS = {"floats": floats, "balls": balls}


@dataclass(frozen=True)
class DenseAttempt:
    precision: int
    arithmetic: str = "balls"
    across: bool = False
    """List the states of the one neighbour of the layer asked about, and not that layer's own."""
    fold: bool = False
    """Sum a DBM as the RBM of its even and odd layers."""


class Dense:
    """Sum the network into its layer `pivot`, and answer events on `layer`: that one, or its neighbour."""

    def __init__(self, question: Question, attempt: DenseAttempt) -> None:
        self.network, self.layer, self.events = question.network, question.layer, question.events
        if attempt.fold:
            self.network, self.layer = folded(self.network, self.layer), 0
        if attempt.across and self.layer not in (0, self.network.depth):
            raise ValueError("a middle layer has two neighbours")
        self.pivot = abs(self.layer - 1) if attempt.across else self.layer
        self.arithmetic = ARITHMETICS[attempt.arithmetic]
        # How many units of the pivot each slice holds fixed. It never depends on who runs the slices.
        places = self.network.cube(self.pivot).places
        self.fixed = sum(place >= SLICE for place in places) if self.network.depth == 1 else 0

    def enclose(self, executor: Executor | None = None) -> Enclosure:
        """At the working precision. With floats it may raise OutOfRange."""
        if self.fixed:
            prefixes = range(self.network.levels**self.fixed)
            sums = [arb(0)] * (1 + sum(len(states) for _, states in self.events))
            for part in spread(partial(self._slice, ctx.prec), prefixes, executor, "Summing slices"):
                for k, interval in part.items():
                    sums[k] += interval.ball()
        else:
            sums = list(self._weigh(0).values())
        shares = ((p, p) for p in (weight / sums[0] for weight in sums[1:]))
        return Enclosure(sums[0].log(), [list(islice(shares, len(states))) for _, states in self.events])

    def is_direct(self, units: tuple[int, ...]) -> bool:
        """Whether these are all the units of one side of an RBM, whose weights need no sum over states."""
        return self.network.depth == 1 and units == tuple(range(self.network.sizes[self.layer]))

    def _slice(self, bits: int, prefix: int) -> dict[int, Interval]:
        with ctx.workprec(bits):  # balls cannot be pickled
            return {key: Interval.of(value) for key, value in self._weigh(prefix).items()}

    def _weigh(self, prefix: int) -> dict[int, arb]:
        """One slice's share of Z (key 0) and of each event's weight (keys from 1, in order)."""
        arithmetic = self.arithmetic(self.network.denominator)
        fixed = dict(enumerate(Cube(self.fixed, self.network.levels).digits(prefix)))
        network = clamped(self.network, self.pivot, fixed) if fixed else self.network
        cube, weights = network.cube(self.pivot), layer_weights(network, self.pivot, arithmetic)
        project = _projector(cube, weights)
        sums, start = {0: project([]).tolist()[0]}, 1
        if self.layer != self.pivot:
            W = network.W[min(self.layer, self.pivot)]
            coupling = Coupling(
                W if self.layer < self.pivot else W.T, network.b[self.layer], cube.q, arithmetic
            )
        for units, states in self.events:
            digits, keys = Cube(len(units), cube.q).table(states), np.arange(start, start + len(states))
            if self.layer == self.pivot:
                held = np.array([unit in fixed for unit in units], dtype=bool)
                inside = (digits[:, held] == [fixed[unit] for unit in units if unit in fixed]).all(axis=1)
                free = [unit - len(fixed) for unit in units if unit not in fixed]
                index = digits[inside][:, ~held] @ np.array(Cube(len(free), cube.q).places, dtype=int)
                keys, values = keys[inside], project(free)[index]
            elif self.is_direct(units):
                values = _free_weights(network, self.layer, states, arithmetic)
            else:
                values = _mixture(coupling, weights, list(units), digits)
            sums.update(zip(keys.tolist(), values.tolist()))
            start += len(states)
        scale = exponential(*network.offset.as_integer_ratio())
        return {key: value * scale for key, value in sums.items()}


def _projector(cube: Cube, weights: Numbers) -> Callable[[list[int]], Numbers]:
    """Sums of a table down to given units. Those in one half of the layer share the sum over the other."""
    onto = cache(lambda units: _project(cube, weights, list(units)))

    def project(units: list[int]) -> Numbers:
        halves = range(cube.n // 2), range(cube.n // 2, cube.n), range(cube.n)
        half = next(half for half in halves if all(unit in half for unit in units))
        return _project(Cube(len(half), cube.q), onto(half), [unit - half.start for unit in units])

    return project


def _project(cube: Cube, weights: Numbers, units: list[int]) -> Numbers:
    """Sum a layer's table over all units but these."""
    others = [unit for unit in range(cube.n) if unit not in units]
    table = weights.reshape((cube.q,) * cube.n).transpose(others + units)
    return table.reshape(cube.q ** len(others), cube.q ** len(units)).sum(axis=0)


def _mixture(coupling: Coupling, weights: Numbers, units: list[int], digits: Numbers) -> Numbers:
    """Events on a layer whose units are independent given its one neighbour, which has these weights."""
    first, second = (
        reduce(mul, (half[unit][column] for unit, column in zip(units, digits.T)))
        for half in (coupling.first, coupling.second)
    )
    shares = (weights / coupling.total(units)).reshape(first.shape[1], second.shape[1])
    return (coupling.matmul(first, shares) * second).sum(axis=1)


def _free_weights(rbm: Exact, layer: int, states: Sequence[int], arithmetic: Arithmetic) -> Numbers:
    """The weights of whole states of one side of an RBM, each activation summed exactly."""
    cube, other = rbm.cube(layer), rbm.cube(1 - layer)
    acts = Affine.of(cube, rbm.W[0] if layer else rbm.W[0].T, rbm.b[1 - layer]).at(cube.array(states))
    bias = Affine.linear(cube, rbm.b[layer]).at(cube.array(states))
    factors = arithmetic.exp(other.by_value(acts.T)).sum(axis=1)
    return products(factors[:, None], arithmetic.exp(bias[:, 0]))[0]
