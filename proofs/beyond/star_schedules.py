"""The depths of the `stars` schedules."""

from symdbm.logic import forall, whole
from symdbm.proofs._parts import by_certificates, deep_universal, table
from symdbm.steps import Proof, Steps, lemma, statement

DEPTHS = dict(enumerate([2, 3, 5, 8, 11, 15, 23, 33, 54], start=4))
n, depth = whole("n", 4, below=13), table("depth", DEPTHS)


@lemma(forall(n, deep_universal(n, depth(n))))
def star_depths(p: Proof) -> None:
    """The kernel accepts the schedules that the searches find."""
    by_certificates(p, DEPTHS, "stars", depth)


@statement("The depths with stars", claim=star_depths, place=33)
def proof() -> Steps:
    """A DBN or DBM of width n is universal at the depths listed. The schedules use hollow stars and pairs."""
    yield star_depths


if __name__ == "__main__":
    proof.main()
