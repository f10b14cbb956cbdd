"""The RBM's parameter count in the conclusion of Montúfar and Ay (2011)."""

from symdbm import Cube
from symdbm.constructions.designs import certificate
from symdbm.lemmas.bits import doubled_power
from symdbm.logic import forall, whole
from symdbm.logic.values import value
from symdbm.proofs.montufar_ay.ma_counting import entries, shallow, shallow_count
from symdbm.steps import Proof, Step, Steps, cases, identity, illustration, lemma, statement

n = whole("n", 1)
count, in_print = shallow(n, 2**n // 2 - 1), 2**n / 2 * n + 2**n / 2


@lemma(forall(n, count == in_print - 1))
def one_fewer(p: Proof) -> None:
    """At every n it has one fewer: (2ⁿ/2)·n + 2ⁿ/2 − 1."""
    half = 2 ** (n - 1)
    p.have((2**n // 2 == half) & (2**n / 2 == half), doubled_power(n - 1))
    p.apply(shallow_count(n, 2**n // 2 - 1))


@statement(
    "The RBM's parameter count is one too many",
    claim=forall(n, count == in_print),
    source="Montúfar and Ay 2011, conclusion",
    expect="refuted",
    slip="misprint",
    place=27,
)
def proof() -> Steps:
    """The preprint says that the RBM with 2ⁿ/2 − 1 hidden units "has (2ⁿ/2)·n + 2ⁿ/2 parameters". It has one
    fewer. The order of growth, which is the paper's point, is right."""
    yield one_fewer

    def is_counted(k: int) -> Step:
        return identity("", entries(certificate("rbm", Cube(k), "pairs")), value(count, {n.shape: k}))

    yield illustration(cases("Corollary 2's real RBM has so many", is_counted, n=range(1, 6)))


if __name__ == "__main__":
    proof.main()
