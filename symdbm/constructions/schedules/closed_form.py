"""The `hamming` schedule, of depth at most 16·2ⁿ/n² for every n. `symdbm prove depth-order` proves it.

A state is a word of m = 2^k − 1 bits and a tail of r = n − m bits. It is a centre if the word is a codeword.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

from symdbm.constructions.codes import GraySequence, hamming_code
from symdbm.constructions.covers import subgraph
from symdbm.constructions.schedule import Move, Schedule
from symdbm.cube.edges import differing_unit
from symdbm.cube.states import Cube
from symdbm.errors import InputError
from symdbm.work import track

DEPTH_CONSTANT = 16
"""The C in hamming_depth(n) ≤ C·2ⁿ/n²."""

Layer = tuple[Move, ...]


def hamming_depth(n: int, k: int | None = None) -> int:
    """The exact depth of `hamming_schedule`.

    >>> hamming_depth(10), hamming_depth(20)
    (163, 25856)
    """
    if n < 4 and k is None:
        return 1
    k, m, r = _split(n, k)
    words, centres = 2 ** (m - k), 2 ** (n - k)
    return 2**m - words - 1 + -(-words // r) * (2**r - 1) + -(-centres // (2 * m))


def best_k(n: int) -> int:
    """The k with the least depth, for n ≥ 4."""
    return min(range(2, n.bit_length()), key=lambda k: hamming_depth(n, k))


def hamming_schedule(cube: Cube, k: int | None = None) -> Schedule:
    n = cube.n
    if n < 4 and k is None:
        return Schedule(cube, tuple((state, state + 1) for state in range(0, cube.size, 2)), ())
    k, m, r = _split(n, k)
    code = [word << r for word in hamming_code(k)]
    top = (1 << r, 3 << r)
    phases = chain(_fill_words(cube, code, m, top), _copy_stars(cube, code, m), _fill_centres(cube, code, m))
    return Schedule(cube, (top,), tuple(track(phases, "Laying out the schedule", hamming_depth(n, k) - 1)))


def _split(n: int, k: int | None) -> tuple[int, int, int]:
    k = best_k(n) if k is None else k
    if not 2 <= k < n.bit_length():
        raise InputError(f"the Hamming schedule needs k ≥ 2 and 2^k ≤ n, not k = {k} with n = {n}")
    return k, 2**k - 1, n - 2**k + 1


def _fill_words(cube: Cube, code: list[int], m: int, top: tuple[int, int]) -> Iterator[Layer]:
    """Every other word with the tail zero, one in each layer."""
    import networkx as nx

    words = subgraph(cube, set(range(0, cube.size, cube.places[m - 1])).difference(code))
    for state, new in nx.bfs_edges(words, top[0]):
        if new not in top:
            yield (Move(differing_unit(cube, state, new), state, ((state, new),)),)


def _copy_stars(cube: Cube, code: list[int], m: int) -> Iterator[Layer]:
    """r hollow stars at a time, each along its own rotation of a Gray code on the tail."""

    def star(centre: int, bit: int) -> Move:
        shares = tuple((centre ^ arm, centre ^ arm ^ bit) for arm in cube.places[:m])
        return Move(cube.n - bit.bit_length(), centre, shares)

    r = cube.n - m
    for group in _groups(code, r):
        paths = [list(GraySequence(word >> r, r, turn)) for turn, word in enumerate(group)]
        for i in range(2**r - 1):
            yield tuple(star(path[i], path[i] ^ path[i + 1]) for path in paths)


def _fill_centres(cube: Cube, code: list[int], m: int) -> Iterator[Layer]:
    """Each of the m units of the word fills two centres that differ in the last bit."""
    centres = [word + tail for word in code for tail in range(0, 2 ** (cube.n - m), 2)]
    for group in _groups(centres, m):
        yield tuple(
            Move(unit, centre ^ bit, ((centre ^ bit, centre), (centre + 1 ^ bit, centre + 1)))
            for unit, (bit, centre) in enumerate(zip(cube.places, group))
        )


def _groups(items: Sequence[int], size: int) -> Iterator[Sequence[int]]:
    return (items[start : start + size] for start in range(0, len(items), size))
