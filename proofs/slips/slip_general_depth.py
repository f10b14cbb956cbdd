"""The depth for any n in the supplement of Montúfar (2015)."""

from symdbm import Cube
from symdbm.constructions.schedules.gray import gray_depth
from symdbm.lemmas.stacks import deeper_universal, narrow
from symdbm.logic import Term, ceiling, forall, if_else, implies, term, whole
from symdbm.logic.machines import DBM, is_universal
from symdbm.proofs._parts import replayed
from symdbm.proofs.beyond.star_schedules import depth, star_depths
from symdbm.proofs.montufar.m_theorem_1 import dbm, dbms_are_a_stack, divisor
from symdbm.steps import Proof, Steps, earlier, follows, lemma, statement

n, L = whole("n", 3, below=13), whole("L", 1)


def formula(n: Term) -> Term:
    return 2**n / (2 * divisor(n))


@lemma(forall(n, L, implies(L >= formula(n), is_universal(dbm(n, L), 2**n))))
def general_depth(p: Proof) -> None:
    """The `stars` schedules are within the formula, and the top RBM alone serves at n = 3."""
    larger = whole("n", 4, below=13)
    within = p.compute(forall(larger, depth(larger) <= formula(larger)))
    least = if_else(n == 3, 1, depth(n))
    p.have(least >= 1, depth)
    p.have(least <= L, within(n), only=True)
    p.have(is_universal(dbm(n, least), 2**n), star_depths(n), replayed("dbm", 3, "stars"))
    p.apply(deeper_universal(n, DBM(narrow(n)), least, L), dbms_are_a_stack(n))


@statement(
    "The supplement's depth holds for a DBM at n = 3 to 12, by other schedules",
    claim=general_depth,
    source="Montúfar 2015, supplement, comparisons with DBNs and RBMs",
    slip="gap",
    place=29,
)
def proof() -> Steps:
    """The supplement gives the depth 2ⁿ/(2(n − log₂ n − 1)) with no condition on n, and the proof's Gray
    sequences do not always meet it. The bound itself is true at each size checked here."""
    yield follows(
        "At n = 6 the Gray sequences take more layers", ceiling(formula(term(6))) < gray_depth(Cube(6))
    )
    yield earlier("star-schedules")
    yield general_depth


if __name__ == "__main__":
    proof.main()
