"""Dense evaluation: every state of the layers that must be enumerated, for any weights."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import islice
from operator import mul

import numpy as np
from flint import arb, ctx
from threadpoolctl import threadpool_limits

from symdbm.cube.halfspaces import Affine
from symdbm.cube.states import Array, Cube
from symdbm.model.intervals import Interval
from symdbm.model.layers import Exact
from symdbm.verify.arithmetic import balls, exponential
from symdbm.verify.events import Enclosure, Question
from symdbm.verify.floats import floats, wide
from symdbm.verify.reductions import clamped, folded
from symdbm.verify.sums import Arithmetic, Coupling, Numbers, group_size, layer_weights
from symdbm.work import spread

SLICE = 2**17
"""The most states of an RBM's summed side that are held at once."""


@dataclass(frozen=True)
class DenseAttempt:
    precision: int
    arithmetic: str = "balls"
    across: bool = False
    """List the states of the one neighbour of the layer asked about, and not that layer's own."""
    fold: bool = False
    """Sum a DBM as the RBM of its even and odd layers."""
    exact_bits: int = 16
    """With wide floats, how many leading bits of each matrix product are summed with no rounding."""

    def over(self, denominator: int) -> Arithmetic:
        """The arithmetic for weights with this denominator."""
        if self.arithmetic == "wide":
            return wide(denominator, self.exact_bits)
        return {"floats": floats, "balls": balls}[self.arithmetic](denominator)


class Dense:
    """Sum the network into its layer `pivot`, and answer events on `layer`: that one, or its neighbour."""

    def __init__(self, question: Question, attempt: DenseAttempt) -> None:
        self.network, self.layer, self.events = question.network, question.layer, question.events
        self.attempt = attempt
        if attempt.fold:
            self.network, self.layer = folded(self.network, self.layer), 0
        if attempt.across and self.layer not in (0, self.network.depth):
            raise ValueError("a middle layer has two neighbours")
        self.pivot = abs(self.layer - 1) if attempt.across else self.layer
        # How many units of the pivot each slice holds fixed. It never depends on who runs the slices.
        places = self.network.cube(self.pivot).places
        self.fixed = sum(place >= SLICE for place in places) if self.network.depth == 1 else 0

    def enclose(self, executor: Executor | None = None) -> Enclosure:
        """At the working precision. With floats it may raise OutOfRange."""
        if self.fixed:
            prefixes = range(self.network.levels**self.fixed)
            sums = [arb(0)] * (1 + sum(len(states) for _, states in self.events))
            parts = spread(partial(self._slice, ctx.prec), prefixes, executor, "Summing slices")
            for _, part in zip(prefixes, parts, strict=True):
                for k, interval in part.items():
                    sums[k] += interval.ball()
        else:
            sums = list(self._weigh(0).values())
        shares = ((p, p) for p in (weight / sums[0] for weight in sums[1:]))
        return Enclosure(sums[0].log(), [list(islice(shares, len(states))) for _, states in self.events])

    def is_direct(self, units: tuple[int, ...]) -> bool:
        """Whether these are all the units of an RBM's far side, whose weights need no sum over states."""
        is_far = self.network.depth == 1 and self.layer != self.pivot
        return is_far and units == tuple(range(self.network.sizes[self.layer]))

    def _slice(self, bits: int, prefix: int) -> dict[int, Interval]:
        """As intervals, since balls cannot be pickled."""
        # These products are too small to share among threads, which would only fight the other workers.
        with ctx.workprec(bits), threadpool_limits(1, "blas"):
            return {key: Interval.of(value) for key, value in self._weigh(prefix).items()}

    def _weigh(self, prefix: int) -> dict[int, arb]:
        """One slice's share of Z (key 0) and of each event's weight (keys from 1, in order)."""
        arithmetic, q = self.attempt.over(self.network.denominator), self.network.levels
        fixed = dict(enumerate(Cube(self.fixed, q).digits(prefix)))
        network = clamped(self.network, self.pivot, fixed) if fixed else self.network
        weights = layer_weights(network, self.pivot, arithmetic)
        weigh = _weigher(network, self.layer, self.pivot, weights, arithmetic)
        held = fixed if self.layer == self.pivot else {}
        sums, start = {0: total(network.cube(self.pivot), weights)}, 1
        for units, states in self.events:
            keys = np.arange(start, start + len(states))
            start += len(states)
            if not self.is_direct(units):
                digits = Cube(len(units), q).table(states)
                is_held = np.array([unit in held for unit in units], dtype=bool)
                inside = (digits[:, is_held] == [held[unit] for unit in units if unit in held]).all(axis=1)
                free = [unit - len(held) for unit in units if unit not in held]
                sums.update(zip(keys[inside].tolist(), weigh(free, digits[inside][:, ~is_held]).tolist()))
            elif prefix == 0:
                # The first slice has the whole network's offset, and carries their whole weights.
                whole = _free_weights(self.network, self.layer, states, arithmetic)
                sums.update(zip(keys.tolist(), whole.tolist()))
        scale = exponential(*network.offset.as_integer_ratio())
        return {key: value * scale for key, value in sums.items()}


def _weigher(
    network: Exact, layer: int, pivot: int, weights: Numbers, arithmetic: Arithmetic
) -> Callable[[list[int], Array], Numbers]:
    """From the pivot's weights, those of some units' values. The units of one block share its table."""
    n, q = network.sizes[layer], network.levels
    if layer == pivot:
        blocks = [range(n // 2), range(n // 2, n), range(n)]
    else:
        step = group_size(q)
        blocks = [range(start, min(start + step, n)) for start in range(0, n, step)]

    @cache
    def coupling() -> Coupling:
        W = network.W[layer] if layer < pivot else network.W[pivot].T
        return Coupling(W, network.b[layer], q, arithmetic)

    @cache
    def table(block: range) -> Numbers:
        if layer == pivot:
            return project(Cube(n, q), weights, list(block))
        return _mixture(coupling(), weights, list(block), Cube(len(block), q).table(range(q ** len(block))))

    def weigh(units: list[int], digits: Array) -> Numbers:
        for block in blocks:
            if all(unit in block for unit in units):
                marginal = project(Cube(len(block), q), table(block), [unit - block.start for unit in units])
                return marginal[digits @ np.array(Cube(len(units), q).places, dtype=int)]
        return _mixture(coupling(), weights, units, digits)

    return weigh


def total(cube: Cube, weights: Numbers) -> arb:
    """In two steps, which count far fewer roundings than one."""
    return weights.reshape(cube.q ** (cube.n // 2), -1).sum(axis=0)[:, None].sum(axis=0).tolist()[0]


def project(cube: Cube, weights: Numbers, units: list[int]) -> Numbers:
    """Sum a layer's table over all units but these."""
    others = [unit for unit in range(cube.n) if unit not in units]
    table = weights.reshape((cube.q,) * cube.n).transpose(others + units)
    if not others:
        return table.reshape(cube.size)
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
    return arithmetic.products(factors[:, None], arithmetic.exp(bias[:, 0]))[0]
