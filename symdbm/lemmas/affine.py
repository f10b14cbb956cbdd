"""Affine functions of a state, which are what one unit's activation can be; and distances in the cube."""

from typing import Any

from symdbm.lemmas.bits import equal_states, flipped_bits, flipped_state
from symdbm.lemmas.finite_sums import (
    added_sums,
    changed_term,
    equal_sums,
    nonnegative_sum,
    single_term,
    zero_sum,
)
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import (
    Term,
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
from symdbm.logic.machines import MATRIX, VECTOR, bit, coupling, dot, flip

n, m, j, y, z = map(whole, "nmjyz")
x, a, i, l = whole("x", below=2**n), whole("a", below=2**n), whole("i", below=n), whole("l", below=n)
f, g, h, u, v, w = (function(name, VECTOR) for name in "fghuvw")
c, d, W = real("c"), real("d"), function("W", MATRIX)

is_affine = define("is_affine", (n, f), exists(w, c, forall(x, f(x) == dot(n, w, x) + c)))
off_pair = define(
    "off_pair", (n, y, j, z), total(n, lambda i: indicator((i != j) & (bit(z, i) != bit(y, i))))
)
"""At how many units other than j two states differ: the distance from the pair of y along j."""


def terms(definition: Term) -> Term:
    """The summand of a call whose definition is a sum."""
    return definition.data.function(*definition.args).args[1]


@lemma(forall(n, u, v, y, implies(forall(i, u(i) == v(i)), dot(n, u, y) == dot(n, v, y))))
def equal_dots(p: Proof) -> None:
    p.apply(equal_sums(n, terms(dot(n, u, y)), terms(dot(n, v, y))))
    p.by(dot)


@lemma(
    forall(
        n,
        c,
        u,
        v,
        w,
        y,
        implies(forall(i, w(i) == c * u(i) + v(i)), dot(n, w, y) == c * dot(n, u, y) + dot(n, v, y)),
    )
)
def linear_dot(p: Proof) -> None:
    p.induct(n)
    p.have(implies(n >= 1, w(n - 1) == c * u(n - 1) + v(n - 1)))
    p.by(dot, total)


@lemma(forall(n, u, y, implies(forall(i, u(i) == 0), dot(n, u, y) == 0)))
def zero_dot(p: Proof) -> None:
    p.apply(zero_sum(n, terms(dot(n, u, y))))
    p.by(dot)


@lemma(forall(n, m, W, y, z, coupling(n, m, W, y, z) == dot(m, lambda j: dot(n, lambda i: W(i, j), y), z)))
def transposed_coupling(p: Proof) -> None:
    """xᵀ·W·h, summed in the other order."""
    p.induct(n)

    def columns(rows: Term) -> Term:
        return mapping(j, dot(rows, lambda i: W(i, j), y))

    with p.proving(implies(n >= 1, p.goal)) as q:
        on = indicator(bit(y, n - 1))
        q.apply(linear_dot(m, on, W(n - 1), columns(n - 1), columns(n), z), dot, total)
        rows = mapping(i, dot(m, W(i), z))
        q.have(dot(n, rows, y) == dot(n - 1, rows, y) + on * rows(n - 1), dot, total)
        q.by(coupling)
    with p.proving(implies(n == 0, p.goal)) as q:
        q.apply(zero_dot(m, columns(n), z), dot, total)
        q.by(coupling, zero_dot(n, lambda i: dot(m, W(i), z), y))


@lemma(
    forall(
        n,
        u,
        v,
        c,
        f,
        implies(forall(x, f(x) == c + total(n, lambda i: if_else(bit(x, i), u(i), v(i)))), is_affine(n, f)),
    )
)
def unit_by_unit(p: Proof) -> None:
    """A sum with one term for each unit is affine."""
    slopes = mapping(i, u(i) - v(i))
    p.take(slopes, c + total(n, v))
    p.introduce()
    p.apply(added_sums(n, terms(dot(n, slopes, x)), v, lambda i: if_else(bit(x, i), u(i), v(i))))
    p.by(dot)


@lemma(forall(n, c, f, implies(forall(x, f(x) == c), is_affine(n, f))))
def constant_is_affine(p: Proof) -> None:
    p.take(lambda i: 0, c)
    p.introduce()
    p.by(zero_dot(n, lambda i: 0, x))


@lemma(forall(n, l, c, d, f, implies(forall(x, f(x) == if_else(bit(x, l), c, d)), is_affine(n, f))))
def one_bit_is_affine(p: Proof) -> None:
    slopes = mapping(i, if_else(i == l, c - d, 0))
    p.take(slopes, d)
    p.introduce()
    p.apply(single_term(n, terms(dot(n, slopes, x)), l))
    p.by(dot)


@lemma(
    forall(
        n,
        c,
        f,
        g,
        h,
        implies(is_affine(n, f), is_affine(n, g), forall(x, h(x) == c * f(x) + g(x)), is_affine(n, h)),
    )
)
def affine_combination(p: Proof) -> None:
    (first, first_bias), (second, second_bias) = p.obtain(is_affine(n, f)), p.obtain(is_affine(n, g))
    slopes = mapping(i, c * first(i) + second(i))
    p.take(slopes, c * first_bias + second_bias)
    p.introduce()
    p.apply(linear_dot(n, c, first, second, slopes, x))


@lemma(forall(n, y, j, is_affine(n, off_pair(n, y, j))))
def off_pair_is_affine(p: Proof) -> None:
    on, off = (mapping(i, indicator((i != j) & differs)) for differs in (~bit(y, i), bit(y, i)))
    with p.proving(
        forall(x, off_pair(n, y, j, x) == total(n, lambda i: if_else(bit(x, i), on(i), off(i))))
    ) as q:
        q.apply(equal_sums(n, terms(off_pair(n, y, j, x)), q.goal.args[1].args[1]))
        q.by(off_pair)
    p.apply(unit_by_unit(n, on, off, 0, off_pair(n, y, j)))


@lemma(forall(n, y, j, z, (off_pair(n, y, j, z) >= 0) & (off_pair(n, y, j, z) <= n)))
def off_pair_range(p: Proof) -> None:
    p.induct(n)
    p.by(off_pair, total)


def in_pair(x: Term, a: Term, j: Term) -> Term:
    return (x == a) | (x == flip(a, j))


@lemma(forall(n, a, j, x, if_else(in_pair(x, a, j), off_pair(n, a, j, x) == 0, off_pair(n, a, j, x) >= 1)))
def off_pair_is_zero(p: Proof) -> None:
    """The distance is 0 on the pair alone. If j is no unit, the pair is a alone."""
    counted = terms(off_pair(n, a, j, x))
    p.use(flipped_bits(a, j))
    with p.proving(implies(in_pair(x, a, j), off_pair(n, a, j, x) == 0)) as q:
        q.apply(zero_sum(n, counted))
        q.by(off_pair)
    with p.proving(implies(off_pair(n, a, j, x) < 1, in_pair(x, a, j))) as q:
        q.apply(nonnegative_sum(n, counted))
        q.have(forall(i, counted(i) < 1), off_pair)
        q.have(forall(i, implies(i != j, bit(x, i) == bit(a, i))))
        q.by(equal_states(n, x, a), equal_states(n, x, flip(a, j)), flipped_state(n, a, j))


def in_star(n: Term, x: Term, a: Term) -> Term:
    """x is a, or one of its neighbours."""
    arm = whole("i", below=n)
    return (x == a) | exists(arm, x == flip(a, arm))


def at_differences(n: Term, a: Term, weight: Any, x: Term) -> Term:
    """The sum of a weight for each unit at which x differs from a."""
    return total(n, lambda i: if_else(bit(x, i) != bit(a, i), weight(i), 0))


@lemma(forall(n, y, c, w, is_affine(n, lambda x: c + at_differences(n, y, w, x))))
def differences_are_affine(p: Proof) -> None:
    on, off = mapping(i, if_else(bit(y, i), 0, w(i))), mapping(i, if_else(bit(y, i), w(i), 0))
    with p.proving(
        forall(x, at_differences(n, y, w, x) == total(n, lambda i: if_else(bit(x, i), on(i), off(i))))
    ) as q:
        q.apply(equal_sums(n, q.goal.args[0].args[1], q.goal.args[1].args[1]))
    p.apply(unit_by_unit(n, on, off, c, p.goal.args[1]))


@lemma(
    forall(
        n, a, w, (at_differences(n, a, w, a) == 0) & forall(l, at_differences(n, a, w, flip(a, l)) == w(l))
    )
)
def differences_in_star(p: Proof) -> None:
    p.apply(zero_sum(*at_differences(n, a, w, a).args))
    with p.proving(p.goal.args[1]) as q:
        q.use(flipped_bits(a, l))
        q.apply(single_term(*at_differences(n, a, w, flip(a, l)).args, l))


@lemma(forall(n, a, x, implies(~in_star(n, x, a), at_differences(n, a, lambda i: 1, x) >= 2)))
def beyond_star(p: Proof) -> None:
    unit = p.obtain(exists(l, bit(x, l) != bit(a, l)), equal_states(n, x, a))
    p.have(x != flip(a, unit))
    p.apply(
        changed_term(n, at_differences(n, a, lambda i: 1, x).args[1], terms(off_pair(n, a, unit, x)), unit)
    )
    p.by(off_pair_is_zero(n, a, unit, x), off_pair)


@lemma(forall(n, a, g, exists(f, is_affine(n, f) & forall(x, implies(in_star(n, x, a), f(x) == g(x))))))
def star_is_independent(p: Proof) -> None:
    """An affine function can take any values at a state and its neighbours."""
    steps = mapping(i, g(flip(a, i)) - g(a))
    p.take(lambda x: g(a) + at_differences(n, a, steps, x))
    p.by(differences_are_affine(n, a, g(a), steps), differences_in_star(n, a, steps))
