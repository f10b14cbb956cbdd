"""Why a DBM's layers need steepnesses of their own."""

from collections.abc import Iterator

from symdbm import Cube
from symdbm.constructions.deep import Steepness, dbm
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.proofs._parts import LINES
from symdbm.steps import Step, normalised, statement, tends, within


@statement("The DBM converges with one steepness for all layers", expect="refuted", place=36)
def proof(steepness: Steepness = "common", n: int = 4) -> Iterator[Step]:
    """The DBM construction tends to its target if every layer has the same steepness t. This is false, and
    Montúfar (2015) does not claim it: there each layer is fixed before those above it are chosen."""
    target = normalised([1] * 2**n)
    network = dbm(gray_schedule(Cube(n)), LINES.logs(target), LINES, steepness)
    yield tends(f"On the Gray schedule at n = {n}, it tends to the uniform target", network, target)
    for t in (10, 20, 40):
        yield within(f"At t = {t} it is close", network.at(t), target, "0.01")


if __name__ == "__main__":
    proof.main()
