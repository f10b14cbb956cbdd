"""Proposition 5 of Montúfar (2015), as its supplement proves it."""

from collections.abc import Callable, Iterator
from operator import sub
from typing import Any

from sympy import IndexedBase, exp, symarray

from symdbm.proofs._generic import generic, odds, summed, t, total
from symdbm.steps import Family, Step, cases, identity, illustration, reader, size, statement


@statement(
    "A layer's marginal is a Hadamard product",
    source="Montúfar 2015, Proposition 5",
    latex=r"p(x_k) = (p^{(2)} * p^{(1)})(x_k)",
    place=13,
)
def proof(large: bool = False, rest: Callable[[Any, Any], Any] = sub) -> Iterator[Step]:
    """Cut a DBM at a layer, and split that layer's bias in any way between the two parts. The layer's
    marginal is the Hadamard product of the lower part's top marginal and the upper part's bottom one."""
    yield reader(
        "A DBM's exponent is E + b + F, where b is the layer's bias term, E has no unit above the layer, "
        "and F has none below it"
    )
    # The layers below have M joint states, those above have N, and the layer itself has K.
    M, N, K = size("M"), size("N"), size("K")
    below, above, bias, part = (IndexedBase(name, real=True) for name in ("E", "F", "b", "c"))
    yield identity(
        "At any state of the layer, the sum over all other layers is a lower sum times an upper sum",
        total(M, lambda u: total(N, lambda w: exp(below[u] + bias[1] + above[w]), "w"), "u"),
        total(M, lambda u: exp(below[u] + part[1]))
        * total(N, lambda w: exp(above[w] + rest(bias[1], part[1]))),
    )

    f, g = IndexedBase("f", positive=True), IndexedBase("g", positive=True)

    def both(x: Any) -> Any:
        return f[x] / total(K, lambda y: f[y], "y") * g[x] / total(K, lambda y: g[y], "y")

    yield identity(
        "The parts' own normalisers cancel in the Hadamard product",
        both(1) / total(K, both),
        f[1] * g[1] / total(K, lambda x: f[x] * g[x]),
    )

    def splits(shape: tuple[int, ...], k: int) -> Step:
        dbm, c = generic(shape), symarray("c", shape[k], real=True)
        lower = Family.of("dbm", dbm.W[:k], [*dbm.b[:k], c], t).marginal(k)
        upper = Family.of("dbm", dbm.W[k:], [rest(dbm.b[k], c), *dbm.b[k + 1 :]], t).marginal()
        return identity("", odds(summed(dbm, k)), odds({x: lower[x] * upper[x] for x in lower}))

    shapes = [(1, 1, 1), (2, 1, 2), (1, 2, 1), (1, 1, 1, 1)] + [(2, 2, 2), (1, 2, 2, 1)] * large
    yield illustration(
        cases(
            "The same from equation (1), in full",
            splits,
            shape=shapes,
            k=lambda shape: range(1, len(shape) - 1),
        )
    )


if __name__ == "__main__":
    proof.main()
