"""Arithmetics for the sums: balls, float64 with counted roundings, and mpmath (which proves nothing)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from symdbm.cube.states import Array, magnitude
from symdbm.verify.sums import Arithmetic


def exponentials(numerators: Array, denominator: int) -> Array:
    """exp(numerator / denominator) for each entry, to the working precision however large it is."""
    flat = numerators.ravel().tolist()
    # An exponent's whole part costs as many bits again.
    with ctx.workprec(ctx.prec + (magnitude(numerators) // denominator).bit_length()):
        scale = arb(denominator)
        values = {x: (x / scale).exp() for x in set(flat)}
    return np.fromiter(map(values.__getitem__, flat), dtype=object, count=len(flat)).reshape(numerators.shape)


def exponential(numerator: int, denominator: int) -> arb:
    return exponentials(np.array([numerator], dtype=object), denominator)[0]


def balls(denominator: int) -> Arithmetic:
    def matmul(a: Array, b: Array) -> Array:
        left, right = (arb_mat(len(m), m.shape[1], m.ravel().tolist()) for m in (a, b))
        entries = (left * right).entries()
        return np.fromiter(entries, dtype=object, count=len(entries)).reshape(len(a), -1)

    return Arithmetic(lambda numerators: exponentials(numerators, denominator), matmul)


def mpmaths(denominator: int, context: Any) -> Arithmetic:
    return Arithmetic(np.frompyfunc(lambda x: context.exp(context.mpf(x) / denominator), 1, 1))


class OutOfRange(ArithmeticError):
    """The numbers of one array lie too far apart for float64."""


RANGE = 2.0**480


@dataclass(frozen=True)
class Floats:
    """Positive numbers `values`·2^`exponent`, each off by at most `roundings` factors of (1 ± 2⁻⁵³).

    Values stay within 2^±480, so no product, quotient or sum of them overflows or loses bits to underflow.
    Nothing is subtracted, so relative errors only add, in whatever order BLAS takes a sum.
    """

    values: Array
    exponent: int
    roundings: int

    @classmethod
    def scaled(cls, values: Array, exponent: int, roundings: int) -> "Floats":
        low, high = values.min(initial=RANGE), values.max(initial=1 / RANGE)
        if not (low >= 1 / RANGE and high <= RANGE):
            low, high = values.min(), values.max()
            if not (low > RANGE**-2 / 2 and high < math.inf and math.log2(high) - math.log2(low) < 950):
                raise OutOfRange
            shift = (math.frexp(low)[1] + math.frexp(high)[1]) // 2
            values, exponent = np.ldexp(values, -shift), exponent + shift
        return cls(values, exponent, roundings)

    def __mul__(self, other: "Floats") -> "Floats":
        roundings = self.roundings + other.roundings + 1
        return self.scaled(self.values * other.values, self.exponent + other.exponent, roundings)

    def __truediv__(self, other: "Floats") -> "Floats":
        roundings = self.roundings + other.roundings + 1
        return self.scaled(self.values / other.values, self.exponent - other.exponent, roundings)

    def __matmul__(self, other: "Floats") -> "Floats":
        roundings = self.roundings + other.roundings + self.shape[-1]
        return self.scaled(self.values @ other.values, self.exponent + other.exponent, roundings)

    def __add__(self, other: "Floats") -> "Floats":
        shift = other.exponent - self.exponent
        if abs(shift) > 480:
            raise OutOfRange
        roundings = max(self.roundings, other.roundings) + 1
        return self.scaled(self.values + np.ldexp(other.values, shift), self.exponent, roundings)

    def sum(self, axis: int) -> "Floats":
        return self.scaled(self.values.sum(axis=axis), self.exponent, self.roundings + self.shape[axis])

    def prod(self, axis: int) -> "Floats":
        """The product along an empty axis, which is all that the sums ask for."""
        assert not self.shape[axis]
        return Floats(self.values.prod(axis=axis), 0, 0)

    def __getitem__(self, index: Any) -> "Floats":
        return Floats(self.values[index], self.exponent, self.roundings)

    def reshape(self, *shape: Any) -> "Floats":
        return Floats(self.values.reshape(*shape), self.exponent, self.roundings)

    def transpose(self, *axes: Any) -> "Floats":
        return Floats(self.values.transpose(*axes), self.exponent, self.roundings)

    @property
    def T(self) -> "Floats":
        return self.transpose()

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def tolist(self) -> list[arb]:
        """A vector's true values, as balls."""
        # One rounding moves a logarithm by less than 1.01·2⁻⁵³.
        error = (arb(0, 101 * self.roundings) / (100 * 2**53)).exp() * arb(2) ** self.exponent
        return [error * value for value in self.values.tolist()]


def floats(denominator: int) -> Arithmetic:
    def exp(numerators: Array) -> Floats:
        if magnitude(numerators) > 600 * denominator:
            raise OutOfRange
        with ctx.workprec(80):
            values = exponentials(numerators, denominator)
        if any(value.rel_accuracy_bits() < 60 for value in values.flat):
            raise OutOfRange
        # From 60 good bits, the conversion errs by less than three roundings whichever way it rounds.
        return Floats.scaled(values.astype(float), 0, 3)

    return Arithmetic(exp)
