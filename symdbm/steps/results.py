"""What a step comes to: plain data, computed from its check."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from symdbm.errors import InputError, Verdict
from symdbm.exact import shown
from symdbm.logic.theorems import Theorem
from symdbm.steps.scopes import INSTANCES, Scope

_record: ContextVar[list[Any] | None] = ContextVar("record", default=None)

UNCHECKED = {"citation": "cited", "argument": "left to the reader"}
"""The kinds of step that check nothing, and what stands for their verdict."""


@contextmanager
def recording() -> Iterator[list[Any]]:
    """The steps and statements that are made meanwhile, or whose verdict is looked at.

    Python takes an open step as false and forgets one that is not returned, so this is how they are seen.
    """
    seen: list[Any] = []
    token = _record.set(seen)
    try:
        yield seen
    finally:
        _record.reset(token)


def record(item: Any) -> None:
    if (seen := _record.get()) is not None:
        seen.append(item)


def worst(checks: Iterable[tuple[str, Verdict, str]]) -> tuple[Verdict, str]:
    """From (where, verdict, witness): the first refutation, or else the first doubt."""
    result = None
    for where, verdict, witness in checks:
        if verdict is Verdict.REFUTED:
            return verdict, where + witness
        if result is None or result[0]:
            result = verdict, "" if verdict else where + witness
    return result or (Verdict.UNDECIDED, "there is nothing to check")


@dataclass(frozen=True, repr=False)
class Step:
    """One check. It is true only if it is proved."""

    kind: str
    text: str
    found: Verdict
    """The verdict, read without a record."""
    extent: Scope = INSTANCES
    details: tuple[str, ...] = ()
    witness: str = ""
    """Where a refuted claim fails, or why there is no answer."""
    latex: str = ""
    formula: str = ""
    """What was decided, as plain text."""
    role: str = "proof"
    """`proof`, `illustration` or `printed`."""
    cited: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    """The arguments in words that it rests on."""
    depends: tuple[str, ...] = ()
    part: str = ""
    """The part of its statement that it serves, if that is to show a scope of its own."""
    theorem: Theorem | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"a step starts with its text, not with {shown(str(self.text))}")
        record(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"theorem": None}  # a theorem is made by the rules, and never read back

    @property
    def verdict(self) -> Verdict:
        record(self)
        return self.found

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED

    @property
    def checked(self) -> bool:
        return self.kind not in UNCHECKED

    @property
    def word(self) -> str:
        return UNCHECKED.get(self.kind, self.verdict.value)

    @property
    def scope(self) -> str:
        return str(self.extent) if self.checked else "not checked"

    @property
    def label(self) -> str:
        role = {"illustration": "illustration", "printed": "as printed"}.get(self.role)
        return "; ".join(filter(None, [role, self.part, self.kind, self.scope]))

    @property
    def lines(self) -> tuple[str, ...]:
        """The details, and then the witness or the reason."""
        if not self.witness:
            return self.details
        return *self.details, f"{'witness' if self.found is Verdict.REFUTED else 'reason'}: {self.witness}"

    def to_json(self) -> dict[str, Any]:
        names = "kind", "role", "text", "formula", "latex", "scope", "witness"
        return {name: getattr(self, name) for name in names} | {
            "verdict": self.word,
            "details": list(self.details),
        }

    def __repr__(self) -> str:
        lines = filter(None, [self.formula, *self.lines])
        return "\n".join([f"{self.word}: {self.text} [{self.label}]", *(f"    {x}" for x in lines)])

    def _repr_html_(self) -> str:
        lines = filter(None, ["" if self.latex else self.formula, *self.lines])
        head = f"<b>{self.word}</b>: {as_text(self.text)} <i>[{as_text(self.label)}]</i>{as_math(self.latex)}"
        return head + "".join(f"<br><code>{as_text(line)}</code>" for line in lines)


def as_text(words: str) -> str:
    return f'<span class="tex2jax_ignore mathjax_ignore">{escape(words)}</span>'


def as_math(latex: str) -> str:
    return rf"<br>\({escape(latex)}\)" if latex else ""


def illustration(step: Step) -> Step:
    """A cross-check. If it fails, so does the statement. It narrows no scope, unless it is an `earlier`."""
    return replace(step, role="illustration")


def part(name: str, step: Step) -> Step:
    """A step for one part of a statement, such as "the count". The scope of each part is shown apart."""
    return replace(step, part=name)


def printed(step: Step) -> Step:
    """A line as a paper prints it, which should be refuted. The statement's other steps prove it mended."""
    return replace(step, role="printed")
