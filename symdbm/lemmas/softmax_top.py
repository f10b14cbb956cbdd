"""What an RBM of softmax units reaches.

A hidden unit gains t by leaving the value 0 on the line that it watches, and loses t or more elsewhere.
"""

from symdbm.lemmas.closure import member_in_closure, same_point
from symdbm.lemmas.digits import digit, digits_of_numeral, numeral, numeral_of_digits, numeral_range
from symdbm.lemmas.finite_sums import ordered_sums, single_term, zero_sum
from symdbm.lemmas.ground_states import gives, ground_rule, is_ground
from symdbm.lemmas.hadamard import equal_weights
from symdbm.lemmas.partitions import tight_sums
from symdbm.lemmas.softmax import TABLES, SoftmaxDBM, softmax_rbm, transposed_tables
from symdbm.lemmas.softmax_lines import (
    N,
    a,
    apart,
    busy,
    distance_from_line,
    finite_part,
    h,
    i,
    k,
    n,
    over_units,
    q,
    slope,
    steep_tables,
    u,
    watches,
    x,
    y,
    z,
)
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.lemmas.termwise import termwise
from symdbm.logic import REAL, Term, exists, forall, function, if_else, implies, indicator, log, mapping, term
from symdbm.logic.machines import MATRIX, SET, VECTOR, reaches

T, w = function("T", SET), function("w", VECTOR)

_top = mapping(k, if_else(busy(k), 1, term(-1, REAL))), 2, 0
_top_slope = mapping(y, z, over_units(slope(*_top)(y), z) - 1)


def _top_finite(w: Term) -> Term:
    state = numeral(q, n, lambda j: if_else(j == 0, z, u(k, j)))
    return mapping(z, k, a, if_else(a == 0, 0, log(w(state))))


@lemma(
    forall(
        q,
        n,
        u,
        busy,
        w,
        x,
        h,
        implies(
            apart,
            (_top_slope(x, h) <= 0)
            & implies(_top_slope(x, h) == 0, finite_part(_top_finite(w), h, x) == log(w(x))),
        ),
    )
)
def top_ground_states(p: Proof) -> None:
    """In a ground state x is on a line, and only the unit that watches that line is not 0."""
    slopes, goal = _top_slope(x, h).args[0].args[1], p.goal
    with p.proving(
        forall(
            i,
            if_else(
                digit(q, h, i) == 0, slopes(i) == 0, if_else(watches(i, x), slopes(i) == 1, slopes(i) < 0)
            ),
        )
    ) as inner:
        inner.by(distance_from_line(q, n, u(i), x), only=True)
    signs = p.last
    with p.proving(implies(~exists(i, watches(i, x)), goal)) as inner:
        inner.apply(ordered_sums(n, slopes, lambda i: 0), signs)
        inner.apply(zero_sum(n, lambda i: 0))
    with p.proving(implies(exists(i, watches(i, x)), goal)) as inner:
        own = inner.obtain(exists(i, watches(i, x)))
        best = term(lambda i: indicator(i == own), VECTOR)
        with inner.proving(forall(i, implies(i != own, ~watches(i, x)) & (slopes(i) <= best(i)))) as each:
            each.by(each.have(apart)(x, i, own), signs(i))
        inner.apply(ordered_sums(n, slopes, best))
        inner.apply(single_term(n, best, own))
        with inner.proving(goal.args[1]) as ground:
            with ground.proving(forall(i, (digit(q, h, i) != 0) == (i == own))) as each:
                each.by(each.apply(tight_sums(n, slopes, best, i)), signs(i), only=True)
            ground.have(digit(q, h, own) != 0)
            ground.apply(single_term(*ground.goal.args[0].args, own))
            ground.apply(numeral_of_digits(q, n, lambda j: if_else(j == 0, digit(q, x, 0), u(own, j)), x))


@lemma(
    forall(
        q,
        n,
        u,
        busy,
        T,
        implies(
            apart, forall(x, implies(T(x), exists(i, watches(i, x)))), reaches(SoftmaxDBM(q, n, 1), N, T)
        ),
    )
)
def softmax_top_rule(p: Proof) -> None:
    """An RBM reaches one line for each hidden unit."""
    model, everything, F = SoftmaxDBM(q, n, 1), term(lambda x: True, SET), function("F", MATRIX)
    with p.proving(forall(x, h, _top_slope(x, h) <= 0)) as inner:
        inner.by(inner.apply(top_ground_states(q, n, u, busy, lambda x: 1, x, h)), only=True)
    with p.proving(forall(x, implies(T(x), exists(h, is_ground(everything, _top_slope, x, h))))) as inner:
        own = inner.obtain(exists(i, watches(i, x)))
        one_on = mapping(k, indicator(k == own))
        hidden = numeral(q, n, one_on)
        inner.apply(numeral_range(q, n, one_on))
        inner.have(forall(i, digit(q, hidden, i) == one_on(i)), digits_of_numeral(q, n, one_on))
        inner.have(digit(q, hidden, own) == 1)
        inner.apply(single_term(*_top_slope(x, hidden).args[0].args, own))
        inner.take(hidden)
        inner.by(distance_from_line(q, n, u(own), x))
    with p.proving(forall(w, exists(F, gives(model, N, everything, _top_slope, F, w)))) as inner:
        rest = mapping(y, z, finite_part(_top_finite(w), z, y))
        inner.take(rest)
        at_ground, at_each_t = inner.goal.args
        with inner.proving(at_ground) as each:
            each.by(each.apply(top_ground_states(q, n, u, busy, w, *each.fixed)), only=True)
        with inner.proving(at_each_t) as each:
            time, wanted = each.fixed[0], each.goal.args[2]
            tables = each.obtain(steep_tables(q, n, u, *_top, _top_finite(w), time))
            couplings, transposed = each.last, term(lambda j, c, i, a: tables(i, a, j, c), TABLES)
            member = each.apply(softmax_rbm(q, n, transposed, -time)).formula.args[3]
            ours, its = (point(0).args[1] for point in (wanted, member))
            with each.proving(forall(x, ours(x) == its(x))) as at, termwise(at, at.goal) as (r, hidden):
                r.by(couplings(hidden, x), transposed_tables(q, n, tables, hidden, x), only=True)
            each.apply(equal_weights(N, ours, its))
            each.apply(member_in_closure(model, N, member))
            each.apply(same_point(model, N, member, wanted))
    p.apply(ground_rule(model, N, everything, T, _top_slope))
