"""The depth of the `hamming` schedule. docs/schedules.md has the same proof in words."""

from collections.abc import Callable, Iterator

from sympy import Integer, Rational, ceiling, symbols

from symdbm.constructions.schedules.closed_form import DEPTH_CONSTANT, hamming_depth
from symdbm.proofs._parts import universal
from symdbm.steps import (
    Step,
    cases,
    earlier,
    identity,
    illustration,
    inequality,
    part,
    reader,
    size,
    statement,
)
from symdbm.symbolic.expressions import Expr


def depth(M: Expr, r: Expr, up: Callable[[Expr], Expr] = ceiling) -> Expr:
    """The three phases, for words of m = M − 1 bits with M = 2^k, and tails of r bits."""
    m = M - 1
    codewords = 2**m / M
    return 2**m - codewords - 1 + up(codewords / r) * (2**r - 1) + up(codewords * 2**r / (2 * m))


@statement("Depth O(2ⁿ/n²) by the closed form", latex=r"L \le 16 \cdot \frac{2^n}{n^2}", place=34)
def proof(large: bool = False, C: int = DEPTH_CONSTANT) -> Iterator[Step]:
    """The `hamming` schedule's depth formula is at most 16·2ⁿ/n² for every n, the order of the necessary
    depth. At the sizes listed, the schedule is no deeper than that, and is universal."""
    yield reader(
        "From n = 24 on, let M be the power of two with n/3 < M ≤ 2n/3. So M ≥ 16, m = M − 1 and r = n − m; "
        "the best code is no deeper than this one"
    )
    M, r = size("M", 16), size("r")
    m = M - 1
    yield part(
        "the count",
        inequality(
            "Since ⌈x⌉ < x + 1, the depth is at most 2ⁿ/(M·r) + 2ⁿ/(2·M·m) + 2^m + 2^r",
            depth(M, r, lambda x: x + 1),
            "<=",
            2 ** (m + r) / (M * r) + 2 ** (m + r) / (2 * M * m) + 2**m + 2**r,
        ),
    )
    α, β = symbols("alpha", positive=True), symbols("beta", nonnegative=True)
    n = (α * 3 * M / 2 + β * 3 * M) / (α + β)  # any number from 3M/2 up to, but not, 3M
    first, second = Rational(9, 2), Rational(24, 5)
    yield part(
        "the count",
        inequality(
            "Over 2ⁿ/n², the first two terms are at most 9/2 and 24/5",
            [n**2 / (M * (n - m)), n**2 / (2 * M * m)],
            "<=",
            [first, second],
        ),
    )
    yield part(
        "the count",
        inequality("m ≤ 2n/3 − 1 and r ≤ 2n/3 + 1", [m, n - m], "<=", [2 * n / 3 - 1, 2 * n / 3 + 1]),
    )
    thirds, small = [3 * size("j", 8) + rest for rest in range(3)], range(1, 24)
    yield part(
        "the count",
        inequality(
            "So the last two are at most (5/2)·n²·2^(−n/3), within the rest of the constant for n ≥ 24. "
            "Below 24, the formula itself is within the bound",
            [Rational(5, 2) * n**2 for n in thirds] + [hamming_depth(n) * n**2 for n in small],
            "<=",
            [(C - first - second) * 2 ** (n / 3) for n in thirds] + [C * 2**n for n in small],
        ),
    )
    yield illustration(
        cases(
            "The formula is the construction's",
            lambda n: identity(
                "For each code",
                [depth(Integer(2**k), n - 2**k + 1) for k in range(2, n.bit_length())],
                [hamming_depth(n, k) for k in range(2, n.bit_length())],
            ),
            n=range(4, 70),
        )
    )

    yield earlier("star-unit", "the star move")
    yield cases(
        "The schedule is no deeper than its formula, and reaches the cube",
        lambda n: universal("dbm", n, "hamming", hamming_depth(n)),
        n=range(1, 18 if large else 15),
    )


if __name__ == "__main__":
    proof.main()
