"""A schedule says which states share their mass with which, layer by layer.

DBNs, DBMs and their certificates are all made from one.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from symdbm.constructions.covers import on_a_line, ordered
from symdbm.constructions.flat.weights import FlatRBM
from symdbm.constructions.packing import Packer
from symdbm.cube.edges import along
from symdbm.cube.states import Cube
from symdbm.errors import InputError
from symdbm.work import track

Share = tuple[int, int]


class Move(NamedTuple):
    """What one unit does in one layer. Every other state it copies.

    Each of `shares` is (source, new state): the source keeps part of its mass and passes the rest to the new
    state, which differs from it at `unit` alone. All sources agree with `centre` at `unit`.

    - In a *pair* move (a *line* move if q > 2) the sources lie on one line through `centre`, itself a source.
    - In a *hollow star* (q = 2) the sources are neighbours of `centre`, which is no source and is flipped for
      certain. So it must carry no mass, unless `shift` says that the flipped centre counts on that mass.
    """

    unit: int
    centre: int
    shares: tuple[Share, ...]
    shift: bool = False

    @property
    def is_star(self) -> bool:
        return all(source != self.centre for source, _ in self.shares)

    def carried(self, cube: Cube) -> tuple[Share, ...]:
        """The shares, and after them a shifted centre with the state that it becomes."""
        shifted = (self.centre, self.centre ^ cube.places[self.unit])
        return (*self.shares, shifted) if self.shift else self.shares

    def cut(self, shares: tuple[Share, ...], shift: bool) -> "Move":
        """This move with only some of its shares. A star that is left with one becomes a pair move."""
        stays = shift or self.centre in dict(shares) or (self.is_star and len(shares) > 1)
        return Move(self.unit, self.centre if stays else shares[0][0], shares, shift)


@dataclass(frozen=True)
class Schedule:
    """`top` holds the disjoint blocks that the top RBM reaches, each a pair (part of a line) or one state.

    `layers` run downwards from there, each with at most one move for a unit. With a `flat` RBM for the
    top, the blocks are any number of its states.
    """

    cube: Cube
    top: tuple[tuple[int, ...], ...]
    layers: tuple[tuple[Move, ...], ...]
    flat: FlatRBM | None = None

    @property
    def depth(self) -> int:
        return len(self.layers) + 1


def rotated(states: Any, places: int, n: int) -> Any:
    """A state of n binary units, or an array of them, rotated to the left."""
    return (states << places | states >> n - places) & (1 << n) - 1


def rotations(cube: Cube, move: Move) -> tuple[Move, ...]:
    """A move of the last unit, rotated to each unit. The first to reach a state keeps it."""
    n, moves, fresh = cube.n, [], set[int]()
    for unit, i in enumerate(reversed(range(n))):
        sources = [rotated(source, i, n) for source, _ in move.shares]
        shares = tuple((source, source ^ 1 << i) for source in sources)
        kept = tuple(share for share in shares if share[1] not in fresh)
        fresh.update(new for _, new in kept)
        if kept:
            moves.append(Move(unit, rotated(move.centre, i, n), shares).cut(kept, move.shift))
    return tuple(moves)


def top_blocks(cube: Cube) -> int:
    """The most blocks that a top RBM of width n reaches: one for each owner, and the bias block."""
    return cube.n * (cube.q - 1) + 1


def reached(schedule: Schedule) -> set[int]:
    """The states that a schedule ends with. An `InputError` names the first rule that it breaks."""
    cube = schedule.cube
    states = set(ordered(cube, (state for block in schedule.top for state in block)))
    if schedule.flat:
        if not states.issubset(schedule.flat.states):
            raise InputError("the top has a state outside its flat set")
    elif not 0 < len(schedule.top) <= top_blocks(cube):
        raise InputError(f"the top has {len(schedule.top)} blocks; it may have 1 to {top_blocks(cube)}")
    if len(states) < sum(map(len, schedule.top)) or not all(on_a_line(cube, block) for block in schedule.top):
        raise InputError("the top's blocks must be disjoint, each on one line")
    for number, layer in enumerate(track(schedule.layers, "Checking the schedule"), 1):
        shifted = {move.centre for move in layer if move.shift}
        for move in layer:
            if fault := _fault(cube, move, states, shifted):
                raise InputError(f"layer {number}, unit {move.unit}: {fault}")
        sources = [source for move in layer for source in dict(move.carried(cube))]
        fresh = [new for move in layer for _, new in move.carried(cube)]
        for name, items in ("unit", [move.unit for move in layer]), ("source", sources), ("new state", fresh):
            if len(set(items)) < len(items):
                raise InputError(f"layer {number}: a {name} is used twice")
        states -= shifted
        states.update(fresh)
    return states


def _fault(cube: Cube, move: Move, states: set[int], shifted: set[int]) -> str | None:
    """What is wrong with one move of a layer that starts from `states` and shifts these centres."""
    if not (0 <= move.unit < cube.n and 0 <= move.centre < cube.size and move.shares):
        return "a move needs a share, and a unit and a centre in the cube"
    if move.is_star and cube.q > 2:
        return "the centre must be a source, unless the units are binary"
    if move.shift and not move.is_star:
        return "a hollow star alone may shift"
    for source, new in move.carried(cube):
        if source not in states or new not in along(cube, source, move.unit):
            return "a source must be reached already, and differ from its new state at this unit alone"
        if new in states and (new not in shifted or (source, new) not in move.shares):
            return f"{cube.text(new)} is reached already"
        if cube.digit(source, move.unit) != cube.digit(move.centre, move.unit):
            return "the sources must agree with the centre at this unit"
    sources = tuple(dict(move.shares))
    if not move.is_star:
        return None if on_a_line(cube, sources) else "the sources must lie on one line"
    if any((source ^ move.centre).bit_count() != 1 for source in sources):
        return "a star's sources must be next to its centre"
    if move.centre in states and not move.shift:
        return "a star's centre must be empty, or shift"
    return None


def pruned(schedule: Schedule, support: Iterable[int]) -> Schedule:
    """The part of a schedule that a support needs, with each move in the earliest layer that can hold it."""
    cube, wanted = schedule.cube, ordered(schedule.cube, support)
    forced: set[Share] = set()
    while True:
        states, kept = _needed(schedule, wanted, forced)
        top = tuple(filter(None, (tuple(s for s in block if s in states) for block in schedule.top)))
        if not states or sum(map(len, top)) < len(states):
            raise InputError("the support must have a state, and none that the schedule does not reach")
        layers, bare = [], set()
        for layer, needed in zip(schedule.layers, kept):
            moves = []
            for move in layer:
                # Later moves count on the gap that a shift leaves, so a centre that is there still shifts.
                shift = move.shift and move.centre in states
                if shares := tuple(share for share in move.shares if share in needed):
                    moves.append(move.cut(shares, shift))
                elif shift:
                    bare.add(move.shares[0])
            states.difference_update(move.centre for move in layer if move.shift)
            states.update(new for move in moves for _, new in move.carried(cube))
            layers.append(moves)
        if not bare:
            break
        forced |= bare
    packer = Packer(cube, top)
    for moves in layers:
        packer.add(moves)
    return replace(schedule, top=top, layers=tuple(tuple(sorted(layer)) for layer in packer.layers))


def _needed(schedule: Schedule, support: list[int], forced: set[Share]) -> tuple[set[int], list[set[Share]]]:
    """The top states that a support descends from, and the shares of each layer that it comes by."""
    states, kept = set(support), []
    for layer in track(schedule.layers[::-1], "Pruning the schedule"):
        shares = {s for move in layer for s in move.carried(schedule.cube) if s[1] in states or s in forced}
        shares.update(
            move.shares[0]
            for move in layer
            if move.shift and move.carried(schedule.cube)[-1] in shares and shares.isdisjoint(move.shares)
        )
        states.difference_update(new for _, new in shares)
        states.update(source for source, _ in shares)
        kept.append(shares)
    return states, kept[::-1]


def graph(schedule: Schedule) -> Any:
    """The networkx multigraph from each source to its new states; a shifted centre may be filled again.

    A state has the `layer` that first reaches it, 0 for the top. An edge has its `layer`, `unit` and `shift`.
    """
    import networkx as nx

    result = nx.MultiDiGraph()
    result.add_nodes_from((state for block in schedule.top for state in block), layer=0)
    for number, layer in enumerate(schedule.layers, 1):
        for move in layer:
            for source, new in move.carried(schedule.cube):
                if new not in result:
                    result.add_node(new, layer=number)
                shift = move.shift and source == move.centre
                result.add_edge(source, new, layer=number, unit=move.unit, shift=shift)
    return result
