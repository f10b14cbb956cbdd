"""The Hamming code's m = 2^k − 1 parity checks. Each has T = 2^(k−1) units, and a state fails none or T."""

from collections.abc import Iterator
from typing import Any

from symdbm.lemmas.bits import (
    bits_of_state,
    bits_of_zero,
    equal_states,
    flipped_bits,
    state_in_cube,
    state_of,
)
from symdbm.lemmas.counting import count, count_is_sum, count_step, ones
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import constant_sum, equal_sums, first_term, zero_sum
from symdbm.lemmas.hamming_code import fails, is_codeword, syndrome, syndrome_range
from symdbm.lemmas.hinges import active, failed_checks
from symdbm.lemmas.parities import halved_sum
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import TRUTH, WHOLE, Term, define, exists, forall, if_else, implies, term, total, whole
from symdbm.logic.machines import SET, bit, flip

k, N, r, y, z, u, v = map(whole, "kNryzuv")
m, row, word = 2**k - 1, whole("r", below=k), whole("z", below=2**k)

odd_overlap = define(
    "odd_overlap",
    (k, y, z),
    lambda odd: if_else(k <= 0, False, odd(k - 1, y, z) != (bit(y, k - 1) & bit(z, k - 1))),
    TRUTH,
    decreasing=k,
)
"""The scalar product of two words of k bits, mod 2."""


def checks(k: Any) -> Term:
    """Check a has the units whose syndromes have an odd overlap with a + 1."""
    return term(lambda a, j: odd_overlap(k, j + 1, a + 1), (WHOLE, SET))


def _unfolded(*pairs: tuple[Any, Any]) -> Iterator[Fact]:
    return (Fact(odd_overlap.equation)(k, *pair) for pair in pairs)


@lemma(forall(k, y, z, odd_overlap(k, y, z) == odd_overlap(k, z, y)))
def overlap_is_symmetric(p: Proof) -> None:
    p.induct(k)
    p.by(*_unfolded((y, z), (z, y)))


@lemma(forall(k, y, z, implies(forall(row, ~bit(y, row)), ~odd_overlap(k, y, z))))
def empty_overlap(p: Proof) -> None:
    p.induct(k)
    p.by(*_unfolded((y, z)))


@lemma(
    forall(
        k,
        u,
        v,
        y,
        z,
        implies(
            forall(row, bit(y, row) == (bit(u, row) != bit(v, row))),
            odd_overlap(k, y, z) == (odd_overlap(k, u, z) != odd_overlap(k, v, z)),
        ),
    )
)
def overlap_is_linear(p: Proof) -> None:
    p.induct(k)
    p.by(*_unfolded((u, z), (v, z), (y, z)))


@lemma(forall(k, y, r, z, odd_overlap(k, flip(y, r), z) == (odd_overlap(k, y, z) != ((r < k) & bit(z, r)))))
def flipped_overlap(p: Proof) -> None:
    p.induct(k)
    p.by(*_unfolded((y, z), (flip(y, r), z)), flipped_bits(y, r, k - 1))


_overlapping = ones(m, lambda y: odd_overlap(k, y + 1, word))


@lemma(forall(k, word, 2 * _overlapping == if_else(word == 0, 0, 2**k)))
def half_overlap(p: Proof) -> None:
    """A word that is not 0 has an odd overlap with half of all words: flip one of its ones."""
    every = ones(2**k, lambda y: odd_overlap(k, y, word)).args[1]
    p.apply(empty_overlap(k, 0, word), bits_of_zero)
    p.apply(equal_sums(m, lambda y: every(y + 1), _overlapping.args[1]))
    p.have(total(2**k, every) == _overlapping, first_term(m, every))
    with p.proving(implies(word == 0, p.goal)) as q:
        q.apply(
            zero_sum(2**k, every), overlap_is_symmetric(k=k, z=word), empty_overlap(k, word), bits_of_zero
        )
    with p.proving(implies(word != 0, p.goal)) as q:
        one = q.obtain(exists(row, bit(word, row)), equal_states(k, word, 0), bits_of_zero)
        q.apply(halved_sum(k, one, every, lambda y: 1), flipped_overlap(k=k, r=one, z=word))
        q.apply(constant_sum(2**k, lambda y: 1, 1))


a = whole("a", below=m)


@lemma(forall(k, a, 2 * count(m, checks(k)(a)) == 2**k))
def check_size(p: Proof) -> None:
    p.by(half_overlap(k, a + 1), count_is_sum(m, checks(k)(a)))


def _partial(units: Term) -> Term:
    return state_of(k, fails(units, y))


@lemma(forall(k, N, z, y, (active(N, checks(k)(z), y) % 2 == 1) == odd_overlap(k, _partial(N), z + 1)))
def check_by_syndrome(p: Proof) -> None:
    """A check's parity is its overlap with the syndrome, unit by unit."""
    p.induct(N)
    new, old, added = _partial(N), _partial(N - 1), if_else(bit(y, N - 1), N, 0)
    p.use(count_step(*active(N, checks(k)(z), y).args), *(state_in_cube(*x.args) for x in (new, old)))
    by = bits_of_state(*new.args), bits_of_state(*old.args), Fact(fails.equation)(N, y), bits_of_zero
    with p.proving(implies(N == 0, p.goal)) as q:
        q.apply(empty_overlap(k, new, z + 1), *by)
    with p.proving(implies(N >= 1, p.goal)) as q:
        q.apply(overlap_is_linear(k, old, added, new, z + 1), *by)
        q.apply(empty_overlap(k, 0, z + 1), bits_of_zero)


@lemma(forall(k, y, 2 * failed_checks(m, m, checks(k))(y) == if_else(is_codeword(k, y), 0, 2**k)))
def half_the_checks_fail(p: Proof) -> None:
    """A codeword fails none of the m parity checks, and any other state fails T = 2^(k−1) of them."""
    failed = failed_checks(m, m, checks(k))(y).args[1]
    overlaps = p.apply(half_overlap(k, syndrome(k, y)), syndrome_range(k, y)).formula.args[0].args[1].args[1]
    with p.proving(forall(a, failed(a) == overlaps(a))) as q:
        q.use(check_by_syndrome(k, m, a, y), syndrome_range(k, y))
        q.by(overlap_is_symmetric(k, syndrome(k, y), a + 1), syndrome)
    p.apply(equal_sums(m, failed, overlaps))
    p.by(is_codeword)
