"""A beam search for a schedule of stars on the whole binary cube, up to rotation.

Every choice rests on integers, correctly rounded operations and stable sorts, so it is the same everywhere.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import count
from operator import iadd
from typing import NamedTuple

import numpy as np

from symdbm.constructions.schedule import Move, Schedule, rotated, rotations
from symdbm.cube.states import Array, Cube
from symdbm.work import track

POOL = 2**12
"""How many centres the beam search scores between two looks at all of them, on large cubes."""


class _Steps(NamedTuple):
    """One move of the last unit for each member of a beam. A column of `arms` has sources, or 0 for none."""

    parent: Array
    centre: Array
    pair: Array
    shift: Array
    arms: Array


def cyclic_schedule(cube: Cube) -> Schedule:
    """A universal schedule of stars for n ≥ 7, in which each layer is one move rotated to every unit."""
    n, orbits, width = cube.n, Orbits(cube.n), beam_width(cube.n)
    starts = np.flatnonzero(orbits.long[orbits.of] & orbits.long[orbits.flipped])[::2]
    starts = starts[:: max(1, len(starts) // width)][:width].tolist()
    chosen, moves = orbits.search([[0, start, start + 1] for start in starts], width)
    pairs = ((rotated(starts[chosen], i, n), rotated(starts[chosen] + 1, i, n)) for i in range(n))
    return Schedule(cube, ((0,), *pairs), tuple(rotations(cube, move) for move in moves))


def beam_width(n: int) -> int:
    if n <= 10:
        return 192
    return 512 if n <= 12 else 2 ** max(18 - n, 0)


class Orbits:
    """The cube up to rotation. A set of orbits is a column of booleans, and a beam is many such columns.

    Only a `long` orbit, one of n states, can be a source for all units at once. State 0, whose orbit has the
    number 0 and is reached from the start, stands for "none".
    """

    def __init__(self, n: int) -> None:
        self.n, states, bits = n, np.arange(2**n), 1 << np.arange(n)[:, None]
        least = reduce(np.minimum, (rotated(states, i, n) for i in range(n)))
        self.first, self.of, sizes = np.unique(least, return_inverse=True, return_counts=True)
        self.long, self.flipped = sizes == n, self.of[states ^ 1]
        # The sources of the last unit's star at each centre: no two in one orbit, or with new states in one.
        self.arms = states ^ bits[1:]
        olds, news = self.of.astype(np.int32)[self.arms], self.flipped.astype(np.int32)[self.arms]
        for j, arm in enumerate(self.arms):
            repeats = (self.arms[:j] > 0) & ((olds[:j] == olds[j]) | (news[:j] == news[j]))
            arm *= self.long[olds[j]] & ~repeats.any(axis=0)
        # Short orbits, and states far from the middle weight, have few stars to be reached by.
        off_centre = abs(2 * np.bitwise_count(self.first).astype(int) - n)
        self.surcharge = (30 * ~self.long + 2 * off_centre).astype(np.int16)[:, None]
        self.adjacent = np.sort(self.of[self.first ^ bits], axis=0)
        self.adjacent[1:][self.adjacent[1:] == self.adjacent[:-1]] = 0

    def search(self, tops: Sequence[Sequence[int]], width: int) -> tuple[int, list[Move]]:
        """Which top to take, and the last unit's move in each layer. A top is whole orbits, with state 0."""
        have = np.zeros((len(self.long), len(tops)), dtype=bool)
        for member, states in enumerate(tops):
            have[self.of[states], member] = True
        member, moves = 0, []
        for steps in reversed(list(track(self._beam(have, width), "Searching for a schedule"))):
            member, centre, pair, shift, arms = (column[..., member].tolist() for column in steps)
            sources = [centre, *filter(None, arms)] if pair else filter(None, arms)
            moves.append(Move(self.n - 1, centre, tuple((source, source ^ 1) for source in sources), shift))
        return member, moves[::-1]

    def _beam(self, have: Array, width: int) -> Iterator[_Steps]:
        """Layer by layer, the moves that lead to the `width` cheapest sets, until the first is the cube."""
        prices, costs = self._prices(have)
        everywhere = centres = np.arange(2**self.n)
        stride, due = 2 ** max(0, self.n - 16), 0
        for layer in count():
            if not costs[0]:
                return
            worth, pairs, stars = self._gains(have, prices, centres)
            gains = np.maximum(pairs, stars)
            scores = (gains > 0) * (gains + (costs.max() - costs).astype(np.int32))
            row, parent = np.divmod(_largest(scores.ravel(), max(4 * width, 16)), have.shape[1])
            if len(row):
                pair = pairs[row, parent] >= stars[row, parent]
                have, steps = self._children(have, worth, parent, centres[row], pair)
                prices, costs = self._prices(have)
                costs, keep = (column[:width] for column in np.unique(costs, return_index=True))
                have, prices = have.take(keep, axis=1), prices.take(keep, axis=1)
                yield _Steps(*(column[..., keep] for column in steps))
            # On a large cube the best centres stay good for a while, so the next few layers try only those.
            if centres is everywhere and stride > 1:
                centres = np.sort(np.argsort(-scores.max(axis=1), kind="stable")[:POOL])
                due = layer + min(stride, layer // 16)
            if layer >= due:
                centres = everywhere

    def _prices(self, have: Array) -> tuple[Array, Array]:
        """A guess at what each orbit will cost to reach, and its sum over the missing ones.

        A state is cheap if many missing states could share a star with it. The constants were fitted
        at 12 units, and a nearby choice gives a few layers more there.
        """
        gaps = self._around((~have).view(np.uint8))
        mates = np.square(np.square(np.maximum(gaps, 1).astype(np.int32) - 1))
        company = np.sqrt(np.sqrt(self._around(mates).astype(np.float32) / self.n))
        prices = (35 + 17000 / (11 + self.n * company)).astype(np.int16)
        prices += np.int16(40) * (gaps == 0) + self.surcharge
        return prices, (prices * ~have).sum(axis=0, dtype=np.int64)

    def _around(self, values: Array) -> Array:
        values[0] = 0
        return reduce(iadd, (values.take(row, axis=0) for row in self.adjacent))

    def _gains(self, have: Array, prices: Array, centres: Array) -> tuple[Array, Array, Array]:
        """The prices that the last unit earns from each source, and from each centre's best pair and star."""
        worth = (have & self.long[:, None]).take(self.of, axis=0) * (prices * ~have).take(
            self.flipped, axis=0
        )
        rows = centres if len(centres) < len(self.of) else slice(None)
        own, orbit = worth[rows], self.of[rows]
        total, partner = np.zeros_like(own), np.zeros_like(own)
        for arm in self.arms:
            earned = worth.take(arm[rows], axis=0)
            total += earned
            np.maximum(partner, earned, out=partner)
        shifts = (own > 0) & (total > 0) & self.long[self.flipped[rows], None]
        star = total * ~have.take(orbit, axis=0) + shifts * (total + own - prices.take(orbit, axis=0))
        return worth, (own > 0) * (own + partner), star

    def _children(
        self, have: Array, worth: Array, parent: Array, centre: Array, pair: Array
    ) -> tuple[Array, _Steps]:
        """The sets after these moves. A star takes every arm that earns, and a pair the best one."""
        earned = worth[self.arms[:, centre], parent]
        full = have[self.of[centre], parent]
        # Only a long new orbit gives every unit a share, and a shift needs one.
        pair |= full & ~((earned > 0) & self.long[self.flipped[self.arms[:, centre]]]).any(axis=0)
        chosen = ~pair | (np.arange(self.n - 1)[:, None] == earned.argmax(axis=0))
        arms = self.arms[:, centre] * ((earned > 0) & chosen)
        have, child = have.take(parent, axis=1), np.arange(len(parent))
        have[self.flipped[centre] * full, child] = have[self.flipped[arms] * (arms > 0), child] = True
        have[self.of[centre], child] &= pair | ~full
        return have, _Steps(parent, centre, pair, full & ~pair, arms)


def _largest(scores: Array, number: int) -> Array:
    """The indices of the largest positive scores: the largest first, and the earlier of two equals."""
    peaks = scores.reshape(8, -1).max(axis=0)
    cut = max(0, len(peaks) - number)
    indices = np.flatnonzero(scores >= max(1, np.partition(peaks, cut)[cut]))
    return indices[np.argsort(-scores[indices], kind="stable")[:number]]
