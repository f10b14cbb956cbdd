"""The claim that a network is within epsilon of a target."""

from collections.abc import Generator, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from symdbm.claims.claim import Claim, Finding
from symdbm.errors import InputError, Verdict
from symdbm.exact import text
from symdbm.model.architecture import Architecture
from symdbm.model.bounds import Bounds
from symdbm.model.distribution import Distribution
from symdbm.model.fields import field, number_field, written
from symdbm.model.layers import Exact
from symdbm.model.variables import Variable, spelled, width
from symdbm.verify.dense import DenseAttempt
from symdbm.verify.divergence import Conditionals, Judgement, drift, judgements
from symdbm.verify.enclosing import Attempt, Planner
from symdbm.verify.events import Question
from symdbm.verify.sparse import Work


@dataclass(frozen=True)
class Approximates(Claim):
    """KL(target ‖ network) ≤ epsilon.

    With `inputs`, that holds for the conditional of the other variables given the first `inputs` variables,
    at each of their values that occurs in the target. With `within`, the true target is known only by its
    weights, each within that share of `target`'s. A verdict then holds for every such target.
    """

    target: Distribution
    epsilon: Fraction
    inputs: int = 0
    within: Fraction = Fraction(0)

    keys = "kl_at_most", "target", "inputs", "target_within"
    scope = "these weights and this target"
    rests_on = "Arb's ball arithmetic, and float64 only with its roundings counted"

    def __post_init__(self) -> None:
        if self.epsilon < 0:
            raise InputError("epsilon must not be negative")
        if not 0 <= self.within <= Fraction(1, 3):
            raise InputError('"target_within" must lie between 0 and 1/3')
        if not 0 <= self.inputs < len(self.target.variables):
            most = len(self.target.variables) - 1
            raise InputError(
                f"the number of inputs is at most {most} here, since one variable must be output"
            )

    @property
    def input_units(self) -> int:
        return width(self.target.variables[: self.inputs], self.target.cube.q)

    @property
    def drift(self) -> Fraction:
        return drift(self.within)

    @property
    def precision(self) -> tuple[int, int]:
        """With room for every digit of epsilon."""
        length = self.epsilon.denominator.bit_length()
        return max(length - self.epsilon.numerator.bit_length(), 0) + 4, 4 * length

    def grouped(self) -> Conditionals:
        return Conditionals(self.target.cube, self.target.counts, self.input_units)

    def conditionals(self) -> dict[int, dict[int, int]]:
        """The target's counts, grouped by the state of the input units."""
        return self.grouped().groups

    def __str__(self) -> str:
        words = f"KL(target ‖ network) ≤ {text(self.epsilon)}"
        if self.inputs:
            words = f"KL(target(·|x) ‖ network(·|x)) ≤ {text(self.epsilon)} for each input x of the target"
        if self.within:
            words += f", whatever relative error up to {text(self.within)} the target's weights have"
        return words

    def check(
        self, network: Exact, executor: Executor | None = None, planner: Planner | None = None
    ) -> Finding:
        found = Finding(Verdict.UNDECIDED, "no sum was tried")
        for found in self.findings(network, executor, planner or self._unplanned):
            if found.verdict is not Verdict.UNDECIDED:
                break
        return found

    def findings(self, network: Exact, executor: Executor | None, planner: Planner) -> Iterator[Finding]:
        """The checker's judgement after each sum, in words."""
        for found in judgements(network, self.grouped(), self.epsilon, self.within, planner, executor):
            kl = Bounds(found.kl.low, found.kl.high)
            yield Finding(found.verdict, self._reason(found, kl), kl)

    def _unplanned(self, question: Question) -> Generator[Attempt, Work | None, None]:
        """One dense sum in balls, whatever it costs."""
        yield DenseAttempt(2 * self.precision[0] + 64)

    def _reason(self, found: Judgement, kl: Bounds) -> str:
        if found.verdict is Verdict.PROVED:
            return ""
        if found.verdict is Verdict.UNDECIDED:
            return f"at the cap on precision or cost ({found.precision} bits) the KL lies in {kl.interval(9)}"
        which, cube = "the divergence", self.target.cube
        if self.inputs:
            inputs = self.target.variables[: self.inputs]
            which += f" given {spelled(inputs, cube.q, cube.digits(found.witness))}"
        return (
            f"{which} is at least {kl.end(False, 9)}; its largest term is at state {cube.text(found.witness)}"
        )

    def facts(self, found: Finding) -> dict[str, Any]:
        if found.kl is None:
            return {}
        lower, upper = found.kl.end(False, 15), found.kl.end(True, 15)
        return {"kl_at_most": text(self.epsilon), "kl_lower": lower, "kl_upper": upper}

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"kl_at_most": written(self.epsilon)}
        if self.inputs:
            data["inputs"] = self.inputs
        if self.within:
            data["target_within"] = written(self.within)
        return data | {"target": {state: written(p) for state, p in self.target.items()}}

    @classmethod
    def from_json(cls, data: dict[str, Any], network: Architecture, variables: tuple[Variable, ...]) -> Self:
        target = Distribution(field(data, "target", dict | list), network.levels)
        network.match(target.cube)
        target = Distribution.on(target.cube, target.counts, variables)
        epsilon, within = number_field(data, "kl_at_most"), number_field(data, "target_within", 0)
        return cls(target, epsilon, field(data, "inputs", int, 0), within)
