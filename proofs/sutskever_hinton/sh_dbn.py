"""The DBN of Sutskever and Hinton (2008).

Its size and its idea, sharing, are as Montúfar and Ay (2011) report them. The weights are a reconstruction.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from symdbm import Cube
from symdbm.constructions.scales import Direction, Logs, Scale
from symdbm.constructions.units import affine, peak
from symdbm.cube.states import Array
from symdbm.proofs._parts import LINES, ramp
from symdbm.steps import Step, cases, each_layer, illustration, normalised, reaches, stages, statement


def dbn(cube: Cube, logs: Logs, scale: Scale) -> Any:
    """All mass starts at state 0, and three layers pass each other state its share. Unit n is the flag."""
    n, t, held = cube.n, scale.t, logs[0]

    def layer(flag_weights: Any, flag_bias: Any, written: int = 0) -> tuple[Array, Array]:
        """The other units copy, and a raised flag turns on those of the state `written`."""
        W = np.eye(n + 1, dtype=object) * (2 * t)
        W[:n, n], W[n] = [2 * t * bit for bit in cube.digits(written)], flag_weights
        return W, np.array([-t] * n + [flag_bias], dtype=object)

    (at_zero,), (threshold,) = affine(Cube(n + 1), peak(Cube(n + 1), 0, {0: t}, -t, scale))
    layers = []
    for x in range(1, cube.size):  # from the visible layer up, so each three act in the reverse of this order
        write, keep = layer(0, -t, x), layer([0] * n + [t + logs[x] - held], -t)
        layers += [write, keep, layer(at_zero, threshold)]
        held = scale.add(held, logs[x])
    off = np.array([-t] * (n + 1), dtype=object)
    W, b = map(list, zip(*layers, (np.zeros((n + 1, n + 1), dtype=object), off)))
    W[0], b[0] = W[0][:n], b[0][:n]  # the visible layer needs no flag
    return scale.network("dbn", 2, W, [*b, off])


def intended(target: Any) -> list[dict[str, Any]]:
    """Each layer's distribution, from the visible one up."""
    (zero, held), *rest = target.items()
    layers = [dict(target)]
    for i, (_, share) in enumerate(rest, 1):
        done = {x + "0": p for x, p in rest[i:]}
        layers += [
            done | {zero + "0": held, zero + "1": share},
            done | {zero + "1": held + share},
            done | {zero + "0": held + share},
        ]
        held += share
    return layers


@statement(
    "About 3·2ⁿ layers of width n + 1 are universal",
    source="Sutskever and Hinton 2008",
    latex=r"L = 3 (2^n - 1) + 1 \text{ hidden layers of width } n + 1 \text{ are enough}",
    place=12,
)
def proof(digits: int = 15, large: bool = False, per_state: int = 3) -> Iterator[Step]:
    """A DBN with 3(2ⁿ − 1) + 1 hidden layers of width n + 1 approximates every distribution on n units. For
    each state x but 0, one layer raises a flag at state 0, one keeps it with x's share, and one writes x."""

    def is_universal(n: int) -> Step | bool:
        direction = dbn(Cube(n), dict.fromkeys(range(2**n), 0), Direction())
        hidden = (n + 1,) * (per_state * (2**n - 1) + 1)
        return direction.sizes == (n, *hidden) and reaches("The kernel's rules", direction)

    yield cases("The DBN has that size, and reaches the cube", is_universal, n=range(1, 11 if large else 7))
    target = normalised(ramp(2))
    parts = each_layer(dbn(target.cube, LINES.logs(target), LINES), intended(target))
    yield illustration(
        stages("Layer by layer, at n = 2; the third unit is the flag", parts, 40, "1e-9", digits)
    )


if __name__ == "__main__":
    proof.main()
