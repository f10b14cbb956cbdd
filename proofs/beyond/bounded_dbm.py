"""The copy layers of a DBM with bounded weights."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from operator import neg

import numpy as np
from sympy import Dummy, IndexedBase, Sum

from symdbm import Cube, Network
from symdbm.constructions.deep import dbm
from symdbm.constructions.scales import Decimals
from symdbm.constructions.schedules import universal_schedule
from symdbm.proofs._parts import ramp
from symdbm.steps import Step, cases, identity, illustration, reader, size, statement, within
from symdbm.symbolic.expressions import Expr


@statement(
    "Opposite weights make two layers' backward signals add up to a linear one",
    latex=r"V_{ij} = -U_{ij} \ (i \ne j) \Rightarrow h^\top U h + h^\top V h = \sum_i (U_{ii} + V_{ii}) h_i",
    place=37,
)
def proof(large: bool = False, mirror: Callable[[Expr], Expr] = neg) -> Iterator[Step]:
    """A layer that copies h sends up the signal Σ h_i·act_i(h). If the layer above has the opposite weights
    between different units, the two signals add up to a linear function of h, which a bias removes. That the
    DBM so built is close to its target, with small weights, is shown on instances only."""
    n, i, j = size("n"), Dummy("i", integer=True), Dummy("j", integer=True)
    U, K, b, c, h = (IndexedBase(name, real=True) for name in ("U", "K", "b", "c", "h"))
    sharing = Sum(U[i, j] * h[j], (j, 1, n)) + b[i]
    copying = Sum(mirror(U[i, j]) * h[j], (j, 1, n)) + K[i] * h[i] + c[i]  # K leaves the diagonal free
    yield identity(
        "The two signals add up to terms in one unit each",
        Sum(h[i] * sharing, (i, 1, n)) + Sum(h[i] * copying, (i, 1, n)),
        Sum(K[i] * h[i] ** 2 + (b[i] + c[i]) * h[i], (i, 1, n)),
    )
    yield reader("Units are 0 or 1, so h_i² = h_i and the sum is linear")

    def instance(n: int) -> Network:
        scale = Decimals.of(ramp(n), Fraction(30), places=8)
        return dbm(universal_schedule(Cube(n), "pairs"), scale.logs(ramp(n)), scale, "bounded")

    def cancels(n: int) -> bool:
        W, between = networks[n].W[:-1], ~np.eye(n, dtype=bool)
        return bool(W) and all((V == -U)[between].all() for U, V in zip(W[::2], W[1::2], strict=True))

    networks = {n: instance(n) for n in range(4, 10 if large else 9)}
    yield illustration(cases("The construction's layers come in such couples", cancels, n=networks))
    for n, network in networks.items():
        yield illustration(within(f"{network}", network, ramp(n), "1e-9"))
    yield illustration(
        cases("No weight is above 20,000", lambda n: networks[n].largest <= 20_000, n=networks)
    )


if __name__ == "__main__":
    proof.main()
