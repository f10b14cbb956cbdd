"""From a target to a network with a proved bound."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from symdbm.checking import Result
from symdbm.claims.approximates import Approximates
from symdbm.constructions.steepness import approximate
from symdbm.exact import rational
from symdbm.files.targets import read_target


def build(
    kind: str,
    target: Any,
    epsilon: Any = "1e-9",
    *,
    method: str | None = None,
    bounded: bool = False,
    inputs: int = 0,
    executor: Executor | None = None,
    **reading: Any,
) -> Result:
    """An `rbm`, `dbn` or `dbm` with KL(target ‖ network) ≤ epsilon, proved for its very weights.

    The target is anything that `read_target` takes, and `reading` its options.

    >>> result = build("rbm", {"000": 1, "010": 1, "100": 1, "111": 1}, epsilon=0.01)
    >>> result.verdict.value, result.network.sizes
    ('proved', (3, 2))
    """
    bound = rational(epsilon)
    read = read_target(target, **reading)
    result = approximate(kind, Approximates(read.distribution, bound, inputs), method, bounded, executor)
    return replace(result, notes=read.notes + result.notes)
