"""The hollow star: a sharing unit with up to n − 1 sources."""

from collections.abc import Sequence

from symdbm import Cube
from symdbm.lemmas.affine import at_differences, beyond_star, differences_are_affine, differences_in_star
from symdbm.lemmas.bits import flipped_bits
from symdbm.lemmas.closure import same_point
from symdbm.lemmas.finite_sums import ordered_sums, scaled_sum
from symdbm.lemmas.sharing import Unit, flipping, is_chance, sharing_unit
from symdbm.logic import Term, exists, forall, function, if_else, implies, mapping, whole
from symdbm.logic.machines import SET, VECTOR, bit, flip, in_closure
from symdbm.proofs._parts import shares_as
from symdbm.steps import Proof, Step, Steps, cases, illustration, lemma, statement, states, subsets, units

n, y = whole("n", 1), whole("h")
a, x, l, j = whole("a", below=2**n), whole("x", below=2**n), whole("l", below=n), whole("j", below=n)
r, J = function("r", VECTOR), function("J", SET)


def is_arm(h: Term) -> Term:
    return exists(j, J(j) & (h == flip(a, j)))


def slope(h: Term) -> Term:
    """Of the log-odds of a flip: 1 at the centre, less 1 for each step along J and 2 for any other."""
    return 1 + at_differences(n, a, lambda i: if_else(J(i), -1, -2), h)


@lemma(forall(n, a, J, x, if_else(x == a, slope(x) == 1, if_else(is_arm(x), slope(x) == 0, slope(x) < 0))))
def ties_on_arms(p: Proof) -> None:
    """The unit ties at the arms, flips at the centre, and copies after any further step."""
    costs, steps = slope(x).args[1].args[1], at_differences(n, a, lambda i: 1, x).args[1]
    p.apply(differences_in_star(n, a, lambda i: if_else(J(i), -1, -2)))
    p.apply(scaled_sum(n, -1, steps, lambda i: -steps(i)))
    p.apply(ordered_sums(n, costs, lambda i: -steps(i)))
    p.by(beyond_star(n, a, x))


STAR = mapping(y, flipping(l, y, if_else(y == a, 1, if_else(is_arm(y), r(y), 0))))


@lemma(forall(n, a, l, J, r, implies(~J(l), forall(x, is_chance(r(x))), in_closure(Unit(n), 2**n, STAR))))
def star_move(p: Proof) -> None:
    """The arms are affinely independent, so their chances are free."""
    p.apply(differences_are_affine(n, a, 1, lambda i: if_else(J(i), -1, -2)))
    p.use(ties_on_arms(n, a, J))
    known = p.apply(sharing_unit(n, a, l, slope, r))
    with p.proving(forall(x, implies(is_arm(x), bit(x, l) == bit(a, l)))) as q:
        q.by(flipped_bits(a, q.obtain(is_arm(x)), l))
    p.apply(same_point(*known.formula.args, STAR))


@statement("A hollow star shares up to n − 1 states independently", claim=star_move, place=31)
def proof() -> Steps:
    """Take a centre a and a set J of units other than l. Unit l of a feedforward layer can flip at each
    a + e_j, for j in J, with its own probability. It flips a for certain, and copies at every other state."""
    yield from (ties_on_arms, star_move)

    def is_built(n: int, centre: str, l: int, J: Sequence[int]) -> Step:
        cube, a = Cube(n), int(centre, 2)
        return shares_as(cube, l, a, [a ^ cube.places[j] for j in J])

    yield illustration(
        cases(
            "The constructions' star move is this unit",
            is_built,
            where=lambda n, centre, l, J: l not in J,
            n=(2, 3),
            centre=states,
            l=lambda n, centre: units(n),
            J=lambda n, centre, l: subsets(units(n)),
        )
    )


if __name__ == "__main__":
    proof.main()
