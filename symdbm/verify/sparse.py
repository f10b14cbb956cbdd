"""Sparse evaluation, for steep networks: list the exceptions, treat them exactly, and bound the rest.

Nearly every hidden unit of a steep RBM is off at nearly every state, and nearly every unit of a steep layer
copies. The bounds hold for any weights; milder ones only list more. docs/trust.md gives the argument.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import arb

from symdbm.cube.halfspaces import Affine, Peaks, changes, largest, peaks, rivals, runs
from symdbm.cube.signals import Signal
from symdbm.cube.states import Array, Cube, integers
from symdbm.errors import LimitError
from symdbm.model.intervals import ball, whole
from symdbm.verify.arithmetic import exponential, exponentials
from symdbm.verify.events import Enclosure, Events, Question
from symdbm.work import track

Paths = dict[int, list[tuple[int, arb]]]
"""For each state that a layer does not simply copy: the listed outcomes, with their weights."""


class Work(NamedTuple):
    """Points listed in integers, and terms summed in balls."""

    points: int
    balls: int


@dataclass(frozen=True)
class SparseAttempt:
    precision: int
    nats: Fraction
    """What is less likely than e^(−nats) is bounded, not listed."""
    flips: int
    """A unit's exceptions are not listed down to where more other units are free: half the cube may wait."""
    top_flips: int
    """The same for the top RBM."""
    budget: Work
    held: int
    """The most states, or paths through one layer, at once."""


class Sparse:
    """One attempt, at the working precision. It raises LimitError when it would pass its budget."""

    def __init__(self, question: Question, attempt: SparseAttempt) -> None:
        if question.layer or attempt.nats < 0 or min(attempt.flips, attempt.top_flips) < 0:
            raise ValueError("a sparse sum is for the visible layer, and lists down from the likeliest")
        network = question.network
        self.network, self.events, self.attempt, self.work = network, question.events, attempt, Work(0, 0)
        # A DBM's backward signal is rounded to this grid, which costs tightness alone.
        self.scale = 1024 if network.has_backward_signal and network.denominator < 1024 else 1
        self.one = network.denominator * self.scale
        self.cut = int(attempt.nats * self.one)
        self.growth = arb(1)
        """Everything left out so far makes the total at most this many times larger."""

    def enclose(self) -> Enclosure:
        network, layers = self.network, range(self.network.depth - 1)
        every = tuple(range(network.sizes[0]))
        asked = [state for units, states in self.events if units == every and not layers for state in states]
        undirected = network.has_backward_signal
        signal, upward = self._upward() if undirected else (None, [])
        mass, unlisted, log_scale = self._top(signal, asked)
        top, top_growth = _sum(mass), self.growth
        for layer in track(layers[::-1], "Passing layers down"):
            paths = upward.pop() if undirected else self._layer(layer, mass.keys(), None)[0]
            moved = [(mass.pop(h), outcomes) for h, outcomes in paths.items() if h in mass]
            for weight, outcomes in moved:
                for x, share in outcomes:
                    mass[x] = mass[x] + weight * share if x in mass else weight * share
            self._spend(held=len(mass))

        kept = _sum(mass)
        if undirected:
            least = kept
            most = total = kept + top * (self.growth - 1)
        else:
            least = top + unlisted
            most, total = least * top_growth, least * self.growth
        log_partition = least.log().union(most.log()) + log_scale + ball(network.offset)
        lower = {x: weight / total for x, weight in mass.items()}
        rest, answers = 1 - kept / total, []
        for event in self.events:
            if event.units == every and not layers:  # in an RBM, a listed state's error is relative
                answers.append([(lower[x], lower[x] * self.growth * self.growth) for x in event.states])
            else:
                answers.append([(p, p + rest) for p in _projected(network.cube(), lower, event)])
        return Enclosure(log_partition, answers, lower)

    def top_activations(self) -> Affine:
        W, b = self._scaled(self.network.W[-1]), self._scaled(self.network.b[-1])
        return Affine.of(self.network.cube(-2), W.T, b)

    def _top(self, signal: Signal | None, asked: Collection[int]) -> tuple[dict[int, arb], arb, arb]:
        """The top RBM's weights of the listed states, the bias's weight of the rest, and their log scale."""
        cube, hidden, (points, balls) = self.network.cube(-2), self.top_activations(), self.attempt.budget
        bias, flips = Affine.linear(cube, self._scaled(self.network.b[-2])), self.attempt.top_flips
        floor = self.floor(hidden, flips)
        lifts = dict.fromkeys(asked if signal is None else range(cube.size), 0)
        factors, left = dict[int, arb](), list[int]()
        for found in peaks(hidden, floor, points):
            lifts.update(zip(found.states.tolist(), found.lift.tolist()))
            self._spend(points=len(found.unit), held=len(lifts))
            factors.update(self._factors(found, left))
        self._leave(left, len(floor))

        highest, *shells = bias.shells()[0].tolist()
        if len(lifts) < cube.size:
            # The bias alone may favour states at which no unit is near.
            reach = max([highest - self.cut, *(level + 1 for level in shells[flips + 1 :][:1])])
            for favoured in bias.at_least(np.array([reach], dtype=object), min(balls, self.attempt.held)):
                lifts = dict.fromkeys(favoured.state.tolist(), 0) | lifts
        self._spend(balls=2 * len(lifts))
        plain = bias.at(cube.array(list(lifts)))[:, 0].astype(object)
        g = plain + np.array(list(lifts.values()), dtype=object) + (0 if signal is None else signal.table)
        height, unlisted = max(g, default=highest), arb(0)
        mass = dict(zip(lifts, exponentials(g - height, self.one)))
        for state, factor in factors.items():
            mass[state] *= factor
        if len(lifts) < cube.size:
            # The sum of e^(b·v) over all states is a product.
            table = bias.table[0].astype(object)
            product = exponentials(table - table.max(axis=1, keepdims=True), self.one).sum(axis=1).prod()
            unlisted = product * exponential(highest - height, self.one)
            unlisted = (unlisted - exponentials(plain - height, self.one).sum()).nonnegative_part()
        return mass, unlisted, arb(height) / self.one

    def _factors(self, found: Peaks, left: list[int]) -> dict[int, arb]:
        """Π_units (1 + Σ_c e^act_c) / e^height, for each state where a unit has two terms that matter."""
        terms = np.concatenate([found.points.value - found.height[found.unit], -found.height])
        unit = np.concatenate([found.unit, np.arange(len(found.height))])
        kept = terms >= -self.cut
        left += found.points.left + largest(terms[~kept])
        kept &= (np.bincount(unit[kept], minlength=len(found.height)) > 1)[unit]
        order = np.flatnonzero(kept)[np.argsort(unit[kept], kind="stable")]
        self._spend(balls=len(order) // 2)
        starts, _ = runs(unit[order])
        sums = np.add.reduceat(exponentials(terms[order], self.one), starts)
        owner = found.owner[unit[order][starts]]
        starts, _ = runs(owner)
        return dict(zip(found.states[owner[starts]].tolist(), np.multiply.reduceat(sums, starts)))

    def _upward(self) -> tuple[Signal, list[Paths]]:
        """A DBM from the bottom up: the log of the signal from below, and each layer's paths.

        Path weights are divided by the signal above and multiplied by the one below, so they telescope
        exactly; the signal is rounded up, so those from one state sum to at most 1.
        """
        cubes = [self.network.cube(layer) for layer in range(self.network.depth)]
        self._spend(points=sum(c.size * c.q for c in cubes) // 4, held=max(c.size for c in cubes))
        signal, upward = Signal.zero(cubes[0]), []
        for layer, above in enumerate(track(cubes[1:], "Passing layers up")):
            paths, exact = self._layer(layer, range(above.size), signal)
            states, values = above.array(list(paths)), np.array(exact, dtype=object)
            if len(paths) < above.size:
                signal = signal.plus(*self._weights(layer)).changed(states, values)
            else:  # every state is listed, in order
                signal = replace(Signal.zero(above), extra=values)
            upward.append(paths)
        return signal, upward

    def _layer(self, layer: int, live: Collection[int], signal: Signal | None) -> tuple[Paths, list[int]]:
        """The paths from those `live` states that the layer may fail to copy, and the signal at them."""
        below, above, (W, b) = self.network.cube(layer), self.network.cube(layer + 1), self._weights(layer)
        gain = np.zeros((below.n, below.q, below.q), dtype=int) if signal is None else signal.gains()
        floor, left, states = np.full(gain.shape, -self.cut, dtype=object), list[int](), live
        if below == above:
            contest = rivals(below, W, b, gain)
            floor[changes(below)] = floors = self.floor(contest, self.attempt.flips)
            try:
                limit = min(below.n * len(live) + 4096, self.attempt.budget.points)
                listed = list(contest.at_least(floors, limit))
                states = {x for points in listed for x in points.state.tolist() if x in live}
                left = [value for points in listed for value in points.left]
                self._spend(points=sum(len(points.row) for points in listed))
            except LimitError:  # a list longer than `live` saves nothing
                pass
        states, paths, exact = sorted(states), Paths(), list[int]()
        for start in range(0, len(states), 4096):
            batch = states[start : start + 4096]
            logits, margins, best = self.margins(layer, above.array(batch), gain)
            is_open = margins >= floor[np.arange(below.n), best]
            left += largest(margins[~is_open])
            count = int(min(is_open.sum(axis=2).prod(axis=1, dtype=float).sum(), 2.0**100))
            self._spend(count * below.n // 4, count + 2 * len(batch), held=count * len(states) // len(batch))
            exact += self._outcomes(logits, is_open, signal, batch, paths)
        self._leave(left, len(b))
        return paths, exact

    def margins(self, layer: int, states: Array, gain: Array) -> tuple[Array, Array, Array]:
        """Logits [state, unit, value]; the most that each value can gain on the unit's best; that best."""
        below, above = self.network.cube(layer), self.network.cube(layer + 1)
        logits = below.by_value(Affine.of(above, *self._weights(layer)).at(states).T).transpose(2, 0, 1)
        logits, gain = integers(2 * below.n + 4, logits, gain)
        best = (2 * logits + gain[:, 0, :] - gain[:, :, 0]).argmax(axis=2)
        margins = logits - np.take_along_axis(logits, best[:, :, None], 2) + gain[np.arange(below.n), best]
        return logits, margins, best

    def _outcomes(
        self, logits: Array, is_open: Array, signal: Signal | None, states: list[int], paths: Paths
    ) -> list[int]:
        """Add each state's combinations of open values to `paths`; for a DBM, return the signal there."""
        below, row = Cube(*logits.shape[1:]), np.arange(len(states))
        x, value = below.array(np.zeros_like(row)), np.zeros(len(row), dtype=logits.dtype)
        for j in range(below.n):
            kept, digit = np.nonzero(is_open[row, j])
            row = row[kept]
            x, value = x[kept] * below.q + digit, value[kept] + logits[row, j, digit]
        if signal is not None:
            value = value.astype(object) + signal.at(x)
        starts, _ = runs(row)
        top = np.maximum.reduceat(value, starts)
        weights = exponentials(value - top[row], self.one)
        totals, exact = np.add.reduceat(weights, starts), []
        if signal is not None:
            logs = (whole((total.log() * self.one).upper().ceil()) for total in totals)
            up = np.array(list(map(int, logs)), dtype=object)
            totals, exact = exponentials(up, self.one), (top + up).tolist()
        for k, outcome in zip(row.tolist(), zip(x.tolist(), weights / totals[row])):
            paths.setdefault(states[k], []).append(outcome)
        return exact

    def floor(self, functions: Affine, flips: int) -> Array:
        """How low each function is listed; never above 0."""
        floor = np.full(len(functions.constant), -self.cut, dtype=object)
        if flips >= functions.cube.n:
            return floor
        crowded = functions.shells()[:, flips + 1].astype(object)
        return np.maximum(floor, np.minimum(crowded + 1, -self.one))

    def _leave(self, left: list[int], rows: int) -> None:
        """At any state up to `rows` terms were left out, none above e^max(left) times one that was kept."""
        if left:
            self.growth *= (1 + exponential(max(left), self.one)) ** rows

    def _weights(self, layer: int) -> tuple[Array, Array]:
        return self._scaled(self.network.W[layer]), self._scaled(self.network.b[:-1][layer])

    def _scaled(self, array: Array) -> Array:
        return integers(self.scale, array)[0] * self.scale if self.scale > 1 else array

    def _spend(self, points: int = 0, balls: int = 0, held: int = 0) -> None:
        work, budget = Work(self.work.points + points, self.work.balls + balls), self.attempt.budget
        if work.points > budget.points or work.balls > budget.balls or held > self.attempt.held:
            raise LimitError("the network is not steep enough for a sparse sum")
        self.work = work


def _projected(cube: Cube, mass: dict[int, arb], events: Events) -> list[arb]:
    """The listed mass in each of the events."""
    part, sums = Cube(len(events.units), cube.q), dict.fromkeys(events.states, arb(0))
    keys = cube.array(list(mass))
    if events.units != tuple(range(cube.n)):
        keys = np.asarray(part.state(cube.digit(keys, unit) for unit in events.units))
    for key, weight in zip(keys.tolist(), mass.values()):
        if key in sums:
            sums[key] += weight
    return [sums[state] for state in events.states]


def _sum(mass: dict[int, arb]) -> arb:
    return sum(mass.values(), arb(0))
