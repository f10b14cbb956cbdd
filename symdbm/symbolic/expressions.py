"""Weights that are linear in t, as sympy expressions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from operator import add, mul
from typing import Any, Self

import numpy as np
import sympy
from flint import arb

from symdbm.cube.states import Array
from symdbm.errors import InputError, LimitError, Undecided
from symdbm.exact import MAX_DIGITS, rational, shown
from symdbm.model.architecture import Kind
from symdbm.model.bounds import ball
from symdbm.model.layers import Layers, arrays

Expr = Any
"""A sympy expression."""


def expression(value: Any) -> Expr:
    """An exact number or a sympy expression. Text is read as a number, and never evaluated."""
    if isinstance(value, bool | np.bool_) or (
        isinstance(value, sympy.Basic) and not isinstance(value, sympy.Expr)
    ):
        raise InputError(f"{shown(str(value))} is a truth value or a relation; give its two sides instead")
    symbolic = isinstance(value, sympy.Expr)
    if (
        value.has(sympy.Float)
        if symbolic
        else isinstance(value, float | np.floating) or hasattr(value, "_mpf_")
    ):
        raise InputError(
            f"{shown(str(value))} has a float, which may be rounded already; "
            'write Rational(1, 10), Fraction(1, 10) or "0.1"'
        )
    if not symbolic:
        return sympy.Rational(*rational(value).as_integer_ratio())
    if value.has(sympy.Sum, sympy.Product):
        _check_ranges(value, [{}])
    return value


def admits(symbol: Expr, value: Expr) -> bool:
    """Whether a value is known to meet all that is assumed of a symbol."""
    return all(getattr(value, f"is_{fact}") is holds for fact, holds in symbol.assumptions0.items())


def _check_ranges(x: Expr, outer: list[dict[Expr, Expr]]) -> None:
    """Refuse a sum or product that sympy would not read as written.

    Each of `outer` counts every enclosing index up from its first value, or down from its last.
    """
    if not isinstance(x, sympy.Sum | sympy.Product):
        for part in x.args:
            _check_ranges(part, outer)
        return
    for index, low, high in reversed(x.limits):
        name = f"the range of {index} from {shown(str(low))} to {shown(str(high))}"
        _check_ranges(sympy.Tuple(low, high), outer)
        ends = [(low.xreplace(known), high.xreplace(known)) for known in outer]
        if not all(end.is_integer for end in ends[0]):
            raise InputError(f"{name} needs ends that are known to be whole numbers")
        if not any((last - first + 1).is_nonnegative for first, last in ends):
            raise InputError(f"{name} may run backwards, and sympy does not take that as empty")
        step = sympy.Dummy(integer=True, nonnegative=True)
        outer = [known | {index: y} for known, (a, b) in zip(outer, ends) for y in (a + step, b - step)]
        if not any(admits(index, known[index]) for known in outer):
            raise InputError(f"{name} may go against the assumptions on {index}; make it with integer=True")
    _check_ranges(x.function, outer)


def check_symbols(symbols: Iterable[Expr], t: Expr = None) -> None:
    """Refuse two symbols that look like one, and a t that cannot grow."""
    if t is not None and (not isinstance(t, sympy.Symbol) or t.is_positive is False):
        raise InputError(f"t is a sympy Symbol that can grow to ∞, and {shown(str(t))} is not one")
    named = (s for s in {*symbols, t} if isinstance(s, sympy.Symbol) and not s.is_Dummy)
    for a, b in pairwise(sorted(s.name for s in named)):
        if a == b:
            raise InputError(f"two different symbols are named {shown(a)}; make it once, and use that one")


def linear(entry: Expr, t: Expr) -> tuple[Expr, Expr]:
    """The slope and the finite part of slope·t + finite."""
    parts: dict[Expr, list[Expr]] = {t: [], sympy.S.One: []}
    for term in sympy.Add.make_args(entry):
        for piece in sympy.Add.make_args(term.expand()) if term.has(t) else [term]:
            factor, rest = piece.as_independent(t, as_Add=False) if piece.has(t) else (piece, sympy.S.One)
            if rest not in parts:
                raise InputError(f"{shown(str(entry))} is not linear in {t}")
            parts[rest].append(factor)
    return sympy.Add(*parts[t]), sympy.Add(*parts[sympy.S.One])


def exp(x: Expr) -> Expr:
    """e^x, with its logarithms multiplied out."""
    powers, others = [], []
    for term in sympy.Add.make_args(x):
        factor, rest = term.as_coeff_Mul()
        if not isinstance(rest, sympy.log):
            others.append(term)
        elif rest.args[0].is_Rational and abs(factor) > MAX_DIGITS:
            raise LimitError(f"an exact probability would have more than the limit of {MAX_DIGITS:,} digits")
        else:
            powers.append(rest.args[0] ** factor)
    # sympy's own exp leaves exp(0) unevaluated where the powers multiply to 1.
    return sympy.Mul(*powers, sympy.exp(sympy.Add(*others)))


def log(x: Expr) -> Expr:
    """The log of a positive x as a sum of logs of its factors, so that equal factors cancel later."""
    if x.is_Rational or x.has(sympy.exp):
        return sympy.log(x)
    powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(sympy.factor(x))]
    if all(base.is_positive for base, _ in powers):
        return sympy.Add(*(power * sympy.log(base) for base, power in powers))
    return sympy.log(x)


def log_sum(logs: Sequence[Expr]) -> Expr:
    """log Σ e^x. Only differences are raised, since the terms themselves may hold huge multiples of logs."""
    first, *rest = logs
    return first + log(sympy.Add(1, *(exp(x - first) for x in rest))) if rest else first


_BALLS: dict[Any, Callable[..., arb]] = {
    sympy.Add: lambda *terms: reduce(add, terms),
    sympy.Mul: lambda *factors: reduce(mul, factors),
    sympy.Pow: lambda base, power: base**power,
    sympy.Max: lambda *values: reduce(arb.max, values),
    sympy.Min: lambda *values: reduce(arb.min, values),
    sympy.Abs: abs,
    sympy.ceiling: arb.ceil,
    type(sympy.E): arb.const_e,
    type(sympy.pi): arb.pi,
    **{
        getattr(sympy, name): getattr(arb, name)
        for name in ["exp", "log", "floor", "sin", "cos", "sinh", "cosh", "tanh"]
    },
}


def enclose(number: Expr) -> arb:
    """A ball around an expression without symbols, at the working precision; nan if it is not real."""
    if number.is_Rational:
        return ball(rational(number))
    if number.func not in _BALLS:
        raise Undecided(f"ball arithmetic does not know {shown(str(number))}")
    return _BALLS[number.func](*map(enclose, number.args))


@dataclass(frozen=True, eq=False, repr=False)
class Sloped(Layers):
    """Each weight and bias is slope·t + finite, where both parts are real and may have other symbols."""

    t: Expr
    parts: dict[Expr, tuple[Expr, Expr]] = field(init=False)
    """The slope and the finite part of each distinct entry."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.t is None:
            raise InputError("a family needs the symbol that grows, as t")
        entries = {x: expression(x) for x in dict.fromkeys(x for a in self.W + self.b for x in a.flat)}
        check_symbols((s for x in entries.values() for s in x.free_symbols), self.t)
        object.__setattr__(self, "parts", {x: linear(entry, self.t) for x, entry in entries.items()})
        for part in (part for both in self.parts.values() for part in both):
            if not all(term.is_real for term in sympy.Add.make_args(part)):
                raise InputError(
                    f"{shown(str(part))} is not known to be real; make its symbols real or positive"
                )

    @classmethod
    def of(cls, kind: str, weights: Sequence[Any], biases: Sequence[Any], t: Expr, levels: int = 2) -> Self:
        """From nested lists, NumPy arrays or sympy matrices of exact numbers and expressions."""
        return cls(
            Kind(kind), levels, *mapped(Layers(Kind(kind), levels, *arrays(weights, biases)), expression), t
        )

    @property
    def symbols(self) -> list[Expr]:
        """The free symbols other than t, by name."""
        return sorted({s for entry in self.parts for s in entry.free_symbols} - {self.t}, key=str)

    def to_sympy(self) -> tuple[list[Any], list[Any]]:
        """The weight matrices and the bias columns."""
        W, b = (
            [sympy.ImmutableMatrix(*(*a.shape, 1)[:2], list(a.flat)) for a in part]
            for part in (self.W, self.b)
        )
        return W, b

    def _key(self) -> tuple[Any, ...]:
        return self.kind, self.levels, self.sizes, self.t, *(tuple(a.flat) for a in self.W + self.b)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sloped) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


def mapped(layers: Layers, function: Callable[[Any], Any]) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
    """The weights and the biases, with a function applied to each entry."""
    each = np.frompyfunc(function, 1, 1)
    return tuple(map(each, layers.W)), tuple(map(each, layers.b))
