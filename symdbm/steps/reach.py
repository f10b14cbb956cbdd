"""Steps about networks: the kernel's rules, and distances that Arb bounds."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from flint import arb, ctx

from symdbm.claims.approximates import Approximates
from symdbm.claims.impossible import Impossible
from symdbm.claims.universal import Universal
from symdbm.constructions.obstacles import rule_out
from symdbm.constructions.schedule import Schedule
from symdbm.cube.states import Cube
from symdbm.deciding import decide
from symdbm.errors import InputError, Undecided, Verdict
from symdbm.exact import rational
from symdbm.family import Family
from symdbm.model.architecture import Architecture, Kind
from symdbm.model.arrays import arrays
from symdbm.model.bounds import Bounds, bits_for
from symdbm.model.distribution import SHOWN, Distribution
from symdbm.network import Network
from symdbm.steps.results import Step, worst
from symdbm.steps.scopes import Scope
from symdbm.symbolic.algebra import decide as compare
from symdbm.symbolic.expressions import enclose
from symdbm.symbolic.masses import SymbolicDistribution, masses, normalised
from symdbm.verify.kernel import layer_rule, stacking_rule
from symdbm.verify.rejection import Rejected

Flat = bool | Iterable[str]
"""The states under the top layer for the flat rule: True for all, and False for the top rule instead."""


def share(W: Any, b: Any, before: Iterable[str], levels: int = 2) -> set[str]:
    """The states that a feedforward layer with the direction W·h + b reaches from these; or `Rejected`.

    >>> sorted(share([[2, 0], [0, 1]], [-1, 0], ["00", "10"]))
    ['00', '01', '10', '11']
    """
    (matrix,), _ = arrays([W], [])
    if matrix.ndim != 2:
        raise InputError("W is a matrix, with a row for each unit below and a column for each unit above")
    layer = Network.of("rbm", [matrix], [b, [0] * matrix.shape[1]], levels)
    S = set(map(layer.cube(1).parse, before))
    if not S:
        raise InputError("a layer needs at least one state to start from")
    layer_rule(layer, 0, S)
    return set(map(layer.cube().text, S))


def reach(
    direction: Network | Family, helpers: Collection[int] | None = None, flat: Flat = False
) -> set[str]:
    """The visible states that the kernel's rules give for a whole direction; or `Rejected`."""
    network = direction.direction if isinstance(direction, Family) else direction
    claim = network.claim if isinstance(network.claim, Universal) else Universal()
    if helpers is not None or flat:
        claim = Universal(tuple(helpers or ()), flat if isinstance(flat, bool) else tuple(flat))
    return set(map(network.cube().text, stacking_rule(network, claim.helpers, claim.flat_states(network))))


def shares(text: str, W: Any, b: Any, before: Iterable[str], after: Iterable[str], levels: int = 2) -> Step:
    """A feedforward layer takes the distributions on `before` to all those on `after`, in its closure."""
    cube = Cube(len(b) // (levels - 1), levels)
    try:
        return _covers(text, cube, share(W, b, before, levels), after, whole=False)
    except Rejected as rejection:
        return _rejected(text, rejection)


def reaches(
    text: str,
    direction: Network | Family,
    states: Iterable[str] | None = None,
    helpers: Collection[int] | None = None,
    flat: Flat = False,
) -> Step:
    """The direction's architecture approximates every distribution on these states; by default, on all."""
    try:
        return _covers(text, direction.cube(), reach(direction, helpers, flat), states, whole=True)
    except Rejected as rejection:
        return _rejected(text, rejection)


def _covers(text: str, cube: Cube, found: set[str], wanted: Iterable[str] | None, whole: bool) -> Step:
    numbers = range(cube.size) if wanted is None else sorted(set(map(cube.parse, wanted)))
    if not numbers:
        raise InputError("name at least one state to reach")
    for state in map(cube.text, numbers):
        if state not in found:
            return _rejected(text, f"state {state} is not reached; the rules give {_support(sorted(found))}")
    noun = "targets" if whole and len(numbers) == cube.size else "targets on the given states"
    scope = Scope.listed(noun, n=cube.n) if cube.q == 2 else Scope.listed(noun, q=cube.q, n=cube.n)
    return Step("kernel rule", text, Verdict.PROVED, scope, (f"reaches {_support(sorted(found))}",))


def _rejected(text: str, reason: object) -> Step:
    """Another direction might do, so the claim is not refuted."""
    return Step("kernel rule", text, Verdict.UNDECIDED, witness=f"the direction is rejected: {reason}")


def _support(states: Sequence[str]) -> str:
    return "{" + ", ".join(states) + "}" if len(states) <= SHOWN else f"{len(states):,} states"


def within(text: str, network: Network, target: Any, epsilon: Any, inputs: int = 0) -> Step:
    """KL(target ‖ network) ≤ epsilon; with `inputs`, for each conditional given so many variables."""
    if not isinstance(network, Network):
        raise InputError("a bound is about one network; get it from a family with `.at(t)`")
    p = target if isinstance(target, Distribution) else normalised(target, network.levels).distribution()
    result = decide(network, Approximates(p, rational(epsilon), inputs))
    details = [f"{network.architecture}: {result.claim}"]
    details += [f"KL in {result.kl.interval()}"] if result.kl else []
    return Step("divergence", text, result.verdict, details=tuple(details), witness=result.reason)


def impossible(text: str, kind: str, target: Any, hidden: int | Sequence[int], epsilon: Any) -> Step:
    """Every network with these hidden layers has KL(target ‖ network) > epsilon."""
    p = target if isinstance(target, Distribution) else normalised(target).distribution()
    sizes, goal = (hidden,) if isinstance(hidden, int) else tuple(hidden), Approximates(p, rational(epsilon))
    shape, found = Architecture(Kind(kind), p.cube.q, (p.cube.n, *sizes)), rule_out(kind, sizes, goal).claim
    # The search only proposes: its proof is replayed for the shape and the goal that were asked about.
    result = decide(shape, Impossible(goal, getattr(found, "proof", None)))
    formula = f"{shape}: {result.claim}"
    if not result:
        return Step("certificate", text, Verdict.UNDECIDED, witness=result.reason, formula=formula)
    scope = Scope.listed("weights", of=f"the {shape}")
    return Step("certificate", text, Verdict.PROVED, scope, (result.reason,), formula=formula)


class Stage(NamedTuple):
    """One layer of a family, and the distribution that is intended there; by default, its limit."""

    label: str
    family: Family
    layer: int = 0
    intended: Any = None


def each_layer(family: Family, intended: Sequence[Any] | None = None) -> list[Stage]:
    """From the layer under the top one down. `intended` runs from the visible layer up."""
    return [
        Stage(f"layer {l}", family, l, None if intended is None else intended[l])
        for l in reversed(range(family.depth))
    ]


def each_unit(rbm: Family, intended: Sequence[Any] | None = None) -> list[Stage]:
    """An RBM with none of its hidden units, then with the first, and so on."""
    stages = []
    for j in range(rbm.sizes[1] + 1):
        rows = j * (rbm.levels - 1)
        part = Family(rbm.kind, rbm.levels, (rbm.W[0][:, :rows],), (rbm.b[0], rbm.b[1][:rows]), rbm.t)
        stages.append(
            Stage(f"{j} hidden unit{'s' * (j != 1)}", part, 0, None if intended is None else intended[j])
        )
    return stages


def gathered(schedule: Schedule, target: Any) -> list[SymbolicDistribution]:
    """What a schedule intends at each layer from the visible one up: a source holds all that it passes on."""
    cube = schedule.cube
    layers = [normalised(target, cube.q)]
    for moves in reversed(schedule.layers):
        origin = {new: source for move in moves for source, new in move.carried(cube)}
        held = Counter[Any]()
        for state, mass in layers[-1].masses.items():
            held[origin.get(state, state)] += mass
        layers.append(SymbolicDistribution(cube, dict(sorted(held.items()))))
    return layers


def stages(text: str, parts: Iterable[Stage], t: Any, epsilon: Any, digits: int = 15) -> Step:
    """Each stage tends to what is intended, and at this t is within epsilon of it in total variation."""
    bound, details, checks = rational(epsilon), [], []
    for label, family, layer, given in parts:
        try:
            found = family.limit(layer)
        except Undecided as error:
            return Step("stages", text, Verdict.UNDECIDED, witness=f"{label}: {error}")
        intended = found if given is None else masses(given, family.levels)
        if intended.cube != found.cube or any(p.free_symbols for p in intended.values()):
            raise InputError(f"{label}: what is intended must be numbers, on {found.cube.n} units")
        distance = _distance(family, layer, intended, t, digits)
        details.append(f"{label}: support {_support(list(intended))}, total variation {distance} at t = {t}")
        for x in sorted({*found, *intended}):
            checks.append((f"{label}, the limit at {x}: ", *compare(found[x], "=", intended[x])))
        far = Verdict.REFUTED if distance.above(bound) else Verdict.UNDECIDED
        reason = f"it lies in {distance.interval()}, and the bound is {epsilon}"
        checks.append(
            (f"{label}, the distance: ", Verdict.PROVED if distance.at_most(bound) else far, reason)
        )
    verdict, witness = worst(checks)
    return Step("stages", text, verdict, details=tuple(details), witness=witness)


def _distance(family: Family, layer: int, intended: SymbolicDistribution, t: Any, digits: int) -> Bounds:
    """The total variation. It is a small difference, so the probabilities need more digits than it does."""
    for more in (32, 128, 512):
        table = family.at(t, digits=digits + more + 8).marginal(layer, digits + more)
        with ctx.workprec(bits_for(digits + more) + 32):
            total = sum((abs(p.ball() - enclose(intended[x])) for x, p in table.items()), arb(0)) / 2
            distance = Bounds.of(total, digits=digits)
            if total.rel_accuracy_bits() >= bits_for(digits):
                break
    return distance
