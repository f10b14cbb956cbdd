"""A layer in which each state may pass part of its mass along one unit, and what that layer reaches."""

from symdbm.lemmas.affine import terms
from symdbm.lemmas.bits import flipped_state
from symdbm.lemmas.closure import member_in_closure, same_point
from symdbm.lemmas.finite_sums import equal_sums, scaled_sum, single_term, swapped_sums, two_terms
from symdbm.lemmas.mixtures import is_conditional
from symdbm.lemmas.sharing import (
    Unit,
    certain_units,
    flipping,
    independent,
    is_chance,
    layer_of_limits,
    one_unit_in_doubt,
)
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import (
    WHOLE,
    Term,
    choose,
    define,
    exists,
    forall,
    function,
    if_else,
    implies,
    indicator,
    mapping,
    real,
    total,
    whole,
)
from symdbm.logic.machines import (
    FF,
    MODEL,
    SET,
    VECTOR,
    flip,
    in_closure,
    is_distribution,
    is_supported,
    passed,
    reaches,
    simplex,
)

n, y, z = map(whole, "nyz")
x, h, l = whole("x", below=2**n), whole("h", below=2**n), whole("l", below=n)
g, r, s = (function(name, VECTOR) for name in "grs")
S, T, M, move = function("S", SET), function("T", SET), function("M", MODEL), function("move", WHOLE, WHOLE)

can_share = define(
    "can_share",
    (n, S, T, l),
    forall(
        r,
        implies(
            forall(h, is_chance(r(h))),
            exists(
                g,
                in_closure(Unit(n), 2**n, g)
                & forall(h, implies(S(h), g(h) == flipping(l, h, if_else(T(h), r(h), 0)))),
            ),
        ),
    ),
)
"""Among the states of S, unit l can flip with any chances at those of T, and copy at the others."""


def moves(h: Term) -> Term:
    """move(h) is the unit that may flip at h. Where it is no unit, all copy."""
    return (move(h) >= 0) & (move(h) < n)


moved = define(
    "moved",
    (n, move, r, y, z),
    if_else(moves(z), if_else(y == z, 1 - r(z), if_else(y == flip(z, move(z)), r(z), 0)), indicator(y == z)),
)
"""The chance of y given z, if z passes on the share r(z)."""
POSSIBLE = forall(l, can_share(n, S, lambda h: move(h) == l, l))


@lemma(
    forall(
        n,
        S,
        move,
        r,
        M,
        s,
        implies(
            POSSIBLE,
            forall(h, is_chance(r(h))),
            in_closure(M, 2**n, s),
            is_supported(2**n, S, s),
            in_closure(FF(n, n, M), 2**n, passed(2**n, moved(n, move, r), s)),
        ),
    )
)
def sharing_layer(p: Proof) -> None:
    """The units' sharing steps can be laid over each other."""
    own = exists(
        g,
        in_closure(Unit(n), 2**n, g)
        & forall(h, implies(S(h), g(h) == flipping(l, h, if_else(move(h) == l, r(h), 0)))),
    )
    with p.proving(forall(l, own)) as q:
        q.apply(q.unfolded(can_share(n, S, lambda h: move(h) == l, l))(r))
    G = p.obtain_function(p.last)
    chances, kernel = p.last, independent(n, G)
    known = p.apply(layer_of_limits(n, n, M, s, G))
    with p.proving(forall(x, passed(2**n, moved(n, move, r), s, x) == passed(2**n, kernel, s, x))) as q:
        with q.proving(forall(h, implies(S(h), kernel(x, h) == moved(n, move, r, x, h)))) as each:
            each.have(forall(l, G(l, h) == flipping(l, h, if_else(move(h) == l, r(h), 0))), chances)
            each.by(
                each.last,
                one_unit_in_doubt(n, G, x, h, move(h), r(h)),
                certain_units(n, G, x, h, h),
                moved,
                only=True,
            )
        q.apply(equal_sums(2**n, *map(terms, q.goal.args)), is_supported)
        q.by(passed)
    p.apply(same_point(FF(n, n, M), 2**n, known.formula.args[2], p.goal.args[2]))


source = function("source", WHOLE, WHOLE)
target = function("p", VECTOR)


def is_move(n: Term, move: Term, h: Term, x: Term) -> Term:
    return (move(h) >= 0) & (move(h) < n) & (x == flip(h, move(h)))


def is_source(h: Term, x: Term) -> Term:
    return S(h) & is_move(n, move, h, x)


def is_state(h: Term) -> Term:
    return (h >= 0) & (h < 2**n)


def _passes(h: Term) -> Term:
    """What h must hold for a new state of which it is the one source."""
    new = flip(h, move(h))
    return if_else(S(h) & moves(h) & ~S(new) & (source(new) == h), target(new), 0)


def _holds(h: Term) -> Term:
    return if_else(S(h), target(h) + _passes(h), 0)


def _share(h: Term) -> Term:
    return if_else(_holds(h) > 0, _passes(h) / _holds(h), 0)


SOURCED = forall(
    x, (target(x) >= 0) & implies(~S(x), target(x) != 0, is_state(source(x)) & is_source(source(x), x))
)
a, b = real("a"), real("b")


@lemma(
    forall(
        a,
        b,
        implies(
            a >= 0,
            b >= 0,
            is_chance(if_else(a + b > 0, b / (a + b), 0))
            & (if_else(a + b > 0, b / (a + b), 0) * (a + b) == b),
        ),
    )
)
def share_of_sum(p: Proof) -> None:
    p.by()


@lemma(
    forall(
        n,
        S,
        move,
        source,
        target,
        h,
        implies(SOURCED, (_passes(h) >= 0) & is_chance(_share(h)) & (_share(h) * _holds(h) == _passes(h))),
    )
)
def shares_are_chances(p: Proof) -> None:
    p.have(_passes(h) >= 0, flipped_state(n, h, move(h)))
    p.by(p.last, p.have(target(h) >= 0), share_of_sum(target(h), _passes(h)), only=True)


@lemma(
    forall(
        n,
        S,
        move,
        source,
        target,
        x,
        implies(SOURCED, passed(2**n, moved(n, move, _share), _holds, x) == target(x)),
    )
)
def shares_arrive(p: Proof) -> None:
    """A source that holds p + p′ keeps p and passes on p′."""
    arriving = terms(p.goal.args[0])
    with p.proving(
        forall(
            h,
            arriving(h)
            == if_else(x == h, _holds(h) - _passes(h), if_else(x == flip(h, move(h)), _passes(h), 0)),
        )
    ) as q:
        q.by(q.apply(shares_are_chances(n, S, move, source, target, h)), moved, only=True)
    each = p.last
    with p.proving(implies(S(x) | (target(x) == 0), p.goal)) as q:
        q.have(forall(h, implies(h != x, arriving(h) == 0)), each, only=True)
        q.by(q.apply(single_term(2**n, arriving, x)), each(x), passed, only=True)
    with p.proving(implies(~S(x), target(x) != 0, p.goal)) as q:
        found = q.have(is_state(source(x)) & is_source(source(x), x))
        q.have(forall(h, implies(h != source(x), arriving(h) == 0)), each, only=True)
        q.by(q.apply(single_term(2**n, arriving, source(x))), found, each(source(x)), passed, only=True)


@lemma(forall(n, move, r, implies(forall(h, is_chance(r(h))), is_conditional(2**n, 2**n, moved(n, move, r)))))
def moved_is_conditional(p: Proof) -> None:
    p.unfold(h)
    p.unfold()
    chances = mapping(x, moved(n, move, r, x, h))
    p.by(
        flipped_state(n, h, move(h)),
        two_terms(2**n, chances, h, flip(h, move(h))),
        single_term(2**n, chances, h),
        moved,
    )


@lemma(
    forall(
        n,
        move,
        r,
        s,
        implies(
            forall(h, is_chance(r(h))), total(2**n, passed(2**n, moved(n, move, r), s)) == total(2**n, s)
        ),
    )
)
def mass_is_kept(p: Proof) -> None:
    flow = mapping(x, h, moved(n, move, r, x, h) * s(h))
    columns = p.unfolded(moved_is_conditional(n, move, r))
    with p.proving(forall(h, total(2**n, lambda x: flow(x, h)) == s(h))) as q:
        q.apply(scaled_sum(2**n, s(h), lambda x: moved(n, move, r, x, h), lambda x: flow(x, h)))
        q.by(columns(h), is_distribution)
    p.apply(equal_sums(2**n, lambda h: total(2**n, lambda x: flow(x, h)), s))
    p.apply(equal_sums(2**n, p.goal.args[0].args[1], lambda x: total(2**n, flow(x))), passed)
    p.by(swapped_sums(2**n, 2**n, flow))


@lemma(
    forall(
        n,
        S,
        T,
        move,
        implies(
            POSSIBLE,
            forall(x, implies(T(x), ~S(x), exists(h, is_source(h, x)))),
            reaches(FF(n, n, simplex(2**n, S)), 2**n, T),
        ),
    )
)
def layer_rule(p: Proof) -> None:
    """From all distributions on S, a layer approximates all those on S and the states that its moves give."""
    p.unfold(target)
    chosen = mapping(x, choose(h, is_source(h, x)))
    with p.proving(forall(x, implies(T(x), ~S(x), is_state(chosen(x)) & is_source(chosen(x), x)))) as q:
        q.obtain(exists(h, is_source(h, x)))
    values = n, S, move, chosen, target
    holds, share = (mapping(source, y, own(y))(chosen) for own in (_holds, _share))
    p.have(mapping(source, SOURCED)(chosen), is_distribution, is_supported)
    with p.proving(forall(h, is_chance(share(h)) & (holds(h) >= 0))) as q:
        q.apply(shares_are_chances(*values, h))
    result = passed(2**n, moved(n, move, share), holds)
    with p.proving(forall(x, target(x) == result(x))) as q:
        q.apply(shares_arrive(*values, x))
    p.apply(equal_sums(2**n, target, result))
    p.have(is_supported(2**n, S, holds), is_supported, only=True)
    p.apply(mass_is_kept(n, move, share, holds))
    p.have(simplex(2**n, S, holds), simplex, is_distribution)
    p.apply(member_in_closure(simplex(2**n, S), 2**n, holds))
    p.apply(sharing_layer(n, S, move, share, simplex(2**n, S), holds))
    p.apply(same_point(FF(n, n, simplex(2**n, S)), 2**n, result, target))
