"""Theorem 2 of Le Roux and Bengio (2010), as Montúfar and Ay (2011) quote it."""

from symdbm import Cube
from symdbm.lemmas.affine import (
    affine_combination,
    constant_is_affine,
    in_pair,
    off_pair,
    off_pair_is_affine,
    off_pair_is_zero,
)
from symdbm.lemmas.bits import flipped_bits, high_bits
from symdbm.lemmas.closure import same_point
from symdbm.lemmas.sharing import Unit, flipping, is_chance, sharing_unit, steep_unit, unit_rule
from symdbm.logic import forall, function, if_else, implies, indicator, mapping, real, whole
from symdbm.logic.machines import VECTOR, bit, flip, in_closure
from symdbm.proofs._parts import shares_as
from symdbm.steps import Proof, Steps, cases, illustration, lemma, pairs, statement, units

n, k, y = whole("n", 1), whole("j"), whole("h")
a, x, l, j = whole("a", below=2**n), whole("x", below=2**n), whole("l", below=n), whole("j", below=n)
r, p_a, p_b = function("r", VECTOR), real("p_a"), real("p_b")


@lemma(
    forall(
        n,
        a,
        l,
        k,
        r,
        implies(
            k != l,
            forall(x, implies(in_pair(x, a, k), is_chance(r(x)))),
            in_closure(Unit(n), 2**n, lambda h: flipping(l, h, if_else(in_pair(h, a, k), r(h), 0))),
        ),
    )
)
def pair_move(p: Proof) -> None:
    """Let the log-odds of a flip fall by t with each step off the pair: the unit ties on the pair alone."""
    slope = mapping(y, -off_pair(n, a, k, y))
    p.apply(constant_is_affine(n, 0, lambda x: 0))
    p.apply(affine_combination(n, -1, off_pair(n, a, k), lambda x: 0, slope), off_pair_is_affine(n, a, k))
    p.use(off_pair_is_zero(n, a, k))
    # A flip along no unit leaves the cube.
    p.have(
        forall(x, implies(x == flip(a, k), k < n)),
        high_bits(n, a, k),
        high_bits(n, flip(a, k), k),
        flipped_bits(a, k, k),
    )
    known = p.apply(sharing_unit(n, a, l, slope, r))
    p.apply(same_point(*known.formula.args, p.goal.args[2]), flipped_bits(a, k, l))


SHARING = mapping(y, if_else(y == a, p_a, if_else(y == flip(a, j), p_b, indicator(bit(y, l)))))


@lemma(
    forall(
        n,
        a,
        l,
        j,
        p_a,
        p_b,
        implies(j != l, is_chance(p_a), is_chance(p_b), in_closure(Unit(n), 2**n, SHARING)),
    )
)
def sharing_theorem(p: Proof) -> None:
    """So it is on with any chances at a and b, and copies at every other state."""
    known = p.apply(pair_move(n, a, l, j, lambda h: flipping(l, h, SHARING(h))))
    p.apply(same_point(*known.formula.args, SHARING))


@statement(
    "One unit shares two adjacent states",
    claim=sharing_theorem,
    source="Le Roux and Bengio 2010, Theorem 2",
    place=10,
)
def proof() -> Steps:
    """Let a and b differ at unit j alone, and l ≠ j. Unit l of a feedforward layer can be on with any
    probabilities at a and at b, and copy at every other state, to any accuracy."""
    yield from (steep_unit, unit_rule, sharing_unit, pair_move, sharing_theorem)
    yield illustration(
        cases(
            "The constructions' pair move does that",
            lambda n, pair, l: shares_as(Cube(n), l, int(pair[0], 2), [int(x, 2) for x in pair]),
            where=lambda n, pair, l: pair[0][l] == pair[1][l],
            n=(2, 3),
            pair=pairs,
            l=lambda n, pair: units(n),
        )
    )


if __name__ == "__main__":
    proof.main()
