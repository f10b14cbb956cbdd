"""Closing the gaps that pruning leaves in a schedule's layers."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from typing import TYPE_CHECKING

from symdbm.cube.states import Cube

if TYPE_CHECKING:
    from symdbm.constructions.schedule import Move


class Packer:
    """Takes the layers of a valid schedule in order, and puts each move as early as it can go."""

    def __init__(self, cube: Cube, top: tuple[tuple[int, ...], ...]) -> None:
        self.cube = cube
        self.layers: list[list[Move]] = []
        self.units: list[int] = []  # The units that each layer uses, as a mask.
        self.ready = dict.fromkeys(chain(*top), 0)  # A reached state is there from this layer on,
        self.uses: dict[int, tuple[int, ...]] = {}  # and a source in these.
        self.empty: dict[int, int] = {}  # Any other state is absent from this layer on,
        self.held: dict[int, int] = {}  # and no earlier layer than this may fill it.

    def add(self, moves: list[Move]) -> None:
        # A new last layer suits all of these, so a move that fills a centre still to be placed goes there.
        last = len(self.layers)
        stars = Counter(move.centre for move in moves if move.is_star)
        arrivals = {}
        for move in sorted(moves, key=lambda move: not move.is_star):
            news = [new for _, new in move.carried(self.cube)]
            index = last if any(stars.get(new) for new in news) else self._earliest(move)
            self._put(move, index)
            stars[move.centre] -= move.is_star
            arrivals.update(dict.fromkeys(news, index + 1))
        self.ready.update(arrivals)

    def _earliest(self, move: Move) -> int:
        carried = move.carried(self.cube)
        bounds = [max(self.ready[source], self.held.get(new, 0)) for source, new in carried]
        if move.shift:
            bounds += [
                self.empty.get(carried[-1][1], 0),
                *(use + 1 for use in self.uses.get(move.centre, ())),
            ]
        elif move.is_star:
            bounds.append(self.empty.get(move.centre, 0))
        taken = {use for source, _ in carried for use in self.uses.get(source, ())}
        index = max(bounds)
        while index < len(self.layers) and (index in taken or self.units[index] >> move.unit & 1):
            index += 1
        return index

    def _put(self, move: Move, index: int) -> None:
        if index == len(self.layers):
            self.layers.append([])
            self.units.append(0)
        self.layers[index].append(move)
        self.units[index] |= 1 << move.unit
        for source, _ in move.carried(self.cube):
            self.uses[source] = (*self.uses.get(source, ()), index)
        if move.is_star:
            self.held[move.centre] = max(index, self.held.get(move.centre, 0))
        if move.shift:
            self.empty[move.centre] = index + 1
