"""Attempts at ever tighter enclosures, each by the sum that is estimated to be cheapest."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from fractions import Fraction

from symdbm.errors import LimitError
from symdbm.model.bounds import Bounds
from symdbm.model.intervals import MAX_PRECISION, ball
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
FLOAT_BITS = 40
"""The most bits that float64 can be hoped to give."""
GUARD = 48


@dataclass(frozen=True)
class Cheapest:
    """The planner. It ends at the cap on precision or cost; if no attempt succeeded, with a LimitError."""

    nats: Fraction | None = None
    """How deep the first sparse attempt lists."""
    quick: Fraction = Fraction(1, 50)
    """A dense sum of this many seconds is not worth a sparse attempt."""

    def __call__(self, question: Question) -> Generator[Attempt, Work | None, None]:
        network, bits = question.network, question.bits
        route, operations = cheapest_route(question)
        cap = min(2 * bits + question.reserve + 4096, MAX_PRECISION)
        nats, flips = self.nats or Fraction(max(bits, 3), 3), 2
        allowance = Fraction(SPARSE_SECONDS if question.layer == 0 else 0)
        arithmetic = "floats" if bits <= FLOAT_BITS and network.largest <= 600 else "balls"
        answered = False
        while bits <= cap:
            seconds, work = costs.dense_seconds(network, operations, arithmetic, bits + GUARD), None
            # Sparse attempts may together cost about as much as the dense sum that they hope to save.
            if seconds > self.quick and allowance > self.quick / 4 and nats < cap:
                precision, allowance = max(bits, int(nats * 3 / 2)) + GUARD, min(allowance, seconds)
                budget = costs.sparse_budget(network, allowance, precision)
                attempt = SparseAttempt(precision, nats, flips, budget, MAX_HELD)
                if costs.looks_affordable(Sparse(question, attempt)):
                    work = yield attempt
                if work is None:
                    allowance = Fraction(0)
                else:
                    allowance = (allowance - costs.sparse_seconds(network, work, precision)) * 7 / 8
                    nats, flips = nats * 3 / 2, flips + flips // 2
            elif seconds > MAX_SECONDS:
                break
            else:
                work = yield replace(route, precision=bits + GUARD, arithmetic=arithmetic)
                if arithmetic == "balls":
                    bits *= 2
                arithmetic = "balls"
            answered |= work is not None
        if not answered:
            raise LimitError(_refusal(network, seconds))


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
        f"{MAX_SECONDS}. What fits is {fits}, a few more at 9 digits, or a steeper network"
    )
