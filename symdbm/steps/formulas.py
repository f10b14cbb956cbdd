"""Steps that are formulas of the logic, and steps that are taken on trust."""

import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from symdbm.errors import InputError, Undecided, Verdict
from symdbm.lemmas.tactics import Lemma, Proof, Unproved
from symdbm.logic import notation
from symdbm.logic.definedness import STANDARD, conditions
from symdbm.logic.solver import ATTEMPTS, is_contradictory
from symdbm.logic.terms import BINDERS, REAL, Term, parts, split, variables
from symdbm.logic.theorems import Definition, Theorem, Trust, computed, trusted
from symdbm.logic.witnesses import counterexample
from symdbm.steps.quantifiers import scope_of
from symdbm.steps.results import Step
from symdbm.steps.scopes import distinct


def follows(text: str, formula: Any, *by: Any) -> Step:
    """The formula follows from these lemmas, steps and definitions, or by evaluating it."""

    def at_once(proof: Proof) -> None:
        with suppress(Undecided):
            proof.compute(proof.goal)
        proof.by(*by)

    return proved(Lemma(formula, at_once, text))


def proved(lemma: Lemma) -> Step:
    """The step that checks a lemma. A statement may also yield the lemma itself."""
    try:
        theorem = lemma.theorem
        _require_values(lemma)
    except Undecided as error:
        if (witness := _witness(lemma.claim)) is not None:
            return _step("lemma", lemma.words, lemma.claim, Verdict.REFUTED, witness=witness)
        return _step("lemma", lemma.words, lemma.claim, Verdict.UNDECIDED, witness=_failure(lemma, error))
    return _resting("lemma", lemma.words, theorem, [x for x in theorem.sources if isinstance(x, str)])


def _require_values(lemma: Lemma) -> None:
    """Prove that the lemma's conclusions have a value, from what its proof came to know."""
    trusted_already = set(_trusts(lemma.theorem))
    proof, others = Proof(lemma.claim).introduce(), [x for x in lemma.theorem.sources if isinstance(x, Lemma)]
    supposed = {x.shape for x in proof.supposed}
    for fact in lemma.known:
        if all(x.shape in supposed for x in fact.hypotheses) and set(_trusts(fact)) <= trusted_already:
            proof.use(fact)
    for part in split("and", proof.goal):
        own = next((x for x in others if x is not lemma and x.claim.shape is part.shape), None)
        if own is not None:
            _require_values(own)
            continue
        for condition in {x.shape: x for x in conditions(part)}.values():
            # Most follow from the plain hypotheses, and all that is known would only slow z3 down.
            plain = [x for x in proof.supposed if not any(y.op in BINDERS for y in parts(x))]
            if is_contradictory([*plain, ~condition], ATTEMPTS[:1]):
                continue
            try:
                proof.have(condition, *_closed_signs(condition))
            except Undecided:
                raise Undecided(f"it may have no value: its proof does not show {condition}") from None


def _closed_signs(formula: Term) -> Iterator[Theorem]:
    """Such as log 2 > 0."""
    for x in parts(formula):
        if x.sort == REAL and x.op != "constant" and not x.free and not x.reach:
            with suppress(Undecided):
                yield computed(x > 0)


def concluded(claim: Term, steps: Sequence[Step]) -> Step:
    """Whether a step yields this very claim, or its negation."""
    theorems = (step.theorem for step in steps if step.checked and type(step.theorem) is Theorem)
    shown = {x.formula.shape: x for x in theorems if not x.hypotheses}
    definitions = _where(claim)
    if claim.shape in shown:
        return _resting("claim", "", shown[claim.shape], definitions)
    verdict, witness = Verdict.REFUTED, _witness(claim)
    negation = shown.get((~claim).shape)
    if witness is None and negation and not _trusts(negation):
        witness = "a step proves its negation"
    if witness is None:
        verdict, witness = Verdict.UNDECIDED, "no step yields the claim"
    return _step("claim", "", claim, verdict, details=definitions, witness=witness)


def cite(text: str, source: str, formula: Any = None) -> Step:
    """A fact from the literature, taken unchecked. It is listed on every result that rests on it."""
    return _taken("citation", Trust(text, source), formula, details=(source,), cited=(f"{text} ({source})",))


def reader(text: str, formula: Any = None) -> Step:
    """An argument in words. Whatever rests on it is incomplete."""
    return _taken("argument", Trust(text), formula, unchecked=(text,))


def _taken(kind: str, why: Trust, formula: Any, **fields: Any) -> Step:
    if formula is None:
        return Step(kind, why.text, Verdict.UNDECIDED, **fields)
    theorem = trusted(formula, why)
    if (witness := _witness(theorem.formula)) is not None:
        raise InputError(f"{theorem.formula} cannot be taken on trust: {witness}")
    fields["details"] = (*fields.get("details", ()), *_where(theorem.formula))
    return _step(kind, why.text, theorem.formula, Verdict.UNDECIDED, theorem=theorem, **fields)


def _step(kind: str, text: str, formula: Term, verdict: Verdict, **fields: Any) -> Step:
    if free := variables(formula):
        raise InputError(f"the variable {free[0]} is not quantified in {formula}")
    own = (x for x in _definitions(formula) if x not in STANDARD)
    names = Counter([*{x.name for x in STANDARD}, "exp", "log", *(x.name for x in own)])
    if names.most_common(1)[0][1] > 1:
        raise InputError(f"two different functions are named {names.most_common(1)[0][0]}; rename yours")
    words, latex = notation.text(formula), notation.latex(formula)
    return Step(kind, text, verdict, scope_of(formula), formula=words, latex=latex, **fields)


def _trusts(theorem: Theorem) -> list[Trust]:
    return [x for x in theorem.sources if isinstance(x, Trust)]


def _resting(kind: str, text: str, theorem: Theorem, details: Sequence[str]) -> Step:
    """A theorem, with all that it was drawn from."""
    unchecked = tuple(x.text for x in _trusts(theorem) if not x.source)
    return _step(
        kind,
        text,
        theorem.formula,
        Verdict.INCOMPLETE if unchecked else Verdict.PROVED,
        details=tuple(details),
        cited=tuple(f"{x.text} ({x.source})" for x in _trusts(theorem) if x.source),
        unchecked=unchecked,
        depends=distinct([[x.statement for x in theorem.sources if isinstance(x, Lemma) and x.statement]]),
        theorem=theorem,
    )


def _where(formula: Term) -> tuple[str, ...]:
    return tuple(f"where {x.equation.formula}" for x in _definitions(formula) if x not in STANDARD)


def _definitions(formula: Term) -> list[Definition]:
    """Those that the formula uses, and those that they use."""
    found: dict[Definition, None] = {}
    pending = [formula]
    while pending:
        for x in parts(pending.pop()):
            if isinstance(x.data, Definition) and x.data not in found:
                found[x.data] = None
                pending.append(x.data.function)
    return list(found)


def _witness(formula: Term) -> str | None:
    place = counterexample(formula)
    if place is None:
        return None
    return f"it is false at {place}" if place else "it is false"


def _failure(lemma: Lemma, error: Undecided) -> str:
    own = getattr(lemma.proof, "__code__", None)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code is own]
    words = f"line {lines[0]}: {error}" if lines and lemma.proof.__module__ != __name__ else str(error)
    witness = _witness(error.formula) if isinstance(error, Unproved) else None
    return f"{words}; {witness}" if witness else words
