"""A greedy search for a schedule of any support, which visits only the states on its paths."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, count
from random import Random

from symdbm.constructions.covers import Block
from symdbm.constructions.schedule import Move, Schedule, pruned, top_blocks
from symdbm.constructions.schedules.forest import spanning_forest
from symdbm.cube.edges import neighbours
from symdbm.cube.states import Cube
from symdbm.work import track

WINDOW = 24
"""How many of a unit's most urgent sources the greedy search tries."""

EFFORT = 2**16
"""The greedy search restarts while states × units × largest move², over all its tries, stays below this."""


def greedy_schedule(cube: Cube, support: list[int], stars: bool) -> Schedule:
    """A schedule for any support and any q, in which each unit in turn takes the largest move in sight."""
    largest = _largest_move(cube, stars)
    floor = 1 + max(1, -(-(len(support) - cube.q * top_blocks(cube)) // (cube.n * largest)))
    found: list[Schedule] = []
    for seed in count():
        top, heights = spanning_forest(cube, support, top_blocks(cube), Random(seed))
        layers = track(Growth(cube, top, heights, stars).layers(), "Searching for a schedule")
        schedule = Schedule(cube, top, tuple(layers))
        found.append(schedule if len(heights) == len(support) else pruned(schedule, support))
        if found[-1].depth <= floor or (seed + 2) * len(heights) * cube.n * largest**2 > EFFORT:
            break
    return min(found, key=lambda schedule: schedule.depth)


def _largest_move(cube: Cube, stars: bool) -> int:
    line = cube.q * (cube.q - 1)
    return max(line, cube.n - 1) if stars else line


class Growth:
    """The reached set as it grows through the states of `heights`: the highest first, then the oldest."""

    def __init__(self, cube: Cube, top: tuple[Block, ...], heights: dict[int, int], stars: bool) -> None:
        self.cube, self.stars, self.heights = cube, stars, heights
        self.fresh = [state for block in top for state in block]
        self.open = set(heights).difference(self.fresh)
        self.reached: set[int] = set()
        self.idle: set[int] = set()  # Reached, and not yet a source in this layer.
        self.queues: list[list[tuple[int, ...]]] = [[] for _ in cube.places]
        self.two_steps = [a | b for a, b in combinations(cube.places, 2)] if stars else []
        self.largest = _largest_move(cube, stars)
        # How many neighbours of an open state are gone: with many, it is in danger of being left alone.
        self.lost_neighbours = Counter(other for state in self.fresh for other in self._neighbours(state))

    def layers(self) -> Iterator[tuple[Move, ...]]:
        for clock in count():
            if not self.open:
                return
            self.reached.update(self.fresh)
            self.idle.update(self.fresh)
            for source in self.fresh:
                for unit, queue in enumerate(self.queues):
                    if news := self._along(source, unit, self.open):
                        heapq.heappush(queue, (-self.heights[news[0]], -len(news), clock, news[0], source))
            self.fresh = []
            urgent = sorted(range(self.cube.n), key=lambda unit: self.queues[unit][:1])
            layer = tuple(sorted(filter(None, map(self._move, urgent))))
            self.idle.update(source for move in layer for source, _ in move.shares)
            yield layer

    def _along(self, state: int, unit: int, among: set[int]) -> list[int]:
        """The others on a line that are in a set."""
        place, q = self.cube.places[unit], self.cube.q
        if q == 2:
            return [state ^ place] if state ^ place in among else []
        start = state - state // place % q * place
        return [
            other for other in range(start, start + q * place, place) if other in among and other != state
        ]

    def _neighbours(self, state: int) -> Iterable[int]:
        return map(state.__xor__, self.cube.places) if self.cube.q == 2 else neighbours(self.cube, state)

    def _move(self, unit: int) -> Move | None:
        """The largest move through the most urgent sources; of equals, the one into the tightest corner."""
        queue, best, score = self.queues[unit], Move(unit, 0, ()), (0, 0)
        seen: list[tuple[int, ...]] = []
        while queue and len(seen) < WINDOW and score[0] < self.largest:
            height, size, *rest, source = entry = heapq.heappop(queue)
            news = self._along(source, unit, self.open)
            if len(news) == -size:
                seen.append(entry)
                for centre, sources in self._options(source, unit) if source in self.idle else ():
                    shares = [
                        (state, new) for state in sources for new in self._along(state, unit, self.open)
                    ]
                    if len(shares) < score[0]:
                        continue
                    if (merit := (len(shares), sum(self.lost_neighbours[new] for _, new in shares))) > score:
                        best, score = Move(unit, centre, tuple(shares)), merit
            elif news:
                heapq.heappush(queue, (height, -len(news), *rest, source))
        for entry in seen:
            heapq.heappush(queue, entry)
        for source, new in best.shares:
            self.idle.discard(source)
            self.open.remove(new)
            self.fresh.append(new)
            self.lost_neighbours.update(self.open.intersection(self._neighbours(new)))
        return best if best.shares else None

    def _options(self, source: int, unit: int) -> Iterator[tuple[int, list[int]]]:
        """The centre and the idle sources of each line and hollow star through a source."""
        yield source, [source]
        for other in reversed(range(self.cube.n)):
            if other != unit and (line := self._along(source, other, self.idle)):
                yield source, [source, *line]
        if self.stars:
            bit, queue = self.cube.places[unit], self.queues[unit]
            steps: Iterable[int] = self.two_steps
            if len(queue) < len(self.two_steps):
                steps = [step for entry in queue if (step := entry[-1] ^ source).bit_count() == 2]
            stars = defaultdict(list)
            for step in steps:
                if not step & bit and (mate := source ^ step) in self.idle and mate ^ bit in self.open:
                    stars[source ^ step & -step].append(mate)
                    stars[mate ^ step & -step].append(mate)
            for centre in sorted(stars.keys() - self.reached):
                yield centre, sorted([source, *stars[centre]])
