"""The papers' schedules: Gray codes (Montúfar and Ay, Theorem 3) and lines (Montúfar, Theorem 4)."""

from symdbm.constructions.codes import gray_sequences, prefix_length
from symdbm.constructions.schedule import Move, Schedule
from symdbm.cube.edges import along
from symdbm.cube.states import Cube
from symdbm.work import track


def gray_depth(cube: Cube) -> int:
    """The depth of `gray_schedule`, which is 2^(n−b) if q = 2.

    >>> gray_depth(Cube(12)), gray_depth(Cube(5, q=3))
    (256, 14)
    """
    return 1 + (cube.q ** (cube.n - prefix_length(cube.n, cube.q)) - 1) // (cube.q - 1)


def gray_schedule(cube: Cube) -> Schedule:
    return _along_gray_codes(cube) if cube.q == 2 else _along_lines(cube)


def _along_gray_codes(cube: Cube) -> Schedule:
    """Each of Lemma 4's sequences moves in step with the one that differs from it at the first unit."""
    sequences = [list(sequence) for sequence in gray_sequences(prefix_length(cube.n), cube.n)]
    half = len(sequences) // 2
    pairs = list(zip(sequences[:half], sequences[half:]))
    layers = tuple(
        tuple(
            Move(cube.n - (a[i] ^ a[i + 1]).bit_length(), a[i], ((a[i], a[i + 1]), (b[i], b[i + 1])))
            for a, b in pairs
        )
        for i in track(range(len(sequences[0]) - 1), "Laying out the schedule")
    )
    return Schedule(cube, tuple((a[0], b[0]) for a, b in pairs), layers)


def _along_lines(cube: Cube) -> Schedule:
    """Each line of prefixes spreads along one suffix digit after another; line i starts at digit i."""
    b = prefix_length(cube.n, cube.q)
    r = cube.n - b
    corners = [[i * cube.q**r] for i in range(cube.q ** (b - 1))]

    def line(corner: int) -> tuple[int, ...]:
        return corner, *along(cube, corner, 0)

    def share(corner: int, unit: int) -> Move:
        return Move(unit, corner, tuple((s, new) for s in line(corner) for new in along(cube, s, unit)))

    top = tuple(line(start) for (start,) in corners)
    layers: list[tuple[Move, ...]] = []
    for d in track(range(r), "Laying out the schedule"):
        units = [b + (d + i) % r for i in range(len(corners))]
        layers += (tuple(map(share, row, units)) for row in zip(*corners))
        for own, unit in zip(corners, units):
            own += [new for corner in own for new in along(cube, corner, unit)]
    return Schedule(cube, top, tuple(layers))
