"""Whether any network of one shape is close to a target: a proof that none is, or one that is."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from symdbm.building import best_network, shape_of
from symdbm.checking import Result
from symdbm.constructions.obstacles import QUICK, THOROUGH, rule_out
from symdbm.constructions.proposals import Constructions
from symdbm.errors import LimitError, Undecided, Verdict
from symdbm.files.goals import Goal, read_goal
from symdbm.model.architecture import Architecture


def impossible(
    kind: str,
    target: Any,
    hidden: Any,
    epsilon: Any,
    *,
    inputs: int = 0,
    effort: int = 1,
    executor: Executor | None = None,
    **reading: Any,
) -> Result:
    """Prove that every `rbm`, `dbn` or `dbm` with these hidden layers has KL(target ‖ network) > epsilon.

    If that is proved, the result's `network` is the certificate, which has no weights. If it is refuted, it
    is a network within epsilon. The target is anything that `read_target` takes, and `reading` its options.

    >>> xor = {"000": 1, "011": 1, "101": 1, "110": 1}
    >>> [impossible("rbm", xor, hidden, epsilon=0.01).verdict.value for hidden in (2, 3)]
    ['proved', 'refuted']
    """
    goal = read_goal(target, epsilon, inputs, **reading)
    shape = shape_of(kind, goal.claim.target.cube, hidden)
    result = _settle(Constructions(shape.kind, goal.claim, effort, executor), shape, goal)
    return replace(result, notes=goal.notes + result.notes)


def _settle(constructions: Constructions, shape: Architecture, goal: Goal) -> Result:
    """A short search for a proof comes first and a long one last, since a fit ends the question sooner."""
    if quick := rule_out(shape.kind, shape.sizes[1:], goal.implied, QUICK):
        return quick
    try:
        best = best_network(shape, goal.claim, constructions.effort, constructions.executor)
    except (LimitError, Undecided) as why:
        best = replace(quick, reason=str(why))
    if best:
        reason = f"this network has {goal.claim}"
        return replace(best, verdict=Verdict.REFUTED, claim=quick.claim, reason=reason)
    if thorough := rule_out(shape.kind, shape.sizes[1:], goal.implied, THOROUGH * constructions.effort):
        return thorough
    return replace(best, claim=thorough.claim, reason=f"no proof, as {thorough.reason}; {best.reason}")
