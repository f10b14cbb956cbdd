"""RBMs whose weights grow with t: the argument of the kernel's top rule, for every size."""

from typing import Any

from symdbm.lemmas.affine import affine_combination, constant_is_affine, is_affine
from symdbm.lemmas.closure import as_limit, member_in_closure, proportional_weights, same_point
from symdbm.lemmas.convergence import (
    by_continuity,
    constant_limit,
    divided,
    exponential_decay,
    limit_of_product,
    restate,
    same_limit,
)
from symdbm.lemmas.exponentials import exp_of_negative, exp_of_sum, exp_of_zero
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import equal_sums, positive_sum
from symdbm.lemmas.hadamard import alike
from symdbm.lemmas.hinges import has_hinges, last_hinge, no_hinges
from symdbm.lemmas.rbms import added_unit, biases_alone, same_member
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import (
    REAL,
    Term,
    converges,
    define,
    exists,
    exp,
    forall,
    function,
    if_else,
    implies,
    indicator,
    mapping,
    maximum,
    positive,
    real,
    term,
    total,
    whole,
)
from symdbm.logic.machines import MODEL, RBM, VECTOR, in_closure, is_distribution, is_universal, normalised

n, h = whole("n"), whole("h")
x, t, a, b, c = whole("x", below=2**n), real("t"), real("a"), real("b"), positive("c")
f, φ, g, u, v, H = (function(name, VECTOR) for name in ("f", "φ", "g", "u", "v", "H"))
g2, H2, w = function("g′", VECTOR), function("H′", VECTOR), function("w", REAL, VECTOR)


def _are_weights(units: Any, weights: Term) -> Term:
    return RBM(n, units, normalised(2**n, weights)) & forall(x, weights(x) > 0)


def _levelled(w: Term, g: Term) -> Term:
    return mapping(t, w(t, x) * exp(-(t * g(x))))


grows_as = define(
    "grows_as",
    (n, h, g, H),
    exists(w, forall(t, _are_weights(h, w(t))) & forall(x, (H(x) > 0) & converges(_levelled(w, g), H(x)))),
)
"""Some RBMs with h hidden units weigh each state x as H(x)·e^(t·g(x)) does, as t → ∞."""


@lemma(
    forall(
        n,
        h,
        g,
        H,
        g2,
        H2,
        implies(grows_as(n, h, g, H), alike(2**n, g, g2), alike(2**n, H, H2), grows_as(n, h, g2, H2)),
    )
)
def same_growth(p: Proof) -> None:
    family = p.obtain(grows_as(n, h, g, H))
    limits = p.last
    with p.proving(forall(x, (H2(x) > 0) & converges(_levelled(family, g2), H2(x)))) as q:
        q.apply(limits(x))
        q.apply(same_limit(_levelled(family, g), _levelled(family, g2), H(x), H2(x)))
    p.take(family)


def _raised(weights: Term, f: Any) -> Term:
    return mapping(x, weights(x) * (1 + exp(f(x))))


@lemma(forall(n, h, u, f, implies(_are_weights(h, u), is_affine(n, f), _are_weights(h + 1, _raised(u, f)))))
def raised_weights(p: Proof) -> None:
    """`added_unit`, for weights that are not normalised."""
    own, new, Z = _raised(normalised(2**n, u), f), _raised(u, f), total(2**n, u)
    p.apply(added_unit(n, h, normalised(2**n, u), f))
    p.apply(positive_sum(2**n, u))
    with p.proving(forall(x, (new(x) > 0) & (own(x) == 1 / Z * new(x)))) as q:
        q.by(q.have(u(x) > 0), q.have(Z > 0), normalised, divided(u(x), Z), only=True)
    p.apply(positive_sum(2**n, new))
    p.apply(proportional_weights(2**n, 1 / Z, new, own))
    p.apply(same_member(n, h + 1, normalised(2**n, own), normalised(2**n, new)))


def gain(slope: Term, finite: Any) -> Term:
    """What is left of a unit's factor 1 + e^(t·slope + finite), beside its hinge."""
    return if_else(slope < 0, 1, exp(finite) + indicator(slope == 0))


def _factor(slope: Term, finite: Term) -> Term:
    return mapping(t, (1 + exp(t * slope + finite)) * exp(-(t * maximum(0, slope))))


@lemma(forall(a, b, converges(_factor(a, b), gain(a, b))))
def factor_tends_to_gain(p: Proof) -> None:
    goal = p.goal
    with p.proving(implies(a == 0, goal)) as q:
        q.apply(constant_limit(*goal.args), exp_of_zero)
    for case, kept, start, rate in (a > 0, exp(b), 0, a), (a < 0, term(1, REAL), b, -a):
        with p.proving(implies(case, goal)) as q:
            fading = q.apply(exponential_decay(start, rate)).formula.args[0]
            known = by_continuity(q, mapping(t, kept + fading(t)), kept + 0)
            with q.proving(forall(t, _factor(a, b)(t) == kept + fading(t))) as each:
                each.by(exp_of_sum(t * a + b, -(t * a)), exp_of_zero, only=True)
            restate(q, known, *goal.args)


@lemma(forall(n, g, implies(is_affine(n, g), grows_as(n, 0, g, lambda x: 1))))
def steep_biases(p: Proof) -> None:
    family = mapping(t, x, exp(t * g(x)))
    with p.proving(forall(t, _are_weights(0, family(t)))) as q:
        q.apply(constant_is_affine(n, 0, lambda x: 0))
        q.apply(affine_combination(n, t, g, lambda x: 0, lambda x: t * g(x)))
        q.apply(biases_alone(n, lambda x: t * g(x)))
    with p.proving(forall(x, converges(_levelled(family, g), 1))) as q:
        q.apply(constant_limit(*q.goal.args), exp_of_negative)
    p.take(family)


@lemma(
    forall(
        n,
        h,
        g,
        H,
        f,
        φ,
        g2,
        H2,
        implies(
            grows_as(n, h, g, H),
            is_affine(n, f),
            is_affine(n, φ),
            forall(x, (g2(x) == g(x) + maximum(0, f(x))) & (H2(x) == H(x) * gain(f(x), φ(x)))),
            grows_as(n, h + 1, g2, H2),
        ),
    )
)
def growing_unit(p: Proof) -> None:
    """A unit with the activation t·f + φ adds the hinge max(0, f) to g, and multiplies H by its gain."""
    pointwise, old = p.last, p.obtain(grows_as(n, h, g, H))
    members, limits = map(Fact, p.known[-2:])
    activation = mapping(t, x, t * f(x) + φ(x))
    new = mapping(t, _raised(old(t), activation(t)))
    with p.proving(forall(t, _are_weights(h + 1, new(t)))) as q:
        q.use(members(t))
        q.apply(affine_combination(n, t, f, φ, activation(t)))
        q.apply(raised_weights(n, h, old(t), activation(t)))
    with p.proving(forall(x, (H2(x) > 0) & converges(_levelled(new, g2), H2(x)))) as q:
        before, factor, changes = _levelled(old, g), _factor(f(x), φ(x)), q.apply(pointwise(x))
        q.have(H2(x) > 0, changes, q.apply(limits(x)), only=True)
        q.use(factor_tends_to_gain(f(x), φ(x)))
        known = q.apply(limit_of_product(before, factor, H(x), gain(f(x), φ(x))))
        with q.proving(forall(t, _levelled(new, g2)(t) == before(t) * factor(t))) as each:
            parts = -(t * g(x)), -(t * maximum(0, f(x)))
            exponent = each.have(-(t * g2(x)) == parts[0] + parts[1], changes, only=True)
            each.by(exponent, exp_of_sum(*parts), only=True)
        restate(q, known, _levelled(new, g2), H2(x))
    p.take(new)


@lemma(forall(n, h, g, implies(has_hinges(n, h, g), exists(H, grows_as(n, h, g, H)))))
def hinges_as_units(p: Proof) -> None:
    """Each hinge is a hidden unit with no finite part."""
    earlier, goal = p.induct(h), p.goal
    with p.proving(implies(h == 0, goal)) as q:
        q.apply(steep_biases(n, g), no_hinges(n, g))
        q.take(lambda x: 1)
    with p.proving(implies(h >= 1, goal)) as q:
        rest, hinge = q.obtain(last_hinge(n, h, g))
        old = q.obtain(earlier(g=rest))
        new = mapping(x, old(x) * gain(hinge(x), 0))
        q.apply(constant_is_affine(n, 0, lambda x: 0))
        q.apply(growing_unit(n, h - 1, rest, old, hinge, lambda x: 0, g, new))
        q.take(new)


@lemma(
    forall(
        n,
        h,
        g,
        H,
        a,
        implies(grows_as(n, h, g, H), forall(x, g(x) == a), in_closure(RBM(n, h), 2**n, normalised(2**n, H))),
    )
)
def level_limit(p: Proof) -> None:
    """If g is the same at every state, the RBMs tend to H, normalised."""
    family, model = p.obtain(grows_as(n, h, g, H)), RBM(n, h)
    members = Fact(p.known[-2])
    levelled = mapping(t, x, _levelled(family, g)(t))
    with p.proving(forall(t, in_closure(model, 2**n, normalised(2**n, levelled(t))))) as q:
        q.use(members(t))
        q.apply(positive_sum(2**n, family(t)))
        q.apply(proportional_weights(2**n, exp(-(t * a)), family(t), levelled(t)))
        q.apply(member_in_closure(model, 2**n, normalised(2**n, family(t))))
        q.apply(same_point(model, 2**n, normalised(2**n, family(t)), normalised(2**n, levelled(t))))
    p.apply(positive_sum(2**n, H))
    as_limit(p, model, 2**n, lambda t: normalised(2**n, levelled(t)), normalised(2**n, H))


M, N = function("M", MODEL), whole("N", 1)
y = whole("x", below=N)


@lemma(
    forall(
        M,
        N,
        H,
        implies(
            forall(y, H(y) > 0),
            forall(v, implies(forall(y, v(y) > H(y)), in_closure(M, N, normalised(N, v)))),
            is_universal(M, N),
        ),
    )
)
def large_weights_suffice(p: Proof) -> None:
    """Weights above H are enough: 2H + e^t·u, normalised, tends to any distribution u."""
    enough = p.last
    p.unfold(u)
    p.use(p.unfolded(is_distribution(N, u)))
    fading = p.apply(exponential_decay(0, 1)).formula.args[0]
    near = mapping(t, y, u(y) + 2 * H(y) * fading(t))
    with p.proving(forall(t, in_closure(M, N, normalised(N, near(t))))) as q:
        large = mapping(y, 2 * H(y) + u(y) / fading(t))
        with q.proving(forall(y, (large(y) > H(y)) & (near(t, y) == fading(t) * large(y)))) as each:
            each.by(each.have((u(y) >= 0) & (H(y) > 0)), only=True)
        q.apply(enough(large))
        q.apply(positive_sum(N, large))
        q.apply(proportional_weights(N, fading(t), large, near(t)))
        q.apply(same_point(M, N, normalised(N, large), normalised(N, near(t))))
    limit = mapping(y, u(y) + 2 * H(y) * 0)
    p.apply(equal_sums(N, limit, u))
    as_limit(p, M, N, lambda t: normalised(N, near(t)), normalised(N, limit))
    p.apply(same_point(M, N, normalised(N, limit), u), normalised)
