"""What several scripts take from the real constructions."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy

from symdbm import Cube, Distribution
from symdbm.constructions.deep import Stack
from symdbm.constructions.designs import certificate
from symdbm.constructions.lines import Line, Lines
from symdbm.constructions.schedule import Move
from symdbm.steps import Step, reaches
from symdbm.symbolic.expressions import Expr

LINES = Lines()
t = LINES.symbol


def ramp(n: int) -> Distribution:
    """A target with full support, and no two probabilities alike."""
    return Distribution(range(1, 2**n + 1))


def sigmoid(x: Expr) -> Expr:
    return 1 / (1 + sympy.exp(-x))


def in_t(x: Any) -> Expr:
    """One of a construction's numbers as slope·t + finite."""
    line = Line(0) + x
    return line.slope * t + line.finite


def activation(table: Sequence[Sequence[Any]], state: str) -> Expr:
    """A unit of `constructions.units` at a state."""
    return in_t(sum(column[int(bit)] for column, bit in zip(table, state)))


def flip_odds(cube: Cube, unit: int, centre: int, odds: Mapping[int, Expr]) -> list[Expr]:
    """In the real layer that shares these sources: the log-odds at each h that the unit leaves the centre."""
    shares = tuple((source, source ^ cube.places[unit]) for source in odds)
    logs = dict.fromkeys(odds, Line(0)) | {new: Line(0, odds[source]) for source, new in shares}
    stack = Stack(cube, logs, LINES)
    stack.share((Move(unit, centre, shares),))
    acts = cube.indicators(range(cube.size)).astype(object) @ stack.W[0][unit] + stack.b[0][unit]
    return [(-1) ** cube.digit(centre, unit) * in_t(act) for act in acts]


def universal(kind: str, n: int, method: str, most: Any) -> Step | bool:
    """The kernel accepts the certificate, which has at most so many hidden units, or layers of width n."""
    direction = certificate(kind, Cube(n), method)
    size = direction.sizes[1] if kind == "rbm" else direction.depth
    narrow = kind == "rbm" or set(direction.sizes) == {n}
    return narrow and bool(size <= most) and reaches("The kernel's rules", direction)
