"""Lemma 4 of Montúfar and Ay (2011), with the indices as `slip-lemma-4-indices` mends them."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations

import numpy as np

from symdbm.constructions.codes import GraySequence, gray_sequences
from symdbm.cube.states import Array
from symdbm.steps import Step, cases, statement

Sequences = Callable[[int], list[GraySequence]]


def table(b: int, sequences: Sequences = gray_sequences) -> Array:
    """S[i, k], with k from 0."""
    return np.array([sequence.at(np.arange(len(sequence))) for sequence in sequences(b)])


def is_partition(b: int, S: Array) -> bool:
    return np.array_equal(np.sort(S, axis=None), np.arange(2 ** (2 ** (b - 1) + b)))


def are_adjacent(x: Array, y: Array) -> Array:
    return np.bitwise_count(x ^ y) == 1


@statement(
    "The Gray sequences' three properties",
    source="Montúfar and Ay 2011, Lemma 4",
    latex=r"n = 2^{b-1} + b,\quad a = 2^b,\quad \{0, 1\}^n = S_0 \sqcup \dots \sqcup S_{a-1}",
    place=5,
)
def proof(large: bool = False, sequences: Sequences = gray_sequences) -> Iterator[Step]:
    """For n = 2^(b−1) + b, the cube splits into a = 2^b paths of equal length, and two of them switch the
    same bit at one step only if they are adjacent there."""
    S, sizes = cache(lambda b: table(b, sequences)), range(1, 6 if large else 5)

    def never_clash(b: int) -> bool:
        here, switched = S(b)[:, :-1], S(b)[:, :-1] ^ S(b)[:, 1:]
        return all(
            ((switched[i] != switched[j]) | are_adjacent(here[i], here[j])).all()
            for i, j in combinations(range(len(here)), 2)
        )

    yield cases(
        "Property 1: there are 2^b = 2(n − b) sequences, and they partition the cube",
        lambda b: len(S(b)) == 2**b and is_partition(b, S(b)),
        b=sizes,
    )
    yield cases(
        "Property 2: each step switches one bit",
        lambda b: are_adjacent(S(b)[:, :-1], S(b)[:, 1:]).all(),
        b=sizes,
    )
    yield cases(
        "Property 3: two sequences switch different bits at step k, unless H(S_ik, S_jk) = 1",
        never_clash,
        b=sizes,
    )


if __name__ == "__main__":
    proof.main()
