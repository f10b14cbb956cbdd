"""Distributions whose masses are sympy expressions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import sympy

from symdbm.cube.states import Cube
from symdbm.errors import InputError
from symdbm.model.distribution import SHOWN, Distribution
from symdbm.symbolic.expressions import Expr, expression, sign
from symdbm.symbolic.printing import quoted


@dataclass(frozen=True, eq=False, repr=False)
class SymbolicDistribution(Mapping[str, Expr]):
    """A distribution of sympy expressions. It iterates over its support, and is 0 at other states."""

    cube: Cube
    masses: Mapping[int, Expr]

    def __getitem__(self, state: str) -> Expr:
        return self.masses.get(self.cube.parse(state), sympy.S.Zero)

    def __contains__(self, state: Any) -> bool:
        return self.cube.parse(state) in self.masses

    def __iter__(self) -> Iterator[str]:
        return map(self.cube.text, self.masses)

    def __len__(self) -> int:
        return len(self.masses)

    def distribution(self) -> Distribution:
        """The same, if every probability is rational."""
        return Distribution.on(self.cube, self.masses)

    def to_sympy(self) -> Any:
        """The column vector of all qⁿ probabilities."""
        return sympy.ImmutableSparseMatrix(self.cube.size, 1, {(x, 0): p for x, p in self.masses.items()})

    def __repr__(self) -> str:
        rows = [f"{state}: {p}" for state, p in islice(self.items(), SHOWN)]
        return "\n".join(rows + ["..."] * (len(self) > SHOWN))

    def _repr_latex_(self) -> str:
        rows = [rf"\mathtt{{{state}}} & {sympy.latex(p)}" for state, p in islice(self.items(), SHOWN)]
        rows += [r"\vdots & \vdots"] * (len(self) > SHOWN)
        return r"$\begin{array}{c|l} x & p(x) \\ \hline " + r" \\ ".join(rows) + r" \end{array}$"


def masses(target: Any, levels: int = 2) -> SymbolicDistribution:
    """A `Distribution`, a mapping from states or a vector of all of them, with its zeros left out."""
    if isinstance(target, Distribution | SymbolicDistribution):
        levels = target.cube.q
    keyed = isinstance(target, Mapping)
    values = [expression(x) for x in (target.values() if keyed else target)]
    # Each state's place among the values, read as any distribution is.
    places = range(1, len(values) + 1)
    read = Distribution(dict(zip(target, places)) if keyed else places, levels)
    if len(read) < len(values):
        raise InputError("a state is given twice")
    return SymbolicDistribution(
        read.cube, {x: values[k - 1] for x, k in read.counts.items() if values[k - 1] != 0}
    )


def normalised(target: Any, levels: int = 2) -> SymbolicDistribution:
    """Weights that are zero or known to be positive, over their sum."""
    weights = positive_masses(target, levels)
    total = sympy.Add(*weights.masses.values())
    return SymbolicDistribution(weights.cube, {state: mass / total for state, mass in weights.masses.items()})


def unknowns(support: Cube | Sequence[str], name: str = "p") -> dict[str, Expr]:
    """A positive symbol for each of these states: any target with this support, up to its sum."""
    states = map(support.text, range(support.size)) if isinstance(support, Cube) else support
    return {state: sympy.Symbol(f"{name}_{state}", positive=True) for state in states}


def positive_masses(target: Any, levels: int) -> SymbolicDistribution:
    weights = masses(target, levels)
    for state, mass in weights.items():
        if sign(mass) != 1:
            raise InputError(f"the weight {quoted(mass)} of state {state} is not known to be positive")
    if not weights:
        raise InputError("no state has a positive weight")
    return weights
