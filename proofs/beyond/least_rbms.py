"""The least universal RBMs, from both sides."""

from symdbm.lemmas.rbms import larger_universal_rbm
from symdbm.logic import Term, forall, term, whole
from symdbm.logic.machines import RBM, is_universal
from symdbm.proofs._parts import replayed, table
from symdbm.proofs.beyond.small_rbms import too_small
from symdbm.proofs.montufar_ay.ma_counting import necessary_rbm_units
from symdbm.steps import Proof, Steps, earlier, follows, lemma, statement

UNITS = {3: 3, 4: 4, 8: 28, 9: 51, 10: 93, 11: 170}
least, m = table("least", UNITS), whole("m")
small, large = whole("n", 3, below=5), whole("n", 8, below=12)


def is_least(n: Term) -> Term:
    return is_universal(RBM(n, m), 2**n) == (m >= least(n))


def _enough(p: Proof, n: Term, sizes: range) -> None:
    p.have(is_universal(RBM(n, least(n)), 2**n), *(replayed("rbm", size, "flat") for size in sizes), least)
    p.use(larger_universal_rbm(n, least(n), m))


@lemma(forall(small, m, is_least(small)))
def by_cases(p: Proof) -> None:
    """At n = 3 and 4, the flat rule gives the size, and one unit fewer is ruled out."""
    _enough(p, small, range(3, 5))
    p.by(too_small, larger_universal_rbm(small, m, least(small) - 1), least)


@lemma(forall(large, m, is_least(large)))
def by_counting(p: Proof) -> None:
    """At n = 8 to 11, the flat rule meets the count of parameters."""
    _enough(p, large, range(8, 12))
    count = p.compute(forall(large, least(large) - 1 < (2**large - (large + 1)) / (large + 1)))
    p.by(count(large), necessary_rbm_units(large, m), least)


@lemma(by_cases.claim & by_counting.claim)
def least_rbms(p: Proof) -> None:
    """Both together."""
    p.use(by_cases, by_counting)


@statement("The least universal RBMs on 3, 4 and 8 to 11 units", claim=least_rbms, place=39)
def proof(large: bool = False) -> Steps:
    """The least universal RBM has 3, 4, 28, 51, 93 and 170 hidden units at n = 3, 4 and 8 to 11."""
    yield earlier("small-rbms")
    yield earlier("ma-counting")
    yield from (by_cases, by_counting, least_rbms)
    if large:
        claim = forall(m, is_universal(RBM(12, m), 2 ** term(12)) == (m >= 315))
        facts = replayed("rbm", 12, "flat"), larger_universal_rbm(12, 315), necessary_rbm_units(12)
        yield follows("At n = 12 it has 315", claim, *facts)


if __name__ == "__main__":
    proof.main()
