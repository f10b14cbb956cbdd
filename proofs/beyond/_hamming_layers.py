"""The three phases of the `hamming` schedule.

A state has a word of m = 2^k − 1 units and a tail of r = n − m. It is a centre if its word is a codeword.
"""

from typing import Any

from symdbm.lemmas.affine import in_pair, in_star
from symdbm.lemmas.bits import (
    doubled_power,
    flipped_bits,
    flipped_state,
    flipped_twice,
    high_bits,
    power_above_exponent,
    power_rises,
)
from symdbm.lemmas.closure import smaller_support, whole_support
from symdbm.lemmas.gray_code import gray, rotated, sequence, sequence_bits, sequence_in_cube, sequences_cover
from symdbm.lemmas.hamming_code import (
    code_is_perfect,
    codeword,
    codeword_is_numbered,
    codeword_number,
    decoded,
    decoded_is_codeword,
    flip_from_codeword,
    flip_to_codeword,
    is_codeword,
    numbered_codeword,
    same_syndrome,
    syndrome,
    syndrome_range,
)
from symdbm.lemmas.moves import can_share, is_move, layer_rule
from symdbm.lemmas.partitions import is_below
from symdbm.lemmas.stacks import copying_unit, deeper_universal, is_stack, stacking_rule
from symdbm.logic import WHOLE, Term, exists, forall, function, if_else, implies, mapping, minimum, whole
from symdbm.logic.machines import FF, MODEL, SET, VECTOR, flip, is_universal, reaches, simplex
from symdbm.proofs._gray_layers import growing_sets
from symdbm.proofs.beyond._tails import (
    by_bits,
    first_place,
    flips_commute,
    has_place,
    is_at,
    next_unit,
    next_unit_range,
    next_units_differ,
    place_before,
    same_place,
    tail_of_one_unit,
    u,
    word,
    word_bits,
    word_is_kept,
    word_range,
)
from symdbm.proofs.beyond.star_unit import star_move
from symdbm.proofs.montufar.m_proposition_10 import proposition_10
from symdbm.steps import Proof, lemma

k, L, (y, c, t) = whole("k", 2), whole("L", 1), map(whole, "yct")
m = 2**k - 1
n, width = whole("n", m + 1), whole("w", m)
r = n - m
x, a, b, h = (whole(name, below=2**n) for name in "xabh")
j, l, place, step = (
    whole("j", below=m),
    whole("l", below=n),
    whole("t", below=2**r),
    whole("t", below=2**r - 1),
)
C, D, chance = function("C", SET), function("D", SET), function("r", VECTOR)
move, stack = function("move", WHOLE, WHOLE), function("M", WHOLE, MODEL)


def has(depth: Any, S: Any) -> Term:
    return reaches(stack(depth), 2**n, S)


def layer(S: Any, T: Any) -> Term:
    return reaches(FF(n, n, simplex(2**n, S)), 2**n, T)


def number(width: Term, y: Term) -> Term:
    """Where the lowest `width` units of the centre y stand among the centres of that width."""
    return codeword_number(k, word(width, y))


def arms(centres: Term) -> Term:
    """The states next to these centres."""
    return mapping(y, ~is_codeword(k, y) & centres(decoded(k, y)))


@lemma(forall(k, y, t, implies(t >= m, syndrome(k, flip(y, t)) == syndrome(k, y))))
def syndrome_is_kept(p: Proof) -> None:
    p.apply(same_syndrome(k, flip(y, t), y), flipped_bits(y, t), flipped_bits(y, t, 0))


@lemma(
    forall(
        k,
        width,
        y,
        implies(
            is_codeword(k, y),
            is_below(number(width, y), 2 ** (width - k))
            & (codeword(width, k, number(width, y)) == word(width, y)),
        ),
    )
)
def centre_is_numbered(p: Proof) -> None:
    p.use(word_range(width, y))
    p.apply(same_syndrome(k, word(width, y), y), word_bits(width, y))
    p.by(codeword_is_numbered(k, width, word(width, y)), is_codeword)


# Phase 1: the words, with the tail 0.


@lemma(forall(k, n, stack, implies(is_stack(n, stack), has(2 ** (m - 1), lambda y: y < 2**m))))
def words_are_reached(p: Proof) -> None:
    """One pair of Gray sequences passes through every word, with the tail 0, in 2^(m−1) layers."""
    p.use(power_above_exponent(k), power_rises(m - 1, n - 1))
    passed = p.apply(growing_sets(1, n - 1, stack, 2 ** (m - 1) - 1)).formula.args[2]
    with p.proving(forall(x, implies(x < 2**m, passed(x)))) as q:
        own, row = q.obtain(sequences_cover(1, m - 1, x))
        q.use(sequence_in_cube(1, n - 1, own, row))
        with q.proving(sequence(1, n - 1, own, row) == x) as same:
            both = (sequence_bits(1, tail, own, row, u) for tail in (m - 1, n - 1))
            high = (high_bits(m - 1, row, unit) for unit in (u - 1, u))
            by_bits(same, n, *both, *high, rotated, gray)
        q.take(own, row)
    p.apply(smaller_support(stack(2 ** (m - 1)), 2**n, passed, lambda y: y < 2**m))


# Phase 2: the states that are no centres.

ONE_EACH = forall(
    a,
    b,
    implies(
        is_codeword(k, a), is_codeword(k, b), move(a) >= 0, move(a) == move(b), (a == b) & (move(a) >= m)
    ),
)
"""Each centre that moves does so along a unit of the tail, which it has to itself."""


@lemma(
    forall(k, n, C, move, l, implies(ONE_EACH, can_share(n, arms(C), lambda h: move(decoded(k, h)) == l, l)))
)
def one_star_each(p: Proof) -> None:
    """No centre has mass, so every star is hollow."""
    alone, serves = p.last, exists(a, is_codeword(k, a) & (move(a) == l))
    p.unfold(chance)
    goal = p.goal
    with p.proving(implies(serves, goal)) as q:
        centre = q.obtain(serves)
        q.have(l >= m, alone(centre, centre))
        with q.proving(forall(h, in_star(m, h, centre) == (move(decoded(k, h)) == l))) as each:
            each.use(decoded_is_codeword(k, n, h), code_is_perfect(k, n, centre, h))
            each.by(alone(centre, decoded(k, h)))
        q.take(q.apply(star_move(n, centre, l, lambda j: j < m, chance)).formula.args[2])
    with p.proving(implies(~serves, goal)) as q:
        q.take(q.apply(copying_unit(n, l)).formula.args[2])
        q.by(decoded_is_codeword(k, n))


@lemma(
    forall(
        k,
        n,
        x,
        l,
        implies(
            l >= m,
            ~is_codeword(k, x),
            ~is_codeword(k, flip(x, l)) & (decoded(k, flip(x, l)) == flip(decoded(k, x), l)),
        ),
    )
)
def arms_follow_centre(p: Proof) -> None:
    p.use(syndrome_is_kept(k, x, l), syndrome_range(k, x), flips_commute(m, n, x, l, syndrome(k, x) - 1))
    p.by(decoded, is_codeword)


SOURCED = forall(
    x, implies(is_codeword(k, x), D(x), ~C(x), exists(a, C(a) & is_move(n, move, a, x) & (move(a) >= m)))
)


@lemma(forall(k, n, C, D, move, implies(ONE_EACH, SOURCED, layer(arms(C), arms(D)))))
def star_layer(p: Proof) -> None:
    """Where single centres could move from C to D in one layer, stars move all their arms."""
    sourced, moving = p.last, mapping(y, move(decoded(k, y)))
    with p.proving(
        forall(x, implies(arms(D)(x), ~arms(C)(x), exists(h, arms(C)(h) & is_move(n, moving, h, x))))
    ) as q:
        q.apply(decoded_is_codeword(k, n, x))
        centre = q.obtain(sourced(decoded(k, x)))
        unit = move(centre)
        q.apply(arms_follow_centre(k, n, x, unit))
        q.take(flip(x, unit))
        q.by(flipped_state(n, x, unit), flipped_twice(x, unit), flipped_twice(centre, unit))
    p.apply(layer_rule(n, arms(C), arms(D), moving), one_star_each(k, n, C, move))


def copied(first: Any) -> Term:
    """The centres with the tail 0, and those whose codeword comes before this one."""
    return mapping(y, (y < 2**m) | (number(m, y) < first))


def _stands(place: Any, y: Term) -> Term:
    """Of the r codewords from the c-th on, each follows a rotation of its own."""
    turn = number(m, y) - c
    return is_below(turn, r) & is_at(m, n, turn, place, y)


def walked(place: Any) -> Term:
    """With the centres that this group has passed, up to this place."""
    before = whole("s", below=place + 1)
    return mapping(y, copied(c)(y) | exists(before, _stands(before, y)))


@lemma(forall(k, n, c, step, layer(arms(walked(step)), arms(walked(step + 1)))))
def next_tails(p: Proof) -> None:
    """r stars take a step at once, since their rotations switch different units."""
    turn = mapping(y, number(m, y) - c)
    unit = mapping(y, next_unit(m, n, turn(y), step))
    moving = mapping(y, if_else(_stands(step, y), unit(y), -1))
    with p.proving(mapping(move, ONE_EACH)(moving)) as q:
        q.use(centre_is_numbered(k, m, a), centre_is_numbered(k, m, b), next_unit_range(m, n, turn(a), step))
        q.by(next_units_differ(m, n, turn(a), turn(b), step), same_place(m, n, turn(a), step, a, b))
    with p.proving(mapping(C, D, move, SOURCED)(walked(step), walked(step + 1), moving)) as q:
        source = flip(x, unit(x))
        q.have(_stands(step + 1, x))
        q.apply(next_unit_range(m, n, turn(x), step))
        q.apply(word_is_kept(m, x, unit(x)))
        q.have(_stands(step, source), place_before(m, n, turn(x), step, x))
        q.take(source)
        q.by(flipped_state(n, x, unit(x)), flipped_twice(x, unit(x)))
    p.apply(star_layer(k, n, walked(step), walked(step + 1), moving))


@lemma(
    forall(
        k,
        n,
        stack,
        L,
        c,
        place,
        implies(is_stack(n, stack), has(L, arms(copied(c))), has(L + place, arms(walked(place)))),
    )
)
def walking_stars(p: Proof) -> None:
    earlier, goal = p.induct(place), p.goal
    with p.proving(implies(place == 0, goal)) as q:
        with q.proving(forall(x, implies(arms(walked(0))(x), arms(copied(c))(x)))) as each:
            centre = decoded(k, x)
            each.by(decoded_is_codeword(k, n, x), first_place(m, n, number(m, centre) - c, centre))
        q.apply(smaller_support(stack(L), 2**n, arms(copied(c)), arms(walked(0))))
    with p.proving(implies(place >= 1, goal)) as q:
        q.apply(earlier())
        q.apply(next_tails(k, n, c, place - 1))
        q.apply(stacking_rule(n, stack, L + (place - 1), arms(walked(place - 1)), arms(walked(place))))


@lemma(
    forall(
        k,
        n,
        stack,
        L,
        c,
        implies(is_stack(n, stack), has(L, arms(copied(c))), has(L + (2**r - 1), arms(copied(c + r)))),
    )
)
def next_group(p: Proof) -> None:
    """So 2^r − 1 layers give every tail to the neighbours of r codewords."""
    known = p.apply(walking_stars(k, n, stack, L, c, 2**r - 1))
    with p.proving(forall(x, implies(copied(c + r)(x), ~copied(c)(x), walked(2**r - 1)(x).args[-1]))) as q:
        q.take(q.obtain(has_place(m, n, number(m, x) - c, x)))
    p.apply(smaller_support(*known.formula.args, arms(copied(c + r))), decoded_is_codeword(k, n))


def _after(groups: Term) -> Term:
    """The depth after phase 1 and so many groups."""
    return 2 ** (m - 1) + groups * (2**r - 1)


@lemma(forall(k, n, stack, t, implies(is_stack(n, stack), has(_after(t), arms(copied(t * r))))))
def group_by_group(p: Proof) -> None:
    earlier, goal = p.induct(t), p.goal
    with p.proving(implies(t == 0, goal)) as q:
        words = q.apply(words_are_reached(k, n, stack))
        with q.proving(forall(x, implies(arms(copied(0))(x), x < 2**m))) as each:
            centre, unit = decoded(k, x), syndrome(k, x) - 1
            each.use(decoded_is_codeword(k, n, x), centre_is_numbered(k, m, centre), syndrome_range(k, x))
            each.by(flipped_state(m, centre, unit), flipped_twice(x, unit), decoded, is_codeword)
        q.apply(smaller_support(*words.formula.args, arms(copied(0))))
    with p.proving(implies(t >= 1, goal)) as q:
        q.have(_after(t - 1) >= 1, power_above_exponent(k), only=True)
        q.apply(earlier())
        q.apply(next_group(k, n, stack, _after(t - 1), (t - 1) * r))


# Phase 3: the centres.

PAIRS = 2 ** (n - 1 - k)
"""The centres form so many pairs along the last unit."""


def filled(first: Any) -> Term:
    """All states but the centres from this pair on."""
    return mapping(y, ~is_codeword(k, y) | (number(n - 1, y) < first))


@lemma(forall(k, n, c, layer(filled(c), filled(c + m))))
def next_centres(p: Proof) -> None:
    """Unit j of the word fills a pair of centres from the pair next to it. Those sources have the syndrome
    j + 1, so the m pairs are disjoint."""
    numbers = mapping(j, minimum(c + j, PAIRS - 1))
    centre = mapping(j, codeword(n - 1, k, numbers(j)))
    source = mapping(j, flip(centre(j), j))
    p.use(power_above_exponent(k), doubled_power(n - 1))
    with p.proving(
        forall(
            j,
            is_below(source(j), 2**n)
            & (syndrome(k, source(j)) == j + 1)
            & (syndrome(k, flip(source(j), n - 1)) == j + 1),
        )
    ) as q:
        q.apply(numbered_codeword(k, n - 1, numbers(j)))
        q.by(
            flipped_state(n, centre(j), j),
            flip_from_codeword(k, centre(j), j),
            syndrome_is_kept(k, source(j), n - 1),
        )
    known = p.apply(proposition_10(n, m, source, lambda j: n - 1, lambda j: j, filled(c)))
    with p.proving(
        forall(x, implies(filled(c + m)(x), ~filled(c)(x), known.formula.args[2](x).args[-1]))
    ) as q:
        own = number(n - 1, x) - c
        q.apply(centre_is_numbered(k, n - 1, x))
        q.have(in_pair(x, centre(own), n - 1), tail_of_one_unit(n - 1, n, x))
        q.use(flips_commute(m, n, centre(own), own, n - 1), word_range(n - 1, x))
        q.take(own, flip(x, own))
        q.by(flipped_state(n, x, own), flipped_twice(x, own), flip_to_codeword(k, x, own), is_codeword)
    p.apply(smaller_support(*known.formula.args, filled(c + m)))


@lemma(forall(k, n, stack, L, t, implies(is_stack(n, stack), has(L, filled(0)), has(L + t, filled(t * m)))))
def round_by_round(p: Proof) -> None:
    p.induct(t)
    before = (t - 1) * m
    p.by(next_centres(k, n, before), stacking_rule(n, stack, L + (t - 1), filled(before), filled(before + m)))


groups, rounds = whole("g"), whole("f")


@lemma(
    forall(
        k,
        n,
        stack,
        groups,
        rounds,
        L,
        implies(
            is_stack(n, stack),
            groups * r >= 2 ** (m - k),
            rounds * m >= PAIRS,
            L >= _after(groups) + rounds,
            is_universal(stack(L), 2**n),
        ),
    )
)
def three_phases(p: Proof) -> None:
    """Enough groups reach every state but the centres, enough rounds fill those, and spare layers copy."""
    p.have(_after(groups) >= 1, power_above_exponent(k), only=True)
    others = p.apply(group_by_group(k, n, stack, groups))
    with p.proving(forall(x, implies(filled(0)(x), arms(copied(groups * r))(x)))) as q:
        q.use(decoded_is_codeword(k, n, x))
        q.by(centre_is_numbered(k, m, decoded(k, x)), centre_is_numbered(k, n - 1, x))
    p.apply(smaller_support(*others.formula.args, filled(0)))
    everything = p.apply(round_by_round(k, n, stack, _after(groups), rounds))
    p.apply(whole_support(*everything.formula.args), centre_is_numbered(k, n - 1))
    p.apply(deeper_universal(n, stack, _after(groups) + rounds, L))
