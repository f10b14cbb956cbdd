"""Sums of hinges max(0, f) with f affine, which is what hidden units add to a steep RBM's log-weights."""

from typing import Any

from symdbm.lemmas.affine import affine_combination, constant_is_affine, is_affine, one_bit_is_affine
from symdbm.lemmas.counting import count, count_of_none, count_step, ones, smaller_count
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import added_sums, bounded_terms, equal_sums, zero_sum
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import (
    REAL,
    TRUTH,
    WHOLE,
    Term,
    all_of,
    define,
    exists,
    forall,
    function,
    if_else,
    implies,
    indicator,
    mapping,
    maximum,
    minimum,
    real,
    term,
    total,
    whole,
)
from symdbm.logic.machines import MATRIX, SET, VECTOR, bit, dot

n, h, k, N, y, z, s = map(whole, "nhkNyzs")
x, l, a = whole("x", below=2**n), whole("l", below=n), whole("a", below=N)
f, g, u, v = (function(name, VECTOR) for name in "fguv")
F, S, C = function("F", MATRIX), function("S", SET), function("C", WHOLE, SET)


def _with_hinge(has_hinges: Any, fewer: Term) -> Term:
    return all_of(has_hinges(n, fewer, u), is_affine(n, f), forall(x, g(x) == u(x) + maximum(0, f(x))))


has_hinges = define(
    "has_hinges",
    (n, h, g),
    lambda has_hinges: if_else(h <= 0, is_affine(n, g), exists(u, f, _with_hinge(has_hinges, h - 1))),
    TRUTH,
    decreasing=h,
)
"""On the states of n units, g is an affine function plus h hinges."""


@lemma(forall(n, g, has_hinges(n, 0, g) == is_affine(n, g)))
def no_hinges(p: Proof) -> None:
    p.by(has_hinges)


@lemma(forall(n, h, g, implies(h >= 1, has_hinges(n, h, g), exists(u, f, _with_hinge(has_hinges, h - 1)))))
def last_hinge(p: Proof) -> None:
    p.by(Fact(has_hinges.equation)(n, h, g))


@lemma(forall(n, h, u, f, g, implies(h >= 1, _with_hinge(has_hinges, h - 1), has_hinges(n, h, g))))
def further_hinge(p: Proof) -> None:
    with p.proving(exists(u, f, _with_hinge(has_hinges, h - 1))) as q:
        q.take(u, f)
    p.by(Fact(has_hinges.equation)(n, h, g))


IS_SUM = forall(x, g(x) == u(x) + v(x))


@lemma(
    forall(
        n,
        h,
        k,
        u,
        v,
        g,
        implies(k <= h, has_hinges(n, k, u), has_hinges(n, h - k, v), IS_SUM, has_hinges(n, h, g)),
    )
)
def added_hinges(p: Proof) -> None:
    earlier, goal = p.induct(h), p.goal
    with p.proving(implies(h == 0, goal)) as q:
        q.apply(affine_combination(n, 1, u, v, g), no_hinges(n, u), no_hinges(n, v))
        q.by(no_hinges(n, g))
    for hinges, one, other in (k, u, v), (h - k, v, u):
        with p.proving(implies(hinges >= 1, goal)) as q:
            rest, hinge = q.obtain(last_hinge(n, hinges, one))
            both = mapping(x, rest(x) + other(x))
            q.apply(earlier(k=hinges - 1, u=rest, v=other, g=both))
            q.apply(further_hinge(n, h, both, hinge, g))


@lemma(forall(n, g, implies(forall(x, g(x) == 0), has_hinges(n, 0, g))))
def zero_has_no_hinges(p: Proof) -> None:
    p.apply(constant_is_affine(n, 0, g))
    p.by(no_hinges(n, g))


def _summed(count: Term) -> Term:
    return mapping(x, total(count, lambda a: F(a, x)))


@lemma(forall(n, N, h, F, implies(forall(a, has_hinges(n, h, F(a))), has_hinges(n, N * h, _summed(N)))))
def summed_hinges(p: Proof) -> None:
    earlier, goal = p.induct(N), p.goal
    with p.proving(implies(N == 0, goal)) as q:
        q.apply(zero_has_no_hinges(n, _summed(N)), total)
    with p.proving(implies(N >= 1, goal)) as q:
        q.apply(earlier())
        q.have(((N - 1) * h >= 0) & (N * h == (N - 1) * h + h), only=True)
        q.apply(added_hinges(n, N * h, (N - 1) * h, _summed(N - 1), F(N - 1), _summed(N)), total)


@lemma(forall(n, l, f, implies(is_affine(n, f), has_hinges(n, 1, lambda x: if_else(bit(x, l), f(x), 0)))))
def bit_times_affine(p: Proof) -> None:
    """If |f| < B, then x_l·f = max(0, f + B·(2x_l − 1)) − B·x_l."""
    bound = p.obtain(bounded_terms(2**n, f))
    gate, back = mapping(x, if_else(bit(x, l), bound, -bound)), mapping(x, if_else(bit(x, l), -bound, 0))
    p.apply(one_bit_is_affine(n, l, bound, -bound, gate))
    p.apply(one_bit_is_affine(n, l, -bound, 0, back))
    p.apply(affine_combination(n, 1, f, gate, lambda x: f(x) + gate(x)))
    p.apply(further_hinge(n, 1, back, lambda x: f(x) + gate(x), p.goal.args[2]), no_hinges(n, back))


# Parities. Each of N checks is a set C(a) among the lowest m units.

m, c, d = whole("m", below=n + 1), real("c"), real("d")


def active(m: Any, S: Term, x: Term) -> Term:
    """How many of a check's units are on."""
    return count(m, lambda i: S(i) & bit(x, i))


def _step(m: Any, S: Term, x: Term) -> Fact:
    return count_step(*active(m, S, x).args)


@lemma(forall(n, m, S, c, d, f, implies(forall(x, f(x) == c * active(m, S, x) + d), is_affine(n, f))))
def active_is_affine(p: Proof) -> None:
    slopes = mapping(y, if_else((y < m) & S(y), c, 0))
    p.take(slopes, d)
    p.introduce(x)
    with p.proving(forall(k, dot(k, slopes, x) == c * active(minimum(k, m), S, x))) as q:
        q.induct(k)
        q.by(_step(minimum(k, m), S, x), dot, total)
    p.by(p.last(n))


def _arch(s: Term) -> Term:
    return 2 * s - s * s


def _arches(m: Any) -> Term:
    return mapping(x, total(N, lambda a: _arch(active(m, C(a), x))))


@lemma(forall(n, m, N, C, implies(m >= 1, has_hinges(n, m - 1, _arches(m)))))
def quadratic_hinges(p: Proof) -> None:
    """Σ (2s − s²) over all checks is quadratic: each unit but the first multiplies one affine function."""
    earlier, goal = p.induct(m), p.goal
    rise = mapping(a, x, if_else(C(a, m - 1), 1 - 2 * active(m - 1, C(a), x), 0))
    rises = mapping(x, total(N, lambda a: rise(a, x)))
    last = mapping(x, if_else(bit(x, m - 1), rises(x), 0))
    with p.proving(forall(x, _arches(m)(x) == _arches(m - 1)(x) + last(x))) as q:
        new, old = (_arches(units)(x).args[1] for units in (m, m - 1))
        with q.proving(forall(a, new(a) == old(a) + if_else(bit(x, m - 1), rise(a, x), 0))) as each:
            each.by(_step(m, C(a), x), only=True)
        q.by(added_sums(N, old, lambda a: rise(a, x), new), equal_sums(N, new, old))
    with p.proving(implies(m == 1, goal)) as q:
        checks = ones(N, lambda a: C(a, 0))
        with q.proving(forall(x, _arches(m)(x) == if_else(bit(x, 0), checks, 0))) as each:
            each.apply(zero_sum(*_arches(m - 1)(x).args), count_of_none)
            each.apply(equal_sums(*rises(x).args, checks.args[1]), count_of_none)
        q.apply(one_bit_is_affine(n, 0, checks, 0, _arches(m)))
        q.by(no_hinges(n, _arches(m)))
    with p.proving(implies(m > 1, goal)) as q:
        with q.proving(forall(a, has_hinges(n, 0, rise(a)))) as each:
            holds = indicator(C(a, m - 1))
            each.apply(active_is_affine(n, m - 1, C(a), -2 * term(holds, REAL), holds, rise(a)))
            each.by(no_hinges(n, rise(a)))
        q.apply(summed_hinges(n, N, 0, rise))
        q.apply(bit_times_affine(n, m - 1, rises), no_hinges(n, rises))
        q.apply(earlier())
        q.apply(added_hinges(n, m - 1, m - 2, _arches(m - 1), last, _arches(m)))


def kinks(h: Any, s: Term) -> Term:
    return total(h, lambda j: maximum(0, 4 * (s - 2 * (j + 1))))


@lemma(forall(h, s, kinks(h, s) == if_else(s <= 2 * h + 2, s % 2 - _arch(s), 4 * h * (s - h - 1))))
def parity_by_kinks(p: Proof) -> None:
    """Up to s = 2h + 2, the parity of s is 2s − s² + 4·Σ max(0, s − θ), over θ = 2, 4, …, 2h."""
    p.induct(h)
    p.use(Fact(total.equation)(*kinks(h, s).args))
    for case in s <= 2 * h, s == 2 * h + 1, s == 2 * h + 2, s > 2 * h + 2:
        p.have(implies(h >= 1, case, p.goal))
    p.have(implies(h == 0, p.goal))


@lemma(forall(n, m, h, S, has_hinges(n, h, lambda x: kinks(h, active(m, S, x)))))
def kinks_are_hinges(p: Proof) -> None:
    earlier, goal = p.induct(h), p.goal
    with p.proving(implies(h == 0, goal)) as q:
        q.apply(zero_has_no_hinges(n, goal.args[2]), total)
    with p.proving(implies(h >= 1, goal)) as q:
        kink = mapping(x, term(4 * (active(m, S, x) - 2 * h), REAL))
        q.apply(active_is_affine(n, m, S, 4, -8 * h, kink))
        q.apply(further_hinge(n, h, q.apply(earlier()).formula.args[2], kink, goal.args[2]), total)


def failed_checks(m: Any, N: Any, C: Term) -> Term:
    """How many checks have an odd number of their units on, as a function of the state."""
    return mapping(y, ones(N, lambda a: active(m, C(a), y) % 2 == 1))


@lemma(
    forall(
        n,
        m,
        N,
        h,
        C,
        implies(
            m >= 1,
            forall(a, count(m, C(a)) <= 2 * h + 2),
            has_hinges(n, N * h + m - 1, failed_checks(m, N, C)),
        ),
    )
)
def parity_hinges(p: Proof) -> None:
    """Each check of at most 2h + 2 units takes h hinges, and all of them together m − 1 more."""
    own, failed = mapping(a, x, kinks(h, active(m, C(a), x))), failed_checks(m, N, C)
    kinked = p.apply(summed_hinges(n, N, h, own), kinks_are_hinges(n, m, h)).formula.args[2]
    p.apply(quadratic_hinges(n, m, N, C))
    with p.proving(forall(x, failed(x) == kinked(x) + _arches(m)(x))) as q:
        first, second, both = (part(x).args[1] for part in (kinked, _arches(m), failed))
        with q.proving(forall(a, both(a) == first(a) + second(a))) as each:
            on = active(m, C(a), x)
            each.apply(smaller_count(*on.args, C(a)))
            each.by(each.have((on >= 0) & (on <= 2 * h + 2)), parity_by_kinks(h, on), only=True)
        q.apply(added_sums(N, first, second, both))
    p.have(N * h >= 0, only=True)
    p.apply(added_hinges(n, N * h + m - 1, N * h, kinked, _arches(m), failed))
