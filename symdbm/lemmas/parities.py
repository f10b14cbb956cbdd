"""The states with an even number of ones, and the uniform distribution on them."""

from symdbm.lemmas.bits import doubled_power, flipped_bits, flipped_state, flipped_twice
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import constant_sum, equal_sums, scaled_sum
from symdbm.lemmas.partitions import mirrored_sum
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import TRUTH, define, forall, function, if_else, implies, indicator, term, total, whole
from symdbm.logic.machines import VECTOR, bit, flip, is_distribution
from symdbm.logic.terms import Variable

count, n, j, y, z = whole("n"), whole("n", 1), whole("j"), whole("y"), whole("z")
x, i, v = whole("x", below=2**n), whole("i", below=n), Variable("v", TRUTH)
w, g = function("w", VECTOR), function("g", VECTOR)

is_even = define(
    "is_even",
    (count, y),
    lambda is_even: if_else(count <= 0, True, is_even(count - 1, y) != bit(y, count - 1)),
    TRUTH,
    decreasing=count,
)
"""An even number of the n units are on."""
parity = define("parity", (count, y), if_else(is_even(count, y), 1 / 2 ** (count - 1), 0))


@lemma(forall(count, y, j, is_even(count, flip(y, j)) == (is_even(count, y) != (j < count))))
def flipped_parity(p: Proof) -> None:
    p.induct(count)
    p.by(flipped_bits(y, j, count - 1), *(Fact(is_even.equation)(count, state) for state in (y, flip(y, j))))


_unit = whole("i", below=count)


@lemma(
    forall(
        count,
        y,
        z,
        implies(
            forall(_unit, bit(y, _unit) != bit(z, _unit)),
            (is_even(count, y) == is_even(count, z)) == (count % 2 == 0),
        ),
    )
)
def opposite_parity(p: Proof) -> None:
    """Opposite strings have the same parity only if their length is even."""
    p.induct(count)
    p.by(*(Fact(is_even.equation)(count, state) for state in (y, z)))


@lemma(
    forall(n, i, w, g, implies(forall(x, w(x) + w(flip(x, i)) == g(x)), 2 * total(2**n, w) == total(2**n, g)))
)
def halved_sum(p: Proof) -> None:
    p.apply(equal_sums(2**n, lambda x: w(x) + w(flip(x, i)), g))
    p.apply(mirrored_sum(2**n, lambda x: flip(x, i), w), flipped_state(n=n, i=i), flipped_twice(j=i))


@lemma(forall(n, total(2**n, lambda x: indicator(is_even(n, x))) == 2 ** (n - 1)))
def even_states(p: Proof) -> None:
    """Half of the states are even."""
    p.apply(halved_sum(n, 0, p.goal.args[0].args[1], lambda x: 1), flipped_parity(n, x, 0))
    p.apply(constant_sum(2**n, lambda x: 1, 1))
    p.by(doubled_power(n - 1))


@lemma(
    forall(
        n,
        i,
        v,
        implies(
            n >= 2, 2 * total(2**n, lambda x: indicator(is_even(n, x) & (bit(x, i) == v))) == 2 ** (n - 1)
        ),
    )
)
def even_states_by_unit(p: Proof) -> None:
    """Each unit is on in half of the even states."""
    other, agrees = if_else(i == 0, 1, 0), term(lambda x: indicator(bit(x, i) == v), VECTOR)
    flips = flipped_parity(n, x, other), flipped_bits(x, other, i)
    p.apply(halved_sum(n, other, lambda x: indicator(is_even(n, x) & (bit(x, i) == v)), agrees), *flips)
    p.apply(halved_sum(n, i, agrees, lambda x: 1), flipped_bits(x, i, i))
    p.apply(constant_sum(2**n, lambda x: 1, 1))
    p.by(doubled_power(n - 1))


@lemma(forall(n, is_distribution(2**n, parity(n))))
def parity_is_distribution(p: Proof) -> None:
    """Equal masses on the 2^(n−1) even strings make a distribution."""
    p.apply(scaled_sum(2**n, 1 / 2 ** (n - 1), lambda x: indicator(is_even(n, x)), parity(n)), parity)
    p.unfold()
    p.by(even_states(n), parity)
