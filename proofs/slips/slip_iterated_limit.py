"""The order of the limits in step 4 of the proof of Theorem 1 of Montúfar and Ay (2011)."""

from collections.abc import Iterator, Mapping

from sympy import Rational, Symbol, log

from symdbm import Cube
from symdbm.proofs.montufar_ay.ma_pair_unit import a
from symdbm.steps import (
    Family,
    Step,
    cases,
    identity,
    illustration,
    normalised,
    printed,
    statement,
    tends,
    unknowns,
)
from symdbm.symbolic.expressions import Expr


def rbm(p: Mapping[str, Expr], steepness: Expr, t: Expr = a) -> Family:
    """The paper's RBM at n = 2. The biases take the pair 00, 01 with a, and the unit 10, 11 with `steepness`.

    The biases leave the second pair e^(−a/2) times too light, which λ₁ and λ₂ make up to leading order.
    """
    B = [-a / 2, log(p["01"] / p["00"])]
    λ1, λ2 = a / 2 + log(p["10"] / p["00"]), a / 2 + log(p["11"] / p["01"])
    return Family.of("rbm", [[[steepness / 2], [λ2 - λ1]]], [B, [λ1 - steepness / 2]], t)


@statement(
    "Step 4 needs its limits in order",
    source="Montúfar and Ay 2011, Theorem 1, step 4",
    latex=r"\lim_{a \to \infty} \lim_{a' \to \infty} p_{a, a'} = p \ne \lim_{a \to \infty} p_{a, a}",
    expect="refuted",
    place=24,
)
def proof(ratio: int = 2) -> Iterator[Step]:
    """The proof writes a for the steepness of the biases and of each added unit. Read as one common number,
    with each unit lifting its pair to the target's level, that misses the target. Read as limits taken in
    order, the last unit's first, it is right. Only the first reading is refuted, and not the theorem."""
    uniform = normalised([1] * 4)
    common = rbm(uniform, a)
    yield printed(tends("With one a, the RBM for the uniform target at n = 2 tends to it", common, uniform))
    stalled = sum(p * log(p / common.limit()[x]) for x, p in uniform.items())
    yield illustration(
        identity("Its divergence tends to ln(9/8)/2, about 0.059", stalled, log(Rational(9, 8)) / 2)
    )

    p, inner = unknowns(Cube(2)), Symbol("a'", positive=True)
    target, first = normalised(p), rbm(p, inner, t=inner).limit()
    yield cases(
        "With the unit's a′ → ∞ first and then a, it tends to any positive target",
        lambda n: tends("The outer limit", [first[x] for x in p], [target[x] for x in p], a),
        n=[2],
    )
    yield cases(
        f"So it does with a′ = {ratio}a, where a step off the unit's pair costs more than its lift",
        lambda n: tends("The limit", rbm(p, ratio * a), target),
        n=[2],
    )


if __name__ == "__main__":
    proof.main()
