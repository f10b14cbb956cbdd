"""The bits of a state, and sums over all states."""

from symdbm.lemmas.exponentials import exp_of_total, exp_of_zero
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import equal_products, equal_sums, scaled_sum, split_sum
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import (
    WHOLE,
    Term,
    define,
    exp,
    forall,
    function,
    if_else,
    implies,
    mapping,
    product,
    total,
    whole,
)
from symdbm.logic.functions import whole_power
from symdbm.logic.machines import SET, VECTOR, bit, dot, flip

n, i, j, x, y = map(whole, "nijxy")
a, b, unit = whole("a", below=2**n), whole("b", below=2**n), whole("i", below=n)
u, v, bits = function("u", VECTOR), function("v", VECTOR), function("f", SET)

state_of = define(
    "state",
    (n, bits),
    lambda state: if_else(n <= 0, 0, state(n - 1, bits) + if_else(bits(n - 1), 2 ** (n - 1), 0)),
    WHOLE,
    decreasing=n,
)
"""The state of n units in which unit i is on where f(i) holds."""


@lemma(forall(n, 2 ** (n + 1) == 2 * 2**n))
def doubled_power(p: Proof) -> None:
    p.by(whole_power)


@lemma(forall(i, j, 2 ** (i + j) == 2**i * 2**j))
def added_exponents(p: Proof) -> None:
    p.induct(j)
    p.by(whole_power)


@lemma(forall(i, j, implies(i < j, 2 * 2**i <= 2**j)))
def power_rises(p: Proof) -> None:
    p.induct(j)
    p.by(whole_power)


@lemma(forall(n, n < 2**n))
def power_above_exponent(p: Proof) -> None:
    p.induct(n)
    p.by(whole_power)


@lemma(forall(i, ~bit(0, i)))
def bits_of_zero(p: Proof) -> None:
    p.induct(i)
    p.by(bit)


@lemma(forall(n, a, i, implies(i >= n, ~bit(a, i))))
def high_bits(p: Proof) -> None:
    """A state of n units has no higher bit."""
    earlier = p.induct(n)
    p.by(earlier(a=a // 2, i=i - 1), bit, whole_power, bits_of_zero(i))


@lemma(forall(n, a, b, implies(forall(unit, bit(a, unit) == bit(b, unit)), a == b)))
def equal_states(p: Proof) -> None:
    earlier, same = p.induct(n), p.have(forall(unit, bit(a, unit) == bit(b, unit)))
    with p.proving(forall(i, implies(i < n - 1, bit(a // 2, i) == bit(b // 2, i)))) as q:
        q.by(same(i + 1), bit)
    p.have(implies(n >= 1, a % 2 == b % 2), same(0), bit)
    p.by(earlier(a=a // 2, b=b // 2), whole_power)


@lemma(forall(x, j, i, (flip(x, j) >= 0) & (bit(flip(x, j), i) == (bit(x, i) != (i == j)))))
def flipped_bits(p: Proof) -> None:
    earlier = p.induct(j)
    p.use(earlier(x=x // 2, i=i - 1), earlier(x=x // 2))
    p.have(implies(j >= 1, (flip(x, j) // 2 == flip(x // 2, j - 1)) & (flip(x, j) % 2 == x % 2)), flip)
    p.have(implies(j == 0, (flip(x, j) // 2 == x // 2) & (flip(x, j) % 2 != x % 2)), flip)
    p.by(Fact(bit.equation)(x, i), Fact(bit.equation)(flip(x, j), i))


@lemma(forall(n, a, unit, (flip(a, unit) >= 0) & (flip(a, unit) < 2**n) & (flip(a, unit) != a)))
def flipped_state(p: Proof) -> None:
    earlier = p.induct(n)
    p.by(earlier(a=a // 2, i=unit - 1), Fact(flip.equation)(a, unit), whole_power)


@lemma(forall(x, j, flip(flip(x, j), j) == x))
def flipped_twice(p: Proof) -> None:
    earlier = p.induct(j)
    p.have(implies(j >= 1, (flip(x, j) // 2 == flip(x // 2, j - 1)) & (flip(x, j) % 2 == x % 2)), flip)
    p.by(earlier(x=x // 2), Fact(flip.equation)(x, j), Fact(flip.equation)(flip(x, j), j))


@lemma(forall(n, a, i, bit(a + 2**n, i) == (bit(a, i) | (i == n))))
def top_bit(p: Proof) -> None:
    earlier = p.induct(n)
    p.have(
        implies(n >= 1, ((a + 2**n) // 2 == a // 2 + 2 ** (n - 1)) & ((a + 2**n) % 2 == a % 2)), whole_power
    )
    p.use(Fact(bit.equation)(a, i), Fact(bit.equation)(a + 2**n, i), bits_of_zero(i - 1))
    p.by(earlier(a=a // 2, i=i - 1), whole_power)


@lemma(forall(n, bits, (state_of(n, bits) >= 0) & (state_of(n, bits) < 2**n)))
def state_in_cube(p: Proof) -> None:
    p.induct(n)
    p.by(state_of, whole_power)


@lemma(forall(n, bits, i, bit(state_of(n, bits), i) == ((i < n) & bits(i))))
def bits_of_state(p: Proof) -> None:
    p.induct(n)
    p.use(state_in_cube(n - 1, bits), top_bit(n - 1, state_of(n - 1, bits), i), bits_of_zero(i))
    p.by(Fact(state_of.equation)(n, bits))


def _chosen(count: Term, x: Term) -> Term:
    return product(count, lambda i: if_else(bit(x, i), u(i), v(i)))


@lemma(forall(n, u, v, total(2**n, lambda x: _chosen(n, x)) == product(n, lambda i: u(i) + v(i))))
def sum_over_states(p: Proof) -> None:
    """A sum of products over all states is a product of sums."""
    p.induct(n)
    half, whole_term = 2 ** (n - 1), mapping(x, _chosen(n, x))
    with p.proving(implies(n >= 1, p.goal)) as q:
        low = whole("x", below=half)
        q.have(forall(low, whole_term(low) == v(n - 1) * _chosen(n - 1, low)), product, high_bits(n - 1))
        with q.proving(forall(low, whole_term(half + low) == u(n - 1) * _chosen(n - 1, low))) as r:
            r.use(top_bit(n - 1, low))
            r.apply(equal_products(n - 1, _chosen(n, half + low).args[1], _chosen(n, low).args[1]))
            r.have(bit(half + low, n - 1))
            r.by(product)
        q.apply(scaled_sum(half, v(n - 1), lambda x: _chosen(n - 1, x), whole_term))
        q.apply(scaled_sum(half, u(n - 1), lambda x: _chosen(n - 1, x), lambda x: whole_term(half + x)))
        q.have(2**n == half + half, whole_power)
        q.by(split_sum(half, half, whole_term), Fact(product.equation)(n, lambda i: u(i) + v(i)))
    p.have(implies(n == 0, p.goal), whole_power, Fact(total.equation)(1, whole_term), total, product)


@lemma(forall(n, u, x, exp(dot(n, u, x)) == product(n, lambda i: if_else(bit(x, i), exp(u(i)), 1))))
def exp_of_dot(p: Proof) -> None:
    terms = mapping(i, if_else(bit(x, i), u(i), 0))
    p.apply(equal_products(n, lambda i: exp(terms(i)), p.goal.args[1].args[1]), exp_of_zero)
    p.by(exp_of_total(n, terms), dot)


@lemma(forall(n, u, total(2**n, lambda x: exp(dot(n, u, x))) == product(n, lambda i: exp(u(i)) + 1)))
def summed_out(p: Proof) -> None:
    """Units that are joined to nothing else are summed out one by one."""
    factored = sum_over_states(n, lambda i: exp(u(i)), lambda i: 1)
    both = p.apply(factored).formula.args[0].args[1]
    p.apply(equal_sums(2**n, lambda x: exp(dot(n, u, x)), both), exp_of_dot(n, u))
