"""Exact limits as t → ∞, by leading terms.

Each unnormalised probability is built from positive terms c·e^(k·t) by sums, products and quotients.
Nothing cancels, so the term with the largest k decides, and the next one bounds the error.
"""

import math
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import add
from typing import Any

import numpy as np
import sympy
from flint import ctx

from symdbm.errors import LimitError, Undecided
from symdbm.exact import shown
from symdbm.model.layers import Layers
from symdbm.symbolic.expressions import Expr, Sloped, enclose, exp, log_sum, mapped
from symdbm.symbolic.masses import Symbolic
from symdbm.verify.sums import Arithmetic, layer_weights

MAX_OPERATIONS = 2**23
"""The most operations of a limit with rational slopes: 8 layers of width 10, or 128 of width 8."""
MAX_SYMBOLIC = 2**15
"""The same for symbolic slopes, and for an exact marginal."""
MAX_SURVIVORS = 2**17
"""The most operations on the terms that survive, each of which sympy must carry out."""
MAX_RIVALS = 64
"""The most terms of one sum whose order the assumptions leave open."""


def sign(x: Expr) -> int | None:
    """−1, 0 or 1, or None if it is not fixed. Arb decides for a number, and the assumptions otherwise."""
    if x.is_Rational:
        return (x.p > 0) - (x.p < 0)
    if x.free_symbols:
        known = 1 if x.is_positive else -1 if x.is_negative else None
        return known if known and settled(x) else None
    for bits in (64, 512, 4096):
        with ctx.workprec(bits):
            if (value := enclose(x)) > 0 or value < 0:
                return 1 if value > 0 else -1
    return None


def settled(x: Expr) -> bool:
    """Whether Arb confirms the sign that sympy gives each constant in x. sympy's comes from floats."""
    if x.is_Atom:
        return True
    if isinstance(x, sympy.Expr) and x.is_number and (x.is_positive or x.is_negative):
        try:
            if sign(x) != (1 if x.is_positive else -1):
                return False
        except Undecided:
            return False
    return all(map(settled, x.args))


class Lead:
    """c·e^(slope·t)·(1 + O(e^(−gap·t))), with a whole slope.

    Few terms survive, so c is only a recipe: None for 1, a sympy f for e^f, or (operator, recipe, recipe).
    """

    __slots__ = ("gap", "recipe", "slope")
    least: Any = min

    def __init__(self, slope: Any, recipe: Any, gap: Any = math.inf) -> None:
        self.slope, self.recipe, self.gap = slope, recipe, gap

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, Lead):
            return other * self if isinstance(other, Rivals) else self * self.of(other)
        a, b = self.recipe, other.recipe
        recipe = b if a is None else a if b is None else ("*", a, b)
        return type(self)(self.slope + other.slope, recipe, self.least(self.gap, other.gap))

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / other)

    def __rtruediv__(self, other: Any) -> Any:
        return type(self)(-self.slope, ("/", None, self.recipe), self.gap) * other

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Lead):
            return self + self.of(other)
        return self.joined(other, self.slope - other.slope)

    __rmul__, __radd__ = __mul__, __add__

    def joined(self, other: "Lead", order: int) -> "Lead":
        """The sum, where `order` has the sign of this slope minus the other."""
        if not order:
            return type(self)(self.slope, ("+", self.recipe, other.recipe), self.least(self.gap, other.gap))
        high, low = (self, other) if order > 0 else (other, self)
        return type(self)(high.slope, high.recipe, self.least(high.gap, high.slope - low.slope))

    @classmethod
    def of(cls, count: Any) -> "Lead":
        """A layer with no units leaves plain whole numbers in the sums."""
        return cls(0, None if count == 1 else sympy.log(int(count)))


class SymbolicLead(Lead):
    """A leading term whose slope is any real expression."""

    __slots__ = ()

    @staticmethod
    def least(a: Any, b: Any) -> Any:
        """A gap is the least of a set of positive expressions, which need not be comparable."""
        return frozenset().union(*(x if isinstance(x, frozenset) else {x} for x in (a, b))) - {math.inf}

    def __add__(self, other: Any) -> Any:
        return Rivals([self]) + other

    __radd__ = __add__


@dataclass
class Rivals:
    """A sum of terms, none of which is known to lead another. A later term may still lead them all."""

    leads: list[Lead]

    def __add__(self, other: Any) -> Any:
        leads = self.leads
        for new in _leads(other):
            open_: list[Lead] = []
            for lead in leads:
                if (order := sign(sympy.S.Zero + new.slope - lead.slope)) is None:
                    open_.append(lead)
                else:
                    new = new.joined(lead, order)
            leads = [*open_, new]
        if len(leads) > MAX_RIVALS:
            raise Rivals(leads).undecided()
        return Rivals(leads) if len(leads) > 1 else leads[0]

    def __mul__(self, other: Any) -> Any:
        return reduce(add, (a * b for a in self.leads for b in _leads(other)))

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / other)

    def __rtruediv__(self, other: Any) -> Any:
        raise self.undecided()

    __rmul__, __radd__ = __mul__, __add__

    def undecided(self) -> Undecided:
        return Undecided(
            f"the assumptions do not fix the sign of {self.leads[0].slope - self.leads[1].slope}"
        )


def _leads(value: Any) -> list[Lead]:
    return (
        value.leads
        if isinstance(value, Rivals)
        else [value if isinstance(value, Lead) else SymbolicLead.of(value)]
    )


def _afford_survivors(recipes: list[Any]) -> None:
    seen, stack = set[int](), list(recipes)
    while stack:
        if type(recipe := stack.pop()) is tuple and id(recipe) not in seen:
            seen.add(id(recipe))
            stack += recipe[1:]
            if len(seen) > MAX_SURVIVORS:
                raise LimitError(
                    f"so many terms tie that the limit would take more than {MAX_SURVIVORS:,} sympy "
                    "operations; narrower layers would fit, and `at(t)` gives numbers"
                )


def _logs(recipes: list[Any]) -> list[Expr]:
    """The log of each recipe's coefficient. There is no recursion, since a network may be deep."""
    _afford_survivors(recipes)
    done: dict[int, Expr] = {}

    def value(recipe: Any) -> Any:
        return done.get(id(recipe)) if type(recipe) is tuple else sympy.S.Zero if recipe is None else recipe

    stack = list(recipes)
    while stack:
        if value(recipe := stack.pop()) is not None:
            continue
        operator, *rest = recipe
        operands: list[Any] = []
        while rest:  # a run of one operator is one sympy call
            x = rest.pop()
            if (
                type(x) is tuple
                and x[0] == operator != "/"
                and id(x) not in done
                and len(operands + rest) < 64
            ):
                rest += x[1:]
            else:
                operands.append(x)
        if missing := [x for x in operands if value(x) is None]:
            stack += [recipe, *missing]
            continue
        logs = [value(x) for x in reversed(operands)]
        done[id(recipe)] = (
            log_sum(logs) if operator == "+" else sympy.Add(*logs) if operator == "*" else -logs[1]
        )
    return [value(recipe) for recipe in recipes]


@dataclass(frozen=True, eq=False, repr=False)
class Limit(Symbolic):
    """Each probability is within O(e^(−rate·t)) of its limit. The true rate may be higher."""

    rate: Expr

    def __repr__(self) -> str:
        return f"{super().__repr__()}\nrate: {self.rate}"

    def _repr_latex_(self) -> str:
        return rf"{super()._repr_latex_()[:-1]} \quad \text{{rate }} {sympy.latex(self.rate)}$"


def limit(family: Sloped, layer: int = 0) -> Limit:
    """The distribution that one layer tends to as t → ∞; `Undecided` if it turns on an unknown sign."""
    slopes = [slope for slope, _ in family.parts.values()]
    whole = all(slope.is_Rational for slope in slopes)
    _afford(family, layer, MAX_OPERATIONS if whole else MAX_SYMBOLIC)
    for part in (part for both in family.parts.values() for part in both):
        if not all(y.args[0].is_Atom or settled(y) for y in part.atoms(sympy.log, sympy.Pow)):
            raise Undecided(f"{shown(str(part))} may have no value: a constant in it may be zero")
    scale, kind = (math.lcm(*(slope.q for slope in slopes)), Lead) if whole else (1, SymbolicLead)
    leads = {
        entry: kind(slope.p * (scale // slope.q) if whole else slope, finite if finite != 0 else None)
        for entry, (slope, finite) in family.parts.items()
    }
    one = kind(0, None)
    arithmetic = Arithmetic(np.frompyfunc(lambda lead: lead or one, 1, 1))
    terms = Layers(family.kind, family.levels, *mapped(family, leads.__getitem__))
    weights = [one * weight for weight in layer_weights(terms, layer, arithmetic)]
    total = reduce(add, weights)
    if isinstance(total, Rivals):
        raise total.undecided()

    kept = {
        x: lead for x, weight in enumerate(weights) for lead in _leads(weight) if lead.slope == total.slope
    }
    logs = _logs([lead.recipe for lead in kept.values()])
    masses = [exp(x - logs[0]) for x in logs]
    if not any(mass.has(sympy.exp) for mass in masses):  # p/(p + q) reads better than 1/(1 + q/p)
        common = sympy.denom(sympy.together(sympy.Add(*(m for m in masses if not m.is_Rational))))
        masses = [mass * common for mass in masses]
    share = 1 / sympy.Add(*masses)
    rate = sympy.Min(*total.gap) if isinstance(total.gap, frozenset) else sympy.S(total.gap) / scale
    return Limit(family.cube(layer), {x: mass * share for x, mass in zip(kept, masses)}, rate)


def marginal(family: Sloped, layer: int = 0) -> Symbolic:
    """One layer's distribution at every t."""
    _afford(family, layer, MAX_SYMBOLIC)
    weights = layer_weights(family, layer, Arithmetic(np.frompyfunc(lambda x: exp(sympy.S.Zero + x), 1, 1)))
    share = 1 / sympy.Add(*weights)
    return Symbolic(family.cube(layer), {x: weight * share for x, weight in enumerate(weights)})


def _afford(family: Sloped, layer: int, most: int) -> None:
    family.require(layer)
    # The far end of a stack is summed out unit by unit; any other pair of layers has a table.
    q, cost = family.levels, 0
    for l, sizes in enumerate(pairwise(family.sizes)):
        (near, far), at_end = (sizes, l == family.depth - 1) if l >= layer else (sizes[::-1], l == 0)
        cost += q**near * (4 * far + 4 if at_end else q**far)
    if cost > most:
        raise LimitError(
            f"an exact sum over this {family.architecture} would take about 2^{cost.bit_length() - 1} "
            f"operations, past the limit of {most:,}; narrower layers would fit"
        )
