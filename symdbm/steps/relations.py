"""Identities, inequalities and limits."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import sympy

from symdbm.errors import InputError, Undecided, Verdict
from symdbm.family import Family
from symdbm.model.distribution import Masses
from symdbm.steps.results import Step, worst
from symdbm.steps.scopes import INSTANCES, Scope
from symdbm.symbolic.algebra import Decider
from symdbm.symbolic.expressions import Expr, check_symbols, expression, unknowns_of
from symdbm.symbolic.masses import masses
from symdbm.symbolic.printing import brief, is_short
from symdbm.symbolic.size import Size

SIGNS = {
    "=": ("=", "="),
    ">=": ("≥", r"\ge"),
    ">": (">", ">"),
    "<=": ("≤", r"\le"),
    "<": ("<", "<"),
    "->": ("→", r"\to"),
}
"""In text and in LaTeX."""
ENTRIES_SHOWN = 4


class Pair(NamedTuple):
    where: str
    """Which entry it is, if there are others."""
    left: Expr
    right: Expr


def identity(text: str, left: Any, right: Any = None) -> Step:
    """left = right for all values of the symbols. The sides may be lists, matrices or mappings by state."""
    return _relation(text, _pairs(left, right), "=")


def inequality(text: str, left: Any, relation: str = "", right: Any = None) -> Step:
    """Such as `inequality("…", k + 1, "<=", 2**k)`. Between numbers it is an enclosure, decided in Arb."""
    if not isinstance(relation, str) or relation not in ("<", "<=", ">=", ">"):
        raise InputError(
            'give an inequality as its text, the left side, one of "<", "<=", ">=", ">", the right'
        )
    pairs = _pairs(left, right)
    cube = next((side.cube for side in (left, right) if isinstance(side, Masses)), None)
    # A distribution lists only its support, and 0 < 0 fails at a state that both sides leave out.
    if cube is not None and relation in ("<", ">") and len(pairs) < cube.size:
        state = next(x for x in map(cube.text, range(cube.size)) if x not in left and x not in right)
        pairs.append(Pair(f"for {state}: ", sympy.S.Zero, sympy.S.Zero))
    return _relation(text, pairs, relation)


def _relation(text: str, pairs: list[Pair], relation: str) -> Step:
    unknowns = _unknowns(pairs)
    check_symbols(unknowns)
    verdict, witness = _decided(pairs, relation)
    kind = "identity"
    if relation != "=":
        kind = "inequality" if unknowns else "enclosure"
    formula, latex = _formula(pairs, relation), _latex(pairs, relation)
    return Step(kind, text, verdict, _scope(unknowns), witness=witness, latex=latex, formula=formula)


def _decided(pairs: list[Pair], relation: str) -> tuple[Verdict, str]:
    decider = Decider()
    return worst((where, *decider.relation(left, relation, right)) for where, left, right in pairs)


def tends(text: str, subject: Any, value: Any, t: Expr = None, *, layer: int = 0) -> Step:
    """As t → ∞, a family's layer tends to these probabilities, or expressions in `t` to these values."""
    if isinstance(subject, Family):
        if t not in (None, subject.t):
            raise InputError(f"this family grows with its own symbol {subject.t}; leave t out")
        return _family_tends(text, subject, value, layer)
    pairs = _pairs(subject, value)
    unknowns = _unknowns(pairs)
    _check_limit(unknowns, t, (pair.right for pair in pairs))
    decider = Decider(t)
    verdict, witness = worst((where, *decider.tends(x, y)) for where, x, y in pairs)
    formula, latex = f"{_formula(pairs, '->')}, as {t} → ∞", _latex(pairs, "->")
    return Step("limit", text, verdict, _scope(unknowns - {t}), witness=witness, latex=latex, formula=formula)


def _family_tends(text: str, family: Family, value: Any, layer: int) -> Step:
    claimed = masses(value, family.levels)
    unknowns = unknowns_of([*map(expression, family.parts), *claimed.values()]) - {family.t}
    _check_limit(unknowns, family.t, claimed.values())
    family.require(layer)
    if claimed.cube != family.cube(layer):
        raise InputError(f"the claim has {claimed.cube.n} units, but layer {layer} has {family.sizes[layer]}")
    scope = _scope(unknowns, f"the {family.architecture}")
    shown = _first(
        [f"{state}: {brief(p)}" for state, p in islice(claimed.items(), ENTRIES_SHOWN)], len(claimed)
    )
    formula = f"layer {layer} of the {family.architecture} → {{{shown}}}, as {family.t} → ∞"
    try:
        found = family.limit(layer)
    except Undecided as error:
        return Step("limit", text, Verdict.UNDECIDED, scope, witness=str(error), formula=formula)
    verdict, witness = _decided(_pairs(found, claimed), "=")
    states = "1 state" if len(found) == 1 else f"{len(found)} states"
    details = (f"{states} in the limit; rate of approach: {found.rate}",)
    return Step("limit", text, verdict, scope, details, witness, formula=formula)


def limit_of(x: Expr, t: Expr) -> Expr:
    """The finite limit as t → ∞, by leading terms; or `Undecided`.

    `sympy.limit` is no fallback: it guesses signs, even of constants such as log 6 − log 2 − log 3.
    """
    x = expression(x)
    _check_limit(unknowns_of([x]), t, ())
    return Decider(t).limit(x)


def _check_limit(unknowns: set[Expr], t: Expr, values: Iterable[Expr]) -> None:
    if t is None:
        raise InputError("the limit of an expression needs the symbol that grows, as t")
    check_symbols(unknowns, t)
    if any(value.has(t) for value in values):
        raise InputError(f"a limit does not depend on {t}")


def _pairs(left: Any, right: Any) -> list[Pair]:
    if right is None:
        raise InputError("give the two sides apart: Python or sympy may have decided a relation too early")
    if isinstance(left, Mapping) and isinstance(right, Mapping):
        keys = sorted({*left, *right}, key=str)
        return [Pair(f"for {x}: ", expression(left.get(x, 0)), expression(right.get(x, 0))) for x in keys]
    if isinstance(left, Mapping) or isinstance(right, Mapping):
        raise InputError("one side is a mapping, and the other is not")
    a, b = np.array(left, dtype=object), np.array(right, dtype=object)
    if a.ndim and b.ndim and a.squeeze().shape != b.squeeze().shape:
        raise InputError(f"the sides have the shapes {a.shape} and {b.shape}")
    a, b = np.broadcast_arrays(a.squeeze(), b.squeeze())
    return [
        Pair(f"for entry {k}: " if a.size > 1 else "", expression(x), expression(y))
        for k, (x, y) in enumerate(zip(a.flat, b.flat))
    ]


def _unknowns(pairs: list[Pair]) -> set[Expr]:
    return unknowns_of(side for _, *sides in pairs for side in sides)


def _scope(unknowns: set[Expr], of: str = "") -> Scope:
    if not unknowns:
        return INSTANCES
    parameters = Scope.listed("parameters", of)
    if not (sizes := [(s.name, s.least) for s in unknowns if isinstance(s, Size)]):
        return parameters
    if not of:
        return Scope.from_least(sizes)
    return Scope.weakest([parameters, Scope.from_least(sizes)])


def _first(entries: list[str], count: int) -> str:
    rest = [f"and {count - len(entries):,} more"] if count > len(entries) else []
    return "; ".join(entries + rest)


def _formula(pairs: list[Pair], relation: str) -> str:
    entries = [f"{brief(x)} {SIGNS[relation][0]} {brief(y)}" for _, x, y in pairs[:ENTRIES_SHOWN]]
    return _first(entries, len(pairs))


def _latex(pairs: list[Pair], relation: str) -> str:
    if len(pairs) > ENTRIES_SHOWN or not all(is_short(side) for _, *sides in pairs for side in sides):
        return ""
    return r",\quad ".join(f"{sympy.latex(x)} {SIGNS[relation][1]} {sympy.latex(y)}" for _, x, y in pairs)
