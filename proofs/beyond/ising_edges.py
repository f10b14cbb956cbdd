"""The hidden unit that stands for a coupling when an Ising model is read: `files.pairwise`."""

from fractions import Fraction
from typing import NamedTuple

from symdbm.files.pairwise import Pairwise, layered
from symdbm.lemmas.affine import equal_dots, linear_dot
from symdbm.lemmas.closure import proportional_weights
from symdbm.lemmas.dbms import one_layer_is_rbm
from symdbm.lemmas.exponentials import (
    exp_of_log,
    exp_of_negative,
    exp_of_sum,
    exp_of_total,
    exp_of_zero,
    exp_rises,
)
from symdbm.lemmas.finite_sums import added_sums, multiplied_products, positive_sum
from symdbm.lemmas.partitions import is_below
from symdbm.lemmas.rbms import factored_rbm, rbm_weight_is_positive
from symdbm.lemmas.termwise import once
from symdbm.logic import (
    TRUTH,
    WHOLE,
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
    real,
    total,
    whole,
)
from symdbm.logic.machines import DBM, MATRIX, RBM, VECTOR, bit, dot, normalised, rbm_weight
from symdbm.logic.values import holds
from symdbm.model.variables import Variable as Spin
from symdbm.steps import Proof, Steps, cases, illustration, lemma, statement

n, m, y, k, l = whole("n"), whole("m"), whole("y"), whole("k"), whole("l")
x, e, i = whole("x", below=2**n), whole("e", below=m), whole("i", below=n)
first, second = function("i", WHOLE, WHOLE), function("j", WHOLE, WHOLE)
a, w, b, c, W = *(function(name, VECTOR) for name in "awbc"), function("W", MATRIX)
J, offset, A, B = real("w"), real("k"), real("A"), real("B")
X, Y = function("x", TRUTH), function("y", TRUTH)


def strength(w: Term) -> Term:
    """u = |w|/2 + log(1 + √(1 − e^(−|w|)))"""
    return abs(w) / 2 + log(1 + _root(w))


def _root(w: Term) -> Term:
    return if_else(w == 0, 0, exp(log(1 - exp(-abs(w))) / 2))


class Unit(NamedTuple):
    """For the term w·x·y: the unit's two weights, what it adds to the fields, its bias, and a constant."""

    weights: tuple[Term, Term]
    fields: tuple[Term, Term]
    bias: Term
    constant: Term


def edge_unit(w: Term, u: Term) -> Unit:
    other = if_else(w > 0, u, -u)
    return Unit(
        (2 * u, 2 * other),
        (w / 2 - u, w / 2 - other),
        if_else(w > 0, -2 * u, 0),
        if_else(w > 0, u - w / 2, 0) - log(2),
    )


def is_strength(w: Term, u: Term) -> Term:
    return exp(u) + exp(-u) == 2 * exp(abs(w) / 2)


@lemma(forall(J, is_strength(J, strength(J))))
def cosh_is_solved(p: Proof) -> None:
    """This u has cosh u = e^(|w|/2)."""
    root, u, half, rest = _root(J), strength(J), abs(J) / 2, 1 - exp(-abs(J))
    with p.proving((root >= 0) & (root * root == rest)) as q:
        q.have(if_else(J == 0, rest == 0, rest > 0), exp_of_zero, exp_rises(-abs(J), 0))
        q.by(exp_of_log(rest), exp_of_sum(log(rest) / 2, log(rest) / 2))
    p.have(exp(u) == exp(half) * (1 + root), exp_of_sum(half, log(1 + root)), exp_of_log(1 + root))
    p.have(
        exp(half) * exp(half) * exp(-abs(J)) == 1, exp_of_sum(half, half), exp_of_negative(abs(J)), only=True
    )
    p.apply(_quadratic(exp(u), exp(-u), exp(half), root, exp(-abs(J))), exp_of_negative(u))


up, down, high, low, r = map(real, ["up", "down", "high", "low", "r"])


@lemma(
    forall(
        up,
        down,
        high,
        r,
        low,
        implies(
            up * down == 1,
            up == high * (1 + r),
            r * r == 1 - low,
            high * high * low == 1,
            up + down == 2 * high,
        ),
    )
)
def _quadratic(p: Proof) -> None:
    p.by()


def _on(pair: tuple[Term, Term], x: Term, y: Term) -> Term:
    return if_else(x, pair[0], 0) + if_else(y, pair[1], 0)


def _outside(unit: Unit, x: Term, y: Term) -> Term:
    return _on(unit.fields, x, y) + unit.constant


u = real("u")
unit = edge_unit(J, u)


@lemma(
    forall(
        J,
        u,
        X,
        Y,
        implies(
            is_strength(J, u),
            exp(if_else(X & Y, J, 0))
            == exp(_outside(unit, X, Y)) * (exp(_on(unit.weights, X, Y) + unit.bias) + 1),
        ),
    )
)
def one_edge(p: Proof) -> None:
    """Let d be x + y − 1 if w > 0, or else x − y. As d is 0 or ±1,
    exp(w·x·y) = exp((w/2)·(x + y − [w > 0]))·½·Σₕ exp((2h − 1)·u·d)."""
    outside, activation = _outside(unit, X, Y), _on(unit.weights, X, Y) + unit.bias
    ud, base = activation / 2, outside + activation / 2
    rise = if_else((X == Y) == (J > 0), abs(J) / 2, 0)
    p.have(exp(ud) + exp(-ud) == 2 * exp(rise), exp_of_zero)
    laws = exp_of_sum(outside, activation), exp_of_sum(base, ud), exp_of_sum(base, -ud)
    p.have(exp(outside) * exp(activation) == exp(base) * exp(ud), *laws, only=True)
    p.have(exp(outside) == exp(base) * exp(-ud), *laws, only=True)
    p.have(if_else(X & Y, J, 0) == base + rise + log(2), only=True)
    p.have(
        p.goal.args[0] == exp(base) * exp(rise) * 2,
        p.last,
        exp_of_sum(base + rise, log(2)),
        exp_of_sum(base, rise),
        exp_of_log(2),
        only=True,
    )
    p.apply(_factored(p.goal.args[0], exp(outside), exp(activation), exp(base), exp(ud), exp(-ud), exp(rise)))


left, out, act, mid = map(real, ["left", "out", "act", "mid"])


@lemma(
    forall(
        left,
        out,
        act,
        mid,
        up,
        down,
        high,
        implies(
            left == mid * high * 2,
            up + down == 2 * high,
            out * act == mid * up,
            out == mid * down,
            left == out * (act + 1),
        ),
    )
)
def _factored(p: Proof) -> None:
    p.by()


def _at_ends(one: Term, other: Term, pair: tuple[Term, Term]) -> Term:
    return mapping(k, if_else(k == one, pair[0], 0) + if_else(k == other, pair[1], 0))


one, other = whole("i"), whole("j")


@lemma(
    forall(
        n,
        one,
        other,
        A,
        B,
        y,
        dot(n, _at_ends(one, other, (A, B)), y)
        == _on((A, B), (one < n) & bit(y, one), (other < n) & bit(y, other)),
    )
)
def two_entries(p: Proof) -> None:
    p.induct(n)
    p.by(dot, total)


@lemma(
    forall(
        n,
        m,
        a,
        W,
        y,
        dot(n, lambda i: a(i) + total(m, lambda e: W(e, i)), y)
        == dot(n, a, y) + total(m, lambda e: dot(n, W(e), y)),
    )
)
def added_fields(p: Proof) -> None:
    p.induct(m)
    fields, before = p.goal.args[0].args[1], mapping(k, a(k) + total(m - 1, lambda e: W(e, k)))
    with p.proving(implies(m >= 1, p.goal)) as q:
        q.apply(linear_dot(n, 1, W(m - 1), before, fields, y), total)
        q.by(once(q.goal.args[1].args[1]))
    with p.proving(implies(m == 0, p.goal)) as q:
        q.apply(equal_dots(n, fields, a, y), total)
        q.by(once(q.goal.args[1].args[1]))


def _ends(e: Term, x: Term) -> tuple[Term, Term]:
    return bit(x, first(e)), bit(x, second(e))


def _unit(e: Term) -> Unit:
    return edge_unit(w(e), strength(w(e)))


are_edges = forall(e, is_below(first(e), n) & is_below(second(e), n))
couplings = mapping(y, total(m, lambda e: if_else(all_of(*_ends(e, y)), w(e), 0)))
pairwise = mapping(y, exp(dot(n, a, y) + couplings(y)))

weights = mapping(k, l, _at_ends(first(l), second(l), _unit(l).weights)(k))
_shifts = mapping(l, _at_ends(first(l), second(l), _unit(l).fields))
fields, biases = mapping(k, a(k) + total(m, lambda e: _shifts(e, k))), mapping(l, _unit(l).bias)
constant = total(m, lambda e: _unit(e).constant)


def same_weight(W: Term, b: Term, c: Term, offset: Term) -> Term:
    return forall(x, pairwise(x) == exp(offset) * rbm_weight(n, m, W, b, c, x))


only_ends = forall(i, e, implies(i != first(e), i != second(e), W(i, e) == 0))
is_converted = exists(W, b, c, offset, only_ends & same_weight(W, b, c, offset))


@lemma(forall(n, m, first, second, a, w, implies(are_edges, is_converted)))
def all_edges(p: Proof) -> None:
    """Given the spins, the hidden units are summed out one by one, and each gives its own edge's factor."""
    p.take(weights, fields, biases, constant)
    with p.proving(same_weight(weights, fields, biases, constant)) as q:
        moved, outside = mapping(l, dot(n, _shifts(l), x)), mapping(l, _outside(_unit(l), *_ends(l, x)))
        own, edges = q.apply(factored_rbm(n, m, weights, fields, biases, x)), couplings(x).args[1]
        factors = own.formula.args[1].args[1].args[1]
        with q.proving(
            forall(
                e,
                (outside(e) == moved(e) + constant.args[1](e))
                & (exp(edges(e)) == exp(outside(e)) * factors(e)),
            )
        ) as r:
            ends, unit = r.have(are_edges)(e), _unit(e)
            for pair in unit.weights, unit.fields:
                r.have(
                    dot(n, _at_ends(first(e), second(e), pair), x) == _on(pair, *_ends(e, x)),
                    ends,
                    two_entries(n, first(e), second(e), *pair, x),
                    only=True,
                )
            r.use(cosh_is_solved(w(e)))
            r.apply(one_edge(w(e), strength(w(e)), *_ends(e, x)))
        q.apply(added_sums(m, moved, constant.args[1], outside))
        q.have(
            constant + dot(n, fields, x) == dot(n, a, x) + total(m, outside),
            q.last,
            added_fields(n, m, a, _shifts, x),
            only=True,
        )
        sums = (constant, dot(n, fields, x)), (dot(n, a, x), total(m, outside)), (dot(n, a, x), couplings(x))
        exponents, laws = q.last, [exp_of_sum(*pair) for pair in sums]
        q.apply(multiplied_products(m, lambda e: exp(outside(e)), factors, lambda e: exp(edges(e))))
        q.by(q.last, own, exponents, *laws, exp_of_total(m, edges), exp_of_total(m, outside), only=True)


is_dbm = DBM(lambda l: if_else(l == 0, n, m), 1, normalised(2**n, pairwise))


@lemma(forall(n, m, first, second, a, w, implies(are_edges, is_converted & is_dbm)))
def ising_is_dbm(p: Proof) -> None:
    """So the two have the same distribution, and their partition functions differ by the factor e^k."""
    p.apply(all_edges(n, m, first, second, a, w))
    *parameters, shift = p.obtain(is_converted)
    sizes, _, law = is_dbm.args
    with p.proving(RBM(n, m, law)) as q:
        own = rbm_weight(n, m, *parameters)
        q.apply(positive_sum(2**n, own), rbm_weight_is_positive(n, m, *parameters))
        q.apply(proportional_weights(2**n, exp(shift), own, pairwise))
        q.take(*parameters)
    p.apply(one_layer_is_rbm(sizes, law))


MODELS = {
    "AND gate": ([-4, -4, -12], {(0, 1): -4, (0, 2): 8, (1, 2): 8}),
    "frustrated square": ([1, 0, -2, 3], {(0, 1): 3, (1, 2): 0, (2, 3): 1, (0, 3): -50, (0, 2): -1}),
}


def _is_built(name: str) -> bool:
    own, edges = MODELS[name]
    spins = [Spin(f"x{spin}", ("0", "1")) for spin in range(len(own))]
    model = Pairwise(spins, [[field] for field in own], {pair: [[edges[pair]]] for pair in edges}, 0, 1)
    network = layered(model, 20, len(own), Fraction(1), name).network
    pairs, (visible, hidden) = list(edges), network.biases
    point = {
        n.shape: len(own),
        m.shape: len(edges),
        a.shape: own.__getitem__,
        w.shape: lambda e: edges[pairs[e]],
    }
    point |= {first.shape: lambda e: pairs[e][0], second.shape: lambda e: pairs[e][1]}
    entries = [(constant, network.offset)]
    entries += [(fields(i), field) for i, field in enumerate(visible)]
    entries += [(biases(e), bias) for e, bias in enumerate(hidden)]
    entries += [
        (weights(i, e), weight) for i, row in enumerate(network.weights[0]) for e, weight in enumerate(row)
    ]
    return network.sizes == (len(own), len(edges)) and all(
        holds(abs(ours - built) <= network.slack, point) for ours, built in entries
    )


@statement(
    "One hidden unit for each edge makes any binary pairwise model a DBM", claim=ising_is_dbm, place=40
)
def proof() -> Steps:
    """Let n spins with the values 0 and 1 have any fields a, and let each of m edges e couple the spins i(e)
    and j(e) with any weight w(e). Give each edge a hidden unit, joined to its two ends alone. With the right
    parameters, the sum over the hidden units gives every state of the spins its own weight, times one
    constant. So the model is a DBM with one hidden layer."""
    yield from (cosh_is_solved, one_edge, all_edges, ising_is_dbm)
    yield illustration(
        cases("An Ising model that is read has these parameters, to within its slack", _is_built, name=MODELS)
    )


if __name__ == "__main__":
    proof.main()
