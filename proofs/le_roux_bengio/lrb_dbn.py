"""Theorem 4 of Le Roux and Bengio (2010), rebuilt from the account in Montúfar and Ay (2011).

For n = 2^k, Lemma 4's sequences with a prefix of k bits are n in number and switch n/2 bits in each layer,
as that account describes. The top RBM is that of Le Roux and Bengio (2008), less its unit with no weights.
"""

from collections.abc import Iterator
from typing import Any

from symdbm import Cube
from symdbm.constructions.deep import Stack
from symdbm.constructions.scales import Direction, Logs, Scale
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.proofs._parts import LINES, ramp
from symdbm.proofs.le_roux_bengio.lrb_rbm import one_state_units
from symdbm.steps import (
    Step,
    cases,
    each_layer,
    earlier,
    gathered,
    illustration,
    normalised,
    reaches,
    stages,
    statement,
)


def dbn(cube: Cube, logs: Logs, scale: Scale) -> Any:
    stack = Stack(cube, logs, scale)
    for moves in reversed(gray_schedule(cube).layers):
        stack.share(moves)
    W, b, c = one_state_units(cube, stack.wanted, scale)
    return scale.network("dbn", 2, [*stack.W, W], [*stack.b, b, c])


@statement(
    "2ⁿ/n + 1 layers are universal",
    source="Le Roux and Bengio 2010, Theorem 4",
    latex=r"n = 2^k \Rightarrow \frac{2^n}{n} + 1 \text{ layers are enough}",
    place=11,
)
def proof(digits: int = 15, large: bool = False, more: int = 1) -> Iterator[Step]:
    """If n is a power of two, a DBN of 2ⁿ/n + 1 layers of width n, the visible one included, approximates
    every distribution on n units."""

    def is_universal(n: int) -> Step | bool:
        direction = dbn(Cube(n), dict.fromkeys(range(2**n), 0), Direction())
        return direction.sizes == (n,) * (2**n // n + more) and reaches("The kernel's rules", direction)

    yield earlier("lrb-sharing", "one unit takes a pair of sequences a step on")
    yield cases(
        "One top unit starts each of n sequences, and 2ⁿ/n − 1 layers follow them through the cube",
        is_universal,
        n=(2, 4, 8, 16) if large else (2, 4, 8),
    )
    cube, target = Cube(4), normalised(ramp(4))
    parts = each_layer(dbn(cube, LINES.logs(target), LINES), gathered(gray_schedule(cube), target))
    yield illustration(stages("Layer by layer, at n = 4", parts, 40, "1e-9", digits))


if __name__ == "__main__":
    proof.main()
