"""Corollary 2 of Montúfar and Ay (2011)."""

from collections.abc import Iterator

from symdbm import Cube
from symdbm.constructions.covers import check_cover, least_cover
from symdbm.proofs._parts import universal
from symdbm.steps import Step, cases, earlier, statement


@statement(
    "2^(n−1) − 1 hidden units are universal",
    source="Montúfar and Ay 2011, Corollary 2",
    latex=r"\overline{\mathrm{RBM}_{n,\, 2^{n-1} - 1}} = \Delta_n",
    place=3,
)
def proof(large: bool = False, saved: int = 1) -> Iterator[Step]:
    """An RBM with 2^(n−1) − 1 hidden units approximates every distribution on n units."""

    def is_matched(n: int) -> bool:
        cover = least_cover(Cube(n), range(2**n))
        return check_cover(Cube(n), range(2**n), cover) and len(cover.blocks) == 2 ** (n - 1)

    sizes = range(1, 15 if large else 11)
    yield cases("The cube has a perfect matching, of 2^(n−1) pairs", is_matched, n=sizes)
    yield earlier("ma-pair-unit", "the biases take one pair, and each hidden unit another")
    yield cases(
        "Theorem 1's RBM for that matching has 2^(n−1) − 1 hidden units, and reaches the cube",
        lambda n: universal("rbm", n, "pairs", 2 ** (n - 1) - saved),
        n=sizes,
    )


if __name__ == "__main__":
    proof.main()
