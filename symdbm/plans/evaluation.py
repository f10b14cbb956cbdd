"""ln Z, marginals and probabilities, to a number of digits."""

from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import islice
from typing import Any

from flint import arb, ctx

from symdbm.errors import InputError, LimitError
from symdbm.model.architecture import Architecture
from symdbm.model.bounds import Bounds, bits_for
from symdbm.model.layers import Exact
from symdbm.plans.attempts import MAX_SECONDS, Cheapest
from symdbm.verify.divergence import Conditionals
from symdbm.verify.enclosing import Run, answer, enclosures
from symdbm.verify.events import Between, Enclosure, Events, Question
from symdbm.verify.layerwise import every_unit

MAX_TABLE = 2**20
NARROW = 2**16
"""The most states of each layer of a network that is summed in two passes."""
DIGITS = 15
"""Where none are asked for, these are given if they come cheaply."""


def no_weights(network: Architecture) -> InputError:
    return InputError(f"this {network} has no weights: it is a certificate, which `check` replays")


def weighted(network: Architecture) -> Any:
    """The network itself, unless it is a bare architecture, as the file of a certificate may be."""
    if not isinstance(network, Exact):
        raise no_weights(network)
    return network


def refine(
    network: Exact,
    events: Sequence[Events],
    digits: int | None,
    read: Callable[[Enclosure], Sequence[Between]],
    layer: int = 0,
    executor: Executor | None = None,
    run: Run = answer,
) -> tuple[list[Bounds], bool]:
    """What `read` takes from an enclosure, once all of it has these digits or no tighter one is to be had."""
    wanted, values = DIGITS if digits is None else digits, list[Bounds]()
    question = Question(network, tuple(events), layer)
    planner = Cheapest(bits_for(wanted), sparse=run is answer)
    for precision, found in enclosures(question, planner, executor, run):
        with ctx.workprec(precision):
            pairs, tolerance = read(found), arb(10) ** -wanted
            if values:  # a later attempt may be looser in places
                pairs = [_common(pair, value.ends) for pair, value in zip(pairs, values)]
            values = [Bounds.of(low, high, digits=wanted) for low, high in pairs]
            if all(high - low < tolerance * abs(low) for low, high in pairs):
                return values, True
            # Slack hides all that lies below it, so more precision would not help.
            if network.slack and precision > 2 * network.slack.denominator.bit_length():
                break
            if digits is None:
                planner.patience = _patience(pairs)
    return values, all(value.sharp for value in values)


def _common(a: Between, b: Between) -> Between:
    low, high = a[0].lower(), a[1].upper()
    return low if low > b[0] else b[0], high if high < b[1] else b[1]


def _patience(pairs: Sequence[Between]) -> int:
    """The seconds that more digits are worth, given how many there are."""
    for width, seconds in (1e-6, 2), (0.1, 20):
        if all(high - low < width for low, high in pairs):
            return seconds
    return MAX_SECONDS


def target_probabilities(network: Exact, target: Conditionals, digits: int) -> list[Bounds]:
    """The network's probability of each of the target's states, given its input."""
    return refine(network, target.events, digits, target.probabilities)[0]


@dataclass(frozen=True)
class Evaluation:
    log_partition: Bounds
    marginals: tuple[Any, ...]
    """For each binary unit, the probability of 1; for a softmax unit, a tuple with that of each value."""
    probabilities: Mapping[str, Bounds] | None
    sharp: bool
    """False if the cap on cost came before the digits asked for. The bounds hold either way."""


def evaluate(
    network: Exact,
    digits: int | None = None,
    *,
    table: bool = False,
    marginals: bool = True,
    layer: int = 0,
    executor: Executor | None = None,
) -> Evaluation:
    """ln Z (the top RBM's, for a DBN) and one layer's unit marginals; with `table`, its distribution."""
    weighted(network).require(layer)
    cube = network.cube(layer)
    if table and cube.size > MAX_TABLE:
        raise LimitError(f"a table of {cube.q}^{cube.n} states is past the limit of {MAX_TABLE:,} rows")
    asked = [1] if cube.q == 2 else range(cube.q)
    events = [Events((unit,), asked) for unit in range(cube.n) if marginals]
    count = len(events) * len(asked)
    if table:
        events.append(Events(tuple(range(cube.n)), range(cube.size)))
    (log_partition, *values), sharp = refine(network, events, digits, _everything, layer, executor)
    probabilities = {cube.text(state): p for state, p in enumerate(values[count:])} if table else None
    units = [values[k] if cube.q == 2 else tuple(values[k : k + cube.q]) for k in range(0, count, len(asked))]
    return Evaluation(log_partition, tuple(units), probabilities, sharp)


def marginals_by_layer(
    network: Exact, layers: Collection[int], digits: int | None, executor: Executor | None = None
) -> dict[int, Evaluation]:
    """`evaluate` for each of these layers. One by one, a long chain would cost the square of its length."""
    if len(layers) < 4 or network.directed_layers or network.levels ** max(network.sizes) > NARROW:
        return {layer: evaluate(network, digits, layer=layer, executor=executor) for layer in layers}
    q, first = network.levels, [Events((0,), [1])]  # the events only guide the planner
    (log_partition, *values), sharp = refine(network, first, digits, _everything, run=every_unit)
    units = (values[k + 1] if q == 2 else tuple(values[k : k + q]) for k in range(0, len(values), q))
    found = [Evaluation(log_partition, tuple(islice(units, size)), None, sharp) for size in network.sizes]
    return {layer: found[layer] for layer in layers}


def _everything(found: Enclosure) -> list[Between]:
    return [(found.log_partition,) * 2, *(p for answers in found.probabilities for p in answers)]
