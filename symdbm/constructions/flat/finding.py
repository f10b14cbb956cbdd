"""The searches, from a seed to a recipe in integers. They are in floats, so they repeat on one machine."""

import numpy as np

from symdbm.constructions.flat.levelling import Levelling
from symdbm.constructions.flat.recipes import Recipe, flat_units, require_binary, row_of
from symdbm.constructions.flat.tops import TopSearch
from symdbm.constructions.flat.weights import FlatRBM
from symdbm.constructions.schedule import Move
from symdbm.constructions.schedules import afford_cube
from symdbm.constructions.schedules.beam import Orbits, beam_width
from symdbm.constructions.schedules.greedy import Growth
from symdbm.constructions.threads import one_thread
from symdbm.cube.states import Array, Cube
from symdbm.errors import InputError, LimitError, Undecided
from symdbm.model.architecture import Kind
from symdbm.verify.flatness import MAX_PARAMETERS
from symdbm.work import track

CYCLIC = 7
"""From so many units on, tops and layers are searched up to rotation."""
MAX_BEAM = 2**25
"""The most that the beam's width times the cube's states may be."""
NO_TOP = "no start gave a flat top; try more, or another --seed"


@one_thread()
def find(
    kind: Kind, cube: Cube, hidden: int | None, seed: int, starts: int | None, beam: int | None
) -> Recipe:
    """A recipe for a universal network, or `Undecided`. None stands for a default."""
    require_binary(cube)
    afford_cube(cube)
    if seed < 0 or any(count is not None and count < 1 for count in (hidden, starts, beam)):
        raise InputError("the seed is 0 or more, and --hidden, --starts and --beam are 1 or more")
    if kind.deep:
        if hidden is not None:
            raise InputError("--hidden is for an RBM; every layer of a deep network has n units")
        starts = starts or min(3000, max(8, 2 ** (22 - cube.n)))
        return _deep(kind, cube, range(seed, seed + starts), beam or beam_width(cube.n))
    if beam is not None:
        raise InputError("--beam is for a DBN or DBM")
    starts = starts or min(10_000, max(4, 4 ** max(12 - cube.n, 0)))
    return _rbm(cube, hidden or max(flat_units(cube.n), 1), range(seed, seed + starts))


def _rbm(cube: Cube, hidden: int, seeds: range) -> Recipe:
    """A direction that is flat on the whole cube, from the first seed that gives one."""
    n = cube.n
    if (n + 1) * (hidden + 1) > MAX_PARAMETERS or cube.size >= MAX_PARAMETERS:
        raise LimitError(
            f"a flat RBM({n}, {hidden}) is past the flat rule's limit of {MAX_PARAMETERS:,} parameters; "
            "12 visible units would fit"
        )
    # The direction itself must lie in the kernel of A, so one column is lost.
    if (n + 1) * (hidden + 1) <= cube.size:
        raise InputError(f"a flat direction on {n} units needs {cube.size // (n + 1)} hidden units or more")
    search = Levelling(cube)
    for seed in track(iter(seeds), "Searching for a flat direction"):
        θ = search.direction(hidden, seed)
        if θ is not None and (rbm := FlatRBM.near(θ, range(cube.size))):
            return Recipe(rbm, command=f"symdbm search rbm -n {n} --hidden {hidden} --seed {seed}")
    raise Undecided(f"no start gave a flat direction for RBM({n}, {hidden}); try more, or another --seed")


def _deep(kind: Kind, cube: Cube, seeds: range, width: int) -> Recipe:
    """A flat top from each seed, and the shallowest schedule found under any of the largest `width`."""
    if width * cube.size > MAX_BEAM:
        raise LimitError(f"this beam is past the limit for {cube.n} units; {MAX_BEAM // cube.size} would fit")
    orbits = Orbits(cube.n) if cube.n >= CYCLIC else None
    search = TopSearch(cube, orbits.of if orbits else None)
    tops: dict[tuple[int, ...], Array] = {}
    for θ, states in filter(None, map(search.direction, track(iter(seeds), "Searching for flat tops"))):
        # A cyclic layer needs a source in a long orbit.
        if not orbits or orbits.long[orbits.of[states]].any():
            tops.setdefault(tuple(states), θ)
    if not tops:
        raise Undecided(NO_TOP)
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
    if top is None:
        raise Undecided(NO_TOP)
    rows = tuple([row_of(cube, move) for move in layer] for layer in layers)
    options = f"--seed {seeds.start} --starts {seeds.stop - seeds.start} --beam {width}"
    return Recipe(top, rows, bool(orbits), f"symdbm search {kind} -n {cube.n} {options}")
