"""The size of the `hamming` RBM. docs/constructions.md has the same proof in words."""

from collections.abc import Iterator

import numpy as np
from sympy import Dummy, Sum

from symdbm import Cube
from symdbm.constructions.codes import hamming_code
from symdbm.constructions.rbm.hamming import best_code, helpers, hidden_units
from symdbm.proofs._parts import universal
from symdbm.steps import Step, cases, identity, illustration, part, size, statement


@statement(
    "A Hamming code gives a smaller universal RBM",
    latex=r"m = 2^k - 1 \le n \Rightarrow \frac{2^n}{m + 1} + \frac{m (m + 1)}{4} - 1 \text{ hidden units}",
    place=35,
)
def proof(large: bool = False, kink: int = 4) -> Iterator[Step]:
    """For m = 2^k − 1 ≤ n and k ≥ 2, the `hamming` RBM has 2ⁿ/(m + 1) + m(m + 1)/4 − 1 hidden units, which
    at n = m is the necessary number plus O(n²). At the sizes listed, it is universal."""
    k, i = size("k", 2), Dummy("i", integer=True)
    m, T, u, w = 2**k - 1, 2 ** (k - 1), size("u", 0), size("w", 0)
    yield identity(
        "The parity of a check's sum s = 2u or 2u + 1 is 2s − s² + 4·Σ max(0, s − θ), over even θ from 2",
        [2 * s - s**2 + kink * Sum(s - 2 * i, (i, 1, u)) for s in (2 * u, 2 * u + 1)],
        [0, 1],
    )
    yield identity(
        "With each bit in T = 2^(k−1) checks and each two in T/2, a word of w ones has "
        "Σ (2s − s²) = T·Σ x_i·(1 − its later ones)",
        2 * T * w - (T * w + T / 2 * w * (w - 1)),
        T * Sum(1 - i, (i, 0, w - 1)),
    )
    n = m + size("r", 0)
    yield part(
        "the count",
        identity(
            "There are T/2 − 1 helpers for each check, m − 1 more, and an owner for each centre",
            [m * (T / 2 - 1) + m - 1 + 2**n / (m + 1), hidden_units(n, k)],
            2**n / (m + 1) + m * (m + 1) / 4 - 1,
        ),
    )

    def push_down(k: int) -> bool:
        W, b, c = (array.astype(int) for array in helpers(k))
        words = np.arange(2 ** len(b))
        x = Cube(len(b)).indicators(words)
        total = x @ b + np.maximum(0, x @ W + c).sum(axis=1)
        return np.array_equal(total, 2 ** (k - 1) * ~np.isin(words, hamming_code(k)))

    yield illustration(cases("The real helpers and bias add up to T·[no codeword]", push_down, k=range(2, 5)))
    counts = {n: hidden_units(n, best_code(Cube(n))) for n in range(3, 17 if large else 13)}
    yield cases(
        f"From n = 3 on, RBMs with {', '.join(map(str, counts.values()))} hidden units reach the cube",
        lambda n: universal("rbm", n, "hamming", counts[n]),
        n=counts,
    )


if __name__ == "__main__":
    proof.main()
