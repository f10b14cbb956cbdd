"""The argument of Proposition 3 of Montúfar (2015), stated for the one target that it uses."""

from fractions import Fraction

from symdbm import Distribution
from symdbm.claims.approximates import Approximates
from symdbm.constructions.obstacles import QUICK, rule_out
from symdbm.lemmas.dbms import has_units
from symdbm.lemmas.modes import mixtures
from symdbm.lemmas.parities import parity, parity_is_distribution
from symdbm.logic import any_of, forall, function, implies
from symdbm.logic.machines import DBM, DBN, RBM, VECTOR, in_closure
from symdbm.proofs.montufar.m_proposition_3 import L, dbm_mixes, dbn_mixes, mixtures_are_wide, sizes
from symdbm.steps import Proof, Steps, cases, earlier, illustration, lemma, statement, states

n, m = sizes(0), sizes(1)
models = RBM(n, m), DBN(sizes, L), DBM(sizes, L)
q = function("q", VECTOR)


@lemma(forall(sizes, q, implies(has_units(sizes), RBM(n, m, q), mixtures(n, m)(q))))
def rbm_mixes(p: Proof) -> None:
    """An RBM is a DBN with one hidden layer, so it too mixes one product for each hidden state."""
    p.apply(dbn_mixes(sizes, 1, q), DBN)


@lemma(
    forall(
        sizes,
        L,
        implies(
            has_units(sizes),
            n >= 1,
            any_of(*(in_closure(model, 2**n, parity(n)) for model in models)),
            m >= n - 1,
        ),
    )
)
def parity_width(p: Proof) -> None:
    """The pigeonhole argument holds for each kind of network."""
    for model, mixes in zip(models, [rbm_mixes(sizes), dbn_mixes(sizes, L), dbm_mixes(sizes, L)]):
        with p.proving(implies(in_closure(model, 2**n, parity(n)), p.goal)) as inner:
            inner.apply(mixtures_are_wide(n, m, model), mixes)


@statement("Parity on n bits needs n − 1 units in the first hidden layer", claim=parity_width, place=38)
def proof(large: bool = False) -> Steps:
    """An RBM, DBN or DBM approximates the uniform distribution on the even strings of n bits only if its
    first hidden layer has n − 1 units or more, whatever lies above that layer."""
    yield earlier("m-proposition-3", "each even string needs a hidden state of its own")
    yield from (parity_is_distribution, rbm_mixes, parity_width)

    def is_ruled_out(n: int) -> bool:
        even = Distribution({x: 1 for x in states(n) if x.count("1") % 2 == 0})
        goal, deep = Approximates(even, Fraction(1, 1000)), (n - 2, n)
        shapes = {"rbm": deep[:1], "dbn": deep, "dbm": deep}
        return all(rule_out(kind, hidden, goal, QUICK) for kind, hidden in shapes.items())

    yield illustration(
        cases(
            "A certificate rules out n − 2 units at KL ≤ 0.001", is_ruled_out, n=range(2, 13 if large else 9)
        )
    )


if __name__ == "__main__":
    proof.main()
