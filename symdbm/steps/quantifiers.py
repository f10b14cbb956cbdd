"""A formula's scope, read from its quantifiers and hypotheses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symdbm.lemmas.facts import evident
from symdbm.logic.solver import ATTEMPTS, is_contradictory
from symdbm.logic.terms import TRUE, WHOLE, Term, Variable, opened, parts, split
from symdbm.steps.scopes import INSTANCES, Range, Region, Scope


class Clause(NamedTuple):
    """One conclusion of a formula: the variables that it is said of, and all that is supposed of them."""

    variables: tuple[Variable, ...] = ()
    hypotheses: tuple[Term, ...] = ()

    @property
    def sizes(self) -> list[Variable]:
        """The whole numbers, less the indices and states: those that lie below another variable's term."""
        indices = {x.args[0].shape for x in self.hypotheses if x.op == "<" and x.args[1].free}
        return [x for x in self.variables if x.sort == WHOLE and x.shape not in indices]

    @property
    def conditions(self) -> list[Term]:
        """The hypotheses that speak of sizes alone."""
        shapes = {x.shape for x in self.sizes}
        return [x for x in self.hypotheses if x.free <= shapes and x.shape is not TRUE.shape]


def clauses(formula: Term, outer: Clause = Clause()) -> Iterator[Clause]:  # noqa: B008
    variables, hypotheses = outer
    if formula.op == "forall":
        x = formula.data.fresh()
        domain, body = opened(formula, x)
        yield from clauses(body, Clause((*variables, x), hypotheses + split("and", domain)))
    elif formula.op == "implies":
        yield from clauses(formula.args[1], Clause(variables, hypotheses + split("and", formula.args[0])))
    elif formula.op == "and":
        for part in formula.args:
            yield from clauses(part, outer)
    else:
        # "n > 9 or …" limits n as a hypothesis would.
        ways_out = formula.args if formula.op == "or" else formula.args[:1] if formula.op == "if" else ()
        yield Clause(variables, hypotheses + tuple(~x for x in ways_out if _is_about_numbers(x)))


def _is_about_numbers(x: Term) -> bool:
    return x.op in ("<", "<=", ">", ">=") and any(y.op == "constant" for y in x.args)


def scope_of(formula: Term) -> Scope:
    return Scope.weakest([_scope(clause) for clause in clauses(formula)])


def _scope(clause: Clause) -> Scope:
    if not clause.sizes:
        return Scope.listed("parameters") if clause.variables else INSTANCES
    ranges, others = {x.shape: Range(x.name, None) for x in clause.sizes}, []
    for condition in clause.conditions:
        own = ranges.get(condition.args[0].shape) if condition.op in (">=", "<") else None
        limit = condition.args[-1] if own else condition
        if own and limit.op == "constant" and condition.op == ">=" and own.least in (None, 0):
            ranges[condition.args[0].shape] = own._replace(least=int(limit.data))
        elif own and limit.op == "constant" and condition.op == "<" and own.most is None:
            ranges[condition.args[0].shape] = own._replace(most=int(limit.data) - 1)
        else:
            others.append(str(condition))
    # A condition is read with the full range of its variables in view.
    return Scope((Region("sizes", ranges=tuple(ranges.values()), conditions=tuple(others)),))


def has_no_upper_limit(formula: Term) -> bool:
    """True only if each conclusion is about some size, and no size is seen to be limited from above."""
    largest = max((abs(x.data) for x in parts(formula) if x.op == "constant"), default=0)
    for clause in clauses(formula):
        sizes = clause.sizes
        if not sizes or not all(_is_lower_limit(x, sizes, clause.hypotheses) for x in clause.conditions):
            return False
        if _refuted([*clause.hypotheses, *(x > (largest + 10) ** 6 for x in sizes)]):
            return False
    return True


def _is_lower_limit(condition: Term, sizes: Sequence[Variable], hypotheses: Sequence[Term]) -> bool:
    """Whether it holds once its last variable is large enough."""
    if condition.op not in ("<", "<=", ">", ">=") or not condition.free:
        return False
    small, large = condition.args if "<" in condition.op else condition.args[::-1]
    last = [x for x in sizes if x.shape in condition.free][-1]
    others = [x for x in hypotheses if x is not condition and x.op == ">=" and not x.args[1].free]
    return last.shape not in small.free and _refuted([*others, large < last])


def _refuted(formulas: list[Term]) -> bool:
    return is_contradictory([*formulas, *(x.formula for x in evident(formulas))], ATTEMPTS[:1])
