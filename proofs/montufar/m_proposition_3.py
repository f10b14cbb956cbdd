"""Proposition 3 of Montúfar (2015). The paper cites two facts. The second is checked here at n = 3 and 5."""

from collections.abc import Iterator

from sympy import IndexedBase, Symbol

from symdbm.proofs._generic import total
from symdbm.steps import (
    Step,
    cases,
    cite,
    earlier,
    identity,
    inequality,
    part,
    reader,
    size,
    statement,
    states,
    subsets,
)


def opposite(state: str) -> str:
    return state.translate(str.maketrans("01", "10"))


def obstructed(n: int, on: tuple[str, ...]) -> bool:
    """A unit that is on at half the hidden states differs at all opposite corners, or has a witness against
    being a threshold function: two opposite corners on and two off, which have the same midpoint."""
    both_on = [h for h in on if opposite(h) in on]
    both_off = [h for h in states(n - 1) if h not in on and opposite(h) not in on]
    return bool(both_on) == bool(both_off)


@statement(
    "The first hidden layer needs n − 1 units, and n if n is odd",
    source="Montúfar 2015, Proposition 3",
    latex=r"n_1 \ge n - 1, \quad n \text{ odd} \Rightarrow n_1 \ge n",
    place=21,
)
def proof(parity: int = 1) -> Iterator[Step]:
    """A DBM or DBN with n ≥ 2 visible units approximates the uniform distribution on the even strings only if
    its first hidden layer has n − 1 units or more, and n or more if n is odd. No depth helps."""
    yield earlier(
        "m-proposition-6", "as in a DBN, the visible marginal mixes one product for each hidden state"
    )

    yield cite(
        "Mixtures of products approximate the uniform distribution on the even strings only if, for each "
        "such string, some component tends to its point measure",
        "the fact on mixtures that Montúfar 2015 cites in its proof of Proposition 3",
    )
    n1, short = size("n_1", 0), size("d", 2)
    yield part(
        "the algebra",
        inequality(
            "With n₁ ≤ n − 2 there are fewer components than even strings", 2**n1, "<", 2 ** (n1 + short - 1)
        ),
    )

    yield reader(
        "With n₁ = n − 1, the signs of the activations must map the hidden states one to one onto the even "
        "strings. So each visible unit is a threshold function that is on at half of them"
    )
    m = size("m")
    w, h, c = IndexedBase("w", real=True), IndexedBase("h", real=True), Symbol("c", real=True)
    yield part(
        "the algebra",
        identity(
            "A unit's activations at two opposite hidden states have the same sum everywhere. So it is not "
            "on at both of one such pair and off at both of another",
            (c + total(m, lambda j: w[j] * h[j])) + (c + total(m, lambda j: w[j] * (1 - h[j]))),
            2 * c + total(m, lambda j: w[j]),
        ),
    )
    on, off, mixed = size("A", 0), size("B", 0), size("C", 0)
    yield part(
        "the algebra",
        identity(
            "It is on at half the hidden states, so it has as many pairs on (A) as off (B): none. Opposite "
            "hidden states therefore give opposite strings",
            (2 * on + mixed) - (on + off + mixed),
            on - off,
        ),
    )
    n, half = 2 * m + parity, size("j", 0)
    yield part(
        "the algebra",
        identity(
            "But for odd n the opposite of a string with 2j ones is odd", n - 2 * half, 2 * (m - half) + 1
        ),
    )

    yield cases(
        "Each balanced function of n − 1 hidden units differs at opposite corners, or has a witness "
        "that no weights give it",
        obstructed,
        n=(3, 5),
        on=lambda n: subsets(states(n - 1), 2 ** (n - 2)),
    )
    yield cases(
        "Opposite strings differ in parity",
        lambda n, x: (x.count("1") + opposite(x).count("1")) % 2 == 1,
        n=(2 + parity, 4 + parity),
        x=states,
    )


if __name__ == "__main__":
    proof.main()
