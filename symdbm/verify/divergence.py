"""The checker of a KL bound. It takes the weights, the target and epsilon as plain exact numbers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from flint import arb, ctx

from symdbm.cube.states import Cube
from symdbm.errors import Verdict
from symdbm.model.intervals import Interval, ball
from symdbm.model.layers import Exact
from symdbm.verify.enclosing import Planner, enclosures
from symdbm.verify.events import Between, Enclosure, Events, Question, conditional
from symdbm.verify.reductions import without_idle_units


class Judgement(NamedTuple):
    """What one sum shows. With inputs, `kl` is the largest of the conditionals' divergences."""

    verdict: Verdict
    kl: Interval
    witness: int
    """The state with the largest term."""
    precision: int


class Conditionals:
    """A target's `counts`, in `groups` by the state of its first units. With no inputs there is one group."""

    def __init__(self, cube: Cube, counts: Mapping[int, int], input_units: int = 0) -> None:
        self.cube, self.outputs = cube, cube.q ** (cube.n - input_units)
        self.groups: dict[int, dict[int, int]] = {}
        for state, count in counts.items():
            self.groups.setdefault(state // self.outputs, {})[state] = count
        states = Events(tuple(range(cube.n)), tuple(x for group in self.groups.values() for x in group))
        inputs = Events(tuple(range(input_units)), tuple(self.groups))
        self.events = (states, inputs) if input_units else (states,)

    def probabilities(self, found: Enclosure) -> list[Between]:
        """From the answers to `events`, the probability of each of the target's states given its input."""
        joint, *inputs = found.probabilities
        if not inputs:
            return joint
        given = (p for p, group in zip(inputs[0], self.groups.values()) for _ in group)
        return list(map(conditional, joint, given))


def judgements(
    network: Exact,
    target: Conditionals,
    epsilon: Fraction,
    within: Fraction,
    planner: Planner,
    executor: Executor | None = None,
) -> Iterator[Judgement]:
    """Whether KL ≤ epsilon, by each sum in turn, for all targets within the share `within` of this one."""
    network.match(target.cube)
    question, groups = Question(without_idle_units(network), target.events), target.groups.values()
    for precision, found in enclosures(question, planner, executor):
        with ctx.workprec(precision):
            q = iter(target.probabilities(found))
            parts = [kl(group, [next(q) for _ in group], len(group) == target.outputs) for group in groups]
            least, _, witness = max(parts, key=lambda part: part[0])
            most = max(part[1] for part in parts)
            if within:
                d = ball(drift(within))
                least, most = (least - d * (least + 3)).nonnegative_part(), most + d * (most + 3)
            interval = Interval.of(least, most)
        yield Judgement(_verdict(interval, epsilon), interval, witness, precision)


def _verdict(divergence: Interval, epsilon: Fraction) -> Verdict:
    if divergence.at_most(epsilon):
        return Verdict.PROVED
    return Verdict.REFUTED if divergence.above(epsilon) else Verdict.UNDECIDED


def drift(within: Fraction) -> Fraction:
    """If one of two targets this close has divergence K, the other's is within drift·(K + 3) of that."""
    return 3 * within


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
        ranges = map(_convex_range, small, large, logs_small, logs_large)
        lows, highs = zip(*ranges)
        least, most = max(least, mean(lows).lower()), min(most, mean(highs).upper())
    return least, most, witness


def _convex_range(small: arb, large: arb, log_small: arb, log_large: arb) -> Between:
    """The range of r − 1 − ln r, for r from `small` to `large`."""
    left, right = small - 1 - log_small, large - 1 - log_large
    if small > 1:
        return left, right
    if large < 1:
        return right, left
    return arb(0), left.max(right)
