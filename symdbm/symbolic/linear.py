"""Weights that are linear in t, as sympy expressions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import sympy

from symdbm.cube.states import Array
from symdbm.errors import InputError
from symdbm.model.architecture import Kind
from symdbm.model.arrays import arrays
from symdbm.model.layers import Layers
from symdbm.symbolic.algebra import Decider
from symdbm.symbolic.expressions import Expr, check_symbols, expression, unknowns_of
from symdbm.symbolic.printing import quoted


def linear(x: Expr, t: Expr) -> tuple[Expr, Expr]:
    """The slope and the finite part of slope·t + finite."""
    if x == t:
        return sympy.S.One, sympy.S.Zero
    growing = [part for part in x.args if part.has(t)]
    if not growing:
        return sympy.S.Zero, x
    fixed = [part for part in x.args if part not in growing]
    if type(x) is sympy.Add:
        slopes, finite = zip(*(linear(part, t) for part in growing))
        return sympy.Add(*slopes), sympy.Add(*finite, *fixed)
    if type(x) is sympy.Mul and len(growing) == 1:
        slope, rest = linear(growing[0], t)
        return sympy.Mul(slope, *fixed), sympy.Mul(rest, *fixed) if rest != 0 else rest
    raise InputError(f"{quoted(x)} is not linear in {t}")


@dataclass(frozen=True, eq=False, repr=False)
class LinearLayers(Layers):
    """Each weight and bias is slope·t + finite, where both parts are real and may have other symbols."""

    t: Expr
    parts: dict[Expr, tuple[Expr, Expr]] = field(init=False)
    """The slope and the finite part of each distinct entry."""
    doubt: str = field(init=False, default="")
    """Why a constant among them may have no value. Nothing is then decided of the family."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.t is None:
            raise InputError("a family needs the symbol that grows, as t")
        entries = {x: expression(x) for x in dict.fromkeys(x for a in self.W + self.b for x in a.flat)}
        check_symbols(unknowns_of(entries.values()), self.t)
        object.__setattr__(self, "parts", {x: linear(entry, self.t) for x, entry in entries.items()})
        decider = Decider()
        for part in (part for both in self.parts.values() for part in both if not part.is_Rational):
            if doubt := decider.why_not_real(part):
                if part.free_symbols or part.has(sympy.I, sympy.oo, -sympy.oo, sympy.zoo, sympy.nan):
                    raise InputError(f"a weight must be real, and {doubt}")
                object.__setattr__(self, "doubt", doubt)

    @classmethod
    def of(cls, kind: str, weights: Sequence[Any], biases: Sequence[Any], t: Expr, levels: int = 2) -> Self:
        """From nested lists, NumPy arrays or sympy matrices of exact numbers and expressions."""
        return cls(
            Kind(kind), levels, *mapped(Layers(Kind(kind), levels, *arrays(weights, biases)), expression), t
        )

    @property
    def symbols(self) -> list[Expr]:
        """The free symbols and indexed entries other than t, by name."""
        entries = list(map(expression, self.parts))
        names = {array.label for x in entries for array in x.atoms(sympy.IndexedBase)}
        return sorted({s for x in entries for s in x.free_symbols} - names - {self.t}, key=str)

    @property
    def has_rational_slopes(self) -> bool:
        return all(slope.is_Rational for slope, _ in self.parts.values())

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
        return isinstance(other, LinearLayers) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


def mapped(layers: Layers, function: Callable[[Any], Any]) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
    """The weights and the biases, with a function applied to each entry."""
    each = np.frompyfunc(function, 1, 1)
    return tuple(map(each, layers.W)), tuple(map(each, layers.b))
