"""Many descents for one claim, within a counted budget."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from itertools import count

import numpy as np

from symdbm.claims.approximates import Approximates
from symdbm.constructions.fitting.descent import Descent, Fit
from symdbm.constructions.fitting.losses import Loss, by_newton, loss_for, step_cost
from symdbm.constructions.fitting.spins import Weights, flat, parameters, shapes, split
from symdbm.constructions.fitting.starts import fresh, reused, softened
from symdbm.cube.states import Array
from symdbm.model.architecture import Architecture
from symdbm.work import spread, track

Sizes = tuple[int, ...]

ROUND = 4
"""Starts that do not depend on each other's ends, so that workers can share them, for each unit of effort."""
PATIENCE = 48
"""Starts that must fail before a size is given up, for each unit of effort."""
MORE = 8
"""Starts in search of smaller weights, for each unit of effort."""


class Search:
    """It keeps the best fit of each shape. The workers have no effect on which starts count."""

    def __init__(
        self, claim: Approximates, goal: float, budget: int, effort: int, executor: Executor | None
    ) -> None:
        self.claim, self.goal, self.effort, self.executor = claim, goal, effort, executor
        self.budget = self.left = budget * effort
        self.best: dict[Sizes, Fit] = {}
        self.shapes: dict[Sizes, Architecture] = {}
        self.starts = Counter[Sizes]()
        self._loss: Loss | None = None

    def loss(self, shape: Architecture) -> Loss:
        """The last one is kept, since listing a wide target takes time."""
        if self._loss is None or self._loss.shape.sizes != shape.sizes:
            self._loss = loss_for(shape, self.claim)
        return self._loss

    def least_cost(self, shape: Architecture) -> int:
        """Of a descent that is worth starting."""
        return step_cost(shape, self.claim) * (30 if by_newton(shape, self.claim) else 100)

    def attempt(self, shape: Architecture, starts: int, allowance: int) -> bool:
        """Whether one of so many starts meets the goal, at about this cost or less."""
        loss, sizes, least = self.loss(shape), shape.sizes, self.least_cost(shape)
        allowance = max(allowance, least)
        self.shapes[sizes] = shape
        for _ in track(count(), f"Fitting {shape}"):
            if not starts or allowance < least:
                break
            number = min(max(allowance // (10 * least), 1), ROUND * self.effort, starts)
            vectors = [self._start(loss, self.starts[sizes] + k) for k in range(number)]
            descent = Descent(loss, self.goal, allowance // number)
            for fit in spread(descent.from_afar, vectors, self.executor, "Starts"):
                self.left, allowance, starts = self.left - fit.cost, allowance - fit.cost, starts - 1
                self.starts[sizes] += 1
                self.best[sizes] = min(self.best.get(sizes, fit), fit, key=self._rank)
                if fit.kl <= self.goal:
                    return True
        return False

    def lightest(self, shape: Architecture, allowance: int) -> Fit:
        """A few more starts at a shape that meets the goal, since its fits differ much in their weights."""
        stop, last = self.left - allowance, self.starts[shape.sizes] + MORE * self.effort
        while self.starts[shape.sizes] < last and self.left - stop > 5 * self.least_cost(shape):
            self.attempt(shape, last - self.starts[shape.sizes], self.left - stop)
        return self.best[shape.sizes]

    def smallest(self, shape_of: Callable[[int], Architecture], sizes: range) -> Architecture | None:
        """Climb quickly to a size that meets the goal, and then work down from it with patience."""
        enough, failed = sizes.stop, list[int]()
        for size in _climb(sizes):
            if self.least_cost(shape_of(size)) > self.left or self._is_hopeless(shape_of, failed):
                break
            # With a parameter for each state, a failure is likely to be bad luck.
            ample = parameters(shape_of(size)) > 1.3 * len(self.claim.target) and shape_of(size).depth > 1
            if self.attempt(shape_of(size), 6 if ample else 1, self.left * 3 // 4):
                enough = size
                break
            failed.append(size)
        if enough == sizes.stop and failed[-1:] != [enough - 1]:
            return None
        low = max((size for size in failed if size < enough), default=sizes.start - 1)
        while enough - low > 2 and self.least_cost(shape_of(middle := (low + enough) // 2)) <= self.left:
            if self.attempt(shape_of(middle), 1, self.left // 2):
                enough = middle
            else:
                low = middle
        while enough > sizes.start and self.least_cost(shape := shape_of(enough - 1)) <= self.left:
            # With no hidden unit the loss is convex, so one start settles it.
            if not self.attempt(shape, PATIENCE * self.effort if shape.sizes[1] else 1, self.left):
                break
            enough -= 1
        return shape_of(enough) if enough in sizes else None

    def _rank(self, fit: Fit) -> tuple[float, float]:
        return max(fit.kl, self.goal), float(fit.vector @ fit.vector)

    def _is_hopeless(self, shape_of: Callable[[int], Architecture], failed: list[int]) -> bool:
        """Whether the goal is out of reach even if each new unit gains as much as the last ones did."""
        if len(failed) < 4 or self.left > self.budget * 7 // 8 or shape_of(failed[-1]).depth > 1:
            return False
        before, last = (self.best[shape_of(size).sizes].kl for size in (failed[-3], failed[-1]))
        needed = (last - self.goal) * (failed[-1] - failed[-3]) / max(before - last, last / 1e6)
        return 4 * self.least_cost(shape_of(failed[-1] + math.floor(needed))) > self.left

    def _start(self, loss: Loss, number: int) -> Array:
        shape = loss.shape
        random, own = np.random.default_rng([number, *shape.sizes]), shape.sizes
        alike = sorted(sizes for sizes in self.best if sizes[:-1] == own[:-1])
        larger, smaller = [s for s in alike if s > own], [s for s in alike if s < own]
        # A larger fit less a unit is the likeliest to succeed, and fresh starts keep the search wide.
        if number % 4 == 0 and larger:
            return flat(reused(shape, softened(self._weights(larger[0])), 0, random))
        if number < 2 and smaller:
            return flat(reused(shape, softened(self._weights(smaller[-1])), 0, random))
        if number % 4 == 2 and own in self.best:
            return flat(reused(shape, softened(self._weights(own)), int(random.integers(1, 3)), random))
        return flat(fresh(loss, random))

    def _weights(self, sizes: Sizes) -> Weights:
        return split(self.best[sizes].vector, shapes(self.shapes[sizes]))


def _climb(sizes: range) -> Iterator[int]:
    size = sizes.start
    while size < sizes.stop - 1:
        yield size
        size += 1 + size // 4
    yield from sizes[-1:]
