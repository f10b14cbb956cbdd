"""Proposition 9 of Montúfar (2015), which restates Theorem 1 of Montúfar and Ay (2011)."""

from collections.abc import Iterator

from sympy import IndexedBase, Symbol, exp

from symdbm.proofs._generic import total
from symdbm.steps import (
    Step,
    earlier,
    family,
    identity,
    illustration,
    inequality,
    normalised,
    size,
    statement,
    tends,
    unknowns,
)


@statement(
    "An RBM reaches one pair more than it has hidden units",
    source="Montúfar 2015, Proposition 9",
    latex=r"S = p^0 \cup \dots \cup p^{n_1} \Rightarrow \overline{RBM_{n_0, n_1}} \supseteq \Delta(S)",
    place=17,
)
def proof(more: int = 1) -> Iterator[Step]:
    """An RBM with n₁ hidden units approximates every distribution on a union of n₁ + 1 pairs of
    adjacent states."""
    yield earlier("ma-theorem-1", "k − 1 hidden units are enough, if the least cover has k pairs")

    n1, spare = size("n_1", 0), size("d", 0)
    k = n1 + more - spare
    yield inequality("The least cover has no more pairs than are given, so k − 1 ≤ n₁", k - 1, "<=", n1)

    N, p, c = size("N"), IndexedBase("p", positive=True), Symbol("c", real=True)
    yield identity(
        "A unit that is left over, with no weights, changes nothing",
        p[1] * (1 + exp(c)) / total(N, lambda x: p[x] * (1 + exp(c))),
        p[1] / total(N, lambda x: p[x]),
    )

    target = unknowns(["0000", "0001", "0110", "1110", "1001", "1011"])
    rbm = family("rbm", target, "pairs")
    yield illustration(tends(f"Three pairs, by an {rbm.architecture}", rbm, normalised(target)))


if __name__ == "__main__":
    proof.main()
