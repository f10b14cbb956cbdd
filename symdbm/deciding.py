"""Deciding a claim from the network alone: the planner proposes, and the claim's own checker judges."""

from concurrent.futures import Executor
from typing import TypeVar

from symdbm.checking import Result, Subject
from symdbm.claims.approximates import Approximates
from symdbm.claims.claim import Claim
from symdbm.errors import InputError
from symdbm.model.layers import Exact
from symdbm.plans.attempts import Cheapest
from symdbm.verify.enclosing import Planner

Weighted = TypeVar("Weighted", bound=Exact)


def decide(network: Subject, claim: Claim, executor: Executor | None = None) -> Result[Subject]:
    if claim.needs_weights and not isinstance(network, Exact):
        raise InputError(f"this {network} has no weights, and the claim is about weights")
    options = {"planner": Cheapest(*claim.precision)} if claim.precision else {}
    return Result.of(network, claim, claim.check(network, executor, **options))


def first_bound(
    network: Weighted, claim: Approximates, planner: Planner, executor: Executor | None = None
) -> Result[Weighted]:
    """The verdict of the first sum that bounds the KL from above, for a search that tries many networks."""
    for found in claim.findings(network, executor, planner):
        if found.kl and found.kl.high:
            break
    return Result.of(network, claim, found)
