"""The RBM's parameter count in the conclusion of Montúfar and Ay (2011)."""

from collections.abc import Iterator

from symdbm import Cube
from symdbm.constructions.designs import certificate
from symdbm.proofs.montufar_ay.ma_counting import entries, parameters
from symdbm.steps import Step, identity, printed, size, statement
from symdbm.symbolic.expressions import Expr


def count(n: Expr) -> Expr:
    return n * 2 ** (n - 1) + 2 ** (n - 1)


@statement(
    "The RBM's parameter count is one too many",
    source="Montúfar and Ay 2011, conclusion",
    latex=r"\tfrac{2^n}{2} n + \tfrac{2^n}{2} \text{ parameters}",
    expect="refuted",
    place=27,
)
def proof(excess: int = 1) -> Iterator[Step]:
    """The preprint gives n·2^(n−1) + 2^(n−1) parameters for the RBM with 2^(n−1) − 1 hidden
    units. It has one fewer. The order of growth, which is the paper's point, is right."""
    built = entries(certificate("rbm", Cube(4), "pairs"))
    yield printed(identity("Corollary 2's RBM at n = 4 has n·2^(n−1) + 2^(n−1) parameters", built, count(4)))
    n = size("n")
    yield identity("It has n·2^(n−1) + 2^(n−1) − 1", parameters(n, 2 ** (n - 1) - 1, 1), count(n) - excess)


if __name__ == "__main__":
    proof.main()
