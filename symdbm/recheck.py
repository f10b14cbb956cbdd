"""Checking, scoring, evaluating or sampling a network or a file as the user has it in hand."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from symdbm.checking import Result
from symdbm.claims.approximates import Approximates
from symdbm.claims.impossible import Impossible
from symdbm.deciding import decide
from symdbm.errors import InputError
from symdbm.exact import integer
from symdbm.files.goals import amended, read_goal
from symdbm.files.load import load
from symdbm.files.targets import read_target
from symdbm.files.text import FilePath
from symdbm.model.architecture import Architecture
from symdbm.model.distribution import Distribution
from symdbm.network import Blueprint, Network
from symdbm.plans import evaluation, sampling, scoring
from symdbm.plans.evaluation import DIGITS, weighted


def read_against(
    network: Network | Blueprint, target: Any, **reading: Any
) -> tuple[Distribution | None, tuple[str, ...]]:
    """A target, if one is given, coded as the network codes it; and notes on how it was read."""
    if target is None:
        if given := [name for name, value in reading.items() if value is not None]:
            raise InputError(f"--{given[0]} says how to read --target, which is not given")
        return None, ()
    read = read_target(target, **reading, like=network.variables, levels=network.levels)
    return read.distribution, read.notes


def check(
    network: Network | Blueprint | FilePath,
    target: Any = None,
    epsilon: Any = None,
    *,
    inputs: int | None = None,
    executor: Executor | None = None,
    **reading: Any,
) -> Result:
    """Decide a network's own claim, perhaps with one part replaced, or the claim that both parts make."""
    network = network if isinstance(network, Architecture) else load(network)
    own = network.claim
    if target is None:
        read_against(network, None, **reading)  # refuses table options that have no table
        if own and epsilon is None and inputs is None:
            return decide(network, own, executor)
    old = own.goal if isinstance(own, Impossible) else own
    if isinstance(old, Approximates) and (target is None or epsilon is None):
        epsilon = old.epsilon if epsilon is None else epsilon
        inputs = old.inputs if inputs is None else inputs
    if target is not None and epsilon is not None:
        like = {"like": network.variables, "levels": network.levels}
        goal = read_goal(target, epsilon, inputs or 0, **reading, **like)
    elif isinstance(old, Approximates):
        goal = amended(old, epsilon, inputs or 0)
    else:
        raise InputError("the network claims no bound of its own, so give both --target and --epsilon")
    if isinstance(own, Impossible):
        return replace(decide(network, replace(own, goal=goal.implied), executor), notes=goal.notes)
    return goal.answer(decide(network, goal.claim, executor))


def score(
    network: Network | FilePath,
    target: Any,
    digits: int | None = None,
    *,
    executor: Executor | None = None,
    **reading: Any,
) -> scoring.Score:
    """A network's divergence from a target, its log-likelihood and its total variation, every digit proved.

    >>> print(score(Network.of("rbm", [[[0]]], [[0], [0]]), {"0": 3, "1": 1}, digits=5).total_variation)
    0.25000
    """
    held = with_weights(network, digits)
    read = read_target(target, **reading, like=held.variables, levels=held.levels)
    return replace(scoring.score(held, read.distribution, digits, executor), notes=read.notes)


def evaluate(
    network: Network | FilePath,
    digits: int | None = None,
    *,
    table: bool = False,
    marginals: bool = True,
    layer: int = 0,
    executor: Executor | None = None,
) -> evaluation.Evaluation:
    """ln Z (the top RBM's, for a DBN) and one layer's unit marginals; with `table`, its distribution."""
    held = with_weights(network, digits)
    return evaluation.evaluate(held, digits, table=table, marginals=marginals, layer=layer, executor=executor)


def sample(network: Network | FilePath, count: int, seed: int) -> list[str]:
    """`count` visible states. They are no Markov chain: each is drawn afresh from the distribution itself."""
    return list(sampling.draws(with_weights(network), integer(count, "count"), integer(seed, "seed")))


def with_weights(network: Network | FilePath, digits: int | None = None) -> Network:
    """A file's irrational weights are read finely enough for these digits."""
    return weighted(network if isinstance(network, Architecture) else load(network, digits=digits or DIGITS))
