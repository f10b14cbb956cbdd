"""What a feedforward layer of softmax units reaches.

A unit may take any value below a state of the line that it watches, and copies elsewhere.
"""

from typing import Any

from symdbm.lemmas.chains import conditional
from symdbm.lemmas.closure import same_point
from symdbm.lemmas.digits import (
    digit,
    digit_range,
    digits_of_numeral,
    numeral,
    numeral_of_digits,
    numeral_range,
)
from symdbm.lemmas.finite_sums import changed_term, equal_sums, ordered_sums
from symdbm.lemmas.ground_states import gives, ground_rule, is_ground, joint_as_pass, summed_over
from symdbm.lemmas.hadamard import equal_weights
from symdbm.lemmas.partitions import tight_sums
from symdbm.lemmas.softmax import TABLES, layer_exponent, no_biases, without_biases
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
    m,
    n,
    over_units,
    q,
    slope,
    steep_tables,
    sweeps,
    u,
    watches,
    x,
    y,
    z,
)
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.lemmas.termwise import termwise
from symdbm.logic import REAL, Term, exists, forall, function, if_else, implies, log, mapping, term
from symdbm.logic.machines import MATRIX, MODEL, SET, VECTOR, in_closure, passed, reaches, simplex

M, S, T = function("M", MODEL), function("S", SET), function("T", SET)
W, w = function("W", TABLES), function("w", VECTOR)

_layer = mapping(k, if_else(busy(k), 0, term(-1, REAL))), 1, n + 2
_inputs = slope(*_layer)
_layer_slope = mapping(y, z, over_units(_inputs(z), y) - over_units(_inputs(z), z))
resting = forall(i, implies(busy(i), (i >= 1) & (u(i, i) == 0)))


def _is_child(x: Term, h: Term) -> Term:
    return forall(i, watches(i, h) | (digit(q, x, i) == digit(q, h, i)))


@lemma(
    forall(
        q,
        n,
        u,
        busy,
        x,
        h,
        implies(resting, (_layer_slope(x, h) <= 0) & ((_layer_slope(x, h) == 0) == _is_child(x, h))),
    )
)
def layer_ground_states(p: Proof) -> None:
    """In a ground state each unit copies h, unless it watches h."""
    ours, best = (part.args[1] for part in _layer_slope(x, h).args)
    with p.proving(
        forall(
            i,
            (ours(i) <= best(i))
            & ((ours(i) == best(i)) == (watches(i, h) | (digit(q, x, i) == digit(q, h, i)))),
        )
    ) as inner:
        inner.have(implies(watches(i, h), digit(q, h, i) == 0))
        inner.by(inner.last, distance_from_line(q, n, u(i), h), only=True)
    each = p.last
    p.apply(ordered_sums(n, ours, best))
    with p.proving(implies(_layer_slope(x, h) == 0, _is_child(x, h))) as inner:
        inner.by(inner.apply(tight_sums(n, ours, best, i)), each(i), only=True)
    with p.proving(implies(_is_child(x, h), _layer_slope(x, h) == 0)) as inner:
        inner.apply(equal_sums(n, ours, best))


def _changed(unit: Term, value: Term, first: Term) -> Term:
    """The values on a unit's line, but for its own and that of unit 0."""
    return mapping(m, if_else(m == unit, value, if_else(m == 0, first, u(unit, m))))


def _layer_finite(w: Term) -> Term:
    return mapping(z, k, a, log(w(numeral(q, n, _changed(k, a, z)))))


def _odds(w: Term, x: Term, h: Term) -> Term:
    return finite_part(_layer_finite(w), x, h) - finite_part(_layer_finite(w), h, h)


@lemma(
    forall(
        q,
        n,
        u,
        busy,
        w,
        x,
        h,
        implies(resting, apart, _is_child(x, h), _odds(w, x, h) == log(w(x)) - log(w(h))),
    )
)
def layer_odds(p: Proof) -> None:
    """As one unit at most is free, the states below h can be given any odds."""
    (ours, copied), goal, child = (part.args[1] for part in _odds(w, x, h).args), p.goal, p.last
    with p.proving(implies(~exists(i, watches(i, h)), goal)) as inner:
        inner.have(forall(i, digit(q, x, i) == digit(q, h, i)))
        for state in x, h:
            inner.apply(numeral_of_digits(q, n, digit(q, x), state))
    with p.proving(implies(exists(i, watches(i, h)), goal)) as inner:
        own = inner.obtain(exists(i, watches(i, h)))
        with inner.proving(forall(i, implies(i != own, digit(q, x, i) == digit(q, h, i)))) as each:
            each.by(each.have(apart)(h, i, own), child(i))
        inner.apply(changed_term(n, ours, copied, own))
        for state in x, h:
            inner.apply(numeral_of_digits(q, n, _changed(own, digit(q, state, own), digit(q, h, 0)), state))


def passes_on(model: Any, q: Term, n: Term, S: Any) -> Term:
    """The model approximates what a feedforward layer makes of any distribution on S."""
    B, s = function("b", MATRIX), function("s", VECTOR)
    result = passed(q**n, conditional(q**n, layer_exponent(q, n, W, B)), s)
    return forall(W, B, s, implies(simplex(q**n, S, s), in_closure(model, q**n, result)))


@lemma(
    forall(
        q,
        n,
        u,
        busy,
        S,
        x,
        implies(
            resting,
            forall(h, i, implies(watches(i, h), S(h))),
            S(x) | exists(i, sweeps(i, x)),
            exists(h, is_ground(S, _layer_slope, x, h)),
        ),
    )
)
def has_source(p: Proof) -> None:
    goal = p.goal
    with p.proving(implies(S(x), goal)) as inner:
        inner.take(x)
    with p.proving(implies(~S(x), goal)) as inner:
        own = inner.obtain(exists(i, sweeps(i, x)))
        values = mapping(k, if_else(k == own, 0, digit(q, x, k)))
        source = numeral(q, n, values)
        inner.apply(numeral_range(q, n, values), digit_range(q, x))
        with inner.proving(forall(i, digit(q, source, i) == values(i))) as each:
            each.apply(digits_of_numeral(q, n, values, i), digit_range(q, x))
        inner.have(watches(own, source))
        inner.have(_is_child(x, source))
        inner.apply(layer_ground_states(q, n, u, busy, x, source))
        inner.take(source)


@lemma(
    forall(
        q,
        n,
        u,
        busy,
        M,
        S,
        T,
        implies(
            resting,
            apart,
            passes_on(M, q, n, S),
            forall(h, i, implies(watches(i, h), S(h))),
            forall(x, implies(T(x), S(x) | exists(i, sweeps(i, x)))),
            reaches(M, N, T),
        ),
    )
)
def softmax_layer_rule(p: Proof) -> None:
    """From S, a layer also reaches each line of S that a unit watches, swept through that unit's values."""
    passes, F = p.have(passes_on(M, q, n, S)), function("F", MATRIX)
    with p.proving(forall(x, h, _layer_slope(x, h) <= 0)) as inner:
        inner.by(inner.apply(layer_ground_states(q, n, u, busy, x, h)), only=True)
    with p.proving(forall(x, implies(T(x), exists(h, is_ground(S, _layer_slope, x, h))))) as inner:
        inner.apply(has_source(q, n, u, busy, S, x))
    with p.proving(
        forall(w, implies(exists(h, S(h)), exists(F, gives(M, N, S, _layer_slope, F, w))))
    ) as inner:
        inner.take(lambda x, h: _odds(w, x, h) + log(w(h)))
        at_ground, at_each_t = inner.goal.args
        with inner.proving(at_ground) as each:
            each.have(
                _is_child(*each.fixed), each.apply(layer_ground_states(q, n, u, busy, *each.fixed)), only=True
            )
            each.by(each.apply(layer_odds(q, n, u, busy, w, *each.fixed)), only=True)
        with inner.proving(at_each_t) as each:
            time, wanted = each.fixed[0], each.goal.args[2]
            tables = each.obtain(steep_tables(q, n, u, *_layer, _layer_finite(w), time))
            couplings, exponent = each.last, layer_exponent(q, n, tables, no_biases)
            offset = mapping(z, log(w(z)) - exponent(z, z))
            source = each.obtain(joint_as_pass(N, S, exponent, offset))
            result = each.apply(passes(tables, no_biases, source)).formula.args[2]
            ours, its = wanted(0).args[1], summed_over(N, S, lambda x, h: exponent(x, h) + offset(h))
            with each.proving(forall(x, ours(x) == its(x))) as at, termwise(at, at.goal) as (r, above):
                r.by(
                    *(
                        fact
                        for state in (x, above)
                        for fact in (couplings(state, above), without_biases(q, n, state))
                    ),
                    only=True,
                )
            each.apply(equal_weights(N, ours, its))
            each.apply(same_point(M, N, result, wanted))
    p.apply(ground_rule(M, N, S, T, _layer_slope))
