"""Limits as t → ∞: finite sums, products, and quotients by what does not tend to 0 are continuous."""

from collections.abc import Callable
from typing import Any

from symdbm.lemmas.exponentials import exp_above_tangent, exp_of_sum, exp_of_zero
from symdbm.lemmas.facts import Fact, unfoldings
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import (
    REAL,
    WHOLE,
    Term,
    converges,
    exists,
    exp,
    forall,
    function,
    implies,
    mapping,
    maximum,
    minimum,
    positive,
    product,
    real,
    term,
    total,
    whole,
)
from symdbm.logic.terms import Variable
from symdbm.logic.theorems import Definition

f, g, h = (function(name, REAL, REAL) for name in "fgh")
a, b, c, x, y, t, s = map(real, "abcxyts")
epsilon, delta, rate = positive("ε"), positive("δ"), positive("r")
n, F, v = whole("n"), function("F", REAL, WHOLE, REAL), function("v", WHOLE, REAL)
i = whole("i", below=n)


def eventually(p: Proof, f: Any, limit: Any, error: Any) -> Term:
    """A t from which on f is within this error of its limit."""
    return p.obtain(p.unfolded(converges(f, limit))(error))


def from_then_on(p: Proof, start: Any) -> None:
    """Turn the goal "from some t on" into the same at one t ≥ start."""
    p.take(start)
    p.introduce(t)


@lemma(forall(f, c, implies(forall(t, f(t) == c), converges(f, c))))
def constant_limit(p: Proof) -> None:
    p.unfold(epsilon)
    p.take(0)


@lemma(forall(f, g, a, b, implies(converges(f, a), a == b, forall(t, g(t) == f(t)), converges(g, b))))
def same_limit(p: Proof) -> None:
    p.unfold(epsilon)
    p.take(eventually(p, f, a, epsilon))


@lemma(forall(f, g, a, b, implies(converges(f, a), converges(g, b), converges(lambda t: f(t) + g(t), a + b))))
def limit_of_sum(p: Proof) -> None:
    p.unfold(epsilon)
    from_then_on(p, maximum(eventually(p, f, a, epsilon / 2), eventually(p, g, b, epsilon / 2)))


@lemma(forall(f, a, implies(converges(f, a), converges(lambda t: -f(t), -a))))
def limit_of_negative(p: Proof) -> None:
    p.unfold(epsilon)
    p.take(eventually(p, f, a, epsilon))


@lemma(forall(f, g, a, b, implies(converges(f, a), converges(g, b), converges(lambda t: f(t) - g(t), a - b))))
def limit_of_difference(p: Proof) -> None:
    p.unfold(epsilon)
    from_then_on(p, maximum(eventually(p, f, a, epsilon / 2), eventually(p, g, b, epsilon / 2)))


@lemma(forall(x, y, a, b, implies(abs(x) <= a, abs(y) <= b, abs(x * y) <= a * b)))
def bounded_product(p: Proof) -> None:
    p.by()


@lemma(
    forall(
        a,
        b,
        epsilon,
        exists(
            delta, forall(x, y, implies(abs(x - a) < delta, abs(y - b) < delta, abs(x * y - a * b) < epsilon))
        ),
    )
)
def product_is_continuous(p: Proof) -> None:
    small = p.obtain(_small(abs(a) + abs(b) + 1, epsilon))
    p.take(small)
    with p.proving(
        forall(x, y, implies(abs(x - a) < small, abs(y - b) < small, abs(x * y - a * b) < epsilon))
    ) as q:
        q.apply(bounded_product(x - a, y, small, abs(b) + 1))
        q.apply(bounded_product(a, y - b, abs(a), small))


@lemma(forall(rate, epsilon, exists(delta, (delta <= 1) & (delta * rate < epsilon))))
def _small(p: Proof) -> None:
    p.take(minimum(1, epsilon / (2 * rate)))


@lemma(forall(f, g, a, b, implies(converges(f, a), converges(g, b), converges(lambda t: f(t) * g(t), a * b))))
def limit_of_product(p: Proof) -> None:
    p.unfold(epsilon)
    small = p.obtain(product_is_continuous(a, b, epsilon))
    close = p.last
    from_then_on(p, maximum(eventually(p, f, a, small), eventually(p, g, b, small)))
    p.apply(close(f(t), g(t)))


@lemma(
    forall(
        a,
        x,
        epsilon,
        implies(
            a != 0, abs(x - a) < abs(a) / 2, abs(x - a) < epsilon * a * a / 2, abs(1 / x - 1 / a) < epsilon
        ),
    )
)
def reciprocal_is_continuous(p: Proof) -> None:
    p.by()


@lemma(forall(f, a, implies(converges(f, a), a != 0, converges(lambda t: 1 / f(t), 1 / a))))
def limit_of_reciprocal(p: Proof) -> None:
    p.unfold(epsilon)
    from_then_on(p, maximum(eventually(p, f, a, abs(a) / 2), eventually(p, f, a, epsilon * a * a / 2)))
    p.apply(reciprocal_is_continuous(a, f(t), epsilon))


@lemma(
    forall(
        f, g, a, b, implies(converges(f, a), converges(g, b), b != 0, converges(lambda t: f(t) / g(t), a / b))
    )
)
def limit_of_quotient(p: Proof) -> None:
    p.apply(limit_of_reciprocal(g, b))
    p.apply(limit_of_product(f, lambda t: 1 / g(t), a, 1 / b))
    p.unfold(epsilon)
    close = eventually(p, lambda t: f(t) * (1 / g(t)), a * (1 / b), epsilon)
    from_then_on(p, maximum(close, eventually(p, g, b, abs(b))))
    p.have(g(t) != 0)
    p.have(abs(f(t) * (1 / g(t)) - a * (1 / b)) < epsilon)
    p.by(divided(f(t), g(t)), divided(a, b))


@lemma(forall(x, y, implies(y != 0, x / y == x * (1 / y))))
def divided(p: Proof) -> None:
    p.by()


@lemma(forall(a, rate, converges(lambda t: exp(a - rate * t), 0)))
def exponential_decay(p: Proof) -> None:
    p.unfold(epsilon)
    from_then_on(p, (a + 1 / epsilon) / rate)
    p.have(rate * t - a >= 1 / epsilon)
    p.have(exp(rate * t - a) > 1 / epsilon, exp_above_tangent(rate * t - a))
    p.have(exp(rate * t - a) * exp(a - rate * t) == 1, exp_of_sum(rate * t - a, a - rate * t), exp_of_zero)


@lemma(
    forall(
        n,
        F,
        v,
        implies(
            forall(i, converges(lambda t: F(t, i), v(i))), converges(lambda t: total(n, F(t)), total(n, v))
        ),
    )
)
def limit_of_total(p: Proof) -> None:
    _folded(p, total, limit_of_sum, lambda x, y: x + y)


@lemma(
    forall(
        n,
        F,
        v,
        implies(
            forall(i, converges(lambda t: F(t, i), v(i))),
            converges(lambda t: product(n, F(t)), product(n, v)),
        ),
    )
)
def limit_of_products(p: Proof) -> None:
    _folded(p, product, limit_of_product, lambda x, y: x * y)


def _folded(p: Proof, fold: Definition, step: Fact, operation: Callable[[Term, Term], Term]) -> None:
    earlier, goal = p.induct(n), p.goal
    with p.proving(implies(n == 0, goal)) as q:
        q.apply(constant_limit(*goal.args), fold)
    with p.proving(implies(n >= 1, goal)) as q:
        q.apply(earlier())
        both = q.apply(step(lambda t: fold(n - 1, F(t)), lambda t: F(t, n - 1), fold(n - 1, v), v(n - 1)))
        restate(q, both, *goal.args, fold)


@lemma(
    forall(
        n,
        F,
        v,
        epsilon,
        implies(
            forall(i, converges(lambda t: F(t, i), v(i))),
            exists(s, forall(t, i, implies(t >= s, abs(F(t, i) - v(i)) < epsilon))),
        ),
    )
)
def uniform_limit(p: Proof) -> None:
    """Finitely many limits are approached together."""
    earlier, goal = p.induct(n), p.goal
    with p.proving(implies(n >= 1, goal)) as q:
        q.take(maximum(q.obtain(earlier()), eventually(q, lambda t: F(t, n - 1), v(n - 1), epsilon)))
    with p.proving(implies(n == 0, goal)) as q:
        q.take(0)


@lemma(forall(f, a, b, implies(converges(f, a), converges(f, b), a == b)))
def unique_limit(p: Proof) -> None:
    with p.proving(implies(a != b, False)) as q:
        late = maximum(eventually(q, f, a, abs(a - b) / 2), eventually(q, f, b, abs(a - b) / 2))
        q.have(abs(f(late) - a) < abs(a - b) / 2)


def restate(p: Proof, limit: Fact, f: Any, value: Any, *by: Any) -> Fact:
    """The same limit, with the function and its value written in another way."""
    known, known_value = limit.formula.args
    return p.apply(same_limit(known, f, known_value, value), *by)


RULES = {
    "+": limit_of_sum,
    "-": limit_of_difference,
    "*": limit_of_product,
    "/": limit_of_quotient,
    "negative": limit_of_negative,
}


def by_continuity(p: Proof, f: Callable[[Term], Any], value: Any, *by: Any) -> Fact:
    """f(t) tends to `value`, which is written as f is, but with its limit in place of each part that moves.

    The limits of those parts must be known or follow from `by`, and so must that each divisor's is not 0.
    Definitions are unfolded, down to the parts.
    """
    time = real("t")
    inner = Proof(True, p)
    return p.use(_tending(inner, time, term(f(time), REAL), term(value, REAL), by))


def _tending(p: Proof, t: Variable, x: Term, limit: Term, by: tuple[Any, ...]) -> Fact:
    f = mapping(t, x)
    goal = converges(f, limit)
    if t.shape not in x.free:
        return p.apply(constant_limit(f, limit), *by)
    if p.knows(goal) or (x.op, x.data) != (limit.op, limit.data):
        return p.have(goal, *by)
    if x.op in RULES:
        for part, value in zip(x.args, limit.args):
            _tending(p, t, part, value, by)
        return p.apply(RULES[x.op](*(mapping(t, part) for part in x.args), *limit.args), *by)
    if x.op == "if" and t.shape not in x.args[0].free:
        for condition, k in (x.args[0], 1), (~x.args[0], 2):
            with p.proving(implies(condition, goal)) as q:
                restate(q, _tending(q, t, x.args[k], limit.args[k], by), f, limit)
        return p.have(goal)
    if x.op == "call" and x.data in (total, product):
        (count, entry), entry_limit = x.args, limit.args[1]
        i = whole("i", below=count)
        with p.proving(forall(i, converges(mapping(t, entry(i)), entry_limit(i)))) as q:
            _tending(q, t, entry(i), entry_limit(i), by)
        rule = limit_of_total if x.data is total else limit_of_products
        return p.apply(rule(count, mapping(t, entry), entry_limit), *by)
    if x.op == "call" and isinstance(x.data, Definition):
        inner = _tending(p, t, x.data.function(*x.args), x.data.function(*limit.args), by)
        return restate(p, inner, f, limit, *unfoldings(x.data, [goal]))
    return p.have(goal, *by)
