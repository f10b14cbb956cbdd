"""DBMs of width n whose units have q values.

Each value of a unit has a bias, and each pair of values of two joined units has a weight. Those of the
value 0 could be taken as 0, as in `Network`, with no change to the model.
"""

from typing import Any

from symdbm.lemmas.affine import terms
from symdbm.lemmas.chains import (
    chain_marginal,
    chain_weight,
    conditional,
    factored_weight,
    positive_marginal,
    split_chain,
    sum_above,
    sum_below,
    through_the_conditional,
)
from symdbm.lemmas.digits import digit
from symdbm.lemmas.exponentials import exp_of_sum
from symdbm.lemmas.finite_sums import equal_sums, single_term, swapped_sums, zero_sum
from symdbm.lemmas.hadamard import equal_factors, equal_inputs, equal_weights, hadamard
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.lemmas.termwise import alike, is_positive, once, sum_in, termwise
from symdbm.logic import (
    WHOLE,
    Term,
    define,
    exists,
    exp,
    forall,
    function,
    if_else,
    implies,
    mapping,
    real,
    term,
    total,
    whole,
)
from symdbm.logic.machines import MATRIX, VECTOR, normalised, passed
from symdbm.logic.terms import arrow

TABLES = arrow(WHOLE, WHOLE, MATRIX)
"""W(i, a, j, c) joins the value a of unit i to the value c of unit j above it."""

q, n, depth, l, y, z = whole("q", 2), whole("n", 1), whole("L", 1), whole("l"), whole("x"), whole("h")
B, W, c = function("b", MATRIX), function("W", TABLES), real("c")
weights, biases, s = function("W", WHOLE, TABLES), function("b", WHOLE, MATRIX), function("p", VECTOR)
N = q**n

additive = define("additive", (q, n, B, y), total(n, lambda i: B(i, digit(q, y, i))))
softmax_coupling = define(
    "softmax_coupling", (q, n, W, y, z), additive(q, n, lambda i, a: additive(q, n, W(i, a), z), y)
)
softmax_energy = define(
    "softmax_energy",
    (q, n, weights, biases, l, y, z),
    softmax_coupling(q, n, weights(l), y, z) + additive(q, n, biases(l + 1), z),
)


def softmax_chain(q: Any, n: Any, weights: Any, biases: Any) -> tuple[Term, Term, Term]:
    """The N, E and f of `chains`."""
    return mapping(l, q**n), softmax_energy(q, n, weights, biases), additive(q, n, biases(0))


SoftmaxDBM = define(
    "SoftmaxDBM",
    (q, n, depth, s),
    exists(weights, biases, alike(N, s, chain_marginal(*softmax_chain(q, n, weights, biases), depth, 0))),
)
no_biases = term(lambda i, a: 0, MATRIX)


@lemma(forall(q, n, y, additive(q, n, no_biases, y) == 0))
def without_biases(p: Proof) -> None:
    p.apply(zero_sum(n, lambda i: 0))
    p.by(additive)


@lemma(
    forall(
        q,
        n,
        W,
        y,
        z,
        softmax_coupling(q, n, W, y, z) == softmax_coupling(q, n, lambda j, c, i, a: W(i, a, j, c), z, y),
    )
)
def transposed_tables(p: Proof) -> None:
    entry = term(lambda i, j: W(i, digit(q, y, i), j, digit(q, z, j)), MATRIX)
    both = p.apply(swapped_sums(n, n, entry)).formula.args
    for side, double_sum in zip(p.goal.args, both):
        outer = softmax_coupling.function(*side.args)
        p.apply(equal_sums(n, terms(outer), double_sum.args[1]), additive)
        p.have(side == double_sum, p.last, once(side), once(outer), only=True)


_joint = mapping(y, total(N, lambda h: exp(softmax_coupling(q, n, W, y, h) + c)))


@lemma(forall(q, n, W, c, SoftmaxDBM(q, n, 1, normalised(N, _joint))))
def softmax_rbm(p: Proof) -> None:
    """With one hidden layer, the visible weights are a sum over its states."""
    offset = term(lambda i, a: if_else(i == 0, c, 0), MATRIX)
    parameters = mapping(l, W), mapping(l, if_else(l == 0, offset, no_biases))
    chain = counts, E, f = softmax_chain(q, n, *parameters)
    weight, x = chain_weight(*chain, 1, 0), whole("x", below=N)
    with p.proving(forall(x, _joint(x) == weight(x))) as inner:
        above = sum_above(counts, E, 1, 0, x)
        inner.apply(factored_weight(*chain, 1, 0, x))
        inner.apply(single_term(n, terms(additive(q, n, offset, x)), 0))
        inner.have(f(x) == c, once(additive(q, n, offset, x)))
        with termwise(inner, _joint(x) == exp(c) * sum_in(above)) as (r, h):
            r.by(exp_of_sum(E(0, x, h), c), without_biases(q, n, h), sum_above, softmax_energy, only=True)
        inner.by(once(above), sum_below)
    p.apply(equal_weights(N, _joint, weight))
    p.take(*parameters)
    p.by(chain_marginal)


def layer_exponent(q: Term, n: Term, W: Term, B: Term) -> Term:
    return mapping(y, z, softmax_coupling(q, n, W, y, z) + additive(q, n, B, y))


_lowest = chain_marginal(*softmax_chain(q, n, mapping(l, W), mapping(l, if_else(l == 0, B, no_biases))), 1, 1)


def _composed(r: Term, s: Term) -> Term:
    return passed(N, conditional(N, layer_exponent(q, n, W, B)), hadamard(N, r, s))


r = function("r", VECTOR)


@lemma(
    forall(
        q,
        n,
        depth,
        W,
        B,
        exists(
            r,
            is_positive(N, r)
            & forall(s, implies(SoftmaxDBM(q, n, depth, s), SoftmaxDBM(q, n, depth + 1, _composed(r, s)))),
        ),
    )
)
def softmax_composition(p: Proof) -> None:
    """Propositions 5 and 6 hold for softmax units: a new lowest layer passes on r ∗ s, for a positive r."""
    counts, E2, f2 = _lowest(0).args[:3]
    p.apply(positive_marginal(counts, E2, f2, 1, 1))
    p.take(_lowest)
    with p.proving(p.goal.args[1]) as inner:
        upper_weights, upper_biases = inner.obtain(SoftmaxDBM(q, n, depth, s))
        parameters = (
            mapping(l, if_else(l == 0, W, upper_weights(l - 1))),
            mapping(l, if_else(l == 0, B, upper_biases(l - 1))),
        )
        chain, (_, E1, f1) = (
            softmax_chain(q, n, *parameters),
            softmax_chain(q, n, upper_weights, upper_biases),
        )
        inner.apply(
            split_chain(*chain, E2, f2, counts, E1, f1, depth + 1, 1), softmax_energy, without_biases(q, n)
        )
        inner.apply(
            through_the_conditional(*chain, depth + 1, layer_exponent(q, n, W, B), f1), softmax_energy
        )
        inner.apply(equal_factors(N, _lowest, chain_marginal(counts, E1, f1, depth, 0), _lowest, s))
        inner.take(*parameters)
        inner.introduce()
        first = chain_marginal(*chain, depth + 1, 1)
        inner.apply(
            equal_inputs(
                N, conditional(N, layer_exponent(q, n, W, B)), first, hadamard(N, _lowest, s), inner.fixed[-1]
            )
        )
