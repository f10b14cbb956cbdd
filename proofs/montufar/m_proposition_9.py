"""Proposition 9 of Montúfar (2015), which restates Theorem 1 of Montúfar and Ay (2011)."""

from symdbm import steps
from symdbm.logic import forall, implies
from symdbm.logic.machines import RBM, reaches
from symdbm.proofs.montufar_ay.ma_theorem_1 import J, U, are_pairs, m, n, theorem_1, union
from symdbm.steps import Proof, Steps, earlier, family, illustration, lemma, statement, tends, unknowns


@lemma(forall(n, m, U, J, implies(are_pairs(m + 1), reaches(RBM(n, m), 2**n, union(m + 1)))))
def proposition_9(p: Proof) -> None:
    """Take k = m + 1."""
    p.apply(theorem_1(n, m + 1, U, J))


@statement(
    "An RBM reaches one pair more than it has hidden units",
    claim=proposition_9,
    source="Montúfar 2015, Proposition 9",
    place=17,
)
def proof() -> Steps:
    """An RBM with m hidden units approximates every distribution on any m + 1 pairs of adjacent states."""
    yield earlier("ma-theorem-1")
    yield proposition_9
    target = unknowns(["0000", "0001", "0110", "1110", "1001", "1011"])
    rbm = family("rbm", target, "pairs")
    yield illustration(tends(f"Three pairs, by an {rbm.architecture}", rbm, steps.normalised(target)))


if __name__ == "__main__":
    proof.main()
