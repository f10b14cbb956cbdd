"""The remark after Theorem 1 of Montúfar and Ay (2011)."""

from collections.abc import Callable, Iterator

from sympy import Dummy, IndexedBase, Sum, exp, log, symbols

from symdbm.steps import Step, identity, size, statement
from symdbm.symbolic.expressions import Expr


@statement(
    "Raising three states of a square fixes the fourth",
    source="Montúfar and Ay 2011, the remark after Theorem 1",
    latex=r"(f_{00} - 1)(f_{11} - 1) = (f_{01} - 1)(f_{10} - 1),\quad f_v = 1 + e^{w \cdot v + c}",
    place=4,
)
def proof(fourth: Callable[..., Expr] = lambda r00, r01, r10: r01 * r10 / r00) -> Iterator[Step]:
    """One hidden unit can raise three states of a square by any factors above 1. But those fix its factor at
    the fourth state."""
    # The square lies along the first two units, and the others have any fixed values.
    w, v, i = IndexedBase("w", real=True), IndexedBase("v", real=True), Dummy("i", integer=True)
    w1, w2, c = symbols("w_1 w_2 c", real=True)
    rest = Sum(w[i] * v[i], (i, 3, size("n", 2)))
    square = [exp(w1 * x + w2 * y + rest + c) for x in (0, 1) for y in (0, 1)]
    yield identity(
        "For any weights, the rises at 00, 01 and 10 fix that at 11", square[3], fourth(*square[:3])
    )

    r00, r01, r10 = rises = symbols("r_00 r_01 r_10", positive=True)
    # The offset takes back what the other units add.
    chosen = {c: log(r00) + Sum(-w[i] * v[i], *rest.limits), w1: log(r10 / r00), w2: log(r01 / r00)}
    yield identity(
        "The offset and two weights give any three factors 1 + r",
        [rise.subs(chosen) for rise in square[:3]],
        rises,
    )


if __name__ == "__main__":
    proof.main()
