"""Corollary 2 of Montúfar (2015), as its supplement argues it."""

from symdbm import build
from symdbm.lemmas.bits import added_exponents
from symdbm.lemmas.dbms import dbm_is_positive
from symdbm.lemmas.maps import (
    approximates_map,
    deterministic_map,
    equally_likely_inputs,
    universal_conditionals,
)
from symdbm.lemmas.mixtures import is_conditional
from symdbm.lemmas.partitions import is_below
from symdbm.lemmas.stacks import narrow
from symdbm.lemmas.termwise import is_positive
from symdbm.logic import WHOLE, forall, function, implies, indicator, whole
from symdbm.logic.machines import MATRIX, VECTOR
from symdbm.proofs.montufar.m_theorem_1 import dbm, sufficient, sufficient_depth, width
from symdbm.steps import Proof, Steps, earlier, illustration, lemma, statement, within

MAPS = {
    "A noisy channel, with one input a million times rarer than the other": (
        1,
        {"000": 7_000_000, "001": 2_000_000, "010": 1_000_000, "101": 1, "110": 3, "111": 6},
    ),
    "A half adder, which is deterministic": (2, {"0000": 1, "0101": 1, "1001": 1, "1110": 1}),
}


n, k, L = whole("n", 1), whole("k", 1), whole("L", 1)
m, K, f = whole("m", 1, below=n + 1), function("K", MATRIX), function("f", WHOLE, WHOLE)
inputs, outputs, i = 2**m, 2 ** (n - m), whole("i", below=2**m)
is_deep = (n <= width(k)) & (L >= sufficient(k))

stochastic = forall(
    K, implies(is_conditional(outputs, inputs, K), approximates_map(dbm(n, L), inputs, outputs, K))
)
deterministic = forall(
    f,
    implies(
        forall(i, is_below(f(i), outputs)),
        approximates_map(dbm(n, L), inputs, outputs, lambda o, i: indicator(o == f(i))),
    ),
)


@lemma(forall(n, k, L, m, implies(is_deep, stochastic & deterministic)))
def corollary_2(p: Proof) -> None:
    """At the depth of Theorem 1 a DBM is such a model, and its first m units are the input."""
    q = function("q", VECTOR)
    p.have(inputs * outputs == 2**n, added_exponents(m, n - m))
    p.apply(sufficient_depth(n, k, L))
    with p.proving(forall(q, implies(dbm(n, L)(q), is_positive(inputs * outputs, q)))) as inner:
        inner.apply(dbm_is_positive(narrow(n), L, q))
    with p.proving(stochastic) as inner:
        inner.apply(universal_conditionals(dbm(n, L), inputs, outputs, K))
    every_map = p.last
    with p.proving(deterministic) as inner:
        inner.apply(every_map(inner.apply(deterministic_map(inputs, outputs, f)).formula.args[2]))


@statement(
    "Deep narrow Boltzmann machines approximate every stochastic map",
    claim=corollary_2,
    source="Montúfar 2015, Corollary 2",
    place=20,
)
def proof() -> Steps:
    """At the depth of Theorem 1, the conditionals of a DBM approximate every stochastic map from its first m
    visible units to the others, for any 1 ≤ m ≤ n, and so every deterministic map."""
    yield from (equally_likely_inputs, universal_conditionals, deterministic_map)
    yield earlier("m-theorem-1", "every joint distribution of inputs and outputs is approximated")
    yield corollary_2
    for text, (given, table) in MAPS.items():
        network = build("dbm", table, "1e-9", method="gray", inputs=given).network
        yield illustration(within(text, network, table, "1e-9", given))


if __name__ == "__main__":
    proof.main()
