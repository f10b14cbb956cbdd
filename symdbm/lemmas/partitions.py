"""Sums taken in another order, and sequences that partition the states."""

from typing import Any

from symdbm.lemmas.finite_sums import (
    added_sums,
    constant_sum,
    equal_sums,
    nonnegative_sum,
    ordered_sums,
    single_term,
    swapped_sums,
    zero_sum,
)
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import (
    WHOLE,
    Term,
    all_of,
    define,
    exists,
    forall,
    function,
    if_else,
    implies,
    mapping,
    total,
    whole,
)
from symdbm.logic.machines import VECTOR

N, H, a, m = map(whole, "NHam")
x, y, h = whole("x", below=N), whole("y", below=N), whole("h", below=H)
i, j, k, l = whole("i", below=a), whole("j", below=a), whole("k", below=m), whole("l", below=m)
w, v, f, S = (
    function("w", VECTOR),
    function("v", VECTOR),
    function("f", WHOLE, WHOLE),
    function("S", WHOLE, WHOLE, WHOLE),
)


def is_below(x: Term, count: Term) -> Term:
    return (x >= 0) & (x < count)


is_partition = define(
    "is_partition",
    (N, a, m, S),
    all_of(
        forall(i, k, is_below(S(i, k), N)),
        forall(x, exists(i, k, S(i, k) == x)),
        forall(i, k, j, l, implies(S(i, k) == S(j, l), (i == j) & (k == l))),
    ),
)
"""Each of N states is S(i, k) for exactly one of a sequences i, and one of m places k."""


@lemma(forall(N, a, m, S, i, k, implies(is_partition(N, a, m, S), is_below(S(i, k), N))))
def entry_is_state(p: Proof) -> None:
    p.by(is_partition)


@lemma(forall(N, a, m, S, x, implies(is_partition(N, a, m, S), exists(i, k, S(i, k) == x))))
def state_is_entry(p: Proof) -> None:
    p.have(forall(y, exists(i, k, S(i, k) == y)), is_partition)
    p.by(p.last(x))


@lemma(
    forall(N, a, m, S, i, k, j, l, implies(is_partition(N, a, m, S), S(i, k) == S(j, l), (i == j) & (k == l)))
)
def entries_differ(p: Proof) -> None:
    p.by(is_partition)


def fibre(count: Term, f: Any, w: Any, x: Term) -> Term:
    """The sum of w over what f takes to x."""
    return total(count, lambda h: if_else(f(h) == x, w(h), 0))


@lemma(
    forall(
        N,
        H,
        f,
        w,
        implies(forall(h, is_below(f(h), N)), total(N, lambda x: fibre(H, f, w, x)) == total(H, w)),
    )
)
def sum_by_fibres(p: Proof) -> None:
    cell = mapping(x, h, if_else(f(h) == x, w(h), 0))
    with p.proving(forall(h, total(N, lambda x: cell(x, h)) == w(h))) as q:
        q.apply(single_term(N, lambda x: cell(x, h), f(h)))
    p.apply(equal_sums(H, lambda h: total(N, lambda x: cell(x, h)), w))
    p.by(swapped_sums(N, H, cell))


@lemma(forall(N, w, v, y, implies(forall(x, w(x) <= v(x)), total(N, v) <= total(N, w), w(y) == v(y))))
def tight_sums(p: Proof) -> None:
    """If no term is larger and the sum is no smaller, the terms are equal."""
    excess = mapping(x, v(x) - w(x))
    p.apply(added_sums(N, w, excess, v))
    p.apply(nonnegative_sum(N, excess))
    p.have(excess(y) <= total(N, excess))


@lemma(forall(N, a, m, S, implies(is_partition(N, a, m, S), a * m == N)))
def partition_size(p: Proof) -> None:
    visits = mapping(x, i, fibre(m, S(i), lambda k: 1, x))
    with p.proving(forall(x, total(a, visits(x)) == 1)) as q:
        which, place = q.obtain(state_is_entry(N, a, m, S, x))
        only_there = entries_differ(N, a, m, S, which, place)
        with q.proving(forall(i, implies(i != which, visits(x, i) == 0))) as r:
            r.apply(zero_sum(m, visits(x, i).args[1]), only_there)
        q.apply(single_term(m, visits(x, which).args[1], place), only_there)
        q.apply(single_term(a, visits(x), which))
    with p.proving(forall(i, total(N, lambda x: visits(x, i)) == m)) as q:
        q.apply(sum_by_fibres(N, m, S(i), lambda k: 1), entry_is_state(N, a, m, S, i))
        q.apply(constant_sum(m, lambda k: 1, 1))
    p.apply(constant_sum(N, lambda x: total(a, visits(x)), 1))
    p.apply(constant_sum(a, lambda i: total(N, lambda x: visits(x, i)), m))
    p.by(swapped_sums(N, a, visits))


@lemma(
    forall(
        N,
        H,
        f,
        w,
        implies(
            forall(h, is_below(f(h), N)),
            forall(x, w(x) >= 0),
            forall(x, implies(w(x) > 0, exists(h, f(h) == x))),
            total(N, w) <= total(H, lambda h: w(f(h))),
        ),
    )
)
def covered_sum(p: Proof) -> None:
    """The pigeonhole principle, with weights: f takes each value that has any."""
    covered, pulled = p.last, mapping(h, w(f(h)))
    with p.proving(forall(y, w(y) <= fibre(H, f, pulled, y))) as q:
        cell = fibre(H, f, pulled, y).args[1]
        q.apply(nonnegative_sum(H, cell))
        with q.proving(implies(w(y) > 0, q.goal)) as r:
            r.have(cell(r.obtain(covered(y))) <= total(H, cell))
    p.apply(ordered_sums(N, w, lambda x: fibre(H, f, pulled, x)))
    p.apply(sum_by_fibres(N, H, f, pulled))


@lemma(
    forall(
        N,
        f,
        w,
        implies(
            forall(x, is_below(f(x), N) & (f(f(x)) == x)),
            total(N, lambda x: w(x) + w(f(x))) == 2 * total(N, w),
        ),
    )
)
def mirrored_sum(p: Proof) -> None:
    """A map that is its own inverse only reorders a sum."""
    mirror, pulled = p.last, mapping(x, w(f(x)))
    with p.proving(forall(y, fibre(N, f, pulled, y) == w(y))) as q:
        q.use(mirror(y))
        q.apply(single_term(*fibre(N, f, pulled, y).args, f(y)))
    p.apply(equal_sums(N, lambda x: fibre(N, f, pulled, x), w))
    p.apply(sum_by_fibres(N, N, f, pulled))
    p.apply(added_sums(N, w, pulled, lambda x: w(x) + w(f(x))))
