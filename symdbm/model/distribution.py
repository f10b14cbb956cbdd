"""Exact distributions on a cube."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, starmap
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np
from flint import arb

from symdbm.cube.states import Cube
from symdbm.errors import InputError, LimitError
from symdbm.exact import MAX_DIGITS, over_one_denominator, shown, text
from symdbm.model.bounds import Bounds
from symdbm.model.intervals import ball
from symdbm.model.variables import Variable, assignment, coded_alike, named, width

SHOWN = 16
"""States printed before the rest are left out."""

Mass = TypeVar("Mass")


class Masses(Mapping[str, Mass]):
    """Probabilities by state, in any type of number. It iterates over its support, and is 0 elsewhere."""

    cube: Cube

    @property
    @abstractmethod
    def support(self) -> Collection[int]:
        """The numbers of the states that are not 0, rising."""

    @abstractmethod
    def _latex(self, mass: Mass) -> str: ...

    def __contains__(self, state: Any) -> bool:
        return self.cube.parse(state) in self.support

    def __iter__(self) -> Iterator[str]:
        return map(self.cube.text, self.support)

    def __len__(self) -> int:
        return len(self.support)

    def to_sympy(self) -> Any:
        """The column vector of all qⁿ probabilities."""
        import sympy

        entries = {(state, 0): mass for state, mass in zip(self.support, self.values())}
        return sympy.ImmutableSparseMatrix(self.cube.size, 1, entries)

    def _shown(self, row: Callable[[str, Mass], str], rest: str = "...") -> list[str]:
        rows = list(starmap(row, islice(self.items(), SHOWN)))
        if len(self) > SHOWN:
            rows.append(rest)
        return rows

    def _repr_latex_(self) -> str:
        rows = self._shown(lambda state, p: rf"\mathtt{{{state}}} & {self._latex(p)}", r"\vdots & \vdots")
        return r"$\begin{array}{c|l} x & p(x) \\ \hline " + r" \\ ".join(rows) + r" \end{array}$"


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Distribution(Masses[Fraction]):
    """A distribution from any weights: a mapping from states, or a vector with one entry for each state.

    >>> p = Distribution({"110": 3, "100": 1})
    >>> p["110"], p["000"], p == Distribution([0, 0, 0, 0, 1, 0, 3, 0])
    (Fraction(3, 4), Fraction(0, 1), True)
    """

    cube: Cube
    counts: Mapping[int, int]
    """Coprime positive weights of the support, by rising state number."""
    total: int
    variables: tuple[Variable, ...]

    def __init__(self, weights: Any, levels: int = 2, variables: Sequence[Variable] = ()) -> None:
        if isinstance(weights, Mapping):
            words = [key if isinstance(key, str) else _word(key, levels) for key in weights]
            cube = Cube(len(words[0]) if words else 1, levels)
            numbered = list(zip(map(cube.parse, words), weights.values()))
        else:
            cube = Cube(round(math.log(max(len(weights), 1), Cube(1, levels).q)), levels)
            if cube.size != len(weights):
                raise InputError(f"a vector has {levels}^n entries, one for each state, not {len(weights)}")
            numbered = list(enumerate(weights))
        self._fill(cube, numbered, variables)

    @classmethod
    def on(cls, cube: Cube, weights: Mapping[int, Any], variables: Sequence[Variable] = ()) -> "Distribution":
        """From weights by state number."""
        self = cls.__new__(cls)
        self._fill(cube, list(weights.items()), variables)
        return self

    def _fill(self, cube: Cube, weights: list[tuple[int, Any]], variables: Sequence[Variable]) -> None:
        if not cube.n:
            raise InputError("a distribution needs at least one unit")
        counts = Counter[int]()
        for (state, _), count in zip(weights, over_one_denominator(w for _, w in weights)[0]):
            if not 0 <= state < cube.size:
                raise InputError(f"{shown(state)} is not the number of a state of {cube.n} units")
            if count < 0:
                raise InputError(f"state {cube.text(state)} has a negative weight")
            counts[int(state)] += count
        common = math.gcd(*counts.values())
        if not common:
            raise InputError("no state has a positive weight")
        if (sum(counts.values()) // common).bit_length() > 3.32 * MAX_DIGITS:
            raise LimitError(
                f"the exact probabilities would have more than the limit of {MAX_DIGITS:,} digits"
            )
        support = MappingProxyType(
            {state: count // common for state, count in sorted(counts.items()) if count}
        )
        vars(self).update(
            cube=cube, counts=support, total=sum(support.values()), variables=named(variables, cube)
        )

    def __getitem__(self, state: str) -> Fraction:
        return Fraction(self.counts.get(self.cube.parse(state), 0), self.total)

    @property
    def support(self) -> Collection[int]:
        return self.counts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and (self.cube, self.counts) == (other.cube, other.counts)

    def __hash__(self) -> int:
        return hash((self.cube, *self.counts.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.on, (self.cube, dict(self.counts), self.variables)

    def __mul__(self, other: "Distribution") -> "Distribution":
        """The Hadamard product r ∗ s (Montúfar 2015, section 4)."""
        other = self._alike(other)
        product = {state: count * other.counts.get(state, 0) for state, count in self.counts.items()}
        return self.on(self.cube, product, self.variables)

    def marginal(self, *names: str) -> "Distribution":
        """The distribution of the named variables, in that order."""
        known, q = {variable.name: i for i, variable in enumerate(self.variables)}, self.cube.q
        if unknown := [name for name in names if name not in known]:
            raise InputError(f"there is no variable {shown(unknown[0])}; there are {', '.join(known)}")
        starts = [width(self.variables[:i], q) for i in range(len(known) + 1)]
        units = [unit for name in names for unit in range(starts[known[name]], starts[known[name] + 1])]
        cube, counts = Cube(len(units), q), Counter[int]()
        for state, count in self.counts.items():
            counts[cube.state(self.cube.digit(state, unit) for unit in units)] += count
        return self.on(cube, counts, [self.variables[known[name]] for name in names])

    def given(self, values: Mapping[str, object]) -> "Distribution":
        """The conditional distribution, on the same units, given `{name: label}`."""
        return self.on(self.cube, self._where(values), self.variables)

    def probability(
        self, values: Mapping[str, object], given: Mapping[str, object] | None = None
    ) -> Fraction:
        p = self.given(given) if given else self
        return Fraction(sum(p._where(values).values()), p.total)

    def marginals(self) -> list[Any]:
        """For each binary unit, the probability of 1; for a softmax unit, a tuple with that of each value."""
        counts = np.array(list(self.counts.values()), dtype=object)
        units = [
            tuple(Fraction(counts[digits == c].sum(), self.total) for c in range(self.cube.q))
            for digits in self.cube.table(list(self.counts)).T
        ]
        return [unit[1] if self.cube.q == 2 else unit for unit in units]

    def entropy(self, digits: int = 15) -> Bounds:
        shares = [Fraction(count, self.total) for count in self.counts.values()]
        return Bounds.refined(lambda: -sum((ball(p) * ball(p).log() for p in shares), arb(0)), digits)

    def kl(self, other: Any, digits: int = 15) -> Bounds:
        """KL(self ‖ other) in nats, for a network, a distribution or its weights.

        Both ends are infinite if `other` misses a state of the support.
        """
        if hasattr(other, "kl_from"):
            if self.cube == other.cube() and not coded_alike(self.variables, other.variables, self.cube):
                raise InputError(
                    "the network has its variables or their labels in another order; "
                    "`symdbm.score(network, target)` matches them by name"
                )
            return other.kl_from(self, digits)
        other = self._alike(other)
        if not self.counts.keys() <= other.counts.keys():
            return Infinite(None, None, digits)
        terms = [(c, Fraction(c * other.total, other.counts[x] * self.total)) for x, c in self.counts.items()]
        return Bounds.refined(lambda: sum((c * ball(r).log() for c, r in terms), arb(0)) / self.total, digits)

    def total_variation(self, other: Any) -> Fraction:
        other = self._alike(other)
        gaps = (c * other.total - other.counts.get(x, 0) * self.total for x, c in self.counts.items())
        return Fraction(sum(gap for gap in gaps if gap > 0), self.total * other.total)

    def _where(self, values: Mapping[str, object]) -> dict[int, int]:
        fixed = assignment(self.variables, self.cube.q, values).items()
        return {x: c for x, c in self.counts.items() if all(self.cube.digit(x, i) == v for i, v in fixed)}

    def _alike(self, other: Any) -> "Distribution":
        if not isinstance(other, Distribution):
            if not isinstance(other, Collection) or isinstance(other, str):
                raise InputError(f"{shown(other)} is not a distribution, a mapping from states or a vector")
            other = Distribution(other, self.cube.q)
        if self.cube != other.cube:
            raise InputError(f"one distribution is on {self.cube}, the other on {other.cube}")
        if not coded_alike(self.variables, other.variables, self.cube):
            raise InputError(
                "these distributions have their variables or labels in different orders; read one with "
                "`read_target(source, like=p.variables)`, or give `dict(p)` to compare them state by state"
            )
        return other

    def __repr__(self) -> str:
        entries = ", ".join(self._shown(lambda state, p: f"{state!r}: {text(p)!r}"))
        if self.cube.q > 2:
            return f"Distribution({{{entries}}}, levels={self.cube.q})"
        return f"Distribution({{{entries}}})"

    def _latex(self, mass: Fraction) -> str:
        return rf"\text{{{text(mass)}}}"


class Infinite(Bounds):
    """The divergence from a distribution that misses part of the support."""

    @property
    def lower(self) -> Any:
        return self.upper

    def above(self, limit: Any) -> bool:
        return True

    def __str__(self) -> str:
        return "inf"

    __repr__ = __str__


def _word(key: Any, q: int) -> str:
    """A state given as a tuple of unit values."""
    if not isinstance(key, tuple) or not all(value in range(q) for value in key):
        raise InputError(f"{shown(key)} is not a state; write it as '011' or (0, 1, 1)")
    cube = Cube(len(key), q)
    return cube.text(cube.state(map(int, key)))
