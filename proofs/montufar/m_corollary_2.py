"""Corollary 2 of Montúfar (2015), as its supplement argues it."""

from collections.abc import Iterator
from typing import Any

from sympy import IndexedBase

from symdbm import build
from symdbm.proofs._generic import total
from symdbm.steps import Step, earlier, identity, illustration, inequality, size, statement, within

MAPS = {
    "A noisy channel, with one input a million times rarer than the other": (
        1,
        {"000": 7_000_000, "001": 2_000_000, "010": 1_000_000, "101": 1, "110": 3, "111": 6},
    ),
    "A half adder, which is deterministic": (2, {"0000": 1, "0101": 1, "1001": 1, "1110": 1}),
}


@statement(
    "Deep narrow Boltzmann machines approximate every stochastic map",
    source="Montúfar 2015, Corollary 2",
    latex=r"p(o \mid i) = \frac{p(i, o)}{\sum_{o'} p(i, o')}, \ i \in \{0,1\}^k, \ o \in \{0,1\}^{n-k}",
    place=20,
)
def proof(claimed: str = "1e-9") -> Iterator[Step]:
    """At the depth of Theorem 1, a DBM approximates every stochastic map from its first k visible units to
    the others, and so every deterministic one."""
    yield earlier("m-theorem-1", "every joint distribution of inputs and outputs is approximated")

    # Fix one input, and number the N outputs to which the map gives mass there. A function has N = 1.
    k, N, weight = size("k"), size("N"), IndexedBase("w", positive=True)

    def chance(output: Any) -> Any:
        return weight[output] / total(N, lambda j: weight[j], "j")

    marginal = total(N, lambda output: chance(output) / 2**k)
    yield inequality(
        "With equally likely inputs, each has positive mass, so the conditional is continuous in the joint",
        marginal,
        ">",
        0,
    )
    yield identity(
        "That joint distribution has the map as its conditional", chance(1) / 2**k / marginal, chance(1)
    )

    for text, (inputs, table) in MAPS.items():
        dbm = build("dbm", table, "1e-9", method="gray", inputs=inputs).network
        yield illustration(within(text, dbm, table, claimed, inputs))


if __name__ == "__main__":
    proof.main()
