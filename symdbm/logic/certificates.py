"""The checkers' results as theorems: the axioms by which the kernel's rules enter the logic."""

from collections.abc import Mapping
from typing import Any

from symdbm.claims.claim import Claim
from symdbm.claims.impossible import Impossible
from symdbm.claims.universal import Universal
from symdbm.errors import InputError, Undecided
from symdbm.logic.machines import DBM, DBN, RBM, VECTOR, divergence, is_universal
from symdbm.logic.terms import WHOLE, Term, forall, function, if_else, implies, mapping, term, whole
from symdbm.logic.theorems import Theorem, _theorem
from symdbm.model.architecture import Architecture, Kind


def listed(values: Mapping[int, Any], otherwise: Any = 0, name: str = "x") -> Term:
    """The function of a whole number that has these values."""
    x, value = whole(name), term(otherwise)
    for key in sorted(values, reverse=True):
        if term(values[key]).shape is not term(otherwise).shape:
            value = if_else(x == key, values[key], value)
    return mapping(x, value)


def model(network: Architecture) -> Term:
    """All the distributions of a binary architecture."""
    if network.levels != 2:
        raise InputError("the logic's machines have binary units")
    sizes = listed(dict(enumerate(network.sizes)), network.sizes[0], "l")
    models = {
        Kind.RBM: RBM(*network.sizes[:2]),
        Kind.DBN: DBN(sizes, network.depth),
        Kind.DBM: DBM(sizes, network.depth),
    }
    return models[network.kind]


def certified(network: Any, claim: Claim) -> Theorem:
    """What a certificate of universality or of impossibility says, once its checker has replayed it."""
    machine, count = model(network), 2 ** term(network.sizes[0], WHOLE)
    if type(claim) is Universal:
        formula = is_universal(machine, count)
    elif type(claim) is Impossible and not claim.goal.inputs:
        target, q = claim.goal.target, function("q", VECTOR)
        p = listed({state: target[target.cube.text(state)] for state in target.counts})
        formula = forall(q, implies(machine(q), divergence(count, p, q) > claim.goal.epsilon))
    else:
        raise InputError(f"the logic has no formula for the claim that {claim}")
    found = claim.check(network)
    if not found.verdict:
        raise Undecided(f"the certificate is {found.verdict}: {found.reason}")
    return _theorem(formula, sources=[f"rests on {claim.rests_on}"])
