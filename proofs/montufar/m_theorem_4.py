"""Theorem 4 of Montúfar (2015), which the paper states without a proof."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from symdbm import Cube
from symdbm.proofs.montufar.m_theorem_1 import divisor, layer_by_layer, meets, width
from symdbm.steps import Step, cases, cite, earlier, identity, inequality, reader, size, statement


def sufficient(q: Any, k: Any) -> Any:
    return 1 + (q ** width(k, q) - 1) / (q * (q - 1) * divisor(width(k, q), q))


@statement(
    "Deep narrow softmax Boltzmann machines are universal",
    source="Montúfar 2015, Theorem 4",
    latex=r"n \le n' = q^k + k + 1: \quad L \ge 1 + \frac{q^{n'} - 1}{q(q - 1)(n' - \log_q n' - 1)} "
    r"\text{ is enough}, \quad L \ge \frac{q^n - 1}{n(q - 1)(n(q - 1) + 2)} \text{ is needed}",
    place=22,
)
def proof(
    digits: int = 15, large: bool = False, bound: Callable[[Any, Any], Any] = sufficient
) -> Iterator[Step]:
    """A DBM with L ≥ 1 hidden layers of n units with q values approximates every distribution, if
    n ≤ n′ = q^k + k + 1 for some k ≥ 1 and L ≥ 1 + (q^n′ − 1)/(q(q − 1)(n′ − log_q n′ − 1)). It does so
    only if L ≥ (qⁿ − 1)/(n(q − 1)(n(q − 1) + 2)). The factor q(q − 1), illegible in our copy of the preprint,
    is restored from the construction."""
    yield earlier("m-proposition-8", "its proof takes a layer's states to be any finite set")

    # size("j", 2) is j + 2, so that is how q prints.
    q, k, m = size("j", 2), size("k"), size("m", 3)
    yield inequality(
        "The formula's divisor is positive at every n′ ≥ 3, as q^(n′−1) ≥ 2^(n′−1) > n′", 2 ** (m - 1), ">", m
    )
    yield inequality("It is at most q^k", divisor(width(k, q), q), "<=", q**k)
    r, R = size("r"), size("R")
    yield inequality(
        "Write r = q^k and R = q^r, so q^n′ = q·r·R. The formula is then at least 1 + (R − 1)/(q − 1), "
        "the depth of a schedule of lines, which grows with k",
        (R - 1) / (q - 1),
        "<=",
        (q * r * R - 1) / (q * (q - 1) * r),
    )
    widest = {3: 8, 4: 7, 5: 6} if large else {3: 5, 4: 6}

    def depths(q: int, k: int) -> list[Any]:
        return [1 + (q**q**k - 1) // (q - 1), bound(q, k)]

    yield cases(
        "The lines on n units reach every state, at a depth within both that and the formula",
        lambda q, n: meets(partial(depths, q), n, q),
        q=list(widest),
        n=lambda q: range(1, widest[q] + 1),
    )
    yield reader("A larger k only raises the bound, and copy layers fill any greater depth")

    yield cite(
        "A universal model has as many parameters as the simplex has dimensions, qⁿ − 1",
        "Montúfar 2015, section 5.2",
    )
    n, L = size("n"), size("L")
    rows = n * (q - 1)
    yield identity(
        "The parameters are L·n(q − 1)(n(q − 1) + 2), less (L − 1)·n(q − 1), which is not negative",
        L * rows**2 + (L + 1) * rows,
        L * rows * (rows + 2) - (L - 1) * rows,
    )
    yield layer_by_layer(Cube(2, 3), digits)


if __name__ == "__main__":
    proof.main()
