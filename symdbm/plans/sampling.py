"""Independent draws from a network's visible distribution. Samples prove nothing, so floats will do."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial, reduce
from operator import add

import numpy as np
from flint import arb, ctx

from symdbm.cube.halfspaces import Affine
from symdbm.cube.states import Array
from symdbm.errors import InputError, LimitError, Undecided
from symdbm.model.architecture import Kind
from symdbm.model.intervals import ball
from symdbm.model.layers import Exact
from symdbm.plans.attempts import MAX_SECONDS, Cheapest, cheapest_route
from symdbm.plans.costs import WIDEST, free_energy_seconds
from symdbm.plans.evaluation import weighted
from symdbm.verify.arithmetic import exponentials
from symdbm.verify.dense import Dense
from symdbm.verify.enclosing import enclosures
from symdbm.verify.events import Events, Question
from symdbm.verify.reductions import without_idle_units
from symdbm.work import track

MAX_VALUES = 2**28
"""The most that draws × units may be."""
BITS = 28
"""Each table that is drawn from is within about 2^−BITS of the truth in total variation."""
MILD = 2**18
"""Activations up to this size keep that many bits in float64."""
TABLE = 2**14
"""The states of an RBM's side whose weights are found together."""
BATCH = 2**22
"""Draws × units at a time."""

Sampler = Callable[[int, np.random.PCG64], Array]
"""So many states, by number, from these random bits."""


def draws(network: Exact, count: int, seed: int) -> Iterator[str]:
    """Visible states one by one, in memory that does not grow with their number."""
    cube = weighted(network).cube()
    if count < 0 or seed < 0:
        raise InputError("the count and the seed must not be negative")
    if count * cube.n > MAX_VALUES:
        fits = MAX_VALUES // cube.n
        raise LimitError(f"{count:,} draws are past the limit; {fits:,} would fit, and more with other seeds")
    sampler = _visible(without_idle_units(network))
    bits, step = np.random.PCG64(seed), max(BATCH // max(cube.n, 16), 1)
    batches = (sampler(min(step, count - start), bits).tolist() for start in range(0, count, step))
    word = lru_cache(step)(cube.text)
    return (text for batch in batches for text in map(word, batch))


def _visible(network: Exact) -> Sampler:
    cube = network.cube()
    if network.directed_layers and network.sizes[-2]:
        top = Exact(
            Kind.RBM, cube.q, network.W[-1:], network.b[-2:], network.denominator, slack=network.slack
        )
        return partial(_downwards, network, network.depth - 1, _visible(top))
    dense = Dense(Question(network), cheapest_route(Question(network))[0])
    summed, layer = dense.network, dense.pivot
    seconds = free_energy_seconds(summed, layer)
    in_floats = summed.depth == 1 and summed.largest * summed.sizes[layer] <= MILD and seconds <= MAX_SECONDS
    if cube.size <= TABLE and not in_floats:
        return _by_enclosure(network, 0, Cheapest(BITS))
    # A steep network may list its few likely states sooner.
    if (seconds > 1 or not in_floats) and (sampler := _by_listing(network, 1 if in_floats else None)):
        return sampler
    if in_floats:
        start = _by_free_energy(summed, layer)
    else:
        start = _by_enclosure(summed, layer, Cheapest(BITS, sparse=False))
    # A folded DBM has hidden units after the visible ones.
    hidden = summed.cube().size // cube.size
    return lambda count, bits: _downwards(summed, layer, start, count, bits) // hidden


def _by_listing(network: Exact, patience: int | None) -> Sampler | None:
    """From a sparse sum, if one accounts for nearly all the mass before deeper ones cease to gain."""
    planner, widths = Cheapest(BITS, dense=False, patience=patience), [arb.pos_inf()] * 2
    for precision, found in enclosures(Question(network), planner):
        listed = found.listed or {}
        if _complete(list(listed.values())):
            return _from_table(network.cube().array(list(listed)), list(listed.values()))
        widths.append(found.log_partition.rad())
        if network.depth == 1 and widths[-1] < 2.0 ** -(BITS + 1):
            with ctx.workprec(precision):
                return _beside_bias(network, listed, found.log_partition)
        if widths[-1] > widths[-3] / 2:
            break
    return None


def _beside_bias(rbm: Exact, listed: Mapping[int, arb], log_partition: arb) -> Sampler:
    """A mixture: the independent units that the visible bias alone makes, and what hidden units add to them.

    That is the RBM if its hidden units matter only at the listed states, however far the bias spreads.
    """
    cube, one = rbm.cube(), rbm.denominator
    bias, states = Affine.linear(cube, rbm.b[0]), cube.array(list(listed))
    scale = (ball(rbm.offset) - log_partition).exp()
    plain = exponentials(bias.at(states)[:, 0], one) * scale
    weights = [p - own for p, own in zip(listed.values(), plain)]
    weights.append(exponentials(bias.table[0], one).sum(axis=1).prod() * scale)
    choose = _from_table(np.append(states, -1), weights)
    bare = Exact(Kind.RBM, cube.q, (rbm.W[0][:, :0],), (rbm.b[0], rbm.b[1][:0]), one)

    def draw(count: int, bits: np.random.PCG64) -> Array:
        chosen = choose(count, bits)
        independent = _downwards(bare, 1, lambda count, _: np.zeros(count, dtype=int), count, bits)
        return np.where(chosen < 0, independent, chosen)

    return draw


def _by_enclosure(network: Exact, layer: int, planner: Cheapest) -> Sampler:
    cube = network.cube(layer)
    if cube.size > WIDEST:
        raise LimitError(f"this {network.architecture} spreads its mass over too many states to draw from")
    question = Question(network, (Events(tuple(range(cube.n)), range(cube.size)),), layer)
    for _, found in enclosures(question, planner):
        if _complete(lower := [low for low, _ in found.probabilities[0]]):
            return _from_table(np.arange(cube.size), lower)
    raise Undecided("the probabilities could not be bounded tightly enough to draw from")


def _by_free_energy(rbm: Exact, layer: int) -> Sampler:
    """Draw a block of one side's states by its weight, and then a state within it."""
    cube, rows = rbm.cube(layer), rbm.levels - 1
    W, own, bias = (_floats(a, rbm.denominator) for a in (rbm.W[0], rbm.b[layer], rbm.b[1 - layer]))
    W = W.T if layer else W
    size = max(block for block in (cube.size, *cube.places) if block <= TABLE)

    def logs(states: Array) -> Array:
        marks = cube.indicators(states).astype(float)
        acts = [marks @ W[:, c::rows] + bias[c::rows] for c in range(rows)]
        # ln(1 + Σ e^act), with each unit's largest term taken out, and no exponent so low as to be slow.
        top = reduce(np.maximum, acts, 0)
        terms = reduce(add, (np.exp(np.maximum(act - top, -50)) for act in (0, *acts)))
        return marks @ own + (top + np.log(terms)).sum(axis=1)

    @lru_cache(2**8)
    def block(k: int) -> tuple[float, Array]:
        """The log of its weight, and the running sum of its states' shares."""
        parts = np.array_split(np.arange(k * size, (k + 1) * size), min(1 + size * len(bias) // 2**15, size))
        values = np.concatenate(list(map(logs, parts)))
        steps = np.exp(values - values.max()).cumsum()
        return values.max() + np.log(steps[-1]), steps

    totals = np.array([block(k)[0] for k in track(range(cube.size // size), "Weighing states")])
    steps = np.exp(totals - totals.max()).cumsum()

    def draw(count: int, bits: np.random.PCG64) -> Array:
        blocks = _pick(steps, count, bits)
        states, order = blocks * size, np.argsort(blocks, kind="stable")
        chosen, starts = np.unique(blocks[order], return_index=True)
        for k, places in zip(chosen.tolist(), np.split(order, starts[1:])):
            states[places] += _pick(block(k)[1], len(places), bits)
        return states

    return draw


def _downwards(network: Exact, layer: int, start: Sampler, count: int, bits: np.random.PCG64) -> Array:
    """From draws of `layer` to visible ones. Given the layer above, the units are independent."""
    states, one = start(count, bits), network.denominator
    for l in reversed(range(layer)):
        cube, (distinct, index) = network.cube(l), np.unique(states, return_inverse=True)
        logits = cube.by_value(Affine.of(network.cube(l + 1), network.W[l], network.b[l]).at(distinct).T)
        gaps = np.maximum(logits.astype(object) - logits.max(axis=1, keepdims=True), -800 * one)
        states = cube.array(np.zeros_like(index))
        for steps in np.exp(_floats(gaps, one)).cumsum(axis=1):
            values = (_uniform(count, bits) * steps[-1, index] >= steps[:-1, index]).sum(axis=0)
            states = states * cube.q + values
    return states


def _floats(numerators: Array, denominator: int) -> Array:
    return (numerators.astype(object) / denominator).astype(float)


def _complete(lower: Sequence[arb]) -> bool:
    with ctx.workprec(128):
        return sum(lower, arb(0)) > 1 - 2.0**-BITS


def _from_table(states: Array, weights: Sequence[arb]) -> Sampler:
    steps = np.cumsum([max(float(weight), 0) for weight in weights])
    return lambda count, bits: states[_pick(steps, count, bits)]


def _pick(steps: Array, count: int, bits: np.random.PCG64) -> Array:
    return np.searchsorted(steps[:-1], _uniform(count, bits) * steps[-1], side="right")


def _uniform(count: int, bits: np.random.PCG64) -> Array:
    # NumPy promises that raw bits stay the same between versions, but not its distributions.
    return (bits.random_raw(count) >> np.uint64(11)) * 2.0**-53
