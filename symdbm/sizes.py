"""Sizes of universal networks on n binary units: published, ours, and necessary."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

from symdbm.checking import Result
from symdbm.constructions.codes import prefix_length
from symdbm.constructions.designs import certificate
from symdbm.constructions.schedules import afford_cube
from symdbm.cube.states import Cube
from symdbm.deciding import decide
from symdbm.errors import InputError
from symdbm.work import spread

MONTUFAR_RAUH = dict(enumerate([3, 6, 12, 21, 39, 69, 127, 228, 421, 760], start=3))
"""Hidden units by Montúfar and Rauh (2017), from the covering numbers of OEIS A066010. Cited, not checked."""


@dataclass(frozen=True)
class Sizes:
    """Hidden units of an RBM, and hidden layers of a DBN or DBM of width n."""

    n: int
    units_papers: int
    units_montufar_rauh: int | None
    units_ours: int
    units_necessary: int
    depth_papers: int
    depth_ours: int
    depth_necessary: int
    proved: bool | None
    """Whether the kernel accepts both of our certificates; None if they were only counted."""


def sizes(up_to: int = 12, *, replay: bool = False, executor: Executor | None = None) -> list[Sizes]:
    if up_to < 1:
        raise InputError("there must be at least one visible unit")
    afford_cube(Cube(up_to))
    return list(spread(partial(_row, replay), range(1, up_to + 1), executor, "Counting"))


def _row(replay: bool, n: int) -> Sizes:
    rbm, deep = certificate("rbm", Cube(n)), certificate("dbm", Cube(n))
    missing = 2**n - n - 1  # the simplex's dimension, less the visible biases
    return Sizes(
        n=n,
        units_papers=2 ** (n - 1) - 1,
        units_montufar_rauh=MONTUFAR_RAUH.get(n),
        units_ours=rbm.sizes[1],
        units_necessary=-(-missing // (n + 1)),
        depth_papers=2 ** (n - prefix_length(n)),
        depth_ours=deep.depth,
        depth_necessary=-(-missing // (n * (n + 1))),
        proved=all(net.claim and decide(net, net.claim) for net in (rbm, deep)) if replay else None,
    )


def universal(kind: str, n: int, q: int = 2, *, method: str | None = None) -> Result:
    """Prove that one architecture approximates every distribution on n units with q values each.

    >>> universal("rbm", 4).network.sizes
    (4, 4)
    """
    direction = certificate(kind, Cube(n, q), method)
    assert direction.claim
    return decide(direction, direction.claim)
