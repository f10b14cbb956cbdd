"""Proposition 8 of Montúfar (2015)."""

from collections.abc import Callable, Iterator

from symdbm import Cube
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.steps import (
    Family,
    Step,
    earlier,
    family,
    gathered,
    illustration,
    reader,
    statement,
    tends,
    unknowns,
)


@statement(
    "A DBM gains what a feedforward layer gains",
    source="Montúfar 2015, Proposition 8",
    latex=r"\overline{DBM_{n_1, \dots, n_L}} \supseteq \Delta(S) \Rightarrow "
    r"\overline{DBM_{n_0, \dots, n_L}} \supseteq FF_{n_0, n_1}(\Delta(S))",
    place=16,
)
def proof(large: bool = False, construct: Callable[..., Family] = family) -> Iterator[Step]:
    """If the upper layers of a DBM approximate every distribution on S, then the whole DBM approximates
    every distribution that its lowest layer, used feedforward, makes of one."""
    yield earlier("m-proposition-6", "fix the lowest layer; it passes on r ∗ s, for a fixed positive r")
    yield earlier("m-proposition-7", "as s varies, r ∗ s approximates every distribution on S")
    yield reader(
        "A fixed layer is a linear map of distributions, so it takes these approximations to "
        "approximations of their images"
    )

    for n in (2, 3, 4) if large else (2, 3):
        target = unknowns(Cube(n))
        dbm, intended = construct("dbm", target, "gray"), gathered(gray_schedule(Cube(n)), target)
        for layer, text in (
            (1, "the first hidden layer tends to what a DBN has there"),
            (0, "the visible one tends to p"),
        ):
            yield illustration(
                tends(f"For any positive p on {n} units, {text}", dbm, intended[layer], layer=layer)
            )


if __name__ == "__main__":
    proof.main()
