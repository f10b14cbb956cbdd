"""Lemma 5 of Montúfar and Ay (2011), for a target with zeros."""

from sympy import Symbol

from symdbm.lemmas.affine import terms
from symdbm.lemmas.finite_sums import single_term, zero_sum
from symdbm.lemmas.partitions import entries_differ, entry_is_state, is_partition
from symdbm.logic import REAL, exists, forall, if_else, implies, mapping, term, whole
from symdbm.logic.machines import is_distribution
from symdbm.proofs.montufar_ay.ma_lemma_5 import (
    N,
    S,
    Sharing,
    a,
    after,
    conditionals,
    every_layer,
    held_values,
    i,
    k,
    layers,
    lemma_5,
    m,
    properties,
    rest,
    sharing,
    tail,
    target,
    top,
    x,
)
from symdbm.steps import (
    Proof,
    Step,
    Steps,
    cases,
    earlier,
    identity,
    illustration,
    lemma,
    statement,
    states,
    subsets,
    unknowns,
)
from symdbm.symbolic.expressions import Expr
from symdbm.symbolic.masses import masses

ANY = Symbol("s", real=True)
other = whole("i", 1, below=a)


@lemma(
    forall(
        N,
        a,
        m,
        S,
        other,
        implies(is_partition(N, a, m, S), exists(target, is_distribution(N, target) & (rest(other, 0) == 0))),
    )
)
def empty_tail(p: Proof) -> None:
    """With all the mass on the first sequence, any other has none, and property 2 divides by 0."""
    point = mapping(x, if_else(x == S(0, 0), term(1, REAL), 0))
    p.apply(single_term(N, point, S(0, 0)), entry_is_state(N, a, m, S, 0, 0))
    p.apply(zero_sum(m, terms(tail(m, S, point, other, 0))), entries_differ(N, a, m, S, 0, 0, other))
    p.take(point)
    p.by(is_distribution, tail)


@lemma(
    forall(
        N,
        a,
        m,
        S,
        target,
        top,
        conditionals,
        i,
        k,
        implies(properties, rest(i, k) == 0, after(N, conditionals, top, k, S(i, k)) == 0),
    )
)
def nothing_arrives(p: Proof) -> None:
    """No mass arrives at a tail that has none, so any conditional will do there."""
    p.apply(entry_is_state(N, a, m, S, i, k))
    p.apply(p.apply(every_layer(N, a, m, S, target, top, conditionals, k))(S(i, k)))
    p.apply(held_values(N, a, m, S, target, k, i, k))


@lemma(empty_tail.claim & nothing_arrives.claim & lemma_5.claim)
def gap_is_harmless(p: Proof) -> None:
    """The conclusion stands if property 2 is asked only of the tails with mass."""
    p.use(empty_tail, nothing_arrives, lemma_5)


def mended(own: Expr, later: Expr) -> tuple[Expr, Expr]:
    return (1 - ANY, ANY) if own + later == 0 else sharing(own, later)


@statement(
    "The sharing probability can be 0/0",
    claim=gap_is_harmless,
    source="Montúfar and Ay 2011, Lemma 5",
    slip="gap",
    place=26,
)
def proof(share: Sharing = mended) -> Steps:
    """Lemma 5 allows any target, but property 2 is 0/0 where a sequence's tail has no mass. No mass arrives
    there either, so the conclusion stands with any conditional at that state."""
    yield empty_tail
    yield nothing_arrives
    yield earlier("ma-lemma-5", "the shares give the target, zeros included")
    yield gap_is_harmless

    def arrives(n: int, support: tuple[str, ...]) -> Step:
        wanted = masses(unknowns(support))
        return identity("The visible layer", layers(n, wanted, share)[-1], wanted)

    yield illustration(
        cases("The whole chain, with any s for 0/0", arrives, n=[2], support=subsets(states(2)))
    )


if __name__ == "__main__":
    proof.main()
