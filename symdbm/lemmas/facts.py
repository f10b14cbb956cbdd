"""What a step of a proof may draw on."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from symdbm.errors import InputError, Undecided
from symdbm.exact import shown
from symdbm.logic import theorems
from symdbm.logic.functions import exp, exp_above_tangent, exp_of_sum, whole_power
from symdbm.logic.terms import (
    BINDERS,
    Shape,
    Term,
    Variable,
    forall,
    implies,
    opened,
    parts,
    real,
    term,
    variables,
    whole,
)
from symdbm.logic.theorems import Definition, Symbol, Theorem
from symdbm.logic.values import value


class Fact:
    """A theorem. Call it with values for its variables, in order or by name; the others stay quantified."""

    def __init__(self, theorem: Theorem) -> None:
        self.theorem = theorem

    @property
    def formula(self) -> Term:
        return self.theorem.formula

    def __call__(self, *values: Any, **named: Any) -> "Fact":
        chosen, kept, formula = list[Any](), list[Variable](), self.formula
        while formula.op == "forall" and (named or len(chosen) < len(values)):
            if len(chosen) < len(values):
                chosen.append(values[len(chosen)])
            elif formula.data.name in named:
                chosen.append(named.pop(formula.data.name))
            else:
                kept.append(formula.data.fresh())
                chosen.append(kept[-1])
            formula = formula.args[1]
        if named or len(chosen) < len(values):
            raise InputError(f"{self.formula} has no variable for {', '.join(named) or 'so many values'}")
        return Fact(for_all(kept, theorems.instance(self.theorem, chosen)))

    def __repr__(self) -> str:
        return repr(self.formula)


def for_all(unknowns: Sequence[Variable], theorem: Theorem) -> Theorem:
    for x in reversed(unknowns):
        theorem = theorems.generalised(theorem, x)
    return theorem


def theorem_of(fact: Any) -> Theorem:
    """Of a theorem, a fact, a lemma, or a step that has one."""
    theorem = fact if isinstance(fact, Theorem) else getattr(fact, "theorem", None)
    if theorem is None and getattr(fact, "checked", False) and not fact.found:
        raise Undecided(f"it rests on {shown(fact.text)}, which is {fact.found}")
    if not isinstance(theorem, Theorem):
        raise InputError(f"{shown(fact)} is no theorem, so nothing follows from it")
    return theorem


def calls(symbol: Symbol, formulas: Sequence[Term]) -> Iterator[tuple[Term, list[Variable]]]:
    """Each call of the symbol, with the variables of the binders around it that it holds."""
    seen: set[Shape] = set()

    def search(terms: Sequence[Term], bound: list[Variable]) -> Iterator[tuple[Term, list[Variable]]]:
        for x in parts(*terms):
            if x.reach or x.shape in seen:
                continue
            seen.add(x.shape)
            if x.op == "call" and x.data is symbol:
                yield x, [y for y in bound if y.shape in x.free]
            elif x.op in BINDERS and x.op != "choose" and any(y.data is symbol for y in parts(x)):
                fresh = x.data.fresh()
                yield from search(opened(x, fresh), [*bound, fresh])

    return search(formulas, [])


def unfoldings(definition: Definition, formulas: Sequence[Term]) -> list[Theorem]:
    """Its equation at each place where it stands. So z3 never unfolds a recursion without end."""
    places = calls(definition, formulas)
    return [for_all(bound, theorems.instance(definition.equation, call.args)) for call, bound in places]


def evident(formulas: Sequence[Term]) -> list[Theorem]:
    """What goes without saying: exponentials and powers are positive, and 2⁴ is 16."""
    found = [exp_is_positive()] if any(calls(exp, formulas)) else []
    for call, bound in calls(whole_power, formulas):
        if variables(call):
            found.append(for_all(bound, theorems.instance(power_is_positive(), call.args)))
        else:
            try:
                found.append(theorems.computed(call == term(value(call))))
            except Undecided:
                continue
    return found


@cache
def exp_is_positive() -> Theorem:
    x = real("x")
    laws = [theorems.instance(exp_of_sum, values) for values in [(x / 2, x / 2), (x, -x)]]
    return for_all([x], theorems.consequence(exp(x) > 0, [*laws, theorems.instance(exp_above_tangent, [0])]))


@cache
def power_is_positive() -> Theorem:
    a, n = whole("a", None), whole("n", None)
    claim, m = implies(a >= 1, n >= 0, a**n >= 1), whole("n", below=n)
    earlier = forall(m, implies(a >= 1, m >= 0, a**m >= 1))
    known = [theorems.instance(theorems.assumed(earlier), [n - 1]), *unfoldings(whole_power, [claim])]
    step = for_all([n], theorems.discharged(theorems.consequence(claim, known), earlier))
    return for_all([a], theorems.detached(theorems.induction(n, claim), step))
