"""The Hadamard product of Montúfar (2015), section 4, and passes through a conditional."""

from symdbm.lemmas.affine import terms
from symdbm.lemmas.closure import proportional_weights
from symdbm.lemmas.convergence import divided
from symdbm.lemmas.finite_sums import equal_sums, positive_sum, scaled_sum, swapped_sums
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.lemmas.termwise import alike, is_positive, termwise
from symdbm.logic import define, exists, forall, function, implies, mapping, real, total, whole
from symdbm.logic.machines import MATRIX, MODEL, VECTOR, is_distribution, normalised, passed

N, K, y, a, b, c = whole("N", 1), whole("K", 1), whole("y"), real("a"), real("b"), real("c")
x, h = whole("x", below=N), whole("h", below=K)
r, s, u, v, q = (function(name, VECTOR) for name in "rsuvq")
A, B, M = function("A", MATRIX), function("B", MATRIX), function("M", MODEL)

hadamard = define("hadamard", (N, r, s, x), normalised(N, lambda x: r(x) * s(x), x))
"""r ∗ s, on N states."""
hadamard_model = define(
    "hadamard_model", (N, r, M, q), exists(s, M(s) & forall(x, q(x) == hadamard(N, r, s, x)))
)
"""r ∗ M"""


@lemma(forall(N, u, v, implies(alike(N, u, v), alike(N, normalised(N, u), normalised(N, v)))))
def equal_weights(p: Proof) -> None:
    p.apply(equal_sums(N, u, v))
    p.by(normalised)


@lemma(
    forall(
        N, r, s, u, v, implies(alike(N, r, u), alike(N, s, v), alike(N, hadamard(N, r, s), hadamard(N, u, v)))
    )
)
def equal_factors(p: Proof) -> None:
    p.apply(equal_weights(N, lambda x: r(x) * s(x), lambda x: u(x) * v(x)))
    p.by(hadamard)


@lemma(forall(K, A, r, s, y, implies(alike(K, r, s), passed(K, A, r, y) == passed(K, A, s, y))))
def equal_inputs(p: Proof) -> None:
    p.apply(equal_sums(K, terms(passed(K, A, r, y)), terms(passed(K, A, s, y))))
    p.by(passed)


@lemma(forall(K, A, B, s, y, implies(alike(K, A(y), B(y)), passed(K, A, s, y) == passed(K, B, s, y))))
def equal_conditionals(p: Proof) -> None:
    p.apply(equal_sums(K, terms(passed(K, A, s, y)), terms(passed(K, B, s, y))))
    p.by(passed)


@lemma(
    forall(
        N,
        u,
        v,
        q,
        implies(
            is_positive(N, u),
            is_positive(N, v),
            forall(x, q(x) == u(x) * v(x)),
            alike(N, normalised(N, q), hadamard(N, normalised(N, u), normalised(N, v))),
        ),
    )
)
def product_of_weights(p: Proof) -> None:
    """The factors' own normalisers cancel in a Hadamard product."""
    both = mapping(x, normalised(N, u, x) * normalised(N, v, x))
    for w in u, v, q:
        p.apply(positive_sum(N, w))
    factor = 1 / total(N, u) * (1 / total(N, v))
    p.have(factor > 0, p.have(total(N, u) > 0), p.have(total(N, v) > 0), only=True)
    with p.proving(forall(x, both(x) == factor * q(x))) as inner:
        inner.have(q(x) == u(x) * v(x))
        inner.by(normalised, divided(u(x), total(N, u)), divided(v(x), total(N, v)))
    p.apply(proportional_weights(N, factor, q, both))
    p.by(hadamard)


@lemma(
    forall(
        N,
        K,
        u,
        A,
        v,
        total(N, lambda x: u(x) * total(K, lambda h: A(x, h) * v(h)))
        == total(K, lambda h: total(N, lambda x: u(x) * A(x, h)) * v(h)),
    )
)
def regrouped_sums(p: Proof) -> None:
    """uᵀ·(A·v) = (uᵀ·A)·v"""
    entry, (left, right) = mapping(x, h, u(x) * A(x, h) * v(h)), p.goal.args
    with termwise(p, left == total(N, lambda x: total(K, entry(x)))) as (inner, i):
        inner.apply(scaled_sum(K, u(i), lambda h: A(i, h) * v(h), entry(i)))
    with termwise(p, right == total(K, lambda h: total(N, lambda x: entry(x, h)))) as (inner, i):
        inner.apply(scaled_sum(N, v(i), lambda x: u(x) * A(x, i), lambda x: entry(x, i)))
    p.by(swapped_sums(N, K, entry))


@lemma(forall(N, r, s, implies(is_distribution(N, r), alike(N, s, r), is_distribution(N, s))))
def same_distribution(p: Proof) -> None:
    p.apply(equal_sums(N, s, r))
    p.by(is_distribution)
