"""From a target to a network with a proved bound. Constructions propose, and the checker alone judges."""

import math
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import Any

from symdbm.checking import Result
from symdbm.claims.approximates import Approximates
from symdbm.constructions import fitting, obstacles
from symdbm.constructions.proposals import Constructions, Proposal
from symdbm.cube.states import Cube
from symdbm.deciding import decide
from symdbm.errors import InputError, LimitError, Undecided, Verdict
from symdbm.exact import shown, text
from symdbm.files.goals import Goal, read_goal
from symdbm.model.architecture import Architecture, Kind
from symdbm.model.variables import spelled, states

EPSILON = Fraction(1, 10**9)
LEAST_EPSILON = Fraction(1, 10**12)
"""Where the search for the best network of a shape is content."""
MAX_WEIGHTS = 2**24
"""The most weights of a shape that is asked for."""


@dataclass(frozen=True, repr=False, kw_only=True)
class Built(Result):
    """A result of `build`, with what is proved of smaller networks."""

    goal: Goal
    impossibility: Result | None = None
    """The proof that no network of the shape asked for meets the goal. The verdict is then refuted."""

    @cached_property
    def hidden_at_least(self) -> int:
        """A proved lower bound on the first hidden layer, for this target and epsilon."""
        kind, units = self.network.kind, self.network.sizes[1]
        bound = obstacles.hidden_at_least(kind, self.goal.implied, units if self else None)
        if self.impossibility is not None and not kind.deep:
            return max(bound, units + 1)  # a smaller RBM is this one with idle units
        return bound

    @property
    def scope(self) -> str:
        return (self.impossibility or self.claim).scope

    @property
    def rests_on(self) -> str:
        return (self.impossibility or self.claim).rests_on

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"hidden_at_least": self.hidden_at_least}

    def _rows(self) -> list[tuple[str, str]]:
        rows = super()._rows()
        if self and not self.network.kind.deep and self.hidden_at_least:
            units, least = self.network.sizes[1], self.hidden_at_least
            size = f"{units} hidden {'unit' if units == 1 else 'units'}"
            if units == least:
                row = "least size", f"{size}, and {least - 1} {'is' if least == 2 else 'are'} impossible"
            else:
                row = "size", f"{size}, and fewer than {least} is impossible"
            rows.insert(2, row)
        return rows


def build(
    kind: str,
    target: Any,
    epsilon: Any = None,
    *,
    hidden: Any = None,
    method: str | None = None,
    bounded: bool = False,
    inputs: int = 0,
    effort: int = 1,
    executor: Executor | None = None,
    **reading: Any,
) -> Built:
    """The smallest `rbm`, `dbn` or `dbm` found with KL(target ‖ network) ≤ epsilon, proved for its weights.

    Epsilon is 1e-9 by default. `hidden` fixes the hidden layers instead, and then epsilon may be left out,
    for the least bound found. The target is anything that `read_target` takes, and `reading` its options.

    >>> result = build("rbm", {"000": 1, "010": 1, "100": 1, "111": 1}, epsilon=0.01)
    >>> result.verdict.value, result.network.sizes, result.hidden_at_least
    ('proved', (3, 2), 2)
    """
    kind = Kind(kind)
    if hidden is not None and (bounded or method not in (None, "fit")):
        raise InputError("--hidden fits a network of that shape, so it takes no other --method or --bounded")
    default = EPSILON if hidden is None else LEAST_EPSILON
    goal = read_goal(target, default if epsilon is None else epsilon, inputs, **reading)
    constructions, impossibility = Constructions(kind, goal.claim, effort, executor), None
    if hidden is None:
        result = _smallest(constructions, goal, method, bounded)
    elif epsilon is None:
        result = _best(constructions, shape_of(kind, goal.claim.target.cube, hidden))
        goal = goal.at(result.network.claim.epsilon)
    else:
        result, impossibility = _settled(constructions, shape_of(kind, goal.claim.target.cube, hidden), goal)
    notes = (*goal.notes, *result.notes, *_unseen_inputs(goal.claim))
    return Built(**vars(replace(result, notes=notes)), goal=goal, impossibility=impossibility)


def shape_of(kind: str, visible: Cube, hidden: Any) -> Architecture:
    """From the hidden layers as users give them: 8, "8,8" or (8, 8)."""
    if isinstance(hidden, str):
        words = re.split(r"\s*,\s*", hidden.strip())
    else:
        words = list(map(str, hidden)) if isinstance(hidden, Iterable) else [str(hidden)]
    if not words or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise InputError(f"--hidden gives the units of each hidden layer, as 8 or 8,8, not {shown(hidden)}")
    sizes = (visible.n, *map(int, words))
    if sum((a + 1) * (b + 1) for a, b in pairwise(sizes)) * (visible.q - 1) ** 2 > MAX_WEIGHTS:
        raise LimitError(f"a network of that shape is past the limit of {MAX_WEIGHTS:,} weights")
    return Architecture(Kind(kind), visible.q, sizes)


def best_network(
    shape: Architecture, claim: Approximates, effort: int = 1, executor: Executor | None = None
) -> Result:
    """The best network found of this shape: proved if it meets the claim, and else undecided, with its KL."""
    result = _best(Constructions(shape.kind, claim, effort, executor), shape)
    if result.claim == claim:
        return result
    reason = f"the best {shape} that was found has KL at most {text(result.network.claim.epsilon)}"
    return replace(result, verdict=Verdict.UNDECIDED, claim=claim, reason=reason)


def bounds_by_size(
    kind: Kind, target: Any, sizes: Sequence[int], inputs: int, effort: int, executor: Executor | None
) -> list[Fraction]:
    """A proved bound on the KL at each of these rising sizes, until one is tiny or a size is too large."""
    constructions = Constructions(kind, read_goal(target, LEAST_EPSILON, inputs).claim, effort, executor)
    results = [_proved(_judged(proposals, executor)) for proposals in constructions.by_size(sizes)] or [
        _proved(None)
    ]
    # A larger network can copy a smaller one, so it has that one's bound too.
    return list(accumulate((result.network.claim.epsilon for result in results), min))


def _judged(proposals: Iterable[Proposal], executor: Executor | None) -> Result | None:
    """The first proposal whose claim is proved, or else the last."""
    result = None
    for proposal in proposals:
        network, checked = proposal.network, proposal.checked
        assert network.claim
        with suppress(LimitError):
            if checked is None:
                checked = decide(network, network.claim, executor)
            result = replace(checked, notes=proposal.notes)
        if result:
            break
    return result


def _smallest(constructions: Constructions, goal: Goal, method: str | None, bounded: bool) -> Result:
    if bounded or method not in (None, "fit"):
        proposals = constructions.closed_form(method, bounded)
    else:
        least = 1
        if not constructions.kind.deep:
            least = obstacles.hidden_at_least(constructions.kind, goal.implied, budget=obstacles.QUICK // 30)
        proposals = constructions.fitted(least) if method else constructions.smallest(least)
    result = _judged(proposals, constructions.executor)
    if method == "fit" and not result:
        advice = "a larger --effort or --epsilon"
        if goal.claim.epsilon < fitting.FINEST:
            advice = f"an epsilon of {text(fitting.FINEST)} or more"
        raise Undecided(f"no fit that meets epsilon was found; give {advice}, or leave out --method")
    assert result is not None
    return result


def _best(constructions: Constructions, shape: Architecture) -> Result:
    return _proved(_judged(constructions.of_shape(shape), constructions.executor))


def _proved(result: Result | None) -> Result:
    if result is None:
        raise LimitError(
            "the exact sums for fitting this shape are past the limit. What fits is an RBM with about 22 "
            "units on one side, or hidden layers of about 12"
        )
    if not result:
        raise Undecided(f"no bound was proved for the fitted {result.network.architecture}: {result.reason}")
    return result


def _settled(constructions: Constructions, shape: Architecture, goal: Goal) -> tuple[Result, Result | None]:
    """A network of this shape that meets the goal, or a proof that there is none, or the best found."""
    proof = obstacles.rule_out(shape.kind, shape.sizes[1:], goal.implied, obstacles.QUICK // 10)
    if not proof:
        result = best_network(shape, goal.claim, constructions.effort, constructions.executor)
        if result:
            return result, None
        proof = obstacles.rule_out(
            shape.kind, shape.sizes[1:], goal.implied, 10 * obstacles.QUICK * constructions.effort
        )
        if not proof:
            return result, None
    reason = f"no {shape} meets it, whatever the weights: {proof.reason}"
    return replace(proof, verdict=Verdict.REFUTED, claim=goal.claim, reason=reason), proof


def _unseen_inputs(claim: Approximates) -> list[str]:
    inputs, seen = claim.target.variables[: claim.inputs], claim.conditionals()
    cube = Cube(claim.input_units, claim.target.cube.q)
    count = math.prod(len(variable.labels) for variable in inputs) - len(seen)
    if count <= 0:
        return []
    unseen = (spelled(inputs, cube.q, cube.digits(x)) for x in states(inputs, cube.q) if x not in seen)
    names = list(islice(unseen, 8))
    if count > 8:
        names.append("…")
    return [f"inputs that never occur, and carry no claim ({count:,}): {'; '.join(names)}"]
