"""Lemma 4 of Montúfar and Ay (2011), with places from 0. `slip-lemma-4-indices` treats its indices."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from symdbm.constructions.codes import GraySequence, gray_sequences
from symdbm.cube.states import Array
from symdbm.lemmas.bits import added_exponents, doubled_power, flipped_bits, flipped_twice
from symdbm.lemmas.gray_code import (
    flipped_distance,
    gray_is_one_to_one,
    gray_is_onto,
    gray_step,
    pair_of_sequence,
    paired_sequences,
    sequence,
    sequence_in_cube,
    sequence_step,
    sequences_partition,
    switched,
    switched_differ,
    switched_range,
)
from symdbm.lemmas.partitions import is_partition
from symdbm.logic import WHOLE, Term, exists, forall, function, implies, whole
from symdbm.logic.machines import bit, distance, flip
from symdbm.steps import Proof, Steps, cases, illustration, lemma, statement

b = whole("b", 1)
r = 2 ** (b - 1)
n, a, length = b + r, 2**b, 2**r
i, j, k, u = whole("i", below=a), whole("j", below=a), whole("k", below=length - 1), whole("u", below=n)
S, rotations = function("S", WHOLE, WHOLE, WHOLE), sequence(b, r)


def switches(S: Term, i: Term) -> Term:
    """Sequence i switches the unit u at step k."""
    return bit(S(i, k), u) != bit(S(i, k + 1), u)


def property_1(S: Term) -> Term:
    return is_partition(2**n, a, length, S)


def property_2(S: Term) -> Term:
    return forall(i, k, distance(n, S(i, k), S(i, k + 1)) == 1)


def property_3(S: Term) -> Term:
    return forall(
        i, j, k, u, implies(i != j, switches(S, i), switches(S, j), distance(n, S(i, k), S(j, k)) == 1)
    )


@lemma(forall(b, (a == 2 * (n - b)) & (a * length == 2**n)))
def sizes(p: Proof) -> None:
    """With n = b + 2^(b−1), there are a = 2^b = 2(n − b) sequences, each of length 2ⁿ/a."""
    p.by(doubled_power(b - 1), added_exponents(b, r))


@lemma(forall(b, property_1(rotations)))
def partition(p: Proof) -> None:
    """Property 1: let S_i be i in binary, beside the Gray code rotated by ⌊i/2⌋. These partition the cube."""
    p.apply(sequences_partition(b, r))


def one_step(p: Proof, i: Term) -> None:
    p.apply(pair_of_sequence(b, i))
    for fact in sequence_in_cube(b, r, i, k), sequence_step(b, r, i, k), switched_range(b, r, i // 2, k):
        p.apply(fact)


@lemma(forall(b, property_2(rotations)))
def paths(p: Proof) -> None:
    """Property 2: each step switches one bit."""
    one_step(p, i)
    p.by(flipped_distance(n, rotations(i, k), switched(b, r, i // 2, k)))


@lemma(forall(b, property_3(rotations)))
def no_clash(p: Proof) -> None:
    """Property 3: sequences that switch the same bit have the same rotation, so they are adjacent."""
    for each in i, j:
        one_step(p, each)
        unit = switched(b, r, each // 2, k)
        p.have(u == unit, flipped_bits(rotations(each, k), unit, u))
    p.have(i // 2 == j // 2, switched_differ(b, r, i // 2, j // 2, k))
    even = rotations(2 * (i // 2), k)
    p.have(
        rotations(j, k) == flip(rotations(i, k), 0), paired_sequences(b, r, i // 2, k), flipped_twice(even, 0)
    )
    p.by(flipped_distance(n, rotations(i, k), 0))


@lemma(forall(b, exists(S, property_1(S) & property_2(S) & property_3(S))))
def lemma_4(p: Proof) -> None:
    """So there are such sequences."""
    p.take(rotations)
    p.by(partition(b), paths(b), no_clash(b))


Sequences = Callable[[int], list[GraySequence]]


def table(b: int, sequences: Sequences = gray_sequences) -> Array:
    """S[i, k], as the `gray` schedule has it."""
    return np.array([sequence.at(np.arange(len(sequence))) for sequence in sequences(b)])


def are_adjacent(x: Array, y: Array) -> Array:
    return np.bitwise_count(x ^ y) == 1


def has_properties(b: int, S: Array) -> bool:
    here, changed = S[:, :-1], S[:, :-1] ^ S[:, 1:]
    return bool(
        len(S) == 2**b
        and np.array_equal(np.sort(S, axis=None), np.arange(2 ** (b + 2 ** (b - 1))))
        and are_adjacent(here, S[:, 1:]).all()
        and all(
            ((changed[i] != changed[j]) | are_adjacent(here[i], here[j])).all()
            for i, j in combinations(range(len(S)), 2)
        )
    )


@statement(
    "The Gray sequences' three properties", claim=lemma_4, source="Montúfar and Ay 2011, Lemma 4", place=5
)
def proof(large: bool = False, sequences: Sequences = gray_sequences) -> Steps:
    """For n = b + 2^(b−1), the cube splits into a = 2^b paths of equal length, and two of them switch the
    same bit at one step only if they are adjacent there."""
    yield from (sizes, gray_step, gray_is_onto, gray_is_one_to_one, partition, paths, no_clash, lemma_4)
    yield illustration(
        cases(
            "The sequences of the `gray` schedule have the three properties",
            lambda b: has_properties(b, table(b, sequences)),
            b=range(1, 6 if large else 5),
        )
    )


if __name__ == "__main__":
    proof.main()
