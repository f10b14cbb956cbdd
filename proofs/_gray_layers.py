"""Lemma 4's sequences as sharing steps: what Theorem 3 of Montúfar and Ay and Theorem 1 of Montúfar both use.

The sequences lie on b + r units, where r ≥ 2^(b−1).
"""

from typing import Any

from symdbm.lemmas.affine import in_pair
from symdbm.lemmas.bits import doubled_power
from symdbm.lemmas.closure import smaller_support, whole_support
from symdbm.lemmas.gray_code import (
    pair_of_sequence,
    paired_sequences,
    sequence,
    sequence_in_cube,
    sequence_step,
    sequences_are_disjoint,
    sequences_cover,
    switched,
    switched_differ,
    switched_range,
)
from symdbm.lemmas.rbms import larger_rbm
from symdbm.lemmas.stacks import is_stack, spare_layers, stacking_rule, top_of_stack
from symdbm.logic import WHOLE, Term, exists, forall, function, implies, mapping, term, whole
from symdbm.logic.machines import FF, MODEL, RBM, flip, is_universal, reaches, simplex
from symdbm.proofs.montufar.m_proposition_10 import proposition_10
from symdbm.proofs.montufar_ay.ma_theorem_1 import theorem_1
from symdbm.steps import Proof, lemma

b, r, y, L = whole("b", 1), whole("r"), whole("x"), whole("L", 1)
n, room, count = b + r, r >= 2 ** (b - 1), 2 ** (b - 1)
i, k, c = whole("i", below=2**b), whole("k", below=2**r), whole("c", below=count)
x, step, stack = whole("x", below=2**n), whole("k", below=2**r - 1), function("M", WHOLE, MODEL)


def so_far(k: Any) -> Term:
    """The states that stand at places 0 to k."""
    place = whole("t", below=k + 1)
    return mapping(y, exists(i, place, sequence(b, r, i, place) == y))


def pairs_at(k: Term) -> tuple[Any, ...]:
    """Their number, first states, own units, and the units along which they move on."""
    return count, mapping(c, sequence(b, r, 2 * c, k)), mapping(c, 0), mapping(c, switched(b, r, c, k))


@lemma(
    forall(
        b,
        r,
        i,
        k,
        (i // 2 >= 0)
        & (i // 2 < count)
        & in_pair(sequence(b, r, i, k), sequence(b, r, 2 * (i // 2), k), term(0)),
    )
)
def in_own_pair(p: Proof) -> None:
    p.by(pair_of_sequence(b, i), paired_sequences(b, r, i // 2, k))


@lemma(
    forall(
        b, r, c, k, (2 * c + 1 < 2**b) & (sequence(b, r, 2 * c, k) >= 0) & (sequence(b, r, 2 * c, k) < 2**n)
    )
)
def pair_in_cube(p: Proof) -> None:
    p.by(doubled_power(b - 1), sequence_in_cube(b, r, 2 * c, k))


@lemma(forall(b, r, implies(room, reaches(RBM(n, n), 2**n, so_far(0)))))
def first_states(p: Proof) -> None:
    """The sequences start at 2^(b−1) pairs, which the top RBM reaches by Theorem 1."""
    paired = p.apply(theorem_1(n, *pairs_at(term(0))[:3]), pair_in_cube(b, r, k=0)).formula.args[2]
    p.apply(larger_rbm(n, count - 1, n, paired))
    with p.proving(forall(x, implies(so_far(0)(x), paired(x)))) as q:
        own, _ = q.obtain(so_far(0)(x))
        q.take(own // 2)
        q.by(in_own_pair(b, r, own, 0))
    p.apply(smaller_support(RBM(n, n), 2**n, paired, so_far(0)))


@lemma(
    forall(b, r, step, implies(room, reaches(FF(n, n, simplex(2**n, so_far(step))), 2**n, so_far(step + 1))))
)
def next_states(p: Proof) -> None:
    """At each place the sequences form disjoint pairs with different directions, as Proposition 10 asks."""
    e, first = whole("c′", below=count), pairs_at(step)[1]
    p.use(pair_in_cube(b, r, k=step), switched_range(b, r, k=step))
    with p.proving(
        forall(
            c,
            e,
            implies(
                in_pair(first(c), first(e), term(0)) | in_pair(flip(first(c), 0), first(e), term(0)), c == e
            ),
        )
    ) as q:
        apart = (
            sequences_are_disjoint(b, r, 2 * c + own, step, 2 * e + other, step)
            for own in (0, 1)
            for other in (0, 1)
        )
        q.by(
            *apart,
            *(fact(b, r, pair, step) for fact in (paired_sequences, pair_in_cube) for pair in (c, e)),
            only=True,
        )
    known = p.apply(proposition_10(n, *pairs_at(step), so_far(step)), switched_differ(b, r, k=step))
    augmented = known.formula.args[2]
    with p.proving(forall(x, implies(so_far(step + 1)(x), ~so_far(step)(x), augmented(x).args[1]))) as q:
        own, place = q.obtain(so_far(step + 1)(x))
        q.have(place == step + 1)
        q.take(own // 2, sequence(b, r, own, step))
        q.by(in_own_pair(b, r, own, step), sequence_step(b, r, own, step), sequence_in_cube(b, r, own, step))
    p.apply(smaller_support(*known.formula.args, so_far(step + 1)))


@lemma(forall(b, r, stack, k, implies(room, is_stack(n, stack), reaches(stack(k + 1), 2**n, so_far(k)))))
def growing_sets(p: Proof) -> None:
    """So k + 1 hidden layers reach the states at places 0 to k."""
    earlier, goal = p.induct(k), p.goal
    with p.proving(implies(k == 0, goal)) as q:
        q.apply(first_states(b, r))
        q.apply(top_of_stack(n, stack, so_far(0)))
    with p.proving(implies(k >= 1, goal)) as q:
        q.apply(earlier())
        q.apply(next_states(b, r, k - 1))
        q.apply(stacking_rule(n, stack, k, so_far(k - 1), so_far(k)))


@lemma(forall(b, r, stack, L, implies(room, is_stack(n, stack), L >= 2**r, is_universal(stack(L), 2**n))))
def gray_depth_is_enough(p: Proof) -> None:
    """After 2^r layers that is every state, and layers that copy fill any greater depth."""
    p.apply(growing_sets(b, r, stack, 2**r - 1))
    p.apply(spare_layers(n, stack, 2**r, L, so_far(2**r - 1)))
    p.apply(whole_support(stack(L), 2**n, so_far(2**r - 1)), sequences_cover(b, r))
