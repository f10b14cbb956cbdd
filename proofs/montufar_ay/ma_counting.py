"""The parameter counts of Montúfar and Ay (2011), and the necessary sizes that they give."""

from typing import Any

from symdbm import Cube, Network
from symdbm.constructions.designs import certificate
from symdbm.lemmas.closure import larger_universal_model
from symdbm.lemmas.dbms import has_units
from symdbm.lemmas.facts import Fact, theorem_of
from symdbm.lemmas.finite_sums import constant_sum
from symdbm.logic import (
    WHOLE,
    Term,
    all_of,
    ceiling,
    define,
    forall,
    function,
    if_else,
    implies,
    positive,
    real,
    total,
    whole,
)
from symdbm.logic.machines import DBM, DBN, RBM, VECTOR, is_universal
from symdbm.logic.values import value
from symdbm.sizes import sizes
from symdbm.steps import Proof, Step, Steps, cases, cite, identity, illustration, lemma, statement

n, depth, m, layers = whole("n", 1), whole("L", 1), whole("m"), function("n", WHOLE, WHOLE)

parameters = define(
    "parameters", (layers, depth), layers(0) + total(depth, lambda l: (layers(l) + 1) * layers(l + 1))
)
"""The visible biases, and each hidden layer's weights and biases."""


def shallow(n: Any, m: Any) -> Term:
    """The parameters of an RBM."""
    return parameters(lambda l: if_else(l == 0, n, m), 1)


def _needs(model: Term, units: Term, count: Term) -> Term:
    return implies(is_universal(model, 2**units), count >= 2**units - 1)


# In the exponentials of its d parameters, each model is the image of a rational map. That is a semialgebraic
# set of dimension d at most, and so is its closure.
dimension = cite(
    "A universal DBN or DBM has at least as many parameters as the simplex has dimensions",
    "the dimension argument of Montúfar and Ay 2011, Section 1, and Montúfar 2015, section 5.2",
    forall(
        layers,
        depth,
        implies(
            has_units(layers),
            all_of(
                *(
                    _needs(model, layers(0), parameters(layers, depth))
                    for model in (DBN(layers, depth), DBM(layers, depth))
                )
            ),
        ),
    ),
)
least_depth, least_units = (2**n - (n + 1)) / (n * (n + 1)), (2**n - (n + 1)) / (n + 1)


@lemma(forall(n, depth, parameters(lambda l: n, depth) == depth * (n**2 + n) + n))
def deep_count(p: Proof) -> None:
    """L hidden layers of width n have L(n² + n) + n parameters."""
    p.apply(constant_sum(depth, lambda l: (n + 1) * n, n**2 + n))
    p.by(parameters)


@lemma(forall(n, m, shallow(n, m) == m * (n + 1) + n))
def shallow_count(p: Proof) -> None:
    """An RBM with m hidden units has m(n + 1) + n."""
    p.by(parameters, total, total)


a, b, c = real("a"), positive("b"), real("c")


@lemma(forall(a, b, c, implies(c * b >= a, c >= a / b)))
def divided_bound(p: Proof) -> None:
    p.by()


def _deep_enough(p: Proof) -> None:
    p.apply(Fact(theorem_of(dimension))(lambda l: n, depth))
    p.use(deep_count(n, depth))
    p.apply(divided_bound(2**n - (n + 1), n * (n + 1), depth))


@lemma(forall(n, depth, implies(is_universal(DBN(lambda l: n, depth), 2**n), depth >= least_depth)))
def necessary_dbn_depth(p: Proof) -> None:
    """So a universal DBN has at least (2ⁿ − n − 1)/(n(n + 1)) hidden layers."""
    _deep_enough(p)


@lemma(forall(n, depth, implies(is_universal(DBM(lambda l: n, depth), 2**n), depth >= least_depth)))
def necessary_dbm_depth(p: Proof) -> None:
    """A DBM has the same parameters, and so the same bound."""
    _deep_enough(p)


@lemma(forall(n, m, implies(is_universal(RBM(n, m), 2**n), m >= least_units)))
def necessary_rbm_units(p: Proof) -> None:
    """An RBM is a DBN with one hidden layer, so a universal one has at least (2ⁿ − n − 1)/(n + 1) units."""
    two, q = shallow(n, m).args[0], function("q", VECTOR)
    p.have(forall(q, implies(RBM(n, m, q), DBN(two, 1, q))), DBN)
    p.apply(larger_universal_model(RBM(n, m), DBN(two, 1), 2**n))
    p.apply(Fact(theorem_of(dimension))(two, 1))
    p.use(shallow_count(n, m))
    p.apply(divided_bound(2**n - (n + 1), n + 1, m))


@lemma(necessary_dbn_depth.claim & necessary_dbm_depth.claim & necessary_rbm_units.claim)
def necessary_sizes(p: Proof) -> None:
    """All three together."""
    p.use(necessary_dbn_depth, necessary_dbm_depth, necessary_rbm_units)


def entries(network: Network) -> int:
    return sum(array.size for array in network.W + network.b)


@statement(
    "Parameter counts, and the sizes that are necessary",
    claim=necessary_sizes,
    source="Montúfar and Ay 2011, Section 1; Montúfar 2015, Theorem 1 and supplement",
    place=8,
)
def proof() -> Steps:
    """A universal DBN or DBM of width n has at least (2ⁿ − n − 1)/(n(n + 1)) hidden layers, and a universal
    RBM at least (2ⁿ − n − 1)/(n + 1) hidden units."""
    yield from (deep_count, shallow_count, dimension)
    yield from (necessary_dbn_depth, necessary_dbm_depth, necessary_rbm_units, necessary_sizes)
    table = sizes(5)

    def is_counted(k: int) -> Step:
        rbm, dbn, row = certificate("rbm", Cube(k)), certificate("dbn", Cube(k), "gray"), table[k - 1]
        counts = shallow(k, rbm.sizes[1]), parameters(lambda l: k, dbn.depth)
        return identity(
            "Entries and necessary sizes",
            [entries(rbm), entries(dbn), row.units_necessary, row.depth_necessary],
            [value(x, {n.shape: k}) for x in (*counts, ceiling(least_units), ceiling(least_depth))],
        )

    yield illustration(cases("Real networks, and `symdbm bounds`, agree", is_counted, n=range(1, 6)))


if __name__ == "__main__":
    proof.main()
