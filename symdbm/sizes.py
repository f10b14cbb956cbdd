"""The sizes of universal networks: certificates, the search for smaller ones, and the table of bounds."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from symdbm.checking import Result
from symdbm.claims.approximates import Approximates
from symdbm.constructions.codes import prefix_length
from symdbm.constructions.designs import certificate, flat_certificate, shallowest, smallest_rbm
from symdbm.constructions.flat.finding import find
from symdbm.constructions.obstacles import rule_out
from symdbm.constructions.schedules import afford_cube
from symdbm.cube.states import Cube
from symdbm.deciding import decide
from symdbm.errors import InputError
from symdbm.exact import integer
from symdbm.files.text import FilePath, write_atomic
from symdbm.model.architecture import Kind
from symdbm.model.distribution import Distribution
from symdbm.network import Network
from symdbm.work import spread

MONTUFAR_RAUH = dict(enumerate([3, 6, 12, 21, 39, 69, 127, 228, 421, 760], start=3))
"""Hidden units by Montúfar and Rauh (2017), from the covering numbers of OEIS A066010. Cited, not checked."""

HARD_SUPPORTS = {2: "00 11", 3: "000 011 101 110", 4: "0000 0001 0010 0011 0101 0110 0111 1011 1100"}
"""The uniform distribution on each is out of reach of the RBM that is one unit smaller than ours."""


def universal(kind: str, n: int, q: int = 2, *, method: str | None = None) -> Result:
    """Prove that one architecture approximates every distribution on n units with q values each.

    >>> universal("rbm", 4).network.sizes
    (4, 4)
    """
    return _replayed(certificate(kind, Cube(integer(n, "n"), integer(q, "q")), method))


def search(
    kind: str,
    n: int,
    *,
    hidden: int | None = None,
    seed: int = 0,
    starts: int | None = None,
    beam: int | None = None,
    recipe: FilePath | None = None,
) -> Result:
    """Search for a flat direction on n binary units and prove it universal, or raise `Undecided`.

    An RBM has `hidden` units, by default as many as ours. A DBN or DBM has width n, and its layers come from
    a beam search of width `beam`. The starts use the seeds from `seed` on. A `recipe` file gets the short
    form in which directions ship.

    >>> search("rbm", 6, hidden=12).network.sizes
    (6, 12)
    """
    found = find(Kind(kind), Cube(integer(n, "n")), hidden, seed, starts, beam)
    result = _replayed(flat_certificate(Kind(kind), found))
    if result and recipe is not None:
        write_atomic(recipe, found.dumps().encode())
    return replace(result, notes=(f"found by: {found.command}",))


def _replayed(direction: Network) -> Result:
    assert direction.claim
    return decide(direction, direction.claim)


@dataclass(frozen=True)
class Sizes:
    """Hidden units of an RBM, and hidden layers of a DBN or DBM of width n, on n binary units."""

    n: int
    units_papers: int
    units_montufar_rauh: int | None
    units_ours: int
    units_necessary: int
    """By the parameter count, as is `depth_necessary`. That argument is cited, not checked."""
    depth_papers: int
    depth_ours: int
    depth_necessary: int
    proved: bool | None
    """Whether the kernel accepts both of our certificates; None if they were only counted."""
    units_at_least: int
    """The best lower bound."""
    units_at_least_by: str
    """`certificate` if one unit fewer was just now proved impossible, or else `parameter count`."""
    units_exact: bool
    """Whether ours meets the lower bound, and so is the least possible; the same for `depth_exact`."""
    depth_exact: bool


def sizes(up_to: int = 12, *, replay: bool = False, executor: Executor | None = None) -> list[Sizes]:
    if up_to < 1:
        raise InputError("there must be at least one visible unit")
    afford_cube(Cube(up_to))
    return list(spread(partial(_row, replay), range(1, up_to + 1), executor, "Counting"))


def _row(replay: bool, n: int) -> Sizes:
    units, depth = smallest_rbm(Cube(n))[1], shallowest(Cube(n))[1]
    missing = 2**n - n - 1  # the simplex's dimension, less the visible biases
    units_necessary, depth_necessary = -(-missing // (n + 1)), -(-missing // (n * (n + 1)))
    at_least, by = (units, "certificate") if _too_few(n, units - 1) else (units_necessary, "parameter count")
    proved = None
    if replay:
        rbm, deep = universal("rbm", n), universal("dbm", n)
        proved = bool(rbm and deep) and (rbm.network.sizes[1], deep.network.depth) == (units, depth)
    return Sizes(
        n=n,
        units_papers=2 ** (n - 1) - 1,
        units_montufar_rauh=MONTUFAR_RAUH.get(n),
        units_ours=units,
        units_necessary=units_necessary,
        depth_papers=2 ** (n - prefix_length(n)),
        depth_ours=depth,
        depth_necessary=depth_necessary,
        proved=proved,
        units_at_least=at_least,
        units_at_least_by=by,
        units_exact=units == at_least,
        depth_exact=depth == depth_necessary,
    )


def _too_few(n: int, hidden: int) -> bool:
    """Whether RBM(n, hidden) is proved not to be universal. A smaller RBM is a special case of it."""
    if n not in HARD_SUPPORTS:
        return False
    target = Distribution(dict.fromkeys(HARD_SUPPORTS[n].split(), 1))
    return bool(rule_out("rbm", (hidden,), Approximates(target, Fraction(1, 1000))))
