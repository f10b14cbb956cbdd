"""Proposition 6 of Montúfar (2015)."""

import sympy

from symdbm.lemmas.chains import chain_marginal, conditional, through_the_conditional
from symdbm.lemmas.dbms import as_chain, dbm_is_chain, from_layer, has_units
from symdbm.lemmas.hadamard import equal_conditionals, equal_factors, equal_inputs, hadamard
from symdbm.lemmas.termwise import alike
from symdbm.logic import WHOLE, Term, exists, forall, function, if_else, implies, mapping, term, whole
from symdbm.logic.machines import (
    DBM,
    MATRIX,
    VECTOR,
    coupling,
    dbm_energy,
    dbm_marginal,
    dot,
    feedforward,
    passed,
)
from symdbm.proofs._generic import generic, odds, summed, t
from symdbm.proofs.montufar.m_proposition_5 import joined, shared_layer
from symdbm.steps import (
    Family,
    Proof,
    Step,
    Steps,
    cases,
    earlier,
    identity,
    illustration,
    lemma,
    statement,
    states,
)

n, L, l = function("n", WHOLE, WHOLE), whole("L", 1), whole("l")
W, W1, W2 = (function(name, WHOLE, MATRIX) for name in ("W", "W1", "W2"))
b, b1, b2 = (function(name, WHOLE, VECTOR) for name in ("b", "b1", "b2"))
target, s = function("p", VECTOR), function("s", VECTOR)
upper = from_layer(1, n)


def passed_down(W: Term, b: Term, s: Term) -> Term:
    """s, passed through the conditional of the lowest layer."""
    return passed(2 ** n(1), feedforward(n(0), n(1), W(0), b(0)), s)


def composed(W: Term, b: Term, s: Term) -> Term:
    """Σ q(x₀ | x₁)·(r ∗ s)(x₁), with the q and r of the RBM given by W(0), b(0) and b(1)."""
    return passed_down(W, b, hadamard(2 ** n(1), dbm_marginal(n, W, b, 1, 1), s))


@lemma(
    forall(
        n,
        L,
        W,
        b,
        implies(
            has_units(n),
            alike(2 ** n(0), dbm_marginal(n, W, b, L, 0), passed_down(W, b, dbm_marginal(n, W, b, L, 1))),
        ),
    )
)
def total_probability(p: Proof) -> None:
    """p(x₀) = Σ p(x₀ | x₁)·p(x₁), and p(x₀ | x₁) is the conditional of a feedforward layer."""
    at, chain, x, h = p.fixed[-1], as_chain(n, W, b), whole("x"), whole("h")
    exponent = mapping(x, h, coupling(n(0), n(1), W(0), x, h) + dot(n(0), b(0), x))
    p.have(n(1) >= 0)
    p.apply(through_the_conditional(*chain, L, exponent, dot(n(1), b(1))), dbm_energy)
    for k in 0, 1:
        p.apply(dbm_is_chain(n, W, b, L, k))
    q, given, first = (
        feedforward(n(0), n(1), W(0), b(0)),
        conditional(2 ** n(0), exponent),
        dbm_marginal(n, W, b, L, 1),
    )
    p.apply(equal_conditionals(2 ** n(1), q, given, first, at), feedforward, conditional)
    p.apply(equal_inputs(2 ** n(1), given, first, chain_marginal(*chain, L, 1), at))


def _composes(
    p: Proof, whole_dbm: tuple[Term, Term], lowest: tuple[Term, Term], above: tuple[Term, Term], s: Term
) -> None:
    """Show the goal "p is s composed with the lowest RBM", where s is the bottom marginal of the rest."""
    r, marginal = dbm_marginal(n, *lowest, 1, 1), dbm_marginal(upper, *above, L, 0)
    p.have(n(1) >= 0)
    p.apply(total_probability(n, L + 1, *whole_dbm))
    p.apply(shared_layer(n, 1, L + 1, *whole_dbm, *lowest, *above))
    p.apply(equal_factors(2 ** n(1), r, marginal, r, s))
    q = feedforward(n(0), n(1), lowest[0](0), lowest[1](0))
    p.apply(
        equal_inputs(
            2 ** n(1), q, dbm_marginal(n, *whole_dbm, L + 1, 1), hadamard(2 ** n(1), r, s), p.fixed[-1]
        )
    )


is_composed = exists(W, b, s, DBM(upper, L, s) & alike(2 ** n(0), target, composed(W, b, s)))


@lemma(forall(n, L, target, implies(has_units(n), DBM(n, L + 1, target), is_composed)))
def decomposed(p: Proof) -> None:
    """By Proposition 5, p(x₁) = (r ∗ s)(x₁)."""
    weights, biases = whole_dbm = p.obtain(DBM(n, L + 1, target))
    above = from_layer(1, weights), mapping(l, if_else(l == 0, term(lambda i: 0, VECTOR), biases(l + 1)))
    marginal = dbm_marginal(upper, *above, L, 0)
    with p.proving(DBM(upper, L, marginal)) as q:
        q.take(*above)
    with p.proving(alike(2 ** n(0), target, composed(weights, biases, marginal))) as q:
        _composes(q, whole_dbm, whole_dbm, above, marginal)
    p.take(*whole_dbm, marginal)


@lemma(
    forall(
        n,
        L,
        W,
        b,
        s,
        target,
        implies(
            has_units(n), DBM(upper, L, s), alike(2 ** n(0), target, composed(W, b, s)), DBM(n, L + 1, target)
        ),
    )
)
def composition(p: Proof) -> None:
    """Conversely, any RBM below any DBM makes a DBM."""
    above = p.obtain(DBM(upper, L, s))
    whole_dbm = joined(1, W, b, *above)
    p.take(*whole_dbm)
    _composes(p.introduce(), whole_dbm, (W, b), above, s)


@lemma(forall(n, L, target, implies(has_units(n), DBM(n, L + 1, target) == is_composed)))
def visible_marginals(p: Proof) -> None:
    """So the visible marginals are just the distributions of this form."""
    with p.proving(implies(is_composed, DBM(n, L + 1, target))) as q:
        q.apply(composition(n, L, *q.obtain(is_composed), target))
    p.by(decomposed(n, L, target))


def in_full(shape: tuple[int, ...]) -> Step:
    dbm = generic(shape)
    above = Family.of("dbm", dbm.W[1:], dbm.b[1:], t).marginal()
    visible = dict.fromkeys(states(shape[0]), 0)
    for h, share in odds(above).items():
        field = dbm.W[0] @ list(map(int, h)) + dbm.b[0]
        weight = {v: sympy.exp(field @ list(map(int, v))) for v in visible}
        top = sum(weight.values())
        visible = {v: visible[v] + weight[v] / top * (top * share) for v in visible}
    return identity("", odds(summed(dbm, 0)), odds(visible))


@statement(
    "The visible marginal is a feedforward pass of r ∗ s",
    claim=visible_marginals,
    source="Montúfar 2015, Proposition 6",
    place=14,
)
def proof(large: bool = False) -> Steps:
    """The visible marginals of a DBM are the distributions r ∗ s, passed through q, where q is the
    conditional and r the top marginal of an RBM on the lowest two layers, and s is a bottom marginal of
    the DBM on the hidden layers."""
    yield total_probability
    yield earlier("m-proposition-5", "the first hidden layer's marginal is r ∗ s")
    yield decomposed
    yield composition
    yield visible_marginals
    shapes = [(1, 1, 1), (2, 1, 1), (1, 2, 1), (1, 1, 1, 1)] + ([(2, 2, 1), (2, 1, 2)] if large else [])
    yield illustration(cases("The same from equation (1), in full", in_full, shape=shapes))


if __name__ == "__main__":
    proof.main()
