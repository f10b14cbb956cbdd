"""The backward signal of a DBM's layer, at every state. Any exact numbers will do."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from symdbm.cube.halfspaces import changes
from symdbm.cube.states import Array, Cube, magnitude


@dataclass(frozen=True)
class Signal:
    """h·(W·h + b) + extra[h]. A layer changes `extra` at few states, so it needs no table of long numbers."""

    cube: Cube
    W: Array
    b: Array
    extra: Array

    @classmethod
    def zero(cls, cube: Cube) -> "Signal":
        rows = cube.n * (cube.q - 1)
        return cls(cube, *(np.zeros(shape, dtype=object) for shape in ((rows, rows), rows, cube.size)))

    @cached_property
    def table(self) -> Array:
        return backward(self.cube, self.W, self.b) + self.extra

    def at(self, states: Array) -> Array:
        if len(states) * self.cube.n**2 > 8 * self.cube.size:
            return self.table[states]
        on = self.cube.indicators(states).astype(bool)
        terms = np.broadcast_to(self.W + np.diag(self.b), (len(states), *self.W.shape))
        return terms.sum(axis=(1, 2), where=on[:, :, None] & on[:, None, :], initial=0) + self.extra[states]

    def plus(self, W: Array, b: Array) -> "Signal":
        """What a square layer sends up at the states that it copies."""
        return replace(self, W=self.W + W, b=self.b + b)

    def changed(self, states: Array, values: Array) -> "Signal":
        """The same, but for these values at these distinct states."""
        extra = self.extra.copy()
        extra[states] += values - self.at(states)
        return replace(self, extra=extra)

    def gains(self) -> Array:
        """Of a signal of integers. Their leading bits show which few changes may be the largest."""
        cube, parts, terms = self.cube, (self.W, self.b, self.extra), self.cube.n**2 + self.cube.n + 1
        shift = max((terms * max(map(magnitude, parts))).bit_length() - 60, 0)
        rough = Signal(cube, *((part >> shift).astype(np.int64) for part in parts)).table
        gain = gains(cube, rough).astype(object)
        for i, a, c in zip(*changes(cube)) if shift else ():
            place = cube.places[i]
            lines = rough.reshape(-1, cube.q, place)
            # Each term lost less than 1 in the shift, so a change is off by less than `terms`.
            before, after = np.nonzero(lines[:, c] - lines[:, a] >= gain[i, a, c] - 2 * terms)
            states = before * cube.q * place + after
            gain[i, a, c] = (self.at(states + c * place) - self.at(states + a * place)).max()
        return gain


def backward(cube: Cube, W: Array, b: Array) -> Array:
    """The quadratic form h·(W·h + b) at every state h: what a square layer sends up if it copies h."""
    blocks = cube.by_value(cube.by_value(W).transpose(2, 0, 1)).transpose(2, 3, 0, 1)
    mutual = blocks + blocks.transpose(2, 3, 0, 1)
    # ahead[h, i, c] is what value c of a later unit i would add to the units h that are fixed so far.
    values, ahead = np.zeros(1, dtype=W.dtype), cube.by_value(b + W.diagonal())[None]
    for j in range(cube.n):
        values = (values[:, None] + ahead[:, 0]).ravel()
        ahead = (ahead[:, None, 1:] + mutual[j, :, j + 1 :]).reshape(len(values), cube.n - j - 1, cube.q)
    return values


def gains(cube: Cube, signal: Array) -> Array:
    """gain[i, a, c] is the most that the signal grows, at any state, when unit i changes from a to c."""
    gain = np.zeros((cube.n, cube.q, cube.q), dtype=signal.dtype)
    for i, place in enumerate(cube.places):
        lines = signal.reshape(-1, cube.q, place)
        for a, c in combinations(range(cube.q), 2):
            change = lines[:, c] - lines[:, a]
            gain[i, a, c], gain[i, c, a] = change.max(), -change.min()
    return gain
