"""One step in the cube, and sums that are ruled by one state."""

from symdbm.lemmas.affine import terms
from symdbm.lemmas.bits import equal_states, flipped_bits, flipped_state
from symdbm.lemmas.exponentials import (
    exp_of_sum,
    exp_of_zero,
    exp_rises,
    log_below_tangent,
    log_of_exp,
    log_of_product,
    log_rises,
)
from symdbm.lemmas.finite_sums import changed_term, constant_sum, nonnegative_sum, ordered_sums
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.lemmas.termwise import termwise
from symdbm.logic import Term, exp, forall, function, if_else, implies, log, mapping, real, total, whole
from symdbm.logic.machines import VECTOR, bit, dot, flip

n, d, y, t = whole("n"), whole("d"), whole("y"), real("t")
x, h, i = whole("x", below=2**n), whole("h", below=2**n), whole("i", below=n)
w, F = function("w", VECTOR), function("F", VECTOR)


def outward(state: Term, unit: Term, weight: Term) -> Term:
    """What a unit's weight adds when that unit is flipped."""
    return if_else(bit(state, unit), -weight, weight)


@lemma(forall(n, w, y, i, dot(n, w, flip(y, i)) == dot(n, w, y) + outward(y, i, w(i))))
def flipped_dot(p: Proof) -> None:
    """A step along unit i changes w·v by ±wᵢ, whatever the other units are."""
    p.use(flipped_bits(y, i))
    p.apply(changed_term(n, terms(dot(n, w, flip(y, i))), terms(dot(n, w, y)), i))
    p.by(dot)


_steep = (t >= 0) & forall(x, i, implies(bit(x, i) != bit(h, i), F(x) <= F(flip(x, i)) - t))
z = whole("z", below=2**n)


@lemma(
    forall(
        n,
        h,
        F,
        t,
        d,
        z,
        implies(_steep, d <= n, forall(i, implies(i >= d, bit(z, i) == bit(h, i))), z != h, F(z) <= F(h) - t),
    )
)
def _steps_back(p: Proof) -> None:
    earlier, goal, nearer = p.induct(d), p.goal, flip(z, d - 1)
    p.have(d >= 1, equal_states(n, z, h))
    with p.proving(implies(bit(z, d - 1) == bit(h, d - 1), goal)) as q:
        q.apply(earlier())
    with p.proving(implies(bit(z, d - 1) != bit(h, d - 1), goal)) as q:
        q.use(flipped_bits(z, d - 1), q.apply(flipped_state(n, z, d - 1)))
        q.have(F(z) <= F(nearer) - t)
        with q.proving(implies(nearer != h, goal)) as further:
            further.apply(earlier(z=nearer))


_log_sum = log(total(2**n, lambda x: exp(F(x))))


@lemma(forall(n, h, F, t, implies(_steep, (_log_sum >= F(h)) & (_log_sum - F(h) <= 2**n * exp(-t)))))
def ruling_state(p: Proof) -> None:
    """If each step towards h raises F by t, then log Σ e^F is F(h), to within 2ⁿ·e^(−t)."""
    shares, rest = mapping(y, exp(F(y) - F(h))), mapping(y, if_else(y == h, 1, exp(-t)))
    with p.proving(forall(z, shares(z) <= rest(z))) as q:
        q.have(implies(z != h, F(z) <= F(h) - t), _steps_back(n, h, F, t, n, z))
        q.by(q.last, exp_rises(F(z) - F(h), -t), exp_of_zero, only=True)
    ratio = total(2**n, shares)
    p.apply(ordered_sums(2**n, shares, rest))
    p.apply(changed_term(2**n, rest, lambda x: exp(-t), h))
    p.apply(constant_sum(2**n, lambda x: exp(-t), exp(-t)))
    p.apply(nonnegative_sum(2**n, shares))
    p.have(shares(h) <= ratio)
    between = p.have((ratio >= 1) & (ratio - 1 <= 2**n * exp(-t)), exp_of_zero)
    with termwise(p, _log_sum.args[0] == exp(F(h)) * ratio) as (q, state):
        q.by(exp_of_sum(F(h), F(state) - F(h)), only=True)
    p.have(
        _log_sum == F(h) + log(ratio),
        p.last,
        between,
        log_of_product(exp(F(h)), ratio),
        log_of_exp(F(h)),
        only=True,
    )
    p.by(
        p.last, between, log_below_tangent(ratio), log_rises(1, ratio), log_of_exp(0), exp_of_zero, only=True
    )
