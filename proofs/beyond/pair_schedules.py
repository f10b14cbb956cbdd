"""Pair moves alone, against Theorem 3 of Montúfar and Ay (2011)."""

from symdbm import Cube
from symdbm.constructions.schedules import universal_schedule
from symdbm.constructions.schedules.gray import gray_depth
from symdbm.logic import forall, whole
from symdbm.proofs._parts import by_certificates, deep_universal, table
from symdbm.steps import Proof, Steps, cases, lemma, statement

DEPTHS = dict(enumerate([2, 3, 6, 9, 16, 29, 52, 94, 172], start=4))
n, depth = whole("n", 4, below=13), table("depth", DEPTHS)


@lemma(forall(n, deep_universal(n, depth(n))))
def pair_depths(p: Proof) -> None:
    """The kernel accepts the schedules that the search finds."""
    by_certificates(p, DEPTHS, "pairs", depth)


@statement("Pair moves alone give fewer layers than Theorem 3", claim=pair_depths, place=32)
def proof() -> Steps:
    """A DBN or DBM of width n is universal at the depths listed. They are below those of the Gray sequences,
    with no unit but Le Roux and Bengio's. The conclusion of Montúfar and Ay (2011) did not expect that."""
    yield pair_depths

    def has_no_star(n: int) -> bool:
        return not any(
            move.is_star for layer in universal_schedule(Cube(n), "pairs").layers for move in layer
        )

    yield cases("Every move is a pair move", has_no_star, n=DEPTHS)
    yield cases("The Gray sequences take more layers", lambda n: DEPTHS[n] < gray_depth(Cube(n)), n=DEPTHS)


if __name__ == "__main__":
    proof.main()
