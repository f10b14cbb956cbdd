"""What a model approximates. The closure is closed, and continuous maps carry it along."""

from collections.abc import Callable
from typing import Any

from symdbm.lemmas.convergence import (
    by_continuity,
    divided,
    eventually,
    exponential_decay,
    from_then_on,
    uniform_limit,
)
from symdbm.lemmas.exponentials import log_below_tangent
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import ordered_sums, positive_sum, scaled_sum, zero_sum
from symdbm.lemmas.tactics import Proof, lemma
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
    log,
    mapping,
    maximum,
    positive,
    real,
    term,
    total,
    whole,
)
from symdbm.logic.machines import (
    MODEL,
    SET,
    VECTOR,
    divergence,
    in_closure,
    is_distribution,
    is_supported,
    is_universal,
    normalised,
    reaches,
)

M, M2, N = function("M", MODEL), function("M′", MODEL), whole("N", 1)
r, q, w, v = (function(name, VECTOR) for name in "pqwv")
S, T, Q = function("S", SET), function("T", SET), function("Q", REAL, VECTOR)
x, t, c, epsilon = whole("x", below=N), real("t"), real("c"), positive("ε")


def approximation(p: Proof, closure: Any, error: Any) -> Term:
    """A member of the model that is within this error of a point of its closure."""
    return p.obtain(p.unfolded(closure)(error))


@lemma(forall(M, N, q, implies(M(q), in_closure(M, N, q))))
def member_in_closure(p: Proof) -> None:
    p.unfold(epsilon)
    p.take(q)


@lemma(forall(M, N, q, r, implies(in_closure(M, N, q), forall(x, r(x) == q(x)), in_closure(M, N, r))))
def same_point(p: Proof) -> None:
    p.unfold(epsilon)
    p.take(approximation(p, in_closure(M, N, q), epsilon))


@lemma(
    forall(
        M,
        M2,
        N,
        r,
        implies(in_closure(M, N, r), forall(q, implies(M(q), in_closure(M2, N, q))), in_closure(M2, N, r)),
    )
)
def closure_is_closed(p: Proof) -> None:
    p.unfold(epsilon)
    near = approximation(p, in_closure(M, N, r), epsilon / 2)
    p.take(approximation(p, in_closure(M2, N, near), epsilon / 2))


@lemma(
    forall(
        M,
        N,
        Q,
        r,
        implies(
            forall(t, in_closure(M, N, Q(t))),
            forall(x, converges(lambda t: Q(t, x), r(x))),
            in_closure(M, N, r),
        ),
    )
)
def limit_in_closure(p: Proof) -> None:
    p.unfold(epsilon)
    late = p.obtain(uniform_limit(N, Q, r, epsilon / 2))
    p.have(forall(x, abs(Q(late, x) - r(x)) < epsilon / 2))
    p.take(approximation(p, in_closure(M, N, Q(late)), epsilon / 2))


@lemma(
    forall(
        M,
        N,
        r,
        implies(
            in_closure(M, N, r), exists(Q, forall(t, M(Q(t))) & forall(x, converges(lambda t: Q(t, x), r(x))))
        ),
    )
)
def approaching_family(p: Proof) -> None:
    """A point of the closure is the limit of members."""
    close = p.unfolded(in_closure(M, N, r))
    with p.proving(forall(t, exists(q, M(q) & forall(x, abs(q(x) - r(x)) < exp(-t))))) as inner:
        inner.take(inner.obtain(close(exp(-t))))
    family = p.obtain_function(p.last)
    near = p.last
    with p.proving(forall(x, converges(lambda t: family(t, x), r(x)))) as inner:
        inner.unfold(epsilon)
        decay = inner.apply(exponential_decay(0, 1)).formula.args[0]
        from_then_on(inner, eventually(inner, decay, 0, epsilon))
        inner.by(near(t))
    p.take(family)


def as_limit(p: Proof, model: Any, count: Any, family: Any, point: Any, *by: Any) -> Fact:
    """The point is in the closure, where each of `family` is known to be, `by_continuity` at each state."""
    family, point, state = term(family, (REAL, VECTOR)), term(point, VECTOR), whole("x", below=count)
    with p.proving(forall(state, converges(lambda t: family(t, state), point(state)))) as inner:
        by_continuity(inner, lambda t: family(t, state), point(state), *by)
    return p.apply(limit_in_closure(model, count, family, point), *by)


def carried(p: Proof, closure: Term, model: Any, count: Any, image: Callable[[Term], Any], *by: Any) -> Fact:
    """From in_closure(M, N, p) to in_closure(model, count, image(p)), for an `image` that is continuous at p.

    That it takes each member of M into that closure must be known.
    """
    family = p.obtain(approaching_family(*closure.args))
    return as_limit(p, model, count, lambda t: image(family(t)), image(closure.args[2]), *by)


@lemma(forall(N, w, implies(total(N, w) != 0, total(N, normalised(N, w)) == 1)))
def normalised_total(p: Proof) -> None:
    p.apply(scaled_sum(N, 1 / total(N, w), w, normalised(N, w)), normalised, divided)


@lemma(forall(N, w, implies(forall(x, w(x) >= 0), total(N, w) > 0, is_distribution(N, normalised(N, w)))))
def normalised_weights(p: Proof) -> None:
    p.apply(normalised_total(N, w))
    p.unfold()
    p.by(normalised)


@lemma(
    forall(
        N,
        w,
        implies(
            forall(x, w(x) > 0), is_distribution(N, normalised(N, w)) & forall(x, normalised(N, w, x) > 0)
        ),
    )
)
def positive_weights(p: Proof) -> None:
    p.apply(positive_sum(N, w))
    p.apply(normalised_weights(N, w))
    p.by(normalised)


@lemma(
    forall(
        N,
        c,
        w,
        v,
        implies(
            c != 0,
            total(N, w) != 0,
            forall(x, v(x) == c * w(x)),
            forall(x, normalised(N, v, x) == normalised(N, w, x)),
        ),
    )
)
def proportional_weights(p: Proof) -> None:
    p.apply(scaled_sum(N, c, w, v))
    p.have(v(x) == c * w(x))
    p.by(normalised, cancelled(c, w(x), total(N, w)))


a, b = real("a"), real("b")


@lemma(forall(c, a, b, implies(c != 0, b != 0, (c * a) / (c * b) == a / b)))
def cancelled(p: Proof) -> None:
    p.by()


@lemma(forall(M, N, S, T, implies(reaches(M, N, S), forall(x, implies(T(x), S(x))), reaches(M, N, T))))
def smaller_support(p: Proof) -> None:
    p.unfold(r)
    p.have(is_supported(N, S, r), is_supported)
    p.apply(p.unfolded(reaches(M, N, S))(r))


@lemma(forall(M, N, S, implies(reaches(M, N, S), forall(x, S(x)), is_universal(M, N))))
def whole_support(p: Proof) -> None:
    p.unfold(r)
    p.have(is_supported(N, S, r), is_supported)
    p.apply(p.unfolded(reaches(M, N, S))(r))


@lemma(forall(M, N, S, implies(is_universal(M, N), reaches(M, N, S))))
def any_support(p: Proof) -> None:
    p.unfold(r)
    p.apply(p.unfolded(is_universal(M, N))(r))


@lemma(
    forall(
        M,
        M2,
        N,
        S,
        implies(reaches(M, N, S), forall(q, implies(M(q), in_closure(M2, N, q))), reaches(M2, N, S)),
    )
)
def larger_model(p: Proof) -> None:
    p.unfold(r)
    p.apply(p.unfolded(reaches(M, N, S))(r))
    p.apply(closure_is_closed(M, M2, N, r))


@lemma(
    forall(
        M,
        N,
        r,
        epsilon,
        implies(
            is_distribution(N, r), in_closure(M, N, r), exists(q, M(q) & (divergence(N, r, q) < epsilon))
        ),
    )
)
def small_divergence(p: Proof) -> None:
    """What is approximated state by state is approximated in KL, as the papers ask."""
    family = p.obtain(approaching_family(M, N, r))

    def bound(q: Term) -> Term:
        return total(N, lambda x: if_else(r(x) > 0, r(x) * (r(x) / q(x) - 1), 0))

    def ratio(q: Term) -> Term:
        return mapping(x, if_else(r(x) > 0, q(x) / r(x), 1))

    p.apply(zero_sum(N, bound(r).args[1]))
    small = by_continuity(p, lambda t: bound(family(t)), bound(r))
    with p.proving(forall(x, converges(lambda t: ratio(family(t))(x), ratio(r)(x)))) as inner:
        by_continuity(inner, lambda t: ratio(family(t))(x), ratio(r)(x))
    late = maximum(
        eventually(p, small.formula.args[0], bound(r), epsilon),
        p.obtain(uniform_limit(N, lambda t: ratio(family(t)), ratio(r), 1)),
    )
    near = family(late)
    with p.proving(
        forall(x, implies(r(x) > 0, r(x) * log(r(x) / near(x)) <= r(x) * (r(x) / near(x) - 1)))
    ) as inner:
        inner.have(abs(ratio(near)(x) - ratio(r)(x)) < 1)
        inner.have(near(x) > 0, inner.last, only=True)
        inner.by(inner.last, log_below_tangent(r(x) / near(x)), only=True)
    p.apply(ordered_sums(N, divergence.function(N, r, near).args[1], bound(near).args[1]))
    p.take(near)
    p.have(abs(bound(near) - bound(r)) < epsilon)
    p.by(divergence)


@lemma(forall(M, M2, N, implies(is_universal(M, N), forall(q, implies(M(q), M2(q))), is_universal(M2, N))))
def larger_universal_model(p: Proof) -> None:
    p.unfold(r)
    p.apply(p.unfolded(is_universal(M, N))(r))
    p.apply(closure_is_closed(M, M2, N, r), member_in_closure(M2, N))


@lemma(
    forall(
        M,
        N,
        r,
        epsilon,
        implies(
            is_distribution(N, r),
            forall(q, implies(M(q), divergence(N, r, q) > epsilon)),
            ~is_universal(M, N),
        ),
    )
)
def out_of_reach(p: Proof) -> None:
    """A model that stays far from one target is not universal."""
    with p.proving(implies(is_universal(M, N), False)) as inner:
        inner.apply(inner.unfolded(is_universal(M, N))(r))
        inner.obtain(small_divergence(M, N, r, epsilon))
