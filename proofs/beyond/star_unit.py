"""The hollow star: a sharing unit with up to n − 1 sources."""

from collections.abc import Iterator, Sequence

from sympy import Symbol, symbols

from symdbm import Cube
from symdbm.proofs._parts import flip_odds, sigmoid, t
from symdbm.steps import Step, cases, identity, illustration, size, statement, states, subsets, tends, units
from symdbm.symbolic.expressions import Expr


@statement(
    "A hollow star shares up to n − 1 states independently",
    latex=r"P(v_l \ne a_l \mid a + e_j) \to \sigma(\lambda_j) \text{ for } j \in J,"
    r"\quad P(v_l \ne a_l \mid a) \to 1",
    place=31,
)
def proof(height: int = 1) -> Iterator[Step]:
    """Take a centre a and a set J of units other than l. Unit l of a feedforward layer can flip at each
    a + e_j, for j in J, with its own probability. It flips a for certain, and copies at every other state."""
    c = height * t

    def g(λ: Expr, arms: Expr, others: Expr) -> Expr:
        """The log-odds of v_l ≠ a_l if h_l = a_l, and h differs from a at `arms` units of J and at `others`
        outside it. λ is the sum of those arms' λ_j."""
        return c + (λ - arms * c) - (c + t) * others

    def D(arms: Expr, others: Expr) -> Expr:
        """What h_l ≠ a_l adds, with so many units in J and outside it."""
        return t - g(0, arms, others)

    λ = Symbol("lambda", real=True)
    arms, others, more_arms, more_others = (size(name, 0) for name in ("m", "d", "m'", "d'"))
    yield tends(
        "Where h_l = a_l, it flips at a, shares at a + e_j, and copies if two arms or any other unit differ",
        [sigmoid(x) for x in (g(0, 0, 0), g(λ, 1, 0), g(λ, arms + 2, 0), g(λ, arms, others + 1))],
        [1, sigmoid(λ), 0, 0],
        t,
    )
    yield tends(
        "Where h_l ≠ a_l, it copies",
        sigmoid(g(λ, arms, others) + D(arms + more_arms, others + more_others)),
        1,
        t,
    )

    def is_built(n: int, centre: str, l: int, J: Sequence[int]) -> Step:
        cube, a, λs = Cube(n), int(centre, 2), symbols(f"lambda_:{n}", real=True)
        formula = []
        for x in (cube.digits(h ^ a) for h in range(cube.size)):
            out = sum(x[j] for j in J)
            level = g(sum(λs[j] * x[j] for j in J), out, sum(x) - x[l] - out)
            formula.append(level + x[l] * D(len(J), n - 1 - len(J)))
        return identity(
            "At each state", flip_odds(cube, l, a, {a ^ cube.places[j]: λs[j] for j in J}), formula
        )

    yield illustration(
        cases(
            "The constructions' star move is this unit",
            is_built,
            where=lambda n, centre, l, J: l not in J,
            n=(2, 3),
            centre=states,
            l=lambda n, centre: units(n),
            J=lambda n, centre, l: subsets(units(n)),
        )
    )


if __name__ == "__main__":
    proof.main()
