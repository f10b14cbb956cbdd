"""The depth for any n in the supplement of Montúfar (2015)."""

from collections.abc import Iterator

from sympy import Integer, ceiling, log

from symdbm import Cube
from symdbm.constructions.schedules import universal_schedule
from symdbm.constructions.schedules.gray import gray_depth
from symdbm.proofs._parts import universal
from symdbm.steps import Step, cases, inequality, printed, statement
from symdbm.symbolic.expressions import Expr


def bound(n: int) -> Expr:
    return Integer(2**n) / (2 * (n - log(n, 2) - 1))


@statement(
    "The depth for any n is not what the proof gives",
    source="Montúfar 2015, supplement, comparisons with DBNs and RBMs",
    latex=r"L \ge \frac{2^n}{2 (n - \log_2 n - 1)}",
    expect="refuted",
    place=29,
)
def proof(large: bool = False, method: str = "stars") -> Iterator[Step]:
    """The preprint's supplement gives the depth 2ⁿ/(2(n − log₂ n − 1)) with no condition on n. What is
    refuted is only that the proof's Gray sequences meet it: at n = 6 they take 16 layers, where the formula
    gives 13.3. The bound itself holds at each size checked here, by other schedules."""
    yield printed(
        inequality(
            "At n = 6, the Gray schedule's depth is within the formula, rounded up",
            gray_depth(Cube(6)),
            "<=",
            ceiling(bound(6)),
        )
    )

    def meets(n: int) -> Step | bool:
        depth = universal_schedule(Cube(n), method).depth
        return inequality("The depth", depth, "<=", bound(n)) and universal("dbm", n, method, depth)

    yield cases(
        f"The `{method}` schedule is within the formula, and reaches the cube",
        meets,
        n=range(3, 15 if large else 13),
    )


if __name__ == "__main__":
    proof.main()
