"""Independent draws from a network's visible distribution. Samples prove nothing, so floats will do."""

from collections.abc import Sequence

import numpy as np
from flint import arb, ctx

from symdbm.cube.halfspaces import Affine
from symdbm.cube.states import Array, Cube
from symdbm.errors import InputError, LimitError, Undecided
from symdbm.model.architecture import Kind
from symdbm.model.layers import Exact
from symdbm.plans.attempts import Cheapest, cheapest_route
from symdbm.plans.costs import WIDEST
from symdbm.plans.evaluation import weighted
from symdbm.verify.dense import Dense, DenseAttempt
from symdbm.verify.enclosing import enclosures
from symdbm.verify.events import Events, Question
from symdbm.verify.reductions import clamped
from symdbm.work import track

MAX_VALUES = 2**28
"""The most that draws × units may be."""
BITS = 32
"""Each table that is drawn from is within 2^−BITS of the truth in total variation."""
TABLE = 2**14


def sample(network: Exact, count: int, seed: int) -> list[str]:
    """`count` visible states. They are no Markov chain: each is drawn afresh from the distribution itself."""
    network = weighted(network)
    if count < 0 or seed < 0:
        raise InputError("the count and the seed must not be negative")
    if count * network.sizes[0] > MAX_VALUES:
        fits = MAX_VALUES // network.sizes[0]
        raise LimitError(f"{count:,} draws are past the limit; {fits:,} would fit, and more with other seeds")
    states = _visible(network, count, np.random.PCG64(seed)).tolist()
    words = {state: network.cube().text(state) for state in set(states)}
    return [words[state] for state in states]


def _visible(network: Exact, count: int, bits: np.random.PCG64) -> Array:
    cube = network.cube()
    if network.directed_layers and network.sizes[-2]:
        top = Exact(
            Kind.RBM, cube.q, network.W[-1:], network.b[-2:], network.denominator, slack=network.slack
        )
        states = _visible(top, count, bits)
        for layer in track(range(network.depth - 2, -1, -1), "Passing layers down"):
            states = _below(network, layer, states, bits)
        return states
    if cube.size > TABLE:
        for _, found in enclosures(Question(network, bits=BITS), Cheapest()):
            if found.listed is None:
                break
            if _complete(list(found.listed.values())):
                return cube.array(list(found.listed))[_pick(list(found.listed.values()), count, bits)]
    route = cheapest_route(Question(network))[0] if cube.size > TABLE else DenseAttempt(BITS)
    plan = Dense(Question(network), route)
    states = _layer(plan.network, plan.pivot, count, bits)
    states = _below(plan.network, 0, states, bits) if plan.pivot else states
    # A folded DBM has hidden units after the visible ones.
    return states // (plan.network.cube().size // cube.size)


def _layer(network: Exact, layer: int, count: int, bits: np.random.PCG64) -> Array:
    """Draws of one layer. Of a wide side of an RBM, draw the first units, and then the others given those."""
    cube = network.cube(layer)
    first = Cube(sum(place >= TABLE for place in cube.places) if network.depth == 1 else 0, cube.q)
    part = first if first.n else cube
    if part.size > WIDEST:
        raise LimitError(f"this {network.architecture} spreads its mass over too many states to draw from")
    question = Question(network, (Events(tuple(range(part.n)), range(part.size)),), layer, BITS)
    for _, found in enclosures(question, Cheapest()):
        if _complete(lower := [low for low, _ in found.probabilities[0]]):
            break
    else:
        raise Undecided("the probabilities could not be bounded tightly enough to draw from")
    states = _pick(lower, count, bits)
    if not first.n:
        return states
    whole = states * (cube.size // first.size)
    for prefix in track(np.unique(states).tolist(), "Drawing"):
        rest = clamped(network, layer, dict(enumerate(first.digits(prefix))))
        whole[states == prefix] += _layer(rest, layer, int((states == prefix).sum()), bits)
    return whole


def _below(network: Exact, layer: int, above: Array, bits: np.random.PCG64) -> Array:
    """Given the layer above, the units are independent."""
    cube, one = network.cube(layer), network.denominator
    distinct, index = np.unique(above, return_inverse=True)
    logits = cube.by_value(
        Affine.of(network.cube(layer + 1), network.W[layer], network.b[layer]).at(distinct).T
    )
    gaps = np.maximum(logits.astype(object) - logits.max(axis=1, keepdims=True), -800 * one)
    steps = np.exp((gaps / one).astype(float)).cumsum(axis=1)
    states = cube.array(np.zeros_like(index))
    for unit in steps:
        states = states * cube.q + (_uniform(len(index), bits) * unit[-1, index] >= unit[:-1, index]).sum(
            axis=0
        )
    return states


def _complete(lower: Sequence[arb]) -> bool:
    with ctx.workprec(128):
        return bool(sum(lower, arb(0)) > 1 - 2.0**-BITS)


def _pick(weights: Sequence[arb], count: int, bits: np.random.PCG64) -> Array:
    steps = np.cumsum([max(float(weight), 0) for weight in weights])
    return np.searchsorted(steps[:-1], _uniform(count, bits) * steps[-1], side="right")


def _uniform(count: int, bits: np.random.PCG64) -> Array:
    # NumPy promises that raw bits stay the same between versions, but not its distributions.
    return (bits.random_raw(count) >> np.uint64(11)) * 2.0**-53
