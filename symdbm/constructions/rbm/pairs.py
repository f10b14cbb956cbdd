"""The RBM of Theorem 1 of Montúfar and Ay (2011): the bias takes one pair, and each hidden unit another."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from symdbm.constructions.scales import Logs, Scale
from symdbm.constructions.units import affine, peak
from symdbm.cube.edges import differing_unit
from symdbm.cube.states import Array, Cube

Blocks = Sequence[Sequence[int]]


def hidden_units(blocks: int, q: int) -> int:
    """Each of a hidden unit's q − 1 rows lifts one block."""
    return -(-(blocks - 1) // (q - 1))


def lifted(
    cube: Cube, blocks: Blocks, logs: Logs, scale: Scale, hidden: int, gain: Array | None = None
) -> tuple[Array, Array, Array]:
    """Weights, visible bias and hidden bias that put e^logs on these disjoint pairs (or parts of lines).

    In a DBM, `gain` is what the layers below may add to a change of one unit.
    """
    first, *others = blocks
    base = first[0]
    gain = np.zeros((cube.n, cube.q, cube.q), dtype=object) if gain is None else gain

    # The bias falls by t with each step off the first block.
    digits = cube.digits(base)
    bias = [
        [0 if c == a else -scale.ceil(scale.t + gain[i, a, c]) for c in range(cube.q)]
        for i, a in enumerate(digits)
    ]
    for state in first[1:]:
        unit = differing_unit(cube, state, base)
        bias[unit][cube.digit(state, unit)] = logs[state] - logs[base]

    # Each other block is lifted back to its level, and no other state is touched.
    states = [state for block in others for state in block]
    levels = np.array(bias, dtype=object)[np.arange(cube.n), cube.table(states)].sum(axis=1)
    lift = {state: logs[state] - logs[base] - level for state, level in zip(states, levels)}
    tables = [peak(cube, block[0], {x: lift[x] for x in block}, -scale.t, scale) for block in others]
    off = peak(cube, base, {base: -4 * scale.t}, -4 * scale.t, scale)
    W, c = affine(cube, tables + [off] * (hidden * (cube.q - 1) - len(tables)))
    return W.T, affine(cube, bias)[0][0], c


def central_first(cube: Cube, blocks: Blocks) -> Blocks:
    """Lifts grow with the distance from the first block, so start near the middle of them all."""
    digits = cube.table([block[0] for block in blocks])
    shares = np.stack([(digits == c).sum(axis=0) for c in range(cube.q)], axis=1)
    first = int(shares[np.arange(cube.n), digits].sum(axis=1).argmax())
    return [blocks[first], *blocks[:first], *blocks[first + 1 :]]


def pairs_rbm(cube: Cube, blocks: Blocks, logs: Logs, scale: Scale) -> Any:
    W, b, c = lifted(cube, blocks, logs, scale, hidden_units(len(blocks), cube.q))
    return scale.network("rbm", cube.q, [W], [b, c])
