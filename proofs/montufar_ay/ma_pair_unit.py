"""Steps 1 to 4 of the proof of Theorem 1 of Montúfar and Ay (2011)."""

from collections.abc import Iterator
from itertools import product

from sympy import Rational, exp, symbols

from symdbm import Cube
from symdbm.constructions.lines import Line
from symdbm.constructions.units import peak
from symdbm.proofs._parts import LINES, activation, t
from symdbm.steps import Step, cases, identity, illustration, pairs, reader, size, statement, states, tends
from symdbm.symbolic.expressions import Expr

a = symbols("a", positive=True)
λ1, λ2, v_j = symbols("lambda_1 lambda_2 v_j", real=True)
HALF = Rational(1, 2)
COUNTS = {(x, y): size(f"n_{x}{y}", 0) for x, y in product((0, 1), repeat=2)}
"""How many positions i ≠ j have ṽ_i = x and v_i = y."""
DISTANCE = COUNTS[0, 1] + COUNTS[1, 0]


def step_3(half: Expr = HALF) -> tuple[Expr, Expr]:
    """w̄·v and c̄ from their definitions: ŵ_i = a·(ṽ_i − ½) for i ≠ j."""
    w_v = sum(count * a * (x - half) * y for (x, y), count in COUNTS.items())
    w_tilde = sum(count * a * (x - half) * x for (x, _), count in COUNTS.items())
    return w_v + (λ2 - λ1) * v_j, -w_tilde + λ1


def act(distance: Expr, bit: Expr) -> Expr:
    """At a state with v_j = bit, which differs from the pair at so many other positions."""
    return -a * distance / 2 + λ1 + (λ2 - λ1) * bit


@statement(
    "One hidden unit raises a pair",
    source="Montúfar and Ay 2011, Theorem 1, steps 1 to 4",
    latex=r"p_{\bar w, \bar c}(\tilde v) \to \frac{(1 + e^{\lambda_2})\, p(\tilde v)}"
    r"{1 + e^{\lambda_1} p(\tilde v_j) + e^{\lambda_2} p(\tilde v)}",
    place=1,
)
def proof(half: Expr = HALF) -> Iterator[Step]:
    """An added hidden unit raises two adjacent states by independent factors, and lowers all others alike.
    The visible biases alone approximate any distribution on such a pair."""
    yield identity(
        "Step 3: w̄·v + c̄ falls by a/2 with each step off the pair", sum(step_3(half)), act(DISTANCE, v_j)
    )
    d = size("d")
    acts = [act(0, 0), act(0, 1), act(d, v_j)]
    factors = [1 + exp(x) for x in acts]
    yield tends(
        "Steps 1 and 3: summing the unit out gives the factor 1 + e^(w̄·v + c̄), at ṽ_j, at ṽ and elsewhere",
        factors,
        [1 + exp(λ1), 1 + exp(λ2), 1],
        a,
    )
    yield reader("The states off the pair are finitely many and tend alike, so one, `rest`, stands for all")
    weights = symbols("p_1 p_2 rest", positive=True)
    p1, p2, rest = (x / sum(weights) for x in weights)
    raised, Z = [x * f for x, f in zip(weights, factors)], 1 + exp(λ1) * p1 + exp(λ2) * p2
    yield tends(
        "Step 3: the enlarged RBM's marginal",
        [x / sum(raised) for x in raised],
        [(1 + exp(λ1)) * p1 / Z, (1 + exp(λ2)) * p2 / Z, rest / Z],
        a,
    )
    yield tends(
        "Step 4: with B·v + K = w̄·v + c̄ and no hidden unit, p⁰(ṽ) and any p⁰(v) off the pair, over p⁰(ṽ_j)",
        [exp(x - acts[0]) for x in acts[1:]],
        [exp(λ2 - λ1), 0],
        a,
    )
    yield illustration(
        cases("The constructions' unit is this one, with a = 2t", _is_built, n=range(1, 4), pair=pairs)
    )


def _is_built(n: int, pair: tuple[str, str]) -> Step:
    cube = Cube(n)
    low, high = map(cube.parse, pair)
    table = peak(cube, low, {low: Line(0, λ1), high: Line(0, λ2)}, -LINES.t, LINES)
    j = cube.differs(low, high)
    formula = [act(cube.distance(low, cube.put(v, j, 0)), cube.digit(v, j)) for v in range(cube.size)]
    return identity(
        "At each state", [activation(table, v) for v in states(n)], [x.subs(a, 2 * t) for x in formula]
    )


if __name__ == "__main__":
    proof.main()
