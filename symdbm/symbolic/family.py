"""A family of networks as the user holds it."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy
from flint import arb, ctx

from symdbm.errors import InputError, Undecided
from symdbm.exact import rational, shown
from symdbm.model.bounds import bits_for, nearest, precisions
from symdbm.network import SHOWN, Network
from symdbm.symbolic.expressions import Expr, Sloped, admits, enclose, expression, mapped
from symdbm.symbolic.limits import Limit, limit, marginal
from symdbm.symbolic.masses import Symbolic


@dataclass(frozen=True, eq=False, repr=False)
class Family(Sloped):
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
        return limit(self, layer)

    def marginal(self, layer: int = 0) -> Symbolic:
        """The exact distribution of one layer, at every t."""
        return marginal(self, layer)

    @property
    def direction(self) -> Network:
        """The slopes, scaled to integers: what the kernel's rules take."""
        if unknown := [slope for slope, _ in self.parts.values() if not slope.is_Rational]:
            raise InputError(f"a direction has rational slopes, and {shown(str(unknown[0]))} is not one")
        slopes = Network.of(self.kind, *mapped(self, lambda x: rational(self.parts[x][0])), self.levels)
        return Network(self.kind, self.levels, slopes.W, slopes.b)

    def at(self, t: Any, values: Mapping[Expr, Any] | None = None, digits: int = 50) -> Network:
        """The network at this t and these values of the other symbols.

        Irrational entries are rounded to `digits` places, and every bound on the network covers that error.
        """
        point = {symbol: expression(x) for symbol, x in {**(values or {}), self.t: t}.items()}
        for symbol in [self.t, *self.symbols]:
            if symbol not in point:
                raise InputError(f"the symbol {symbol} needs a value")
            if not admits(symbol, point[symbol]):
                raise InputError(f"{symbol} = {point[symbol]} goes against the assumptions on {symbol}")
        exact = {entry: entry.xreplace(point) for entry in self.parts}
        rounded = {entry: _rounded(x, digits) for entry, x in exact.items()}
        inexact = sum(not exact[x].is_Rational for array in self.W + self.b for x in array.flat)
        # In a DBN an entry also moves its layer's normaliser.
        slack = Fraction(inexact * (2 if self.kind.directed else 1), 10**digits)
        return Network.of(self.kind, *mapped(self, rounded.__getitem__), self.levels, slack=slack)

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


def _rounded(number: Expr, digits: int) -> Fraction:
    """The number if it is rational, and otherwise a decimal within 10^−digits of it."""
    if number.is_Rational:
        return rational(number)
    for bits in precisions(bits_for(digits) + 64):
        with ctx.workprec(bits):
            scaled = enclose(number) * arb(10) ** digits
            if scaled.is_finite() and abs(scaled - (near := nearest(scaled))) < 1:
                return Fraction(int(near), 10**digits)
    raise Undecided(f"{shown(str(number))} could not be enclosed to {digits} places")
