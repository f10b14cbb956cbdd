"""What one feedforward layer makes of any distribution has no more strong modes than that has states."""

from typing import Any

from symdbm.lemmas.affine import terms
from symdbm.lemmas.bits import (
    bits_of_state,
    equal_states,
    flipped_bits,
    flipped_state,
    state_in_cube,
    state_of,
)
from symdbm.lemmas.closure import positive_weights
from symdbm.lemmas.exponentials import exp_rises
from symdbm.lemmas.finite_sums import (
    changed_term,
    equal_sums,
    nonnegative_sum,
    ordered_sums,
    positive_sum,
    swapped_sums,
)
from symdbm.lemmas.hadamard import same_distribution
from symdbm.lemmas.mixtures import is_conditional, passed_from_one, passed_is_distribution
from symdbm.lemmas.partitions import is_below
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import Term, define, exists, exp, forall, function, if_else, implies, mapping, total, whole
from symdbm.logic.machines import (
    FF,
    MATRIX,
    MODEL,
    VECTOR,
    bit,
    coupling,
    dot,
    feedforward,
    flip,
    is_distribution,
    normalised,
    passed,
)

n, m, y, z = map(whole, "nmyz")
x, h, i = whole("x", below=2**n), whole("h", below=2**m), whole("i", below=n)
W, (b, q, s, u), M = function("W", MATRIX), (function(name, VECTOR) for name in "bqsu"), function("M", MODEL)
layer = feedforward(n, m, W, b)


def mixtures(n: Any, m: Any) -> Term:
    """The model of all distributions on m units, passed down to n."""
    return FF(n, m, is_distribution(2**m))


def is_on(m: Term, W: Term, b: Term, i: Any, h: Any) -> Term:
    """Given h, unit i is more likely on than off."""
    return dot(m, W(i), h) + b(i) > 0


likeliest = define("likeliest", (n, m, W, b, z), state_of(n, lambda i: is_on(m, W, b, i, z)))
is_strong_mode = define("is_strong_mode", (n, q, y), q(y) > total(n, lambda i: q(flip(y, i))))
"""The state is likelier than all its neighbours together."""


@lemma(
    forall(
        n,
        m,
        W,
        b,
        z,
        is_below(likeliest(n, m, W, b, z), 2**n)
        & forall(i, bit(likeliest(n, m, W, b, z), i) == is_on(m, W, b, i, z)),
    )
)
def likeliest_bits(p: Proof) -> None:
    on = mapping(i, is_on(m, W, b, i, z))
    p.by(likeliest, state_in_cube(n, on), bits_of_state(n, on))


@lemma(forall(n, m, W, b, is_conditional(2**n, 2**m, layer)))
def layer_is_conditional(p: Proof) -> None:
    p.unfold(h)
    weights = feedforward.function(n, m, W, b, x, h).args[1]
    p.apply(positive_weights(2**n, weights))
    p.apply(same_distribution(2**n, normalised(2**n, weights), lambda x: layer(x, h)), feedforward)


@lemma(forall(n, m, q, implies(mixtures(n, m)(q), is_distribution(2**n, q))))
def mixture_is_distribution(p: Proof) -> None:
    weights, biases, above = p.obtain(mixtures(n, m)(q))
    own = feedforward(n, m, weights, biases)
    p.apply(passed_is_distribution(2**n, 2**m, own, above), layer_is_conditional(n, m, weights, biases))
    p.apply(same_distribution(2**n, passed(2**m, own, above), q))


@lemma(forall(n, u, y, i, dot(n, u, flip(y, i)) == dot(n, u, y) + if_else(bit(y, i), -u(i), u(i))))
def flipped_dot(p: Proof) -> None:
    p.apply(changed_term(n, terms(dot(n, u, flip(y, i))), terms(dot(n, u, y)), i), flipped_bits(y, i))
    p.by(dot, flipped_bits(y, i, i))


@lemma(
    forall(
        n, m, W, b, y, z, i, implies(bit(y, i) != is_on(m, W, b, i, z), layer(y, z) <= layer(flip(y, i), z))
    )
)
def likelier_neighbour(p: Proof) -> None:
    """Given h the units are independent, so a state does not lose if one unit takes its likelier value."""
    weights = feedforward.function(n, m, W, b, y, z).args[1]
    low, high = (weights(state).args[0] for state in (y, flip(y, i)))
    p.have(low <= high, coupling, flipped_dot(n, lambda i: dot(m, W(i), z), y, i), flipped_dot(n, b, y, i))
    ordered = p.have(exp(low) <= exp(high), exp_rises(low, high))
    Z = total(2**n, weights)
    p.have(exp(low) / Z <= exp(high) / Z, ordered, p.apply(positive_sum(2**n, weights)), only=True)
    p.by(feedforward, normalised)


@lemma(
    forall(
        n,
        m,
        W,
        b,
        s,
        x,
        h,
        implies(
            is_distribution(2**m, s),
            likeliest(n, m, W, b, h) != x,
            layer(x, h) * s(h) <= total(n, lambda i: layer(flip(x, i), h) * s(h)),
        ),
    )
)
def outweighed(p: Proof) -> None:
    """Unless x is the likeliest state given h, its neighbours get as much from h as it does."""
    best, around = likeliest(n, m, W, b, h), p.goal.args[1].args[1]
    p.use(likeliest_bits(n, m, W, b, h), layer_is_conditional(n, m, W, b))
    unit = p.obtain(exists(i, bit(x, i) != bit(best, i)), equal_states(n, x, best))
    with p.proving(forall(i, around(i) >= 0)) as inner:
        inner.apply(passed_from_one(2**n, 2**m, layer, s, flip(x, i), h), flipped_state(n, x, i))
    p.apply(nonnegative_sum(n, around))
    p.have(around(unit) <= total(n, around))
    facts = p.apply(likelier_neighbour(n, m, W, b, x, h, unit)), p.have(s(h) >= 0, is_distribution)
    p.have(layer(x, h) * s(h) <= around(unit), *facts, only=True)


_is_passed = forall(x, q(x) == passed(2**m, layer, s, x))


@lemma(
    forall(
        n,
        m,
        W,
        b,
        s,
        q,
        x,
        implies(
            is_distribution(2**m, s),
            _is_passed,
            is_strong_mode(n, q, x),
            exists(h, likeliest(n, m, W, b, h) == x),
        ),
    )
)
def strong_mode_is_likeliest(p: Proof) -> None:
    """A strong mode of the mixture is the likeliest state given some hidden state."""
    flow = mapping(i, h, layer(flip(x, i), h) * s(h))
    with p.proving(implies(forall(h, likeliest(n, m, W, b, h) != x), False)) as inner:
        own, around = terms(passed(2**m, layer, s, x)), mapping(h, total(n, lambda i: flow(i, h)))
        inner.apply(ordered_sums(2**m, own, around), outweighed(n, m, W, b, s, x))
        with inner.proving(forall(i, q(flip(x, i)) == total(2**m, flow(i)))) as each:
            each.have(q(flip(x, i)) == passed(2**m, layer, s, flip(x, i)), flipped_state(n, x, i))
            each.by(passed)
        inner.apply(equal_sums(n, lambda i: q(flip(x, i)), lambda i: total(2**m, flow(i))))
        inner.have(q(x) == passed(2**m, layer, s, x))
        inner.by(swapped_sums(n, 2**m, flow), is_strong_mode, passed)
