"""The searches, from a seed to a recipe in integers. They are in floats, so they repeat on one machine."""

import numpy as np

from symdbm.constructions.flat.levelling import Levelling
from symdbm.constructions.flat.recipes import Recipe, row_of
from symdbm.constructions.flat.tops import TopSearch
from symdbm.constructions.flat.weights import FlatRBM
from symdbm.constructions.schedule import Move
from symdbm.constructions.schedules.beam import Orbits
from symdbm.constructions.schedules.greedy import Growth
from symdbm.cube.states import Array, Cube
from symdbm.work import track

CYCLIC = 7
"""From so many units on, tops and layers are searched up to rotation."""


def find_rbm(cube: Cube, hidden: int, seeds: range) -> tuple[Recipe, int] | None:
    """A direction that is flat on the whole cube, from the first seed that gives one, and that seed."""
    search = Levelling(cube)
    for seed in track(seeds, "Searching for a flat direction"):
        θ = search.direction(hidden, seed)
        if θ is not None and (rbm := FlatRBM.near(θ, range(cube.size))):
            return Recipe(rbm), seed
    return None


def find_deep(cube: Cube, seeds: range, width: int) -> Recipe | None:
    """A flat top from each seed, and the shallowest schedule found under any of them."""
    orbits = Orbits(cube.n) if cube.n >= CYCLIC else None
    search = TopSearch(cube, orbits.of if orbits else None)
    tops: dict[tuple[int, ...], Array] = {}
    for θ, states in filter(None, map(search.direction, track(seeds, "Searching for flat tops"))):
        tops.setdefault(tuple(states), θ)
    if not tops:
        return None
    sets = sorted(tops, key=len, reverse=True)[:width]
    if orbits:
        chosen, moves = orbits.search(list(map(list, sets)), width)
        layers: list[tuple[Move, ...]] = [(move,) for move in moves]
    else:
        heights = dict.fromkeys(range(cube.size), 0)
        grown = [list(Growth(cube, (states,), heights, stars=True).layers()) for states in sets]
        chosen = int(np.argmin(list(map(len, grown))))
        layers = grown[chosen]
    top = FlatRBM.near(tops[sets[chosen]], sets[chosen])
    rows = tuple([row_of(cube, move) for move in layer] for layer in layers)
    return Recipe(top, rows, cyclic=bool(orbits)) if top else None
