"""A family of networks as the user holds it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy
from flint import arb, ctx

from symdbm.errors import InputError, LimitError, Undecided
from symdbm.exact import rational, shown
from symdbm.logic.terms import Term
from symdbm.logic.values import Imprecise, value
from symdbm.model.bounds import bits_for, nearest, precisions
from symdbm.network import SHOWN, Network
from symdbm.plans.costs import layer_operations
from symdbm.symbolic.algebra import Decider
from symdbm.symbolic.expressions import expression
from symdbm.symbolic.limits import Limit, limit_of_layer, marginal
from symdbm.symbolic.linear import LinearLayers, mapped
from symdbm.symbolic.masses import SymbolicDistribution
from symdbm.symbolic.printing import quoted
from symdbm.symbolic.translation import Expr, Translation

MAX_OPERATIONS = 2**23
"""The most operations of a limit with rational slopes: 8 layers of width 10, or 128 of width 8."""
MAX_SYMBOLIC = 2**15
"""The same for symbolic slopes, and for an exact marginal."""


@dataclass(frozen=True, eq=False, repr=False)
class Family(LinearLayers):
    """An RBM, DBN or DBM with weights linear in t; make one with `Family.of(kind, weights, biases, t)`.

    >>> t = sympy.Symbol("t")
    >>> Family.of("rbm", [[[t], [t]]], [[-t, -t], [0]], t).limit()
    00: 2/5
    01: 1/5
    10: 1/5
    11: 1/5
    rate: 1
    """

    def limit(self, layer: int = 0) -> Limit:
        """The distribution that one layer tends to as t → ∞; `Undecided` if it turns on an unknown sign."""
        self._check(layer, MAX_OPERATIONS if self.has_rational_slopes else MAX_SYMBOLIC)
        return limit_of_layer(self, layer)

    def marginal(self, layer: int = 0) -> SymbolicDistribution:
        """The exact distribution of one layer, at every t."""
        self._check(layer, MAX_SYMBOLIC)
        return marginal(self, layer)

    def _check(self, layer: int, most: int) -> None:
        self.require(layer)
        if (cost := max(layer_operations(self, layer).inner, 4 * self.cube(layer).size)) > most:
            raise LimitError(
                f"an exact sum over this {self.architecture} would take about 2^{cost.bit_length() - 1} "
                f"operations, past the limit of {most:,}; narrower layers would fit"
            )

    @property
    def direction(self) -> Network:
        """The slopes, scaled to integers: what the kernel's rules take."""
        if unknown := [slope for slope, _ in self.parts.values() if not slope.is_Rational]:
            raise InputError(f"a direction has rational slopes, and {quoted(unknown[0])} is not one")
        slopes = Network.of(self.kind, *mapped(self, lambda x: rational(self.parts[x][0])), self.levels)
        return Network(self.kind, self.levels, slopes.W, slopes.b)

    def at(self, t: Any, values: Mapping[Expr, Any] | None = None, digits: int = 50) -> Network:
        """The network at this t and these values of the other symbols.

        Irrational entries are rounded to `digits` places, and every bound on the network covers that error.
        """
        point = {symbol: expression(x) for symbol, x in {**(values or {}), self.t: t}.items()}
        decider = Decider()
        for symbol in [self.t, *self.symbols]:
            if symbol not in point or point[symbol].free_symbols:
                raise InputError(f"the symbol {symbol} needs a number as its value")
            if not decider.admits(symbol, point[symbol]):
                raise InputError(f"{symbol} = {point[symbol]} goes against the assumptions on {symbol}")
        translation = Translation({symbol: decider.of(x) for symbol, x in point.items()})
        rounded = {entry: _rounded(translation.of(expression(entry)), digits) for entry in self.parts}
        inexact = sum(not rounded[x][1] for array in self.W + self.b for x in array.flat)
        # In a DBN an entry also moves its layer's normaliser.
        slack = Fraction(inexact * (2 if self.kind.directed else 1), 10**digits)
        return Network.of(self.kind, *mapped(self, lambda x: rounded[x][0]), self.levels, slack=slack)

    def _named(self) -> list[tuple[str, Any]]:
        if sum(W.size for W in self.W) > SHOWN:
            return []
        W, b = self.to_sympy()
        return [(f"W_{l}", m) for l, m in enumerate(W)] + [(f"b_{l}", m.T) for l, m in enumerate(b)]

    def __repr__(self) -> str:
        return f"<{self.architecture}, linear in {self.t}>"

    def __str__(self) -> str:
        rows = [f"{name} = {m.tolist() if name[0] == 'W' else list(m)}" for name, m in self._named()]
        return "\n".join([repr(self)[1:-1], *rows])

    def _repr_latex_(self) -> str:
        rows = [rf"\text{{{self.architecture}, linear in }} {sympy.latex(self.t)}"]
        rows += [f"{name[0]}_{{{name[2:]}}} = {sympy.latex(m)}" for name, m in self._named()]
        return r"$\begin{array}{l} " + r" \\ ".join(rows) + r" \end{array}$"


def limit(family: Family, layer: int = 0, *others: Any, **options: Any) -> Limit:
    """`family.limit(layer)`."""
    if others or options or not isinstance(family, Family):
        raise InputError(
            "this is symdbm's `limit`, which takes a Family and a layer, and not sympy's; "
            "for an expression, use `limit_of(x, t)` or `sympy.limit`"
        )
    return family.limit(layer)


def _rounded(number: Term, digits: int) -> tuple[Fraction, bool]:
    """The number if it comes out rational, or else a decimal within 10^−digits; and whether it is exact."""
    for bits in precisions(bits_for(digits) + 64):
        with ctx.workprec(bits), suppress(Imprecise):
            if not isinstance(found := value(number), arb):
                return Fraction(found), True
            scaled = found * arb(10) ** digits
            if scaled.is_finite() and abs(scaled - (near := nearest(scaled))) < 1:
                return Fraction(int(near), 10**digits), False
    raise Undecided(f"{shown(str(number))} could not be enclosed to {digits} places")
