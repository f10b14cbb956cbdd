"""Proposition 7 of Montúfar (2015)."""

from symdbm import Distribution
from symdbm.lemmas.closure import (
    carried,
    member_in_closure,
    normalised_weights,
    proportional_weights,
    same_point,
)
from symdbm.lemmas.finite_sums import nonnegative_sum, scaled_sum, zero_sum
from symdbm.lemmas.hadamard import hadamard, hadamard_model
from symdbm.lemmas.termwise import alike, is_positive
from symdbm.logic import forall, function, implies, mapping, total, whole
from symdbm.logic.machines import (
    MODEL,
    SET,
    VECTOR,
    in_closure,
    is_distribution,
    is_supported,
    normalised,
    reaches,
    simplex,
)
from symdbm.steps import Proof, Steps, identity, illustration, lemma, statement

N, M, S = whole("N", 1), function("M", MODEL), function("S", SET)
r, s, x = function("r", VECTOR), function("s", VECTOR), whole("x", below=N)
ratio = mapping(x, s(x) / r(x))
s_prime = normalised(N, ratio)
products = hadamard_model(N, r, M)


@lemma(
    forall(
        N,
        r,
        s,
        implies(is_positive(N, r), is_distribution(N, s), forall(x, ratio(x) >= 0) & (total(N, ratio) > 0)),
    )
)
def normaliser(p: Proof) -> None:
    """s/r can be normalised."""
    p.use(p.unfolded(is_distribution(N, s)))
    p.have(forall(x, (ratio(x) >= 0) & implies(ratio(x) <= 0, s(x) == 0)))
    p.apply(nonnegative_sum(N, ratio))
    with p.proving(implies(total(N, ratio) <= 0, False)) as q:
        q.apply(zero_sum(N, s))


@lemma(forall(N, S, r, s, implies(is_positive(N, r), simplex(N, S, s), simplex(N, S, s_prime))))
def same_support(p: Proof) -> None:
    """If s is a distribution on S, then so is s′ = s/r, normalised."""
    p.use(p.unfolded(simplex(N, S, s)))
    p.apply(normaliser(N, r, s))
    p.apply(normalised_weights(N, ratio))
    with p.proving(is_supported(N, S, s_prime)) as q:
        q.unfold(x)
        q.have((s(x) == 0) & (r(x) > 0), is_supported)
        q.by(normalised)
    p.by(simplex)


@lemma(
    forall(
        N,
        r,
        s,
        implies(
            is_positive(N, r),
            is_distribution(N, s),
            (total(N, lambda x: r(x) * s_prime(x)) > 0) & alike(N, hadamard(N, r, s_prime), s),
        ),
    )
)
def neutralised(p: Proof) -> None:
    """r ∗ s′ = s, and its normaliser is not 0."""
    Z, weight = total(N, ratio), mapping(x, r(x) * s_prime(x))
    p.apply(normaliser(N, r, s))
    positive_total, unit_total = p.have(Z > 0), p.have(total(N, s) == 1, is_distribution)
    with p.proving(forall(x, weight(x) == 1 / Z * s(x))) as q:
        q.by(q.have(r(x) > 0), positive_total, normalised, only=True)
    p.have(
        total(N, weight) > 0, p.apply(scaled_sum(N, 1 / Z, s, weight)), positive_total, unit_total, only=True
    )
    p.apply(proportional_weights(N, 1 / Z, s, weight))
    p.have(alike(N, normalised(N, s), s), unit_total, normalised, only=True)
    p.by(hadamard)


@lemma(forall(N, r, M, S, implies(is_positive(N, r), reaches(M, N, S), reaches(products, N, S))))
def neutralisation(p: Proof) -> None:
    """M approximates s′, and the product is continuous there. So r ∗ M approximates s."""
    p.unfold(s)
    p.use(p.unfolded(same_support(N, S, r, s), simplex))
    near = p.apply(p.unfolded(reaches(M, N, S))(s_prime)).formula
    p.apply(neutralised(N, r, s))
    member = function("m", VECTOR)
    with p.proving(forall(member, implies(M(member), in_closure(products, N, hadamard(N, r, member))))) as q:
        with q.proving(products(hadamard(N, r, member))) as inner:
            inner.take(member)
        q.apply(member_in_closure(products, N, hadamard(N, r, member)))
    carried(p, near, products, N, lambda member: hadamard(N, r, member))
    p.apply(same_point(products, N, hadamard(N, r, s_prime), s))


@statement(
    "A positive r can be neutralised", claim=neutralisation, source="Montúfar 2015, Proposition 7", place=15
)
def proof() -> Steps:
    """On any N states: if r is strictly positive and a model M approximates every distribution on S, then
    so does r ∗ M."""
    yield normaliser
    yield same_support
    yield neutralised
    yield neutralisation
    r, s = Distribution([1, 2, 3, 4]), Distribution({"00": 1, "11": 2})
    s_prime = Distribution({x: s[x] / r[x] for x in s})
    yield illustration(identity("r ∗ s′ = s for r = (1, 2, 3, 4)/10 and s = (1, 0, 0, 2)/3", r * s_prime, s))


if __name__ == "__main__":
    proof.main()
