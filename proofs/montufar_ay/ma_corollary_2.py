"""Corollary 2 of Montúfar and Ay (2011)."""

from symdbm import Cube
from symdbm.constructions.covers import check_cover, least_cover
from symdbm.lemmas.affine import in_pair
from symdbm.lemmas.bits import doubled_power
from symdbm.lemmas.closure import whole_support
from symdbm.logic import exists, forall, term, whole
from symdbm.logic.machines import RBM, flip, is_universal
from symdbm.proofs._parts import universal
from symdbm.proofs.montufar_ay.ma_theorem_1 import theorem_1
from symdbm.steps import Proof, Steps, cases, earlier, illustration, lemma, statement

n = whole("n", 1)
x, i = whole("x", below=2**n), whole("i", below=2 ** (n - 1))


@lemma(forall(n, x, exists(i, in_pair(x, 2 * i, term(0)))))
def matching(p: Proof) -> None:
    """The cube has a perfect matching, of 2^(n−1) pairs."""
    p.take(x // 2)
    p.by(flip, doubled_power(n - 1))


@lemma(forall(n, is_universal(RBM(n, 2 ** (n - 1) - 1), 2**n)))
def corollary_2(p: Proof) -> None:
    """Theorem 1's RBM for that matching reaches the cube."""
    known = p.apply(theorem_1(n, 2 ** (n - 1), lambda i: 2 * i, lambda i: 0), doubled_power(n - 1))
    p.apply(whole_support(*known.formula.args), matching(n))


@statement(
    "2^(n−1) − 1 hidden units are universal",
    claim=corollary_2,
    source="Montúfar and Ay 2011, Corollary 2",
    place=3,
)
def proof(large: bool = False) -> Steps:
    """An RBM with 2^(n−1) − 1 hidden units approximates every distribution on n units."""
    yield earlier("ma-theorem-1")
    yield from (matching, corollary_2)

    def is_matched(n: int) -> bool:
        cover = least_cover(Cube(n), range(2**n))
        return check_cover(Cube(n), range(2**n), cover) and len(cover.blocks) == 2 ** (n - 1)

    sizes = range(1, 15 if large else 9)
    yield illustration(cases("networkx finds such a matching", is_matched, n=sizes))
    yield illustration(
        cases(
            "The kernel accepts that RBM", lambda n: universal("rbm", n, "pairs", 2 ** (n - 1) - 1), n=sizes
        )
    )


if __name__ == "__main__":
    proof.main()
