"""Networks fitted to the exact divergence, in floats. They are only proposals; see docs/fitting.md."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from decimal import ROUND_CEILING, Context
from fractions import Fraction
from functools import partial

from symdbm.claims.approximates import Approximates
from symdbm.constructions.fitting.descent import Fit
from symdbm.constructions.fitting.finish import lightened, polished, roundings
from symdbm.constructions.fitting.losses import Loss, step_cost
from symdbm.constructions.fitting.search import Search
from symdbm.cube.states import Cube
from symdbm.model.architecture import Architecture, Kind
from symdbm.network import Network
from symdbm.work import track

FINEST = Fraction(1, 10**20)
"""Floats do not lead to a smaller divergence."""
SECOND = 10**9
"""About the count of operations that takes so long."""
MAX_STEP = SECOND // 2
STARTS = 16
"""For a given shape, and each unit of effort."""


def shape_of_size(kind: Kind, cube: Cube, size: int) -> Architecture:
    """The RBM with so many hidden units, or the deep network with so many layers of the visible width."""
    hidden = (cube.n,) * size if kind.deep else (size,)
    return Architecture(kind, cube.q, (cube.n, *hidden))


def smallest_fits(
    kind: Kind, claim: Approximates, sizes: range, effort: int = 1, executor: Executor | None = None
) -> Iterator[Network]:
    """Roundings of one fit that seems to meet the claim, at the least of these sizes where one is found."""
    if claim.epsilon < FINEST:
        return
    search = _search(claim, effort, executor)
    if shape := search.smallest(partial(shape_of_size, kind, claim.target.cube), sizes):
        yield from _meeting(search, search.loss(shape))


def best_fits(
    shape: Architecture, claim: Approximates, effort: int = 1, executor: Executor | None = None
) -> tuple[Iterable[Network], Iterable[Network]]:
    """Roundings of the best fit of this shape: some for the claim, and some for the bound that they reach."""
    if step_cost(shape, claim) > MAX_STEP:
        return (), ()
    search = _search(claim, effort, executor)
    loss = search.loss(shape)
    fit = _best(search, loss, search.budget)
    return _meeting(search, loss) if fit.kl <= search.goal else (), _bounded(loss, fit)


def fits_by_size(
    kind: Kind, claim: Approximates, sizes: Sequence[int], effort: int = 1, executor: Executor | None = None
) -> Iterator[Iterable[Network]]:
    """For each of these rising sizes, roundings of the best fit. It ends once one meets the claim."""
    search = _search(claim, 2 * effort, executor)
    for done, size in enumerate(track(sizes, "Fitting each size")):
        shape = shape_of_size(kind, claim.target.cube, size)
        if step_cost(shape, claim) > MAX_STEP:
            return
        loss = search.loss(shape)
        fit = _best(search, loss, search.left // (len(sizes) - done))
        yield _bounded(loss, fit)
        if fit.kl <= search.goal:
            return


def _search(claim: Approximates, effort: int, executor: Executor | None) -> Search:
    goal = float(min(max(claim.epsilon, FINEST), Fraction(10**6))) * (1 - 1e-4)
    budget = 3 * SECOND if claim.target.cube.size <= 2**8 else 5 * SECOND
    return Search(claim, goal, budget, effort, executor)


def _best(search: Search, loss: Loss, budget: int) -> Fit:
    is_met = search.attempt(loss.shape, STARTS * search.effort, budget * 2 // 3)
    fit = search.best[loss.shape.sizes]
    if not is_met:
        fit = search.best[loss.shape.sizes] = polished(loss, fit, search.goal, budget // 3)
        search.left -= fit.cost
    return fit


def _meeting(search: Search, loss: Loss) -> Iterator[Network]:
    fit = search.lightest(loss.shape, search.budget // 12)
    light = lightened(loss, fit, search.goal, search.budget // 6)
    for network, _ in roundings(loss, light, search.goal):
        yield replace(network, variables=loss.claim.target.variables, claim=loss.claim)


def _bounded(loss: Loss, fit: Fit) -> Iterator[Network]:
    """Rounding the weights, and then the bound, each costs the seventh digit at most."""
    for network, kl in roundings(loss, fit, fit.kl * (1 + 1e-7) + 1e-13):
        bound = Context(7, ROUND_CEILING).create_decimal_from_float(kl * (1 + 1e-8) + 1e-12)
        claim = replace(loss.claim, epsilon=Fraction(bound))
        yield replace(network, variables=claim.target.variables, claim=claim)
