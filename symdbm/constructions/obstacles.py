"""Finding a proof that an architecture cannot meet a goal. The trusted checker replays each one."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from symdbm.checking import Result
from symdbm.claims.approximates import Approximates
from symdbm.claims.claim import Finding
from symdbm.claims.impossible import Impossible, closeness
from symdbm.constructions.branching import Budget, Stuck, find_cases
from symdbm.deciding import decide
from symdbm.errors import LimitError, Verdict
from symdbm.model.architecture import Kind
from symdbm.network import Blueprint
from symdbm.verify.cases import Cases, Joint, undirected_depth
from symdbm.verify.closeness import Closeness
from symdbm.verify.pigeonhole import MAX_NEIGHBOURS, Pigeonhole, needed_strength, strength

QUICK = 30_000_000
"""A budget of about a third of a second."""
THOROUGH = 3_000_000_000


def rule_out(kind: str, hidden: tuple[int, ...], goal: Approximates, budget: int = THOROUGH) -> Result:
    """That no network with these hidden layers meets the goal: proved, or undecided with the reason.

    A proved result's network is the certificate.
    """
    return Obstacles(goal, budget).against(kind, hidden)


def hidden_at_least(kind: str, goal: Approximates, enough: int | None = None, budget: int = QUICK) -> int:
    """A proved lower bound on the first hidden layer of a network that meets the goal, at any depth.

    `enough` is a size that is known to meet it, so that no work is spent on that one.
    """
    # A proof that speaks of one hidden layer of two holds whatever lies above that layer.
    above = (1,) if Kind(kind).deep else ()
    obstacles, units = Obstacles(goal, budget), 0
    with suppress(LimitError):
        while units != enough and obstacles.against(kind, (units, *above), layers=1):
            units += 1
    return units


class Obstacles:
    """The proofs for one goal, which share a budget."""

    def __init__(self, goal: Approximates, budget: int) -> None:
        self.goal, self.budget = goal, Budget(budget)
        self.unproved = Impossible(goal)

    @cached_property
    def close(self) -> Closeness:
        return closeness(self.goal)

    @cached_property
    def likeliest(self) -> list[str]:
        return sorted(self.close.counts, key=self.close.counts.__getitem__, reverse=True)

    @cached_property
    def modes(self) -> list[list[tuple[Fraction, str]]]:
        """For each input its strong modes, strongest first, among as many states as the budget allows."""
        close, by_input = self.close, dict[str, list[tuple[Fraction, str]]]()
        neighbours = min(self.budget.left // 100, MAX_NEIGHBOURS)
        for state in self.likeliest[: neighbours // (close.degree + 4)]:
            if own := strength(close, state):
                by_input.setdefault(close.input(state), []).append((own, state))
        return [sorted(modes, key=lambda mode: -float(mode[0])) for modes in by_input.values()]

    def _pigeonhole(self, units: int) -> Pigeonhole | None:
        """The fewest modes that a first hidden layer cannot serve."""
        for modes in self.modes:
            if units < len(modes).bit_length():
                holes = self.close.cube.q**units
                for lost, (weakest, _) in enumerate(modes[holes:], 1):
                    if weakest > needed_strength(self.close, lost):
                        return Pigeonhole(tuple(state for _, state in modes[: holes + lost]))
        return None

    def against(self, kind: str, hidden: tuple[int, ...], layers: int | None = None) -> Result:
        target = self.goal.target
        blueprint = Blueprint(Kind(kind), target.cube.q, (target.cube.n, *hidden), target.variables)
        try:
            claim = Impossible(self.goal, self._proof(blueprint, layers or undirected_depth(blueprint)))
        except (Stuck, LimitError) as why:
            return Result.of(blueprint, self.unproved, Finding(Verdict.UNDECIDED, str(why)))
        return decide(replace(blueprint, claim=claim), claim)

    def _proof(self, blueprint: Blueprint, most_layers: int) -> Pigeonhole | Cases:
        if pigeonhole := self._pigeonhole(blueprint.sizes[1]):
            return pigeonhole
        # Fewer layers give a smaller tree, and more give a finer one.
        for layers in range(1, most_layers):
            with suppress(Stuck):
                return find_cases(Joint(blueprint, layers, self.close), self.likeliest, self.budget)
        return find_cases(Joint(blueprint, most_layers, self.close), self.likeliest, self.budget)
