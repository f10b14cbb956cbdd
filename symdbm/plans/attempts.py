"""Attempts at ever tighter enclosures, each by the sum that is estimated to be cheapest."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from symdbm.cube.states import magnitude
from symdbm.errors import LimitError
from symdbm.model.bounds import MAX_PRECISION, Bounds
from symdbm.model.intervals import ball
from symdbm.model.layers import Exact
from symdbm.plans import costs
from symdbm.verify.dense import Dense, DenseAttempt
from symdbm.verify.enclosing import Attempt
from symdbm.verify.events import Question
from symdbm.verify.sparse import Sparse, SparseAttempt, Work

MAX_SECONDS = 1200
"""The longest estimated time of one dense sum."""
SPARSE_SECONDS = 90
"""The longest estimated time of all sparse sums for one question."""
MAX_HELD = 2**22
"""The most states, or paths through one layer, that a sparse sum holds at once."""
FLOAT_BITS, WIDE_BITS = 40, 66
"""The most good bits that float64 and wide floats can be hoped to give."""
GUARD = 48
FLIPS = 2
"""How many free units the first sparse attempt lists down to."""


@dataclass
class Cheapest:
    """The planner. It ends at the cap on precision or cost; if no attempt succeeded, with a LimitError."""

    bits: int
    """So many good bits may be enough."""
    reserve: int = 0
    """So many more are worth trying."""
    nats: Fraction | None = None
    """How deep the first sparse attempt lists."""
    quick: Fraction = Fraction(1, 50)
    """A dense sum of this many seconds is not worth a sparse attempt."""
    patience: int | None = None
    """The caller may set this once it has an answer: no further dense sum may take more seconds, and the
    sparse ones not much longer than the first."""
    sparse: bool = True
    dense: bool = True
    """False asks for sparse attempts alone, and for no error if there are none."""

    def __call__(self, question: Question) -> Generator[Attempt, Work | None, None]:
        network, (route, operations) = question.network, cheapest_route(question)
        cap = max(min(2 * self.bits + self.reserve + 4096, MAX_PRECISION), self.bits)
        nats, flips = self.nats or Fraction(self.bits, 3) + 6, FLIPS
        spent, too_little, answered = list[Fraction](), self.quick / 8, False
        steep = max(map(magnitude, network.W)) > 50 * network.denominator
        for dense in _dense_attempts(question, route, self.bits, cap):
            seconds = costs.dense_seconds(network, operations, dense.arithmetic, dense.precision)
            # Floats will probably fail on steep weights, so what a sparse sum saves is the sum in balls.
            saved = costs.dense_seconds(network, operations, "balls", dense.precision) if steep else seconds
            while self.sparse and question.layer == 0 and seconds > self.quick and nats < cap:
                # Sparse attempts may together cost about as much as the dense sum that they hope to save.
                total, held = min(saved, Fraction(SPARSE_SECONDS)), MAX_HELD
                if self.patience is not None:
                    total, held = min(total, Fraction(1 + 3 * sum(spent[:1]))), MAX_HELD // 8
                allowance = total - sum(spent)
                if allowance < 2 * too_little:
                    break
                precision = max(dense.precision, int(nats * 3 / 2) + GUARD)
                budget = costs.sparse_budget(network, allowance, precision)
                sparse = SparseAttempt(precision, nats, flips, flips, budget, held)
                if costs.has_crowded_top(Sparse(question, sparse)):
                    sparse = replace(sparse, top_flips=network.sizes[-2])
                work = (yield sparse) if costs.looks_affordable(Sparse(question, sparse)) else None
                if work is None:
                    too_little = allowance
                    break
                spent.append(costs.sparse_seconds(network, work, precision) + self.quick / 8)
                nats, flips, answered = nats * 3 / 2, flips + flips // 2, True
            if seconds > (self.patience or MAX_SECONDS):
                break
            if self.dense:
                answered |= (yield dense) is not None
        if self.dense and not answered:
            raise LimitError(_refusal(network, seconds))


def _dense_attempts(question: Question, route: DenseAttempt, bits: int, cap: int) -> Iterator[DenseAttempt]:
    """From the quickest arithmetic that may do, to balls at the cap on precision."""
    network = question.network
    if bits <= FLOAT_BITS and network.largest <= 600:
        yield replace(route, precision=bits + GUARD, arithmetic="floats")
    if bits <= WIDE_BITS and network.largest <= 2**20:
        # A matrix product rounds once for each term, and these add up over the units.
        exact_bits = bits - 51 + (12 * sum(network.sizes)).bit_length()
        if not question.events:  # ln Z is about as large as the number of units, and so may its error be
            exact_bits -= sum(network.sizes).bit_length()
        for leading in sorted({min(max(exact_bits, 2), 24), 24}):
            yield replace(route, precision=WIDE_BITS + GUARD, arithmetic="wide", exact_bits=leading)
    while bits <= cap:
        yield replace(route, precision=bits + GUARD)
        bits *= 2


def cheapest_route(question: Question) -> tuple[DenseAttempt, costs.Operations]:
    """Which layer a dense sum should list, and whether it should fold a DBM first."""
    network, layer, plain = question.network, question.layer, DenseAttempt(64)
    routes = [plain]
    if network.sizes[layer] and layer in (0, network.depth):
        routes.append(replace(plain, across=True))
    side = min(sum(network.sizes[::2]), sum(network.sizes[1::2]))
    if network.sizes[layer] and network.has_backward_signal and side < 40:
        routes += [replace(plain, fold=True), replace(plain, fold=True, across=True)]
    counted = [(route, costs.dense_operations(Dense(question, route))) for route in routes]
    return min(counted, key=lambda pair: costs.dense_seconds(network, pair[1], "balls", 64))


def _refusal(network: Exact, seconds: Fraction) -> str:
    side, width = (int(bits / math.log2(network.levels)) for bits in (25, 14))
    if network.depth == 1:
        fits = f"an RBM with about {side} units on one side"
    else:
        fits = f"layers of about {width} units"
    cost = Bounds.of(ball(seconds), digits=1)
    return (
        f"evaluating this {network.architecture} would cost about {cost} seconds, past the limit of "
        f"{MAX_SECONDS}. What fits is {fits}, a few more at 15 digits or fewer, or a steeper network"
    )
