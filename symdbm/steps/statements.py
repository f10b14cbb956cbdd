"""Statements: functions that yield steps, and the step that leans on another statement."""

import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from typing import Any, NoReturn

from symdbm.errors import InputError, Undecided, Verdict
from symdbm.exact import shown
from symdbm.lemmas.tactics import Lemma
from symdbm.logic.terms import TRUTH, Term, term
from symdbm.model.bounds import bits_for
from symdbm.steps.formulas import concluded, proved
from symdbm.steps.outcomes import Outcome
from symdbm.steps.quantifiers import has_no_upper_limit
from symdbm.steps.results import Step, record, recording

SCRIPTS = "symdbm.proofs"
SLIPS = "misprint", "gap", "remark"
_running: ContextVar[tuple[tuple["Statement", int, bool], ...]] = ContextVar("running", default=())

Steps = Iterable[Step | Lemma]


@dataclass(frozen=True, eq=False)
class Statement:
    """Call it to check its steps. Other keywords go to its function, so a test can perturb the proof."""

    id: str
    title: str
    claim: Term | None
    source: str
    latex: str
    slip: str
    expected: Verdict
    place: float
    function: Callable[..., Steps] = field(repr=False)
    _known: dict[tuple[int, bool], Outcome] = field(default_factory=dict, init=False, repr=False)

    def __call__(self, digits: int = 15, large: bool = False, **changes: Any) -> Outcome:
        bits_for(digits)
        if changes:
            return self._run(digits, large, changes)
        if (digits, large) not in self._known:
            self._known[digits, large] = self._run(digits, large, {})
        return self._known[digits, large]

    def _run(self, digits: int, large: bool, changes: dict[str, Any]) -> Outcome:
        if any(self is other for other, _, _ in _running.get()):
            raise InputError(f"the statement {self.id} rests on itself")
        taken = inspect.signature(self.function).parameters
        settings = {name: x for name, x in {"digits": digits, "large": large}.items() if name in taken}
        running = _running.set((*_running.get(), (self, digits, large)))
        try:
            steps = self._steps(settings | changes)
        finally:
            _running.reset(running)
        words = " ".join((self.function.__doc__ or "").split())
        head = self.id, self.title, self.source, words
        if self.claim is None:
            return Outcome(*head, self.latex, self.expected, steps, self.slip)
        with recording():
            last = concluded(self.claim, steps)
        return Outcome(
            *head, last.latex, self.expected, steps, self.slip, last, has_no_upper_limit(self.claim)
        )

    def _steps(self, arguments: dict[str, Any]) -> tuple[Step, ...]:
        with recording() as seen:
            found = self.function(**arguments)
            given = (
                found if isinstance(found, Iterable) else [found] if isinstance(found, Step | Lemma) else []
            )
            steps = tuple(proved(x) if isinstance(x, Lemma) else x for x in given)
        for step in steps:
            if not isinstance(step, Step):
                raise InputError(f"the statement {self.id} yields {shown(str(step))}, which is not a step")
        kept = {(step.text, _bearing(step)) for step in steps}
        for step in seen:
            if isinstance(step, Step) and (step.text, _bearing(step)) not in kept:
                raise InputError(
                    f"the statement {self.id} uses the step {shown(step.text)} but does not yield it"
                )
        return steps + self._consulted([x for x in seen if isinstance(x, Outcome)], steps)

    def _consulted(self, outcomes: list[Outcome], steps: tuple[Step, ...]) -> tuple[Step, ...]:
        """A statement whose verdict was looked at, as by `assert`, is a dependency, unless it is refuted."""
        with recording():
            consulted = [x.as_step() for x in outcomes if x.verdict is not Verdict.REFUTED]
        # An id is not enough: one statement may be run with other keywords, and two may have one name.
        yielded = set(map(_bearing, steps))
        return tuple({_bearing(x): x for x in consulted if _bearing(x) not in yielded}.values())

    def __bool__(self) -> bool:
        return bool(self())

    def main(self) -> NoReturn:
        """Print the steps, and exit as `symdbm prove` would."""
        try:
            outcome = self()
        except Exception as error:  # Python's own code for a crash is 1, which here means refuted
            traceback.print_exc()
            raise SystemExit(3 if isinstance(error, Undecided) else 2) from None
        encoding = sys.stdout.encoding or "utf-8"
        print(str(outcome).encode(encoding, "backslashreplace").decode(encoding))
        raise SystemExit(exit_code([outcome]))


def _bearing(step: Step) -> tuple[Any, ...]:
    """All that a step passes on to its statement."""
    return step.found, step.extent, step.cited, step.unchecked, step.depends


def exit_code(outcomes: Iterable[Outcome]) -> int:
    """0 if all are as expected, 1 if one is decided the other way, and otherwise 3."""
    surprises = {outcome.verdict for outcome in outcomes if not outcome.as_expected}
    if surprises & {Verdict.PROVED, Verdict.REFUTED}:
        return 1
    return 3 if surprises else 0


def statement(
    title: str,
    *,
    claim: Term | Lemma | None = None,
    source: str = "",
    latex: str = "",
    expect: str = "proved",
    slip: str = "",
    place: float = 0,
) -> Callable[[Callable[..., Steps]], Statement]:
    """Make a statement of a function that yields steps. Its docstring is the statement in words.

    With a `claim`, or a lemma that states one, it is proved only if a step yields that very formula.
    The id is the function's name or, if that is `proof`, the file's. `place` orders the shipped scripts.
    """
    if not isinstance(title, str):
        raise InputError('a statement starts with its title: @statement("…")')
    if expect not in (Verdict.PROVED, Verdict.REFUTED, Verdict.INCOMPLETE):
        raise InputError(f"a statement expects proved, refuted or incomplete, not {shown(expect)}")
    if slip not in ("", *SLIPS):
        raise InputError(f"a slip is a {', '.join(SLIPS)}, not {shown(slip)}")
    if latex and claim is not None:
        raise InputError("a claim's LaTeX is printed from its formula, so leave `latex` out")
    formula = claim.claim if isinstance(claim, Lemma) else None if claim is None else term(claim, TRUTH)

    def make(function: Callable[..., Steps]) -> Statement:
        name = Path(function.__code__.co_filename).stem if function.__name__ == "proof" else function.__name__
        result = Statement(
            name.replace("_", "-"), title, formula, source, latex, slip, Verdict(expect), place, function
        )
        if isinstance(claim, Lemma):
            claim.statement = claim.statement or result.id
        record(result)
        return result

    return make


def shipped() -> dict[str, str]:
    """The module of each script that comes with symdbm, by id."""
    modules = walk_packages(import_module(SCRIPTS).__path__, f"{SCRIPTS}.")
    names = {module.name.rpartition(".")[2]: module.name for module in modules if not module.ispkg}
    return {name.replace("_", "-"): module for name, module in names.items() if not name.startswith("_")}


def script(name: str) -> Statement:
    """The shipped statement with this id."""
    known, plain = shipped(), re.sub(r"[\s_]+", "-", name.strip().lower())
    if plain not in known:
        nearest = get_close_matches(plain, known, cutoff=0)
        raise InputError(f"there is no statement {shown(name)}; the nearest are {', '.join(nearest)}")
    with recording():  # what a script makes as it loads is none of the caller's
        return import_module(known[plain]).proof


def earlier(which: str | Statement, text: str = "") -> Step:
    """Lean on another statement, by id or in hand, and take on its scope and all that it rests on."""
    _, digits, large = _running.get()[-1] if _running.get() else (None, 15, False)
    return (script(which) if isinstance(which, str) else which)(digits, large).as_step(text)
