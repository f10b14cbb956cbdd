"""Deciding a relation between sympy expressions. Only exact rewriting proves, and only a witness refutes."""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

import sympy
from sympy.core.function import AppliedUndef

from symdbm.errors import InputError, Undecided, Verdict
from symdbm.exact import shown
from symdbm.symbolic.expressions import Expr, admits, exp, log
from symdbm.symbolic.limits import settled, sign

ALLOWED = {"=": {0}, ">=": {0, 1}, ">": {1}, "<=": {0, -1}, "<": {-1}}
"""The signs of left − right that each relation allows."""
VALUES = [
    sympy.Rational(x) for x in ("1", "2", "0", "3", "1/2", "-1", "4", "5", "-2", "1/10", "7", "-1/3", "10")
]
POINTS = 24
"""How many points the search for a witness tries."""
MAX_EXPONENT = 2000
"""It passes over a point with a larger exponent."""
INDUCTIONS = 4
"""How deeply inductions may nest."""

_INFINITE = (sympy.nan, sympy.zoo, sympy.oo, -sympy.oo)
_TOTAL = (
    *(sympy.Add, sympy.Mul, sympy.Symbol, sympy.Rational, sympy.NumberSymbol, sympy.Indexed, AppliedUndef),
    *(sympy.exp, sympy.Abs, sympy.Max, sympy.Min, sympy.floor, sympy.ceiling, sympy.sin, sympy.cos),
)
"""What is finite and real wherever its arguments are."""


def decide(left: Expr, relation: str, right: Expr) -> tuple[Verdict, str]:
    """The verdict for all values that the assumptions allow, and the witness or the reason."""
    if relation != "=":
        for symbol in sorted(
            unknowns_of(left, right) | left.atoms(AppliedUndef) | right.atoms(AppliedUndef), key=str
        ):
            if not symbol.is_real:
                raise InputError(f"{shown(str(symbol))} is not known to be real; make it with real=True")
    doubt = undefined(left) or undefined(right)
    gap = right - left if "<" in relation else left - right
    if relation == "=" and not doubt and vanishes(gap):
        return Verdict.PROVED, ""
    if witness := _witness(left, relation, right):
        return Verdict.REFUTED, witness
    if doubt:
        return Verdict.UNDECIDED, doubt
    if _vanishes_slowly(gap) if relation == "=" else positive(gap, strictly="=" not in relation):
        return Verdict.PROVED, ""
    return Verdict.UNDECIDED, "neither a proof nor a witness was found"


def unknowns_of(*sides: Expr) -> set[Expr]:
    """The free symbols and indexed entries, without the names of the latter's arrays."""
    labels = {base.label for side in sides for base in side.atoms(sympy.IndexedBase)}
    entries = {entry for side in sides for entry in side.atoms(sympy.Indexed)}
    return entries | {s for side in sides for s in side.free_symbols if isinstance(s, sympy.Symbol)} - labels


def vanishes(x: Expr) -> bool:
    """Whether x multiplies out to 0 over a common denominator."""
    if x.is_Rational:
        return x == 0
    x = _sums(x).replace(sympy.log, lambda y: log(y) if y.is_positive else sympy.log(y))
    return sympy.expand(sympy.numer(sympy.together(x))) == 0 or (
        sympy.expand(sympy.numer(sympy.together(sympy.expand(x)))) == 0
    )


def _vanishes_slowly(x: Expr) -> bool:
    x = sympy.expand_log(x.doit().rewrite([sympy.sin, sympy.cos, sympy.tanh], sympy.exp), factor=True)
    return not x.has(*_INFINITE, sympy.Piecewise) and vanishes(x)


def _sums(x: Expr) -> Expr:
    """Split each sum by linearity and name its index by its depth, so that equal sums look equal."""

    def split(total: Expr) -> Expr:
        body = total.function
        for index, low, high in total.limits:
            terms = []
            for term in sympy.Add.make_args(_multiplied(body, index)):
                factor, rest = sympy.factor_terms(term).as_independent(index, as_Add=False)
                if index not in rest.free_symbols:
                    terms.append(term * (high - low + 1))
                    continue
                name = _index(sum(len(inner.limits) for inner in rest.atoms(sympy.Sum)))
                terms.append(factor * sympy.Sum(rest.subs(index, name), (name, low, high)))
            body = sympy.Add(*terms)
        return body

    return x.replace(lambda y: isinstance(y, sympy.Sum), split)


def _multiplied(body: Expr, index: Expr) -> Expr:
    """Multiply out what depends on the index, and nothing else."""
    if index not in body.free_symbols:
        return body
    if body.is_Add or body.is_Mul:
        parts = [_multiplied(x, index) for x in body.args]
        if body.is_Add:
            return sympy.Add(*parts)
        terms = (sympy.Add.make_args(x) if index in x.free_symbols else [x] for x in parts)
        return sympy.Add(*(sympy.Mul(*factors) for factors in product(*terms)))
    return body if isinstance(body, sympy.Sum) else body.expand()


def _index(depth: int) -> Expr:
    return sympy.Dummy("i", dummy_index=-1 - depth, integer=True)


def positive(x: Expr, strictly: bool = True, inductions: int = INDUCTIONS) -> bool:
    """Whether x > 0, or x ≥ 0, follows from the assumptions, perhaps by induction on a whole number."""
    if not x.free_symbols:
        with suppress(Undecided):
            return sign(x.doit()) in ((1,) if strictly else (0, 1)) or (not strictly and _vanishes_slowly(x))
        return False
    for form in (lambda y: y, sympy.expand, lambda y: sympy.factor(sympy.together(y))):
        y = form(x)
        if (y.is_positive if strictly else y.is_nonnegative) and settled(y):
            return True
    top, bottom = sympy.fraction(sympy.together(x))
    if not bottom.is_Rational:
        return positive(bottom, True, inductions) and positive(top, strictly, inductions)
    if x.has(sympy.log):  # a sum of logs has the sign of their product less 1
        raised = exp(x.expand()).expand().rewrite(sympy.Pow)
        if not raised.has(sympy.log, sympy.exp, sympy.E):
            return positive(raised - 1, strictly, inductions)
    k = min(
        (s for s in unknowns_of(x) if s.is_Symbol and s.is_integer and s.is_nonnegative),
        key=str,
        default=None,
    )
    # The step from k to k + 1 covers every value only if nothing more is assumed of k.
    least = 1 if k is not None and k.is_positive else 0
    if not inductions or k is None or k.assumptions0 != _whole(least).assumptions0:
        return False
    return positive(x.subs(k, least), strictly, inductions) and positive(
        sympy.expand(x.subs(k, k + 1) - x), False, inductions - 1
    )


def _whole(least: int) -> Expr:
    return sympy.Dummy(integer=True, **{"positive" if least else "nonnegative": True})


def _nodes(x: Expr) -> Iterator[Expr]:
    """Each distinct part that x's value is made from."""
    seen, stack = set(), [x]
    while stack:
        if (y := stack.pop()) in seen or isinstance(y, sympy.Indexed):
            continue
        seen.add(y)
        if isinstance(y, sympy.Sum | sympy.Product):
            stack += [y.function, *(end for _, *ends in y.limits for end in ends)]
        else:
            yield y
            stack += [z for z in y.args if isinstance(z, sympy.Expr)]


def _conditions(x: Expr) -> Iterator[tuple[Expr, str]]:
    """What must be nonzero, positive, nonnegative or real for x to have a value."""
    for y in _nodes(x):
        if isinstance(y, sympy.log):
            yield y.args[0], "positive"
        elif y.is_Pow:
            if not y.exp.is_integer:
                yield y.base, "nonnegative" if y.exp.is_positive else "positive"
            elif not y.exp.is_nonnegative:
                yield y.base, "nonzero"
        elif not isinstance(y, _TOTAL):
            yield y, "real"


def undefined(x: Expr) -> str:
    """Why x may lack a value, or nothing if it always has one."""
    for y, fact in _conditions(x):
        if fact == "real":
            known = y.is_real and not isinstance(y, sympy.Piecewise)
        else:
            known = positive(y, fact != "nonnegative") or (fact == "nonzero" and nonzero(y))
        if not known:
            return f"{shown(str(y))} is not known to be {fact}"
    return ""


def nonzero(x: Expr) -> bool:
    return bool(x.free_symbols and x.is_zero is False and settled(x)) or positive(x) or positive(-x)


def _witness(left: Expr, relation: str, right: Expr) -> str:
    """A point that meets the assumptions, and at which the sides as they were given break the relation."""
    if any(side.has(sympy.Derivative, sympy.Integral, sympy.Limit) for side in (left, right)):
        return ""  # a number cannot stand for their variable
    nodes = [y for side in (left, right) for y in _nodes(side)]
    poles = [y.args[0] for y in nodes if isinstance(y, sympy.log) or (y.is_Pow and y.exp.is_negative)]
    # An index may also stand free elsewhere, and its value there says nothing of the sum.
    indices = {i for side in (left, right) for y in side.atoms(sympy.Sum, sympy.Product) for i in y.variables}
    poles = [y for y in poles if not y.free_symbols & indices]
    symbols = sorted((s for s in unknowns_of(left, right) if s.is_Symbol), key=str)
    choices = [[value for value in VALUES if admits(s, value)] for s in symbols]
    draw = random.Random(0).choice
    points = list(islice(product(*choices), POINTS // 2))
    points += [tuple(map(draw, choices)) for _ in points]
    indexed = any(side.has(sympy.Indexed) for side in (left, right))
    powers = [y.exp for side in (left, right) for y in sympy.postorder_traversal(side) if y.is_Pow]
    exponents = [y for y in dict.fromkeys(powers) if y.free_symbols]
    for values in points * 2 if indexed else dict.fromkeys(points):
        point = dict(zip(symbols, values))
        # Inner exponents come first, so a tower is given up before it is built.
        if any((y := e.xreplace(point)).is_Rational and abs(y) > MAX_EXPONENT for e in exponents):
            continue
        parts = [_put(x, point) for x in (left, right, *poles)]
        entries = sorted({entry for x in parts[:2] for entry in x.atoms(sympy.Indexed)}, key=str)
        allowed = {entry: [value for value in VALUES if admits(entry.base, value)] for entry in entries}
        point |= {entry: draw(values) for entry, values in allowed.items() if values}
        a, b, *divisors = (x.xreplace({e: point[e] for e in entries if e in point}) for x in parts)
        where = "at " * bool(point) + "".join(f"{s} = {value}, " for s, value in point.items())
        if 0 in divisors or any(x.has(sympy.nan, sympy.zoo) for x in (a, b)):
            return f"{where}a side has no value: it divides by zero, or takes its log"
        if (a - b).free_symbols or undefined(a) or undefined(b):
            continue
        with suppress(Undecided):
            order = sign(a - b)
            if order is None and vanishes(a - b):
                order = 0
            if order is not None and order not in ALLOWED[relation]:
                return f"{where}the left side is {brief(a)} and the right side is {brief(b)}"
    return ""


def _put(x: Expr, point: dict[Expr, Expr]) -> Expr:
    return x.subs(point, simultaneous=True).doit() if x.has(sympy.Sum, sympy.Product) else x.xreplace(point)


def is_short(x: Expr, nodes: int = 120) -> bool:
    parts = list(islice(sympy.preorder_traversal(x), nodes))
    return len(parts) < nodes and all(max(abs(y.p), y.q) < 10**40 for y in parts if y.is_Rational)


def brief(x: Expr) -> str:
    """A number for a message: exact if that is short."""
    return str(x) if is_short(x, 30) else f"about {x.evalf(20)}"
