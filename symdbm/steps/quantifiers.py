"""A formula's scope, read from its quantifiers and hypotheses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symdbm.lemmas.facts import evident, unfoldings
from symdbm.logic.definedness import STANDARD
from symdbm.logic.machines import is_universal, reaches
from symdbm.logic.solver import ATTEMPTS, is_contradictory
from symdbm.logic.terms import TRUE, WHOLE, Shape, Term, Variable, implies, opened, parts, split
from symdbm.logic.theorems import Definition
from symdbm.logic.values import ORDERS
from symdbm.steps.scopes import INSTANCES, Range, Region, Scope, distinct


class Clause(NamedTuple):
    """One conclusion of a formula: the variables that it is said of, and all that is supposed of them."""

    variables: tuple[Variable, ...] = ()
    hypotheses: tuple[Term, ...] = ()
    indices: frozenset[Shape] = frozenset()
    """The variables whose domain ends at a term of the earlier ones."""

    @property
    def sizes(self) -> list[Variable]:
        """The whole numbers, less the indices and states."""
        return [x for x in self.variables if x.sort == WHOLE and x.shape not in self.indices]

    @property
    def conditions(self) -> list[Term]:
        """The hypotheses that speak of sizes alone, or that limit a function which may give sizes."""
        shapes = {x.shape for x in self.sizes}
        supposed = (x for x in self.hypotheses if x.shape is not TRUE.shape and not _is_about_a_model(x))
        return [x for x in supposed if x.free <= shapes or any(map(_limits_a_function, parts(x)))]


def _is_about_a_model(x: Term) -> bool:
    """A claim that says which sizes have such a property is itself about every size."""
    if x.op in ("or", "and"):
        return all(map(_is_about_a_model, x.args))
    return x.op == "call" and x.data in (is_universal, reaches)


def _limits_a_function(x: Term) -> bool:
    """Such as n(0) ≥ 2 or n(l) < 9, but not n(l) ≥ 0."""
    if x.op not in ORDERS or x.args[0].sort != WHOLE:
        return False
    fixed, other = sorted(x.args, key=lambda y: bool(y.free or y.reach))
    if fixed.free or fixed.reach or not any(y.op == "apply" for y in parts(other)):
        return False
    return not (x.op == ">=" and fixed is x.args[1] and fixed.op == "constant" and fixed.data <= 1)


def clauses(formula: Term, outer: Clause = Clause()) -> Iterator[Clause]:  # noqa: B008
    variables, hypotheses, indices = outer
    if formula.op == "forall":
        x = formula.data.fresh()
        domain, body = opened(formula, x)
        limits = split("and", domain)
        if any(limit.op == "<" and limit.args[1].free - {x.shape} for limit in limits):
            indices |= {x.shape}
        yield from clauses(body, Clause((*variables, x), hypotheses + limits, indices))
    elif formula.op == "implies":
        supposed = split("and", formula.args[0])
        yield from clauses(formula.args[1], outer._replace(hypotheses=hypotheses + supposed))
    elif formula.op == "not" and formula.args[0].op == "and":
        *supposed_parts, last = formula.args[0].args
        yield from clauses(implies(*supposed_parts, ~last), outer)
    elif formula.op == "and":
        for part in formula.args:
            yield from clauses(part, outer)
    else:
        # "n > 9 or …" limits n as a hypothesis would.
        ways_out = {"or": formula.args, "if": formula.args[:1]}.get(formula.op, ())
        yield outer._replace(hypotheses=hypotheses + tuple(~x for x in ways_out if _is_about_numbers(x)))


def _is_about_numbers(x: Term) -> bool:
    return x.op in ("<", "<=", ">", ">=") and any(y.op == "constant" for y in x.args)


def scope_of(formula: Term) -> Scope:
    return Scope.weakest([_scope(clause) for clause in clauses(formula)])


def _scope(clause: Clause) -> Scope:
    if not clause.sizes and not clause.conditions:
        return Scope.listed("parameters") if clause.variables else INSTANCES
    ranges, others = {x.shape: Range(x.name, None) for x in clause.sizes}, []
    for condition in clause.conditions:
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
    if not others and all(own.most is None for own in ranges.values()) and not _can_be_large(clause):
        others.append("the claim's hypotheses")
    return Scope((Region("sizes", ranges=tuple(ranges.values()), conditions=tuple(others)),))


def has_no_upper_limit(formula: Term) -> bool:
    """True only if each conclusion is about some size, and no size is seen to be limited from above."""
    return all(
        clause.sizes
        and all(_is_lower_limit(x, clause.sizes, clause.hypotheses) for x in clause.conditions)
        and _can_be_large(clause)
        for clause in clauses(formula)
    )


def _can_be_large(clause: Clause) -> bool:
    """False if the hypotheses are seen to hold only at sizes near their own constants."""
    supposed = list(clause.hypotheses)
    for _ in range(3):  # a limit may lie inside a definition of the user's
        own = distinct([[x.data for x in parts(*supposed) if isinstance(x.data, Definition)]])
        equations = (x for one in own if one not in STANDARD for x in unfoldings(one, supposed))
        supposed += [x.formula for x in equations]
    largest = max((abs(x.data) for x in parts(*supposed) if x.op == "constant"), default=0)
    large = (x > (largest + 10) ** 6 for x in clause.variables if x.sort == WHOLE)
    return not _refuted([*supposed, *large])


def _is_lower_limit(condition: Term, sizes: Sequence[Variable], hypotheses: Sequence[Term]) -> bool:
    """Whether it holds once its last variable is large enough."""
    if condition.op not in ("<", "<=", ">", ">=") or not condition.free:
        return False
    small, large = condition.args if "<" in condition.op else condition.args[::-1]
    if _limits_a_function(condition):
        return large.op == "apply"
    last = [x for x in sizes if x.shape in condition.free][-1]
    others = [x for x in hypotheses if x is not condition and x.op == ">=" and not x.args[1].free]
    return last.shape not in small.free and _refuted([*others, large < last])


def _refuted(formulas: list[Term]) -> bool:
    return is_contradictory([*formulas, *(x.formula for x in evident(formulas))], ATTEMPTS[:1])
