"""Positive numbers in float64, with a count of the roundings in each array. docs/trust.md has the analysis.

`Floats` are the quickest. `Wide` numbers have about 22 digits, and an exponent each.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from itertools import islice
from operator import iadd, matmul
from typing import Any, ClassVar, Self

import numpy as np
from flint import arb, ctx

from symdbm.cube.states import Array, magnitude
from symdbm.verify.sums import Arithmetic

RANGE = 2.0**480
MAX_EXPONENT = 2**26
MAX_LEVELS = 8


class OutOfRange(ArithmeticError):
    """The numbers are too large, or lie too far apart, for float64."""


class Counted:
    """An array whose entries each have a logarithm that is off by at most `roundings`·1.01·2^−BITS."""

    BITS: ClassVar[int]
    head: Array
    roundings: int
    moved: Callable[..., Self]
    """The same numbers, rearranged by a function on arrays."""

    def __getitem__(self, index: Any) -> Self:
        return self.moved(lambda array: array[index])

    def reshape(self, *shape: Any) -> Self:
        return self.moved(lambda array: array.reshape(*shape))

    def transpose(self, *axes: Any) -> Self:
        return self.moved(lambda array: array.transpose(*axes))

    @property
    def T(self) -> Self:
        return self.transpose()

    @property
    def shape(self) -> tuple[int, ...]:
        return self.head.shape

    def error(self) -> arb:
        """A ball around the ratio of any true value to the one that is held."""
        return (arb(0, 101 * self.roundings) / (100 * 2**self.BITS)).exp()


@dataclass(frozen=True)
class Floats(Counted):
    """`head`·2^`exponent`. Heads stay within 2^±480, so no product, quotient or sum overflows or underflows.

    Nothing is subtracted, so relative errors only add, in whatever order BLAS takes a sum.
    """

    BITS = 53
    head: Array
    exponent: int
    roundings: int

    @classmethod
    def scaled(cls, head: Array, exponent: int, roundings: int) -> "Floats":
        low, high = head.min(initial=math.inf), head.max(initial=0)
        if not (low >= 1 / RANGE and high <= RANGE):
            if not (low > RANGE**-2 / 2 and high < math.inf and math.log2(high) - math.log2(low) < 950):
                raise OutOfRange
            shift = (math.frexp(low)[1] + math.frexp(high)[1]) // 2
            head, exponent = np.ldexp(head, -shift), exponent + shift
        return cls(head, exponent, roundings)

    def __mul__(self, other: "Floats") -> "Floats":
        roundings = self.roundings + other.roundings + 1
        return self.scaled(self.head * other.head, self.exponent + other.exponent, roundings)

    def __truediv__(self, other: "Floats") -> "Floats":
        roundings = self.roundings + other.roundings + 1
        return self.scaled(self.head / other.head, self.exponent - other.exponent, roundings)

    def __matmul__(self, other: "Floats") -> "Floats":
        roundings = self.roundings + other.roundings + self.shape[-1]
        return self.scaled(self.head @ other.head, self.exponent + other.exponent, roundings)

    def __add__(self, other: "Floats") -> "Floats":
        shift = other.exponent - self.exponent
        if abs(shift) > 480:
            raise OutOfRange
        roundings = max(self.roundings, other.roundings) + 1
        return self.scaled(self.head + np.ldexp(other.head, shift), self.exponent, roundings)

    def sum(self, axis: int) -> "Floats":
        return self.scaled(self.head.sum(axis=axis), self.exponent, self.roundings + self.shape[axis])

    def moved(self, move: Callable[[Array], Array]) -> "Floats":
        return Floats(move(self.head), self.exponent, self.roundings)

    def tolist(self) -> list[arb]:
        """A vector's true values, as balls."""
        error = self.error() * arb(2) ** self.exponent
        return [error * head for head in self.head.tolist()]


@dataclass(frozen=True)
class Wide(Counted):
    """(`head` + `tail`)·2^`exponent`, with a head of 26 bits in [½, 1) and a tail below 2⁻²⁵ in size.

    The product of two heads is exact, so only terms that are 2²⁴ times smaller than the result are rounded.
    """

    BITS = 74
    head: Array
    tail: Array
    exponent: Array
    roundings: int

    @classmethod
    def normal(cls, large: Array, small: Array, exponent: Array, roundings: int) -> "Wide":
        """(large + small)·2^exponent. It works in these arrays, since fresh ones would cost a third more."""
        head = _cut(large + small)
        large -= head
        large += small
        shift = 1022 - (head.view(np.int64) >> 52)  # this brings a positive head into [½, 1)
        exponent -= shift
        if magnitude(exponent) > MAX_EXPONENT:
            raise OutOfRange
        scale = _two_to(shift)
        return cls(np.multiply(head, scale, head), np.multiply(large, scale, large), exponent, roundings)

    def __mul__(self, other: "Wide") -> "Wide":
        small = self.tail * (other.head + other.tail)
        small += self.head * other.tail
        roundings = self.roundings + other.roundings + 1
        return self.normal(self.head * other.head, small, self.exponent + other.exponent, roundings)

    def __truediv__(self, other: "Wide") -> "Wide":
        divisor = other.head + other.tail
        quotient = _cut((self.head + self.tail) / divisor)
        remainder = (self.head - quotient * other.head) + (self.tail - quotient * other.tail)
        roundings = self.roundings + other.roundings + 1
        return self.normal(quotient, remainder / divisor, self.exponent - other.exponent, roundings)

    def __add__(self, other: "Wide") -> "Wide":
        parts = (self.head, other.head), (self.tail, other.tail), (self.exponent, other.exponent)
        head, tail, exponent = map(np.stack, parts)
        return Wide(head, tail, exponent, max(self.roundings, other.roundings)).sum(axis=0)

    def sum(self, axis: int) -> "Wide":
        count, top = self.shape[axis], self.exponent.max(axis=axis, keepdims=True)
        _, digit, rest = islice(self.pieces(top, 53 - count.bit_length()), 3)
        roundings = self.roundings + (count + 4) * (1 + count**2 // 2**26)
        return self.normal(digit.sum(axis=axis), rest.sum(axis=axis), top.squeeze(axis), roundings)

    def moved(self, move: Callable[[Array], Array]) -> "Wide":
        return Wide(move(self.head), move(self.tail), move(self.exponent), self.roundings)

    def pieces(self, top: Array, width: int) -> Iterator[Array]:
        """In units of 2^top: the number; then in turn a digit of its head in base 2^width, and what is left.

        No exponent is above `top`. A number 2⁴⁰⁰ times smaller is raised to that, so that nothing underflows.
        """
        scale = _two_to(np.maximum(self.exponent - top, -400, dtype=np.int64))
        head, tail = self.head * scale, self.tail * scale
        for level in range(1, MAX_LEVELS + 2):
            yield head + tail
            digit = np.floor(head * 2.0 ** (width * level)) * 2.0 ** (-width * level)
            head -= digit
            yield digit

    def tolist(self) -> list[arb]:
        """A vector's true values, as balls."""
        error, parts = self.error(), (array.tolist() for array in (self.head, self.tail, self.exponent))
        return [(arb(head) + tail) * arb((1, exponent)) * error for head, tail, exponent in zip(*parts)]


def _cut(values: Array) -> Array:
    """Keep the first 26 bits of each, in place."""
    values.view(np.int64)[...] &= -(2**27)
    return values


def _two_to(powers: Array) -> Array:
    """From the bits of a float64, since NumPy's `ldexp` can be ten times slower than a product."""
    return ((powers + 1023) << 52).view(np.float64)


def _matmul(exact_bits: int, a: Wide, b: Wide) -> Wide:
    """BLAS is exact on short digits (Ozaki's scheme). Take more until only 2^−exact_bits is rounded."""
    # Any powers of two may pass from b's rows to a's columns. These level the columns.
    count, passed = len(b.head), -a.exponent.mean(axis=0).astype(np.int32)
    row_top = (a.exponent + passed).max(axis=1, keepdims=True)
    column_top = (b.exponent - passed[:, None]).max(axis=0, keepdims=True)
    width = (53 - (MAX_LEVELS * count - 1).bit_length()) // 2
    a_pieces, b_pieces = a.pieces(row_top - passed, width), b.pieces(column_top + passed[:, None], width)
    left, right, exact = [next(a_pieces)], [next(b_pieces)], []
    for level in range(1, MAX_LEVELS + 1):
        left += islice(a_pieces, 2)
        right += islice(b_pieces, 2)
        exact.append(reduce(iadd, map(matmul, left[1::2], right[-2::-2])))
        if width * level < exact_bits + 10:  # too few to be worth a try
            continue
        small = reduce(iadd, map(matmul, [*left[1::2], left[-1]], right[::-2]))
        large = exact[0]
        for part in exact[1:]:
            # Dekker's sum: `large` lies on a coarser grid than `part`, so what is lost is found exactly.
            total = large + part
            small += large - total + part
            large = total
        with np.errstate(divide="ignore"):
            share = float((small / large).max(initial=0))
        if share <= 2.0**-exact_bits:
            roundings = a.roundings + b.roundings + math.ceil((count + 2 * level + 2) * (1 + share * 2**22))
            return Wide.normal(large, small, row_top + column_top, roundings)
    raise OutOfRange


def _exp(denominator: int, numerators: Array) -> Wide:
    if magnitude(numerators) > MAX_EXPONENT // 2 * denominator:
        raise OutOfRange
    table = np.zeros((numerators.size, 3), dtype=np.int64)
    table[:] = _bits(0, 1)
    others = np.flatnonzero(numerators)
    with ctx.workprec(140):
        rows = [_bits(x, denominator) for x in numerators.ravel()[others].tolist()]
    table[others] = np.reshape(rows, (-1, 3))
    head, tail, exponent = table.T
    return Wide(head * 2.0**-26, tail * 2.0**-79, exponent.astype(np.int32), 1).reshape(numerators.shape)


@lru_cache(2**16)  # each slice of a sum needs the same ones
def _bits(numerator: int, denominator: int) -> tuple[int, int, int]:
    """The first 26 bits of an exponential, the next 53, and its exponent."""
    value = (arb(numerator) / denominator).exp()
    if value.rel_accuracy_bits() < 90:
        raise OutOfRange
    mantissa, exponent = map(int, value.mid().man_exp())
    length = mantissa.bit_length()
    return *divmod((mantissa << 79) >> length, 2**53), exponent + length


def wide(denominator: int, exact_bits: int) -> Arithmetic:
    return Arithmetic(partial(_exp, denominator), partial(_matmul, exact_bits))


def floats(denominator: int) -> Arithmetic:
    def exp(numerators: Array) -> Floats:
        if magnitude(numerators) > 600 * denominator:
            raise OutOfRange
        values = _exp(denominator, numerators)
        return Floats.scaled(np.ldexp(values.head + values.tail, values.exponent), 0, 2)

    return Arithmetic(exp)
