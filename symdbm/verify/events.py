"""What an evaluator is asked, and what it answers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flint import arb

from symdbm.model.layers import Exact

Between = tuple[arb, arb]
"""A number from the bottom of one ball to the top of another. One ball cannot hold [1e-30, 1e-9] tightly."""


def conditional(joint: Between, given: Between) -> Between:
    return joint[0] / given[1], joint[1] / given[0] if given[0] > 0 else arb(1)


class Events(NamedTuple):
    """Asks for the probability that these `units` of a layer, in this order, are in each of `states`."""

    units: tuple[int, ...]
    states: Sequence[int]


class Question(NamedTuple):
    """ln Z and these events on one layer."""

    network: Exact
    events: tuple[Events, ...] = ()
    layer: int = 0


class Enclosure(NamedTuple):
    """A ball around ln Z, and the probabilities asked for: one list for each `Events`."""

    log_partition: arb
    probabilities: list[list[Between]]
    listed: Mapping[int, arb] | None = None
    """From a sparse sum: balls below the probabilities of the visible states that it found."""
