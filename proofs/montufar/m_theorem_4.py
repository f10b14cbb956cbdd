"""Theorem 4 of Montúfar (2015), which the paper states without a proof."""

from itertools import count
from typing import Any

from symdbm import Cube, steps
from symdbm.constructions.designs import certificate
from symdbm.lemmas.closure import smaller_support, whole_support
from symdbm.lemmas.digits import (
    exponent_below_power,
    larger_power,
    log_of_any_power,
    next_power,
    product_of_powers,
)
from symdbm.lemmas.exponentials import exp_of_zero, log_of_exp, log_rises
from symdbm.lemmas.facts import Fact, theorem_of
from symdbm.lemmas.softmax import SoftmaxDBM, softmax_composition
from symdbm.lemmas.softmax_layer import passes_on, softmax_layer_rule
from symdbm.lemmas.softmax_top import softmax_top_rule
from symdbm.lemmas.sweeps import (
    N,
    d,
    ends_of_place,
    first_stage,
    has_room,
    is_swept,
    n,
    next_stage,
    prefix,
    q,
    r,
    same_stage,
    stage,
    swept,
)
from symdbm.logic import REAL, Term, exists, forall, function, implies, log, positive, real, term, whole
from symdbm.logic.functions import whole_power
from symdbm.logic.machines import SET, is_universal, reaches
from symdbm.proofs.montufar.m_proposition_8 import fixed_layer
from symdbm.proofs.montufar.m_theorem_1 import layer_by_layer
from symdbm.proofs.montufar_ay.ma_counting import deep_count, divided_bound, parameters
from symdbm.steps import Proof, Step, Steps, cases, cite, earlier, illustration, lemma, statement

k, depth, extra = whole("k", 1), whole("L", 1), whole("c")
S = function("S", SET)


def dbm(depth: Any) -> Term:
    return SoftmaxDBM(q, n, depth)


@lemma(forall(q, n, depth, S, implies(reaches(dbm(depth), N, S), passes_on(dbm(depth + 1), q, n, S))))
def softmax_gain(p: Proof) -> None:
    """So Proposition 8 holds for softmax units."""
    W, b, s = p.fixed[-3:]
    top = p.obtain(softmax_composition(q, n, depth, W, b))
    p.apply(fixed_layer(dbm(depth + 1), dbm(depth), N, N, p.goal.args[2](0).args[1], top, S, s))


@lemma(
    forall(
        q,
        n,
        prefix,
        d,
        depth,
        extra,
        implies(
            has_room,
            extra <= q**d,
            reaches(dbm(depth), N, swept(d)),
            reaches(dbm(depth + extra), N, stage(d, extra)),
        ),
    )
)
def one_place(p: Proof) -> None:
    """Layer by layer, q^d layers sweep place d of the tail."""
    earlier = p.induct(extra)
    with p.proving(implies(extra == 0, p.goal)) as inner:
        inner.apply(smaller_support(dbm(depth), N, swept(d), stage(d, 0)), ends_of_place(q, n, prefix, d))
    with p.proving(implies(extra >= 1, p.goal)) as inner:
        after = dbm(depth + (extra - 1) + 1)
        inner.apply(earlier())
        inner.apply(softmax_gain(q, n, depth + (extra - 1), stage(d, extra - 1)))
        inner.apply(next_stage(q, n, prefix, d, extra - 1, after))


@lemma(forall(q, n, prefix, depth, implies(has_room, reaches(dbm(depth), N, swept(0)))))
def surplus_layers(p: Proof) -> None:
    """Layers that copy fill any greater depth."""
    earlier = p.induct(depth)
    with p.proving(implies(depth > 1, p.goal)) as inner:
        inner.apply(earlier())
        inner.apply(softmax_gain(q, n, depth - 1, swept(0)))
        inner.apply(same_stage(q, n, dbm(depth - 1 + 1), swept(0)))
    p.by(first_stage(q, n, prefix))


places = whole("d", below=r + 1)


def _is_enough(places: Any) -> Term:
    return (depth - 1) * (q - 1) >= q**places - 1


@lemma(
    forall(
        q,
        n,
        prefix,
        places,
        depth,
        implies(has_room, _is_enough(places), reaches(dbm(depth), N, swept(places))),
    )
)
def all_places(p: Proof) -> None:
    """So a depth of 1 + (q^d − 1)/(q − 1) sweeps d places."""
    earlier, last = p.induct(places), places - 1
    with p.proving(implies(places >= 1, p.goal)) as inner:
        fewer = depth - q**last
        inner.have((fewer - 1) * (q - 1) >= q**last - 1, next_power(q, last), only=True)
        inner.have(fewer >= 1, inner.last, only=True)
        inner.apply(earlier(L=fewer))
        model, _, reached = inner.apply(one_place(q, n, prefix, last, fewer, q**last)).formula.args
        inner.apply(smaller_support(model, N, reached, swept(last + 1)), ends_of_place(q, n, prefix, last))
    p.by(surplus_layers(q, n, prefix, depth))


def width(k: Any) -> Term:
    """n′"""
    return q**k + k + 1


j = whole("k")


@lemma(forall(q, n, j, implies(n <= width(j), exists(prefix, has_room & (r <= q**j)))))
def short_tail(p: Proof) -> None:
    """If n ≤ n′, the lines can be numbered so that the tail has at most q^k units."""
    earlier, goal = p.induct(j), p.goal
    p.use(p.have(q ** term(0) == 1, whole_power), next_power(q, j - 1))
    with p.proving(implies((j == 0) | (n == width(j)), goal)) as inner:
        inner.take(j)
    with p.proving(implies(j >= 1, n <= width(j - 1), goal)) as inner:
        inner.take(inner.obtain(earlier()))
    with p.proving(implies(j >= 1, n > width(j - 1), n < width(j), goal)) as inner:
        inner.take(j - 1)


divisor = width(k) - log(width(k)) / log(q) - 1
sufficient = 1 + (q ** width(k) - 1) / (q * (q - 1) * divisor)


@lemma(forall(q, k, (divisor > 0) & (divisor <= q**k)))
def divisor_range(p: Proof) -> None:
    """The formula's divisor is positive, and at most q^k."""
    size = width(k)
    p.have(q**k >= 2, exponent_below_power(q, k))
    p.use(next_power(q, k), next_power(q, k + 1), larger_power(q, k + 2, size - 1))
    p.have(size < q ** (size - 1), exponent_below_power(q, k))
    below = p.have(
        log(size) < (size - 1) * log(q),
        p.last,
        log_rises(size, q ** (size - 1)),
        log_of_any_power(q, size - 1),
        only=True,
    )
    above = p.have(log(size) > k * log(q), log_rises(q**k, size), log_of_any_power(q, k), only=True)
    p.by(above, below, p.have(log(q) > 0, log_rises(1, q), log_of_exp(0), exp_of_zero, only=True), only=True)


a, b, c, e, delta = real("a"), positive("b"), positive("c"), real("e"), positive("δ")


@lemma(
    forall(
        a,
        b,
        c,
        e,
        delta,
        implies(
            b > 1,
            c >= 1,
            delta <= c,
            e >= 1,
            a >= (e * c * b - 1) / (b * (b - 1) * delta),
            a * (b - 1) >= e - 1,
        ),
    )
)
def _cleared(p: Proof) -> None:
    p.by()


@lemma(forall(q, k, depth, implies(depth >= sufficient, _is_enough(q**k))))
def formula_is_enough(p: Proof) -> None:
    """As q^n′ = q^(q^k)·q^k·q, the formula is at least the depth for a tail of q^k units."""
    lines, tails = term(q**k, REAL), term(q**q**k, REAL)
    p.have(
        q ** width(k) == tails * lines * q, product_of_powers(q, q**k, k), next_power(q, q**k + k), only=True
    )
    p.apply(divisor_range(q, k))
    p.by(p.apply(_cleared(depth - 1, q, lines, tails, divisor)), only=True)


@lemma(forall(q, n, k, depth, implies(n <= width(k), depth >= sufficient, is_universal(dbm(depth), N))))
def sufficient_depth(p: Proof) -> None:
    """The sufficient condition."""
    p.apply(formula_is_enough(q, k, depth))
    length = p.obtain(short_tail(q, n, k))
    tail = n - 1 - length
    p.apply(larger_power(q, tail, q**k))
    reached = p.apply(all_places(q, n, length, tail, depth)).formula
    p.apply(whole_support(*reached.args), is_swept)


rows = n * (q - 1)
least_depth = (N - 1) / (rows * (rows + 2))
dimension = cite(
    "A universal DBM of softmax units has at least as many parameters as the simplex has dimensions, where a "
    "unit counts as q − 1 binary ones",
    "the dimension argument of Montúfar 2015, section 5.2",
    forall(q, n, depth, implies(is_universal(dbm(depth), N), parameters(lambda l: rows, depth) >= N - 1)),
)


@lemma(forall(q, n, depth, implies(is_universal(dbm(depth), N), depth >= least_depth)))
def necessary_depth(p: Proof) -> None:
    """There are at most L·n(q − 1)(n(q − 1) + 2) parameters, which gives the necessary condition."""
    units = p.have(rows >= 1, only=True)
    counted = p.apply(Fact(theorem_of(dimension))(q, n, depth)), p.apply(deep_count(rows, depth))
    p.have(rows * (rows + 2) > 0, units, only=True)
    p.have(
        depth * (rows * (rows + 2)) >= N - 1,
        *counted,
        p.have(depth * rows >= rows, units, only=True),
        only=True,
    )
    p.apply(divided_bound(N - 1, rows * (rows + 2), depth))


@lemma(sufficient_depth.claim & necessary_depth.claim)
def theorem_4(p: Proof) -> None:
    """Both together."""
    p.use(sufficient_depth, necessary_depth)


def _is_accepted(q: int, n: int) -> Step | bool:
    direction, tail = (
        certificate("dbm", Cube(n, q), "gray"),
        next(q**k for k in count(1) if n <= q**k + k + 1),
    )
    return (direction.depth - 1) * (q - 1) <= q**tail - 1 and steps.reaches("", direction)


@statement(
    "Deep narrow softmax Boltzmann machines are universal",
    claim=theorem_4,
    source="Montúfar 2015, Theorem 4",
    place=22,
)
def proof(digits: int = 15, large: bool = False) -> Steps:
    """A DBM with L hidden layers of n units with q values approximates every distribution, if
    n ≤ n′ = q^k + k + 1 for some k ≥ 1 and L ≥ 1 + (q^n′ − 1)/(q(q − 1)(n′ − log_q n′ − 1)). It does so
    only if L ≥ (qⁿ − 1)/(n(q − 1)(n(q − 1) + 2)). The factor q(q − 1), illegible in our copy of the preprint,
    is restored from the construction."""
    yield earlier("m-proposition-7", "it holds on any finite set of states")
    yield from (softmax_composition, fixed_layer, softmax_gain)
    yield from (softmax_top_rule, first_stage, softmax_layer_rule, next_stage)
    yield from (one_place, surplus_layers, all_places)
    yield from (short_tail, divisor_range, formula_is_enough, sufficient_depth)
    yield from (dimension, necessary_depth, theorem_4)
    widest = {3: 8, 4: 7, 5: 6} if large else {3: 5, 4: 6}
    yield illustration(
        cases(
            "The kernel accepts the schedule of lines at that depth",
            _is_accepted,
            q=list(widest),
            n=lambda q: range(1, widest[q] + 1),
        )
    )
    yield layer_by_layer(Cube(2, 3), digits)


if __name__ == "__main__":
    proof.main()
