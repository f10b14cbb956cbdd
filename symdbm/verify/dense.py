"""Dense evaluation: every state of the layers that must be enumerated, for any weights."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, partial, reduce
from itertools import islice, pairwise
from operator import mul

import numpy as np
from flint import arb, ctx

from symdbm.cube.halfspaces import Affine
from symdbm.cube.states import Cube
from symdbm.model.bounds import Bounds
from symdbm.model.layers import Exact
from symdbm.verify.arithmetic import balls, dearness, exponential, floats
from symdbm.verify.events import Enclosure, Events
from symdbm.verify.reductions import clamped, folded
from symdbm.verify.sums import Arithmetic, Coupling, Numbers, layer_weights, products
from symdbm.work import spread

SLICE = 2**16
"""The most states of an RBM's summed side that are held at once."""
WIDEST = 2**20
"""The most states of a table that is light on memory."""


@dataclass(frozen=True)
class Plan:
    """Sum `network` into its layer `pivot`, and answer events on `layer`, the same or the one next to it."""

    network: Exact
    layer: int
    pivot: int
    events: Sequence[Events]

    @cached_property
    def cost(self) -> tuple[int, int]:
        """About how many single operations, and how many steps inside matrix products, the sum takes."""
        network, q = self.network, self.network.levels
        low = min(self.pivot, network.directed_layers)
        single = inner = 0
        for l, sizes in list(enumerate(pairwise(network.sizes)))[low:]:
            near, far = sizes if l >= self.pivot else sizes[::-1]
            single += 12 * near * far * q * q + 300
            # The far end of the stack is summed out unit by unit; any other layer has a table.
            if l == (network.depth - 1 if l >= self.pivot else low):
                single, inner = single + q**near * (far + 8), inner + q**near * 4 * far
            else:
                single += q**far * (3 * q * near + 4 * q ** (near - near // 2))
                inner += q ** (near + far)
            if network.depth > 1 and q**near > WIDEST:  # it is not sliced, so memory is what runs out
                single += 4000 * q**near
        n = network.sizes[self.pivot]
        for units, asked in self.events:
            if self.layer == self.pivot:
                single += q ** (n if len(units) > 1 else n // 2) + 4 * len(asked)
            elif self._direct(units):
                single += 20 * len(asked) * n * (q + len(units) // 8)
            else:
                single += q**n * (len(units) + 4) + 4 * len(asked) * len(units) * q ** (n // 2)
                inner += q**n * len(asked)
        return single, inner

    def seconds(self, bits: int | None) -> Fraction:
        """A rough time on one core, with balls of `bits` bits or else with floats."""
        (single, inner), weights = self.cost, sum(W.size for W in self.network.W)
        if bits is None:
            nanoseconds = 3 * single + inner // 10 + 1000 * weights + 300_000 * self.network.depth
        else:
            nanoseconds = (single + inner // 6) * (1 + bits // 1000) * (100 + bits // 3)
            nanoseconds += 2000 * weights * dearness(self.network, bits)
        return Fraction(nanoseconds, 10**9)

    def enclose(self, in_floats: bool, executor: Executor | None = None) -> Enclosure:
        """At the working precision. With floats it may raise OutOfRange."""
        arithmetic = floats if in_floats else balls
        if self._fixed:
            prefixes = range(self.network.levels**self._fixed)
            sums = [arb(0)] * (1 + sum(len(states) for _, states in self.events))
            parts = spread(partial(_slice, self, arithmetic, ctx.prec), prefixes, executor, "Summing slices")
            for part in parts:
                for k, bounds in part.items():
                    sums[k] += bounds.ball()
        else:
            sums = list(self._weigh(arithmetic(self.network.denominator), 0).values())
        shares = ((p, p) for p in (weight / sums[0] for weight in sums[1:]))
        return Enclosure(sums[0].log(), [list(islice(shares, len(states))) for _, states in self.events])

    @cached_property
    def _fixed(self) -> int:
        """How many units of the pivot each slice holds fixed. It never depends on who runs the slices."""
        cube = self.network.cube(self.pivot)
        return sum(place >= SLICE for place in cube.places) if self.network.depth == 1 else 0

    def _direct(self, units: tuple[int, ...]) -> bool:
        return self.network.depth == 1 and units == self._whole

    @cached_property
    def _whole(self) -> tuple[int, ...]:
        return tuple(range(self.network.sizes[self.layer]))

    def _weigh(self, arithmetic: Arithmetic, prefix: int) -> dict[int, arb]:
        """One slice's share of Z (key 0) and of each event's weight (keys from 1, in order)."""
        fixed = dict(enumerate(Cube(self._fixed, self.network.levels).digits(prefix)))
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
            elif self._direct(units):
                values = _free_weights(network, self.layer, states, arithmetic)
            else:
                values = _mixture(coupling, weights, list(units), digits)
            sums.update(zip(keys.tolist(), values.tolist()))
            start += len(states)
        scale = exponential(*network.offset.as_integer_ratio())
        return {key: value * scale for key, value in sums.items()}


def _slice(plan: Plan, arithmetic: Callable[[int], Arithmetic], bits: int, prefix: int) -> dict[int, Bounds]:
    with ctx.workprec(bits):  # balls cannot be pickled
        sums = plan._weigh(arithmetic(plan.network.denominator), prefix)
        return {key: Bounds.of(value) for key, value in sums.items()}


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


def plan(network: Exact, layer: int, events: Sequence[Events]) -> Plan:
    """The cheapest way to the events on this layer."""
    plans = [Plan(network, layer, layer, events)]
    if not network.sizes[layer]:
        return plans[0]
    if layer in (0, network.depth):
        plans.append(Plan(network, layer, abs(layer - 1), events))
    side = min(sum(network.sizes[::2]), sum(network.sizes[1::2]))
    if network.has_backward_signal and side < 40:
        plans += [Plan(folded(network, layer), 0, pivot, events) for pivot in (0, 1)]
    return min(plans, key=lambda plan: plan.seconds(64))
