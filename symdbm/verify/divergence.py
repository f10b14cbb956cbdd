"""Bounds on the divergence of a network from a target, and on each of its conditionals."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import arb, ctx

from symdbm.model.bounds import Bounds
from symdbm.model.layers import Exact
from symdbm.plans.attempts import enclosures
from symdbm.verify.events import Between, Enclosure, Events, conditional

if TYPE_CHECKING:
    from symdbm.claims.approximates import Approximates


class Divergence(NamedTuple):
    """The KL (with inputs, the largest of the conditionals'), its largest term's state, the bits used."""

    kl: Bounds
    witness: int
    precision: int


def claim_events(claim: "Approximates") -> list[Events]:
    """The target's states and, for a stochastic map, its inputs."""
    events = [Events(tuple(range(claim.target.cube.n)), list(claim.target.counts))]
    if claim.inputs:
        events.append(Events(tuple(range(claim.input_units)), list(claim.conditionals())))
    return events


def claimed(claim: "Approximates", found: Enclosure) -> list[Between]:
    """From the answers to `claim_events`, the probability of each of the target's states given its input."""
    joint, *inputs = found.probabilities
    if not inputs:
        return joint
    given = (p for p, counts in zip(inputs[0], claim.conditionals().values()) for _ in counts)
    return list(map(conditional, joint, given))


def divergences(network: Exact, claim: "Approximates", **options: Any) -> Iterator[Divergence]:
    """Ever tighter bounds, up to a cap that leaves room for every digit of the claim."""
    network.match(claim.target)
    groups, outputs = claim.conditionals().values(), network.levels ** (network.sizes[0] - claim.input_units)
    written = claim.epsilon.denominator.bit_length()
    bits = max(written - claim.epsilon.numerator.bit_length(), 0) + 4
    for precision, found in enclosures(network, claim_events(claim), bits, reserve=4 * written, **options):
        with ctx.workprec(precision):
            q = iter(claimed(claim, found))
            parts = [kl(counts, [next(q) for _ in counts], full=len(counts) == outputs) for counts in groups]
            least, _, witness = max(parts, key=lambda part: part[0])
            bounds = Bounds.of(least, max(part[1] for part in parts))
        yield Divergence(bounds, witness, precision)


def kl(counts: Mapping[int, int], q: Sequence[Between], full: bool) -> tuple[arb, arb, int]:
    """Exact ends around Σ p·ln(p/q), and the state with the largest term. p is in proportion to `counts`.

    With r = q/p the sum is Σ p·(−ln r). If the states are all there are (`full`), it is also
    Σ p·(r − 1 − ln r), whose terms are convex and least at r = 1: an error in q then counts by its square.
    """
    total, zero = arb(sum(counts.values())), arb(0)
    scales = [total / count for count in counts.values()]
    small = [(low * scale).lower() for (low, _), scale in zip(q, scales, strict=True)]
    large = [(high * scale).upper() for (_, high), scale in zip(q, scales)]
    if not all(r > 0 and r.is_finite() for r in large):
        return zero, arb.pos_inf(), next(iter(counts))

    def mean(values: Iterable[arb]) -> arb:
        return sum(map(mul, counts.values(), values), zero) / total

    # The ends are exact numbers, which compare with certainty, so the built-in max and min are safe.
    logs_large = [r.log() for r in large]
    witness = min(zip(map(mul, counts.values(), logs_large), counts), key=lambda term: term[0].mid())[1]
    least = max(zero, (-mean(logs_large)).lower())
    if not all(r > 0 for r in small):
        return least, arb.pos_inf(), witness
    logs_small = [r.log() for r in small]
    most = (-mean(logs_small)).upper()
    if full and not most - least < least * 2.0**-30:
        ends = [[r - 1 - log for r, log in zip(*side)] for side in [(small, logs_small), (large, logs_large)]]
        nearest = (a if low > 1 else b if high < 1 else zero for low, high, a, b in zip(small, large, *ends))
        least, most = max(least, mean(nearest).lower()), min(most, mean(map(arb.max, *ends)).upper())
    return least, most, witness
