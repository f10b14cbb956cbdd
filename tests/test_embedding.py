"""Idle units and layers leave a network's visible distribution as it was."""

import random
from dataclasses import replace
from fractions import Fraction

import brute
import pytest

from symdbm import Network
from symdbm.constructions.embedding import embedded, holds
from symdbm.model.architecture import Architecture
from symdbm.verify.reductions import without_idle_units


def is_same(one, other):
    return all(
        abs(a - b) < 1e-100 for a, b in zip(brute.visible(one)[1], brute.visible(other)[1], strict=True)
    )


@pytest.mark.parametrize("q", [2, 3])
@pytest.mark.parametrize(
    ("small", "sizes", "large", "larger"),
    [
        ("rbm", (2, 1), "rbm", (2, 3)),
        ("rbm", (2, 0), "dbm", (2, 1, 1)),
        ("rbm", (2, 0), "dbn", (2, 1, 1, 1)),
        ("rbm", (2, 1), "dbm", (2, 2, 0, 1)),
        ("rbm", (2, 1), "dbn", (2, 2, 3, 1, 2)),
        ("dbn", (2, 2, 1), "dbn", (2, 3, 1, 2)),
        ("dbm", (2, 2, 1), "dbm", (2, 3, 2, 1)),
    ],
)
def test_a_network_keeps_its_distribution_in_a_larger_shape(small, sizes, large, larger, q):
    network, shape = brute.random_network(random.Random(0), small, sizes, q), Architecture(large, q, larger)
    assert holds(shape, network)
    wide = embedded(network, shape, off=1)
    trimmed = without_idle_units(wide)
    assert (wide.kind, wide.sizes) == (large, larger) and trimmed.sizes[: len(sizes)] == sizes
    assert is_same(network, wide) and is_same(network, trimmed)


def test_shapes_that_do_not_hold_a_network():
    for kind, sizes in ("rbm", (3, 9)), ("dbn", (3, 9, 9)), ("dbm", (3, 9, 1)), ("dbm", (3, 9)):
        assert not holds(Architecture(kind, 2, sizes), Architecture("dbm", 2, (3, 2, 2)))
    assert not holds(Architecture("dbn", 2, (3, 2, 2)), Architecture("rbm", 2, (3, 2)))


def test_a_unit_with_any_weight_is_kept():
    # The first unit is joined only above, and by one of its two rows; the second is idle.
    weights = [[[0, 0, 0, 0]] * 2, [[0, 0], [0, 1], [0, 0], [0, 0]]]
    network = Network.of("dbm", weights, [[1, 2], [1, 2, 3, 4], [1, 2]], levels=3)
    assert without_idle_units(network).sizes == (1, 1, 1)
    assert without_idle_units(replace(network, slack=Fraction(1, 9))).sizes == (1, 2, 1)
