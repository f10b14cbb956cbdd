"""Exact limits as t → ∞, by leading terms.

Each unnormalised probability is built from positive terms c·e^(k·t) by sums, products and quotients.
Nothing cancels, so the term with the largest k decides, and the next one bounds the error.
"""

import math
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np
import sympy

from symdbm.errors import LimitError, Undecided
from symdbm.model.layers import Layers
from symdbm.symbolic.expressions import Expr, sign
from symdbm.symbolic.linear import LinearLayers, mapped
from symdbm.symbolic.logs import exp, has_fewer_parts, is_small_fraction, kept, log_sum
from symdbm.symbolic.masses import SymbolicDistribution
from symdbm.verify.sums import Arithmetic, layer_weights

MAX_SURVIVORS = 2**17
"""The most operations on the terms that survive, each of which sympy must carry out."""
MAX_WRITTEN = 2**16
"""The most parts of a coefficient's formula."""
MAX_UNORDERED = 64
"""The most terms of one sum whose order the assumptions leave open."""


class LeadingTerm:
    """c·e^(slope·t)·(1 + O(e^(−gap·t))), with a whole slope.

    Few terms survive, so c is only a recipe: None for 1, a sympy f for e^f, or (operator, recipe, recipe).
    """

    __slots__ = ("gap", "recipe", "slope")
    least: Any = min

    def __init__(self, slope: Any, recipe: Any, gap: Any = math.inf) -> None:
        self.slope, self.recipe, self.gap = slope, recipe, gap

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, LeadingTerm):
            return other * self if isinstance(other, UnorderedSum) else self * self.of(other)
        recipe = other.recipe if self.recipe is None else self.recipe
        if self.recipe is not None and other.recipe is not None:
            recipe = "*", self.recipe, other.recipe
        return type(self)(self.slope + other.slope, recipe, self.least(self.gap, other.gap))

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / other)

    def __rtruediv__(self, other: Any) -> Any:
        return type(self)(-self.slope, ("/", None, self.recipe), self.gap) * other

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, LeadingTerm):
            return self + self.of(other)
        return self.joined(other, self.slope - other.slope)

    __rmul__, __radd__ = __mul__, __add__

    def joined(self, other: "LeadingTerm", order: int) -> "LeadingTerm":
        """The sum, where `order` has the sign of this slope minus the other."""
        if not order:
            return type(self)(self.slope, ("+", self.recipe, other.recipe), self.least(self.gap, other.gap))
        high, low = (self, other) if order > 0 else (other, self)
        return type(self)(high.slope, high.recipe, self.least(high.gap, high.slope - low.slope))

    def is_level_with(self, other: "LeadingTerm") -> bool:
        return self.slope == other.slope

    @classmethod
    def of(cls, count: Any) -> "LeadingTerm":
        """A layer with no units leaves plain whole numbers in the sums."""
        return cls(0, None if count == 1 else sympy.log(int(count)))


class SymbolicLeadingTerm(LeadingTerm):
    """A leading term whose slope is any real expression."""

    __slots__ = ()

    @staticmethod
    def least(a: Any, b: Any) -> Any:
        """A gap is the least of a set of positive expressions, which need not be comparable."""
        return frozenset().union(*(x if isinstance(x, frozenset) else {x} for x in (a, b))) - {math.inf}

    def is_level_with(self, other: LeadingTerm) -> bool:
        """Equal slopes need not be written alike."""
        if (order := sign(sympy.S.Zero + self.slope - other.slope)) is None:
            raise UnorderedSum([self, other]).undecided()
        return order == 0

    def __add__(self, other: Any) -> Any:
        return UnorderedSum([self]) + other

    __radd__ = __add__


@dataclass
class UnorderedSum:
    """A sum of terms, none of which is known to lead another. A later term may still lead them all."""

    leads: list[LeadingTerm]

    def __add__(self, other: Any) -> Any:
        leads = self.leads
        for new in _leads(other):
            open_: list[LeadingTerm] = []
            for lead in leads:
                if (order := sign(sympy.S.Zero + new.slope - lead.slope)) is None:
                    open_.append(lead)
                else:
                    new = new.joined(lead, order)
            leads = [*open_, new]
        if len(leads) > MAX_UNORDERED:
            raise UnorderedSum(leads).undecided()
        return UnorderedSum(leads) if len(leads) > 1 else leads[0]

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


def _leads(value: Any) -> list[LeadingTerm]:
    if isinstance(value, UnorderedSum):
        return value.leads
    return [value if isinstance(value, LeadingTerm) else SymbolicLeadingTerm.of(value)]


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


IN_LOGS = {"+": log_sum, "*": lambda logs: sympy.Add(*logs), "/": lambda logs: logs[0] - logs[1]}


def _logs(recipes: list[Any]) -> list[Expr]:
    """The log of each recipe's coefficient. There is no recursion, since a network may be deep."""
    _afford_survivors(recipes)
    done: dict[int, Expr] = {}

    def value(recipe: Any) -> Any:
        if type(recipe) is tuple:
            return done.get(id(recipe))
        return sympy.S.Zero if recipe is None else recipe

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
        done[id(recipe)] = IN_LOGS[operator](logs)
        if operator == "+" and not has_fewer_parts(done[id(recipe)], MAX_WRITTEN):
            raise LimitError(
                f"so many terms tie that the limit's formula would have more than {MAX_WRITTEN:,} parts; "
                "fewer layers would fit, and `at(t)` gives numbers"
            )
    return [value(recipe) for recipe in recipes]


@dataclass(frozen=True, eq=False, repr=False)
class Limit(SymbolicDistribution):
    """Each probability is within O(e^(−rate·t)) of its limit. The true rate may be higher."""

    rate: Expr

    def __repr__(self) -> str:
        return f"{super().__repr__()}\nrate: {self.rate}"

    def _repr_latex_(self) -> str:
        return rf"{super()._repr_latex_()[:-1]} \quad \text{{rate }} {sympy.latex(self.rate)}$"


def _require_real(family: LinearLayers) -> None:
    if family.doubt:
        raise Undecided(family.doubt)


def limit_of_layer(family: LinearLayers, layer: int) -> Limit:
    """`Undecided` if it turns on an unknown sign."""
    _require_real(family)
    slopes = [slope for slope, _ in family.parts.values()]
    scale, kind = 1, SymbolicLeadingTerm
    if whole := family.has_rational_slopes:
        scale, kind = math.lcm(*(slope.q for slope in slopes)), LeadingTerm  # type: ignore[assignment]
    leads = {
        entry: kind(int(slope * scale) if whole else slope, kept(finite) if finite != 0 else None)
        for entry, (slope, finite) in family.parts.items()
    }
    one = kind(0, None)
    arithmetic = Arithmetic(np.frompyfunc(lambda lead: lead or one, 1, 1))
    terms = Layers(family.kind, family.levels, *mapped(family, leads.__getitem__))
    weights = [one * weight for weight in layer_weights(terms, layer, arithmetic)]
    total = reduce(add, weights)
    if isinstance(total, UnorderedSum):
        raise total.undecided()

    survivors = {}
    for x, weight in enumerate(weights):
        if level := [lead for lead in _leads(weight) if lead.is_level_with(total)]:
            survivors[x] = reduce(lambda a, b: a.joined(b, 0), level).recipe
    logs = _logs(list(survivors.values()))
    masses = [exp(x - logs[0]) for x in logs]
    if all(map(is_small_fraction, masses)):  # p/(p + q) reads better than 1/(1 + q/p)
        common = sympy.denom(sympy.together(sympy.Add(*(m for m in masses if not m.is_Rational))))
        masses = [mass * common for mass in masses]
    share = 1 / sympy.Add(*masses)
    rate = _least(total.gap) if isinstance(total.gap, frozenset) else sympy.S(total.gap) / scale
    return Limit(family.cube(layer), {x: mass * share for x, mass in zip(survivors, masses)}, rate)


def _least(gaps: frozenset[Expr]) -> Expr:
    """sympy's own Min would compare constants in floats."""
    least: list[Expr] = []
    for gap in sorted(map(sympy.S, gaps), key=str):
        if not any(sign(gap - other) in (0, 1) for other in least):
            least = [*(other for other in least if sign(gap - other) != -1), gap]
    return sympy.Min(*least, evaluate=False)


def marginal(family: LinearLayers, layer: int) -> SymbolicDistribution:
    """One layer's distribution at every t."""
    _require_real(family)
    weight = np.frompyfunc(lambda x: exp(kept(sympy.S.Zero + x)), 1, 1)
    weights = layer_weights(family, layer, Arithmetic(weight))
    share = 1 / sympy.Add(*weights)
    return SymbolicDistribution(family.cube(layer), {x: weight * share for x, weight in enumerate(weights)})
