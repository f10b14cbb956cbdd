"""The constructions as families in t, for a target of numbers or of symbols."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import total_ordering
from typing import Any

import sympy

from symdbm.constructions.designs import design
from symdbm.constructions.scales import Logs
from symdbm.cube.states import Array
from symdbm.errors import InputError, LimitError
from symdbm.family import Family
from symdbm.model.architecture import Kind
from symdbm.model.layers import Layers
from symdbm.symbolic.expressions import Expr, expression
from symdbm.symbolic.linear import mapped
from symdbm.symbolic.logs import log, log_sum
from symdbm.symbolic.masses import SymbolicDistribution, positive_masses

MAX_ENTRIES = 2**18
"""The most that hidden units × visible units may be; for a DBM, hidden units × visible states."""


@total_ordering
class Line:
    """slope·t + finite, ordered by the slope alone. A plain integer is a finite part."""

    __slots__ = ("finite", "slope")

    def __init__(self, slope: int, finite: Any = 0) -> None:
        self.slope, self.finite = slope, finite

    def __add__(self, other: Any) -> "Line":
        a, b = self.finite, _line(other).finite
        slope = self.slope + _line(other).slope
        if a == 0 or b == 0:  # sympy's sum is slow
            return Line(slope, b if a == 0 else a)
        return Line(slope, a + b)

    def __mul__(self, factor: int) -> "Line":
        return Line(self.slope * int(factor), self.finite * int(factor))

    def __neg__(self) -> "Line":
        return Line(-self.slope, -self.finite)

    def __sub__(self, other: Any) -> "Line":
        return self + -other

    def __rsub__(self, other: Any) -> "Line":
        return -self + other

    def __eq__(self, other: object) -> bool:
        return self.slope == _line(other).slope

    def __lt__(self, other: Any) -> bool:
        return self.slope < _line(other).slope

    __radd__, __rmul__ = __add__, __mul__


def _line(x: Any) -> Line:
    return x if isinstance(x, Line) else Line(0, x)


@dataclass(frozen=True)
class Lines:
    """The scale of a family in `symbol`."""

    symbol: Expr = sympy.Symbol("t", positive=True)  # noqa: RUF009
    t, zero = Line(1), Line(-1)

    def logs(self, target: SymbolicDistribution) -> Logs:
        return {state: self.log(mass) for state, mass in target.masses.items()}

    def log(self, p: Any) -> Line:
        return Line(0, log(expression(p)))

    def add(self, a: Any, b: Any) -> Line:
        """A sum of masses is its leading term."""
        a, b = _line(a), _line(b)
        return Line(a.slope, log_sum([expression(a.finite), b.finite])) if a == b else max(a, b)

    def ceil(self, x: Any, divisor: int = 1) -> Line:
        return Line(-(-_line(x).slope // divisor))

    def network(self, kind: str, levels: int, W: Sequence[Array], b: Sequence[Array]) -> Family:
        lines = Layers(Kind(kind), levels, tuple(W), tuple(b))
        entries = mapped(lines, lambda x: _line(x).slope * self.symbol + _line(x).finite)
        return Family(lines.kind, levels, *entries, self.symbol)


def family(
    kind: str, target: Any, method: str | None = None, bounded: bool = False, levels: int = 2
) -> Family:
    """The construction that `build` uses, as a family that tends to the normalised target.

    >>> family("dbm", {"000": 1, "011": 2, "110": 4}).limit().distribution()
    Distribution({'000': '1/7', '011': '2/7', '110': '4/7'})
    """
    weights, scale = positive_masses(target, levels), Lines()
    if any(s.name == "t" for mass in weights.values() for s in mass.atoms(sympy.Symbol)):
        raise InputError("t is the family's own symbol; give the target's another name")
    cube = weights.cube
    plan = design(kind, cube, list(weights.masses), method, bounded)
    has_signal = Kind(kind).deep and not Kind(kind).directed
    if plan.units * (cube.size if has_signal else cube.n) > MAX_ENTRIES:
        raise LimitError(
            f"a family with {plan.units:,} hidden units on {cube.n} visible ones is past the limit of "
            f"{MAX_ENTRIES:,} symbolic entries; `build` gives one network of it"
        )
    return plan.make(scale.logs(weights), scale)
