"""Theorem 1 of Montúfar and Ay (2011)."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from symdbm import Cube
from symdbm.constructions.covers import check_cover, least_cover
from symdbm.constructions.rbm.pairs import pairs_rbm
from symdbm.constructions.scales import Direction
from symdbm.proofs._parts import LINES
from symdbm.steps import (
    Step,
    cases,
    each_unit,
    earlier,
    illustration,
    normalised,
    reaches,
    stages,
    statement,
    supports,
)

EXAMPLE = ("000", "001", "011", "100", "110")


@statement(
    "k − 1 hidden units reach a support covered by k pairs",
    source="Montúfar and Ay 2011, Theorem 1",
    latex=r"S \subseteq k\text{ pairs} \Rightarrow \Delta(S) \subseteq \overline{\mathrm{RBM}_{n, k - 1}}",
    place=2,
)
def proof(digits: int = 15, support: Sequence[str] | None = None, saved: int = 1) -> Iterator[Step]:
    """If k is the least number of adjacent pairs that cover a support, an RBM with k − 1 hidden units
    approximates every distribution on it. Give `support` to check one of any size."""

    def enough(n: int, states: Sequence[str]) -> Step | bool:
        cube = Cube(n)
        numbers = list(map(cube.parse, states))
        cover = least_cover(cube, numbers)
        rbm = pairs_rbm(cube, cover.blocks, dict.fromkeys(numbers, 0), Direction())
        least = check_cover(cube, numbers, cover) and cover.is_least
        return least and rbm.sizes[1] == len(cover.blocks) - saved and reaches("The top rule", rbm, states)

    yield earlier("ma-pair-unit", "the biases take one pair, and each hidden unit another")
    shown = list(dict.fromkeys(EXAMPLE if support is None else support))
    target = normalised({x: weight for weight, x in enumerate(shown, 1)})
    cube = target.cube
    cover = least_cover(cube, target.masses)
    text = (
        f"k = {len(cover.blocks)} for {{{', '.join(shown)}}}, since no pair holds two of König's witness "
        f"{{{', '.join(map(cube.text, cover.witness))}}}; and k − 1 units reach that support"
    )
    given = cases(text, lambda n: enough(n, shown), n=[cube.n])
    if support is None:
        # Permuting or flipping visible units turns an RBM into one of the same size, and pairs into pairs.
        yield cases(
            "König's witness shows that the cover's k is least, and k − 1 units reach the support",
            enough,
            n=range(1, 5),
            support=supports,
        )
    yield illustration(given) if support is None else given

    if cube.n <= 8:  # a stage sums over the whole cube
        rbm = pairs_rbm(cube, cover.blocks, LINES.logs(target), LINES)
        so_far = (map(cube.text, part) for part in accumulate(cover.blocks))
        intended = [normalised({x: target[x] for x in part}) for part in so_far]
        yield illustration(stages("Each unit adds its pair", each_unit(rbm, intended), 40, "1e-9", digits))


if __name__ == "__main__":
    proof.main()
