"""Short paths in the cube that join a support to a few roots, found without visiting the rest of it."""

from random import Random

import numpy as np

from symdbm.constructions.covers import Block
from symdbm.cube.edges import along, neighbours, put
from symdbm.cube.states import Array, Cube


def spanning_forest(
    cube: Cube, support: list[int], roots: int, random: Random
) -> tuple[tuple[Block, ...], dict[int, int]]:
    """Up to `roots` blocks of a support, far apart, and short paths in the cube from them to the rest of it.

    Each state on the paths comes with its height: the length of the longest path that goes on from it.
    """
    codes = _packed(cube, support)
    top = _far_apart(cube, support, codes, roots, random)
    if len(support) == cube.size:
        return top, dict.fromkeys(support, 0)
    parent = _joined(cube, support, codes, [state for block in top for state in block])
    heights = dict.fromkeys(parent, 0)
    for state, above in reversed(parent.items()):
        heights[above] = max(heights[above], heights[state] + (above != state))
    return top, heights


def _far_apart(cube: Cube, support: list[int], codes: Array, roots: int, random: Random) -> tuple[Block, ...]:
    """Each block is the fullest line through a state that is farthest from the blocks before it."""
    distance, left, top = np.full(len(support), cube.n), set(support), list[Block]()
    while left and len(top) < roots:
        far = np.flatnonzero(distance == distance.max())
        root = support[far[int(random.random() * len(far))]]
        turn = int(random.random() * cube.n)
        lines = ([root, *along(cube, root, (turn + j) % cube.n)] for j in range(cube.n))
        parts = [sorted(left.intersection(line)) for line in lines]
        block = max(parts, key=len)
        top.append(tuple(block))
        left.difference_update(block)
        distance = np.minimum(distance, _distances(_packed(cube, block), codes).min(axis=0))
    return tuple(top)


def _joined(cube: Cube, support: list[int], codes: Array, fresh: list[int]) -> dict[int, int]:
    """Each state's parent in a forest that grows from `fresh` by the cheapest path left, as Prim's does."""
    # With few states to a root the longest path sets a schedule's depth, and with many the total length.
    weight = 1 + len(support) // (cube.n * cube.q // 2)
    parent, depth = {state: state for state in fresh}, dict.fromkeys(fresh, 0)
    index = {state: i for i, state in enumerate(support)}
    done, costs, nearest = np.zeros(len(support), bool), np.full(len(support), 2**62), cube.array(support)

    def join(state: int, new: int) -> None:
        if new not in parent:
            parent[new], depth[new] = state, depth[state] + 1
            fresh.append(new)

    while True:
        for state in fresh:
            if state in index:
                done[index[state]] = True
                for other in filter(index.__contains__, neighbours(cube, state)):
                    join(state, other)
        if not len(left := np.flatnonzero(~done)):
            return parent
        rest = codes.take(left, axis=1)
        for start in range(0, len(fresh), 64):
            part = fresh[start : start + 64]
            offers = weight * _distances(_packed(cube, part), rest) + np.array(
                [[depth[state]] for state in part]
            )
            better = offers.min(axis=0) < costs[left]
            costs[left[better]] = offers[:, better].min(axis=0)
            nearest[left[better]] = cube.array(part)[offers[:, better].argmin(axis=0)]
        goal = left[costs[left].argmin()]
        state, end = int(nearest[goal]), support[goal]
        # Of the shortest paths, take one that passes near the state that has most to gain by it.
        detours = _distances(_packed(cube, [state, end]), rest).sum(axis=0) * weight - 2 * costs[left]
        via = cube.digits(support[left[np.where(left == goal, 2**62, detours).argmin()]])
        fresh.clear()
        for unit, value in sorted(enumerate(cube.digits(end)), key=lambda step: step[1] != via[step[0]]):
            join(state, state := put(cube, state, unit, value))


def _packed(cube: Cube, states: list[int]) -> Array:
    """A column of 64-bit words for each state, with one bit for each value of each unit."""
    marks = (cube.table(states)[:, :, None] == np.arange(cube.q)).reshape(len(states), -1)
    words = np.zeros((len(states), -(-marks.shape[1] // 64) * 64), dtype=bool)
    words[:, : marks.shape[1]] = marks
    return np.packbits(words, axis=1).view(np.uint64).T.copy()


def _distances(some: Array, others: Array) -> Array:
    return np.bitwise_count(some[:, :, None] ^ others[:, None]).sum(axis=0, dtype=np.int64) // 2
