"""Exact numbers from text and from other libraries, and back to text."""

import math
import numbers
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from operator import itemgetter
from typing import Any

from flint import fmpq, fmpz

from symdbm.errors import InputError, LimitError, clipped

MAX_DIGITS = 100_000
"""The most digits that a number may have, and its largest decimal exponent."""
MAX_BITS = 2**32
"""The most bits that a list of numbers may take over its common denominator."""

_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?", re.ASCII)
_PLAIN = re.compile(r"-?[0-9]{1,300}(?:\.[0-9]{1,300})?").fullmatch
_RATIO = re.compile(r"(-?[0-9]{1,300})/([1-9][0-9]{0,300})").fullmatch
_TENS = [10**k for k in range(301)]


def shown(value: object) -> str:
    """A user's value, quoted and cut short for a message. An exact number is shown as it is typed."""
    return clipped(text(value) if isinstance(value, int | Fraction) else value)


def parse(word: str) -> Fraction:
    """An integer, decimal or fraction, read exactly and never evaluated.

    >>> parse("0.1"), parse("-83/2"), parse("1e-3")
    (Fraction(1, 10), Fraction(-83, 2), Fraction(1, 1000))
    """
    parts = []
    for part in word.replace("−", "-").split("/", 1):
        match = _DECIMAL.fullmatch(part.strip())
        if not match:
            raise InputError(f"{shown(word)} is not a number")
        sign, whole, places, power = match.groups("")
        if len(whole + places) > MAX_DIGITS or len(power) > 9 or abs(int(power or 0)) > MAX_DIGITS:
            raise LimitError(f"{shown(word)} is past the limit of {MAX_DIGITS:,} digits")
        # fmpz, because int() refuses more than 4300 digits.
        digits, shift = fmpz(sign.strip("+") + whole + places), int(power or 0) - len(places)
        parts.append(digits * fmpq(10) ** shift)
    if len(parts) == 2 and parts[1] == 0:
        raise InputError(f"{shown(word)} divides by zero")
    return rational(parts[0] / parts[1] if len(parts) == 2 else parts[0])


def rational(value: Any, *, as_typed: bool = True) -> Fraction:
    """Any exact or floating number as a Fraction.

    A float is the decimal that it prints as (0.1 is 1/10) or, if that drops digits or without `as_typed`,
    its very bits.
    """
    if type(value) in (int, Fraction):
        return Fraction(value)
    if isinstance(value, str | Decimal):
        return parse(str(value))
    if isinstance(value, numbers.Rational | fmpz | fmpq):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(getattr(value, "_mpf_", None), tuple):  # the floats of mpmath and sympy
        sign, mantissa, power, _ = value._mpf_
        if (mantissa or not power) and abs(power) < 4 * MAX_DIGITS:
            bits = (-1) ** sign * int(mantissa) * Fraction(2) ** power
            typed = parse(str(value)) if as_typed else bits
            # mpmath prints `mp.dps` digits, however many the number has.
            return typed if abs(typed - bits) * 2 ** max(mantissa.bit_length(), 53) <= abs(bits) else bits
    elif hasattr(value, "as_integer_ratio") and math.isfinite(value):
        return parse(str(value)) if as_typed else Fraction(*value.as_integer_ratio())
    raise InputError(f"{shown(value)} is not a finite rational or floating-point number")


def integer(value: Any, what: str) -> int:
    """A whole number of Python's or another library's, such as NumPy's."""
    if not isinstance(value, numbers.Integral):
        raise InputError(f"{what} must be a whole number, not {shown(value)}")
    return int(value)


def over_one_denominator(values: Iterable[Any], *, as_typed: bool = True) -> tuple[list[int], int]:
    """The numerators of these numbers over a common denominator, and that denominator."""
    ratios, bits = [], 0
    for value in values:
        # A Fraction for each of a million weights would take seconds, so the usual short forms skip it.
        if type(value) is str and _PLAIN(value):
            whole, _, places = value.partition(".")
            ratios.append((int(whole + places), _TENS[len(places)]))
        elif type(value) is str and (match := _RATIO(value)):
            top, bottom = int(match[1]), int(match[2])
            ratios.append((top // (divisor := math.gcd(top, bottom)), bottom // divisor))
        elif type(value) is int or (type(value) is float and not as_typed and math.isfinite(value)):
            ratios.append(value.as_integer_ratio())
        else:
            ratios.append(rational(value, as_typed=as_typed).as_integer_ratio())
            if (bits := bits + sum(map(int.bit_length, ratios[-1]))) > MAX_BITS:
                raise LimitError(f"these numbers take more than the limit of {MAX_BITS // 8 >> 20} MB")
    denominators, common = set(map(itemgetter(1), ratios)), 1
    for bottom in denominators:
        common = math.lcm(common, bottom)
        if common.bit_length() > min(MAX_BITS // len(ratios), 8 * MAX_DIGITS):
            raise LimitError("these fractions have too large a common denominator; write them as decimals")
    factors = {bottom: common // bottom for bottom in denominators}
    return [top * factors[bottom] for top, bottom in ratios], common


def text(value: Fraction | int) -> str:
    """The number as `parse` reads it: a decimal if it has one, else a fraction.

    >>> [text(Fraction(*x)) for x in [(83, 2), (1, 3), (1, 10**9), (7, 1)]]
    ['41.5', '1/3', '1e-9', '7']
    """
    top, bottom = fmpz(value.numerator), fmpz(value.denominator)
    twos = (value.denominator & -value.denominator).bit_length() - 1
    places = max(twos, round(math.log(value.denominator >> twos, 5)))  # the fewest, so no zero trails
    scale, rest = divmod(fmpz(10) ** places, bottom)
    if rest or not places:
        return str(fmpq(top, bottom))
    length = len(str(abs(top) * scale))
    if length < places - 4 and places - length < MAX_DIGITS:
        return decimal(top * scale, -places, scientific=True)
    if max(length, places + 1) > MAX_DIGITS:
        return str(fmpq(top, bottom))
    return decimal(top * scale, -places)


def decimal(mantissa: fmpz, place: int, *, scientific: bool = False) -> str:
    """mantissa·10^place, showing every digit of the mantissa.

    >>> decimal(fmpz(-120), -4), decimal(fmpz(12), 1), decimal(fmpz(120), -4, scientific=True)
    ('-0.0120', '120', '1.20e-2')
    """
    sign, digits = "-" if mantissa < 0 else "", str(abs(mantissa))
    if scientific:
        return f"{decimal(mantissa, 1 - len(digits))}e{fmpz(place + len(digits) - 1)}"
    if place >= 0:
        return sign + digits.ljust(len(digits) + place, "0")
    digits = digits.zfill(1 - place)
    return f"{sign}{digits[:place]}.{digits[place:]}"
