"""Proposition 3 of Montúfar (2015), with one visible unit."""

from collections.abc import Callable
from operator import truediv
from typing import Any

import numpy as np
import sympy

from symdbm.lemmas.closure import any_support, larger_model, member_in_closure, whole_support
from symdbm.lemmas.dbms import one_layer_is_rbm
from symdbm.logic import WHOLE, forall, if_else, implies, term, whole
from symdbm.logic.machines import DBM, RBM, SET, is_universal
from symdbm.proofs._generic import t
from symdbm.proofs.montufar.m_proposition_3 import L, is_either_universal, is_wide, proposition_3, sizes
from symdbm.proofs.montufar_ay.ma_corollary_2 import corollary_2
from symdbm.steps import (
    Family,
    Proof,
    Steps,
    earlier,
    illustration,
    lemma,
    normalised,
    statement,
    tends,
    unknowns,
)

l = whole("l")
one_unit = term(lambda l: if_else(l == 0, 1, 0), (WHOLE, WHOLE))


@lemma(is_universal(DBM(one_unit, 1), 2))
def bias_is_enough(p: Proof) -> None:
    """One visible unit is universal with an empty hidden layer."""
    everything, rbm, dbm = term(lambda x: True, SET), RBM(1, 0), DBM(one_unit, 1)
    p.apply(any_support(rbm, 2, everything), corollary_2(1))
    p.apply(larger_model(rbm, dbm, 2, everything), one_layer_is_rbm(one_unit), member_in_closure(dbm, 2))
    p.apply(whole_support(dbm, 2, everything))


@lemma(
    bias_is_enough.claim
    & forall(sizes, L, implies(forall(l, sizes(l) >= 1), is_either_universal, is_wide(sizes(0), sizes(1))))
)
def only_empty_layers(p: Proof) -> None:
    """If no layer is empty, the proposition holds for one visible unit too."""
    p.use(bias_is_enough)
    with p.proving(p.goal.args[1]) as inner:
        inner.by(proposition_3(sizes(0), sizes, L))


def alone(bias: Any) -> Family:
    """One visible unit, and no hidden one."""
    return Family.of("rbm", [np.zeros((1, 0))], [[bias], []], t)


@statement(
    "One visible unit needs no hidden unit",
    claim=only_empty_layers,
    source="Montúfar 2015, Proposition 3",
    slip="remark",
    place=30,
)
def proof(odds: Callable[[Any, Any], Any] = truediv) -> Steps:
    """At n₀ = 1 the proposition asks for one hidden unit, though the visible bias alone is universal. That
    matters only if a layer may be empty. With no empty layer, the proposition holds as it is printed."""
    yield earlier("ma-corollary-2", "at n = 1, an RBM needs no hidden unit")
    yield bias_is_enough
    yield earlier("m-proposition-3", "the bound holds from two visible units on")
    yield only_empty_layers
    p = unknowns(["0", "1"])
    yield illustration(
        tends(
            "The bias log(p₁/p₀) gives any positive p", alone(sympy.log(odds(p["1"], p["0"]))), normalised(p)
        )
    )


if __name__ == "__main__":
    proof.main()
