"""An RBM with its hidden units summed out."""

from typing import Any

from symdbm.lemmas.affine import (
    constant_is_affine,
    equal_dots,
    is_affine,
    linear_dot,
    terms,
    transposed_coupling,
)
from symdbm.lemmas.bits import summed_out
from symdbm.lemmas.closure import (
    any_support,
    larger_model,
    member_in_closure,
    positive_weights,
    proportional_weights,
    whole_support,
)
from symdbm.lemmas.convergence import divided
from symdbm.lemmas.exponentials import exp_of_sum
from symdbm.lemmas.finite_sums import equal_products, equal_sums, positive_sum, scaled_sum
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import Term, exp, forall, function, if_else, implies, mapping, product, term, total, whole
from symdbm.logic.machines import (
    MATRIX,
    RBM,
    SET,
    VECTOR,
    dot,
    is_distribution,
    is_universal,
    normalised,
    rbm_weight,
    reaches,
)

n, m, k, y = map(whole, "nmky")
x, h = whole("x", below=2**n), whole("h", below=2**m)
W, (b, c, f, q, r) = function("W", MATRIX), (function(name, VECTOR) for name in "bcfqr")


def factors(W: Term, c: Term, x: Term) -> Term:
    return mapping(k, exp(dot(n, lambda i: W(i, k), x) + c(k)) + 1)


@lemma(
    forall(n, m, W, b, c, y, rbm_weight(n, m, W, b, c, y) == exp(dot(n, b, y)) * product(m, factors(W, c, y)))
)
def factored_rbm(p: Proof) -> None:
    """Each hidden unit gives the factor 1 + e^activation."""
    inputs, joint = mapping(k, dot(n, lambda i: W(i, k), y)), terms(rbm_weight(n, m, W, b, c, y))
    activations = mapping(k, inputs(k) + c(k))
    with p.proving(forall(h, joint(h) == exp(dot(n, b, y)) * exp(dot(m, activations, h)))) as inner:
        inner.apply(linear_dot(m, 1, inputs, c, activations, h))
        inner.by(transposed_coupling(n, m, W, y, h), exp_of_sum(dot(n, b, y), dot(m, activations, h)))
    p.apply(scaled_sum(2**m, exp(dot(n, b, y)), lambda h: exp(dot(m, activations, h)), joint))
    p.by(summed_out(m, activations), rbm_weight)


@lemma(forall(n, m, W, b, c, y, rbm_weight(n, m, W, b, c, y) > 0))
def rbm_weight_is_positive(p: Proof) -> None:
    p.apply(positive_sum(2**m, terms(rbm_weight(n, m, W, b, c, y))))
    p.by(rbm_weight)


@lemma(forall(n, m, q, implies(RBM(n, m, q), forall(x, q(x) > 0) & (total(2**n, q) == 1))))
def rbm_is_positive(p: Proof) -> None:
    weights = rbm_weight(n, m, *p.obtain(RBM(n, m, q)))
    p.apply(positive_weights(2**n, weights), rbm_weight_is_positive)
    p.apply(equal_sums(2**n, q, normalised(2**n, weights)))
    p.by(is_distribution)


@lemma(forall(n, m, q, r, implies(RBM(n, m, q), forall(x, r(x) == q(x)), RBM(n, m, r))))
def same_member(p: Proof) -> None:
    p.take(*p.obtain(RBM(n, m, q)))


def _in_proportion(p: Proof, units: Any, parameters: tuple[Any, ...], factor: Term, weights: Term) -> None:
    """End the proof that these weights, normalised, are the RBM's. They are `factor` times its own."""
    own = rbm_weight(n, units, *parameters)
    p.apply(positive_sum(2**n, own), rbm_weight_is_positive(n, units, *parameters))
    p.apply(proportional_weights(2**n, factor, own, weights))
    p.take(*parameters)


@lemma(forall(n, f, implies(is_affine(n, f), RBM(n, 0, normalised(2**n, lambda x: exp(f(x)))))))
def biases_alone(p: Proof) -> None:
    slopes, constant = p.obtain(is_affine(n, f))
    parameters = lambda i, j: 0, slopes, lambda j: 0
    with p.proving(forall(x, exp(f(x)) == exp(constant) * rbm_weight(n, 0, *parameters, x))) as inner:
        inner.by(factored_rbm(n, 0, *parameters, x), product, exp_of_sum(dot(n, slopes, x), constant))
    _in_proportion(p, 0, parameters, exp(constant), mapping(x, exp(f(x))))


@lemma(
    forall(
        n,
        m,
        q,
        f,
        implies(
            RBM(n, m, q), is_affine(n, f), RBM(n, m + 1, normalised(2**n, lambda x: q(x) * (1 + exp(f(x)))))
        ),
    )
)
def added_unit(p: Proof) -> None:
    """A further hidden unit multiplies each probability by 1 + e^(w·v + c), up to the normaliser."""
    (W, b, c), (slopes, constant) = p.obtain(RBM(n, m, q)), p.obtain(is_affine(n, f))
    wider = term(lambda i, j: if_else(j == m, slopes(i), W(i, j)), MATRIX)
    longer = term(lambda j: if_else(j == m, constant, c(j)), VECTOR)
    old, new = rbm_weight(n, m, W, b, c), rbm_weight(n, m + 1, wider, b, longer)
    Z, raised = total(2**n, old), mapping(x, q(x) * (1 + exp(f(x))))
    p.apply(positive_sum(2**n, old), rbm_weight_is_positive(n, m, W, b, c))
    with p.proving(forall(x, raised(x) == 1 / Z * new(x))) as inner:
        j = whole("j", below=m)
        with inner.proving(forall(j, factors(wider, longer, x)(j) == factors(W, c, x)(j))) as each:
            each.apply(equal_dots(n, lambda i: wider(i, j), lambda i: W(i, j), x))
        inner.apply(equal_products(m, factors(wider, longer, x), factors(W, c, x)))
        inner.apply(equal_dots(n, lambda i: wider(i, m), slopes, x))
        last = inner.have(
            product(m + 1, factors(wider, longer, x)) == product(m, factors(W, c, x)) * (1 + exp(f(x))),
            product,
        )
        both = factored_rbm(n, m, W, b, c, x), factored_rbm(n, m + 1, wider, b, longer, x)
        grown = inner.have(new(x) == old(x) * (1 + exp(f(x))), last, *both, only=True)
        inner.by(
            grown,
            inner.have(q(x) == old(x) / Z, normalised),
            inner.have(Z > 0),
            divided(old(x), Z),
            only=True,
        )
    _in_proportion(p, m + 1, (wider, b, longer), 1 / Z, raised)


@lemma(forall(n, m, k, q, implies(RBM(n, m, q), k >= m, RBM(n, k, q))))
def spare_units(p: Proof) -> None:
    """A unit with no weights changes nothing."""
    earlier = p.induct(k)
    with p.proving(implies(k > m, p.goal)) as inner:
        inner.apply(earlier())
        inner.apply(constant_is_affine(n, 0, lambda x: 0))
        grown = inner.apply(added_unit(n, k - 1, q, lambda x: 0))
        inner.apply(rbm_is_positive(n, m, q))
        inner.apply(proportional_weights(2**n, 1 + exp(0), q, lambda x: q(x) * (1 + exp(0))))
        inner.apply(same_member(n, k, grown.formula.args[2], q), normalised)


S = function("S", SET)


@lemma(forall(n, m, k, S, implies(reaches(RBM(n, m), 2**n, S), k >= m, reaches(RBM(n, k), 2**n, S))))
def larger_rbm(p: Proof) -> None:
    p.apply(
        larger_model(RBM(n, m), RBM(n, k), 2**n, S), spare_units(n, m, k), member_in_closure(RBM(n, k), 2**n)
    )


@lemma(forall(n, m, k, implies(is_universal(RBM(n, m), 2**n), k >= m, is_universal(RBM(n, k), 2**n))))
def larger_universal_rbm(p: Proof) -> None:
    everything = term(lambda x: True, SET)
    p.by(
        any_support(RBM(n, m), 2**n, everything),
        larger_rbm(n, m, k, everything),
        whole_support(RBM(n, k), 2**n, everything),
    )
