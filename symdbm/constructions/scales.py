"""The numbers that a construction works in. One construction gives an instance, a family or a direction."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol

from flint import arb, ctx

from symdbm.cube.states import Array, integers
from symdbm.model.architecture import Kind
from symdbm.model.bounds import nearest
from symdbm.model.distribution import Distribution
from symdbm.model.intervals import ball
from symdbm.network import Network

Number = Any
"""Closed under + and −, multiplied by integers, and ordered."""
Logs = dict[int, Number]
"""The log of the weight wanted at each state that must carry mass."""


class Scale(Protocol):
    @property
    def t(self) -> Number:
        """The steepness: what should not happen is made e^t times less likely."""

    @property
    def zero(self) -> Number:
        """Stands in for the log of probability 0."""

    def log(self, p: Any) -> Number: ...

    def add(self, a: Number, b: Number) -> Number:
        """log(e^a + e^b)"""

    def ceil(self, x: Number, divisor: int = 1) -> Number:
        """A plain number that is large enough wherever x / divisor is."""

    def network(self, kind: str, levels: int, W: Sequence[Array], b: Sequence[Array]) -> Any: ...


class Direction:
    """Only the part that t multiplies, with every log-odds 0: a certificate for the kernel."""

    t, zero = 1, 0

    def log(self, p: Any) -> int:
        return 0

    def add(self, a: int, b: int) -> int:
        return 0

    def ceil(self, x: int, divisor: int = 1) -> int:
        return -(-x // divisor)

    def network(self, kind: str, levels: int, W: Sequence[Array], b: Sequence[Array]) -> Network:
        return _network(kind, levels, W, b, 1)


@dataclass(frozen=True)
class Decimals:
    """Integers that count units of 1 / `one`. Each logarithm is rounded once, and all else is exact."""

    one: int
    t: int
    zero: int

    @classmethod
    def of(cls, target: Distribution, t: Fraction, places: int) -> "Decimals":
        one = 10**places
        steepness = -(-t * one // 1)
        return cls(one, steepness, cls(one, 0, 0).log(Fraction(1, len(target))) - steepness)

    def logs(self, target: Distribution) -> Logs:
        """Nothing rarer than the stand-in for zero is worth a larger weight."""
        known = {c: max(self.log(Fraction(c, target.total)), self.zero) for c in set(target.counts.values())}
        return {state: known[count] for state, count in target.counts.items()}

    def log(self, p: Any) -> int:
        with ctx.workprec(self.one.bit_length() + 48):
            return self._rounded(ball(p).log())

    def add(self, a: int, b: int) -> int:
        with ctx.workprec(self.one.bit_length() + 48):
            return max(a, b) + self._rounded((arb(-abs(a - b)) / self.one).exp().log1p())

    def _rounded(self, x: arb) -> int:
        return int(nearest(x * self.one))

    def ceil(self, x: int, divisor: int = 1) -> int:
        tenth = max(self.one // 10, 1)
        return -(-x // (divisor * tenth)) * tenth

    def network(self, kind: str, levels: int, W: Sequence[Array], b: Sequence[Array]) -> Network:
        return _network(kind, levels, W, b, self.one)


def _network(kind: str, levels: int, W: Sequence[Array], b: Sequence[Array], one: int) -> Network:
    W, b = (tuple(integers(2, array)[0] for array in arrays) for arrays in (W, b))
    return Network(Kind(kind), levels, W, b, one)
