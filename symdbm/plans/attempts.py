"""Ever tighter enclosures, each from the evaluator that is estimated to be cheapest."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from fractions import Fraction

from flint import ctx

from symdbm.errors import LimitError
from symdbm.model.bounds import MAX_PRECISION, Bounds, ball
from symdbm.model.layers import Exact
from symdbm.verify import dense
from symdbm.verify.arithmetic import OutOfRange
from symdbm.verify.events import Enclosure, Events
from symdbm.verify.sparse import Sparse

MAX_SECONDS = 1200
"""The longest estimated time of one dense sum."""
SPARSE_SECONDS = 90
"""The longest estimated time of all sparse sums for one question."""
QUICK = Fraction(1, 50)
"""A dense sum this short is not worth a sparse attempt."""
FLOAT_BITS = 40
"""The most bits that float64 can be hoped to give."""
GUARD = 48


def enclosures(
    network: Exact,
    events: Sequence[Events],
    bits: int,
    *,
    layer: int = 0,
    executor: Executor | None = None,
    nats: Fraction | None = None,
    quick: Fraction = QUICK,
    reserve: int = 0,
) -> Iterator[tuple[int, Enclosure]]:
    """Enclosures that aim at `bits` good bits and then at more, each with the precision to read it at.

    It ends at the cap on precision or on cost; if even the first is past that, it raises LimitError.
    `reserve` raises the former by so many bits, and `nats` is how deep the first sparse attempt lists.
    """
    plan, answered = dense.plan(network, layer, events), False
    nats, flips, allowance = nats or Fraction(max(bits, 3), 3), 2, Fraction(SPARSE_SECONDS * (layer == 0))
    in_floats, cap = (
        bits <= FLOAT_BITS and network.largest <= 600,
        min(2 * bits + reserve + 4096, MAX_PRECISION),
    )
    while bits <= cap:
        precision, found = bits + GUARD, None
        seconds = plan.seconds(None if in_floats else precision)
        # Sparse attempts may together cost about as much as the dense sum that they hope to save.
        if seconds > quick and allowance > quick / 4 and nats < cap:
            precision, allowance = max(precision, int(nats * 3 / 2) + GUARD), min(allowance, seconds)
            try:
                with ctx.workprec(precision):
                    attempt = Sparse(network, nats, flips, allowance)
                    found = attempt.enclose(events)
                allowance, nats, flips = attempt.seconds * 7 / 8, nats * 3 / 2, flips + flips // 2
            except LimitError:
                allowance = Fraction(0)
        elif seconds > MAX_SECONDS:
            break
        else:
            with ctx.workprec(precision), suppress(OutOfRange):
                found = plan.enclose(in_floats, executor)
            bits, in_floats = bits if in_floats else 2 * bits, False
        if found:
            answered = True
            yield precision, _widened(found, network.slack, precision)
    if not answered:
        raise LimitError(_refusal(network, plan.seconds(bits + GUARD)))


def _widened(found: Enclosure, slack: Fraction, precision: int) -> Enclosure:
    """If the exponent is off by `slack` at most, so is ln Z, and the log of a probability by twice that."""
    if not slack:
        return found
    with ctx.workprec(precision):
        error = ball(slack).union(-ball(slack))
        factor = (2 * error).exp()
        widened = [
            [(low * factor, high * factor) for low, high in answers] for answers in found.probabilities
        ]
        listed = found.listed and {state: low * factor for state, low in found.listed.items()}
        return Enclosure(found.log_partition + error, widened, listed)


def _refusal(network: Exact, seconds: Fraction) -> str:
    side, width = (int(bits / math.log2(network.levels)) for bits in (25, 14))
    fits = (
        f"an RBM with about {side} units on one side"
        if network.depth == 1
        else f"layers of about {width} units"
    )
    cost = Bounds.of(ball(seconds), digits=1)
    return (
        f"evaluating this {network.architecture} would cost about {cost} seconds, past the limit of "
        f"{MAX_SECONDS}. What fits is {fits}, a few more at 9 digits, or a steeper network"
    )
