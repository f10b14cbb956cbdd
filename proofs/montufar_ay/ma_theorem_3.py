"""Theorem 3 of Montúfar and Ay (2011)."""

from collections.abc import Iterator

from symdbm import Cube
from symdbm.constructions.codes import prefix_length
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.proofs._parts import ramp, universal
from symdbm.steps import Step, cases, each_layer, earlier, family, gathered, illustration, stages, statement


@statement(
    "Depth 2ⁿ/(2(n − b)) is universal",
    source="Montúfar and Ay 2011, Theorem 3",
    latex=r"n = 2^{b-1} + b \Rightarrow L = \frac{2^n}{2 (n - b)} \text{ is enough}",
    place=7,
)
def proof(digits: int = 15, large: bool = False, saved: int = 0) -> Iterator[Step]:
    """For n = 2^(b−1) + b, a DBN with 2ⁿ/(2(n − b)) hidden layers of width n approximates every distribution
    on n units."""
    yield earlier(
        "ma-lemma-4", "2(n − b) sequences partition the cube, and use each unit for one pair at a time"
    )
    yield earlier("ma-pair-unit", "the top RBM gives their first states, n − b pairs, any masses")
    yield earlier("lrb-sharing", "one unit takes a pair of sequences a step on")
    yield earlier("ma-lemma-5", "the shares give the target")
    yield cases(
        "The DBN made of these has that depth, and reaches the cube",
        lambda n: universal("dbn", n, "gray", 2**n // (2 * (n - prefix_length(n))) - saved),
        n=[2 ** (b - 1) + b for b in range(1, 5)],
    )
    n = 7 if large else 4
    parts = each_layer(family("dbn", ramp(n), "gray"), gathered(gray_schedule(Cube(n)), ramp(n)))
    yield illustration(stages(f"Layer by layer, at n = {n}", parts, 40, "1e-9", digits))


if __name__ == "__main__":
    proof.main()
