"""Which construction serves a kind of network and a support: its size is known before it has any weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from symdbm.claims.universal import Universal
from symdbm.constructions.covers import least_cover
from symdbm.constructions.deep import dbm, dbn
from symdbm.constructions.flat.recipes import Recipe, flat_rbm, flat_recipe, flat_units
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

RBM_METHODS = ("pairs", "hamming", "flat")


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
    """By default the smallest, leaving out `flat`, which has no family in t."""
    kind = Kind(kind)
    _validate(kind, method, bounded)
    if len(support) > MAX_SUPPORT or cube.n > MAX_UNITS:
        raise LimitError(
            f"a target with {len(support):,} states of {cube.n:,} units is past the limit of "
            f"{MAX_SUPPORT:,} states and {MAX_UNITS:,} units; keep fewer variables with --columns"
        )
    return _deep(kind, cube, support, method, bounded) if kind.deep else _rbm(cube, support, method)


def certificate(kind: str, cube: Cube, method: str | None = None) -> Network:
    """An integer direction that claims to be universal; by default the smallest.

    A DBM has its DBN's, by the stacking rule.
    """
    kind = Kind(kind)
    _validate(kind, method, False)
    if cube.n < 1:
        raise InputError("there must be at least one visible unit")
    afford_cube(cube)
    if method is None:
        method, _ = shallowest(cube) if kind.deep else smallest_rbm(cube)
    if method == "flat":
        return flat_certificate(kind, flat_recipe(cube) if kind.deep else Recipe(flat_rbm(cube)))
    logs = dict.fromkeys(range(cube.size), 0)
    if kind.deep:
        direction, helpers = dbn(universal_schedule(cube, method), logs, Direction()), 0
    else:
        plan = _rbm(cube, range(cube.size), method)
        direction, helpers = plan.make(logs, Direction()), plan.helpers
    return Network(kind, cube.q, direction.W, direction.b, claim=Universal(tuple(range(helpers))))


def flat_certificate(kind: Kind, recipe: Recipe) -> Network:
    """An RBM is the DBN of a recipe with no layers."""
    cube, states = recipe.top.cube, recipe.top.states
    direction = dbn(recipe.schedule(), dict.fromkeys(range(cube.size), 0), Direction())
    claim = Universal(flat=len(states) == cube.size or tuple(map(cube.text, states)))
    return Network(kind, 2, direction.W, direction.b, claim=claim)


def shallowest(cube: Cube) -> tuple[str, int]:
    """The method of the shallowest universal DBN or DBM of width n, and its depth."""
    if cube.q > 2 or cube.n < 4:
        return "pairs", universal_schedule(cube, "pairs").depth
    return "flat", flat_recipe(cube).depth


def smallest_rbm(cube: Cube) -> tuple[str, int]:
    """The method of the smallest universal RBM, and its hidden units."""
    units = {"pairs": pairs.hidden_units(cube.size // cube.q, cube.q)}
    if cube.q == 2 and cube.n >= 3:
        units["hamming"] = hamming.hidden_units(cube.n, hamming.best_code(cube))
        units["flat"] = flat_units(cube.n)
    return min(units.items(), key=lambda item: item[1])


def _rbm(cube: Cube, support: Sequence[int], method: str | None) -> Design:
    if method == "flat":
        return _flat(cube)
    if method == "hamming":
        return _hamming(cube)
    if method == "pairs" or cube.q > 2 or cube.n < 3 or not listable(cube):
        return _pairs(cube, support)
    coded = _hamming(cube)
    if coded.units < len(support) // 2 - 1:  # no cover by pairs can be as small
        return coded
    return min(_pairs(cube, support), coded, key=lambda plan: plan.units)


def _pairs(cube: Cube, support: Sequence[int]) -> Design:
    blocks = pairs.central_first(cube, least_cover(cube, support).blocks)
    return Design("pairs", partial(pairs.pairs_rbm, cube, blocks), pairs.hidden_units(len(blocks), cube.q))


def _hamming(cube: Cube) -> Design:
    k = hamming.best_code(cube)
    afford_cube(cube)
    make = partial(hamming.hamming_rbm, cube)
    return Design("hamming", make, hamming.hidden_units(cube.n, k), 2, hamming.helper_units(k))


def _flat(cube: Cube) -> Design:
    afford_cube(cube)
    rbm = flat_rbm(cube)

    def make(logs: Logs, scale: Scale) -> Any:
        W, b, c = rbm.weights(logs, scale)
        return scale.network(Kind.RBM, 2, [W], [b, c])

    return Design("flat", make, rbm.hidden, rbm.roundings)


def _deep(kind: Kind, cube: Cube, support: Sequence[int], method: str | None, bounded: bool) -> Design:
    if not kind.directed:
        _afford_signals(cube, 1 + len(support) // (cube.n * cube.q) ** 2 * 4)
    if bounded and method is None:
        method = "pairs"
    schedule = schedule_for(cube, support, method)
    if method is None:
        method = "stars" if any(move.is_star for moves in schedule.layers for move in moves) else "pairs"
    in_top = schedule.flat.roundings if schedule.flat else 0
    if kind.directed:
        return Design(method, partial(dbn, schedule), schedule.depth * cube.n, in_top + max(cube.n // 2, 1))
    depth = 2 * schedule.depth - 1 if bounded else schedule.depth
    _afford_signals(cube, depth)
    make = partial(dbm, schedule, steepness="bounded" if bounded else "nested")
    return Design(method, make, depth * cube.n, in_top + 1)


def _validate(kind: Kind, method: str | None, bounded: bool) -> None:
    what = f"the kind {kind}"
    methods: tuple[str, ...] = METHODS if kind.deep else RBM_METHODS
    if bounded:
        if kind is not Kind.DBM:
            raise InputError("--bounded is for a DBM; the weights of an RBM or a DBN do not grow with depth")
        what, methods = "a bounded DBM", ("gray", "pairs")
    if method not in (None, *methods):
        raise InputError(f"the method is {shown(method)}, but {what} has {', '.join(methods)}")


def _afford_signals(cube: Cube, depth: int) -> None:
    if depth > 1 and depth * cube.size * cube.n > MAX_SIGNALS:
        raise LimitError(
            f"this DBM would cost {depth:,} or more layers × {cube.q}^{cube.n} states × {cube.n} units, "
            f"past the limit of {MAX_SIGNALS:,} steps; fewer variables would fit, and so may an RBM or a DBN"
        )
