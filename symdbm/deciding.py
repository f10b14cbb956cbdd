"""Deciding a claim from the network alone: the planner proposes, and the claim's own checker judges."""

from concurrent.futures import Executor

from symdbm.checking import Result, Subject
from symdbm.claims.claim import Claim
from symdbm.errors import InputError
from symdbm.model.layers import Exact
from symdbm.plans.attempts import Cheapest


def decide(network: Subject, claim: Claim, executor: Executor | None = None) -> Result[Subject]:
    if claim.needs_weights and not isinstance(network, Exact):
        raise InputError(f"this {network} has no weights, and the claim is about weights")
    options = {"planner": Cheapest()} if claim.takes_planner else {}
    return Result.of(network, claim, claim.check(network, executor, **options))
