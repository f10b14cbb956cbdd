"""Two displayed lines in step 3 of the proof of Theorem 1 of Montúfar and Ay (2011)."""

from symdbm.lemmas.affine import off_pair, terms
from symdbm.lemmas.finite_sums import scaled_sum
from symdbm.logic import Term, forall, implies, indicator, positive, total, whole
from symdbm.logic.machines import bit, dot
from symdbm.proofs.montufar_ay.ma_pair_unit import c_bar, falls, w_bar, λ1, λ2
from symdbm.steps import Proof, Steps, follows, lemma, printed, statement

n, a = whole("n", 1), positive("a")
u, v, j = whole("u", below=2**n), whole("v", below=2**n), whole("j", below=n)


def lines(count: Term) -> Term:
    """w̄·v and c̄ as they are displayed, for ṽ = u, where the preprint has n − 1 as the count."""
    product = a / 2 * (count - off_pair(n, u, j, v)) + (λ2 - λ1) * indicator(bit(v, j))
    both = (dot(n, w_bar(u, j, a, λ1, λ2), v) == product) & (c_bar(n, u, j, a, λ1) == λ1 - a / 2 * count)
    return forall(n, u, j, v, a, λ1, λ2, implies(bit(u, j), both))


ones = total(n, lambda i: indicator((i != j) & bit(u, i)))


@lemma(lines(ones))
def mended(p: Proof) -> None:
    """Both hold with the number of ones of ṽ outside position j for n − 1."""
    p.apply(scaled_sum(n, a / 2, ones.args[1], terms(c_bar(n, u, j, a, λ1).args[1])))
    p.have(p.goal.args[1], dot)
    p.by(falls(n, u, j, a, λ1, λ2, v))


@statement(
    "Step 3 has n − 1 for the number of ones",
    claim=lines(n - 1),
    source="Montúfar and Ay 2011, Theorem 1, step 3",
    expect="refuted",
    slip="misprint",
    place=23,
)
def proof() -> Steps:
    """In the preprint, the displayed w̄·v and c̄ have n − 1 where their definitions give the number of ones of
    ṽ outside position j. The two errors cancel, and the proof uses only the sum."""
    yield printed(follows("The two lines", lines(n - 1)))
    yield from (mended, falls)


if __name__ == "__main__":
    proof.main()
