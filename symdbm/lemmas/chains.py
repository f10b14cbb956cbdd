"""A chain of layers, each with any finite set of states: what binary and softmax DBMs have in common.

Layer l has N(l) states. The exponent is f(x₀) + E(0, x₀, x₁) + … + E(L − 1, x_L−1, x_L).
"""

from typing import Any

from symdbm.lemmas.closure import positive_weights
from symdbm.lemmas.exponentials import exp_of_sum, exp_of_zero
from symdbm.lemmas.finite_sums import equal_sums, positive_sum, scaled_sum, single_term
from symdbm.lemmas.hadamard import (
    equal_factors,
    hadamard,
    product_of_weights,
    regrouped_sums,
    same_distribution,
)
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.lemmas.termwise import alike, is_positive, once, sum_in, termwise
from symdbm.logic import (
    REAL,
    WHOLE,
    Term,
    define,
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
from symdbm.logic.machines import MATRIX, VECTOR, is_distribution, nested, normalised, passed

N, N1 = function("N", WHOLE, WHOLE), function("N′", WHOLE, WHOLE)
E, E1, E2 = (function(name, WHOLE, MATRIX) for name in ("E", "E′", "E″"))
f, f1, f2, g = (function(name, VECTOR) for name in ("f", "f′", "f″", "g"))
L, k, l, j, d, x, y, h = map(whole, "Lkljdxyh")
e, J = real("e"), function("J", MATRIX)

chain_weight = define(
    "chain_weight", (N, E, f, L, k, y), total(N(0), lambda x: nested(N, E, L, k, y, 0, x, f(x)))
)
chain_marginal = define(
    "chain_marginal", (N, E, f, L, k, y), normalised(N(k), chain_weight(N, E, f, L, k), y)
)
"""The probability that layer k is in the state y."""
sum_above = define(
    "sum_above",
    (N, E, L, l, x),
    lambda above: if_else(l >= L, 1, total(N(l + 1), lambda h: exp(E(l, x, h)) * above(N, E, L, l + 1, h))),
    REAL,
    decreasing=L - l,
)
"""Over the states of the layers above l, of the part of the weight that they bear on."""
sum_below = define(
    "sum_below",
    (N, E, f, l, y),
    lambda below: if_else(
        l <= 0, exp(f(y)), total(N(l - 1), lambda x: below(N, E, f, l - 1, x) * exp(E(l - 1, x, y)))
    ),
    REAL,
    decreasing=l,
)
"""Over the states of the layers below l, of the rest of the weight."""

has_states = forall(j, N(j) >= 1)


def _nested(l: Any, x: Any, e: Any = 0) -> Term:
    return nested(N, E, L, k, y, l, x, e)


@lemma(
    forall(
        N, E, L, k, y, d, l, x, e, implies(has_states, l + d == L, _nested(l, x, e) == exp(e) * _nested(l, x))
    )
)
def exponent_so_far(p: Proof) -> None:
    earlier, sums = p.induct(d), sum_in(_nested(l, x, e)) == exp(e) * sum_in(_nested(l, x))
    with p.proving(implies(d >= 1, sums)) as q, termwise(q, sums) as (r, i):
        step = E(l, x, i)
        both = [r.apply(earlier(l=l + 1, x=i, e=start + step)) for start in (e, 0)]
        r.by(*both, exp_of_sum(e, step), only=True)
    p.by(p.last, once(_nested(l, x, e)), once(_nested(l, x)), exp_of_zero, only=True)


@lemma(
    forall(
        N,
        E,
        L,
        k,
        y,
        l,
        x,
        implies(
            has_states,
            l < L,
            (l != k) | (x == y),
            _nested(l, x) == total(N(l + 1), lambda h: exp(E(l, x, h)) * _nested(l + 1, h)),
        ),
    )
)
def next_layer(p: Proof) -> None:
    with termwise(p, sum_in(_nested(l, x)) == p.goal.args[1]) as (q, i):
        q.apply(exponent_so_far(N, E, L, k, y, L - l - 1, l + 1, i, 0 + E(l, x, i)))
    p.by(once(_nested(l, x)))


@lemma(
    forall(
        N,
        E,
        L,
        k,
        y,
        d,
        l,
        x,
        implies(
            has_states, l + d == L, l >= k, (l != k) | (x == y), _nested(l, x) == sum_above(N, E, L, l, x)
        ),
    )
)
def past_the_layer(p: Proof) -> None:
    earlier, above = p.induct(d), sum_above(N, E, L, l, x)
    with p.proving(implies(d >= 1, p.goal)) as q:
        step = q.apply(next_layer(N, E, L, k, y, l, x)).formula.args[1]
        with termwise(q, step == sum_in(above)) as (r, i):
            r.apply(earlier(l=l + 1, x=i))
        q.by(once(above))
    p.by(once(above), once(_nested(l, x)), exp_of_zero)


def _cut(l: Any) -> Term:
    return total(N(l), lambda x: sum_below(N, E, f, l, x) * _nested(l, x))


@lemma(
    forall(
        N, E, f, L, k, y, l, implies(has_states, l <= k, k <= L, chain_weight(N, E, f, L, k, y) == _cut(l))
    )
)
def up_to_the_layer(p: Proof) -> None:
    earlier = p.induct(l)
    with p.proving(implies(l == 0, p.goal)) as q:
        with termwise(q, sum_in(chain_weight(N, E, f, L, k, y)) == _cut(0)) as (r, i):
            r.apply(exponent_so_far(N, E, L, k, y, L, 0, i, f(i)))
            r.by(sum_below)
        q.by(chain_weight)
    with p.proving(implies(l >= 1, p.goal)) as q:
        q.apply(earlier())
        step = mapping(x, h, exp(E(l - 1, x, h)))
        left, right = q.apply(
            regrouped_sums(N(l - 1), N(l), sum_below(N, E, f, l - 1), step, lambda h: _nested(l, h))
        ).formula.args
        with termwise(q, _cut(l - 1) == left) as (r, i):
            r.apply(next_layer(N, E, L, k, y, l - 1, i))
        with termwise(q, right == _cut(l)) as (r, i):
            r.by(once(sum_below(N, E, f, l, i)), only=True)


state = whole("y", below=N(k))


@lemma(
    forall(
        N,
        E,
        f,
        L,
        k,
        state,
        implies(
            has_states,
            k <= L,
            chain_weight(N, E, f, L, k, state) == sum_below(N, E, f, k, state) * sum_above(N, E, L, k, state),
        ),
    )
)
def factored_weight(p: Proof) -> None:
    """Given one layer, those below it and those above it are summed apart."""
    cut = p.apply(up_to_the_layer(N, E, f, L, k, state, k)).formula.args[1]
    p.apply(single_term(N(k), cut.args[1], state), nested)
    p.apply(past_the_layer(N, E, L, k, state, L - k, k, state))


@lemma(forall(N, E, L, d, l, x, implies(has_states, l + d == L, sum_above(N, E, L, l, x) > 0)))
def positive_above(p: Proof) -> None:
    earlier, above = p.induct(d), sum_above(N, E, L, l, x)
    with p.proving(implies(d >= 1, sum_in(above) > 0)) as q:
        with q.proving(forall(h, sum_in(above).args[1](h) > 0)) as r:
            r.by(r.apply(earlier(l=l + 1, x=h)), only=True)
        q.apply(positive_sum(*sum_in(above).args))
    p.by(once(above))


@lemma(forall(N, E, f, l, y, implies(has_states, sum_below(N, E, f, l, y) > 0)))
def positive_below(p: Proof) -> None:
    earlier, below = p.induct(l), sum_below(N, E, f, l, y)
    with p.proving(implies(l >= 1, sum_in(below) > 0)) as q:
        with q.proving(forall(x, sum_in(below).args[1](x) > 0)) as r:
            r.by(r.apply(earlier(y=x)), only=True)
        q.apply(positive_sum(*sum_in(below).args))
    p.by(once(below))


@lemma(forall(N, E, f, L, k, state, implies(has_states, k <= L, chain_weight(N, E, f, L, k, state) > 0)))
def positive_chain(p: Proof) -> None:
    factors = positive_below(N, E, f, k, state), positive_above(N, E, L, L - k, k, state)
    p.by(*map(p.apply, [factored_weight(N, E, f, L, k, state), *factors]), only=True)


shifted = forall(j, N1(j) == N(j + k)) & forall(j, x, h, E1(j, x, h) == E(j + k, x, h))


@lemma(
    forall(
        N,
        E,
        N1,
        E1,
        L,
        k,
        d,
        l,
        x,
        implies(
            has_states,
            shifted,
            l + k + d == L,
            sum_above(N1, E1, L - k, l, x) == sum_above(N, E, L, l + k, x),
        ),
    )
)
def renumbered_layers(p: Proof) -> None:
    earlier, (part, full) = p.induct(d), p.goal.args
    with p.proving(implies(d >= 1, sum_in(part) == sum_in(full))) as q:
        q.have(N1(l + 1) == N(l + k + 1))
        with termwise(q, sum_in(part) == total(N1(l + 1), sum_in(full).args[1])) as (r, i):
            r.apply(earlier(l=l + 1, x=i))
            r.have(E1(l, x, i) == E(l + k, x, i))
    p.by(once(part), once(full))


lowered = forall(x, f2(x) == f(x)) & forall(
    j, x, h, implies(j < k, E(j, x, h) == E2(j, x, h) + if_else(j + 1 == k, f1(h), 0))
)
"""Up to layer k, the exponent is that of E″ and f″, plus f′(x_k)."""


@lemma(
    forall(
        N,
        E,
        f,
        E2,
        f2,
        f1,
        k,
        l,
        y,
        implies(
            has_states,
            lowered,
            k >= 1,
            l <= k,
            sum_below(N, E, f, l, y) == if_else(l == k, exp(f1(y)), 1) * sum_below(N, E2, f2, l, y),
        ),
    )
)
def moved_bias(p: Proof) -> None:
    earlier, full = p.induct(l), p.goal.args[0]
    factor, part = p.goal.args[1].args
    with (
        p.proving(implies(l >= 1, sum_in(full) == factor * sum_in(part))) as q,
        termwise(q, q.goal) as (r, i),
    ):
        same = r.apply(earlier(y=i))
        step = r.have(E(l - 1, i, y) == E2(l - 1, i, y) + if_else(l == k, f1(y), 0))
        r.by(same, step, exp_of_sum(E2(l - 1, i, y), f1(y)), only=True)
    p.by(once(full), once(part))


@lemma(
    forall(
        N,
        E,
        f,
        L,
        k,
        implies(
            has_states,
            k <= L,
            is_distribution(N(k), chain_marginal(N, E, f, L, k))
            & is_positive(N(k), chain_marginal(N, E, f, L, k)),
        ),
    )
)
def positive_marginal(p: Proof) -> None:
    weight = chain_weight(N, E, f, L, k)
    p.have(is_positive(N(k), weight), positive_chain(N, E, f, L, k))
    p.apply(positive_weights(N(k), weight))
    p.apply(same_distribution(N(k), normalised(N(k), weight), chain_marginal(N, E, f, L, k)), chain_marginal)
    p.by(chain_marginal)


@lemma(
    forall(
        N,
        E,
        f,
        E2,
        f2,
        N1,
        E1,
        f1,
        L,
        k,
        implies(
            has_states,
            lowered,
            shifted,
            k >= 1,
            k <= L,
            alike(
                N(k),
                chain_marginal(N, E, f, L, k),
                hadamard(N(k), chain_marginal(N, E2, f2, k, k), chain_marginal(N1, E1, f1, L - k, 0)),
            ),
        ),
    )
)
def split_chain(p: Proof) -> None:
    """Proposition 5 of Montúfar (2015), for any sets of states."""
    chains = (N, E, f, L, k), (N, E2, f2, k, k), (N1, E1, f1, L - k, 0)
    full, lower, upper = (chain_weight(*chain) for chain in chains)
    p.have(forall(j, N1(j) >= 1) & (N1(0) == N(k)) & (N(k) >= 1))
    with p.proving(
        forall(state, (full(state) == lower(state) * upper(state)) & (lower(state) > 0) & (upper(state) > 0))
    ) as q:
        facts = [rule(*chain, state) for chain in chains for rule in (factored_weight, positive_chain)]
        facts += (
            moved_bias(N, E, f, E2, f2, f1, k, k, state),
            renumbered_layers(N, E, N1, E1, L, k, L - k, 0, state),
        )
        ends = once(sum_above(N, E2, k, k, state)), once(sum_below(N1, E1, f1, 0, state))
        q.by(*map(q.apply, facts), *ends, only=True)
    p.apply(product_of_weights(N(k), lower, upper, full))
    marginals = (chain_marginal(*chain) for chain in chains[1:])
    p.apply(equal_factors(N(k), *marginals, normalised(N(k), lower), normalised(N(k), upper)), chain_marginal)
    p.by(chain_marginal)


conditional = define("conditional", (d, J, x, h), normalised(d, lambda x: exp(J(x, h)), x))
"""Of x given h, where x has d states and the two have the exponent J(x, h)."""


@lemma(
    forall(
        N,
        E,
        f,
        L,
        J,
        g,
        implies(
            has_states,
            L >= 1,
            forall(x, h, f(x) + E(0, x, h) == J(x, h) + g(h)),
            alike(
                N(0),
                chain_marginal(N, E, f, L, 0),
                passed(N(1), conditional(N(0), J), chain_marginal(N, E, f, L, 1)),
            ),
        ),
    )
)
def through_the_conditional(p: Proof) -> None:
    """p(x₀) = Σ p(x₀ | x₁)·p(x₁), where the layers above x₁ do not bear on p(x₀ | x₁)."""
    at, bottom, first = p.fixed[-1], chain_weight(N, E, f, L, 0), chain_weight(N, E, f, L, 1)
    above, step = sum_above(N, E, L, 1), mapping(x, h, exp(E(0, x, h)))
    low, high = whole("x", below=N(0)), whole("h", below=N(1))
    p.have((N(0) >= 1) & (N(1) >= 1))
    with p.proving(
        forall(low, bottom(low) == exp(f(low)) * total(N(1), lambda h: step(low, h) * above(h)))
    ) as q:
        q.apply(factored_weight(N, E, f, L, 0, low))
        q.by(once(sum_below(N, E, f, 0, low)), once(sum_above(N, E, L, 0, low)))
    from_bottom = p.last
    with p.proving(
        forall(high, first(high) == total(N(0), lambda x: exp(f(x)) * step(x, high)) * above(high))
    ) as q:
        q.apply(factored_weight(N, E, f, L, 1, high))
        with termwise(
            q,
            sum_in(sum_below(N, E, f, 1, high)) == total(N(1 - term(1)), lambda x: exp(f(x)) * step(x, high)),
        ) as (r, i):
            r.by(sum_below, only=True)
        q.by(once(sum_below(N, E, f, 1, high)))
    from_first = p.last
    left, right = p.apply(regrouped_sums(N(0), N(1), lambda x: exp(f(x)), step, above)).formula.args
    p.apply(equal_sums(N(0), bottom, left.args[1]))
    p.apply(equal_sums(N(1), first, right.args[1]))
    Z = total(N(1), first)
    positive_total = p.apply(positive_sum(N(1), first), positive_chain(N, E, f, L, 1))
    same_total = p.have(total(N(0), bottom) == Z)
    with p.proving(forall(x, h, exp(f(x)) * step(x, h) == exp(g(h)) * exp(J(x, h)))) as q:
        q.by(
            q.have(f(x) + E(0, x, h) == J(x, h) + g(h)),
            exp_of_sum(f(x), E(0, x, h)),
            exp_of_sum(J(x, h), g(h)),
            only=True,
        )
    joint = p.last
    mixture = sum_in(p.goal.args[1])
    with termwise(p, mixture == exp(f(at)) / Z * total(N(1), lambda h: step(at, h) * above(h))) as (q, i):
        column = mapping(x, exp(J(x, i)))
        facts = [
            q.apply(scaled_sum(N(0), exp(g(i)), column, lambda x: exp(f(x)) * step(x, i))),
            q.apply(positive_sum(N(0), column)),
            q.apply(from_first(i)),
            q.apply(joint(at, i)),
        ]
        q.by(*facts, positive_total, conditional, chain_marginal, normalised, only=True)
    p.by(
        p.last,
        p.apply(from_bottom(at)),
        same_total,
        positive_total,
        passed,
        once(p.goal.args[0]),
        normalised,
        only=True,
    )
