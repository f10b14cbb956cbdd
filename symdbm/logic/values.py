"""The value of a term, in rationals and Arb. It is right, or else `Undecided` is raised."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from symdbm.errors import Undecided
from symdbm.logic.terms import BINDERS, WHOLE, Shape, Term, split
from symdbm.model.intervals import ball

Value = Any
"""An int, a Fraction, a ball, a bool, or a Python function of one value."""

PRECISIONS = 64, 512, 4096
STEPS = 1_000_000
MAX_BITS = 2**18
"""The longest exact number."""

ARITHMETIC: Mapping[str, Callable[..., Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "negative": operator.neg,
    "abs": abs,
}
ORDERS = {"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}, "=": {0}}
"""The signs of left − right that each relation allows."""


class NoValue(Undecided):
    """A division by zero, the log of a number that is not positive, or the like."""


class Imprecise(Undecided):
    """A ball is too wide to tell."""


def value(x: Term, values: Mapping[Shape, Value] | None = None, steps: int = STEPS) -> Value:
    """At the working precision."""
    try:
        return Evaluation(values or {}, steps).of(x, ())
    except RecursionError:
        raise Undecided("a definition recurs too deeply to evaluate") from None


def holds(formula: Term, values: Mapping[Shape, Value] | None = None, steps: int = STEPS) -> bool:
    for bits in PRECISIONS:
        try:
            with ctx.workprec(bits):
                return value(formula, values, steps)
        except Imprecise:
            pass
    raise Imprecise(f"{PRECISIONS[-1]} bits do not decide it")


def enclosed(x: Value) -> arb:
    return x if isinstance(x, arb) else ball(x)


def sign(x: Value) -> int:
    if x > 0 or x < 0 or x == 0:  # a ball's comparisons are true only if certain
        return (x > 0) - (x < 0)
    raise Imprecise("the sign of a number is not known")


def combined(operation: Callable[..., Value], *operands: Value) -> Value:
    if any(isinstance(x, arb) for x in operands):
        # An exact zero stays exact, so that it can still be compared.
        result = operation(*map(enclosed, operands))
        if not result.is_finite():
            raise Imprecise("a ball is not finite")
        return 0 if result.is_zero() else result
    result = operation(*operands)
    if max(result.numerator.bit_length(), result.denominator.bit_length()) > MAX_BITS:
        raise Undecided("a number is too long to evaluate")
    return result


class Evaluation:
    def __init__(self, values: Mapping[Shape, Value], steps: int) -> None:
        self.values, self.steps = values, steps
        self.known: dict[Any, Value] = {}

    def spend(self) -> None:
        self.steps -= 1
        if self.steps < 0:
            raise Undecided("it takes too many steps to evaluate")

    def of(self, x: Term, bound: tuple[Value, ...]) -> Value:
        """`bound` has the values of the bound variables, innermost first."""
        if x.reach:
            return self._worked_out(x, bound)
        if x.shape not in self.known:
            self.known[x.shape] = self._worked_out(x, ())
        return self.known[x.shape]

    def _worked_out(self, x: Term, bound: tuple[Value, ...]) -> Value:
        self.spend()
        match x.op:
            case "constant":
                return int(x.data) if x.sort == WHOLE else x.data
            case "variable" if x.shape in self.values:
                return self.values[x.shape]
            case "variable" | "choose":
                raise Undecided("a variable has no value")
            case "bound":
                return bound[x.data]
            case "lambda":
                return lambda argument: self.of(x.args[1], (argument, *bound))
            case "if":
                return self.of(x.args[1 if self.of(x.args[0], bound) else 2], bound)
            case "and" | "or":
                return self._settled(x.op == "or", ((y, bound) for y in x.args))
            case "implies":
                return self._settled(True, [(~x.args[0], bound), (x.args[1], bound)])
            case "forall" | "exists":
                domain, body = x.args
                case = ~domain | body if x.op == "forall" else domain & body
                return self._settled(x.op == "exists", ((case, (k, *bound)) for k in self._range(x, bound)))
        args = tuple(self.of(y, bound) for y in x.args)
        return self._called(x.data, args) if x.op == "call" else _operated(x.op, args)

    def _settled(self, decisive: bool, cases: Iterable[tuple[Term, tuple[Value, ...]]]) -> bool:
        """One decisive case settles it, even beside those that have no answer."""
        doubt = None
        for formula, bound in cases:
            self.spend()
            try:
                if self.of(formula, bound) is decisive:
                    return decisive
            except Undecided as error:
                doubt = doubt or error
        if doubt:
            raise doubt
        return not decisive

    def _range(self, binder: Term, bound: tuple[Value, ...]) -> range:
        ends = {
            limit.op: self.of(limit.args[1], (None, *bound))
            for limit in split("and", binder.args[0])
            if limit.op in (">=", "<") and limit.args[0].op == "bound" and _mentions(limit.args[0], 0)
            if not _mentions(limit.args[1], 0)
        }
        if binder.data.sort != WHOLE or len(ends) < 2:
            raise Undecided("a quantifier has no finite range")
        return range(ends[">="], ends["<"])

    def _called(self, symbol: Any, args: tuple[Value, ...]) -> Value:
        if any(isinstance(x, arb) for x in args):
            return symbol.evaluate(self, *args)
        if (symbol, args) not in self.known:
            self.known[symbol, args] = symbol.evaluate(self, *args)
        return self.known[symbol, args]


def _mentions(x: Term, distance: int) -> bool:
    if x.op == "bound":
        return x.data == distance
    return x.reach > distance and any(_mentions(y, distance + (x.op in BINDERS)) for y in x.args)


def _operated(op: str, args: tuple[Value, ...]) -> Value:
    a, b = args[0], args[-1]
    if op in ARITHMETIC:
        return combined(ARITHMETIC[op], *args)
    if op in ORDERS:
        if callable(a):
            raise Undecided("two functions cannot be compared")
        return a == b if isinstance(a, bool) else sign(combined(operator.sub, a, b)) in ORDERS[op]
    if op in ("/", "//", "%") and not sign(b):
        raise NoValue("it divides by zero")
    match op:
        case "/":
            return combined(operator.truediv, a, b if isinstance(b, arb) else Fraction(b))
        case "//":
            return a // b
        case "%":
            return a % b
        case "floor":
            return _floor(a)
        case "real":
            return a
        case "not":
            return not a
        case "apply":
            return a(b)
    raise AssertionError(op)


def _floor(x: Value) -> int:
    if not isinstance(x, arb):
        return math.floor(x)
    if not abs(x) < arb(2) ** MAX_BITS or (below := x.floor().unique_fmpz()) is None:
        raise Imprecise("the floor of a number is not known")
    return int(below)
