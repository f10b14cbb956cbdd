"""Theorem 1 of Montúfar and Ay (2011)."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from symdbm import Cube, steps
from symdbm.constructions.covers import check_cover, least_cover
from symdbm.constructions.rbm.pairs import pairs_rbm
from symdbm.constructions.scales import Direction
from symdbm.lemmas.affine import in_pair
from symdbm.lemmas.closure import (
    carried,
    closure_is_closed,
    member_in_closure,
    normalised_total,
    proportional_weights,
    same_point,
)
from symdbm.lemmas.finite_sums import added_sums, nonnegative_sum, positive_sum, zero_sum
from symdbm.lemmas.rbms import rbm_is_positive, spare_units
from symdbm.logic import WHOLE, Term, exists, forall, function, if_else, implies, mapping, total, whole
from symdbm.logic.machines import RBM, VECTOR, in_closure, is_distribution, is_supported, normalised, reaches
from symdbm.proofs._parts import LINES
from symdbm.proofs.montufar_ay.ma_pair_unit import ON_PAIR, first_pair, g, j, n, raises_pair, u, x
from symdbm.steps import (
    Proof,
    Step,
    Steps,
    cases,
    each_unit,
    earlier,
    illustration,
    lemma,
    stages,
    statement,
    supports,
)

EXAMPLE = ("000", "001", "011", "100", "110")

m, k, y = whole("m"), whole("k", 1), whole("y")
q, s, w = (function(name, VECTOR) for name in "qsw")
U, J = function("u", WHOLE, WHOLE), function("j", WHOLE, WHOLE)


def are_pairs(count: Any) -> Term:
    """Pair i is the state u(i) and its flip along the unit j(i)."""
    i = whole("i", below=count)
    return forall(i, (U(i) >= 0) & (U(i) < 2**n) & (J(i) >= 0) & (J(i) < n))


def union(count: Any) -> Term:
    i = whole("i", below=count)
    return mapping(y, exists(i, in_pair(y, U(i), J(i))))


def _added(s: Term) -> Term:
    return normalised(2**n, lambda x: s(x) + g(x))


@lemma(
    forall(
        n,
        m,
        u,
        j,
        s,
        g,
        implies(
            in_closure(RBM(n, m), 2**n, s),
            total(2**n, s) == 1,
            ON_PAIR,
            in_closure(RBM(n, m + 1), 2**n, _added(s)),
        ),
    )
)
def adds_pair(p: Proof) -> None:
    """A further unit adds any mass g on a pair to what was approximated: take the factors 1 + g/q."""
    with p.proving(forall(q, implies(RBM(n, m, q), in_closure(RBM(n, m + 1), 2**n, _added(q))))) as inner:
        inner.apply(rbm_is_positive(n, m, q))
        raised = inner.apply(raises_pair(n, m, u, j, q, lambda x: g(x) / q(x))).formula.args[2]
        weights = mapping(y, q(y) * (1 + g(y) / q(y)))
        inner.apply(positive_sum(2**n, weights))
        inner.apply(proportional_weights(2**n, 1, weights, lambda x: q(x) + g(x)))
        inner.apply(same_point(RBM(n, m + 1), 2**n, raised, _added(q)))
    p.apply(nonnegative_sum(2**n, g))
    p.apply(added_sums(2**n, s, g, lambda x: s(x) + g(x)))
    carried(p, in_closure(RBM(n, m), 2**n, s), RBM(n, m + 1), 2**n, _added)


@lemma(
    forall(
        n,
        m,
        U,
        J,
        w,
        implies(
            are_pairs(m + 1),
            forall(x, (w(x) >= 0) & implies(~union(m + 1)(x), w(x) == 0)),
            total(2**n, w) > 0,
            in_closure(RBM(n, m), 2**n, normalised(2**n, w)),
        ),
    )
)
def pair_by_pair(p: Proof) -> None:
    """Step 4, the induction: m hidden units give any weights on m + 1 pairs."""
    earlier, goal = p.induct(m), p.goal
    rest = mapping(y, if_else(in_pair(y, U(m), J(m)), 0, w(y)))
    mass = total(2**n, rest)
    p.apply(nonnegative_sum(2**n, rest))
    p.have(implies(m == 0, mass == 0), zero_sum(2**n, rest))
    with p.proving(implies(mass == 0, goal)) as inner:
        inner.have(forall(x, rest(x) == 0))
        inner.apply(first_pair(n, U(m), J(m), w))
        inner.apply(
            closure_is_closed(RBM(n, 0), RBM(n, m), *goal.args[1:]),
            spare_units(n, 0, m),
            member_in_closure(RBM(n, m), 2**n),
        )
    with p.proving(implies(mass > 0, goal)) as inner:
        inner.apply(earlier(w=rest))
        inner.apply(normalised_total(2**n, rest))
        before, last = normalised(2**n, rest), mapping(y, (w(y) - rest(y)) / mass)
        after = inner.apply(adds_pair(n, m - 1, U(m), J(m), before, last)).formula.args[2]
        inner.apply(proportional_weights(2**n, 1 / mass, w, lambda x: before(x) + last(x)), normalised)
        inner.have(in_closure(RBM(n, m), 2**n, after))
        inner.apply(same_point(RBM(n, m), 2**n, after, goal.args[2]))


@lemma(forall(n, k, U, J, implies(are_pairs(k), reaches(RBM(n, k - 1), 2**n, union(k)))))
def theorem_1(p: Proof) -> None:
    """So k − 1 hidden units reach any k pairs, the least cover of a support among them."""
    p.unfold(w)
    known = p.apply(pair_by_pair(n, k - 1, U, J, w), is_distribution, is_supported)
    p.apply(same_point(*known.formula.args, w), normalised, is_distribution)


@statement(
    "k − 1 hidden units reach a support covered by k pairs",
    claim=theorem_1,
    source="Montúfar and Ay 2011, Theorem 1",
    place=2,
)
def proof(digits: int = 15, large: bool = False, support: Sequence[str] = EXAMPLE) -> Steps:
    """If k pairs of adjacent states cover a support, an RBM with k − 1 hidden units approximates every
    distribution on it. Give `support` to see the least cover of one."""
    yield earlier("ma-pair-unit", "the biases take one pair, and each hidden unit another")
    yield from (adds_pair, pair_by_pair, theorem_1)
    yield illustration(
        cases(
            "The kernel agrees, for the least cover that networkx finds",
            _is_enough,
            n=range(1, 5 if large else 4),
            support=supports,
        )
    )

    shown = list(dict.fromkeys(support))
    target = steps.normalised({x: weight for weight, x in enumerate(shown, 1)})
    cube = target.cube
    cover = least_cover(cube, target.masses)
    text = (
        f"k = {len(cover.blocks)} for {{{', '.join(shown)}}}, since no pair holds two of König's witness "
        f"{{{', '.join(map(cube.text, cover.witness))}}}; and k − 1 units reach that support"
    )
    yield illustration(cases(text, lambda n: _is_enough(n, shown), n=[cube.n]))
    if cube.n <= 8:  # a stage sums over the whole cube
        rbm = pairs_rbm(cube, cover.blocks, LINES.logs(target), LINES)
        so_far = (map(cube.text, part) for part in accumulate(cover.blocks))
        intended = [steps.normalised({x: target[x] for x in part}) for part in so_far]
        yield illustration(stages("Each unit adds its pair", each_unit(rbm, intended), 40, "1e-9", digits))


def _is_enough(n: int, states: Sequence[str]) -> Step | bool:
    cube = Cube(n)
    numbers = list(map(cube.parse, states))
    cover = least_cover(cube, numbers)
    rbm = pairs_rbm(cube, cover.blocks, dict.fromkeys(numbers, 0), Direction())
    least = check_cover(cube, numbers, cover) and cover.is_least
    return least and rbm.sizes[1] == len(cover.blocks) - 1 and steps.reaches("The top rule", rbm, states)


if __name__ == "__main__":
    proof.main()
