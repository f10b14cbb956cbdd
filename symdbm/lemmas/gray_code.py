"""The reflected Gray code, and its rotations, which are the sequences of Montúfar and Ay's Lemma 4."""

from typing import Any

from symdbm.lemmas.affine import terms
from symdbm.lemmas.bits import (
    bits_of_state,
    bits_of_zero,
    doubled_power,
    equal_states,
    flipped_bits,
    flipped_state,
    high_bits,
    power_rises,
    state_in_cube,
    state_of,
)
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import single_term
from symdbm.lemmas.partitions import is_below, is_partition
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import WHOLE, Term, define, exists, forall, function, if_else, implies, mapping, whole
from symdbm.logic.functions import whole_power
from symdbm.logic.machines import SET, bit, distance, flip

r, b, k, u = whole("r"), whole("b", 1), whole("k"), whole("u")
column, bits = whole("c", below=r), function("f", SET)
row, other_row, step = whole("k", below=2**r), whole("l", below=2**r), whole("k", below=2**r - 1)

ruler = define(
    "ruler", (k,), lambda ruler: if_else((k > 0) & (k % 2 == 1), 1 + ruler(k // 2), 0), WHOLE, decreasing=k
)
"""How many of the lowest bits of k are all on."""
gray = define("gray", (k, u), bit(k, u) != bit(k, u + 1))
"""Bit u of the code's word k."""


@lemma(forall(k, u, (ruler(k) >= 0) & (bit(k + 1, u) == (bit(k, u) != (u <= ruler(k))))))
def carry(p: Proof) -> None:
    """Adding 1 flips the bits 0 to ruler(k)."""
    earlier = p.induct(k)
    p.by(
        earlier(k=k // 2, u=u - 1),
        earlier(k=k // 2),
        *(Fact(bit.equation)(x, u) for x in (k, k + 1)),
        Fact(ruler.equation)(k),
    )


@lemma(forall(k, u, gray(k + 1, u) == (gray(k, u) != (u == ruler(k)))))
def gray_step(p: Proof) -> None:
    """From each word of the Gray code to the next, one bit is switched."""
    p.by(gray, carry(k, u), carry(k, u + 1))


@lemma(forall(r, step, is_below(ruler(step), r)))
def ruler_range(p: Proof) -> None:
    earlier = p.induct(r)
    p.by(earlier(k=step // 2), Fact(ruler.equation)(step), whole_power)


@lemma(forall(k, u, gray(k, u + 1) == gray(k // 2, u)))
def gray_shifted(p: Proof) -> None:
    p.by(gray, Fact(bit.equation)(k, u + 1), Fact(bit.equation)(k, u + 2))


@lemma(forall(k, gray(k, 0) == (k % 2 != k // 2 % 2)))
def gray_lowest(p: Proof) -> None:
    p.by(gray, bit, bit)


@lemma(forall(r, bits, exists(row, forall(column, gray(row, column) == bits(column)))))
def gray_is_onto(p: Proof) -> None:
    """Every string of r bits is one of the Gray code's first 2^r words."""
    earlier, goal = p.induct(r), p.goal
    with p.proving(implies(r == 0, goal)) as q:
        q.take(0)
    with p.proving(implies(r >= 1, goal)) as q:
        half = q.obtain(earlier(f=lambda c: bits(c + 1)))
        higher, found = q.last, 2 * half + if_else(bits(0) != (half % 2 == 1), 1, 0)
        with q.proving(forall(column, gray(found, column) == bits(column))) as s:
            s.have(found // 2 == half)
            s.by(higher(column - 1), gray_shifted(found, column - 1), gray_lowest(found))
        q.take(found)
        q.by(whole_power)


@lemma(
    forall(
        r,
        row,
        other_row,
        implies(forall(column, gray(row, column) == gray(other_row, column)), row == other_row),
    )
)
def gray_is_one_to_one(p: Proof) -> None:
    """None of those words comes twice."""
    same, earlier = p.last, p.induct(r)
    with p.proving(forall(u, implies(u < r - 1, gray(row // 2, u) == gray(other_row // 2, u)))) as q:
        q.by(same(u + 1), gray_shifted(row, u), gray_shifted(other_row, u))
    p.have(implies(r >= 1, row // 2 == other_row // 2), earlier(k=row // 2, l=other_row // 2), whole_power)
    p.by(same(0), gray_lowest(row), gray_lowest(other_row), whole_power)


@lemma(forall(r, k, column, distance(r, k, flip(k, column)) == 1))
def flipped_distance(p: Proof) -> None:
    p.apply(single_term(r, terms(p.goal.args[0]), column), flipped_bits(k, column))
    p.by(distance, flipped_bits(k, column, column))


# The sequences, on b + r units. The lowest b hold i, and the others the code, rotated by i // 2 places.

turn, i, j = whole("t"), whole("i", below=2**b), whole("j", below=2**b)
pair, other_pair = whole("pair", below=2 ** (b - 1)), whole("other", below=2 ** (b - 1))
has_room = r >= 2 ** (b - 1)

rotated = define("rotated", (r, turn, u), if_else(u + turn < r, u + turn, u + turn - r))
"""(u + t) mod r, for u < r and t ≤ r. As cases it is linear."""


def _is_on(i: Term, k: Term) -> Term:
    return mapping(u, if_else(u < b, bit(i, u), gray(k, rotated(r, r - i // 2, u - b))))


sequence = define("sequence", (b, r, i, k), state_of(b + r, _is_on(i, k)))
switched = define("switched", (b, r, pair, k), b + rotated(r, pair, ruler(k)))
"""The unit that the sequences 2·pair and 2·pair + 1 switch after their place k."""


@lemma(forall(b, r, i, k, is_below(sequence(b, r, i, k), 2 ** (b + r))))
def sequence_in_cube(p: Proof) -> None:
    p.by(sequence, state_in_cube(b + r, _is_on(i, k)))


@lemma(forall(b, r, i, k, u, bit(sequence(b, r, i, k), u) == ((u < b + r) & _is_on(i, k)(u))))
def sequence_bits(p: Proof) -> None:
    p.by(sequence, bits_of_state(b + r, _is_on(i, k), u))


@lemma(forall(b, i, is_below(i // 2, 2 ** (b - 1))))
def pair_of_sequence(p: Proof) -> None:
    p.by(doubled_power(b - 1))


def _by_bits(p: Proof, *by: Any) -> None:
    """End the proof that two states of b + r units are equal. `by` says that they agree at the unit u."""
    left, right = p.goal.args
    p.have(forall(u, implies(u < b + r, bit(left, u) == bit(right, u))), *by)
    p.apply(equal_states(b + r, left, right))


@lemma(
    forall(
        b,
        r,
        pair,
        step,
        implies(has_room, (switched(b, r, pair, step) >= b) & (switched(b, r, pair, step) < b + r)),
    )
)
def switched_range(p: Proof) -> None:
    p.by(ruler_range(r, step), switched, rotated)


@lemma(
    forall(
        b,
        r,
        pair,
        other_pair,
        step,
        implies(has_room, pair != other_pair, switched(b, r, pair, step) != switched(b, r, other_pair, step)),
    )
)
def switched_differ(p: Proof) -> None:
    """At each step, different pairs of sequences switch different units."""
    p.by(ruler_range(r, step), switched, rotated)


@lemma(
    forall(
        b,
        r,
        i,
        step,
        implies(
            has_room,
            sequence(b, r, i, step + 1) == flip(sequence(b, r, i, step), switched(b, r, i // 2, step)),
        ),
    )
)
def sequence_step(p: Proof) -> None:
    """Each step of a sequence switches one unit."""
    here, unit = sequence(b, r, i, step), switched(b, r, i // 2, step)
    p.use(pair_of_sequence(b, i), sequence_in_cube(b, r, i, step), sequence_in_cube(b, r, i, step + 1))
    p.apply(switched_range(b, r, i // 2, step))
    p.apply(flipped_state(b + r, here, unit))
    _by_bits(
        p,
        sequence_bits(b, r, i, step, u),
        sequence_bits(b, r, i, step + 1, u),
        flipped_bits(here, unit, u),
        gray_step(step, rotated(r, r - i // 2, u - b)),
        ruler_range(r, step),
        switched,
        rotated,
    )


@lemma(forall(b, r, pair, k, sequence(b, r, 2 * pair + 1, k) == flip(sequence(b, r, 2 * pair, k), 0)))
def paired_sequences(p: Proof) -> None:
    """The two sequences of a pair differ at unit 0 alone, throughout."""
    both = 2 * pair, 2 * pair + 1
    p.use(doubled_power(b - 1), *(sequence_in_cube(b, r, x, k) for x in both))
    p.apply(flipped_state(b + r, sequence(b, r, 2 * pair, k), 0))
    _by_bits(
        p,
        *(sequence_bits(b, r, x, k, u) for x in both),
        *(Fact(bit.equation)(x, u) for x in both),
        flipped_bits(sequence(b, r, 2 * pair, k), 0, u),
    )


@lemma(forall(b, r, i, implies(has_room, sequence(b, r, i, 0) == i)))
def sequence_start(p: Proof) -> None:
    p.use(pair_of_sequence(b, i), sequence_in_cube(b, r, i, 0), power_rises(b, b + r))
    c = rotated(r, r - i // 2, u - b)
    _by_bits(
        p,
        sequence_bits(b, r, i, 0, u),
        high_bits(b, i, u),
        bits_of_zero(c),
        bits_of_zero(c + 1),
        gray,
        rotated,
    )


x = whole("x", below=2 ** (b + r))


@lemma(forall(b, r, x, implies(has_room, exists(i, row, sequence(b, r, i, row) == x))))
def sequences_cover(p: Proof) -> None:
    which = state_of(b, bit(x))
    p.apply(state_in_cube(b, bit(x)))
    p.apply(pair_of_sequence(b, which))
    found = p.obtain(gray_is_onto(r, lambda c: bit(x, b + rotated(r, which // 2, c))))
    agrees = p.last
    p.use(sequence_in_cube(b, r, which, found))
    with p.proving(sequence(b, r, which, found) == x) as q:
        _by_bits(
            q,
            sequence_bits(b, r, which, found, u),
            bits_of_state(b, bit(x), u),
            agrees(rotated(r, r - which // 2, u - b)),
            rotated,
        )
    p.take(which, found)


@lemma(
    forall(
        b,
        r,
        i,
        row,
        j,
        other_row,
        implies(
            has_room, sequence(b, r, i, row) == sequence(b, r, j, other_row), (i == j) & (row == other_row)
        ),
    )
)
def sequences_are_disjoint(p: Proof) -> None:
    def at(unit: Term) -> tuple[Fact, Fact]:
        return sequence_bits(b, r, i, row, unit), sequence_bits(b, r, j, other_row, unit)

    p.have(forall(u, implies(u < b, bit(i, u) == bit(j, u))), *at(u))
    p.apply(equal_states(b, i, j))
    with p.proving(forall(column, gray(row, column) == gray(other_row, column))) as q:
        q.by(*at(b + rotated(r, i // 2, column)), pair_of_sequence(b, i), rotated)
    p.apply(gray_is_one_to_one(r, row, other_row))


@lemma(forall(b, r, implies(has_room, is_partition(2 ** (b + r), 2**b, 2**r, sequence(b, r)))))
def sequences_partition(p: Proof) -> None:
    """The 2^b sequences of length 2^r partition the states of b + r units."""
    p.unfold()
    p.by(sequence_in_cube, sequences_cover, sequences_are_disjoint)
