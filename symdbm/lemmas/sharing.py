"""What one unit, and one feedforward layer, can do in the limit: the kernel's layer rule for every n."""

from typing import Any

from symdbm.lemmas.affine import (
    affine_combination,
    in_pair,
    in_star,
    is_affine,
    linear_dot,
    one_bit_is_affine,
    star_is_independent,
    terms,
)
from symdbm.lemmas.bits import equal_states, exp_of_dot, flipped_bits, flipped_state, summed_out
from symdbm.lemmas.closure import (
    approaching_family,
    as_limit,
    limit_in_closure,
    member_in_closure,
    same_point,
)
from symdbm.lemmas.convergence import by_continuity, constant_limit, exponential_decay, restate
from symdbm.lemmas.exponentials import sigmoid, sigmoid_by_exp, sigmoid_of_log_odds, sigmoid_of_negative
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import (
    bounded_terms,
    equal_products,
    equal_sums,
    multiplied_products,
    positive_product,
    single_factor,
    unit_product,
    zero_factor,
)
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import (
    REAL,
    WHOLE,
    Term,
    converges,
    define,
    exists,
    exp,
    forall,
    function,
    if_else,
    implies,
    indicator,
    log,
    mapping,
    product,
    real,
    term,
    whole,
)
from symdbm.logic.machines import (
    FF,
    MATRIX,
    MODEL,
    SET,
    VECTOR,
    bit,
    coupling,
    dot,
    feedforward,
    flip,
    in_closure,
    normalised,
    passed,
)

n, m, y, z = map(whole, "nmyz")
x, a, l, h = whole("x", below=2**n), whole("a", below=2**n), whole("l", below=n), whole("h", below=2**m)
b, f, g, r, s, w, slope = (function(name, VECTOR) for name in ["b", "f", "g", "r", "s", "w", "slope"])
W, G, S, T = function("W", MATRIX), function("G", MATRIX), function("S", SET), function("T", SET)
M, move, c, d, t = function("M", MODEL), function("move", WHOLE, WHOLE), real("c"), real("d"), real("t")

Unit = define("Unit", (m, g), exists(w, c, forall(h, g(h) == sigmoid(dot(m, w, h) + c))))
"""The chances g(h) that one unit with m inputs can have of being on."""
independent = define(
    "independent", (n, G, y, z), product(n, lambda l: if_else(bit(y, l), G(l, z), 1 - G(l, z)))
)
"""The chance of y given z, if each unit l is on with the chance G(l, z)."""


def flipping(l: Any, h: Any, chance: Any) -> Term:
    """The chance that unit l is on, if it differs from h with this chance."""
    return if_else(bit(h, l), 1 - chance, chance)


def is_chance(value: Term) -> Term:
    return (value >= 0) & (value <= 1)


@lemma(
    forall(
        n,
        m,
        W,
        b,
        y,
        z,
        feedforward(n, m, W, b, y, z) == independent(n, lambda l, h: sigmoid(dot(m, W(l), h) + b(l)), y, z),
    )
)
def independent_units(p: Proof) -> None:
    """Given the layer above, the units of a feedforward layer are independent."""
    inputs = mapping(l, dot(m, W(l), z))
    u, weights = mapping(l, inputs(l) + b(l)), mapping(y, exp(coupling(n, m, W, y, z) + dot(n, b, y)))
    other = whole("x")
    with p.proving(forall(other, weights(other) == exp(dot(n, u, other)))) as q:
        q.apply(linear_dot(n, 1, inputs, b, u, other))
        q.by(coupling)
    p.apply(equal_sums(2**n, weights, lambda x: exp(dot(n, u, x))))
    on, either, chances = (
        mapping(l, if_else(bit(y, l), exp(u(l)), 1)),
        mapping(l, exp(u(l)) + 1),
        terms(p.goal.args[1]),
    )
    with p.proving(forall(l, on(l) == chances(l) * either(l))) as q:
        q.by(sigmoid_by_exp(u(l)), only=True)
    p.apply(multiplied_products(n, chances, either, on))
    p.apply(positive_product(n, either))
    p.have(
        feedforward(n, m, W, b, y, z) == product(n, on) / product(n, either),
        feedforward,
        normalised,
        summed_out(n, u),
        exp_of_dot(n, u, y),
    )
    p.by(independent)


@lemma(
    forall(c, d, converges(lambda t: sigmoid(t * c + d), if_else(c > 0, 1, if_else(c < 0, 0, sigmoid(d)))))
)
def steep_sigmoid(p: Proof) -> None:
    family, value = p.goal.args
    with p.proving(implies(c != 0, p.goal)) as q:
        tail = mapping(t, exp(if_else(c > 0, -d, d) - abs(c) * t))
        q.apply(exponential_decay(if_else(c > 0, -d, d), abs(c)))

        def by_tail(tail: Any) -> Term:
            return if_else(c > 0, 1 / (1 + tail), 1 - 1 / (1 + tail))

        known = by_continuity(q, lambda t: by_tail(tail(t)), by_tail(term(0, REAL)))
        with q.proving(forall(t, family(t) == by_tail(tail(t)))) as each:
            each.by(
                sigmoid_of_negative(t * c + d),
                Fact(sigmoid.equation)(t * c + d),
                sigmoid_by_exp(t * c + d),
                only=True,
            )
        restate(q, known, family, value)
    with p.proving(implies(c == 0, p.goal)) as q:
        q.apply(constant_limit(family, value))


def limit_at(slope: Term, tie: Any) -> Term:
    return if_else(slope > 0, 1, if_else(slope < 0, 0, tie))


@lemma(
    forall(
        m,
        slope,
        f,
        implies(
            is_affine(m, slope),
            is_affine(m, f),
            in_closure(Unit(m), 2**m, lambda h: limit_at(slope(h), sigmoid(f(h)))),
        ),
    )
)
def steep_unit(p: Proof) -> None:
    family = mapping(t, h, sigmoid(t * slope(h) + f(h)))
    with p.proving(forall(t, in_closure(Unit(m), 2**m, family(t)))) as q:
        affine = q.apply(affine_combination(m, t, slope, f, lambda h: t * slope(h) + f(h)))
        with q.proving(Unit(m, family(t))) as member:
            member.take(*member.obtain(affine))
        q.apply(member_in_closure(Unit(m), 2**m, family(t)))
    with p.proving(forall(h, converges(lambda t: family(t, h), limit_at(slope(h), sigmoid(f(h)))))) as q:
        q.by(steep_sigmoid(slope(h), f(h)))
    p.apply(limit_in_closure(Unit(m), 2**m, family, p.goal.args[2]))


@lemma(
    forall(
        n,
        a,
        slope,
        g,
        implies(
            is_affine(n, slope),
            forall(x, implies(slope(x) == 0, in_star(n, x, a) & is_chance(g(x)))),
            in_closure(Unit(n), 2**n, lambda h: limit_at(slope(h), g(h))),
        ),
    )
)
def unit_rule(p: Proof) -> None:
    """A unit whose ties lie in one star can have any chances at them."""

    # Chances of 0 and 1 are limits of those strictly between.
    def eased(h: Term, room: Any) -> Term:
        return (g(h) + room) / (1 + 2 * room)

    family = mapping(t, y, limit_at(slope(y), eased(y, exp(0 - 1 * t))))
    with p.proving(forall(t, in_closure(Unit(n), 2**n, family(t)))) as q:
        inside = mapping(y, eased(y, exp(0 - 1 * t)))
        finite = q.obtain(star_is_independent(n, a, lambda h: log(inside(h) / (1 - inside(h)))))
        steep = q.apply(steep_unit(n, slope, finite))
        with q.proving(forall(x, implies(slope(x) == 0, sigmoid(finite(x)) == inside(x)))) as each:
            each.have((inside(x) > 0) & (inside(x) < 1), each.have(is_chance(g(x))), only=True)
            each.apply(sigmoid_of_log_odds(inside(x)))
        q.apply(same_point(Unit(n), 2**n, steep.formula.args[2], family(t)))
    p.apply(exponential_decay(0, 1))
    limit = as_limit(p, Unit(n), 2**n, family, lambda h: limit_at(slope(h), eased(h, term(0, REAL))))
    p.apply(same_point(Unit(n), 2**n, limit.formula.args[2], p.goal.args[2]))


def guarded(l: Term, a: Term, h: Term, chance: Any) -> Term:
    """Unit l flips with this chance where it agrees with a, and copies where it does not."""
    return flipping(l, h, if_else(bit(h, l) == bit(a, l), chance, 0))


@lemma(
    forall(
        n,
        a,
        l,
        slope,
        r,
        implies(
            is_affine(n, slope),
            forall(x, implies(slope(x) == 0, in_star(n, x, a) & is_chance(r(x)))),
            in_closure(Unit(n), 2**n, lambda h: guarded(l, a, h, limit_at(slope(h), r(h)))),
        ),
    )
)
def sharing_unit(p: Proof) -> None:
    """A large weight from its own input makes unit l copy wherever that input differs from a's."""
    large, away = p.obtain(bounded_terms(2**n, slope)), if_else(bit(a, l), -1, 1)
    guard = mapping(y, if_else(bit(y, l), if_else(bit(a, l), 0, large), if_else(bit(a, l), -large, 0)))
    activation = mapping(y, away * slope(y) + guard(y))
    p.apply(one_bit_is_affine(n, l, *guard(y).args[1:], guard))
    p.apply(affine_combination(n, away, slope, guard, activation))
    known = p.apply(unit_rule(n, a, activation, lambda h: flipping(l, h, r(h))))
    p.apply(same_point(Unit(n), 2**n, known.formula.args[2], p.goal.args[2]))


@lemma(
    forall(
        n,
        m,
        M,
        s,
        G,
        implies(M(s), forall(l, Unit(m, G(l))), FF(n, m, M, passed(2**m, independent(n, G), s))),
    )
)
def layer_of_units(p: Proof) -> None:
    weights, biases = p.obtain_function(forall(l, Unit(m, G(l))))
    chances, own = p.last, feedforward(n, m, weights, biases)
    p.take(weights, biases, s)
    with p.proving(forall(x, passed(2**m, independent(n, G), s, x) == passed(2**m, own, s, x))) as q:
        with q.proving(forall(h, own(x, h) == independent(n, G, x, h))) as each:
            known = each.apply(independent_units(n, m, weights, biases, x, h)).formula.args[1]
            each.apply(equal_products(n, terms(known), terms(independent(n, G, x, h))), chances)
            each.by(independent)
        q.apply(equal_sums(2**m, *map(terms, q.goal.args)))
        q.by(passed)


@lemma(
    forall(
        n,
        m,
        M,
        s,
        G,
        implies(
            in_closure(M, 2**m, s),
            forall(l, in_closure(Unit(m), 2**m, G(l))),
            in_closure(FF(n, m, M), 2**n, passed(2**m, independent(n, G), s)),
        ),
    )
)
def layer_of_limits(p: Proof) -> None:
    """A layer approximates whatever its units and its input do, each on its own."""
    Q = function("Q", REAL, VECTOR)
    inputs = p.obtain(approaching_family(M, 2**m, s))
    approached = exists(Q, forall(t, Unit(m, Q(t))) & forall(h, converges(lambda t: Q(t, h), G(l, h))))
    with p.proving(forall(l, approached)) as q:
        q.apply(approaching_family(Unit(m), 2**m, G(l)))
    units = p.obtain_function(p.last)
    family = mapping(t, passed(2**m, independent(n, lambda l: units(l, t)), inputs(t)))
    with p.proving(forall(t, in_closure(FF(n, m, M), 2**n, family(t)))) as q:
        q.apply(layer_of_units(n, m, M, inputs(t), lambda l: units(l, t)))
        q.apply(member_in_closure(FF(n, m, M), 2**n, family(t)))
    as_limit(p, FF(n, m, M), 2**n, family, p.goal.args[2])


@lemma(
    forall(
        n,
        G,
        x,
        a,
        z,
        implies(forall(l, G(l, z) == indicator(bit(a, l))), independent(n, G, x, z) == indicator(x == a)),
    )
)
def certain_units(p: Proof) -> None:
    chances = terms(independent(n, G, x, z))
    with p.proving(implies(x != a, p.goal)) as q:
        q.apply(zero_factor(n, chances, q.obtain(exists(l, bit(x, l) != bit(a, l)), equal_states(n, x, a))))
        q.by(independent)
    p.by(unit_product(n, chances), independent)


i = whole("i", below=n)


@lemma(
    forall(
        n,
        G,
        x,
        a,
        l,
        c,
        implies(
            forall(i, G(i, a) == flipping(i, a, if_else(i == l, c, 0))),
            independent(n, G, x, a) == if_else(x == a, 1 - c, if_else(x == flip(a, l), c, 0)),
        ),
    )
)
def one_unit_in_doubt(p: Proof) -> None:
    chances, agrees = terms(independent(n, G, x, a)), forall(i, implies(i != l, bit(x, i) == bit(a, i)))
    p.use(flipped_bits(a, l), p.apply(flipped_state(n, a, l)))
    with p.proving(implies(agrees, p.goal)) as q:
        q.apply(single_factor(n, chances, l))
        q.have(in_pair(x, a, l), equal_states(n, x, a), equal_states(n, x, flip(a, l)))
        q.by(independent)
    with p.proving(implies(~agrees, p.goal)) as q:
        q.apply(zero_factor(n, chances, q.obtain(exists(i, (i != l) & (bit(x, i) != bit(a, i))))))
        q.by(independent)
