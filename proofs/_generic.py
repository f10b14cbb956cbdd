"""DBMs with a symbol for every parameter."""

from collections.abc import Mapping
from itertools import pairwise, product
from typing import Any

import sympy

from symdbm.steps import Family

t = sympy.Symbol("t", positive=True)


def generic(shape: tuple[int, ...]) -> Family:
    W = [sympy.symarray(f"w{l}", sizes, real=True) for l, sizes in enumerate(pairwise(shape))]
    return Family.of("dbm", W, [sympy.symarray(f"b{l}", n, real=True) for l, n in enumerate(shape)], t)


def summed(dbm: Family, layer: int) -> dict[str, Any]:
    """A layer's unnormalised marginal, summed over all joint states straight from equation (1)."""
    weights: dict[str, Any] = {}
    for x in product(*(product((0, 1), repeat=n) for n in dbm.sizes)):
        energy = sum(x[l] @ W @ x[l + 1] for l, W in enumerate(dbm.W)) + sum(b @ y for b, y in zip(dbm.b, x))
        state = "".join(map(str, x[layer]))
        weights[state] = weights.get(state, 0) + sympy.exp(energy)
    return weights


def odds(weights: Mapping[str, Any]) -> dict[str, Any]:
    """Each weight over the first. Positive distributions are equal if their odds are."""
    first = weights[min(weights)]
    return {state: weight / first for state, weight in weights.items()}
