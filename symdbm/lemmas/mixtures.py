"""A distribution, passed through a conditional."""

from symdbm.lemmas.affine import terms
from symdbm.lemmas.finite_sums import equal_sums, nonnegative_sum, scaled_sum, swapped_sums
from symdbm.lemmas.partitions import tight_sums
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import define, forall, function, implies, mapping, total, whole
from symdbm.logic.machines import MATRIX, VECTOR, is_distribution, passed

N, H = whole("N"), whole("H")
x, y, h = whole("x", below=N), whole("y", below=N), whole("h", below=H)
K, s = function("K", MATRIX), function("s", VECTOR)

is_conditional = define("is_conditional", (N, H, K), forall(h, is_distribution(N, lambda x: K(x, h))))
"""K(·, h) is a distribution on N states, for each of H states h."""


@lemma(forall(N, H, K, x, h, implies(is_conditional(N, H, K), K(x, h) >= 0)))
def conditional_is_nonnegative(p: Proof) -> None:
    p.apply(p.unfolded(is_conditional(N, H, K))(h))
    p.have(forall(y, K(y, h) >= 0), is_distribution)


@lemma(
    forall(
        N,
        H,
        K,
        s,
        x,
        h,
        implies(
            is_conditional(N, H, K),
            is_distribution(H, s),
            (K(x, h) * s(h) >= 0) & (K(x, h) * s(h) <= passed(H, K, s, x)),
        ),
    )
)
def passed_from_one(p: Proof) -> None:
    """A state gets at least what one state passes to it."""
    flow, other = terms(passed(H, K, s, x)), whole("g", below=H)
    with p.proving(forall(other, flow(other) >= 0)) as q:
        q.by(
            q.apply(conditional_is_nonnegative(N, H, K, x, other)),
            q.have(s(other) >= 0, is_distribution),
            only=True,
        )
    p.apply(nonnegative_sum(H, flow))
    p.have((flow(h) >= 0) & (flow(h) <= total(H, flow)))
    p.by(passed)


@lemma(
    forall(
        N,
        H,
        K,
        s,
        implies(is_conditional(N, H, K), is_distribution(H, s), is_distribution(N, passed(H, K, s))),
    )
)
def passed_is_distribution(p: Proof) -> None:
    flow = mapping(x, h, K(x, h) * s(h))
    with p.proving(forall(h, total(N, lambda x: flow(x, h)) == s(h))) as q:
        q.apply(p.unfolded(is_conditional(N, H, K))(h))
        q.apply(scaled_sum(N, s(h), lambda x: K(x, h), lambda x: flow(x, h)))
        q.have(total(N, lambda x: K(x, h)) == 1, is_distribution)
    p.apply(equal_sums(H, lambda h: total(N, lambda x: flow(x, h)), s))
    p.apply(equal_sums(N, passed(H, K, s), lambda x: total(H, flow(x))), passed)
    p.have(total(H, s) == 1, is_distribution)
    p.have(H >= 1, total)
    p.have(forall(x, passed(H, K, s, x) >= 0), passed_from_one(N, H, K, s, x, 0))
    p.unfold()
    p.by(swapped_sums(N, H, flow))


r = function("r", VECTOR)


@lemma(
    forall(
        N,
        r,
        s,
        implies(
            is_distribution(N, r), is_distribution(N, s), forall(x, r(x) <= s(x)), forall(y, r(y) == s(y))
        ),
    )
)
def dominated_distribution(p: Proof) -> None:
    """A distribution that is nowhere above another is the same."""
    p.apply(tight_sums(N, r, s, y), is_distribution)
