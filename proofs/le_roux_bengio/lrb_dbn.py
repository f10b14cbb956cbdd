"""Theorem 4 of Le Roux and Bengio (2010), rebuilt from the account in Montúfar and Ay (2011).

For n = 2^k, Lemma 4's sequences with a prefix of k bits are n in number and switch n/2 bits in each layer,
as that account describes. The illustrations have the top RBM of Le Roux and Bengio (2008).
"""

from typing import Any

from symdbm import Cube, steps
from symdbm.constructions.deep import Stack
from symdbm.constructions.scales import Direction, Logs, Scale
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.lemmas.bits import added_exponents, doubled_power, power_above_exponent
from symdbm.lemmas.stacks import dbns_are_a_stack, narrow
from symdbm.logic import forall, implies, whole
from symdbm.logic.machines import DBN, is_universal
from symdbm.proofs._gray_layers import gray_depth_is_enough, growing_sets
from symdbm.proofs._parts import LINES, ramp
from symdbm.proofs.le_roux_bengio.lrb_rbm import one_state_units
from symdbm.steps import (
    Proof,
    Step,
    Steps,
    cases,
    each_layer,
    earlier,
    gathered,
    illustration,
    lemma,
    stages,
    statement,
)

k, L = whole("k", 1), whole("L", 1)
n = 2**k


@lemma(forall(k, L, implies(L >= 2**n / n, is_universal(DBN(narrow(n), L), 2**n))))
def theorem_4(p: Proof) -> None:
    """A prefix of k bits leaves n − k ≥ n/2 for the Gray code, which has 2ⁿ/n words."""
    p.have(n - k >= 2 ** (k - 1), power_above_exponent(k - 1), doubled_power(k - 1))
    p.have(2 ** (n - k) <= L, p.apply(added_exponents(k, n - k)), only=True)
    p.apply(gray_depth_is_enough(k, n - k, DBN(narrow(n)), L), dbns_are_a_stack(n))


def dbn(cube: Cube, logs: Logs, scale: Scale) -> Any:
    stack = Stack(cube, logs, scale)
    for moves in reversed(gray_schedule(cube).layers):
        stack.share(moves)
    W, b, c = one_state_units(cube, stack.wanted, scale)
    return scale.network("dbn", 2, [*stack.W, W], [*stack.b, b, c])


@statement(
    "2ⁿ/n + 1 layers are universal", claim=theorem_4, source="Le Roux and Bengio 2010, Theorem 4", place=11
)
def proof(digits: int = 15, large: bool = False) -> Steps:
    """If n ≥ 2 is a power of two, a DBN of 2ⁿ/n + 1 layers of width n, the visible one included, approximates
    every distribution on n units."""

    def is_accepted(n: int) -> Step | bool:
        direction = dbn(Cube(n), dict.fromkeys(range(2**n), 0), Direction())
        return direction.sizes == (n,) * (2**n // n + 1) and steps.reaches("The kernel's rules", direction)

    yield earlier("lrb-sharing", "one unit takes a pair of sequences a step on")
    yield from (growing_sets, theorem_4)
    sizes = (2, 4, 8, 16) if large else (2, 4, 8)
    yield illustration(cases("With one top unit for each sequence, the kernel agrees", is_accepted, n=sizes))
    cube, target = Cube(4), steps.normalised(ramp(4))
    parts = each_layer(dbn(cube, LINES.logs(target), LINES), gathered(gray_schedule(cube), target))
    yield illustration(stages("Layer by layer, at n = 4", parts, 40, "1e-9", digits))


if __name__ == "__main__":
    proof.main()
