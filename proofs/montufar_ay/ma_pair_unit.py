"""Steps 1 to 4 of the proof of Theorem 1 of Montúfar and Ay (2011)."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from symdbm import Cube
from symdbm.constructions.lines import Line
from symdbm.constructions.units import peak
from symdbm.lemmas.affine import in_pair, is_affine, off_pair, off_pair_is_zero
from symdbm.lemmas.bits import flipped_bits, flipped_state
from symdbm.lemmas.closure import as_limit, member_in_closure
from symdbm.lemmas.convergence import by_continuity, constant_limit, exponential_decay, restate
from symdbm.lemmas.exponentials import exp_of_log, exp_of_sum, exp_of_zero
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import positive_sum
from symdbm.lemmas.rbms import added_unit, biases_alone, rbm_is_positive
from symdbm.logic import (
    REAL,
    Term,
    converges,
    exists,
    exp,
    forall,
    function,
    if_else,
    implies,
    indicator,
    log,
    mapping,
    real,
    term,
    total,
    whole,
)
from symdbm.logic.machines import RBM, VECTOR, bit, dot, flip, in_closure, normalised
from symdbm.logic.values import value
from symdbm.proofs import _parts
from symdbm.proofs._parts import LINES
from symdbm.steps import Proof, Step, Steps, cases, identity, illustration, lemma, pairs, statement, states

n, m, y, k = whole("n", 1), whole("m"), whole("y"), whole("j")
x, u, j = whole("x", below=2**n), whole("u", below=2**n), whole("j", below=n)
q, g, F = function("q", VECTOR), function("g", VECTOR), function("F", REAL, VECTOR)
a, λ1, λ2, t = real("a"), real("λ1"), real("λ2"), real("t")
units = whole("n")


def w_hat(u: Term, j: Term, a: Term) -> Term:
    return term(lambda i: if_else(i == j, 0, a * (indicator(bit(u, i)) - Fraction(1, 2))), VECTOR)


def w_bar(u: Term, j: Term, a: Term, λ1: Term, λ2: Term) -> Term:
    return term(lambda i: if_else(i == j, λ2 - λ1, w_hat(u, j, a)(i)), VECTOR)


def c_bar(n: Term, u: Term, j: Term, a: Term, λ1: Term) -> Term:
    return λ1 - dot(n, w_hat(u, j, a), u)


def activation(a: Term, λ1: Term, λ2: Term) -> Term:
    """w̄·v + c̄, as a function of v. The pair is u and its flip along j."""
    return mapping(y, dot(n, w_bar(u, j, a, λ1, λ2), y) + c_bar(n, u, j, a, λ1))


centre = whole("u")


@lemma(
    forall(
        units,
        centre,
        k,
        a,
        λ1,
        λ2,
        y,
        dot(units, w_bar(centre, k, a, λ1, λ2), y) + c_bar(units, centre, k, a, λ1)
        == if_else((k < units) & bit(y, k), λ2, λ1) - a / 2 * off_pair(units, centre, k, y),
    )
)
def falls(p: Proof) -> None:
    """Step 3: w̄·v + c̄ is λ₁ or λ₂ on the pair, and falls by a/2 with each step off it."""
    p.induct(units)
    p.by(dot, off_pair, total)


ON_PAIR = forall(x, (g(x) >= 0) & implies(~in_pair(x, u, j), g(x) == 0))


@lemma(
    forall(
        n,
        u,
        j,
        g,
        implies(
            ON_PAIR,
            exists(F, forall(t, is_affine(n, F(t))) & forall(x, converges(lambda a: exp(F(a, x)), g(x)))),
        ),
    )
)
def peaks(p: Proof) -> None:
    """Step 3: as a → ∞, e^(w̄·v + c̄) tends to any two values on the pair, and to 0 elsewhere."""
    # With e^λ = g + e^(−a), the values may be 0.
    off, on = if_else(bit(u, j), flip(u, j), u), if_else(bit(u, j), u, flip(u, j))
    heights = [mapping(t, g(state) + exp(0 - 1 * t)) for state in (off, on)]
    λs = [mapping(t, log(height(t))) for height in heights]
    family = mapping(t, activation(t, λs[0](t), λs[1](t)))
    with p.proving(forall(t, is_affine(n, family(t)))) as inner:
        inner.take(w_bar(u, j, t, λs[0](t), λs[1](t)), c_bar(n, u, j, t, λs[0](t)))
    p.apply(flipped_state(n, u, j))
    p.apply(exponential_decay(0, 1))
    p.have((g(off) >= 0) & (g(on) >= 0))
    with p.proving(forall(x, converges(lambda t: exp(family(t, x)), g(x)))) as inner:
        rate, side = off_pair(n, u, j, x) / 2, if_else(bit(x, j), on, off)
        fall, height = mapping(t, exp(0 - rate * t)), mapping(t, g(side) + exp(0 - 1 * t))
        inner.apply(off_pair_is_zero(n, u, j, x))
        with inner.proving(forall(t, exp(family(t, x)) == height(t) * fall(t))) as each:
            line = each.have(
                family(t, x) == log(height(t)) + (0 - rate * t),
                falls(n, u, j, t, λs[0](t), λs[1](t), x),
                only=True,
            )
            each.by(
                line,
                each.have(height(t) > 0),
                exp_of_sum(log(height(t)), 0 - rate * t),
                exp_of_log(height(t)),
                only=True,
            )
        inner.have(
            converges(fall, indicator(rate == 0)),
            exponential_decay(0, rate),
            constant_limit(fall, 1),
            exp_of_zero,
        )
        known = by_continuity(inner, lambda t: height(t) * fall(t), (g(side) + 0) * indicator(rate == 0))
        restate(inner, known, *inner.goal.args, flipped_bits(u, j, j))
    p.take(family)


def _normalised_peak(
    p: Proof, units: Any, weights: Callable[[Term], Term], member: Callable[[Term], Fact]
) -> None:
    """End the proof that the weights with g in place of e^(w̄·v + c̄) are approximated."""
    family, model = p.obtain(peaks(n, u, j, g)), RBM(n, units)
    along = mapping(t, normalised(2**n, weights(mapping(y, exp(family(t, y))))))
    with p.proving(forall(t, in_closure(model, 2**n, along(t)))) as inner:
        inner.apply(member(family(t)))
        inner.apply(member_in_closure(model, 2**n, along(t)))
    as_limit(p, model, 2**n, along, normalised(2**n, weights(g)))


def _raised(g: Term) -> Term:
    return mapping(y, q(y) * (1 + g(y)))


@lemma(
    forall(
        n,
        m,
        u,
        j,
        q,
        g,
        implies(RBM(n, m, q), ON_PAIR, in_closure(RBM(n, m + 1), 2**n, normalised(2**n, _raised(g)))),
    )
)
def raises_pair(p: Proof) -> None:
    """Step 3: a further unit raises the pair by any factors 1 + g, and lowers all other states alike."""
    p.apply(rbm_is_positive(n, m, q))
    p.apply(positive_sum(2**n, _raised(g)))
    _normalised_peak(p, m + 1, _raised, lambda f: added_unit(n, m, q, f))


@lemma(
    forall(n, u, j, g, implies(ON_PAIR, total(2**n, g) > 0, in_closure(RBM(n, 0), 2**n, normalised(2**n, g))))
)
def first_pair(p: Proof) -> None:
    """Step 4: with B·v + K = w̄·v + c̄, the biases alone give any distribution on the pair."""
    _normalised_peak(p, 0, lambda g: g, lambda f: biases_alone(n, f))


@lemma(raises_pair.claim & first_pair.claim)
def pair_unit(p: Proof) -> None:
    """Both together."""
    p.use(raises_pair, first_pair)


@statement(
    "One hidden unit raises a pair",
    claim=pair_unit,
    source="Montúfar and Ay 2011, Theorem 1, steps 1 to 4",
    place=1,
)
def proof() -> Steps:
    """An added hidden unit raises two adjacent states by independent factors, and lowers all others alike.
    The visible biases alone approximate any distribution on such a pair."""
    yield from (added_unit, falls, peaks, raises_pair, first_pair, pair_unit)
    yield illustration(
        cases("The constructions' unit is this one, with a = 2t", _is_built, n=range(1, 4), pair=pairs)
    )


def _is_built(count: int, pair: tuple[str, str]) -> Step:
    cube = Cube(count)
    low, high = map(cube.parse, pair)
    table = peak(cube, low, {low: Line(0, 3), high: Line(0, 7)}, -LINES.t, LINES)
    built = [_parts.activation(table, v).subs(LINES.symbol, 50) for v in states(count)]
    point = {n.shape: count, u.shape: low, j.shape: (low ^ high).bit_length() - 1}
    ours = activation(term(100, REAL), term(3, REAL), term(7, REAL))
    return identity("At each state", built, [value(ours(v), point) for v in range(cube.size)])


if __name__ == "__main__":
    proof.main()
