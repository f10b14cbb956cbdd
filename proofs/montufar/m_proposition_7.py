"""Proposition 7 of Montúfar (2015)."""

from collections.abc import Callable, Iterator
from operator import truediv
from typing import Any

from sympy import IndexedBase

from symdbm import Distribution
from symdbm.proofs._generic import total
from symdbm.steps import Step, identity, illustration, inequality, reader, size, statement


@statement(
    "A positive r can be neutralised",
    source="Montúfar 2015, Proposition 7",
    latex=r"r > 0,\ \overline{M} \supseteq \Delta(S) \Rightarrow \overline{r * M} \supseteq \Delta(S)",
    place=15,
)
def proof(neutralise: Callable[[Any, Any], Any] = truediv) -> Iterator[Step]:
    """If r is strictly positive and a model M approximates every distribution on S, then so does r ∗ M."""
    # Number the N states where s is positive, starting at any one. Elsewhere s, s′ and r ∗ s′ are zero.
    N = size("N")
    r, s = IndexedBase("r", positive=True), IndexedBase("s", positive=True)

    def s_prime(x: Any) -> Any:
        return neutralise(s[x], r[x]) / total(N, lambda j: neutralise(s[j], r[j]), "j")

    yield identity("s′ = s/r, normalised, is a distribution on the support of s", total(N, s_prime), 1)
    normaliser = total(N, lambda i: r[i] * s_prime(i))
    yield inequality(
        "The Hadamard product's normaliser is positive at s′",
        normaliser,
        ">",
        0,
    )
    yield identity("r ∗ s′ = s", r[1] * s_prime(1) / normaliser, s[1] / total(N, lambda i: s[i]))
    yield reader("So the product is continuous at s′: as members of M tend to s′, their products tend to s")

    positive, target = Distribution([1, 2, 3, 4]), Distribution({"00": 1, "11": 2})
    divided = Distribution({x: neutralise(target[x], positive[x]) for x in target})
    yield illustration(
        identity("The same for r = (1, 2, 3, 4)/10 and s = (1, 0, 0, 2)/3", positive * divided, target)
    )


if __name__ == "__main__":
    proof.main()
