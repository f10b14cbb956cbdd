"""The order of the limits in step 4 of the proof of Theorem 1 of Montúfar and Ay (2011)."""

from collections.abc import Mapping
from fractions import Fraction

from sympy import Symbol, log

from symdbm import Cube, steps
from symdbm.lemmas.facts import Fact
from symdbm.logic import converges
from symdbm.steps import Family, Proof, Steps, illustration, lemma, statement, tends, unknowns
from symdbm.symbolic.convergent import Convergent
from symdbm.symbolic.expressions import Expr

a = Symbol("a", positive=True)


def rbm(p: Mapping[str, Expr], steepness: Expr, t: Expr = a) -> Family:
    """The paper's RBM at n = 2. The biases take the pair 00, 01 with a, and the unit 10, 11 with `steepness`.

    The biases leave the second pair e^(−a/2) times too light, which λ₁ and λ₂ make up to leading order.
    """
    B = [-a / 2, log(p["01"] / p["00"])]
    λ1, λ2 = a / 2 + log(p["10"] / p["00"]), a / 2 + log(p["11"] / p["01"])
    return Family.of("rbm", [[[steepness / 2], [λ2 - λ1]]], [B, [λ1 - steepness / 2]], t)


common = Convergent(rbm(steps.normalised([1] * 4), a))


@lemma(converges(lambda t: common.marginal(t, 0), Fraction(1, 3)))
def one_limit(p: Proof) -> None:
    """With one a, the RBM for the uniform target at n = 2 gives its first state 1/3, and not 1/4."""
    p.by(Fact(common.limit())(0))


@statement(
    "Step 4 takes its limits in order",
    claim=one_limit,
    source="Montúfar and Ay 2011, Theorem 1, step 4",
    slip="remark",
    place=24,
)
def proof() -> Steps:
    """The proof writes a for the steepness of the biases and of each added unit. Its induction adds a unit to
    a fixed RBM, so the limits are taken in order, and that is right. This is for anyone who builds the
    network: one common a, with each unit lifting its pair to the target's level, misses the target."""
    yield one_limit
    p, inner = unknowns(Cube(2)), Symbol("a'", positive=True)
    target, first = steps.normalised(p), rbm(p, inner, t=inner).limit()
    text = "With the unit's a′ → ∞ first and then a, it tends to any positive target"
    yield illustration(tends(text, [first[x] for x in p], [target[x] for x in p], a))
    text = "So it does with a′ = 2a, where a step off the unit's pair costs more than its lift"
    yield illustration(tends(text, rbm(p, 2 * a), target))


if __name__ == "__main__":
    proof.main()
