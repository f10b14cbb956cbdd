"""Distributions whose masses are sympy expressions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy

from symdbm.cube.states import Cube
from symdbm.errors import InputError
from symdbm.model.distribution import Distribution, Masses
from symdbm.symbolic.expressions import Expr, expression, sign
from symdbm.symbolic.printing import quoted


@dataclass(frozen=True, eq=False, repr=False)
class SymbolicDistribution(Masses[Expr]):
    """A distribution of sympy expressions."""

    cube: Cube
    masses: Mapping[int, Expr]

    def __getitem__(self, state: str) -> Expr:
        return self.masses.get(self.cube.parse(state), sympy.S.Zero)

    @property
    def support(self) -> Collection[int]:
        return self.masses.keys()

    def _latex(self, mass: Expr) -> str:
        return sympy.latex(mass)

    def distribution(self) -> Distribution:
        """The same, if every probability is rational."""
        return Distribution.on(self.cube, self.masses)

    def __repr__(self) -> str:
        return "\n".join(self._shown(lambda state, p: f"{state}: {p}"))


def masses(target: Any, levels: int = 2) -> SymbolicDistribution:
    """A `Distribution`, a mapping from states or a vector of all of them, with its zeros left out."""
    if isinstance(target, Distribution | SymbolicDistribution):
        levels = target.cube.q
    if not np.iterable(target):
        raise InputError("give a distribution as a mapping from states, or as a vector of all of them")
    values = [expression(x) for x in (target.values() if isinstance(target, Mapping) else target)]
    # Each state's place among the values, read as any distribution is.
    places = range(1, len(values) + 1)
    read = Distribution(dict(zip(target, places)) if isinstance(target, Mapping) else places, levels)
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
