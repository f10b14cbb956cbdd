"""Joint weights e^(t·D + F) with D ≤ 0: as t → ∞, only the pairs of states with D = 0 are left."""

from typing import Any

from symdbm.lemmas.chains import conditional
from symdbm.lemmas.closure import as_limit, limit_in_closure, normalised_weights, same_point
from symdbm.lemmas.convergence import (
    constant_limit,
    exponential_decay,
    limit_of_quotient,
    limit_of_total,
    restate,
)
from symdbm.lemmas.exponentials import exp_of_log, exp_of_sum
from symdbm.lemmas.finite_sums import (
    equal_sums,
    nonnegative_sum,
    ordered_sums,
    positive_sum,
    scaled_sum,
    swapped_sums,
    zero_sum,
)
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.lemmas.termwise import alike, is_positive, once, sum_in, termwise
from symdbm.logic import (
    REAL,
    Term,
    converges,
    exists,
    exp,
    forall,
    function,
    if_else,
    implies,
    indicator,
    log,
    mapping,
    real,
    term,
    total,
    whole,
)
from symdbm.logic.machines import (
    MATRIX,
    MODEL,
    SET,
    VECTOR,
    in_closure,
    is_distribution,
    is_supported,
    normalised,
    passed,
    reaches,
    simplex,
)

N, t, c, d = whole("N", 1), real("t"), real("c"), real("d")
x, h, y, z = whole("x", below=N), whole("h", below=N), whole("y"), whole("z")
M, S, T = function("M", MODEL), function("S", SET), function("T", SET)
D, F, J = (function(name, MATRIX) for name in "DFJ")
w, m, g, target = (function(name, VECTOR) for name in "wmgp")


def summed_over(count: Any, S: Any, exponent: Any) -> Term:
    """x ↦ Σ e^exponent(x, h), over the states h of S."""
    return mapping(y, total(count, lambda h: if_else(S(h), exp(exponent(y, h)), 0)))


@lemma(
    forall(
        N,
        S,
        J,
        g,
        implies(
            exists(h, S(h)),
            exists(
                w,
                simplex(N, S, w)
                & alike(
                    N,
                    normalised(N, summed_over(N, S, lambda x, h: J(x, h) + g(h))),
                    passed(N, conditional(N, J), w),
                ),
            ),
        ),
    )
)
def joint_as_pass(p: Proof) -> None:
    """The marginal of x is the marginal of h, passed through the conditional."""
    cell = mapping(y, z, if_else(S(z), exp(J(y, z) + g(z)), 0))
    rows, columns = mapping(y, total(N, cell(y))), mapping(z, total(N, lambda x: cell(x, z)))
    Z, marginal = total(N, columns), normalised(N, columns)
    own = mapping(z, total(N, lambda x: exp(J(x, z))))
    with p.proving(forall(h, (own(h) > 0) & (columns(h) == if_else(S(h), exp(g(h)), 0) * own(h)))) as q:
        q.apply(positive_sum(*own(h).args))
        with termwise(q, q.goal.args[1]) as (r, i):
            r.by(exp_of_sum(J(i, h), g(h)), only=True)
    factored = p.last
    p.have(forall(h, (columns(h) >= 0) & ((columns(h) > 0) == S(h))), factored, only=True)
    some = p.obtain(exists(h, S(h)))
    p.apply(nonnegative_sum(N, columns))
    p.have((columns(some) > 0) & (columns(some) <= Z))
    positive_total = p.have(Z > 0)
    p.apply(normalised_weights(N, columns))
    with p.proving(is_supported(N, S, marginal)) as q:
        q.unfold(h)
        q.by(q.have(columns(h) == 0), positive_total, normalised, only=True)
    p.have(simplex(N, S, marginal), simplex)
    p.take(marginal)
    with p.proving(alike(N, normalised(N, rows), passed(N, conditional(N, J), marginal))) as q:
        at = q.fixed[-1]
        with termwise(q, sum_in(q.goal.args[1]) == 1 / Z * rows(at)) as (r, i):
            r.by(
                r.apply(factored(i)),
                positive_total,
                exp_of_sum(J(at, i), g(i)),
                conditional,
                normalised,
                only=True,
            )
        q.by(q.last, positive_total, swapped_sums(N, N, cell), passed, once(q.goal.args[0]), only=True)


@lemma(forall(c, d, implies(c <= 0, converges(lambda t: exp(t * c + d), if_else(c == 0, exp(d), 0)))))
def steep_exponential(p: Proof) -> None:
    with p.proving(implies(c < 0, p.goal)) as q:
        restate(q, q.apply(exponential_decay(d, -c)), *q.goal.args)
    with p.proving(implies(c == 0, p.goal)) as q:
        q.apply(constant_limit(*q.goal.args))


def is_ground(S: Any, D: Any, x: Term, h: Term) -> Term:
    return S(h) & (D(x, h) == 0)


def steep(count: Any, S: Any, D: Any, F: Any, t: Term) -> Term:
    return summed_over(count, S, lambda x, h: t * D(x, h) + F(x, h))


def gives(model: Any, count: Any, S: Any, D: Any, F: Any, w: Term) -> Term:
    """F is log w(x) at each ground state, and the model approximates the marginal of x at every t."""
    x, h = whole("x", below=count), whole("h", below=count)
    return forall(x, h, implies(is_ground(S, D, x, h), F(x, h) == log(w(x)))) & forall(
        t, in_closure(model, count, normalised(count, steep(count, S, D, F, t)))
    )


at_most_zero = forall(x, h, implies(S(h), D(x, h) <= 0))
ground_count = mapping(y, total(N, lambda h: indicator(is_ground(S, D, y, h))))


def _times(w: Term, m: Term) -> Term:
    return mapping(y, w(y) * m(y))


@lemma(
    forall(
        M,
        N,
        S,
        D,
        F,
        w,
        implies(
            at_most_zero,
            is_positive(N, w),
            gives(M, N, S, D, F, w),
            total(N, _times(w, ground_count)) > 0,
            in_closure(M, N, normalised(N, _times(w, ground_count))),
        ),
    )
)
def ground_limit(p: Proof) -> None:
    """In the limit, x has the weight w(x) once for each of its ground states."""
    family, limit = mapping(t, steep(N, S, D, F, t)), _times(w, ground_count)
    with p.proving(forall(x, converges(lambda t: family(t, x), limit(x)))) as q:
        cell = mapping(t, family(t, x).args[1])
        left = mapping(z, if_else(is_ground(S, D, x, z), w(x), 0))
        with q.proving(forall(h, converges(lambda t: cell(t, h), left(h)))) as r:
            with r.proving(implies(S(h), r.goal)) as case:
                restate(
                    case, case.apply(steep_exponential(D(x, h), F(x, h))), *case.goal.args, exp_of_log(w(x))
                )
            with r.proving(implies(~S(h), r.goal)) as case:
                case.apply(constant_limit(*case.goal.args))
        q.apply(limit_of_total(N, cell, left))
        q.apply(scaled_sum(N, w(x), ground_count(x).args[1], left))
    limits, mass = p.last, p.apply(limit_of_total(N, family, limit))
    with p.proving(forall(x, converges(lambda t: normalised(N, family(t), x), normalised(N, limit, x)))) as q:
        (f, a), (g, b) = q.apply(limits(x)).formula.args, mass.formula.args
        restate(q, q.apply(limit_of_quotient(f, g, a, b)), *q.goal.args, normalised)
    p.apply(limit_in_closure(M, N, lambda t: normalised(N, family(t)), normalised(N, limit)))


@lemma(
    forall(
        M,
        N,
        T,
        m,
        implies(
            forall(x, (m(x) >= 0) & implies(T(x), m(x) > 0)),
            forall(
                w,
                implies(
                    is_positive(N, w),
                    total(N, _times(w, m)) > 0,
                    in_closure(M, N, normalised(N, _times(w, m))),
                ),
            ),
            reaches(M, N, T),
        ),
    )
)
def any_factors(p: Proof) -> None:
    """Positive multiples of m come close to any distribution on the states where m is positive."""
    each_w = p.last
    p.unfold(target)
    p.use(p.unfolded(is_distribution(N, target)))
    p.have(forall(x, (m(x) >= 0) & (target(x) >= 0) & ((m(x) > 0) | (target(x) == 0))), is_supported)
    signs = p.last

    def factors(room: Any) -> Term:
        return mapping(y, if_else(m(y) > 0, target(y) / m(y), 0) + room)

    small, limit = exp(0 - 1 * t), _times(factors(term(0, REAL)), m)
    family = mapping(t, normalised(N, _times(factors(small), m)))
    with p.proving(forall(t, in_closure(M, N, family(t)))) as q:
        with q.proving(forall(x, (factors(small)(x) > 0) & (target(x) <= _times(factors(small), m)(x)))) as r:
            r.by(r.apply(signs(x)), only=True)
        q.apply(ordered_sums(N, target, _times(factors(small), m)))
        q.apply(each_w(factors(small)))
    with p.proving(forall(x, limit(x) == target(x))) as q:
        q.by(q.apply(signs(x)), only=True)
    p.apply(equal_sums(N, limit, target))
    one = p.have(total(N, limit) == 1)
    p.apply(exponential_decay(0, 1))
    as_limit(p, M, N, family, normalised(N, limit))
    p.have(alike(N, normalised(N, limit), limit), one, normalised, only=True)
    p.apply(same_point(M, N, normalised(N, limit), target))


@lemma(
    forall(
        M,
        N,
        S,
        T,
        D,
        implies(
            at_most_zero,
            forall(x, implies(T(x), exists(h, is_ground(S, D, x, h)))),
            forall(w, implies(exists(h, S(h)), exists(F, gives(M, N, S, D, F, w)))),
            reaches(M, N, T),
        ),
    )
)
def ground_rule(p: Proof) -> None:
    """If F can take any values at the ground states, the model reaches each state that has one."""
    finite_parts = p.last
    with p.proving(forall(x, (ground_count(x) >= 0) & implies(T(x), ground_count(x) > 0))) as q:
        counted = ground_count(x).args[1]
        q.apply(nonnegative_sum(N, counted))
        with q.proving(implies(T(x), ground_count(x) > 0)) as r:
            r.have(counted(r.obtain(exists(h, is_ground(S, D, x, h)))) <= ground_count(x))
    weights = _times(w, ground_count)
    with p.proving(
        forall(w, implies(is_positive(N, w), total(N, weights) > 0, in_closure(M, N, normalised(N, weights))))
    ) as q:
        with q.proving(implies(~exists(h, S(h)), total(N, weights) == 0)) as r:
            with r.proving(forall(x, ground_count(x) == 0)) as each:
                each.apply(zero_sum(*ground_count(x).args))
            r.apply(zero_sum(N, weights))
        q.apply(ground_limit(M, N, S, D, q.obtain(finite_parts(w)), w))
    p.apply(any_factors(M, N, T, ground_count))
