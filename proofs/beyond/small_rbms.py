"""Two RBMs with enough parameters to be universal, which are not."""

from fractions import Fraction

from symdbm import Distribution
from symdbm.claims.approximates import Approximates
from symdbm.constructions.obstacles import rule_out
from symdbm.lemmas.closure import out_of_reach
from symdbm.logic import term
from symdbm.logic.certificates import certified, listed
from symdbm.logic.machines import RBM, is_distribution, is_universal
from symdbm.steps import Proof, Steps, lemma, statement


def _is_too_small(p: Proof, hidden: int, support: str, epsilon: Fraction) -> None:
    target = Distribution(dict.fromkeys(support.split(), 1))
    found = rule_out("rbm", (hidden,), Approximates(target, epsilon))
    p.use(certified(found.network, found.claim))
    shares, count = listed({int(x, 2): share for x, share in target.items()}), 2 ** term(target.cube.n)
    p.compute(is_distribution(count, shares))
    p.apply(out_of_reach(RBM(target.cube.n, hidden), count, shares, epsilon))


@lemma(~is_universal(RBM(3, 2), 2 ** term(3)))
def three_two(p: Proof) -> None:
    """By a tree of cases, RBM(3, 2) stays over 0.01 from the uniform distribution on the even states."""
    _is_too_small(p, 2, "000 011 101 110", Fraction(1, 100))


@lemma(~is_universal(RBM(4, 3), 2 ** term(4)))
def four_three(p: Proof) -> None:
    """So RBM(4, 3) stays over 0.001 from that on 0000 0001 0010 0011 0101 0110 0111 1011 1100."""
    _is_too_small(p, 3, "0000 0001 0010 0011 0101 0110 0111 1011 1100", Fraction(1, 1000))


@lemma(three_two.claim & four_three.claim)
def too_small(p: Proof) -> None:
    """Both together."""
    p.use(three_two, four_three)


@statement("RBM(3, 2) and RBM(4, 3) are not universal", claim=too_small, place=38)
def proof() -> Steps:
    """Each has more parameters than its simplex has dimensions, and yet misses some distributions."""
    yield from (three_two, four_three, too_small)


if __name__ == "__main__":
    proof.main()
