"""Proposition 10 of Montúfar (2015)."""

from symdbm.lemmas.affine import in_pair
from symdbm.lemmas.bits import flipped_twice
from symdbm.lemmas.moves import can_share, is_move, layer_rule, shares_arrive, sharing_layer
from symdbm.logic import WHOLE, Term, choose, exists, forall, function, if_else, implies, mapping, whole
from symdbm.logic.machines import FF, SET, VECTOR, flip, reaches, simplex
from symdbm.proofs.le_roux_bengio.lrb_sharing import pair_move
from symdbm.steps import (
    Proof,
    Step,
    Steps,
    cases,
    earlier,
    illustration,
    lemma,
    pairs,
    shares,
    statement,
    states,
    subsets,
    tuples,
)

n, k, y = whole("n", 1), whole("k"), whole("x")
c, e, h, l = whole("c", below=k), whole("c′", below=k), whole("h", below=2**n), whole("l", below=n)
U, J, D, move = (function(name, WHOLE, WHOLE) for name in ("u", "j", "i", "move"))
x, S, r = whole("x", below=2**n), function("S", SET), function("r", VECTOR)

PAIRS = forall(c, (U(c) >= 0) & (U(c) < 2**n) & (J(c) >= 0) & (J(c) < n) & (D(c) >= 0) & (D(c) < n))
"""Pair c is the state u(c) and its flip along j(c). It is to be flipped along i(c)."""
DIRECTIONS = forall(c, e, implies(D(c) == D(e), c == e))
DISJOINT = forall(c, e, implies(in_pair(U(c), U(e), J(e)) | in_pair(flip(U(c), J(c)), U(e), J(e)), c == e))


def _is_in(h: Term) -> Term:
    return in_pair(h, U(c), J(c))


ASSIGNED = forall(
    h,
    implies(
        S(h),
        move(h) >= 0,
        exists(c, _is_in(h) & (move(h) == D(c)) & implies(J(c) == D(c), ~S(flip(h, D(c))))),
    ),
)


@lemma(
    forall(
        n,
        k,
        U,
        J,
        D,
        S,
        move,
        implies(PAIRS, DIRECTIONS, ASSIGNED, forall(l, can_share(n, S, lambda h: move(h) == l, l))),
    )
)
def one_unit_each(p: Proof) -> None:
    """Each unit has one pair at most. A pair along its own unit has one source, which serves alone."""
    p.unfold(r)
    chances, goal, source = (
        mapping(y, if_else(S(y) & (move(y) == l), r(y), 0)),
        p.goal,
        whole("a", below=2**n),
    )
    with p.proving(implies(exists(source, S(source) & (move(source) == l)), goal)) as q:
        first = q.obtain(exists(source, S(source) & (move(source) == l)))
        own = q.obtain(q.have(ASSIGNED)(first))
        along = if_else(J(own) == l, n, J(own))
        with q.proving(forall(h, implies(S(h), move(h) == l, in_pair(h, first, along)))) as each:
            each.have(each.obtain(each.have(ASSIGNED)(h)) == own)
            each.by(flipped_twice(U(own), J(own)))
        q.take(q.apply(pair_move(n, first, l, along, chances)).formula.args[2])
    with p.proving(implies(~exists(source, S(source) & (move(source) == l)), goal)) as q:
        q.take(q.apply(pair_move(n, 0, l, n, chances)).formula.args[2])


AUGMENTED = mapping(y, S(y) | exists(c, h, _is_in(h) & S(h) & (y == flip(h, D(c)))))


@lemma(
    forall(
        n,
        k,
        U,
        J,
        D,
        S,
        implies(PAIRS, DIRECTIONS, DISJOINT, reaches(FF(n, n, simplex(2**n, S)), 2**n, AUGMENTED)),
    )
)
def proposition_10(p: Proof) -> None:
    """The pairs are disjoint, so at any state one unit shares at most, and the layer rule applies."""
    pair = mapping(y, choose(c, _is_in(y)))
    moving = mapping(y, if_else(exists(c, _is_in(y)) & ~S(flip(y, D(pair(y)))), D(pair(y)), -1))
    with p.proving(forall(c, h, implies(_is_in(h), pair(h) == c))) as q:
        q.obtain(exists(e, in_pair(h, U(e), J(e))))
        q.by(q.have(DISJOINT)(c, pair(h)))
    p.apply(one_unit_each(n, k, U, J, D, S, moving))
    with p.proving(forall(x, implies(AUGMENTED(x), ~S(x), exists(h, S(h) & is_move(n, moving, h, x))))) as q:
        own, source = q.obtain(AUGMENTED(x).args[1])
        q.have(pair(source) == own)
        q.take(source)
    p.apply(layer_rule(n, S, AUGMENTED, moving))


@statement(
    "A feedforward layer adds n flipped pairs",
    claim=proposition_10,
    source="Montúfar 2015, Proposition 10",
    place=18,
)
def proof(large: bool = False) -> Steps:
    """Take n disjoint pairs of adjacent states, or fewer, and a different unit for each. Flip the part of
    each pair that lies in S along its unit, and call the result P. From the distributions on S, one
    feedforward layer approximates every distribution on S ∪ P."""
    yield earlier("lrb-sharing", "each unit flips on its own pair with any odds, and copies elsewhere")
    yield from (one_unit_each, sharing_layer, shares_arrive, layer_rule, proposition_10)
    yield illustration(
        cases(
            "The kernel's layer rule agrees, for every S and every choice of pairs",
            _layer,
            n=range(1, 4 if large else 3),
            chosen=lambda n: tuples(pairs(n), n),
            S=lambda n, chosen: subsets(states(n)),
            where=lambda n, chosen, S: len({x for pair in chosen for x in pair}) == 2 * n,
        )
    )


def _layer(n: int, chosen: tuple[tuple[str, str], ...], S: tuple[str, ...]) -> Step:
    """Unit l ties on its pair, and copies everywhere else."""
    W, b = [], []
    for l, pair in enumerate(chosen):
        a = pair[0] if pair[0] in S else pair[1]
        # The logit of a flip falls by 1 with each step off the pair, and rises by n once unit l has flipped.
        steps = [n if j == l else -(pair[0][j] == pair[1][j]) for j in range(n)]
        sign = -1 if a[l] == "1" else 1
        W.append([sign * (-step if bit == "1" else step) for step, bit in zip(steps, a)])
        b.append(sign * sum(step for step, bit in zip(steps, a) if bit == "1"))
    P = {x[:l] + "10"[int(x[l])] + x[l + 1 :] for l, pair in enumerate(chosen) for x in pair if x in S}
    return shares("", W, b, S, {*S, *P})


if __name__ == "__main__":
    proof.main()
