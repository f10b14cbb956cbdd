"""The remark after Theorem 1 of Montúfar and Ay (2011)."""

from symdbm.lemmas.bits import flipped_bits
from symdbm.lemmas.copying import flipped_dot, outward
from symdbm.lemmas.exponentials import exp_of_log, exp_of_sum
from symdbm.logic import (
    Term,
    all_of,
    exists,
    exp,
    forall,
    function,
    if_else,
    implies,
    log,
    mapping,
    positive,
    real,
    whole,
)
from symdbm.logic.machines import VECTOR, dot, flip
from symdbm.steps import Proof, Steps, lemma, statement

n, k = whole("n", 2), whole("k")
u, i, j = whole("u", below=2**n), whole("i", below=n), whole("j", below=n)
w, c = function("w", VECTOR), real("c")
r00, r10, r01 = rises = positive("r00"), positive("r10"), positive("r01")
square = u, flip(u, i), flip(u, j), flip(flip(u, i), j)


def rise(v: Term, w: Term = w, c: Term = c) -> Term:
    """A further hidden unit multiplies the weight of the state v by 1 + this."""
    return exp(dot(n, w, v) + c)


fixes = rise(square[3]) == rise(square[1]) * rise(square[2]) / rise(u)


@lemma(forall(n, u, i, j, w, c, implies(i != j, fixes)))
def fourth_state(p: Proof) -> None:
    """So for any weights, the rises at three corners of a square fix that at the fourth."""
    p.apply(flipped_bits(u, i, j))
    steps = [p.apply(flipped_dot(n, w, state, unit)) for state, unit in [(u, i), (u, j), (flip(u, i), j)]]
    a00, a10, a01, a11 = (dot(n, w, v) + c for v in square)
    p.have(a11 + a00 == a10 + a01, *steps)
    p.have(
        exp(a11) * exp(a00) == exp(a10) * exp(a01),
        p.last,
        exp_of_sum(a11, a00),
        exp_of_sum(a10, a01),
        only=True,
    )
    p.by(p.last, only=True)


is_free = exists(w, c, all_of(*(rise(v) == r for v, r in zip(square, rises))))


@lemma(forall(n, u, i, j, *rises, implies(i != j, is_free)))
def three_states(p: Proof) -> None:
    """The offset and two weights give any three rises."""
    weights = mapping(k, outward(u, k, if_else(k == i, log(r10), log(r01)) - log(r00)))
    offset = log(r00) - dot(n, weights, u)
    for v, r in zip(square, rises):
        p.have(
            dot(n, weights, v) + offset == log(r),
            flipped_dot(n, weights, u, i),
            flipped_dot(n, weights, u, j),
        )
    p.take(weights, offset)
    p.by(*map(exp_of_log, rises))


@lemma(forall(n, u, i, j, implies(i != j, forall(*rises, is_free) & forall(w, c, fixes))))
def coupled_change(p: Proof) -> None:
    """Both together."""
    with p.proving(forall(*rises, is_free)) as q:
        q.apply(three_states(n, u, i, j, *rises))
    p.by(fourth_state(n, u, i, j))


@statement(
    "Raising three states of a square fixes the fourth",
    claim=coupled_change,
    source="Montúfar and Ay 2011, the remark after Theorem 1",
    place=4,
)
def proof() -> Steps:
    """A hidden unit multiplies the weight of a state v by 1 + e^(w·v + c). It can raise three states of a
    square by any factors 1 + r above 1. But those fix its factor at the fourth state."""
    yield from (flipped_dot, fourth_state, three_states, coupled_change)


if __name__ == "__main__":
    proof.main()
