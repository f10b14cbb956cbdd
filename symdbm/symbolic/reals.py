"""Irrational numbers, between two short decimals."""

from fractions import Fraction

import sympy
from flint import arb, ctx

from symdbm.errors import InputError, LimitError, Undecided
from symdbm.exact import MAX_DIGITS, parse, shown
from symdbm.model.bounds import Bounds
from symdbm.symbolic.expressions import Expr, enclose, expression
from symdbm.symbolic.translation import Translation


def bracket(number: Expr, digits: int) -> tuple[Fraction, Fraction]:
    """Decimals with so many digits, below and above a positive sympy number."""
    name = shown(str(number))
    if not expression(number).is_number or number.has(sympy.I):
        raise InputError(f"{name} is not a real number")
    try:
        Translation().of(number)
    except Undecided as error:
        raise InputError(
            f"{name} cannot be used as a number here; write it with rationals, pi, E, powers, exp and log"
        ) from error
    for bits in (4 * digits + 64, 4 * digits + 4096):
        with ctx.workprec(bits):
            value = enclose(number)
            if value > 0 and value.rel_accuracy_bits() > 4 * digits:
                if not abs(value.log()) < MAX_DIGITS * arb(10).log():
                    raise LimitError(f"{name} is past the limit of {MAX_DIGITS:,} digits")
                bounds = Bounds.of(value)
                return parse(bounds.end(False, digits)), parse(bounds.end(True, digits))
    raise InputError(f"{name} is not known to be a positive real number; write a zero as 0")
