"""A few states that stand for the whole cube, where a cost is estimated."""

import random

from symdbm.cube.states import Array, Cube


def scattered(cube: Cube, count: int) -> Array:
    """The same ones every time."""
    draw = random.Random(f"{cube.n} units of {cube.q}").randrange
    return cube.array([draw(cube.size) for _ in range(count)])
