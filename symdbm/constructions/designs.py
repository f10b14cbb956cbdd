"""Which construction serves a kind of network and a support: its size is known before it has any weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from symdbm.claims.universal import Universal
from symdbm.constructions.covers import least_cover
from symdbm.constructions.deep import dbm, dbn
from symdbm.constructions.rbm import hamming, pairs
from symdbm.constructions.scales import Direction, Logs, Scale
from symdbm.constructions.schedules import METHODS, afford_cube, listable, schedule_for, universal_schedule
from symdbm.cube.states import Cube
from symdbm.errors import InputError, LimitError
from symdbm.exact import shown
from symdbm.model.architecture import Kind
from symdbm.network import Network

MAX_SUPPORT = 2**18
MAX_UNITS = 1024
"""The most visible units of a target."""
MAX_SIGNALS = 2**28
"""The most that depth × states × units may be for a DBM, whose backward signal is a table over all states."""


@dataclass(frozen=True)
class Design:
    """`make(logs, scale)` gives the weights, in the scale's numbers, for any logs on the support."""

    method: str
    make: Callable[[Logs, Scale], Any]
    units: int
    """Hidden units in all."""
    roundings: int = 1
    """About how many rounded logarithms add up in one probability."""
    helpers: int = 0


def design(
    kind: str, cube: Cube, support: Sequence[int], method: str | None = None, bounded: bool = False
) -> Design:
    """By default, the smallest."""
    _validate(kind, method, bounded)
    if len(support) > MAX_SUPPORT or cube.n > MAX_UNITS:
        raise LimitError(
            f"a target with {len(support):,} states of {cube.n:,} units is past the limit of "
            f"{MAX_SUPPORT:,} states and {MAX_UNITS:,} units; keep fewer variables with --columns"
        )
    if kind == "rbm":
        return _rbm(cube, support, method)
    if kind == "dbm":
        _afford_signals(cube, 1 + len(support) // (cube.n * cube.q) ** 2 * 4)
    schedule = schedule_for(cube, support, method or ("pairs" if bounded else None))
    method = method or (
        "stars" if any(move.is_star for moves in schedule.layers for move in moves) else "pairs"
    )
    depth = 2 * schedule.depth - 1 if bounded else schedule.depth
    if kind == "dbn":
        return Design(method, partial(dbn, schedule), depth * cube.n, roundings=max(cube.n // 2, 1))
    _afford_signals(cube, depth)
    return Design(
        method, partial(dbm, schedule, steepness="bounded" if bounded else "nested"), depth * cube.n
    )


def certificate(kind: str, cube: Cube, method: str | None = None) -> Network:
    """An integer direction that claims to be universal. A DBM has its DBN's, by the stacking rule."""
    _validate(kind, method, False)
    if cube.n < 1:
        raise InputError("there must be at least one visible unit")
    afford_cube(cube)
    logs = dict.fromkeys(range(cube.size), 0)
    if kind == "rbm":
        plan = _rbm(cube, range(cube.size), method)
        direction, helpers = plan.make(logs, Direction()), plan.helpers
    else:
        direction, helpers = dbn(universal_schedule(cube, method), logs, Direction()), 0
    return Network(Kind(kind), cube.q, direction.W, direction.b, claim=Universal(tuple(range(helpers))))


def _rbm(cube: Cube, support: Sequence[int], method: str | None) -> Design:
    coded = None
    if method == "hamming" or (method is None and cube.q == 2 and cube.n >= 3 and listable(cube)):
        k = hamming.best_code(cube)
        afford_cube(cube)
        make = partial(hamming.hamming_rbm, cube)
        coded = Design("hamming", make, hamming.hidden_units(cube.n, k), 2, hamming.helper_units(k))
        if method or coded.units < len(support) // 2 - 1:
            return coded
    blocks = pairs.central_first(cube, least_cover(cube, support).blocks)
    paired = Design("pairs", partial(pairs.pairs_rbm, cube, blocks), pairs.hidden_units(len(blocks), cube.q))
    return coded if coded and coded.units < paired.units else paired


def _validate(kind: str, method: str | None, bounded: bool) -> None:
    kind = Kind(kind)
    if bounded and kind != "dbm":
        raise InputError("--bounded is for a DBM; the weights of an RBM or a DBN do not grow with depth")
    methods = ("pairs", "hamming") if kind == "rbm" else ("gray", "pairs") if bounded else METHODS
    if method not in (None, *methods):
        what = "a bounded DBM" if bounded else f"the kind {kind}"
        raise InputError(f"the method is {shown(method)}, but {what} has {', '.join(methods)}")


def _afford_signals(cube: Cube, depth: int) -> None:
    if depth > 1 and depth * cube.size * cube.n > MAX_SIGNALS:
        raise LimitError(
            f"this DBM would cost {depth:,} or more layers × {cube.q}^{cube.n} states × {cube.n} units, "
            f"past the limit of {MAX_SIGNALS:,} steps; fewer variables would fit, and so may an RBM or a DBN"
        )
