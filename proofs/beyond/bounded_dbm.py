"""The copy layers of a DBM with bounded weights."""

from fractions import Fraction

import numpy as np

from symdbm import Cube, Network
from symdbm.constructions.deep import dbm
from symdbm.constructions.scales import Decimals
from symdbm.constructions.schedules import universal_schedule
from symdbm.lemmas.affine import linear_dot, terms
from symdbm.lemmas.convergence import eventually, exponential_decay
from symdbm.lemmas.copying import flipped_dot, ruling_state
from symdbm.lemmas.finite_sums import added_sums, positive_sum, single_term
from symdbm.lemmas.termwise import once
from symdbm.logic import (
    REAL,
    Term,
    converges,
    exp,
    forall,
    function,
    if_else,
    implies,
    log,
    mapping,
    maximum,
    positive,
    real,
    total,
    whole,
)
from symdbm.logic.machines import MATRIX, VECTOR, bit, coupling, dot, flip
from symdbm.proofs._parts import ramp
from symdbm.steps import Proof, Steps, cases, illustration, lemma, statement, within

n, t, y, epsilon = whole("n"), real("t"), whole("y"), positive("ε")
x, h, i, j = whole("x", below=2**n), whole("h", below=2**n), whole("i", below=n), whole("j", below=n)
U, V, b, c = function("U", MATRIX), function("V", MATRIX), function("b", VECTOR), function("c", VECTOR)
# A layer's weights and biases, the log of the signal from below, and each unit's gain: all change with t.
W, bias = function("W", REAL, MATRIX), function("b", REAL, VECTOR)
below, gain = function("β", REAL, VECTOR), function("g", REAL, VECTOR)


def exponent(W: Term, b: Term, x: Term) -> Term:
    return coupling(n, n, W, x, h) + dot(n, b, x)


joint = mapping(t, y, below(t, y) + exponent(W(t), bias(t), y))
excess = mapping(t, log(total(2**n, lambda x: exp(joint(t, x)))) - joint(t, h))
activation = dot(n, W(t, i), h) + bias(t, i)
gains = forall(x, implies(bit(x, i) != bit(h, i), below(t, x) - below(t, flip(x, i)) <= gain(t, i)))
margin = if_else(bit(h, i), activation, -activation) >= t + gain(t, i)
copies = forall(t, i, implies(t >= 0, gains & margin))


@lemma(forall(n, h, W, bias, below, gain, implies(copies, converges(excess, 0))))
def backward_signal(p: Proof) -> None:
    """Let each unit copy h by a margin of t, plus the most that it can gain from the signal β from below.
    Then the signal that goes up tends to β(h) + hᵀ·W·h + b·h."""
    margins = p.have(copies)
    with p.proving(forall(t, total(2**n, lambda x: exp(joint(t, x))) > 0)) as q:
        q.apply(positive_sum(*q.goal.args[0].args))
    p.unfold(epsilon)
    decay = p.apply(exponential_decay(0, 1)).formula.args[0]
    p.take(maximum(0, eventually(p, decay, 0, epsilon / 2**n)))
    p.introduce(t)
    with p.proving(
        forall(x, i, implies(bit(x, i) != bit(h, i), joint(t, x) <= joint(t, flip(x, i)) - t))
    ) as q:
        steps = flipped_dot(n, lambda i: dot(n, W(t, i), h), x, i), flipped_dot(n, bias(t), x, i)
        q.by(q.apply(margins(t, i)), *steps, coupling, only=True)
    bounds = p.apply(ruling_state(n, h, joint(t), t))
    p.have(abs(decay(t) - 0) < epsilon / 2**n)
    p.have(2**n * exp(-t) < epsilon, p.last, only=True)
    p.by(p.last, bounds, only=True)


are_opposite = forall(i, j, implies(i != j, V(i, j) == -U(i, j)))
linear = dot(n, lambda i: U(i, i) + V(i, i) + b(i) + c(i), h)


@lemma(forall(n, h, U, V, b, c, implies(are_opposite, exponent(U, b, h) + exponent(V, c, h) == linear)))
def opposite_weights(p: Proof) -> None:
    """With opposite weights between different units, two such signals add up to a linear one, as hᵢ² = hᵢ."""
    first, second = (mapping(i, dot(n, weights(i), h)) for weights in (U, V))
    rows, biases = mapping(i, first(i) + second(i)), mapping(i, b(i) + c(i))
    with p.proving(forall(i, implies(bit(h, i), rows(i) == U(i, i) + V(i, i)))) as q:
        both = mapping(j, U(i, j) + V(i, j))
        q.apply(linear_dot(n, 1, U(i), V(i), both, h))
        q.apply(single_term(n, terms(dot(n, both, h)), i))
        q.by(once(dot(n, both, h)))
    p.apply(added_sums(n, terms(dot(n, rows, h)), terms(dot(n, biases, h)), terms(linear)))
    p.apply(linear_dot(n, 1, first, second, rows, h))
    p.apply(linear_dot(n, 1, b, c, biases, h))
    p.by(*map(once, [linear, dot(n, rows, h), dot(n, biases, h)]), coupling)


@lemma(backward_signal.claim & opposite_weights.claim)
def cancelled_signals(p: Proof) -> None:
    """Both together."""
    p.use(backward_signal, opposite_weights)


@statement(
    "Opposite weights make two layers' backward signals add up to a linear one",
    claim=cancelled_signals,
    place=37,
)
def proof(large: bool = False) -> Steps:
    """In the limit, a layer that copies h adds hᵀ·W·h + b·h to the log of the signal that goes up. If the
    next layer has the opposite weights between different units, the two add up to a linear function of h.
    That the DBM so built is close to its target, with small weights, is not claimed here.
    Instances illustrate it."""
    yield from (ruling_state, backward_signal, opposite_weights, cancelled_signals)

    def instance(width: int) -> Network:
        scale = Decimals.of(ramp(width), Fraction(30), places=8)
        return dbm(universal_schedule(Cube(width), "pairs"), scale.logs(ramp(width)), scale, "bounded")

    def cancels(n: int) -> bool:
        W, between = networks[n].W[:-1], ~np.eye(n, dtype=bool)
        return bool(W) and all((V == -U)[between].all() for U, V in zip(W[::2], W[1::2], strict=True))

    networks = {width: instance(width) for width in range(4, 10 if large else 9)}
    yield illustration(cases("The construction's layers come in such couples", cancels, n=networks))
    for width, network in networks.items():
        yield illustration(within(f"An instance: {network}", network, ramp(width), "1e-9"))
    yield illustration(
        cases("No weight is above 20,000", lambda n: networks[n].largest <= 20_000, n=networks)
    )


if __name__ == "__main__":
    proof.main()
