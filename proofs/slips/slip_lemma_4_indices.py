"""The indices in the statement of Lemma 4 of Montúfar and Ay (2011)."""

from collections.abc import Iterator
from itertools import permutations

from symdbm.proofs.montufar_ay.ma_lemma_4 import are_adjacent, is_partition, table
from symdbm.steps import Step, cases, earlier, printed, statement


@statement(
    "Lemma 4's indices",
    source="Montúfar and Ay 2011, Lemma 4",
    latex=r"0 \le i < a - 1;\qquad S_{i,k} \to S_{j,k+1}",
    expect="refuted",
    place=25,
)
def proof(last: int = 1) -> Iterator[Step]:
    """In the preprint, i stops short of a − 1, and property 3 speaks of the bit switched between
    S_ik and S_j,k+1, which differ in more than one. The range should include a − 1, and property 3 should
    compare each sequence's own steps. The paper's proof does both."""
    sizes = range(1, 5)
    yield printed(
        cases(
            "The S_i with 0 ≤ i < a − 1 partition the cube", lambda b: is_partition(b, table(b)[:-1]), b=sizes
        )
    )
    yield printed(
        cases(
            "For i ≠ j, one bit is switched between S_ik and S_j,k+1",
            lambda b, ij: are_adjacent(table(b)[ij[0], :-1], table(b)[ij[1], 1:]).all(),
            b=sizes,
            ij=lambda b: permutations(range(2**b), 2),
        )
    )
    yield cases(
        f"The S_i with 0 ≤ i ≤ a − {last} partition the cube",
        lambda b: is_partition(b, table(b)[: 2**b - last + 1]),
        b=sizes,
    )
    yield earlier("ma-lemma-4", "property 3 holds for S_ik → S_i,k+1 against S_jk → S_j,k+1")


if __name__ == "__main__":
    proof.main()
