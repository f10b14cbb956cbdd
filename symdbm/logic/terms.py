"""Formulas and their parts: whole numbers, reals, truth values, and functions between these.

A term is well sorted and immutable. A bound variable is held as its distance from its binder, so terms that
differ only in such names have one `shape`, and a substitution can capture nothing.
"""

import inspect
import numbers
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn
from weakref import WeakValueDictionary

from symdbm.errors import InputError
from symdbm.exact import shown

Sort = Any
"""One of these three, or the pair (argument, value) of a function."""
WHOLE, REAL, TRUTH = "whole number", "real number", "truth value"
BINDERS = "forall", "exists", "choose", "lambda"
"""Each has two parts: its variable's domain, and its body."""


def arrow(*sorts: Sort) -> Sort:
    """The functions from all but the last of these sorts to the last."""
    for sort in sorts:
        if isinstance(sort, tuple) and len(sort) == 2:
            arrow(*sort)
        elif sort not in (WHOLE, REAL, TRUTH):
            raise InputError(f"{shown(sort)} is not WHOLE, REAL, TRUTH or an arrow between them")
    return reduce(lambda value, argument: (argument, value), reversed(sorts))


class Shape:
    """What equal terms share. `==` on terms makes a formula, so sets and tables hold these instead."""

    __slots__ = ("__weakref__",)


_shapes: WeakValueDictionary[Any, Shape] = WeakValueDictionary()


class Term:
    """`data` is a constant's value, a call's symbol, a bound variable's distance, or a binder's variable."""

    op: str
    sort: Sort
    args: tuple["Term", ...]
    data: Any
    shape: Shape
    free: frozenset[Shape]
    reach: int
    """How many binders around it its bound variables need."""

    def __init__(self, op: str, sort: Sort, args: tuple["Term", ...] = (), data: Any = None) -> None:
        key = op, sort, data.sort if op in BINDERS else data, *(x.shape for x in args)
        shape = _shapes.setdefault(key, Shape())
        free = frozenset([shape] if op == "variable" else ()).union(*(x.free for x in args))
        reach = data + 1 if op == "bound" else max((x.reach for x in args), default=0)
        if op in BINDERS:
            reach = max(reach - 1, 0)
        vars(self).update(op=op, sort=sort, args=args, data=data, shape=shape, free=free, reach=reach)

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError("a term cannot be changed")

    def __bool__(self) -> NoReturn:
        raise InputError("a formula is not yet true or false: join formulas with &, | and ~, in brackets")

    def __repr__(self) -> str:
        from symdbm.logic.notation import text

        return text(self)

    def _repr_latex_(self) -> str:
        from symdbm.logic.notation import latex

        return f"${latex(self)}$"

    def __call__(self, *arguments: Any) -> "Term":
        return reduce(_apply, arguments, self)

    def __add__(self, other: Any) -> "Term":
        return _arithmetic("+", self, other)

    def __radd__(self, other: Any) -> "Term":
        return _arithmetic("+", other, self)

    def __sub__(self, other: Any) -> "Term":
        return _arithmetic("-", self, other)

    def __rsub__(self, other: Any) -> "Term":
        return _arithmetic("-", other, self)

    def __mul__(self, other: Any) -> "Term":
        return _arithmetic("*", self, other)

    def __rmul__(self, other: Any) -> "Term":
        return _arithmetic("*", other, self)

    def __neg__(self) -> "Term":
        return Node("negative", _numbers(self)[0].sort, (self,))

    def __abs__(self) -> "Term":
        return Node("abs", _numbers(self)[0].sort, (self,))

    def __truediv__(self, other: Any) -> "Term":
        return Node("/", REAL, (term(self, REAL), term(other, REAL)))

    def __rtruediv__(self, other: Any) -> "Term":
        return term(other) / self

    def __floordiv__(self, other: Any) -> "Term":
        return Node("//", WHOLE, (term(self, WHOLE), term(other, WHOLE)))

    def __rfloordiv__(self, other: Any) -> "Term":
        return term(other) // self

    def __mod__(self, other: Any) -> "Term":
        return Node("%", WHOLE, (term(self, WHOLE), term(other, WHOLE)))

    def __rmod__(self, other: Any) -> "Term":
        return term(other) % self

    def __pow__(self, exponent: Any) -> "Term":
        from symdbm.logic.functions import power

        return power(self, exponent)

    def __rpow__(self, base: Any) -> "Term":
        return term(base) ** self

    def __lt__(self, other: Any) -> "Term":
        return Node("<", TRUTH, _numbers(self, other))

    def __le__(self, other: Any) -> "Term":
        return Node("<=", TRUTH, _numbers(self, other))

    def __gt__(self, other: Any) -> "Term":
        return Node(">", TRUTH, _numbers(self, other))

    def __ge__(self, other: Any) -> "Term":
        return Node(">=", TRUTH, _numbers(self, other))

    def __eq__(self, other: Any) -> "Term":  # type: ignore[override]
        return Node("=", TRUTH, _alike(self, other))

    def __ne__(self, other: Any) -> "Term":  # type: ignore[override]
        return ~(self == other)

    def __and__(self, other: Any) -> "Term":
        return all_of(self, other)

    def __or__(self, other: Any) -> "Term":
        return any_of(self, other)

    def __invert__(self) -> "Term":
        return Node("not", TRUTH, (term(self, TRUTH),))


class Node(Term):
    """Any term but a variable. Were variables of a subclass, Python would turn `f(x) < y` into `y > f(x)`."""


class Variable(Term):
    """Each is a new variable, whatever its name. A quantifier takes it over its `domain`."""

    name: str
    domain: Term

    def __init__(self, name: str, sort: Sort, domain: Callable[[Term], Any] = lambda x: True) -> None:
        super().__init__("variable", arrow(sort), data=object())
        vars(self).update(name=str(name), domain=term(domain(self), TRUTH))

    def fresh(self) -> "Variable":
        return Variable(self.name, self.sort)


def term(value: Any, sort: Sort = None) -> Term:
    """A term, an exact number, a bool or a Python function, as a term of this sort."""
    if isinstance(value, bool):
        value = Node("constant", TRUTH, data=value)
    elif isinstance(value, numbers.Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
        value = Node("constant", WHOLE if number.denominator == 1 else REAL, data=number)
    if isinstance(value, Term):
        if sort in (None, value.sort):
            return value
        if (value.sort, sort) == (WHOLE, REAL):
            return _real(value)
    if isinstance(sort, tuple) and callable(value):
        return _function(value, sort)
    raise InputError(f"{shown(value)} is not {_named(sort)}")


def _named(sort: Sort) -> str:
    if sort is None:
        return "a formula or an exact number"
    return f"a function of {_named(sort[0])}" if isinstance(sort, tuple) else f"a {sort}"


def _real(whole: Term) -> Term:
    if whole.op == "constant":
        return Node("constant", REAL, data=whole.data)
    if whole.op == "if":
        return Node("if", REAL, (whole.args[0], *map(_real, whole.args[1:])))
    return Node("real", REAL, (whole,))


def _function(call: Callable[..., Any], sort: Sort) -> Term:
    names = ["x"]
    if inspect.isfunction(call):
        names = [name for name, x in inspect.signature(call).parameters.items() if x.default is x.empty]
    variables = []
    for name in names:
        if not isinstance(sort, tuple):
            raise InputError(f"the function of {', '.join(names)} has too many arguments")
        variables.append(Variable(name, sort[0]))
        sort = sort[1]
    return mapping(*variables, term(call(*variables), sort))


def _numbers(*values: Any) -> tuple[Term, ...]:
    sort = WHOLE if all(term(x).sort == WHOLE for x in values) else REAL
    return tuple(term(x, sort) for x in values)


def _alike(a: Any, b: Any) -> tuple[Term, ...]:
    sort = term(a).sort
    return _numbers(a, b) if sort in (WHOLE, REAL) else (term(a), term(b, sort))


def _arithmetic(op: str, a: Any, b: Any) -> Term:
    parts = _numbers(a, b)
    return Node(op, parts[0].sort, parts)


def _apply(function: Term, argument: Any) -> Term:
    if not isinstance(function.sort, tuple):
        raise InputError(f"{shown(function)} is not a function, or is given too many arguments")
    argument = term(argument, function.sort[0])
    if function.op == "lambda":
        return opened(function, argument)[1]
    return Node("apply", function.sort[1], (function, argument))


TRUE, FALSE = term(True), term(False)


def _joined(op: str, formulas: tuple[Any, ...], empty: Term) -> Term:
    parts = [x for formula in formulas for x in split(op, term(formula, TRUTH)) if x.shape is not empty.shape]
    if len(parts) < 2:
        return parts[0] if parts else empty
    return Node(op, TRUTH, tuple(parts))


def split(op: str, formula: Term) -> tuple[Term, ...]:
    """The parts of an `and` or an `or`."""
    return formula.args if formula.op == op else (formula,)


def all_of(*formulas: Any) -> Term:
    return _joined("and", formulas, TRUE)


def any_of(*formulas: Any) -> Term:
    return _joined("or", formulas, FALSE)


def implies(*formulas: Any) -> Term:
    """If all but the last hold, so does the last."""
    hypothesis, conclusion = all_of(*formulas[:-1]), term(formulas[-1], TRUTH)
    return conclusion if hypothesis.shape is TRUE.shape else Node("implies", TRUTH, (hypothesis, conclusion))


def if_else(condition: Any, then: Any, otherwise: Any) -> Term:
    branches = _alike(then, otherwise)
    return Node("if", branches[0].sort, (term(condition, TRUTH), *branches))


def floor(x: Any) -> Term:
    return Node("floor", WHOLE, (term(x, REAL),))


def bind(op: str, variable: Variable, domain: Term, body: Any) -> Term:
    if not isinstance(variable, Variable):
        raise InputError(f"{shown(variable)} is not a variable")
    body = term(body, None if op == "lambda" else TRUTH)
    _require_closed(domain, body)
    if op == "lambda" and body.op == "apply":
        function, argument = body.args
        if argument.shape is variable.shape and variable.shape not in function.free:
            return function

    def close(x: Term, depth: int) -> Term | None:
        if x.shape is variable.shape:
            return Node("bound", x.sort, data=depth)
        return None if variable.shape in x.free else x

    sort = {"lambda": (variable.sort, body.sort), "choose": variable.sort}.get(op, TRUTH)
    return Node(op, sort, (rebuilt(term(domain, TRUTH), close), rebuilt(body, close)), variable)


def _require_closed(*terms: Term) -> None:
    if any(x.reach for x in terms):
        raise InputError("a bound variable stands outside its binder")


def _bind_all(op: str, parts: tuple[Any, ...]) -> Term:
    *variables, body = parts
    for x in reversed(variables):
        body = bind(op, x, TRUE if op == "lambda" else getattr(x, "domain", TRUE), body)
    return term(body)


def forall(*variables_then_formula: Any) -> Term:
    return _bind_all("forall", variables_then_formula)


def exists(*variables_then_formula: Any) -> Term:
    return _bind_all("exists", variables_then_formula)


def choose(variable: Variable, formula: Any) -> Term:
    """Some value in the variable's domain for which the formula holds, if there is one."""
    return _bind_all("choose", (variable, formula))


def mapping(*variables_then_value: Any) -> Term:
    """The function with this value. It is defined outside the variables' domains too."""
    return _bind_all("lambda", variables_then_value)


def rebuilt(x: Term, visit: Callable[[Term, int], Term | None]) -> Term:
    """With each part replaced by what `visit` gives for it and the binders passed; None goes on into it."""
    done: dict[tuple[Shape, int], Term] = {}

    def walk(y: Term, depth: int) -> Term:
        if (y.shape, depth) not in done:
            new = visit(y, depth)
            if new is None:
                new = Node(y.op, y.sort, tuple(walk(z, depth + (y.op in BINDERS)) for z in y.args), y.data)
            done[y.shape, depth] = new
        return done[y.shape, depth]

    return walk(x, 0)


def opened(binder: Term, value: Term) -> tuple[Term, ...]:
    """A binder's domain and body, with this value for its variable."""
    value = term(value, binder.data.sort)
    _require_closed(binder, value)
    if not isinstance(value, Variable):
        fresh = binder.data.fresh()
        return tuple(substitute(x, {fresh.shape: value}) for x in opened(binder, fresh))

    def put(x: Term, depth: int) -> Term | None:
        if x.reach <= depth:
            return x
        return value if x.op == "bound" else None

    return tuple(rebuilt(x, put) for x in binder.args)


def substitute(x: Term, values: Mapping[Shape, Term]) -> Term:
    """With values of the same sort for these variables, and each function that results applied."""

    def put(y: Term, _: int) -> Term | None:
        if y.free.isdisjoint(values):
            return y
        if y.op == "variable":
            return term(values[y.shape], y.sort)
        if y.op == "apply":
            return substitute(y.args[0], values)(substitute(y.args[1], values))
        if y.op == "real":
            return _real(substitute(y.args[0], values))
        if y.op not in BINDERS:
            return None
        fresh = y.data.fresh()
        new = bind(y.op, fresh, *(substitute(z, values) for z in opened(y, fresh)))
        # The variable that was written is kept, so that a proof can go on using it.
        if new.op in BINDERS and new.data is fresh:
            return Node(new.op, new.sort, new.args, y.data)
        return new

    return rebuilt(x, put)


def parts(*terms: Term) -> Iterator[Term]:
    """Each distinct part once, from the outside in. Those under a binder may have bound variables."""
    seen, stack = set(), list(reversed(terms))
    while stack:
        if (x := stack.pop()).shape not in seen:
            seen.add(x.shape)
            yield x
            stack += reversed(x.args)


def variables(*terms: Term) -> list[Variable]:
    """The free variables, in the order in which they first stand."""
    return [x for x in parts(*terms) if isinstance(x, Variable)]


def whole(name: str, least: Any = 0, below: Any = None) -> Variable:
    """A whole number from `least` up, and under `below`. Either limit may be a formula, or None."""

    def domain(x: Term) -> Term:
        return all_of(True if least is None else x >= least, True if below is None else x < below)

    return Variable(name, WHOLE, domain)


def real(name: str) -> Variable:
    return Variable(name, REAL)


def positive(name: str) -> Variable:
    return Variable(name, REAL, lambda x: x > 0)


def function(name: str, *sorts: Sort) -> Variable:
    """Any function from all but the last of these sorts to the last."""
    return Variable(name, arrow(*sorts))
