"""The one exception to Proposition 3 of Montúfar (2015)."""

from collections.abc import Callable, Iterator
from operator import truediv
from typing import Any

import numpy as np
from sympy import log

from symdbm.proofs._generic import t
from symdbm.steps import (
    Family,
    Step,
    cases,
    earlier,
    illustration,
    normalised,
    printed,
    reaches,
    statement,
    tends,
    unknowns,
)


def alone(bias: Any) -> Family:
    """One visible unit, and no hidden one."""
    return Family.of("rbm", [np.zeros((1, 0))], [[bias], []], t)


@statement(
    "One visible unit needs no hidden unit",
    source="Montúfar 2015, Proposition 3",
    latex=r"n_0 = 1, \quad n_1 = 0, \quad b = \log \frac{p(1)}{p(0)}",
    expect="refuted",
    place=30,
)
def proof(odds: Callable[[Any, Any], Any] = truediv) -> Iterator[Step]:
    """Read at n₀ = 1, the proposition asks for one hidden unit, but the visible bias alone is universal. That
    matters only if a layer may be empty. For n₀ ≥ 2 the proposition stands."""
    yield printed(
        cases(
            "For odd n₀, no network with n₁ = n₀ − 1 is universal",
            lambda n0, n1: not reaches("", alone(0)),
            n0=[1],
            n1=[0],
        )
    )
    p = unknowns(["0", "1"])
    yield illustration(
        tends("The bias log(p₁/p₀) gives any positive p", alone(log(odds(p["1"], p["0"]))), normalised(p))
    )
    yield earlier("m-proposition-3", "the bound holds from two visible units on")


if __name__ == "__main__":
    proof.main()
