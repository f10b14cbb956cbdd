"""A flat top with the layers under it, in the short form that ships in `found/`.

Nothing here is trusted. The kernel replays a direction each time that it serves as a certificate.
"""

import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Self

import numpy as np

from symdbm.constructions.flat.weights import FlatRBM
from symdbm.constructions.schedule import Move, Schedule, rotations
from symdbm.cube.states import Cube
from symdbm.errors import InputError

Row = list[int]
"""A move as its unit, its centre, a mask of the steps from the centre to the sources, and 1 for a shift.

The unit's own bit in the mask says that the centre is a source.
"""


@dataclass(frozen=True)
class Recipe:
    """If it is `cyclic`, each layer is one move, which stands for all its rotations."""

    top: FlatRBM
    layers: tuple[list[Row], ...] = ()
    cyclic: bool = False
    command: str = ""
    """How to find it again."""

    @property
    def depth(self) -> int:
        return len(self.layers) + 1

    def schedule(self) -> Schedule:
        cube = self.top.cube
        layers = [tuple(_move(cube, row) for row in layer) for layer in self.layers]
        if self.cyclic:
            layers = [rotations(cube, move) for (move,) in layers]
        return Schedule(cube, tuple((state,) for state in self.top.states), tuple(layers), self.top)

    def dumps(self) -> str:
        data = {"found_by": self.command, "direction": self.top.θ.tolist()}
        if self.layers:
            data |= {"states": list(self.top.states), "cyclic": self.cyclic, "layers": self.layers}
        lines = (f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in data.items())
        return "{" + ",\n".join(lines) + "}\n"

    @classmethod
    def loads(cls, text: str) -> Self:
        data = json.loads(text)
        θ = np.array(data["direction"], dtype=object)
        top = FlatRBM(θ, data.get("states", range(2 ** (len(θ) - 1))))
        return cls(top, tuple(data.get("layers", ())), data.get("cyclic", False), data.get("found_by", ""))


def row_of(cube: Cube, move: Move) -> Row:
    mask = sum(source ^ move.centre or cube.places[move.unit] for source, _ in move.shares)
    return [move.unit, move.centre, mask, int(move.shift)]


def _move(cube: Cube, row: Row) -> Move:
    unit, centre, mask, shift = row
    own = cube.places[unit]
    sources = [centre if step == own else centre ^ step for step in reversed(cube.places) if mask & step]
    return Move(unit, centre, tuple((source, source ^ own) for source in sources), bool(shift))


def flat_rbm(cube: Cube) -> FlatRBM:
    """A universal RBM: the shipped one, or the double of that on one unit fewer.

    >>> [flat_rbm(Cube(n)).hidden for n in range(1, 6)]
    [0, 1, 3, 4, 6]
    """
    require_binary(cube)
    if cube.n == 1:
        return FlatRBM(np.zeros((2, 1), dtype=object), range(2))
    recipe = _shipped("rbm", cube.n)
    return recipe.top if recipe else flat_rbm(Cube(cube.n - 1)).double()


def flat_units(n: int) -> int:
    """The hidden units of `flat_rbm`, without making it."""
    if recipe := _shipped("rbm", n):
        return recipe.top.hidden
    return 2 * flat_units(n - 1) + 1 if n > 1 else 0


def flat_recipe(cube: Cube) -> Recipe:
    """A universal network of width n: the shipped one, or up to 4 units an RBM that fits in the top."""
    require_binary(cube)
    if recipe := _shipped("deep", cube.n):
        return recipe
    rbm = flat_rbm(cube)
    idle = np.zeros((cube.n + 1, cube.n - rbm.hidden), dtype=object)
    idle[0] = -1
    return Recipe(FlatRBM(np.hstack([rbm.θ, idle]), rbm.states))


def require_binary(cube: Cube) -> None:
    if cube.q > 2 or cube.n < 1:
        raise InputError("the method flat needs one or more binary units; use the method pairs")


def _shipped(name: str, n: int) -> Recipe | None:
    file = files(__package__) / "found" / f"{name}-{n}.json"
    return Recipe.loads(file.read_text(encoding="utf-8")) if file.is_file() else None
