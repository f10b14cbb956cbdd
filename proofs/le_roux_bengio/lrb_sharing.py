"""Theorem 2 of Le Roux and Bengio (2010), as Montúfar and Ay (2011) quote it."""

from collections.abc import Iterator

from sympy import log, symbols

from symdbm import Cube
from symdbm.proofs._parts import flip_odds, sigmoid, t
from symdbm.steps import Step, cases, identity, illustration, pairs, size, statement, tends, units
from symdbm.symbolic.expressions import Expr


@statement(
    "One unit shares two adjacent states",
    source="Le Roux and Bengio 2010, Theorem 2",
    latex=r"P(v_l \ne a_l \mid a) \to p_a,\quad P(v_l \ne a_l \mid b) \to p_b,"
    r"\quad P(v_l = h_l \mid h) \to 1",
    place=10,
)
def proof(margin: int = 1) -> Iterator[Step]:
    """Let a and b differ at unit j alone, and l ≠ j. Unit l of a feedforward layer can flip with any
    probabilities at a and at b, and copy at every other state, to any accuracy."""
    # Probabilities 0 and 1 are limits of these.
    odds_a, odds_b = symbols("odds_a odds_b", positive=True)
    λ_a, λ_b = log(odds_a), log(odds_b)

    def g(at_j: int, at_l: int, differ: Expr, agree: Expr) -> Expr:
        """The log-odds of v_l ≠ a_l, by where h differs from a: at j, at l, and at how many other units."""
        return λ_a + (λ_b - λ_a) * at_j - t * differ + t * (differ + agree + margin) * at_l

    agree, differ, some = size("agree", 0), size("differ", 0), size("some")
    yield tends(
        "Where h_l = a_l, the unit flips with any odds at a and at b, and copies at the other states",
        [sigmoid(g(at_j, 0, 0, agree)) for at_j in (0, 1)]
        + [sigmoid(g(at_j, 0, some, agree)) for at_j in (0, 1)],
        [odds_a / (1 + odds_a), odds_b / (1 + odds_b), 0, 0],
        t,
    )
    yield tends("Where h_l ≠ a_l, it copies", [sigmoid(g(at_j, 1, differ, agree)) for at_j in (0, 1)], 1, t)

    def is_built(n: int, pair: tuple[str, str], l: int) -> Step:
        cube = Cube(n)
        a, b = map(cube.parse, pair)
        j = cube.differs(a, b)
        changes = [cube.digits(h ^ a) for h in range(cube.size)]
        others = [sum(x) - x[j] - x[l] for x in changes]
        formula = [g(x[j], x[l], d, n - 2 - d) for x, d in zip(changes, others)]
        return identity("At each state", flip_odds(cube, l, a, {a: λ_a, b: λ_b}), formula)

    yield illustration(
        cases(
            "The constructions' pair move is this unit",
            is_built,
            where=lambda n, pair, l: pair[0][l] == pair[1][l],
            n=(2, 3),
            pair=pairs,
            l=lambda n, pair: units(n),
        )
    )


if __name__ == "__main__":
    proof.main()
