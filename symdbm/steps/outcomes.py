"""What a statement comes to: its verdict, scope and dependencies, computed from its steps."""

from dataclasses import dataclass
from typing import Any

from symdbm.errors import Verdict
from symdbm.steps.results import Step, as_math, as_text, record
from symdbm.steps.scopes import INSTANCES, Scope, distinct


@dataclass(frozen=True, repr=False)
class Outcome:
    """A statement with its checked steps. It is true only if it is proved."""

    id: str
    title: str
    source: str
    words: str
    latex: str
    expected: Verdict
    steps: tuple[Step, ...]
    slip: str = ""
    conclusion: Step | None = None
    """Whether the steps yield the statement's claim, if it has one."""
    unlimited: bool = False
    """Whether its claim has no upper limit on a size."""

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED

    @property
    def verdict(self) -> Verdict:
        record(self)
        own = {step.found for step in self.steps if step.checked and step.role != "printed"}
        printed = {step.found for step in self.steps if step.role == "printed"}
        claim = None if self.conclusion is None else self.conclusion.found
        # A step that fails says nothing against a claim, nor is a line refuted until it is mended.
        if not printed and Verdict.REFUTED in (own if claim is None else {claim}):
            return Verdict.REFUTED
        if (
            own & {Verdict.REFUTED, Verdict.UNDECIDED}
            or printed - {Verdict.REFUTED}
            or claim is Verdict.UNDECIDED
        ):
            return Verdict.UNDECIDED
        if self.unchecked:
            return Verdict.INCOMPLETE
        if not any(step.role == "proof" for step in self._carrying):
            return Verdict.UNDECIDED
        if claim is not None:
            return claim
        return Verdict.REFUTED if printed else Verdict.PROVED

    @property
    def as_expected(self) -> bool:
        return self.verdict is self.expected

    @property
    def for_all_sizes(self) -> bool:
        return self.unlimited and self.verdict in (Verdict.PROVED, Verdict.INCOMPLETE)

    @property
    def claim(self) -> str:
        return "" if self.conclusion is None else self.conclusion.formula

    @property
    def _carrying(self) -> list[Step]:
        carrying = (
            step for step in self.steps if step.role == "proof" or (step.depends and step.role != "printed")
        )
        return [step for step in carrying if step.checked]

    @property
    def extent(self) -> Scope:
        if self.conclusion is not None:
            return self.conclusion.extent
        return Scope.weakest([step.extent for step in self._carrying] or [INSTANCES])

    @property
    def scope(self) -> str:
        if self.conclusion is not None:
            return "a counterexample" if self.conclusion.found is Verdict.REFUTED else str(self.extent)
        if not self._carrying:
            return "no checked step"
        parts: dict[str, list[Scope]] = {}
        for step in sorted(self._carrying, key=lambda step: not step.part):
            parts.setdefault(f"{step.part} for " if step.part else "", []).append(step.extent)
        words = "; ".join(f"{name}{Scope.weakest(own)}" for name, own in parts.items())
        return f"mended: {words}" if any(step.role == "printed" for step in self.steps) else words

    @property
    def _all(self) -> tuple[Step, ...]:
        return self.steps if self.conclusion is None else (*self.steps, self.conclusion)

    @property
    def cited(self) -> tuple[str, ...]:
        return distinct(step.cited for step in self._all)

    @property
    def unchecked(self) -> tuple[str, ...]:
        """The arguments in words that it rests on, its own and inherited."""
        return distinct(step.unchecked for step in self._all)

    @property
    def depends(self) -> tuple[str, ...]:
        """The earlier statements that it rests on, directly or not."""
        # A later lemma of this statement may use its claim.
        return distinct(
            [x for x in step.depends if x != self.id or step.kind != "lemma"] for step in self.steps
        )

    def as_step(self, text: str = "") -> Step:
        """For a statement that leans on this one. A false lemma leaves open what was drawn from it."""
        verdict = self.verdict
        holds = verdict in (Verdict.PROVED, Verdict.INCOMPLETE)
        return Step(
            "earlier statement",
            f"{self.id}: {text or self.title}",
            verdict if holds else Verdict.UNDECIDED,
            self.extent,
            witness="" if verdict else f"{self.id} is {verdict}",
            formula=self.claim,
            cited=self.cited,
            unchecked=self.unchecked,
            depends=(self.id, *self.depends),
            theorem=self.conclusion.theorem if holds and self.conclusion is not None else None,
        )

    def to_json(self) -> dict[str, Any]:
        plain = (
            "id",
            "title",
            "source",
            "words",
            "claim",
            "latex",
            "scope",
            "for_all_sizes",
            "slip",
            "as_expected",
        )
        data = {name: getattr(self, name) for name in plain}
        data |= {"verdict": self.verdict.value, "expected": self.expected.value}
        data |= {name: list(getattr(self, name)) for name in ("cited", "unchecked", "depends")}
        return data | {
            "definitions": list(self.definitions),
            "steps": [step.to_json() for step in self.steps],
        }

    @property
    def definitions(self) -> tuple[str, ...]:
        """Of the functions in the claim that the logic does not come with."""
        return () if self.conclusion is None else self.conclusion.details

    @property
    def remarks(self) -> list[str]:
        """What must be read with the verdict."""
        lines = []
        if self.conclusion is not None and self.conclusion.witness:
            lines.append(self.conclusion.lines[-1])
        if self.conclusion is None and self.verdict:
            lines.append("the steps are proved; with no claim as a formula, nothing ties them to the title")
        return lines

    def _summary(self) -> list[str]:
        lines = [f"{self.verdict}: {self.scope}", *self.remarks]
        if not self.as_expected:
            lines[0] += f" (expected {self.expected})"
        if self.depends:
            lines.append(f"rests on: {', '.join(self.depends)}")
        return [*lines, *(f"cited: {x}" for x in self.cited), *(f"unchecked: {x}" for x in self.unchecked)]

    def _heading(self) -> str:
        aside = "; ".join(filter(None, [self.slip, self.source]))
        return f"{self.id}: {self.title} ({aside})" if aside else f"{self.id}: {self.title}"

    def __repr__(self) -> str:
        claim = [f"claim: {self.claim}", *(f"    {x}" for x in self.definitions)] if self.claim else []
        steps = [f"{number:2}. {step}" for number, step in enumerate(self.steps, 1)]
        return "\n".join(filter(None, [self._heading(), self.words, *claim, *steps, *self._summary()]))

    def _repr_html_(self) -> str:
        steps = "".join(f"<li>{step._repr_html_()}</li>" for step in self.steps)
        definitions = "".join(f"<br>{as_text(x)}" for x in self.definitions)
        return (
            f"<p><b>{as_text(self._heading())}</b><br>{as_text(self.words)}{as_math(self.latex)}{definitions}</p>"
            f"<ol>{steps}</ol><p>{'<br>'.join(map(as_text, self._summary()))}</p>"
        )
