"""Lemma 5 of Montúfar and Ay (2011), for a target with zeros."""

from collections.abc import Iterator

from sympy import IndexedBase, S, Symbol

from symdbm.proofs._generic import total
from symdbm.proofs.montufar_ay.ma_lemma_5 import Sharing, layers, sharing
from symdbm.steps import (
    Step,
    cases,
    identity,
    illustration,
    printed,
    size,
    statement,
    states,
    subsets,
    unknowns,
)
from symdbm.symbolic.expressions import Expr
from symdbm.symbolic.masses import masses

ANY = Symbol("s", real=True)


def mended(own: Expr, later: Expr) -> tuple[Expr, Expr]:
    return (1 - ANY, ANY) if own + later == 0 else sharing(own, later)


@statement(
    "The sharing probability can be 0/0",
    source="Montúfar and Ay 2011, Lemma 5",
    latex=r"\frac{\sum_{t > k} p^*(S_{i,t})}{\sum_{t \ge k} p^*(S_{i,t})} = \frac00",
    expect="refuted",
    place=26,
)
def proof(share: Sharing = mended) -> Iterator[Step]:
    """Lemma 5 allows any target, but property 2 is 0/0 where a sequence's tail has no mass. No mass arrives
    there either, so any probability s will do, and the conclusion stands."""

    def every_support(text: str, rule: Sharing) -> Step:
        def arrives(n: int, support: tuple[str, ...]) -> Step:
            target = masses(unknowns(support))
            return identity("The visible layer", layers(n, target, rule)[-1], target)

        return cases(text, arrives, n=[2], support=subsets(states(2)))

    yield printed(every_support("Property 2 defines a DBN that gives the target, for every support", sharing))

    # `later` adds up the m ≥ 1 later states that have mass, if there are any.
    p, m = IndexedBase("p", positive=True), size("m")
    # What is held has an index of its own, or sympy would cancel it before the step saw it.
    tails, held = (
        [(own, later) for own in (p[0], S.Zero) for later in (total(m, lambda i: p[i], index), S.Zero)]
        for index in "ij"
    )
    yield identity(
        "With any s for 0/0, the induction step holds whether or not S_ik and the later states have mass",
        [[sum(mass) * chance for chance in share(*tail)] for tail, mass in zip(tails, held)],
        tails,
    )
    yield illustration(every_support("The whole chain, so mended", share))


if __name__ == "__main__":
    proof.main()
