"""The result of checking a claim, as the user gets it."""

from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from symdbm.claims.claim import Claim, Finding
from symdbm.errors import Verdict
from symdbm.exact import text
from symdbm.model.architecture import Architecture
from symdbm.model.layers import Exact

Subject = TypeVar("Subject", bound=Architecture)

SIGNS = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {"\\": r"\backslash", "^": r"\wedge", "~": r"\sim"}
LATEX = {ord(sign): rf"}}{command}\text{{" for sign, command in SIGNS.items()}
"""Notes quote the user's names. A special sign steps out of \\text, where MathJax reads no escapes."""


@dataclass(frozen=True, repr=False, kw_only=True)
class Result(Finding, Generic[Subject]):
    """A verdict on a claim about a network. It is true only if the claim is proved."""

    network: Subject
    claim: Claim
    notes: tuple[str, ...] = field(default=(), compare=False)
    """How the target was read and the network built. No verdict rests on these."""

    @classmethod
    def of(cls, network: Subject, claim: Claim, found: Finding) -> "Result[Subject]":
        return cls(**vars(found), network=network, claim=claim)

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED

    @property
    def word(self) -> str:
        return self.verdict.value

    @property
    def scope(self) -> str:
        return self.claim.scope

    @property
    def rests_on(self) -> str:
        return self.claim.rests_on

    def to_json(self) -> dict[str, Any]:
        data = {
            "verdict": self.word,
            "claim": str(self.claim),
            "scope": self.scope,
            "rests_on": self.rests_on,
        }
        data |= {key: getattr(self.network, key) for key in ("kind", "levels", "sizes", "depth")}
        if isinstance(self.network, Exact):
            data["largest_weight"] = text(self.network.largest)
        if self.reason:
            data["reason"] = self.reason
        return data | {"notes": list(self.notes)} | self.claim.facts(self)

    def _rows(self) -> list[tuple[str, str]]:
        rows = [(self.word, str(self.claim)), ("network", str(self.network))]
        if self.kl:
            rows.append(("KL", f"in {self.kl.interval()}"))
        return rows

    def __repr__(self) -> str:
        rows = [*self._rows(), ("reason", self.reason)]
        return "\n".join([*self.notes, *(f"{name}: {value}" for name, value in rows if value)])

    def _repr_latex_(self) -> str:
        rows = [rf"\textbf{{{name}}} & \text{{{value}}}" for name, value in self._rows()]
        rows += [rf"& \text{{{note.translate(LATEX)}}}" for note in self.notes]
        return r"$\begin{array}{ll} " + r" \\ ".join(rows) + r" \end{array}$"
