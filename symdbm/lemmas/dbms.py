"""A binary DBM is a chain of layers; its members are positive, and with one hidden layer it is an RBM."""

from typing import Any

from symdbm.lemmas.chains import (
    chain_marginal,
    chain_weight,
    factored_weight,
    positive_marginal,
    sum_above,
    sum_below,
)
from symdbm.lemmas.exponentials import exp_of_sum
from symdbm.lemmas.hadamard import equal_weights, same_distribution
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.lemmas.termwise import alike, is_positive, once, sum_in, termwise
from symdbm.logic import WHOLE, Term, exp, forall, function, if_else, implies, mapping, total, whole
from symdbm.logic.machines import (
    DBM,
    MATRIX,
    RBM,
    VECTOR,
    dbm_energy,
    dbm_marginal,
    dbm_weight,
    dot,
    is_distribution,
    normalised,
    rbm_weight,
)

n, L, k, l, y = function("n", WHOLE, WHOLE), whole("L", 1), whole("k"), whole("l"), whole("y")
W, b, q = function("W", WHOLE, MATRIX), function("b", WHOLE, VECTOR), function("q", VECTOR)
x = whole("x", below=2 ** n(0))


def has_units(sizes: Any) -> Term:
    """No layer has a negative size."""
    layer = whole("l")
    return forall(layer, sizes(layer) >= 0)


def from_layer(first: Any, layers: Term) -> Term:
    """Sizes, weights or biases, with this layer as layer 0."""
    layer = whole("l")
    return mapping(layer, layers(layer + first))


def as_chain(sizes: Any, weights: Any, biases: Any) -> tuple[Term, Term, Term]:
    """The N, E and f of `chains`."""
    return mapping(l, 2 ** sizes(l)), dbm_energy(sizes, weights, biases), dot(sizes(0), biases(0))


@lemma(
    forall(
        n,
        W,
        b,
        L,
        k,
        implies(
            has_units(n),
            alike(2 ** n(k), dbm_marginal(n, W, b, L, k), chain_marginal(*as_chain(n, W, b), L, k)),
        ),
    )
)
def dbm_is_chain(p: Proof) -> None:
    p.have(n(k) >= 0)
    p.apply(
        equal_weights(2 ** n(k), dbm_weight(n, W, b, L, k), chain_weight(*as_chain(n, W, b), L, k)),
        dbm_weight,
        chain_weight,
    )
    p.by(dbm_marginal, chain_marginal)


@lemma(
    forall(
        n,
        W,
        b,
        L,
        k,
        implies(
            has_units(n),
            k <= L,
            is_distribution(2 ** n(k), dbm_marginal(n, W, b, L, k))
            & is_positive(2 ** n(k), dbm_marginal(n, W, b, L, k)),
        ),
    )
)
def dbm_marginal_is_positive(p: Proof) -> None:
    p.have(n(k) >= 0)
    p.apply(dbm_is_chain(n, W, b, L, k))
    p.apply(positive_marginal(*as_chain(n, W, b), L, k))
    p.apply(
        same_distribution(2 ** n(k), chain_marginal(*as_chain(n, W, b), L, k), dbm_marginal(n, W, b, L, k))
    )


@lemma(
    forall(
        n,
        L,
        q,
        implies(has_units(n), DBM(n, L, q), is_distribution(2 ** n(0), q) & is_positive(2 ** n(0), q)),
    )
)
def dbm_is_positive(p: Proof) -> None:
    """A DBM's members are strictly positive distributions."""
    weights, biases = p.obtain(DBM(n, L, q))
    p.have(n(0) >= 0)
    p.apply(dbm_marginal_is_positive(n, weights, biases, L, 0))
    p.apply(same_distribution(2 ** n(0), dbm_marginal(n, weights, biases, L, 0), q))


_rbm = rbm_weight(n(0), n(1), W(0), b(0), b(1))


@lemma(
    forall(
        n,
        W,
        b,
        implies(has_units(n), alike(2 ** n(0), dbm_marginal(n, W, b, 1, 0), normalised(2 ** n(0), _rbm))),
    )
)
def one_layer_marginal(p: Proof) -> None:
    chain = N, E, f = as_chain(n, W, b)
    p.have((n(0) >= 0) & (n(1) >= 0))
    with p.proving(forall(x, dbm_weight(n, W, b, 1, 0, x) == _rbm(x))) as inner:
        above = sum_above(N, E, 1, 0, x)
        inner.apply(factored_weight(*chain, 1, 0, x))
        with termwise(inner, sum_in(_rbm(x)) == exp(f(x)) * total(2 ** n(1), sum_in(above).args[1])) as (
            r,
            h,
        ):
            r.by(exp_of_sum(f(x), E(0, x, h)), sum_above, dbm_energy, only=True)
        inner.by(once(above), sum_below, rbm_weight, dbm_weight, chain_weight)
    p.apply(equal_weights(2 ** n(0), dbm_weight(n, W, b, 1, 0), _rbm))
    p.by(dbm_marginal)


@lemma(forall(n, q, implies(has_units(n), DBM(n, 1, q) == RBM(n(0), n(1), q))))
def one_layer_is_rbm(p: Proof) -> None:
    """A DBM with one hidden layer is an RBM."""
    dbm, rbm = p.goal.args
    with p.proving(implies(dbm, rbm)) as inner:
        weights, biases = inner.obtain(dbm)
        inner.apply(one_layer_marginal(n, weights, biases))
        inner.take(weights(0), biases(0), biases(1))
    with p.proving(implies(rbm, dbm)) as inner:
        matrix, visible, hidden = inner.obtain(rbm)
        weights, biases = mapping(l, matrix), mapping(l, if_else(l == 0, visible, hidden))
        inner.apply(one_layer_marginal(n, weights, biases))
        inner.take(weights, biases)
