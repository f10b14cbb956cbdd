"""The indices in the statement of Lemma 4 of Montúfar and Ay (2011), as our extracted text has them."""

from symdbm.lemmas.affine import terms
from symdbm.lemmas.bits import flipped_bits
from symdbm.lemmas.finite_sums import two_terms
from symdbm.lemmas.gray_code import paired_sequences, sequence_in_cube, switched
from symdbm.lemmas.partitions import is_partition, partition_size
from symdbm.logic import all_of, forall, term, whole
from symdbm.logic.machines import bit, distance
from symdbm.proofs.montufar_ay.ma_lemma_4 import (
    S,
    a,
    b,
    k,
    length,
    n,
    no_clash,
    one_step,
    partition,
    paths,
    property_1,
    property_2,
    property_3,
    r,
    rotations,
    sizes,
)
from symdbm.steps import Proof, Steps, earlier, lemma, statement

too_few = forall(S, ~is_partition(2**n, a - 1, length, S))
crossed = forall(k, distance(n, rotations(0, k), rotations(1, k + 1)) == 2)


@lemma(forall(b, too_few))
def last_sequence(p: Proof) -> None:
    """The range of i must include a − 1, since a − 1 sequences of that length do not cover the cube."""
    p.by(partition_size(2**n, a - 1, length, S), sizes(b))


@lemma(forall(b, crossed))
def crossed_step(p: Proof) -> None:
    """S_0k and S_1,k+1 differ in two bits, so no one bit is switched between them."""
    one_step(p, term(0))
    unit, u = switched(b, r, 0, k), whole("u")
    p.apply(paired_sequences(b, r, 0, k + 1))
    flips = flipped_bits(rotations(0, k), unit, u), flipped_bits(rotations(0, k + 1), 0, u)
    p.have(
        forall(u, (bit(rotations(0, k), u) != bit(rotations(1, k + 1), u)) == ((u == 0) | (u == unit))),
        sequence_in_cube(b, r, 0, k + 1),
        *flips,
    )
    p.apply(two_terms(n, terms(p.goal.args[0]), 0, unit))
    p.by(distance)


@lemma(
    forall(b, all_of(too_few, crossed, property_1(rotations), property_2(rotations), property_3(rotations)))
)
def intended_reading(p: Proof) -> None:
    """With i up to a − 1, and each sequence's own steps in property 3, the lemma holds."""
    p.by(last_sequence(b), crossed_step(b), partition(b), paths(b), no_clash(b))


@statement(
    "How to read Lemma 4's indices",
    claim=intended_reading,
    source="Montúfar and Ay 2011, Lemma 4",
    slip="remark",
    place=25,
)
def proof() -> Steps:
    """Our extracted text, which may be damaged, has i < a − 1, and in property 3 the bit switched between
    S_ik and S_j,k+1. But a − 1 sequences are too few, and those two states can differ in two bits. The lemma
    holds with i ≤ a − 1 and each sequence's own steps, as its proof has it."""
    yield last_sequence
    yield crossed_step
    yield earlier("ma-lemma-4", "the rotated Gray codes have the three properties")
    yield intended_reading


if __name__ == "__main__":
    proof.main()
