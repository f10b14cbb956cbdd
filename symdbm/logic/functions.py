"""The functions of ordinary mathematics. The three facts on exp and log are the logic's only axioms."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from operator import add, mul
from typing import Any

from flint import arb

from symdbm.errors import Undecided
from symdbm.logic.terms import (
    REAL,
    WHOLE,
    Term,
    Variable,
    exists,
    floor,
    forall,
    function,
    if_else,
    implies,
    positive,
    real,
    term,
    whole,
)
from symdbm.logic.theorems import Definition, Symbol, _define, _theorem, define
from symdbm.logic.values import MAX_BITS, Evaluation, NoValue, Value, combined, enclosed, sign

x, y, t, s, epsilon = real("x"), real("y"), real("t"), real("s"), positive("ε")
n, f, g = whole("n"), function("f", WHOLE, REAL), function("g", REAL, REAL)


@dataclass(frozen=True, eq=False)
class Primitive(Symbol):
    """A real function that Arb encloses."""

    enclose: Callable[..., Value] = arb

    def evaluate(self, evaluation: Evaluation, *args: Value) -> Value:
        return self.enclose(*args)


def _exp(value: Value) -> Value:
    if not abs(value) < 2**64:
        raise Undecided("an exponential is too large to evaluate")
    return 1 if value == 0 else combined(arb.exp, enclosed(value))


def _log(value: Value) -> Value:
    if sign(value) < 1:
        raise NoValue("it takes the log of a number that is not positive")
    return combined(arb.log, enclosed(value))


exp = Primitive("exp", (x,), REAL, enclose=_exp)
log = Primitive("log", (x,), REAL, enclose=_log)

exp_of_sum = _theorem(forall(x, y, exp(x + y) == exp(x) * exp(y)))
exp_above_tangent = _theorem(forall(x, exp(x) >= 1 + x))
exp_of_log = _theorem(forall(x, implies(x > 0, exp(log(x)) == x)))


class Fold(Definition):
    """A sum or a product, evaluated in a loop: its recursion may be deeper than Python's."""

    def evaluate(self, evaluation: Evaluation, *args: Value) -> Value:
        (count, entry), (operation, result) = args, (add, 0) if self.name == "total" else (mul, 1)
        for i in range(count):
            evaluation.spend()
            result = combined(operation, result, entry(i))
        return result


class Power(Definition):
    def evaluate(self, evaluation: Evaluation, *args: Value) -> Value:
        base, exponent = args
        if exponent < 0:
            raise NoValue("a power has a negative exponent")
        if not isinstance(base, arb):
            bits = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
            if bits * exponent > MAX_BITS:
                raise Undecided("a number is too long to evaluate")
        return combined(partial(pow, exp=exponent), base)


def _fold(name: str, empty: int, operation: Callable[[Term, Term], Term]) -> Definition:
    def value(fold: Symbol) -> Term:
        return if_else(n <= 0, empty, operation(fold(n - 1, f), f(n - 1)))

    return _define(Fold, name, (n, f), value, REAL, n)


total = _fold("total", 0, add)
"""total(n, f) is f(0) + … + f(n − 1)."""
product = _fold("product", 1, mul)


def _power(base: Variable) -> Definition:
    # A negative exponent gets a value of which nothing is known.
    unknown = Symbol("power", (base, n), base.sort)

    def value(power: Symbol) -> Term:
        return if_else(n < 0, unknown(base, n), if_else(n == 0, 1, base * power(base, n - 1)))

    return _define(Power, "power", (base, n), value, base.sort, n)


whole_power, real_power = _power(whole("a")), _power(x)


def power(base: Any, exponent: Any) -> Term:
    """To a whole exponent of 0 or more. A small constant one is written out as a product."""
    base, exponent = term(base), term(exponent, WHOLE)
    if exponent.op == "constant" and 1 <= exponent.data <= 8 and base.op != "constant":
        return reduce(mul, [base] * int(exponent.data))
    return (whole_power if base.sort == WHOLE else real_power)(base, exponent)


def ceiling(value: Any) -> Term:
    return -floor(-term(value))


def maximum(a: Any, b: Any) -> Term:
    return if_else(term(a) >= b, a, b)


def minimum(a: Any, b: Any) -> Term:
    return if_else(term(a) <= b, a, b)


def indicator(formula: Any) -> Term:
    return if_else(formula, 1, 0)


converges = define(
    "converges", (g, y), forall(epsilon, exists(s, forall(t, implies(t >= s, abs(g(t) - y) < epsilon))))
)
"""converges(g, y): g(t) tends to y as t → ∞."""
