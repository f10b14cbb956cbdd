"""Real numbers as the user gets them: between two proved bounds."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpz

from symdbm.errors import InputError, LimitError, Undecided
from symdbm.exact import MAX_DIGITS, decimal, rational
from symdbm.model.intervals import Interval, whole

MAX_PRECISION = 2**19
"""Bits at which a question is given up as undecided."""


def nearest(x: arb) -> fmpz:
    """The whole number nearest to a ball's middle."""
    return whole((x + 0.5).mid().floor())


def bits_for(digits: int) -> int:
    if not isinstance(digits, int) or digits < 1:
        raise InputError("the number of digits must be a whole number, 1 or more")
    if digits > MAX_DIGITS:
        raise LimitError(f"{digits:,} digits are past the limit of {MAX_DIGITS:,}")
    return math.ceil(digits * math.log2(10)) + 3


def precisions(bits: int) -> Iterator[int]:
    """`bits`, then twice as many each time, up to the cap."""
    while bits < MAX_PRECISION:
        yield bits
        bits *= 2
    yield MAX_PRECISION


@dataclass(frozen=True)
class Bounds(Interval):
    """A real number that lies in [lower, upper]. It has no `<`: ask `at_most` or `above`."""

    digits: int = 15

    @classmethod
    def refined(cls, compute: Callable[[], arb], digits: int) -> "Bounds":
        """A ball computation, repeated at rising precision until it has these digits."""
        for bits in precisions(bits_for(digits) + 32):
            with ctx.workprec(bits):
                value = compute()
                if value.is_finite() and value.rel_accuracy_bits() >= bits_for(digits):
                    return cls.of(value, digits=digits)
        raise Undecided(f"{digits} digits were not reached at the cap of {MAX_PRECISION} bits")

    def at_most(self, limit: Any) -> bool:
        """True only if that is certain."""
        return super().at_most(_limit(limit))

    def above(self, limit: Any) -> bool:
        """True only if that is certain."""
        return super().above(_limit(limit))

    @property
    def sharp(self) -> bool:
        """Whether it is known to `digits` digits or, if it is below 1, at least to that many places."""
        with self._precision():
            low, high = self.ends
            return low.is_finite() and high - low <= arb(10) ** -self.digits * abs(low).max(arb(1))

    @property
    def lower(self) -> Any:
        return _mpf(self.low, "-inf")

    @property
    def upper(self) -> Any:
        return _mpf(self.high, "inf")

    @property
    def value(self) -> Any:
        """The middle, as an mpmath number with all its digits, whatever `mp.dps` is."""
        import mpmath

        return mpmath.ldexp(mpmath.fadd(self.lower, self.upper, prec=bits_for(self.digits) + 16), -1)

    def __float__(self) -> float:
        return float(self.value)

    def _sympy_(self) -> Any:
        import sympy

        return sympy.Float(self.value, self.digits)

    def __str__(self) -> str:
        """The digits that are right to one unit in the last place, `digits` at most."""
        if not (self.low and self.high):
            return self.interval()
        if self.low[0] == self.high[0] == 0:
            return "0"
        with self._precision():
            low, high = self.ends
            place = _magnitude(abs(low).max(abs(high))) - self.digits + 1
            if not high - low <= arb(10) ** place:
                place = _magnitude(high - low) + 1
            return _decimal(nearest((low + high) / 2 / arb(10) ** place), place)

    def end(self, upper: bool, digits: int = 3) -> str:
        """One end as a short decimal, rounded outwards."""
        if (self.high if upper else self.low) is None:
            return "inf" if upper else "-inf"
        with self._precision(digits):
            end = self.ends[upper]
            if end.is_zero():
                return "0"
            place = _magnitude(abs(end)) - digits + 1
            scaled = end / arb(10) ** place if place > 0 else end * arb(10) ** -place
            return _decimal(whole(scaled.upper().ceil() if upper else scaled.lower().floor()), place)

    def interval(self, digits: int = 3) -> str:
        return f"[{self.end(False, digits)}, {self.end(True, digits)}]"

    def __repr__(self) -> str:
        return f"Bounds({self.interval(self.digits)})"

    def _repr_latex_(self) -> str:
        mantissa, _, power = str(self).partition("e")
        return rf"${mantissa}\times 10^{{{int(power)}}}$" if power.lstrip("+-").isdigit() else f"${self}$"

    def _precision(self, digits: int = 1) -> Any:
        exponents = sum(end[1].bit_length() for end in (self.low, self.high) if end)
        return ctx.workprec(bits_for(max(self.digits, digits)) + exponents + 64)


def _limit(value: Any) -> Fraction:
    """A float is the decimal that was typed, but an mpmath number, such as an end, is its very bits."""
    return rational(value, as_typed=not hasattr(value, "_mpf_"))


def _mpf(end: tuple[int, int] | None, otherwise: str) -> Any:
    import mpmath

    return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(*end)) if end else mpmath.mpf(otherwise)


def _magnitude(positive: arb) -> fmpz:
    """The place of the first decimal digit, or one more at a power of ten; never less."""
    return whole((positive.upper().log() / arb(10).log()).upper().floor())


def _decimal(mantissa: fmpz, place: fmpz) -> str:
    """Scientific where a plain decimal would add zeros at the end, or many in front."""
    power = place + len(str(abs(mantissa))) - 1
    return decimal(mantissa, int(place), scientific=place > 0 or power < (-4 if mantissa else -100))
