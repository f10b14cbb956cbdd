"""Theorem 2 of Le Roux and Bengio (2008), rebuilt from the account in Montúfar and Ay (2011)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sympy import Symbol, exp, log

from symdbm import Cube
from symdbm.constructions.scales import Direction, Logs, Scale
from symdbm.constructions.units import affine, peak
from symdbm.cube.states import Array
from symdbm.proofs._parts import LINES, t
from symdbm.steps import (
    Step,
    cases,
    each_unit,
    illustration,
    normalised,
    reaches,
    reader,
    size,
    stages,
    statement,
    states,
    tends,
)


def one_state_units(cube: Cube, logs: Logs, scale: Scale) -> tuple[Array, Array, Array]:
    """W, b and c. Each state's unit has activation t + log p there, and falls by 2t with each step away."""
    tables = [peak(cube, x, {x: scale.t + log_p}, -scale.t, scale) for x, log_p in logs.items()]
    W, c = affine(cube, tables)
    return W.T, np.zeros(cube.n, dtype=object), c


def rbm(cube: Cube, logs: Logs, scale: Scale) -> Any:
    """The induction starts from one unit with no weights, which gives the uniform distribution."""
    W, b, c = one_state_units(cube, logs, scale)
    return scale.network("rbm", 2, [np.insert(W, 0, 0, axis=1)], [b, np.insert(c, 0, 0)])


@statement(
    "s + 1 hidden units reach a support of s states",
    source="Le Roux and Bengio 2008, Theorem 2",
    latex=r"\Delta(S) \subseteq \overline{\mathrm{RBM}_{n,\, |S| + 1}}",
    place=9,
)
def proof(digits: int = 15, large: bool = False, spare: int = 1) -> Iterator[Step]:
    """An RBM with s + 1 hidden units approximates every distribution with s states in its support. Each unit
    after the first raises one state."""
    p, d = Symbol("p", positive=True), size("d")

    def factor(distance: Any) -> Any:
        return 1 + exp(t + log(p) - 2 * t * distance)

    yield tends(
        "A unit multiplies its state by about p·e^t and any other by 1",
        [factor(0) / exp(t), factor(d)],
        [p, 1],
        t,
    )
    yield reader(
        "The factors multiply, so with one unit for each state of any support, the weights over e^t tend "
        "to the target"
    )

    def falls(n: int, state: str) -> bool:
        cube, x = Cube(n), int(state, 2)
        W, _, c = one_state_units(cube, {x: 0}, Direction())
        every = np.arange(cube.size)
        slopes = cube.indicators(every) @ W.astype(int) + int(c[0])
        return np.array_equal(slopes[:, 0], 1 - 2 * np.bitwise_count(every ^ x).astype(int))

    def is_universal(n: int) -> Step | bool:
        direction = rbm(Cube(n), dict.fromkeys(range(2**n), 0), Direction())
        return direction.sizes[1] == 2**n + spare and reaches("The top rule", direction, helpers=[0])

    sizes = range(1, 12 if large else 9)
    yield cases("Each state's unit has those slopes", falls, n=sizes, state=states)
    yield cases("With all states, there are 2ⁿ + 1 units, and they reach the cube", is_universal, n=sizes)

    weights = {"000": 1, "011": 2, "101": 3, "111": 4}
    target, uniform = normalised(weights), normalised([1] * 8)
    intended = [uniform, uniform, *(normalised(dict(list(weights.items())[:s])) for s in range(1, 5))]
    parts = each_unit(rbm(target.cube, LINES.logs(target), LINES), intended)
    yield illustration(stages("Each unit adds its state", parts, 40, "1e-9", digits))


if __name__ == "__main__":
    proof.main()
