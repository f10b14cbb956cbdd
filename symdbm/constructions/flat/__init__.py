"""Flat directions: those that ship in `found/`, the searches for them, and the weights that they give.

Nothing here is trusted. The kernel replays a direction each time that it is used as a certificate.
"""

import json
from importlib.resources import files
from typing import Any

import numpy as np

from symdbm.constructions.flat.weights import FlatRBM
from symdbm.cube.states import Cube
from symdbm.errors import InputError


def flat_rbm(cube: Cube) -> FlatRBM:
    """A universal RBM: the shipped one, or the double of that on one unit fewer.

    >>> [flat_rbm(Cube(n)).hidden for n in range(1, 6)]
    [0, 1, 3, 4, 6]
    """
    require_binary(cube)
    if cube.n == 1:
        return FlatRBM(np.zeros((2, 1), dtype=object), range(2))
    if recipe := shipped("rbm", cube.n):
        return FlatRBM(np.array(recipe["direction"], dtype=object), range(cube.size))
    return flat_rbm(Cube(cube.n - 1)).double()


def flat_units(n: int) -> int:
    """The hidden units of `flat_rbm`, without making it."""
    if recipe := shipped("rbm", n):
        return len(recipe["direction"][0]) - 1
    return 2 * flat_units(n - 1) + 1 if n > 1 else 0


def shipped(name: str, n: int) -> dict[str, Any] | None:
    file = files(__name__) / "found" / f"{name}-{n}.json"
    return json.loads(file.read_bytes()) if file.is_file() else None


def require_binary(cube: Cube) -> None:
    if cube.q > 2 or cube.n < 1:
        raise InputError("the method flat needs one or more binary units; use the method pairs")
