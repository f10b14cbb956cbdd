"""The schedule for a whole cube or for one support, by the name of its method."""

from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

from symdbm.constructions.covers import least_cover, ordered
from symdbm.constructions.flat.recipes import flat_recipe
from symdbm.constructions.schedule import Schedule, pruned, top_blocks
from symdbm.constructions.schedules.beam import cyclic_schedule
from symdbm.constructions.schedules.closed_form import hamming_schedule
from symdbm.constructions.schedules.gray import gray_depth, gray_schedule
from symdbm.constructions.schedules.greedy import greedy_schedule
from symdbm.cube.states import Cube
from symdbm.errors import InputError, LimitError
from symdbm.exact import shown

METHODS = ("gray", "pairs", "stars", "hamming", "flat")

MAX_STATES = 2**20
"""The most states of a cube for a construction that visits them all."""
MAX_AIMED = 2**15
"""The most states of a support that the search aims at."""
MAX_STEPS = 2**25
"""The most that states × units² may be for such a support, since paths of up to n states join them."""
SMALL = 2**10
"""A cube of up to this many states has its universal schedules in a moment."""


def universal_schedule(cube: Cube, method: str | None = None) -> Schedule:
    """A schedule that reaches every state; by default `stars`, or for q > 2 `pairs`.

    >>> [universal_schedule(Cube(8), method).depth for method in METHODS]
    [32, 16, 11, 47, 8]
    """
    method = _method(cube, method)
    afford_cube(cube)
    return _universal(cube, method)


def schedule_for(cube: Cube, support: Iterable[int], method: str | None = None) -> Schedule:
    """A schedule with only the moves that a support needs; by default the shallower searched one.

    >>> schedule_for(Cube(40), [0, 1, 2**39]).depth
    1
    """
    states = ordered(cube, support)
    if not states:
        raise InputError("the support is empty")
    schedule = _for_support(cube, states, _method(cube, method))
    # On a thin support pair moves alone may do better, unless 2n new states a layer are too few.
    if method is None and cube.q == 2 and 2 * cube.n * (schedule.depth - 1) + 2 >= len(states):
        return min(schedule, _for_support(cube, states, "pairs"), key=attrgetter("depth"))
    return schedule


def _for_support(cube: Cube, states: list[int], method: str) -> Schedule:
    if len(states) == cube.size:
        return universal_schedule(cube, method)
    if method in ("gray", "hamming", "flat"):
        return pruned(universal_schedule(cube, method), states)
    if schedule := _top_alone(cube, states):
        return schedule
    found, fits = [], min(MAX_AIMED, MAX_STEPS // cube.n**2)
    # On most of a cube, the beam search's schedule beats any greedy one.
    crowded = method == "stars" and cube.size > SMALL // 8 and 4 * len(states) > 3 * cube.size
    if len(states) <= fits and not crowded:
        found.append(greedy_schedule(cube, states, method == "stars"))
    elif not listable(cube):
        raise LimitError(
            f"a schedule for {len(states):,} states of {cube.n:,} units would cost more than the limit "
            f"allows; {max(fits, top_blocks(cube)):,} states would fit"
        )
    if not found or cube.size <= max(SMALL, 8 * len(states)):
        found.append(pruned(_universal(cube, method), states))
    if cube.size <= SMALL:
        found.append(pruned(_universal(cube, "gray"), states))
    return min(found, key=attrgetter("depth"))


def _method(cube: Cube, method: str | None) -> str:
    methods = METHODS if cube.q == 2 else METHODS[:2]
    if method is not None and method not in methods:
        raise InputError(
            f"the method is {shown(method)}, but units with {cube.q} values have {', '.join(methods)}"
        )
    return method or ("stars" if cube.q == 2 else "pairs")


def afford_cube(cube: Cube) -> None:
    if not listable(cube):
        fits = max(n for n in range(MAX_STATES.bit_length()) if cube.q**n <= MAX_STATES)
        raise LimitError(
            f"this would cost a visit to all {cube.q}^{cube.n} states, past the limit of "
            f"{MAX_STATES:,}; {fits} units would fit"
        )


def listable(cube: Cube) -> bool:
    return cube.n < MAX_STATES.bit_length() and cube.size <= MAX_STATES


def _top_alone(cube: Cube, states: list[int]) -> Schedule | None:
    if len(states) > cube.q * top_blocks(cube):
        return None
    blocks = least_cover(cube, states).blocks
    return Schedule(cube, blocks, ()) if len(blocks) <= top_blocks(cube) else None


@lru_cache(maxsize=64)
def _universal(cube: Cube, method: str) -> Schedule:
    if method == "flat":
        return flat_recipe(cube).schedule()
    if cube.n and method == "gray":
        return gray_schedule(cube)
    if cube.n and method == "hamming":
        return hamming_schedule(cube)
    if method == "stars" and cube.n >= 7:
        return cyclic_schedule(cube)
    states = list(range(cube.size))
    schedule = _top_alone(cube, states) or greedy_schedule(
        cube, states, stars=method == "stars" and cube.n > 5
    )
    return schedule if not cube.n or schedule.depth <= gray_depth(cube) else gray_schedule(cube)
