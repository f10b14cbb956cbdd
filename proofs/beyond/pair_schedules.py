"""Pair moves alone, against Theorem 3 of Montúfar and Ay (2011)."""

from collections.abc import Iterator

from symdbm import Cube
from symdbm.constructions.schedules import universal_schedule
from symdbm.constructions.schedules.gray import gray_depth
from symdbm.proofs._parts import universal
from symdbm.steps import Step, cases, earlier, statement


@statement("Pair moves alone give fewer layers than Theorem 3", latex=r"L < 2^{n - b}", place=32)
def proof(large: bool = False, method: str = "pairs") -> Iterator[Step]:
    """With no unit but Le Roux and Bengio's, a DBN or DBM of width n is universal with fewer layers than the
    Gray sequences take. The conclusion of Montúfar and Ay (2011) did not expect that."""
    sizes = range(4, 15 if large else 13)
    schedules = {n: universal_schedule(Cube(n), method) for n in sizes}
    yield earlier("lrb-sharing", "the pair move")
    yield cases(
        "Every move is a pair move",
        lambda n: not any(move.is_star for layer in schedules[n].layers for move in layer),
        n=sizes,
    )
    depths = ", ".join(f"{schedules[n].depth} < {gray_depth(Cube(n))}" for n in sizes)
    yield cases(
        f"The schedules reach the cube in fewer layers: {depths}",
        lambda n: universal("dbm", n, method, gray_depth(Cube(n)) - 1),
        n=sizes,
    )


if __name__ == "__main__":
    proof.main()
