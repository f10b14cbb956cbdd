"""Proposition 10 of Montúfar (2015)."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import permutations
from operator import truediv
from typing import Any

from sympy import exp, log, symbols

from symdbm.steps import (
    Step,
    cases,
    earlier,
    illustration,
    pairs,
    reader,
    shares,
    size,
    statement,
    states,
    subsets,
    tends,
    tuples,
)

Pairs = tuple[tuple[str, str], ...]
"""Pair l is flipped along unit l."""


def flip(state: str, unit: int) -> str:
    return state[:unit] + "10"[int(state[unit])] + state[unit + 1 :]


def layer(n: int, chosen: Pairs, S: tuple[str, ...]) -> Step:
    """Unit l ties on its pair, and copies everywhere else."""
    W, b = [], []
    for l, pair in enumerate(chosen):
        a = pair[0] if pair[0] in S else pair[1]
        # The logit of a flip falls by 1 with each step off the pair, and rises by n once unit l has flipped.
        steps = [n if j == l else -(pair[0][j] == pair[1][j]) for j in range(n)]
        sign = -1 if a[l] == "1" else 1
        W.append([sign * (-step if bit == "1" else step) for step, bit in zip(steps, a)])
        b.append(sign * sum(step for step, bit in zip(steps, a) if bit == "1"))
    P = {flip(x, l) for l, pair in enumerate(chosen) for x in pair if x in S}
    return shares("", W, b, S, {*S, *P})


def disjoint(chosen: Pairs) -> bool:
    return len({x for pair in chosen for x in pair}) == 2 * len(chosen)


@cache
def first_of_its_kind(n: int, chosen: Pairs) -> bool:
    """Whether no symmetry of the cube turns these pairs into earlier ones."""
    return all(
        chosen
        <= tuple(
            tuple(sorted("".join("01"[x[j] != mask[j]] for j in order) for x in chosen[l])) for l in order
        )
        for order in permutations(range(n))
        for mask in states(n)
    )


@statement(
    "A feedforward layer adds n flipped pairs",
    source="Montúfar 2015, Proposition 10",
    latex=r"\overline{FF_{n,n}(\Delta(S))} \supseteq \Delta(S \cup P)",
    place=18,
)
def proof(large: bool = False, odds: Callable[[Any, Any], Any] = truediv) -> Iterator[Step]:
    """Take n disjoint pairs of adjacent states, and a different unit for each. Flip the part of each pair
    that lies in S along its unit, and call the result P. From the distributions on S, one feedforward layer
    approximates every distribution on S ∪ P."""
    yield earlier("lrb-sharing", "each unit flips on its own pair with any odds, and copies elsewhere")

    yield reader(
        "Give each state of P outside S one source, which also holds its mass. A pair along its own unit "
        "then has one source at most, and is treated as part of a pair along another. The pairs are "
        "disjoint, so at any state one unit shares at most, and the errors of the others, each below "
        "σ(−t), add up at worst"
    )
    n, (kept, new, t) = size("n"), symbols("p p' t", positive=True)
    share, error = 1 / (1 + exp(-log(odds(new, kept)))), 1 / (1 + exp(t))
    yield tends(
        "A source that holds p + p′ keeps p and passes on p′, less errors that vanish; all else is copied",
        [
            (kept + new) * (1 - share - (n - 1) * error),
            (kept + new) * (share - (n - 1) * error),
            1 - n * error,
        ],
        [kept, new, 1],
        t,
    )

    yield illustration(
        cases(
            "Every S and every choice of pairs" + (", up to symmetry" * (not large)) + ", by the layer rule",
            layer,
            n=range(1, 4),
            chosen=lambda n: tuples(pairs(n), n),
            S=lambda n, chosen: subsets(states(n)) if disjoint(chosen) else (),
            where=lambda n, chosen, S: large or first_of_its_kind(n, chosen),
        )
    )


if __name__ == "__main__":
    proof.main()
