"""The least k in the depth formula of Theorem 1 of Montúfar (2015)."""

from symdbm.logic import forall, implies, log, whole
from symdbm.logic.functions import whole_power
from symdbm.proofs.montufar.m_theorem_1 import divisor, divisor_range, width
from symdbm.steps import Proof, Steps, lemma, statement

k = whole("k")


@lemma(forall(k, (divisor(width(k)) > 0) == (k >= 1)))
def positive_divisor(p: Proof) -> None:
    """At k = 0 the width n′ is 2, and the divisor is 0."""
    p.compute(log(2) > 0)
    p.have(implies(k == 0, width(k) == 2), whole_power)
    p.by(divisor_range(k))


@statement(
    "The depth formula is meant for k ≥ 1",
    claim=positive_divisor,
    source="Montúfar 2015, Theorem 1",
    slip="remark",
    place=28,
)
def proof() -> Steps:
    """The formula's divisor is positive just when k ≥ 1, so the theorem's natural numbers start at 1. Its
    proof has sequences for n = n′ only; `m-theorem-1` gives each smaller n its own."""
    yield positive_divisor


if __name__ == "__main__":
    proof.main()
