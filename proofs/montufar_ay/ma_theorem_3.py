"""Theorem 3 of Montúfar and Ay (2011)."""

from typing import Any

from symdbm import Cube
from symdbm.constructions.codes import prefix_length
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.lemmas.bits import added_exponents, doubled_power
from symdbm.lemmas.closure import same_point
from symdbm.lemmas.gray_code import (
    pair_of_sequence,
    sequence,
    sequence_step,
    sequences_are_disjoint,
    sequences_cover,
    sequences_partition,
    switched,
    switched_differ,
    switched_range,
)
from symdbm.lemmas.moves import can_share, moved, moved_is_conditional, sharing_layer
from symdbm.lemmas.sharing import is_chance
from symdbm.lemmas.stacks import dbns_are_a_stack, deeper_dbn, deeper_universal, narrow, top_of_stack
from symdbm.logic import Term, choose, exists, forall, function, if_else, implies, mapping, whole
from symdbm.logic.machines import DBN, VECTOR, in_closure, is_distribution, is_supported, is_universal
from symdbm.logic.terms import split
from symdbm.proofs._gray_layers import (
    b,
    first_states,
    i,
    in_own_pair,
    k,
    n,
    pair_in_cube,
    pairs_at,
    r,
    room,
    so_far,
    step,
    x,
)
from symdbm.proofs._parts import ramp, universal
from symdbm.proofs.montufar.m_proposition_10 import one_unit_each
from symdbm.proofs.montufar_ay.ma_lemma_5 import (
    held,
    held_at_last,
    held_is_distribution,
    held_values,
    sharing_step,
    tail,
    tail_splits,
)
from symdbm.steps import (
    Proof,
    Steps,
    cases,
    each_layer,
    earlier,
    family,
    gathered,
    illustration,
    lemma,
    stages,
    statement,
)

target, h, l, y = function("p", VECTOR), whole("h", below=2**n), whole("l", below=n), whole("h")
S, everything = sequence(b, r), mapping(y, True)
SEQUENCES = 2**n, 2**b, 2**r, S, target
SETTING = room & is_distribution(2**n, target)
layer, ahead = held(*SEQUENCES[1:]), tail(*SEQUENCES[2:])


def dbn(depth: Any) -> Term:
    return DBN(narrow(n), depth)


def at_place(h: Term) -> Term:
    return exists(i, S(i, step) == h)


own = mapping(y, choose(i, S(i, step) == y))
move = mapping(y, if_else(at_place(y), switched(b, r, own(y) // 2, step), -1))
share = mapping(
    y, if_else(at_place(y) & (ahead(own(y), step) > 0), ahead(own(y), step + 1) / ahead(own(y), step), 0)
)


@lemma(forall(b, r, target, implies(SETTING, in_closure(dbn(1), 2**n, layer(0)))))
def top_rbm(p: Proof) -> None:
    """Property 1 of Lemma 5: the top RBM gives each sequence's first state the whole sequence's mass."""
    p.apply(sequences_partition(b, r))
    p.apply(first_states(b, r))
    p.apply(dbns_are_a_stack(n))
    reached = p.apply(top_of_stack(n, DBN(narrow(n)), so_far(0)))
    p.apply(held_is_distribution(*SEQUENCES, 0))
    with p.proving(is_supported(2**n, so_far(0), layer(0))) as q:
        q.unfold(x)
        q.by(held_values(*SEQUENCES, 0, *q.obtain(sequences_cover(b, r, x))))
    p.apply(p.unfolded(reached)(layer(0)))


@lemma(forall(b, r, step, i, implies(room, at_place(S(i, step)) & (own(S(i, step)) == i))))
def own_sequence(p: Proof) -> None:
    other = whole("j", below=2**b)
    found = p.obtain(exists(other, S(other, step) == S(i, step)))
    p.by(sequences_are_disjoint(b, r, i, step, found, step))


@lemma(forall(b, r, step, implies(room, forall(l, can_share(n, everything, lambda h: move(h) == l, l)))))
def units_suffice(p: Proof) -> None:
    """By Lemma 4, the sequences that switch one unit stand at a pair, as the sharing theorem asks."""
    p.use(pair_in_cube(b, r, k=step), switched_range(b, r, k=step))
    rule = one_unit_each(n, *pairs_at(step), everything, move)
    with p.proving(split("and", rule.formula.args[1].args[0])[-1]) as q:
        found = q.obtain(at_place(q.fixed[0]))
        q.take(found // 2)
        q.by(in_own_pair(b, r, found, step), switched_range(b, r, found // 2, step))
    p.apply(rule, switched_differ(b, r, k=step))


@lemma(
    forall(
        b,
        r,
        step,
        target,
        implies(
            SETTING,
            in_closure(dbn(step + 1), 2**n, layer(step)),
            in_closure(dbn(step + 2), 2**n, layer(step + 1)),
        ),
    )
)
def next_layer(p: Proof) -> None:
    """Properties 2 and 3: a further layer passes on the share that lies ahead, and copies all else."""
    K = moved(n, move, share)
    p.apply(sequences_partition(b, r))
    with p.proving(forall(h, is_chance(share(h)))) as q, q.proving(implies(at_place(h), q.goal)) as case:
        case.by(case.apply(tail_splits(*SEQUENCES, case.obtain(at_place(h)), step)), only=True)
    p.apply(moved_is_conditional(n, move, share))
    rule = sharing_step(*SEQUENCES, step, K)
    *_, property_2, property_3 = split("and", rule.formula.args[1].args[0])
    with p.proving(property_2) as q:
        (j,) = q.fixed
        here, there, unit = S(j, step), S(j, step + 1), switched(b, r, j // 2, step)
        q.apply(own_sequence(b, r, step, j))
        q.apply(sequence_step(b, r, j, step))
        q.apply(switched_range(b, r, j // 2, step), pair_of_sequence(b, j))
        q.have(there != here, sequences_are_disjoint(b, r, j, step, j, step + 1))
        chance = ahead(j, step + 1) / ahead(j, step)
        q.have((move(here) == unit) & (share(here) == chance))
        values = q.have((K(there, here) == chance) & (K(here, here) == 1 - chance), moved)
        q.by(values, q.apply(tail_splits(*SEQUENCES, j, step)), only=True)
    p.have(property_3, moved)
    p.apply(rule)
    p.apply(units_suffice(b, r, step))
    p.have(is_supported(2**n, everything, layer(step)), is_supported, only=True)
    known = p.apply(sharing_layer(n, everything, move, share, dbn(step + 1), layer(step)))
    p.apply(same_point(*known.formula.args, layer(step + 1)))
    p.apply(deeper_dbn(n, step + 1, layer(step + 1)))


@lemma(forall(b, r, k, target, implies(SETTING, in_closure(dbn(k + 1), 2**n, layer(k)))))
def every_layer(p: Proof) -> None:
    """So a DBN approximates each layer's distribution in Lemma 5."""
    p.induct(k)
    p.by(top_rbm(b, r, target), next_layer(b, r, k - 1, target))


width, depth = 2 ** (b - 1) + b, whole("L", 1)


@lemma(
    forall(
        b,
        depth,
        implies(depth >= 2**width / (2 * (width - b)), is_universal(DBN(narrow(width), depth), 2**width)),
    )
)
def theorem_3(p: Proof) -> None:
    """The last is the target, and there are 2ⁿ/(2(n − b)) = 2^(n−b) of them."""
    rest, models = 2 ** (b - 1), DBN(narrow(width))
    with p.proving(is_universal(models(2**rest), 2**width)) as q:
        q.unfold(target)
        known = q.apply(every_layer(b, rest, 2**rest - 1, target))
        q.apply(sequences_partition(b, rest))
        q.apply(
            same_point(*known.formula.args, target),
            held_at_last(2 ** (b + rest), 2**b, 2**rest, sequence(b, rest), target),
        )
    product_form = p.have(
        2**width == 2**rest * (2 * rest), added_exponents(rest, b), doubled_power(b - 1), only=True
    )
    p.have(depth >= 2**rest, product_form, only=True)
    p.apply(deeper_universal(width, models, 2**rest, depth), dbns_are_a_stack(width))


@statement(
    "Depth 2ⁿ/(2(n − b)) is universal", claim=theorem_3, source="Montúfar and Ay 2011, Theorem 3", place=7
)
def proof(digits: int = 15, large: bool = False) -> Steps:
    """For n = 2^(b−1) + b, a DBN with 2ⁿ/(2(n − b)) hidden layers of width n, or more, approximates every
    distribution on n units."""
    yield earlier(
        "ma-lemma-4", "2(n − b) sequences partition the cube, and use each unit for one pair at a time"
    )
    yield earlier("ma-theorem-1", "the top RBM gives their first states, n − b pairs, any masses")
    yield earlier("lrb-sharing", "one unit takes a pair of sequences a step on")
    yield earlier("ma-lemma-5", "the shares give the target")
    yield from (top_rbm, units_suffice, next_layer, every_layer, theorem_3)
    yield illustration(
        cases(
            "The kernel accepts that DBN",
            lambda n: universal("dbn", n, "gray", 2**n // (2 * (n - prefix_length(n)))),
            n=[2 ** (b - 1) + b for b in range(1, 5)],
        )
    )
    units = 7 if large else 4
    parts = each_layer(family("dbn", ramp(units), "gray"), gathered(gray_schedule(Cube(units)), ramp(units)))
    yield illustration(stages(f"Layer by layer, at n = {units}", parts, 40, "1e-9", digits))


if __name__ == "__main__":
    proof.main()
