"""Two displayed lines in step 3 of the proof of Theorem 1 of Montúfar and Ay (2011)."""

from collections.abc import Iterator

from symdbm.proofs.montufar_ay.ma_pair_unit import COUNTS, DISTANCE, a, step_3, v_j, λ1, λ2
from symdbm.steps import Step, identity, printed, statement
from symdbm.symbolic.expressions import Expr


def displayed(count: Expr) -> tuple[Expr, Expr]:
    """w̄·v and c̄, where the preprint has n − 1 as the count."""
    return a * (count - DISTANCE) / 2 + (λ2 - λ1) * v_j, -a * count / 2 + λ1


@statement(
    "Step 3 has n − 1 for the number of ones",
    source="Montúfar and Ay 2011, Theorem 1, step 3",
    latex=r"\bar c = -\tfrac12 a (n - 1) + \lambda_1",
    expect="refuted",
    place=23,
)
def proof(count: Expr = COUNTS[1, 0] + COUNTS[1, 1]) -> Iterator[Step]:
    """In the preprint, the displayed w̄·v and c̄ have n − 1 where their definitions give the number
    of ones of ṽ outside position j. The two errors cancel, and the proof uses only the sum. Here n_xy counts
    the positions i ≠ j with ṽ_i = x and v_i = y."""
    defined, shown = step_3(), displayed(sum(COUNTS.values()))
    yield printed(identity("w̄·v = a((n − 1) − distance)/2 + (λ₂ − λ₁)v_j", defined[0], shown[0]))
    yield printed(identity("c̄ = −a(n − 1)/2 + λ₁", defined[1], shown[1]))
    yield identity("Both hold with the number of ones for n − 1", defined, displayed(count))
    yield identity("The sum of the printed lines is right", sum(defined), sum(shown))


if __name__ == "__main__":
    proof.main()
