"""Proposition 6 of Montúfar (2015)."""

from collections.abc import Callable, Iterator
from operator import mul
from typing import Any

from sympy import IndexedBase, exp

from symdbm.proofs._generic import generic, odds, summed, t, total
from symdbm.steps import Family, Step, cases, earlier, identity, illustration, reader, size, statement, states


@statement(
    "The visible marginal is a feedforward pass of r ∗ s",
    source="Montúfar 2015, Proposition 6",
    latex=r"p(x_0) = \sum_{x_1} q(x_0 \mid x_1)\,(r * s)(x_1)",
    place=14,
)
def proof(large: bool = False, hadamard: Callable[[Any, Any], Any] = mul) -> Iterator[Step]:
    """Let q be the conditional and r the top marginal of a DBM's lowest RBM, and s the bottom marginal of
    the layers above it. The DBM's visible marginal is r ∗ s, passed through q."""
    yield earlier("m-proposition-5", "the first hidden layer's marginal is r ∗ s")

    # The visible layer has M states and the next has N. E is the lowest RBM's exponent.
    M, N, E, s = size("M"), size("N"), IndexedBase("E", real=True), IndexedBase("s", positive=True)

    def q(h: Any) -> Any:
        return exp(E[1, h]) / total(M, lambda u: exp(E[u, h]), "u")

    def r(h: Any) -> Any:
        """Up to a factor, which the Hadamard product divides out."""
        return total(M, lambda v: exp(E[v, h]), "v")

    def joint(v: Any, h: Any) -> Any:
        return exp(E[v, h]) * s[h]

    yield reader("Summed over the layers above the first hidden one, the joint weight is e^E(v, h)·s(h)")
    yield identity(
        "At any visible state, the marginal of that weight is the pass of r ∗ s through q",
        total(N, lambda h: joint(1, h), "h") / total(N, lambda h: total(M, lambda v: joint(v, h), "v"), "h"),
        total(N, lambda h: q(h) * hadamard(r(h), s[h]), "h") / total(N, lambda h: hadamard(r(h), s[h]), "h"),
    )

    def passes(shape: tuple[int, ...]) -> Step:
        dbm = generic(shape)
        above = Family.of("dbm", dbm.W[1:], dbm.b[1:], t).marginal()
        visible = dict.fromkeys(states(shape[0]), 0)
        for h, share in odds(above).items():
            field = dbm.W[0] @ list(map(int, h)) + dbm.b[0]
            weight = {v: exp(field @ list(map(int, v))) for v in visible}
            top = sum(weight.values())
            visible = {v: visible[v] + weight[v] / top * hadamard(top, share) for v in visible}
        return identity("", odds(summed(dbm, 0)), odds(visible))

    shapes = [(1, 1, 1), (2, 1, 1), (1, 2, 1), (1, 1, 1, 1)] + [(2, 2, 1), (2, 1, 2)] * large
    yield illustration(cases("The same from equation (1), in full", passes, shape=shapes))


if __name__ == "__main__":
    proof.main()
