"""The claim that no network of an architecture is within epsilon of a target."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Self

from symdbm.claims.approximates import Approximates
from symdbm.claims.claim import Claim, Finding
from symdbm.errors import InputError, Verdict
from symdbm.exact import text
from symdbm.model.architecture import Architecture
from symdbm.model.fields import field, number_field
from symdbm.model.variables import Variable
from symdbm.verify.cases import Cases
from symdbm.verify.closeness import Closeness, Flaw
from symdbm.verify.pigeonhole import Pigeonhole


@dataclass(frozen=True)
class Impossible(Claim):
    """The `goal` is false for all weights. With no proof, that is undecided."""

    goal: Approximates
    proof: Pigeonhole | Cases | None = None

    keys = "kl_above", "target", "inputs", "modes", "layers", "cases"
    needs_weights = False
    is_certificate = True
    scope = "all weights, for this architecture and this target"

    def __post_init__(self) -> None:
        if not self.goal.epsilon:
            raise InputError("epsilon must be above 0")
        if self.goal.within:
            raise InputError("a proof of impossibility is replayed on a target with rational weights")

    @property
    def rests_on(self) -> str:
        return (self.proof or self.goal).rests_on

    def __str__(self) -> str:
        bound = text(self.goal.epsilon)
        if self.goal.inputs:
            return f"whatever the weights, KL(target(·|x) ‖ network(·|x)) > {bound} for some input x"
        return f"whatever the weights, KL(target ‖ network) > {bound}"

    def check(self, network: Architecture, executor: Executor | None = None) -> Finding:
        network.match(self.goal.target.cube)
        if self.proof is None:
            return Finding(Verdict.UNDECIDED, "there is no proof to replay")
        try:
            self.proof.replay(network, closeness(self.goal))
        except Flaw as flaw:
            return Finding(Verdict.REJECTED, str(flaw))
        return Finding(Verdict.PROVED, str(self.proof))

    def facts(self, found: Finding) -> dict[str, Any]:
        bounds = {key: value for key, value in self.goal.facts(found).items() if key != "kl_at_most"}
        return {"kl_above": text(self.goal.epsilon)} | bounds

    def to_json(self) -> dict[str, Any]:
        goal = self.goal.to_json()
        data = {"kl_above": goal.pop("kl_at_most")} | goal
        if isinstance(self.proof, Pigeonhole):
            data["modes"] = self.proof.modes
        if isinstance(self.proof, Cases):
            data["layers"] = self.proof.layers
            data["cases"] = [{"split": node} if isinstance(node, str) else node for node in self.proof.nodes]
        return data

    @classmethod
    def from_json(cls, data: dict[str, Any], network: Architecture, variables: tuple[Variable, ...]) -> Self:
        goal = Approximates.from_json(
            data | {"kl_at_most": text(number_field(data, "kl_above"))}, network, variables
        )
        if "modes" not in data:
            nodes = tuple(map(_node, field(data, "cases", list)))
            return cls(goal, Cases(field(data, "layers", int), nodes))
        if data.keys() & {"layers", "cases"}:
            raise InputError('a certificate has "modes", or "layers" and "cases", but not both')
        return cls(goal, Pigeonhole(tuple(field(data, "modes", list))))


def _node(entry: Any) -> Any:
    return field(entry, "split", str) if isinstance(entry, dict) and entry.keys() == {"split"} else entry


def closeness(goal: Approximates) -> Closeness:
    return Closeness(goal.target.cube, goal.target.counts, goal.epsilon, goal.input_units)
