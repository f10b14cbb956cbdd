"""A state of n units as a word, its lowest m units, and a tail that follows a rotated Gray code."""

from typing import Any

from symdbm.lemmas.affine import in_pair
from symdbm.lemmas.bits import (
    bits_of_state,
    bits_of_zero,
    equal_states,
    flipped_bits,
    flipped_state,
    power_rises,
    state_in_cube,
    state_of,
)
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.gray_code import gray, gray_is_onto, gray_step, rotated, ruler, ruler_range
from symdbm.lemmas.partitions import is_below
from symdbm.logic import Term, define, exists, forall, if_else, implies, whole
from symdbm.logic.machines import bit, flip
from symdbm.steps import Proof, lemma

m, y, t, u = map(whole, "mytu")
n = whole("n", m + 1)
r = n - m
x, z, i, j = whole("x", below=2**n), whole("z", below=2**n), whole("i", below=n), whole("j", below=n)
turn, other, column = whole("turn", below=r), whole("other", below=r), whole("c", below=r)
place, step = whole("t", below=2**r), whole("t", below=2**r - 1)

word = define("word", (m, y), state_of(m, bit(y)))
is_at = define(
    "is_at", (m, n, turn, t, y), forall(column, gray(t, column) == bit(y, m + rotated(r, turn, column)))
)
"""The tail of y stands at place t of the Gray code that is rotated by `turn`."""
next_unit = define("next_unit", (m, n, turn, t), m + rotated(r, turn, ruler(t)))
"""The unit that this rotation switches after its place t."""


def by_bits(p: Proof, units: Term, *by: Any) -> None:
    """End the proof that two states of so many units are equal. `by` says that they agree at the unit u."""
    left, right = p.goal.args
    p.have(forall(u, implies(u < units, bit(left, u) == bit(right, u))), *by)
    p.apply(equal_states(units, left, right))


@lemma(forall(m, y, is_below(word(m, y), 2**m)))
def word_range(p: Proof) -> None:
    p.by(word, state_in_cube(m, bit(y)))


@lemma(forall(m, y, u, bit(word(m, y), u) == ((u < m) & bit(y, u))))
def word_bits(p: Proof) -> None:
    p.by(word, bits_of_state(m, bit(y), u))


@lemma(forall(m, y, t, implies(t >= m, word(m, flip(y, t)) == word(m, y))))
def word_is_kept(p: Proof) -> None:
    p.use(word_range(m, y), word_range(m, flip(y, t)), flipped_bits(y, t, 0))
    by_bits(p, m, word_bits(m, y, u), word_bits(m, flip(y, t), u), flipped_bits(y, t, u))


@lemma(forall(m, n, x, implies(n == m + 1, in_pair(x, word(m, x), m))))
def tail_of_one_unit(p: Proof) -> None:
    p.use(word_range(m, x), power_rises(m, n), flipped_state(n, word(m, x), m))
    with p.proving(x == if_else(bit(x, m), flip(word(m, x), m), word(m, x))) as q:
        by_bits(q, n, word_bits(m, x, u), flipped_bits(word(m, x), m, u))


@lemma(forall(m, n, x, i, j, flip(flip(x, i), j) == flip(flip(x, j), i)))
def flips_commute(p: Proof) -> None:
    flips = (x, i), (x, j), (flip(x, i), j), (flip(x, j), i)
    p.use(*(flipped_state(n, *each) for each in flips))
    by_bits(p, n, *(flipped_bits(*each, u) for each in flips))


@lemma(forall(m, n, turn, y, exists(place, is_at(m, n, turn, place, y))))
def has_place(p: Proof) -> None:
    p.take(p.obtain(gray_is_onto(r, lambda c: bit(y, m + rotated(r, turn, c)))))
    p.by(is_at)


def _bit_at(p: Proof, place: Any, state: Term) -> Fact:
    """What `is_at` says of the unit u."""
    return p.unfolded(is_at(m, n, turn, place, state))(rotated(r, r - turn, u - m))


@lemma(forall(m, n, turn, x, implies(is_at(m, n, turn, 0, x), x < 2**m)))
def first_place(p: Proof) -> None:
    p.use(word_range(m, x), power_rises(m, n))
    with p.proving(x == word(m, x)) as q:
        by_bits(q, n, _bit_at(q, 0, x), word_bits(m, x, u), gray, bits_of_zero, rotated)


@lemma(
    forall(
        m,
        n,
        turn,
        t,
        x,
        z,
        implies(is_at(m, n, turn, t, x), is_at(m, n, turn, t, z), word(m, x) == word(m, z), x == z),
    )
)
def same_place(p: Proof) -> None:
    by_bits(p, n, _bit_at(p, t, x), _bit_at(p, t, z), word_bits(m, x, u), word_bits(m, z, u), rotated)


_unit = next_unit(m, n, turn, step)


@lemma(forall(m, n, turn, step, (_unit >= m) & (_unit < n)))
def next_unit_range(p: Proof) -> None:
    p.by(ruler_range(r, step), next_unit, rotated)


@lemma(forall(m, n, turn, other, step, implies(_unit == next_unit(m, n, other, step), turn == other)))
def next_units_differ(p: Proof) -> None:
    p.by(ruler_range(r, step), next_unit, rotated)


@lemma(
    forall(
        m, n, turn, step, y, implies(is_at(m, n, turn, step + 1, y), is_at(m, n, turn, step, flip(y, _unit)))
    )
)
def place_before(p: Proof) -> None:
    later = p.unfolded(p.last)
    p.unfold(column)
    p.use(flipped_bits(y, _unit, m + rotated(r, turn, column)), gray_step(step, column))
    p.by(later(column), ruler_range(r, step), next_unit, rotated)
