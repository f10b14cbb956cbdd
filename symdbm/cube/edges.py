"""Steps between states. Two states are neighbours if they differ in one unit."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import neg

from symdbm.cube.states import Cube


def put(cube: Cube, state: int, unit: int, value: int) -> int:
    """The state with one unit set to `value`."""
    return state + (value - cube.digit(state, unit)) * cube.places[unit]


def along(cube: Cube, state: int, unit: int) -> list[int]:
    """The rest of the line through `state` along `unit`."""
    return [put(cube, state, unit, value) for value in range(cube.q) if value != cube.digit(state, unit)]


def neighbours(cube: Cube, state: int) -> Iterator[int]:
    for unit in range(cube.n):
        yield from along(cube, state, unit)


def differing_unit(cube: Cube, a: int, b: int) -> int:
    """The one unit at which two neighbours differ."""
    return bisect_left(cube.places, -abs(a - b), key=neg)
