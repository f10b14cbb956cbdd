"""A real number between two exact ends, and the comparisons with it that are certain."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from flint import arb, fmpq, fmpz


def ball(value: Fraction | int) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def whole(x: arb) -> fmpz:
    """The one whole number in a ball."""
    number = x.unique_fmpz()
    if number is None:
        raise ValueError("the precision is too low to tell whole numbers apart")
    return number


@dataclass(frozen=True)
class Interval:
    """Each end is held exactly, as (m, e) for m·2^e, so no library's global precision touches it."""

    low: tuple[int, int] | None
    high: tuple[int, int] | None

    @classmethod
    def of(cls, low: arb, high: arb | None = None, **more: Any) -> Self:
        """From the bottom of one ball to the top of another; an end that is not finite is None."""
        return cls(_pair(low.lower()), _pair((low if high is None else high).upper()), **more)

    @property
    def ends(self) -> tuple[arb, arb]:
        """Both ends as exact balls."""
        return arb(self.low) if self.low else arb.neg_inf(), arb(self.high) if self.high else arb.pos_inf()

    def ball(self) -> arb:
        return arb.union(*self.ends)

    def at_most(self, limit: Fraction) -> bool:
        """True only if that is certain."""
        return self.high is not None and _scaled(self.high, limit.denominator) <= limit.numerator

    def above(self, limit: Fraction) -> bool:
        """True only if that is certain."""
        return self.low is not None and _scaled(self.low, limit.denominator) > limit.numerator


def _pair(end: arb) -> tuple[int, int] | None:
    if not end.is_finite():
        return None
    mantissa, exponent = end.man_exp()
    return int(mantissa), int(exponent)


def _scaled(end: tuple[int, int], factor: int) -> arb:
    return arb((end[0] * factor, end[1]))
