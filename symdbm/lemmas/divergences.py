"""What is approximated in KL is approximated state by state. `closure.small_divergence` is the converse."""

from symdbm.lemmas.affine import terms
from symdbm.lemmas.exponentials import exp_above_tangent, exp_of_log, exp_of_negative, exp_of_sum
from symdbm.lemmas.finite_sums import added_sums, nonnegative_sum
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import (
    Term,
    all_of,
    exists,
    exp,
    forall,
    function,
    if_else,
    implies,
    log,
    mapping,
    positive,
    real,
    total,
    whole,
)
from symdbm.logic.machines import MODEL, VECTOR, divergence, in_closure, is_distribution

N, M, epsilon = whole("N", 1), function("M", MODEL), positive("ε")
x, y, r, q = whole("x", below=N), whole("y", below=N), function("p", VECTOR), function("q", VECTOR)
a, b, root, loss = real("a"), positive("b"), positive("s"), real("d")


def _excess(a: Term, b: Term) -> Term:
    """A term of KL, less that term of the two distributions' difference, which sums to 0."""
    return if_else(a > 0, a * log(a / b), 0) - a + b


@lemma(
    forall(
        a,
        b,
        root,
        loss,
        implies(
            a > 0,
            a <= 1,
            b <= 1,
            a == b * root * root,
            loss >= 2 - 2 / root,
            (a - b) ** 2 <= 4 * (a * loss - a + b),
        ),
    )
)
def _by_roots(p: Proof) -> None:
    gap = b * (root - 1) ** 2
    below = p.have(
        gap <= a * loss - a + b,
        p.have(a * loss >= a * (2 - 2 / root)),
        p.have(a * (2 - 2 / root) == 2 * a - 2 * b * root),
    )
    p.have(b * (root + 1) ** 2 <= 2 * (a + b))
    p.by(below, p.have((a - b) ** 2 <= 4 * gap))


@lemma(forall(a, b, implies(a >= 0, a <= 1, b <= 1, (a - b) ** 2 <= 4 * _excess(a, b))))
def excess_bound(p: Proof) -> None:
    with p.proving(implies(a > 0, p.goal)) as inner:
        half = log(a / b) / 2
        inner.have(exp(half) * exp(half) == a / b, exp_of_sum(half, half), inner.apply(exp_of_log(a / b)))
        inner.have(1 / exp(half) >= 1 - half, exp_above_tangent(-half), exp_of_negative(half), only=True)
        inner.apply(_by_roots(a, b, exp(half), log(a / b)))


@lemma(
    forall(
        N,
        r,
        q,
        y,
        implies(
            is_distribution(N, r),
            is_distribution(N, q),
            forall(x, q(x) > 0),
            (r(y) - q(y)) ** 2 <= 4 * divergence(N, r, q),
        ),
    )
)
def divergence_bounds_gap(p: Proof) -> None:
    """A weak form of Pinsker's inequality."""
    excess, own = mapping(x, _excess(r(x), q(x))), terms(divergence(N, r, q))
    for each in r, q:
        p.use(p.unfolded(is_distribution(N, each)))
        p.apply(nonnegative_sum(N, each))
    with p.proving(forall(x, (r(x) - q(x)) ** 2 <= 4 * excess(x))) as inner:
        inner.apply(excess_bound(r(x), q(x)))
    bounds = p.last
    p.have(forall(x, excess(x) >= 0), bounds(x), only=True)
    p.apply(nonnegative_sum(N, excess))
    p.apply(added_sums(N, own, q, lambda x: own(x) + q(x)))
    p.apply(added_sums(N, excess, r, lambda x: own(x) + q(x)))
    p.have(excess(y) <= total(N, excess))
    p.by(bounds(y), divergence)


@lemma(
    forall(
        M,
        N,
        r,
        implies(
            is_distribution(N, r),
            forall(
                epsilon,
                exists(
                    q, all_of(M(q), is_distribution(N, q), forall(x, q(x) > 0), divergence(N, r, q) < epsilon)
                ),
            ),
            in_closure(M, N, r),
        ),
    )
)
def close_in_divergence(p: Proof) -> None:
    """What positive members approximate in KL, as the papers ask, lies in the model's closure."""
    approximated = p.last
    p.unfold(epsilon)
    near = p.obtain(approximated(epsilon * epsilon / 4))
    small = p.last
    with p.proving(forall(y, abs(near(y) - r(y)) < epsilon)) as inner:
        inner.by(small, inner.apply(divergence_bounds_gap(N, r, near, y)), only=True)
    p.take(near)
