"""A formula's scope, read from its quantifiers and hypotheses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symdbm.lemmas.facts import evident, unfoldings
from symdbm.logic.definedness import STANDARD
from symdbm.logic.machines import in_closure, is_universal, reaches
from symdbm.logic.solver import ATTEMPTS, is_contradictory
from symdbm.logic.terms import (
    REAL,
    TRUE,
    WHOLE,
    Shape,
    Term,
    Variable,
    all_of,
    bind,
    implies,
    opened,
    parts,
    split,
)
from symdbm.logic.theorems import Definition
from symdbm.logic.values import ORDERS
from symdbm.steps.scopes import INSTANCES, Range, Region, Scope, distinct

UNSAID = "the claim's hypotheses"


class Clause(NamedTuple):
    """One conclusion of a formula: the variables that it is said of, and all that is supposed of them."""

    variables: tuple[Variable, ...] = ()
    hypotheses: tuple[Term, ...] = ()
    indices: frozenset[Shape] = frozenset()
    """The variables whose domain ends at a term of the earlier ones."""
    names: tuple[str, ...] = ()
    """Of all the variables that are bound here, as the claim prints them."""
    unfolded: tuple[Definition, ...] = ()

    def supposing(self, *formulas: Term) -> "Clause":
        new = (x for formula in formulas for x in split("and", formula) if x.shape is not TRUE.shape)
        return self._replace(hypotheses=tuple({x.shape: x for x in (*self.hypotheses, *new)}.values()))

    @property
    def sizes(self) -> list[Variable]:
        """The whole numbers, less the indices and states."""
        return [x for x in self.variables if x.sort == WHOLE and x.shape not in self.indices]

    @property
    def conditions(self) -> list[Term]:
        """The hypotheses on sizes, alone or against reals, or that limit a function which may give sizes."""
        sizes = {x.shape for x in self.sizes}
        numbers = sizes | {x.shape for x in self.variables if x.sort == REAL}

        def limits(x: Term) -> bool:
            if not x.free or (x.free <= numbers and x.free & sizes):
                return True
            return any(map(_limits_a_function, parts(*_with_definitions([x]))))

        return [x for x in self.hypotheses if not _is_about_a_model(x) and limits(x)]


def _is_about_a_model(x: Term) -> bool:
    """A claim that says which sizes have such a property is itself about every size."""
    if x.op in ("or", "and"):
        return all(map(_is_about_a_model, x.args))
    return x.op == "call" and x.data in (in_closure, is_universal, reaches)


def _limits_a_function(x: Term) -> bool:
    """Such as n(0) ≥ 2 or n(l) < 9, but not n(l) ≥ 0."""
    if x.op not in ORDERS or x.args[0].sort not in (WHOLE, REAL):
        return False
    fixed, other = sorted(x.args, key=lambda y: bool(y.free or y.reach))
    wholes = [other] if other.sort == WHOLE else [y for y in parts(other) if y.op == "real"]
    if fixed.free or fixed.reach or not any(y.op == "apply" for y in parts(*wholes)):
        return False
    return not (x.op == ">=" and fixed is x.args[1] and fixed.op == "constant" and fixed.data <= 1)


def clauses(formula: Term, outer: Clause = Clause()) -> Iterator[Clause]:  # noqa: B008
    if formula.op in ("forall", "exists"):
        yield from _quantified(formula, outer)
    elif formula.op == "implies":
        yield from clauses(formula.args[1], outer.supposing(formula.args[0]))
    elif formula.op == "not" and formula.args[0].op in ("not", "and", "or", "implies", "exists"):
        yield from clauses(_negated(formula.args[0]), outer)
    elif formula.op == "and":
        for part in formula.args:
            yield from clauses(part, outer)
    elif formula.op == "or":
        # "n > 9 or …" limits n as a hypothesis would.
        outer = outer.supposing(*(_negated(x) for x in formula.args if _is_about_numbers(x, outer)))
        for part in formula.args:
            yield from clauses(part, outer)
    elif formula.op == "if":
        condition, then, otherwise = formula.args
        if then.shape is not TRUE.shape:
            yield from clauses(then, outer.supposing(condition))
        if otherwise.shape is not TRUE.shape or then.shape is TRUE.shape:
            yield from clauses(otherwise, outer.supposing(_negated(condition)))
    else:
        yield outer
        call = formula.args[0] if formula.op == "not" else formula
        if _is_the_users(call) and call.data not in outer.unfolded:
            meaning, inner = call.data.function(*call.args), (*outer.unfolded, call.data)
            yield from clauses(meaning if call is formula else ~meaning, outer._replace(unfolded=inner))


def _quantified(formula: Term, outer: Clause) -> Iterator[Clause]:
    name = formula.data.name
    while name in outer.names:
        name += "′"
    x = Variable(name, formula.data.sort)
    domain, body = opened(formula, x)
    inner = outer._replace(names=(*outer.names, name))
    if formula.op == "exists":
        yield outer  # so what lies within can only narrow the scope
        yield from clauses(body, inner)
        return
    if x.shape in body.free:
        inner = inner._replace(variables=(*inner.variables, x))
    if any(limit.op == "<" and limit.args[1].free - {x.shape} for limit in split("and", domain)):
        inner = inner._replace(indices=inner.indices | {x.shape})
    yield from clauses(body, inner.supposing(domain))


def _negated(x: Term) -> Term:
    """With the negation moved one step inward, where that brings out a hypothesis."""
    if x.op == "not":
        return x.args[0]
    if x.op == "and":
        return implies(*x.args[:-1], ~x.args[-1])
    if x.op == "or":
        return all_of(*map(_negated, x.args))
    if x.op == "implies":
        return x.args[0] & ~x.args[1]
    if x.op == "exists":
        fresh = x.data.fresh()
        domain, body = opened(x, fresh)
        return bind("forall", fresh, domain, ~body)
    return ~x


def _is_about_numbers(x: Term, clause: Clause) -> bool:
    plain = x.args[0] if x.op == "not" else x
    if plain.op in ORDERS and any(y.op == "constant" for y in plain.args):
        return True
    return x.free <= {y.shape for y in clause.sizes} and not _is_about_a_model(x)


def _is_the_users(x: Term) -> bool:
    return isinstance(x.data, Definition) and x.data not in STANDARD


def _with_definitions(formulas: Sequence[Term]) -> list[Term]:
    """A limit may lie inside a definition of the user's."""
    found = list(formulas)
    for _ in range(3):
        own = distinct([[x.data for x in parts(*found) if _is_the_users(x)]])
        found += [x.formula for one in own for x in unfoldings(one, found)]
    return found


def scope_of(formula: Term) -> Scope:
    return Scope.weakest([_scope(clause) for clause in clauses(formula)])


def _scope(clause: Clause) -> Scope:
    if not clause.variables:
        return INSTANCES
    if not clause.sizes:
        return Scope((Region("parameters", conditions=(UNSAID,) if clause.hypotheses else ()),))
    ranges, others = {x.shape: Range(x.name, None) for x in clause.sizes}, []
    conditions = clause.conditions
    for condition in conditions:
        own = ranges.get(condition.args[0].shape) if condition.op in (">=", "<") else None
        limit = condition.args[-1] if own else condition
        if (
            own
            and limit.op == "constant"
            and condition.op == ">="
            and (own.least is None or own.least <= limit.data)
        ):
            ranges[condition.args[0].shape] = own._replace(least=int(limit.data))
        elif own and limit.op == "constant" and condition.op == "<" and own.most is None:
            ranges[condition.args[0].shape] = own._replace(most=int(limit.data) - 1)
        else:
            others.append(str(condition))
    endless = [x for x in clause.sizes if ranges[x.shape].most is None]
    wholes = clause.variables if len(endless) == len(ranges) else endless
    if not _can_be_large(clause.hypotheses, wholes) and _can_be_large(conditions, wholes):
        others.append(UNSAID)
    return Scope((Region("sizes", ranges=tuple(ranges.values()), conditions=tuple(others)),))


def has_no_upper_limit(formula: Term) -> bool:
    """True only if each conclusion is about some size, and no size is seen to be limited from above."""
    return all(
        clause.sizes
        and all(_is_lower_limit(x, clause.sizes, clause.hypotheses) for x in clause.conditions)
        and _can_be_large(clause.hypotheses, clause.variables)
        for clause in clauses(formula)
    )


def _can_be_large(hypotheses: Sequence[Term], variables: Sequence[Variable]) -> bool:
    """False if the hypotheses are seen to hold only at sizes near their own constants."""
    supposed = _with_definitions(hypotheses)
    largest = max((abs(x.data) for x in parts(*supposed) if x.op == "constant"), default=0)
    large = (x > (largest + 10) ** 6 for x in variables if x.sort == WHOLE)
    return not _refuted([*supposed, *large])


def _is_lower_limit(condition: Term, sizes: Sequence[Variable], hypotheses: Sequence[Term]) -> bool:
    """Whether it holds once its last variable is large enough."""
    if condition.op not in ("<", "<=", ">", ">=") or not condition.free:
        return False
    small, large = condition.args if "<" in condition.op else condition.args[::-1]
    if _limits_a_function(condition):
        return large.op == "apply"
    last = next((x for x in reversed(sizes) if x.shape in condition.free), None)
    others = [x for x in hypotheses if x is not condition and x.op == ">=" and not x.args[1].free]
    return last is not None and last.shape not in small.free and _refuted([*others, large < last])


def _refuted(formulas: list[Term]) -> bool:
    return is_contradictory([*formulas, *(x.formula for x in evident(formulas))], ATTEMPTS[:1])
