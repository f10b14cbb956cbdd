"""Lemma 5 of Montúfar and Ay (2011), whose proof the paper omits. `slip-lemma-5-zero` treats zeros."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from sympy import Add, IndexedBase

from symdbm import Cube
from symdbm.constructions.codes import gray_sequences, prefix_length
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.proofs._generic import total
from symdbm.steps import (
    Step,
    cases,
    gathered,
    identity,
    illustration,
    normalised,
    reader,
    size,
    statement,
    unknowns,
)
from symdbm.symbolic.expressions import Expr

Sharing = Callable[[Expr, Expr], tuple[Expr, Expr]]


def sharing(own: Expr, later: Expr) -> tuple[Expr, Expr]:
    """Property 2: the probabilities of staying at S_ik and of moving on, from p* there and after it."""
    return own / (own + later), later / (own + later)


def layers(n: int, p: Mapping[str, Expr], share: Sharing) -> list[dict[str, Expr]]:
    """The distribution at each layer of a DBN with properties 1 to 3, from the top RBM's down."""
    sequences = [list(map(Cube(n).text, sequence)) for sequence in gray_sequences(prefix_length(n), n)]
    found = [{S[0]: Add(*(p[x] for x in S)) for S in sequences}]
    for k in range(len(sequences[0]) - 1):
        mass = defaultdict[str, Any](int, found[-1])
        for S in sequences:
            held, (stay, move) = mass[S[k]], share(p[S[k]], Add(*(p[x] for x in S[k + 1 :])))
            mass[S[k]] = held * stay
            mass[S[k + 1]] += held * move
        found.append(dict(mass))
    return found


@statement(
    "The sharing probabilities give the target",
    source="Montúfar and Ay 2011, Lemma 5",
    latex=r"P(S_{i,k+1} \mid S_{i,k}) = \frac{\sum_{t > k} p^*(S_{i,t})}{\sum_{t \ge k} p^*(S_{i,t})}",
    place=6,
)
def proof(share: Sharing = sharing) -> Iterator[Step]:
    """Let the top RBM give each of Lemma 4's sequences its whole mass, at its first state. If layer k passes
    from S_ik to S_i,k+1 the share that lies ahead, and copies all else, the visible layer has the positive
    target p*."""
    yield reader(
        "The sequences are disjoint and all else is copied, so each goes its own way, by induction on k. "
        "Number one's states from S_ik on as 0 to m"
    )
    p, m = IndexedBase("p", positive=True), size("m")
    # The tail has an index of its own, or sympy would cancel it before the step saw it.
    later, tail = total(m, lambda i: p[i]), p[0] + total(m, lambda j: p[j], "j")
    stay, move = share(p[0], later)
    yield identity(
        "The induction step: if S_ik holds its tail's mass, it keeps p*(S_ik) and passes on the next tail's",
        [stay + move, tail * stay, tail * move],
        [1, p[0], later],
    )

    def arrives(n: int) -> Step:
        target = unknowns(Cube(n))
        return identity("The visible layer", layers(n, target, share)[-1], target)

    def is_built(n: int) -> Step:
        target = normalised(unknowns(Cube(n)))
        both = layers(n, target, share), gathered(gray_schedule(Cube(n)), target)[::-1]
        return identity("Each layer", *([layer.get(x, 0) for layer in side for x in target] for side in both))

    yield illustration(cases("The whole chain, for a target of symbols", arrives, n=(2, 4, 7)))
    yield illustration(cases("Its layers are those that the `gray` schedule intends", is_built, n=(2, 3)))


if __name__ == "__main__":
    proof.main()
