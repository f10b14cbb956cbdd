"""Theorem 1 of Montúfar (2015), as its section 5.2 proves it."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from sympy import Integer, log

from symdbm import Cube
from symdbm.constructions.designs import certificate
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.steps import (
    Step,
    cases,
    each_layer,
    earlier,
    family,
    gathered,
    identity,
    illustration,
    inequality,
    reaches,
    reader,
    size,
    stages,
    statement,
)


def width(k: Any, q: Any = 2) -> Any:
    """n′"""
    return q**k + k + 1


def divisor(m: Any, q: Any = 2) -> Any:
    return m - log(m) / log(q) - 1


def sufficient(k: Any) -> Any:
    return Integer(2) ** width(k) / (2 * divisor(width(k)))


def meets(bound: Callable[[int], Any], n: int, q: int = 2) -> Step:
    """The papers' schedule on n units is within the bound for the least k ≥ 1 with n ≤ n′, and universal."""
    direction = certificate("dbm", Cube(n, q), "gray")
    k = next(k for k in count(1) if n <= width(k, q))
    return inequality("", direction.depth, "<=", bound(k)) and reaches("", direction)


def layer_by_layer(cube: Cube, digits: int) -> Step:
    target = range(1, cube.size + 1)
    dbm = family("dbm", target, "gray", levels=cube.q)
    parts = each_layer(dbm, gathered(gray_schedule(cube), target))
    return illustration(stages(f"The construction, as a {dbm.architecture}", parts, 40, "1e-15", digits))


@statement(
    "Deep narrow Boltzmann machines are universal",
    source="Montúfar 2015, Theorem 1",
    latex=r"n \le n' = 2^k + k + 1: \quad L \ge \frac{2^{n'}}{2(n' - \log_2 n' - 1)} "
    r"\text{ is enough}, \quad L \ge \frac{2^n - (n + 1)}{n(n + 1)} \text{ is needed}",
    place=19,
)
def proof(digits: int = 15, large: bool = False, bound: Callable[[Any], Any] = sufficient) -> Iterator[Step]:
    """A DBM with L hidden layers of n units approximates every distribution on n units, if
    n ≤ n′ = 2^k + k + 1 for some k ≥ 1 and L ≥ 2^n′/(2(n′ − log₂ n′ − 1)). It does so only if
    L ≥ (2ⁿ − n − 1)/(n(n + 1))."""
    yield earlier("m-proposition-8", "a DBM can be studied one feedforward layer at a time")
    # The kernel checks its own cases of these two, so their sizes do not limit the theorem's.
    yield illustration(earlier("m-proposition-9", "the top RBM gives the first set of states"))
    yield illustration(
        earlier("m-proposition-10", "each layer enlarges it, or keeps it if there are more layers")
    )

    k, m = size("k"), size("m", 3)
    yield inequality("The formula's divisor is positive at every n′ ≥ 3", divisor(m), ">", 0)
    yield inequality("It is at most 2^k", divisor(width(k)), "<=", 2**k)
    yield identity(
        "So the formula is at least the Gray codes' depth 2^n′/2^(k+1) = 2^(2^k), which grows with k",
        2 ** width(k) / (2 * 2**k),
        2**2**k,
    )
    yield cases(
        "The Gray codes on n units reach every state, at a depth within both 2^(2^k) and the formula",
        lambda n: meets(lambda k: [2**2**k, bound(k)], n),
        n=range(1, 17 if large else 13),
    )
    yield reader("A larger k only raises the bound, and copy layers fill any greater depth")

    yield earlier("ma-counting", "a universal model needs as many parameters as the simplex has dimensions")
    n, L = size("n"), size("L")
    yield identity(
        "The parameters less 2ⁿ − 1 are a positive multiple of L less the necessary depth",
        L * n**2 + (L + 1) * n - (2**n - 1),
        n * (n + 1) * (L - (2**n - (n + 1)) / (n * (n + 1))),
    )
    yield layer_by_layer(Cube(4), digits)


if __name__ == "__main__":
    proof.main()
