"""Formulas as users give them: sympy expressions of exact numbers and symbols."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import sympy
from flint import arb
from sympy.core.function import AppliedUndef

from symdbm.errors import InputError, Undecided
from symdbm.exact import rational, shown
from symdbm.logic.functions import log
from symdbm.logic.terms import REAL, Term, term
from symdbm.logic.values import enclosed, value
from symdbm.symbolic.algebra import Decider
from symdbm.symbolic.printing import quoted
from symdbm.symbolic.translation import FUNCTIONS, Expr, Translation

IN_THE_LOGIC = {key: FUNCTIONS[key] for key in (sympy.Add, sympy.Mul, sympy.exp, type(sympy.E))} | {
    sympy.log: log
}


def expression(value: Any) -> Expr:
    """An exact number or a sympy expression. Text is read as a number, and never evaluated."""
    if isinstance(value, sympy.Expr):
        has_float = value.has(sympy.Float)
    elif isinstance(value, bool | np.bool_ | sympy.Basic):
        raise InputError(f"{shown(str(value))} is a truth value or a relation; give its two sides instead")
    else:
        has_float = isinstance(value, float | np.floating) or hasattr(value, "_mpf_")
    if has_float:
        raise InputError(
            f"{shown(str(value))} has a float, which may be rounded already; "
            'write Rational(1, 10), Fraction(1, 10) or "0.1"'
        )
    return value if isinstance(value, sympy.Expr) else sympy.Rational(*rational(value).as_integer_ratio())


def unknowns_of(expressions: Iterable[Expr]) -> set[Expr]:
    """The free symbols, the arrays' among them, and the undefined functions."""
    found: set[Expr] = set()
    for x in expressions:
        found.update(s for s in x.free_symbols if not isinstance(s, sympy.Indexed))
        found.update(call.func for call in x.atoms(AppliedUndef))
    return found


def check_symbols(unknowns: Iterable[Expr], t: Expr = None) -> None:
    """Refuse two symbols that look like one, and a t that cannot grow."""
    if t is not None and (not isinstance(t, sympy.Symbol) or t.is_positive is False):
        raise InputError(f"t is a sympy Symbol that can grow to ∞, and {quoted(t)} is not one")
    named = (s for s in {*unknowns, t} - {None} if not isinstance(s, sympy.Dummy))
    for a, b in pairwise(sorted((str(s), isinstance(s, sympy.FunctionClass)) for s in named)):
        if a == b:
            raise InputError(f"two different symbols are named {shown(a[0])}; make it once, and use that one")


@lru_cache(maxsize=2**16)
def sign(x: Expr) -> int | None:
    """−1, 0 or 1, or None if the assumptions are not known to fix it."""
    return (x.p > 0) - (x.p < 0) if isinstance(x, sympy.Rational) else Decider().sign(x)


def enclose(number: Expr) -> arb:
    """A ball around an expression without symbols, at the working precision; nan if it has no real value."""
    read = Translation().of(number)
    try:
        return enclosed(value(read))
    except Undecided:
        return arb.nan()


def logic_term(x: Expr, variables: Mapping[Expr, Term]) -> Term:
    """With these terms for its symbols, and no function but the logic's own exp, log and whole powers."""
    if x in variables:
        return term(variables[x], REAL)
    if isinstance(x, sympy.Rational):
        return term(rational(x), REAL)
    if type(x) is sympy.Pow and x.exp.is_Integer:
        power = logic_term(x.base, variables) ** abs(int(x.exp))
        return 1 / power if x.exp < 0 else power
    if type(x) not in IN_THE_LOGIC:
        raise InputError(f"{quoted(x)} is not a term of the logic")
    return IN_THE_LOGIC[type(x)](*(logic_term(part, variables) for part in x.args))
