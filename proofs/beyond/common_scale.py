"""Why a DBM's layers need steepnesses of their own."""

from fractions import Fraction

from symdbm import Cube, steps
from symdbm.constructions.deep import dbm
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.lemmas.convergence import unique_limit
from symdbm.logic import converges, forall, whole
from symdbm.proofs._parts import LINES
from symdbm.steps import Proof, Steps, illustration, lemma, statement, tends
from symdbm.symbolic.convergent import Convergent

cube, uniform = Cube(4), steps.normalised([1] * 16)
common = dbm(gray_schedule(cube), LINES.logs(uniform), LINES, "common")
machine, x = Convergent(common), whole("x", below=16)


@lemma(~forall(x, converges(lambda t: machine.marginal(t, x), Fraction(1, 16))))
def misses(p: Proof) -> None:
    """Its limit, by leading terms, is another distribution."""
    limit = p.use(machine.limit())
    first = p.apply(limit(0)).formula.args
    p.by(unique_limit(*first, Fraction(1, 16)))


@statement("One steepness for all of a DBM's layers is not enough", claim=misses, place=36)
def proof() -> Steps:
    """Build the DBM for the uniform target on 4 units along the Gray schedule, but with the same steepness t
    in every layer. It does not tend to that target. Montúfar (2015) does not say that it would: there each
    layer is fixed before those above it are chosen."""
    yield misses
    nested = dbm(gray_schedule(cube), LINES.logs(uniform), LINES, "nested")
    yield illustration(tends("With a steepness for each layer, it does", nested, uniform))


if __name__ == "__main__":
    proof.main()
