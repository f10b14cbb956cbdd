"""Checking a network or a file as the user has it in hand."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from symdbm.checking import Result
from symdbm.claims.approximates import Approximates
from symdbm.claims.impossible import Impossible
from symdbm.deciding import decide
from symdbm.errors import InputError
from symdbm.exact import rational
from symdbm.files.load import load
from symdbm.files.targets import read_target
from symdbm.files.text import FilePath
from symdbm.model.architecture import Architecture
from symdbm.model.distribution import Distribution
from symdbm.network import Blueprint, Network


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
    own, (target, notes) = network.claim, read_against(network, target, **reading)
    if own and target is None and epsilon is None and inputs is None:
        return decide(network, own, executor)
    goal = own.goal if isinstance(own, Impossible) else own
    if isinstance(goal, Approximates) and (target is None or epsilon is None):
        target = goal.target if target is None else target
        epsilon = goal.epsilon if epsilon is None else epsilon
        inputs = goal.inputs if inputs is None else inputs
    if target is None or epsilon is None:
        raise InputError("the network claims no bound of its own, so give both --target and --epsilon")
    goal = Approximates(target, rational(epsilon), inputs or 0)
    claim = replace(own, goal=goal) if isinstance(own, Impossible) else goal
    return replace(decide(network, claim, executor), notes=notes)
