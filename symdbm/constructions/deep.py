"""DBNs and DBMs from a schedule, built from the visible layer up.

A DBN is that of Lemma 5 of Montúfar and Ay (2011). A DBM is the same, with each layer's backward signal
neutralised by the layers above it: Propositions 6 to 8 of Montúfar (2015).
"""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import Any, Literal

import numpy as np

from symdbm.constructions.rbm.pairs import lifted
from symdbm.constructions.scales import Logs, Number, Scale
from symdbm.constructions.schedule import Move, Schedule
from symdbm.constructions.units import affine, hold, peak, star_centre
from symdbm.cube.signals import Signal, gains
from symdbm.cube.states import Array, Cube
from symdbm.model.architecture import Kind
from symdbm.work import track

Steepness = Literal["nested", "bounded", "common"]


def dbn(schedule: Schedule, logs: Logs, scale: Scale) -> Any:
    stack = Stack(schedule.cube, logs, scale)
    for moves in track(schedule.layers[::-1], "Building layers"):
        stack.share(moves)
    return stack.with_top(schedule)


def dbm(schedule: Schedule, logs: Logs, scale: Scale, steepness: Steepness = "nested") -> Any:
    """Each layer's steepness is

    - `nested`: just enough to beat all that lies below, so the weights grow geometrically with depth;
    - `bounded`: the same, but a copy layer cancels each sharing layer's signal, so nothing accumulates;
    - `common`: t in every layer. That does not converge; the statement `common-scale` refutes it.
    """
    stack = UndirectedStack(schedule.cube, logs, scale, heeds_signal=steepness != "common")
    for moves in track(schedule.layers[::-1], "Building layers"):
        stack.share(moves)
        if steepness == "bounded":
            stack.cancel()
    return stack.with_top(schedule)


class Layer:
    """A layer in the making. Each unit copies, except where it is to leave its `resting` value."""

    def __init__(self, logits: Array, resting: list[int]) -> None:
        self.logits, self.resting = logits, resting
        self.odds = defaultdict[int, Logs](dict)  # of each source's new states
        self.flips = defaultdict[int, Logs](dict)  # the log-odds of each star's centre, by unit
        self.shifted = Logs()  # what is wanted of each centre that moves


class Stack:
    """The feedforward layers so far, and in `wanted` the log of what the next one must deliver to them."""

    kind = Kind.DBN

    def __init__(self, cube: Cube, logs: Logs, scale: Scale) -> None:
        self.cube, self.wanted, self.scale = cube, dict(logs), scale
        self.W: list[Array] = []
        self.b: list[Array] = []
        self.gain = np.zeros((cube.n, cube.q, cube.q), dtype=object)

    def share(self, moves: tuple[Move, ...]) -> None:
        """Add a layer in which each source passes its new states their shares, and all else is copied."""
        resting = [0] * self.cube.n
        for move in moves:
            resting[move.unit] = self.cube.digit(move.centre, move.unit)
        layer = Layer(self._floors(resting), resting)
        for move in moves:
            self._place(move, layer)
        self.wanted.update(layer.shifted)
        self._add(layer)

    def _place(self, move: Move, layer: Layer) -> None:
        """Give one unit its log-odds: at each source, what is wanted of the new state over the source."""
        (unit, centre, shares, shift), cube, scale = move, self.cube, self.scale
        rows = defaultdict[int, Logs](dict)
        for source, new in shares:
            self.wanted[source] = self._take(source)
            odds = self._take(new) - self.wanted[source]
            layer.odds[source][new] = rows[cube.digit(new, unit)][source] = odds
        for value, row in rows.items():
            floor = layer.logits[unit, value, 0, 0]
            if move.is_star:
                certain = scale.t + self.gain[unit, value, layer.resting[unit]]
                height = scale.ceil(max(certain, star_centre(list(row.values()), floor)))
                row[centre] = layer.flips[centre][unit] = height
            layer.logits[unit, value] = peak(cube, centre, {centre: floor} | row, floor, scale)
        if shift:
            layer.shifted[centre] = self._take(centre ^ cube.places[unit])

    def with_top(self, schedule: Schedule) -> Any:
        """The network, with a top RBM that delivers what is still wanted."""
        if schedule.flat:
            logs = {state: self._take(state) for state in schedule.flat.states}
            W, b, c = schedule.flat.weights(logs, self.scale, self.gain)
        else:
            logs = {state: self._take(state) for block in schedule.top for state in block}
            W, b, c = lifted(self.cube, schedule.top, logs, self.scale, self.cube.n, self.gain)
        return self.scale.network(self.kind, self.cube.q, [*self.W, W], [*self.b, b, c])

    def _floors(self, resting: list[int]) -> Array:
        """Logits [unit, value, unit above, its value] that keep each unit at its resting value."""
        n, q = self.cube.n, self.cube.q
        logits = np.zeros((n, q, n, q), dtype=object)
        for i, rest in enumerate(resting):
            for c in range(q):
                logits[i, c, 0] = 0 if c == rest else -self.scale.ceil(self.scale.t + self.gain[i, rest, c])
        return logits

    def _take(self, state: int) -> Number:
        return self.wanted.pop(state, self.scale.zero)

    def _add(self, layer: Layer) -> None:
        hold(layer.logits, layer.resting, self.gain, self.scale)
        W, b = affine(self.cube, layer.logits[:, 1:] - layer.logits[:, :1])
        self.W.append(W)
        self.b.append(b)
        self._rise(layer)

    def _rise(self, layer: Layer) -> None:
        """A source must be given its own mass and that of its new states."""
        for source, shares in layer.odds.items():
            own = self.wanted[source]
            for share in shares.values():
                self.wanted[source] = self.scale.add(self.wanted[source], own + share)


class UndirectedStack(Stack):
    """`signal` is the log of the message from below at every state, as it is in the limit.

    What is wanted of a state is the less by what the layers below send it. So that a layer need not touch
    every state, a state's own part waits in `waiting` until a move takes it.
    """

    kind = Kind.DBM

    def __init__(self, cube: Cube, logs: Logs, scale: Scale, heeds_signal: bool) -> None:
        super().__init__(cube, {}, scale)
        self.waiting, self.heeds_signal = dict(logs), heeds_signal

    @cached_property
    def signal(self) -> Signal:
        return Signal.zero(self.cube)

    def share(self, moves: tuple[Move, ...]) -> None:
        moved = {state for move in moves for share in move.shares for state in share}
        self._fetch(moved | {move.centre ^ self.cube.places[move.unit] for move in moves if move.shift})
        super().share(moves)

    def with_top(self, schedule: Schedule) -> Any:
        flat = schedule.flat.states if schedule.flat else ()
        self._fetch({*flat, *(state for block in schedule.top for state in block)})
        return super().with_top(schedule)

    def cancel(self) -> None:
        """Add a copy layer whose weights between different units are those of the last layer, negated."""
        cube, units, resting = self.cube, np.arange(self.cube.n), [0] * self.cube.n
        tables = -cube.by_value(cube.by_value(self.W[-1].T).transpose(2, 0, 1))
        tables[units, :, units] = 0
        tables[:, :, 0] -= tables.max(axis=3).sum(axis=2)[:, :, None]
        self._add(Layer(self._floors(resting) + tables, resting))

    def _fetch(self, states: set[int]) -> None:
        if not self.W:  # nothing is sent yet, and the cube may be too large for a table
            self.wanted = {x: self.waiting.pop(x, self.scale.zero) for x in states}
            return
        for x, sent in self._signal_at(states).items():
            self.wanted[x] = (
                self.waiting.pop(x, self.scale.zero - self.signal.extra[x]) + self.signal.extra[x] - sent
            )

    def _signal_at(self, states: Collection[int]) -> Logs:
        return dict(zip(states, self.signal.at(self.cube.array(list(states)))))

    def _rise(self, layer: Layer) -> None:
        """The layers above must divide by this one's signal: Proposition 7."""
        cube, old = self.cube, self.signal
        flipped = {x: x ^ sum(cube.places[unit] for unit in heights) for x, heights in layer.flips.items()}
        news = (new for shares in layer.odds.values() for new in shares)
        below = self._signal_at({*layer.odds, *news, *flipped.values(), *self.wanted})
        changed = {source: below[source] for source in layer.odds}
        for source, shares in layer.odds.items():
            for new, share in shares.items():
                changed[source] = self.scale.add(changed[source], below[new] + share)
        for centre, heights in layer.flips.items():
            changed[centre] = below[flipped[centre]] + sum(heights.values())
        for centre in layer.shifted:
            self.wanted[centre] -= sum(layer.flips[centre].values())
        self.waiting |= {x: log + below[x] - old.extra[x] for x, log in self.wanted.items()}
        self.wanted = {}
        states, values = cube.array(list(changed)), np.array(list(changed.values()), dtype=object)
        self.signal = old.changed(states, values).plus(self.W[-1], self.b[-1])
        if self.heeds_signal:
            self.gain = (
                self.signal.gains() if isinstance(self.scale.t, int) else gains(cube, self.signal.table)
            )
