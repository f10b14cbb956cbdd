"""Two gaps in the depth formula of Theorem 1 of Montúfar (2015)."""

from collections.abc import Iterator

from symdbm.proofs.montufar.m_theorem_1 import divisor, sufficient, width
from symdbm.steps import Step, cases, earlier, illustration, inequality, printed, size, statement


@statement(
    "The depth formula needs k ≥ 1, and a schedule for each n below n′",
    source="Montúfar 2015, Theorem 1",
    latex=r"k = 0 \Rightarrow n' = 2, \quad n' - \log_2 n' - 1 = 0",
    expect="refuted",
    place=28,
)
def proof(least: int = 1) -> Iterator[Step]:
    """If the natural numbers include 0, the sufficient depth divides by zero at k = 0. And the proof gives a
    schedule only for n = n′, while the theorem claims every n ≤ n′. With k ≥ 1, and Gray codes on the n units
    themselves, the theorem stands."""
    yield printed(
        inequality("The formula is a positive number for every k ≥ 0", sufficient(size("k", 0)), ">", 0)
    )

    k, m = size("k", least), size("m", 3)
    yield inequality("For k ≥ 1, n′ is at least 3", width(k), ">=", 3)
    yield inequality("There the divisor is positive", divisor(m), ">", 0)
    yield illustration(
        cases(
            "The paper's schedule leaves out these widths, which are no n′",
            lambda n: all(n != width(k) for k in range(n)),
            n=(1, 3, 5, 6, 8, 9, 10, 11),
        )
    )
    yield earlier("m-theorem-1", "each n has a schedule of its own, within the formula for k ≥ 1")


if __name__ == "__main__":
    proof.main()
