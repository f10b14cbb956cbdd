"""Theorem 2 of Le Roux and Bengio (2008), from the account in Montúfar and Ay (2011).

The claim is drawn from the later, stronger theorem. The illustrations rebuild the first construction.
"""

from typing import Any

import numpy as np

from symdbm import Cube, steps
from symdbm.constructions.scales import Direction, Logs, Scale
from symdbm.constructions.units import affine, peak
from symdbm.cube.states import Array
from symdbm.lemmas.closure import smaller_support
from symdbm.lemmas.rbms import larger_rbm
from symdbm.logic import exists, forall, implies, mapping, whole
from symdbm.logic.machines import RBM, reaches
from symdbm.proofs._parts import LINES
from symdbm.proofs.montufar_ay.ma_theorem_1 import U, n, theorem_1
from symdbm.steps import Proof, Step, Steps, cases, each_unit, earlier, illustration, lemma, stages, statement

s, y = whole("s", 1), whole("y")
i = whole("i", below=s)


@lemma(
    forall(
        n,
        s,
        U,
        implies(
            forall(i, (U(i) >= 0) & (U(i) < 2**n)),
            reaches(RBM(n, s + 1), 2**n, mapping(y, exists(i, y == U(i)))),
        ),
    )
)
def state_by_state(p: Proof) -> None:
    """Each state lies in a pair, and spare units do no harm."""
    paired = p.apply(theorem_1(n, s, U, lambda i: 0)).formula.args[2]
    p.apply(larger_rbm(n, s - 1, s + 1, paired))
    p.apply(smaller_support(RBM(n, s + 1), 2**n, paired, p.goal.args[2]))


def one_state_units(cube: Cube, logs: Logs, scale: Scale) -> tuple[Array, Array, Array]:
    """W, b and c. Each state's unit has activation t + log p there, and falls by 2t with each step away."""
    tables = [peak(cube, x, {x: scale.t + log_p}, -scale.t, scale) for x, log_p in logs.items()]
    W, c = affine(cube, tables)
    return W.T, np.zeros(cube.n, dtype=object), c


def rbm(cube: Cube, logs: Logs, scale: Scale) -> Any:
    """The induction starts from one unit with no weights, which gives the uniform distribution."""
    W, b, c = one_state_units(cube, logs, scale)
    return scale.network("rbm", 2, [np.insert(W, 0, 0, axis=1)], [b, np.insert(c, 0, 0)])


@statement(
    "s + 1 hidden units reach a support of s states",
    claim=state_by_state,
    source="Le Roux and Bengio 2008, Theorem 2",
    place=9,
)
def proof(digits: int = 15, large: bool = False) -> Steps:
    """An RBM with s + 1 hidden units approximates every distribution with s states in its support."""
    yield earlier("ma-theorem-1")
    yield state_by_state

    def is_universal(n: int) -> Step | bool:
        direction = rbm(Cube(n), dict.fromkeys(range(2**n), 0), Direction())
        return direction.sizes[1] == 2**n + 1 and steps.reaches("The top rule", direction, helpers=[0])

    sizes = range(1, 12 if large else 9)
    yield illustration(
        cases("With a unit for each state and one more, the kernel agrees", is_universal, n=sizes)
    )

    weights = {"000": 1, "011": 2, "101": 3, "111": 4}
    target, uniform = steps.normalised(weights), steps.normalised([1] * 8)
    intended = [uniform, uniform, *(steps.normalised(dict(list(weights.items())[:s])) for s in range(1, 5))]
    parts = each_unit(rbm(target.cube, LINES.logs(target), LINES), intended)
    yield illustration(stages("Each unit adds its state", parts, 40, "1e-9", digits))


if __name__ == "__main__":
    proof.main()
