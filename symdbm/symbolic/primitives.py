"""The functions that formulas have beyond the logic's own, and their values in rationals and Arb.

`NoValue` is for a pole. Where sympy would go on into the complex numbers, the answer is only `Undecided`.
"""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb, fmpz

from symdbm.errors import Undecided
from symdbm.logic import functions
from symdbm.logic.functions import Primitive, exp, product, real_power
from symdbm.logic.terms import REAL, WHOLE, Term, real, term
from symdbm.logic.values import Evaluation, NoValue, Value, combined, enclosed, sign


def _is_whole(x: Value) -> bool:
    return not isinstance(x, arb) and x.denominator == 1


def _log(x: Value) -> Value:
    if sign(x) < 0:
        raise Undecided("the log of a negative number is not real")
    return functions.log.enclose(x)


def _natural(x: Value) -> int:
    if not _is_whole(x) or x < 0:
        raise Undecided("a count is not known to be a whole number, 0 or more")
    return int(x)


class Raised(Primitive):
    def evaluate(self, evaluation: Evaluation, *args: Value) -> Value:
        base, exponent = args
        if _is_whole(exponent) and exponent >= 0:
            return real_power.evaluate(evaluation, base, int(exponent))
        if not sign(base):
            if sign(exponent) < 0:
                raise NoValue("it divides by zero")
            return 0 if sign(exponent) else 1
        if _is_whole(exponent):
            return self.evaluate(evaluation, combined(operator.truediv, Fraction(1), base), -exponent)
        if (
            not isinstance(base, arb)
            and not isinstance(exponent, arb)
            and base > 0
            and exponent.denominator < 64
        ):
            root = Fraction(*(int(fmpz(part).root(exponent.denominator)) for part in base.as_integer_ratio()))
            if root**exponent.denominator == base:
                return self.evaluate(evaluation, root, exponent.numerator)
        return exp.enclose(combined(operator.mul, exponent, _log(base)))


class Binomial(Primitive):
    def evaluate(self, evaluation: Evaluation, *args: Value) -> Value:
        top, count = args
        if _is_whole(count) and count < 0:
            return 0

        def factor(i: int) -> Value:
            return combined(operator.mul, combined(operator.sub, top, i), Fraction(1, i + 1))

        return product.evaluate(evaluation, _natural(count), factor)


def _in_arb(function: Callable[[arb], arb], x: Value) -> Value:
    return combined(function, enclosed(x))


x, y = real("x"), real("y")
log = Primitive("log", (x,), REAL, enclose=_log)
natural = Primitive("natural", (x,), WHOLE, enclose=_natural)
"""x itself. It has a value only where x is a whole number, 0 or more."""
raised = Raised("raised", (x, y), REAL)
"""x^y, for a whole y or an x ≥ 0. 0^0 is 1, and 0 has no negative power."""
binomial = Binomial("binomial", (x, y), REAL)
"""x(x − 1)…(x − y + 1)/y! for a whole y, and 0 if that is negative."""
sin = Primitive("sin", (x,), REAL, enclose=partial(_in_arb, arb.sin))
cos = Primitive("cos", (x,), REAL, enclose=partial(_in_arb, arb.cos))
pi = Primitive("pi", (), REAL, enclose=arb.pi)


def factorial(n: Any) -> Term:
    return product(natural(n), lambda i: i + 1)


def joined(operation: Callable[[Term, Term], Term], parts: Sequence[Term], empty: int = 0) -> Term:
    """By halves, so that a long sum or product is not a deep term."""
    if len(parts) < 2:
        return parts[0] if parts else term(empty, REAL)
    half = len(parts) // 2
    return operation(joined(operation, parts[:half]), joined(operation, parts[half:]))


def kind(x: Term) -> Any:
    """The function that a term calls, or else its operator."""
    return x.data if x.op == "call" else x.op


def applied(x: Term) -> tuple[Term, list[Term]]:
    """f and [a, b] for f(a)(b); x and [] for any other term."""
    if x.op != "apply":
        return x, []
    function, arguments = applied(x.args[0])
    return function, [*arguments, x.args[1]]
