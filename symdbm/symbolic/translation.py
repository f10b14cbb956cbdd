"""A sympy expression as a term of the logic. It is read as plain data: sympy is asked nothing about it."""

import operator
from collections.abc import Callable, Mapping
from copy import copy
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symdbm.errors import InputError, Undecided
from symdbm.exact import shown
from symdbm.logic.functions import exp, maximum, minimum, product, total
from symdbm.logic.terms import REAL, Shape, Term, Variable, all_of, any_of, floor, if_else, mapping, term
from symdbm.symbolic import inert
from symdbm.symbolic.assumptions import Assumed, from_on
from symdbm.symbolic.primitives import (
    applied,
    binomial,
    cos,
    factorial,
    joined,
    log,
    natural,
    pi,
    raised,
    sin,
)
from symdbm.symbolic.printing import quoted
from symdbm.symbolic.prover import Prover

Expr = Any
"""A sympy expression."""

NO_VALUE = term(1) / 0


def _tanh(x: Term) -> Term:
    return (exp(2 * x) - 1) / (exp(2 * x) + 1)


ENTIRE: Mapping[Any, Callable[..., Term]] = {
    sympy.Add: lambda *terms: joined(operator.add, terms),
    sympy.Mul: lambda *factors: joined(operator.mul, factors),
    sympy.exp: exp,
    sympy.sin: sin,
    sympy.cos: cos,
    sympy.sinh: lambda x: (exp(x) - exp(-x)) / 2,
    sympy.cosh: lambda x: (exp(x) + exp(-x)) / 2,
    inert.Kept: lambda x: x,
}
"""An identity between these that holds for all real values holds for all complex ones."""

IN_BOTH: Mapping[str, Callable[..., Term]] = {
    "Abs": lambda x: if_else(x >= 0, x, -x),
    "floor": floor,
    "ceiling": lambda x: -floor(-x),
    "Mod": lambda a, b: a - b * floor(a / b),
    "Max": lambda *values: joined(maximum, values) if values else NO_VALUE,
    "Min": lambda *values: joined(minimum, values) if values else NO_VALUE,
}
"""sympy has these, and so has `inert`."""

FUNCTIONS: Mapping[Any, Callable[..., Term]] = {
    **ENTIRE,
    type(sympy.E): lambda: exp(1),
    type(sympy.pi): pi,
    type(sympy.nan): lambda: NO_VALUE,
    type(sympy.zoo): lambda: NO_VALUE,
    sympy.Pow: raised,
    sympy.log: lambda x, *base: log(x) / log(*base) if base else log(x),
    sympy.tan: lambda x: sin(x) / cos(x),
    sympy.tanh: _tanh,
    sympy.coth: lambda x: 1 / _tanh(x),
    sympy.sech: lambda x: 2 / (exp(x) + exp(-x)),
    sympy.csch: lambda x: 2 / (exp(x) - exp(-x)),
    sympy.atanh: lambda x: log((1 + x) / (1 - x)) / 2,
    sympy.asinh: lambda x: log(x + raised(x * x + 1, Fraction(1, 2))),
    sympy.factorial: factorial,
    sympy.binomial: binomial,
    sympy.sign: lambda x: if_else(x > 0, 1, if_else(x < 0, -1, 0)),
    sympy.KroneckerDelta: lambda a, b: if_else(a == b, 1, 0),
    **{getattr(module, name): function for module in (sympy, inert) for name, function in IN_BOTH.items()},
}

CONDITIONS: Mapping[Any, Any] = {
    type(sympy.true): all_of,
    type(sympy.false): any_of,
    sympy.And: all_of,
    sympy.Or: any_of,
    sympy.Not: Term.__invert__,
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.Lt: operator.lt,
    sympy.Le: operator.le,
    sympy.Gt: operator.gt,
    sympy.Ge: operator.ge,
}


class Translation:
    """Of expressions that share their symbols. `Undecided` is raised for what it does not know."""

    def __init__(self, values: Mapping[Expr, Term] | None = None) -> None:
        self.known = Prover()
        self.variables: dict[tuple[Expr, int], Variable] = {}
        """For each symbol, array or function, by its number of arguments."""
        self.sources: dict[Shape, Expr] = {}
        self.complex: set[Shape] = set()
        """The variables that are not known to be real."""
        self.values = dict(values or {})
        """The indices of the enclosing sums, and any symbols that were given values."""
        self.parts: list[tuple[Expr, Term, Prover]] = []
        """All that was read, inner parts first."""
        self.done: dict[Expr, Term] = {}

    def of(self, x: Expr) -> Term:
        if x in self.values:
            return self.values[x]
        if x not in self.done:
            self.done[x] = term(self._read(x), REAL)
            self.parts.append((x, self.done[x], self.known))
        return self.done[x]

    def parts_of(self, x: Expr) -> list[tuple[Expr, Term, Prover]]:
        inner, stack = set(), [x]
        while stack:
            if (y := stack.pop()) not in inner:
                inner.add(y)
                stack += y.args
        return [part for part in self.parts if part[0] in inner]

    def is_real(self, x: Term) -> bool:
        return x.free.isdisjoint(self.complex)

    def not_real(self, *terms: Term) -> Expr:
        """The first of their symbols that is not known to be real, or None."""
        shapes = self.complex.intersection(shape for x in terms for shape in x.free) if self.complex else ()
        return next(source for shape, source in self.sources.items() if shape in shapes) if shapes else None

    def doubt(self, x: Expr) -> str:
        """Why x may have no value, or may not be treated as real; nothing if all is well."""
        if not self.is_real(self.of(x)) and (part := self._not_entire(x)) is not None:
            symbol = self.not_real(self.of(x))
            return f"{quoted(symbol)} is not known to be real, which {quoted(part)} needs"
        if self.known.has_value(self.of(x)):
            return ""
        lacking = (y for y, read, known in self.parts_of(x) if not known.has_value(read))
        return f"{quoted(next(lacking, x))} is not known to have a real value"

    def _not_entire(self, x: Expr) -> Expr:
        for y, read, known in self.parts_of(x):
            if self.is_real(read) or type(y) in ENTIRE or isinstance(y, sympy.Symbol):
                continue
            if type(y) is sympy.Pow:
                base, exponent = read.args
                if self.is_real(base):
                    is_entire = known.shows(base > 0)
                else:
                    is_entire = (
                        self.is_real(exponent) and known.is_whole(exponent) and known.shows(exponent >= 0)
                    )
            elif type(y) in (sympy.Sum, sympy.Product):
                is_entire = True  # its ends are real, or it was refused
            elif isinstance(y, sympy.Indexed | AppliedUndef):
                is_entire = all(self.is_real(z) or z.op == "variable" for z in applied(read)[1])
            else:
                is_entire = False
            if not is_entire:
                return y
        return None

    def _read(self, x: Expr) -> Term:
        if isinstance(x, sympy.Rational):
            return term(Fraction(int(x.p), int(x.q)))
        # An Idx with a range is known only as a sum's index.
        if isinstance(x, sympy.Symbol) or (type(x) is sympy.Idx and len(x.args) == 1 and x.label.is_Symbol):
            if any(index.name == x.name and not x.is_Dummy and not index.is_Dummy for index in self._indices):
                raise InputError(
                    f"two different symbols are named {shown(x.name)}; make it once, and use that one"
                )
            return self._unknown(x, ())
        if type(x) is sympy.Indexed and type(x.base) is sympy.IndexedBase:
            return self._unknown(x.base, x.indices)
        if isinstance(x, AppliedUndef):
            return self._unknown(x.func, x.args)
        if type(x) in (sympy.Sum, sympy.Product):
            return self._fold(total if type(x) is sympy.Sum else product, x.function, x.limits)
        if type(x) is sympy.Piecewise:
            return self._cases(x.args)
        if type(x) in FUNCTIONS:
            return FUNCTIONS[type(x)](*map(self.of, x.args))
        raise Undecided(f"the steps do not know {shown(type(x).__name__ if x.args else str(x))}")

    @property
    def _indices(self) -> list[Expr]:
        return [index for index in self.values if isinstance(index, sympy.Symbol | sympy.Idx)]

    def _unknown(self, source: Expr, arguments: tuple[Expr, ...]) -> Term:
        if (source, len(arguments)) not in self.variables:
            self.declare(source, Assumed.of(source), len(arguments))
        return self.variables[source, len(arguments)](*map(self.of, arguments))

    def declare(self, source: Expr, assumed: Assumed, arguments: int = 0) -> Variable:
        if assumed.says("commutative", False) or assumed.says("complex", False):
            raise Undecided(f"{quoted(source)} is not a number")
        variable = self.variables[source, arguments] = self.known.variable(source.name, assumed, arguments)
        self.sources[variable.shape] = source
        if not assumed.says("real"):
            self.complex.add(variable.shape)
        return variable

    def _inside(self, hypothesis: Term, values: Mapping[Expr, Term]) -> "Translation":
        inside = copy(self)
        inside.known, inside.values, inside.done = self.known.given(hypothesis), {**self.values, **values}, {}
        return inside

    def _cases(self, cases: tuple[Expr, ...]) -> Term:
        if not cases:
            return NO_VALUE
        (value, condition), holds = cases[0], self._condition(cases[0][1])
        if condition is sympy.true:
            return self.of(value)
        return if_else(holds, self._inside(holds, {}).of(value), self._inside(~holds, {})._cases(cases[1:]))

    def _condition(self, x: Expr) -> Term:
        if type(x) not in CONDITIONS:
            raise Undecided(f"the steps do not know the condition {quoted(x)}")
        return CONDITIONS[type(x)](*map(self.of if x.is_Relational else self._condition, x.args))

    def _fold(self, fold: Callable[..., Term], body: Expr, limits: tuple[Expr, ...]) -> Term:
        """One that sympy would not read as it is written is refused."""
        if not limits:
            return self.of(body)
        index, *ends = limits[-1]
        name = f"the range of {index} from {quoted(ends[0])} to {quoted(ends[1])}"
        read = [self.of(end) for end in ends if end not in (sympy.oo, -sympy.oo)]
        if len(read) < 2 or not all(self.is_real(end) and self.known.is_whole(end) for end in read):
            raise InputError(f"{name} needs ends that are known to be whole numbers")
        count = read[1] - read[0] + 1
        if not self.known.proves(count >= 0):
            raise InputError(f"{name} may run backwards, and sympy does not take that as empty")
        i = self.known.variable("i", from_on(0))
        inside = self._inside(i < count, {index: read[0] + i})
        if not inside.meets(read[0] + i, Assumed.of(index)):
            raise InputError(f"{name} may go against the assumptions on {index}; make it with integer=True")
        return fold(natural(count), mapping(i, inside._fold(fold, body, limits[:-1])))

    def meets(self, value: Term, assumed: Assumed) -> bool:
        """Whether a value is known to meet all that is assumed of a symbol."""
        if not assumed.is_formula(whole=False) and not (
            assumed.is_formula(whole=True) and self.known.is_whole(value)
        ):
            return False
        return self.known.proves(assumed.formula(value))
