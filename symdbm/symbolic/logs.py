"""Positive numbers held as their logs, in sympy.

sympy adds and multiplies here, takes exp and log, and factors polynomials. Whatever might lead it to
take a sign from a float, or to rebuild an Abs, a floor or a Mod, is first `Kept` from it.
"""

import math
from collections.abc import Sequence
from itertools import islice

import sympy
from sympy.core.function import AppliedUndef

from symdbm.errors import LimitError
from symdbm.exact import MAX_DIGITS
from symdbm.symbolic.expressions import Expr, sign
from symdbm.symbolic.inert import Kept

MAX_PARTS, MAX_EXPANDED = 2**10, 2**12
"""sympy is asked to factor only what has so many parts as written, and so many terms once multiplied out."""


def is_rational_function(x: Expr) -> bool:
    """Of symbols and entries, with rational coefficients."""
    if type(x) in (sympy.Add, sympy.Mul):
        return all(map(is_rational_function, x.args))
    if type(x) is sympy.Pow:
        return x.exp.is_Integer and is_rational_function(x.base)
    if isinstance(x, sympy.Indexed | AppliedUndef):
        return all(part.is_Atom for part in x.args)
    return isinstance(x, sympy.Rational | sympy.Symbol)


def has_fewer_parts(x: Expr, count: int) -> bool:
    """As written. A deep network's terms share their parts, and sympy goes through each again and again."""
    return len(list(islice(sympy.preorder_traversal(x), count))) < count


def is_small_fraction(x: Expr) -> bool:
    return has_fewer_parts(x, MAX_PARTS) and is_rational_function(x)


def kept(x: Expr) -> Expr:
    """The same real number, fit to be given to `exp`."""
    if x.is_Atom or is_rational_function(x) or (x.is_Pow and all(part.is_Rational for part in x.args)):
        return x
    if type(x) in (sympy.Add, sympy.Mul):
        return x.func(*map(kept, x.args))
    if type(x) is sympy.log and len(x.args) == 1:
        return x if is_rational_function(x.args[0]) else sympy.log(Kept(x.args[0]))
    return Kept(x)


def exp(x: Expr) -> Expr:
    """e^x, with its logarithms multiplied out."""
    powers, others = [], []
    for term in sympy.Add.make_args(x):
        factor, rest = term.as_coeff_Mul()
        if not isinstance(rest, sympy.log):
            others.append(term)
        elif rest.args[0].is_Rational and abs(factor) > MAX_DIGITS:
            raise LimitError(f"an exact probability would have more than the limit of {MAX_DIGITS:,} digits")
        else:
            powers.append(rest.args[0] ** factor)
    # sympy's own exp leaves exp(0) unevaluated where the powers multiply to 1.
    return sympy.Mul(*powers, sympy.exp(sympy.Add(*others)))


def log(x: Expr) -> Expr:
    """The log of a positive x as a sum of logs of its factors, so that equal factors cancel later."""
    if x.is_Rational or not is_small_fraction(x):
        return sympy.log(x)
    if any(_terms(part.as_base_exp()[0]) > MAX_EXPANDED for part in sympy.Mul.make_args(sympy.together(x))):
        return sympy.log(x)
    powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(sympy.factor(x))]
    if all(sign(base) == 1 for base, _ in powers):
        return sympy.Add(*(power * sympy.log(base) for base, power in powers))
    return sympy.log(x)


def _terms(x: Expr) -> int:
    """Roughly how many a polynomial has once it is multiplied out, with every power up to its degree."""
    if type(x) is sympy.Pow:
        return _terms(x.base) ** min(abs(int(x.exp)), MAX_EXPANDED.bit_length()) + abs(int(x.exp))
    if type(x) is sympy.Mul:
        return math.prod(map(_terms, x.args))
    return sum(map(_terms, x.args)) if type(x) is sympy.Add else 1


def log_sum(logs: Sequence[Expr]) -> Expr:
    """log Σ e^x. Only differences are raised, since the terms themselves may hold huge multiples of logs."""
    first, *rest = logs
    return first + log(sympy.Add(1, *(exp(x - first) for x in rest))) if rest else first
