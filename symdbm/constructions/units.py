"""The units that every construction is made of.

An activation is built as a *table*: at state h it is Σ_j table[j][h_j].
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from symdbm.constructions.scales import Number, Scale
from symdbm.cube.edges import differing_unit
from symdbm.cube.states import Array, Cube

Table = list[list[Number]]


def peak(cube: Cube, centre: int, values: Mapping[int, Number], floor: Number, scale: Scale) -> Table:
    """An activation with these values at `centre` and some of its neighbours, and at most `floor` elsewhere.

    With neighbours on one line this is the unit of Montúfar and Ay's Theorem 1, and Le Roux and Bengio's
    sharing unit. With neighbours on several, the centre must be as high as `star_centre` says.
    """
    digits, height = cube.digits(centre), values[centre]
    step = -scale.ceil(max(floor, *values.values()) - floor)
    table = [[step] * cube.q for _ in digits]
    for column, digit in zip(table, digits):
        column[digit] = 0
    for state, value in values.items():
        if state != centre:
            unit = differing_unit(cube, state, centre)
            table[unit][cube.digit(state, unit)] = value - height
    table[0] = [entry + height for entry in table[0]]
    return table


def star_centre(leaves: list[Number], floor: Number) -> Number:
    """The least centre of a star with these leaves, so that any two steps from it end below `floor`."""
    first, second, *_ = sorted([*leaves, floor, floor], reverse=True)
    return first + second - floor


def hold(logits: Array, resting: list[int], gain: Array, scale: Scale) -> None:
    """Make each unit i copy, by a margin of t, wherever h_i is not its `resting` value.

    logits[i, c] is the table of value c of unit i. `gain` is what the layers below may add to a change.
    """
    n, q = gain.shape[:2]
    units = np.arange(n)
    own = logits[units, :, units]
    # [i, c, v]: the least and the most of logit c over the states with h_i = v.
    low, high = (
        (ends.sum(axis=2) - ends[units, :, units])[:, :, None] + own
        for ends in (logits.min(axis=3), logits.max(axis=3))
    )
    for i, rest in enumerate(resting):
        for v in range(q):
            if v != rest:
                rival = max(high[i, c, v] + gain[i, v, c] for c in range(q) if c != v)
                logits[i, v, i, v] += scale.ceil(rival + scale.t - low[i, v, v])


def affine(cube: Cube, tables: Any) -> tuple[Array, Array]:
    """Tables as a weight matrix with one row for each, and their biases."""
    tables = np.asarray(tables, dtype=object).reshape(-1, cube.n, cube.q)
    weights = tables[:, :, 1:] - tables[:, :, :1]
    return weights.reshape(len(tables), cube.n * (cube.q - 1)), tables[:, :, 0].sum(axis=1)
