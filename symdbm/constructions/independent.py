"""Independent visible units, which serve a product target at any epsilon with no hidden unit."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

import numpy as np

from symdbm.claims.approximates import Approximates
from symdbm.constructions.scales import Decimals
from symdbm.constructions.steepness import affordable_places
from symdbm.cube.states import Array
from symdbm.model.architecture import Kind
from symdbm.model.distribution import Distribution
from symdbm.network import Network


def independent_units(kind: Kind, claim: Approximates) -> Iterator[Network]:
    """The product of the target's marginals, unless floats show that it is too far from the target."""
    target, cube = claim.target, claim.target.cube
    if not _seems_independent(target, claim.epsilon):
        return
    # The errors of all the rows together stay below epsilon, and an error in a log counts by its square.
    rows = cube.n * (cube.q - 1)
    bits = int(16 * rows / claim.epsilon).bit_length()
    places = 1 + bits * 151 // 1000
    if 2 * places > affordable_places(target):
        return
    scale = Decimals(10**places, 0, 0)
    never, bias = -scale.one * (1 + bits * 7 // 10), []
    for unit in target.marginals():
        shares = (1 - unit, unit) if isinstance(unit, Fraction) else unit
        logs = [max(scale.log(share), never) if share else never for share in shares]
        bias += [log - logs[0] for log in logs[1:]]
    W, b = [np.zeros((rows, 0), dtype=int)], [np.array(bias, dtype=object), np.zeros(0, dtype=int)]
    yield replace(scale.network(kind, cube.q, W, b), variables=target.variables, claim=claim)


def _seems_independent(target: Distribution, epsilon: Fraction) -> bool:
    """The divergence from the product is the sum of the units' entropies, less the target's."""
    cube, p = target.cube, np.array([count / target.total for count in target.counts.values()])
    states = cube.array(list(target.counts))
    entropies = (_entropy(np.bincount(cube.digit(states, unit).astype(int), p)) for unit in range(cube.n))
    return all(total <= epsilon for total in accumulate(entropies, initial=-_entropy(p) - 1e-9))


def _entropy(p: Array) -> float:
    return -float(p[p > 0] @ np.log(p[p > 0]))
