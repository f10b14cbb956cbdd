"""The rules of the logic. With the axioms of `functions` and `certificates`, they make every theorem."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from symdbm.errors import InputError, Undecided
from symdbm.logic import terms
from symdbm.logic.solver import ATTEMPTS, Attempt, is_contradictory
from symdbm.logic.terms import (
    BINDERS,
    TRUE,
    TRUTH,
    WHOLE,
    Node,
    Sort,
    Term,
    Variable,
    all_of,
    bind,
    implies,
    opened,
    term,
)
from symdbm.logic.values import Evaluation, NoValue, Value, holds


class Theorem:
    """At all values of the variables where the hypotheses hold, so does the formula.

    `sources` has what it takes on trust, such as a cited fact, and the labels of what it was drawn from.
    """

    formula: Term
    hypotheses: tuple[Term, ...]
    sources: tuple[Hashable, ...]

    def __init__(self) -> None:
        raise InputError("a theorem cannot be declared: prove it, or `cite` it")

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError("a theorem cannot be changed")

    def __repr__(self) -> str:
        return f"{', '.join(map(repr, self.hypotheses))} ⊢ {self.formula}".strip()


def _theorem(
    formula: Any,
    premises: Sequence[Theorem] = (),
    hypotheses: Iterable[Term] | None = None,
    sources: Iterable[Hashable] = (),
) -> Theorem:
    if not all(type(premise) is Theorem for premise in premises):
        raise InputError("a premise is not a theorem")
    if hypotheses is None:
        hypotheses = (x for premise in premises for x in premise.hypotheses)
    formula, hypotheses = term(formula, TRUTH), tuple({x.shape: x for x in hypotheses}.values())
    if formula.reach:
        raise InputError("a formula has a bound variable outside its quantifier")
    sources = dict.fromkeys([*sources, *(source for premise in premises for source in premise.sources)])
    made = object.__new__(Theorem)
    vars(made).update(formula=formula, hypotheses=hypotheses, sources=tuple(sources))
    return made


def consequence(
    formula: Term, premises: Sequence[Theorem], attempts: Sequence[Attempt] = ATTEMPTS
) -> Theorem:
    theorem = _theorem(formula, premises)
    if not is_contradictory([*(premise.formula for premise in premises), ~theorem.formula], attempts):
        raise Undecided("z3 found no proof")
    return theorem


def computed(formula: Term) -> Theorem:
    """A formula with no variables, whose quantifiers all have finite ranges."""
    theorem = _theorem(formula)
    if not holds(theorem.formula):
        raise Undecided("it evaluates to false")
    return theorem


def assumed(formula: Term) -> Theorem:
    return _theorem(formula, hypotheses=[term(formula, TRUTH)])


def discharged(theorem: Theorem, hypothesis: Term) -> Theorem:
    return _theorem(implies(hypothesis, theorem.formula), [theorem], _without(theorem, hypothesis))


def detached(implication: Theorem, hypothesis: Theorem) -> Theorem:
    """Modus ponens."""
    formula = implication.formula
    if formula.op != "implies" or formula.args[0].shape is not hypothesis.formula.shape:
        raise InputError(f"{hypothesis.formula} is not the hypothesis of {formula}")
    return _theorem(formula.args[1], [implication, hypothesis])


def generalised(theorem: Theorem, variable: Variable, domain: Term = TRUE) -> Theorem:
    """What holds of a variable, supposing only that it is in the domain, holds throughout the domain."""
    others = _without(theorem, domain)
    if any(variable.shape in hypothesis.free for hypothesis in others):
        raise InputError(f"{variable} is not arbitrary: a hypothesis speaks of it")
    return _theorem(bind("forall", variable, domain, theorem.formula), [theorem], others)


def _without(theorem: Theorem, hypothesis: Term) -> list[Term]:
    gone = {x.shape for x in (hypothesis, *terms.split("and", hypothesis))}
    return [x for x in theorem.hypotheses if x.shape not in gone]


def _put(op: str, formula: Term, values: Sequence[Any]) -> tuple[Term, Term]:
    """The domains and the body of the outer quantifiers, at these values."""
    domains = []
    for value in values:
        if formula.op != op:
            raise InputError(f"there are more values than variables: {formula} has no `{op}`")
        domain, formula = opened(formula, value)
        domains.append(domain)
    return all_of(*domains), formula


def instance(theorem: Theorem, values: Sequence[Any]) -> Theorem:
    return _theorem(implies(*_put("forall", theorem.formula, values)), [theorem])


def witnessed(existence: Term, values: Sequence[Any]) -> Theorem:
    """If these values do, then some do."""
    return _theorem(implies(*_put("exists", existence, values), existence))


def chosen(existence: Term) -> tuple[Term, Theorem]:
    """If some value does, then the one that `choose` names does."""
    if existence.op != "exists":
        raise InputError(f"{existence} does not start with `exists`")
    choice = Node("choose", existence.data.sort, existence.args, existence.data)
    return choice, _theorem(implies(existence, all_of(*opened(existence, choice))))


def induction(n: Variable, formula: Term) -> Theorem:
    """What holds at each n if it holds at 0 to n − 1, holds at each n."""
    at, m = terms.mapping(n, formula), terms.whole(n.name, below=term(n, WHOLE))
    step = bind("forall", n, TRUE, implies(terms.forall(m, at(m)), formula))
    return _theorem(implies(step, bind("forall", n, TRUE, formula)))


@dataclass(frozen=True)
class Trust:
    """Why a formula is taken without proof. It stays on everything that is drawn from it."""

    text: str
    source: str = ""
    """The work that is cited; without one, it is an argument in words."""


def trusted(formula: Term, why: Trust) -> Theorem:
    if type(why) is not Trust:
        raise InputError("say why the formula is taken without proof")
    return _theorem(formula, sources=[why])


def labelled(theorem: Theorem, label: Hashable) -> Theorem:
    return _theorem(theorem.formula, [theorem], sources=[label])


@dataclass(frozen=True, eq=False)
class Symbol:
    """A named function. Given only its first arguments, it is a function of the rest."""

    name: str
    parameters: tuple[Variable, ...]
    sort: Sort

    def __call__(self, *values: Any) -> Term:
        if len(values) < len(self.parameters):
            rest = [x.fresh() for x in self.parameters[len(values) :]]
            return terms.mapping(*rest, self(*values, *rest))
        args = tuple(term(value, x.sort) for value, x in zip(values, self.parameters))
        return Node("call", self.sort, args, self)(*values[len(args) :])

    def evaluate(self, evaluation: Evaluation, *args: Value) -> Value:
        raise NoValue(f"{self.name} has no value here")


class Definition(Symbol):
    equation: Theorem
    function: Term

    def evaluate(self, evaluation: Evaluation, *args: Value) -> Value:
        value = evaluation.of(self.function, ())
        for argument in args:
            value = value(argument)
        return value


def define(
    name: str,
    parameters: Sequence[Variable],
    value: Any,
    sort: Sort = None,
    *,
    decreasing: Any = None,
) -> Definition:
    """A new function, with this value at all arguments, inside their variables' domains or not.

    For a recursion, `value` is a Python function that is given the new function, `sort` is that of its
    values, and `decreasing` is a whole number that each inner call lowers, but not below 0.
    """
    return _define(Definition, name, parameters, value, sort, decreasing)


def _define(
    kind: Callable[..., Definition],
    name: str,
    parameters: Sequence[Variable],
    value: Any,
    sort: Sort,
    decreasing: Any,
) -> Definition:
    if not str(name).replace("′", "").isidentifier():
        raise InputError(f"a function's name is one word, and {name!r} is not")
    recursive = decreasing is not None
    new = kind(name, tuple(parameters), terms.arrow(sort or term(value).sort))
    body = term(value(new) if recursive else value, new.sort)
    measure, own = term(decreasing if recursive else 0, WHOLE), {x.shape for x in parameters}
    if len(own) < len(parameters) or not body.free | measure.free <= own:
        raise InputError(f"the parameters of {name} must be distinct, and be all of its variables")
    called = {x.data for x in terms.parts(body, measure) if isinstance(x.data, Definition)}
    if any(other is not new and not hasattr(other, "equation") for other in called):
        raise InputError(f"{name} may not end: it calls a function that is still being defined")
    for conditions, call in _calls(new, body, []):
        inner = terms.substitute(measure, {x.shape: y for x, y in zip(parameters, call.args)})
        if not is_contradictory([*conditions, ~((inner >= 0) & (inner < measure))]):
            raise InputError(f"{name} may not end: {call} is not known to lower {measure} and keep it ≥ 0")
    equation = new(*parameters) == body
    for x in reversed(parameters):
        equation = bind("forall", x, TRUE, equation)
    vars(new).update(equation=_theorem(equation), function=terms.mapping(*parameters, body))
    return new


def _calls(symbol: Symbol, x: Term, conditions: list[Term]) -> Iterator[tuple[list[Term], Term]]:
    """Each inner call, with the conditions under which its value counts."""
    if x.op == "call" and x.data is symbol:
        yield conditions, x
    if x.op == "if" and not any(_calls(symbol, x.args[0], [])):
        yield from _calls(symbol, x.args[1], [*conditions, x.args[0]])
        yield from _calls(symbol, x.args[2], [*conditions, ~x.args[0]])
    else:
        for part in opened(x, x.data.fresh()) if x.op in BINDERS else x.args:
            yield from _calls(symbol, part, conditions)
