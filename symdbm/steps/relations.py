"""Identities, inequalities and limits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy

from symdbm.errors import InputError, Undecided, Verdict
from symdbm.exact import shown
from symdbm.steps.results import ALL_SIZES, INSTANCES, Scope, Step, worst
from symdbm.symbolic.algebra import ALLOWED, decide, is_short, nonzero, positive, undefined, unknowns_of
from symdbm.symbolic.expressions import Expr, check_symbols, expression, linear
from symdbm.symbolic.family import Family
from symdbm.symbolic.limits import sign
from symdbm.symbolic.masses import masses
from symdbm.symbolic.size import Size
from symdbm.symbolic.size import size as size

LATEX = {"=": "=", ">=": r"\ge", ">": ">", "<=": r"\le", "<": "<"}

Pair = tuple[str, Expr, Expr]
"""Where two sides stand among others, and the sides."""


def identity(text: str, left: Any, right: Any = None) -> Step:
    """left = right for all values of the symbols. The sides may be lists, matrices or mappings by state."""
    return _relation("identity", text, _pairs(left, right), "=")


def inequality(text: str, left: Any, relation: str = "", right: Any = None) -> Step:
    """Such as `inequality("…", k + 1, "<=", 2**k)`. Between numbers it is an enclosure, decided in Arb."""
    if not isinstance(relation, str) or relation not in ALLOWED.keys() - {"="}:
        raise InputError(
            'give an inequality as its text, the left side, one of "<", "<=", ">=", ">", the right'
        )
    pairs = _pairs(left, right)
    return _relation("inequality" if _unknowns(pairs) else "enclosure", text, pairs, relation)


def tends(text: str, subject: Any, value: Any, t: Expr = None, *, layer: int = 0) -> Step:
    """As t → ∞, a family's layer tends to these probabilities, or expressions in `t` to these values."""
    try:
        if isinstance(subject, Family):
            if t not in (None, subject.t):
                raise InputError(f"this family grows with its own symbol {subject.t}; leave t out")
            claimed = masses(value, subject.levels)
            found = subject.limit(layer)
            if claimed.cube != found.cube:
                raise InputError(
                    f"the claim has {claimed.cube.n} units, but layer {layer} has {found.cube.n}"
                )
            t, pairs = subject.t, _pairs(found, claimed)
            _check_symbols(pairs, t, *subject.symbols)
            symbolic = subject.symbols or _unknowns(pairs)
            scope = Scope.listed("parameters", f"the {subject.architecture}") if symbolic else INSTANCES
            latex, details = (
                "",
                [f"{len(found)} state{'s' * (len(found) > 1)} in the limit; rate of approach: {found.rate}"],
            )
        else:
            given = _pairs(subject, value)
            _check_symbols(given, t)
            pairs = [(where, limit_of(x, t), y) for where, x, y in given]
            scope, details = _scope(_unknowns(given) - {t}), []
            latex = _latex(given, r"\to")
    except Undecided as error:
        return Step("limit", text, Verdict.UNDECIDED, witness=str(error))
    if any(y.has(t) for _, _, y in pairs):
        raise InputError(f"a limit does not depend on {t}")
    verdict, witness = _decide(pairs, "=")
    return Step("limit", text, verdict, scope, tuple(details), witness, latex)


def limit_of(x: Expr, t: Expr) -> Expr:
    """The finite limit as t → ∞ of a quotient of sums of c·t^p·e^(k·t), by leading terms; or `Undecided`.

    `sympy.limit` is no fallback: it guesses signs, even of constants such as log 6 − log 2 − log 3.
    """
    if not isinstance(t, sympy.Symbol):
        raise InputError("the limit of an expression needs the symbol that grows, as t")
    x, large = expression(x), sympy.Dummy(t.name, positive=True)
    check_symbols(x.free_symbols, t)
    name, x = shown(str(x)), x.xreplace({t: large})
    if doubt := undefined(x):
        raise Undecided(doubt)
    try:
        top, bottom = (_by_growth(part, large) for part in sympy.fraction(sympy.together(x)))
    except InputError:
        raise Undecided(f"{name} is not a quotient of sums of powers and exponentials of {t}") from None
    for (k, p), scale in bottom.items():
        leads = (p >= q if k == other else positive(k - other) for other, q in [*bottom, *top])
        if all(leads) and nonzero(scale):
            return top.get((k, p), 0) / scale
    gaps = (a - b for a, _ in [*top, *bottom] for b, _ in bottom)
    unknown = next((gap for gap in gaps if sign(gap) is None), None)
    raise Undecided(
        f"no finite limit was found for {name}"
        if unknown is None
        else f"the assumptions do not fix the sign of {unknown}"
    )


def _by_growth(total: Expr, t: Expr) -> dict[tuple[Expr, Expr], Expr]:
    """{(k, p): c} for Σ c·t^p·e^(k·t), with k real and p rational; an InputError for any other form."""
    terms: dict[tuple[Expr, Expr], Expr] = {}
    for term in sympy.Add.make_args(total.expand()):
        factor, rest = term.as_independent(t, as_Add=False)
        powers = [x.as_base_exp() for x in sympy.Mul.make_args(rest) if x.has(t)]
        degree = sympy.Add(*(power for base, power in powers if base == t))
        powers = [(base, power) for base, power in powers if base != t]
        slope, finite = linear(sympy.Add(*(power * sympy.log(base) for base, power in powers)), t)
        real = slope.is_real and all(base.is_positive and not base.has(t) for base, _ in powers)
        if not (real and degree.is_Rational):
            raise InputError("not a sum of powers and real exponentials")
        terms[slope, degree] = terms.get((slope, degree), 0) + factor * sympy.exp(finite)
    return {growth: c for growth, c in terms.items() if c != 0}


def _pairs(left: Any, right: Any) -> list[Pair]:
    if right is None:
        raise InputError("give the two sides apart: Python or sympy may have decided a relation too early")
    if isinstance(left, Mapping) and isinstance(right, Mapping):
        keys = sorted({*left, *right}, key=str)
        return [(f"for {x}: ", expression(left.get(x, 0)), expression(right.get(x, 0))) for x in keys]
    if isinstance(left, Mapping) or isinstance(right, Mapping):
        raise InputError("one side is a mapping, and the other is not")
    a, b = np.array(left, dtype=object), np.array(right, dtype=object)
    if a.ndim and b.ndim and a.squeeze().shape != b.squeeze().shape:
        raise InputError(f"the sides have the shapes {a.shape} and {b.shape}")
    a, b = np.broadcast_arrays(a.squeeze(), b.squeeze())
    return [
        (f"for entry {k}: " * (a.size > 1), expression(x), expression(y))
        for k, (x, y) in enumerate(zip(a.flat, b.flat))
    ]


def _relation(kind: str, text: str, pairs: list[Pair], relation: str) -> Step:
    _check_symbols(pairs)
    verdict, witness = _decide(pairs, relation)
    latex = _latex(pairs, LATEX[relation])
    return Step(kind, text, verdict, _scope(_unknowns(pairs)), witness=witness, latex=latex)


def _decide(pairs: list[Pair], relation: str) -> tuple[Verdict, str]:
    sizes = (s for s in _unknowns(pairs) if isinstance(s, Size) and s.least not in (0, 1))
    shift = {s: Size(s.name, 0) + s.least for s in sizes}
    return worst((where, *decide(x.xreplace(shift), relation, y.xreplace(shift))) for where, x, y in pairs)


def _unknowns(pairs: list[Pair]) -> set[Expr]:
    return unknowns_of(*(side for _, *sides in pairs for side in sides))


def _check_symbols(pairs: list[Pair], t: Expr = None, *others: Expr) -> None:
    check_symbols({s for _, *sides in pairs for side in sides for s in side.free_symbols}.union(others), t)


def _scope(unknowns: set[Expr]) -> Scope:
    if any(isinstance(s, Size) for s in unknowns):
        return ALL_SIZES
    return Scope.listed("parameters") if unknowns else INSTANCES


def _latex(pairs: list[Pair], relation: str) -> str:
    if len(pairs) > 4 or not all(is_short(side) for _, *sides in pairs for side in sides):
        return ""
    return r",\quad ".join(f"{sympy.latex(x)} {relation} {sympy.latex(y)}" for _, x, y in pairs)
