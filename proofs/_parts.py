"""What several scripts take from the real constructions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy

from symdbm import Cube, Distribution
from symdbm.constructions.deep import Stack
from symdbm.constructions.designs import certificate
from symdbm.constructions.lines import Line, Lines
from symdbm.constructions.schedule import Move
from symdbm.lemmas.stacks import narrow
from symdbm.logic import Term, Theorem, define, whole
from symdbm.logic.certificates import certified, listed
from symdbm.logic.machines import DBM, DBN, is_universal
from symdbm.logic.theorems import Definition
from symdbm.steps import Proof, Step, reaches, tends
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


def shares_as(cube: Cube, unit: int, centre: int, sources: Sequence[int]) -> Step:
    """In the real layer that shares these sources, the unit flips at each with its own odds, and copies
    elsewhere. A centre that is no source flips for certain."""
    odds = {source: sympy.Symbol(f"lambda_{source}", real=True) for source in sources}
    shares = tuple((source, source ^ cube.places[unit]) for source in odds)
    logs = dict.fromkeys(odds, Line(0)) | {new: Line(0, odds[source]) for source, new in shares}
    stack = Stack(cube, logs, LINES)
    stack.share((Move(unit, centre, shares),))
    acts = cube.indicators(range(cube.size)).astype(object) @ stack.W[0][unit] + stack.b[0][unit]
    flips = [sigmoid((-1) ** cube.digit(h, unit) * in_t(act)) for h, act in enumerate(acts)]
    intended = [sigmoid(odds[h]) if h in odds else int(h == centre) for h in range(cube.size)]
    return tends("At each state", flips, intended, t)


def table(name: str, values: Mapping[int, int]) -> Definition:
    """A function of n with these values."""
    n = whole("n")
    return define(name, (n,), listed(values, name="n")(n))


def replayed(kind: str, n: int, method: str) -> Theorem:
    """That this method's architecture is universal, by the kernel."""
    direction = certificate(kind, Cube(n), method)
    assert direction.claim
    return certified(direction, direction.claim)


def deep_universal(n: Term, depth: Term) -> Term:
    return is_universal(DBN(narrow(n), depth), 2**n) & is_universal(DBM(narrow(n), depth), 2**n)


def by_certificates(p: Proof, sizes: Iterable[int], method: str, depth: Definition) -> None:
    """End the proof of `deep_universal` at each of these sizes."""
    p.by(*(replayed(kind, n, method) for n in sizes for kind in ("dbn", "dbm")), depth)


def universal(kind: str, n: int, method: str, most: Any) -> Step | bool:
    """The kernel accepts the certificate, which has at most so many hidden units, or layers of width n."""
    direction = certificate(kind, Cube(n), method)
    size = direction.sizes[1] if kind == "rbm" else direction.depth
    narrow = kind == "rbm" or set(direction.sizes) == {n}
    return narrow and bool(size <= most) and reaches("The kernel's rules", direction)
