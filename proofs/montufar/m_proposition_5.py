"""Proposition 5 of Montúfar (2015), as its supplement proves it."""

from typing import Any

from sympy import symarray

from symdbm.lemmas.affine import linear_dot
from symdbm.lemmas.chains import chain_marginal, split_chain
from symdbm.lemmas.dbms import as_chain, dbm_is_chain, from_layer, has_units
from symdbm.lemmas.hadamard import equal_factors, hadamard
from symdbm.lemmas.termwise import alike
from symdbm.logic import WHOLE, Term, all_of, exists, forall, function, if_else, implies, mapping, whole
from symdbm.logic.machines import MATRIX, VECTOR, dbm_energy, dbm_marginal
from symdbm.proofs._generic import generic, odds, summed, t
from symdbm.steps import Family, Proof, Step, Steps, cases, identity, illustration, lemma, statement

n, k, j, i = function("n", WHOLE, WHOLE), whole("k", 1), whole("l"), whole("i")
L, c = whole("L", k + 1), function("c", VECTOR)
W, W1, W2 = (function(name, WHOLE, MATRIX) for name in ("W", "W1", "W2"))
b, b1, b2 = (function(name, WHOLE, VECTOR) for name in ("b", "b1", "b2"))


def splits(W2: Term = W2, b2: Term = b2, W1: Term = W1, b1: Term = b1) -> Term:
    """p(x_k) = (p⁽²⁾ ∗ p⁽¹⁾)(x_k), for these parameters of the lower part and of the upper part."""
    lower, upper = dbm_marginal(n, W2, b2, k, k), dbm_marginal(from_layer(k, n), W1, b1, L - k, 0)
    return alike(2 ** n(k), dbm_marginal(n, W, b, L, k), hadamard(2 ** n(k), lower, upper))


shared = all_of(
    forall(j, implies(j < k, (W(j) == W2(j)) & (b(j) == b2(j)))),
    forall(j, (W(j + k) == W1(j)) & (b(j + k + 1) == b1(j + 1))),
    forall(i, b(k, i) == b2(k, i) + b1(0, i)),
)


@lemma(forall(n, k, L, W, b, W2, b2, W1, b1, implies(has_units(n), shared, splits())))
def shared_layer(p: Proof) -> None:
    """Let the parts have the DBM's parameters, with biases at layer k that add up to its own. The sum over
    all other layers is then a lower sum times an upper sum, and the normalisers cancel."""
    below, above, x, h = (n, W2, b2), (from_layer(k, n), W1, b1), whole("x"), whole("h")
    (N, E, f), (_, E2, f2), (N1, E1, f1) = as_chain(n, W, b), as_chain(*below), as_chain(*above)
    with p.proving(
        forall(j, x, h, implies(j < k, E(j, x, h) == E2(j, x, h) + if_else(j + 1 == k, f1(h), 0)))
    ) as q:
        q.apply(linear_dot(n(k), 1, b2(k), b1(0), b(k), h))
        q.by(dbm_energy)
    p.have(forall(j, x, h, E1(j, x, h) == E(j + k, x, h)), dbm_energy)
    p.apply(split_chain(N, E, f, E2, f2, N1, E1, f1, L, k))
    parts = (*below, k, k), (*above, L - k, 0)
    for part in (n, W, b, L, k), *parts:
        p.apply(dbm_is_chain(*part))
    chains = chain_marginal(N, E2, f2, k, k), chain_marginal(N1, E1, f1, L - k, 0)
    p.apply(equal_factors(2 ** n(k), *(dbm_marginal(*part) for part in parts), *chains))


with_c = mapping(j, if_else(j == k, c, b(j)))
less_c = mapping(j, if_else(j == 0, mapping(i, b(k, i) - c(i)), b(j + k)))
cut = W, with_c, from_layer(k, W), less_c


@lemma(forall(n, k, L, W, b, c, implies(has_units(n), splits(*cut))))
def every_split(p: Proof) -> None:
    """So for any c, the lower part may have the bias c at layer k, and the upper part the rest."""
    p.apply(shared_layer(n, k, L, W, b, *cut))


def joined(k: Any, W2: Term, b2: Term, W1: Term, b1: Term) -> tuple[Term, Term]:
    """The parameters of the DBM that two parts make."""
    biases = if_else(j == k, mapping(i, b2(k, i) + b1(0, i)), b1(j - k))
    return mapping(j, if_else(j < k, W2(j), W1(j - k))), mapping(j, if_else(j < k, b2(j), biases))


@lemma(forall(n, k, L, W2, b2, W1, b1, implies(has_units(n), exists(W, b, splits()))))
def every_product(p: Proof) -> None:
    """Conversely, any two parts make a DBM."""
    parameters = joined(k, W2, b2, W1, b1)
    p.apply(shared_layer(n, k, L, *parameters, W2, b2, W1, b1))
    p.take(*parameters)


@lemma(
    forall(
        n,
        k,
        L,
        implies(has_units(n), forall(W, b, c, splits(*cut)) & forall(W2, b2, W1, b1, exists(W, b, splits()))),
    )
)
def layer_marginals(p: Proof) -> None:
    """The marginals of layer k are just these products."""
    with p.proving(forall(W, b, c, splits(*cut))) as q:
        q.apply(every_split(n, k, L, W, b, c))
    with p.proving(forall(W2, b2, W1, b1, exists(W, b, splits()))) as q:
        q.apply(every_product(n, k, L, W2, b2, W1, b1))


def in_full(shape: tuple[int, ...], k: int) -> Step:
    dbm, c = generic(shape), symarray("c", shape[k], real=True)
    lower = Family.of("dbm", dbm.W[:k], [*dbm.b[:k], c], t).marginal(k)
    upper = Family.of("dbm", dbm.W[k:], [dbm.b[k] - c, *dbm.b[k + 1 :]], t).marginal()
    return identity("", odds(summed(dbm, k)), odds({x: lower[x] * upper[x] for x in lower}))


@statement(
    "A layer's marginal is a Hadamard product",
    claim=layer_marginals,
    source="Montúfar 2015, Proposition 5",
    place=13,
)
def proof(large: bool = False) -> Steps:
    """Cut a DBM at a layer 0 < k < L, and split that layer's bias in any way between the two parts. The
    layer's marginal is the Hadamard product of the lower part's top marginal and the upper part's bottom one.
    Conversely, every such product is the marginal of layer k in some DBM."""
    yield shared_layer
    yield every_split
    yield every_product
    yield layer_marginals
    shapes = [(1, 1, 1), (2, 1, 2), (1, 2, 1), (1, 1, 1, 1)] + ([(2, 2, 2), (1, 2, 2, 1)] if large else [])
    yield illustration(
        cases(
            "The same from equation (1), in full",
            in_full,
            shape=shapes,
            k=lambda shape: range(1, len(shape) - 1),
        )
    )


if __name__ == "__main__":
    proof.main()
