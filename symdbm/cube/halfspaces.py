"""Listing the cube's points in half-spaces, at a cost that follows their number.

The kernel and the sparse evaluator both rest on this. Everything here is exact integer arithmetic.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from symdbm.cube.states import Array, Cube, integers, magnitude
from symdbm.errors import LimitError

BATCH = 2**20
TOO_MANY = "too many states lie in these half-spaces"


class Points(NamedTuple):
    """Function `row[k]` takes `value[k]` at `state[k]`; `left` is the largest value left out, if any was."""

    row: Array
    state: Array
    value: Array
    left: list[int]


@dataclass(frozen=True)
class Affine:
    """Affine functions on a cube: function r is `constant[r] + Σ_j table[r, j, x_j]`."""

    cube: Cube
    table: Array
    constant: Array

    @classmethod
    def of(cls, cube: Cube, W: Array, b: Array) -> "Affine":
        """The activations `W·x + b`, one for each row of W."""
        return cls(cube, cube.by_value(W.T).transpose(2, 0, 1), b)

    @classmethod
    def linear(cls, cube: Cube, b: Array) -> "Affine":
        """The one function `b·x`."""
        return cls.of(cube, b[None, :], np.zeros(1, dtype=int))

    def at(self, states: Array) -> Array:
        """Every function at every state, one state to a row."""
        table, constant = integers(2 * self.cube.n + 2, self.table, self.constant)
        values = np.broadcast_to(constant, (len(states), len(constant)))
        for j, digits in enumerate(self.cube.table(states).T):
            values = values + table[:, j, digits].T
        return values

    def shells(self) -> Array:
        """Column k is each function's largest value less its k cheapest changes: 2^k points reach that."""
        table, constant = integers(4 * self.cube.n + 2, self.table, self.constant)
        ranked = np.sort(table, axis=2)
        costs = np.sort(ranked[:, :, -1] - ranked[:, :, -2], axis=1)
        return np.cumsum(np.column_stack([constant + ranked[:, :, -1].sum(axis=1), -costs]), axis=1)

    def at_least(self, floor: Array, limit: float) -> Iterator[Points]:
        """All points where function r is at least `floor[r]`, in batches that share no state.

        The units are fixed one by one, and a prefix is kept only if its best completion reaches the floor.
        """
        cube, free = self.cube, (self.shells()[:, 1:] >= floor[:, None]).sum(axis=1)
        if sum(2**k for k in free[free > 0].tolist()) > limit:
            raise LimitError(TOO_MANY)
        table, constant, floor = integers(4 * cube.n + 4, self.table, self.constant, floor)
        best = table.max(axis=2)
        cost, top = best[:, :, None] - table, constant + best.sum(axis=1)
        row, left = np.flatnonzero(top >= floor), largest(top[top < floor])
        pending = [(0, row, cube.array(np.zeros_like(row)), top[row])]
        batch = BATCH // (1 + magnitude(top).bit_length() // 512)  # long numbers take more room
        while pending:
            j, row, state, value = pending.pop()
            while j < cube.n and len(row) <= limit:
                if len(row) > batch and state.min() < state.max():
                    low = state <= state.min() + (state.max() - state.min()) // 2
                    pending.append((j, row[~low], state[~low], value[~low]))
                    row, state, value = row[low], state[low], value[low]
                    continue
                values = value[:, None] - cost[row, j]
                inside = values >= floor[row, None]
                left += largest(values[~inside])
                kept, digit = np.nonzero(inside)
                row, state, value, j = row[kept], state[kept] * cube.q + digit, values[inside], j + 1
            limit -= len(row)
            if limit < 0:
                raise LimitError(TOO_MANY)
            yield Points(row, state, value, left)
            left = []


def largest(values: Array) -> list[int]:
    return [int(values.max())] if values.size else []


def runs(*keys: Array) -> tuple[Array, Array]:
    """Where each run of equal keys starts, and the run that each entry is in."""
    new = np.arange(len(keys[0])) == 0
    for key in keys:
        new[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(new), np.cumsum(new) - 1


class Peaks(NamedTuple):
    """The states where some hidden row reaches its floor, and `Σ_units max(0, max_c act_c)` at each.

    The points are sorted by state. `unit[k]` numbers point k's pair of state and hidden unit; that pair has
    `max(0, max_c act_c)` in `height` and the index of its state in `owner`.
    """

    states: Array
    lift: Array
    points: Points
    unit: Array
    height: Array
    owner: Array


def peaks(hidden: Affine, floor: Array, limit: float) -> Iterator[Peaks]:
    """The tropical part of an RBM's free energy, in batches. No floor may be above 0."""
    for row, state, value, left in hidden.at_least(floor, limit):
        order = np.lexsort((row, state))
        row, state, (value,) = row[order], state[order], integers(2 * len(floor) + 2, value[order])
        starts, unit = runs(state, row // (hidden.cube.q - 1))
        height = np.maximum(np.maximum.reduceat(value, starts), 0)
        firsts, owner = runs(state[starts])
        lift = np.add.reduceat(height, firsts)
        yield Peaks(state[starts][firsts], lift, Points(row, state, value, left), unit, height, owner)


def rivals(cube: Cube, W: Array, b: Array, gain: Array) -> Affine:
    """For a square layer: by how much value c of unit i beats a copy, over the states with h_i = a.

    There is one function for each (i, a, c) with c ≠ a, in that order, and `gain[i, a, c]` is added to it.
    Where h_i ≠ a it is made lower than at any state with h_i = a.
    """
    logits = Affine.of(cube, cube.by_value(W).reshape(cube.n * cube.q, len(W)), cube.by_value(b).ravel())
    table, constant, gain = integers(8 * cube.n + 8, logits.table, logits.constant, gain)
    i, a, c = changes(cube)
    own, other = i * cube.q + a, i * cube.q + c
    table, constant = table[other] - table[own], constant[other] - constant[own] + gain[i, a, c]
    rows = np.arange(len(i))
    copied = table[rows, i, a]
    table[rows, i] = -2 * (cube.n + 1) * magnitude(table) - 2 * magnitude(constant) - 1
    table[rows, i, a] = copied
    return Affine(cube, table, constant)


def changes(cube: Cube) -> tuple[Array, ...]:
    """All (unit, value, other value), as three arrays."""
    return np.nonzero(np.broadcast_to(~np.eye(cube.q, dtype=bool), (cube.n, cube.q, cube.q)))
