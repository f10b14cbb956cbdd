"""The least steepness at which a construction is proved to be close enough."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb, ctx

from symdbm.checking import Result
from symdbm.claims.approximates import Approximates
from symdbm.constructions.designs import Design, design
from symdbm.constructions.scales import Decimals
from symdbm.deciding import first_bound
from symdbm.errors import InputError, LimitError, Verdict
from symdbm.exact import MAX_DIGITS, rational, text
from symdbm.model.architecture import Kind
from symdbm.model.bounds import Bounds
from symdbm.model.distribution import Distribution
from symdbm.model.intervals import ball
from symdbm.model.layers import Exact
from symdbm.plans.attempts import Cheapest
from symdbm.work import track

TENTH = Fraction(1, 10)
TRIALS = 40
MAX_STEEPNESS = 10_000
MAX_WORK = 2**31
"""The most that states × (epsilon's decimal exponent)^1.5 may be; that is how exponentials grow dearer."""
DENSE = Fraction(1, 8)
"""A dense sum of up to this many seconds is worth its tighter bound, and so its smaller weights."""


def approximate(
    kind: str,
    claim: Approximates,
    method: str | None = None,
    bounded: bool = False,
    executor: Executor | None = None,
) -> Result:
    """The network with the least steepness t, to within a tenth, for which the claim is proved."""
    if not claim.epsilon:
        raise InputError("epsilon must be above 0: finite weights leave some error")
    target, fits = _joint(claim), affordable_places(claim.target)
    if claim.epsilon * 10**fits < 1:
        raise LimitError(
            f"so small an epsilon would cost more than the limit for {len(target):,} states; "
            f"1e-{fits} would fit"
        )
    plan = design(kind, target.cube, list(target.counts), method, bounded)
    with ctx.workprec(53):
        result = _least(partial(_trial, plan, target, claim, executor), claim, plan, _rate(kind, target))
    return replace(result, notes=result.notes + _remarks(result.network, bounded))


def affordable_places(target: Distribution) -> int:
    """The most leading zeros that epsilon may have."""
    return min(int((MAX_WORK / len(target)) ** (2 / 3)), MAX_DIGITS)


def divergence_by_steepness(
    kind: str, target: Distribution, ts: Iterable[Any], method: str | None = None, bounded: bool = False
) -> list[Bounds]:
    """The proved KL of one construction at each t, with digits to spare."""
    plan, curve = design(kind, target.cube, list(target.counts), method, bounded), []
    for t in track(list(map(rational, ts)), "Bounding the divergence"):
        if not 0 < t <= MAX_STEEPNESS:
            raise InputError(f"a steepness lies above 0 and at most at {MAX_STEEPNESS}")
        places = 4 + math.ceil(t / 2)
        curve += [_trial(plan, target, Approximates(target, Fraction(1, 100**places)), None, t, places).kl]
    return [kl for kl in curve if kl]


def _trial(
    plan: Design,
    target: Distribution,
    claim: Approximates,
    executor: Executor | None,
    t: Fraction,
    places: int,
) -> Result:
    scale = Decimals.of(target, t, places)
    network = replace(plan.make(scale.logs(target), scale), variables=target.variables, claim=claim)
    # Just short of t, a sparse sum lists all that is meant to happen. Where it can afford to list the
    # likeliest leaks too, the bound is tighter.
    few = not network.kind.deep and not plan.helpers and network.W[0].size <= 2**16
    nats = t * (Fraction(3, 2) if few else Fraction(19, 20))
    unit = "places" if places > 1 else "place"
    note = f"method {plan.method}, steepness t = {text(t)}, {places} decimal {unit}"
    planner = Cheapest(*claim.precision, nats=nats, quick=DENSE)
    return replace(first_bound(network, claim, planner, executor), notes=(note,))


def _rate(kind: str, target: Distribution) -> int:
    """With no zeros in the target a leak counts by its square, unless the sum cannot say where it went."""
    return 2 if len(target) == target.cube.size and (not Kind(kind).deep or len(target) <= 2**8) else 1


def _least(trial: Callable[[Fraction, int], Result], claim: Approximates, plan: Design, rate: int) -> Result:
    """Bracket the least t that is proved, supposing that the bound falls like e^(−rate·t)."""
    epsilon = ball(claim.epsilon)
    nats = max(-float(epsilon.log()), 0)
    # An error of δ in the logs costs about δ²/2, so half of epsilon's digits are enough.
    spread = plan.roundings * (3 if claim.inputs else 1) / 12
    places = max(1, math.ceil((nats + math.log(spread)) / math.log(100)))
    t = _on_grid(nats / rate + math.log(plan.units + 1) * (rate + 1) / 3)
    failed, failed_excess, proved, proved_excess, best = Fraction(0), math.inf, Fraction(0), -math.inf, None
    for _ in track(iter(range(TRIALS)), "Seeking the least steepness"):
        result = trial(t, places)
        assert result.kl
        low, high = result.kl.ends
        excess = float((high / epsilon).log()) if high > 0 else -math.inf
        rounding = arb(plan.roundings**2) / (8 * 100**places)
        has_stalled = excess < 5 and failed_excess - excess < (t - failed) / 4
        if result:
            # What rounding cannot explain is leaked mass. If a tenth less would leak too much, do not try it.
            leak = high - low.min(rounding)
            if leak * ball(t / 10).exp() > epsilon:
                return result
            proved, proved_excess, best = t, excess, result
        elif not best and has_stalled and 10 * rounding > epsilon:
            # More steepness no longer helps, and rounding may be why. A looser kind of sum may be too.
            places, t, failed, failed_excess = places + 1, failed, Fraction(0), math.inf
            continue
        else:
            failed, failed_excess = t, excess
        aim = max(min(t + excess / rate, 2.0 * t + 2), t / 2.0) * 1.03
        if not best:
            t = _on_grid(max(aim, t * 1.05))
        elif failed >= proved * 9 / 10 or proved - failed <= TENTH:
            return best
        else:
            if 0 < failed_excess - proved_excess < math.inf:  # both ends are known, and so is the true rate
                aim = failed + (proved - failed) * failed_excess / (failed_excess - proved_excess)
            # Each trial narrows the bracket by a tenth at least, or closes it.
            t = min(_on_grid(max(aim, failed * 1.08)), _on_grid(proved * 9 / 10), proved - TENTH)
    reason = f"no steepness was proved in {TRIALS} trials"
    return best or replace(result, verdict=Verdict.UNDECIDED, reason=reason)


def _on_grid(t: float | Fraction) -> Fraction:
    return max(math.ceil(t * 10), 1) * TENTH


def _joint(claim: Approximates) -> Distribution:
    """The target with its inputs made equally likely, so that a rare one is no harder than the rest."""
    if not claim.inputs:
        return claim.target
    groups = [(counts, sum(counts.values())) for counts in claim.conditionals().values()]
    # Nearly equal will do, and keeps the integers short.
    most = 1024 * max(total for _, total in groups)
    weights = {x: count * (most // total) for counts, total in groups for x, count in counts.items()}
    return Distribution.on(claim.target.cube, weights, claim.target.variables)


def _remarks(network: Exact, bounded: bool) -> tuple[str, ...]:
    if bounded or not network.has_backward_signal or network.depth <= 2 or network.largest <= 709:
        return ()
    harm = "their exponentials overflow"
    if network.largest * network.denominator > 2**53:
        harm += " and float64 drops digits that they need"
    return (
        f"the weights leave the range that floats can use ({harm}); an RBM or a DBN has far smaller weights, "
        "and --bounded stops a DBM's growing with depth",
    )
