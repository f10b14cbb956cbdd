"""Finite sets that are listed in full, so that `cases` knows them to be no samples."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, combinations, permutations, product
from typing import Any

import numpy as np

from symdbm.cube.states import Cube
from symdbm.errors import LimitError


@dataclass(frozen=True)
class Every:
    """A set that is listed in full here, so that it is known to be no sample."""

    listing: Callable[[], Iterable[Any]]
    sizes: tuple[tuple[str, int], ...] = ()
    """What it was made from, such as its number of units."""
    complete: bool = True
    up_to_symmetry: bool = False

    def __iter__(self) -> Iterator[Any]:
        return iter(self.listing())


def states(n: int, q: int = 2) -> Every:
    """The state strings of n units."""
    return Every(
        lambda: map(Cube(n, q).text, range(q**n)),
        (("units", n),) if q == 2 else (("values", q), ("units", n)),
    )


def units(n: int) -> Every:
    return Every(lambda: range(n), (("units", n),))


def pairs(n: int) -> Every:
    """The pairs of adjacent states of n binary units."""
    return Every(
        lambda: ((x, f"{x[:j]}1{x[j + 1 :]}") for x in states(n) for j in range(n) if x[j] == "0"),
        (("units", n),),
    )


def supports(n: int) -> Every:
    """The sets of states of n ≤ 4 binary units: one of each class under permuting and flipping the units."""
    if n > 4:
        raise LimitError(f"the supports of {n} units are too many to list; the limit is 4 units")

    def listing() -> Iterator[tuple[str, ...]]:
        cube = Cube(n)
        corners = np.arange(cube.size)
        digits = cube.table(corners)
        turned = [digits[:, order] @ cube.array(cube.places) for order in permutations(range(n))]
        images = 1 << np.array([turn ^ flip for turn in turned for flip in corners])
        seen = np.zeros(2**cube.size, dtype=bool)
        # Every set is visited, as a mask, and is passed over only if it is an image of one that was listed.
        for mask in range(1, len(seen)):
            if not seen[mask]:
                members = np.flatnonzero(mask >> corners & 1)
                seen[images[:, members].sum(axis=1)] = True
                yield tuple(map(cube.text, members.tolist()))

    return Every(listing, (("units", n),), up_to_symmetry=True)


def subsets(items: Iterable[Any], count: int | None = None) -> Every:
    """The subsets with `count` members, or else all but the empty one, as tuples."""
    pool = list(items)
    counts = range(1, len(pool) + 1) if count is None else [count]
    return Every(
        lambda: chain.from_iterable(combinations(pool, r) for r in counts),
        _sizes(items, "members", count),
        is_complete(items),
    )


def tuples(items: Iterable[Any], length: int, repeats: bool = True) -> Every:
    pool = list(items)
    return Every(
        lambda: product(pool, repeat=length) if repeats else permutations(pool, length),
        _sizes(items, "members" if repeats else "different members", length),
        is_complete(items),
    )


def _sizes(items: Any, what: str, count: int | None) -> tuple[tuple[str, int], ...]:
    """Those of the items, and how many of them are taken at once, if that is limited."""
    own = [(f"inner {name}" if "members" in name else name, x) for name, x in getattr(items, "sizes", ())]
    return tuple(own) if count is None else (*own, (what, count))


def is_complete(items: Any) -> bool:
    return isinstance(items, Every) and items.complete and not items.up_to_symmetry
