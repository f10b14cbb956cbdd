"""The Hamming code on m = 2^k − 1 units: it is perfect, and has 2^(m−k) words.

Unit j has the syndrome j + 1. Only a state's lowest m units count, so it may have others above them.
"""

from symdbm.lemmas.affine import beyond_star, in_star, terms
from symdbm.lemmas.bits import (
    added_exponents,
    bits_of_state,
    bits_of_zero,
    equal_states,
    flipped_bits,
    flipped_state,
    flipped_twice,
    power_above_exponent,
    state_in_cube,
    state_of,
)
from symdbm.lemmas.counting import count, count_is_sum, member_is_nth, nth, nth_member, ones
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import added_sums, changed_term, constant_sum, equal_sums
from symdbm.lemmas.partitions import fibre, is_below, mirrored_sum, sum_by_fibres
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import TRUTH, Term, define, exists, forall, if_else, implies, mapping, whole
from symdbm.logic.machines import bit, distance, flip

k, r, u, y, z, c, N = map(whole, "kruyzcN")
m = 2**k - 1
n, j, row = whole("n", m), whole("j", below=m), whole("r", below=k)
x, a, number = whole("x", below=2**n), whole("a", below=2**n), whole("c", below=2 ** (n - k))

fails = define(
    "fails",
    (N, y, r),
    lambda fails: if_else(N <= 0, False, fails(N - 1, y, r) != (bit(y, N - 1) & bit(N, r))),
    TRUTH,
    decreasing=N,
)
"""Of the first N units, an odd number are on and have bit r in their syndrome."""
syndrome = define("syndrome", (k, y), state_of(k, fails(m, y)))
is_codeword = define("is_codeword", (k, y), syndrome(k, y) == 0)
decoded = define("decoded", (k, y), if_else(is_codeword(k, y), y, flip(y, syndrome(k, y) - 1)))
codeword = define("codeword", (n, k, c), nth(2**n, is_codeword(k), c))
"""The states of n units whose lowest m are a codeword, in rising order from c = 0."""
codeword_number = define("codeword_number", (k, y), count(y, is_codeword(k)))


@lemma(forall(k, y, is_below(syndrome(k, y), 2**k)))
def syndrome_range(p: Proof) -> None:
    p.by(syndrome, state_in_cube(k, fails(m, y)))


@lemma(forall(k, y, row, bit(syndrome(k, y), row) == fails(m, y, row)))
def syndrome_bits(p: Proof) -> None:
    p.by(syndrome, bits_of_state(k, fails(m, y), row))


@lemma(forall(N, y, u, r, fails(N, flip(y, u), r) == (fails(N, y, r) != ((u < N) & bit(u + 1, r)))))
def flipped_check(p: Proof) -> None:
    p.induct(N)
    p.by(flipped_bits(y, u, N - 1), *(Fact(fails.equation)(N, state, r) for state in (y, flip(y, u))))


@lemma(
    forall(
        k,
        y,
        u,
        row,
        bit(syndrome(k, flip(y, u)), row) == (bit(syndrome(k, y), row) != ((u < m) & bit(u + 1, row))),
    )
)
def flipped_syndrome(p: Proof) -> None:
    """A flip adds the unit's syndrome to the state's, bit by bit."""
    both = (syndrome_bits(k, state, row) for state in (y, flip(y, u)))
    p.by(flipped_check(m, y, u, row), flipped_bits(y, u, 0), *both)


def _agree(units: Term) -> Term:
    unit = whole("j", below=units)
    return forall(unit, bit(y, unit) == bit(z, unit))


@lemma(forall(N, y, z, r, implies(_agree(N), fails(N, y, r) == fails(N, z, r))))
def same_check(p: Proof) -> None:
    p.induct(N)
    p.by(*(Fact(fails.equation)(N, state, r) for state in (y, z)))


@lemma(forall(k, y, z, implies(_agree(m), syndrome(k, y) == syndrome(k, z))))
def same_syndrome(p: Proof) -> None:
    p.use(syndrome_range(k, y), syndrome_range(k, z))
    with p.proving(forall(row, bit(syndrome(k, y), row) == bit(syndrome(k, z), row))) as q:
        q.by(same_check(m, y, z, row), syndrome_bits(k, y, row), syndrome_bits(k, z, row))
    p.by(equal_states(k, syndrome(k, y), syndrome(k, z)))


@lemma(forall(N, r, ~fails(N, 0, r)))
def zero_fails_nothing(p: Proof) -> None:
    p.induct(N)
    p.by(Fact(fails.equation)(N, 0, r), bits_of_zero(N - 1))


@lemma(forall(k, is_codeword(k, 0)))
def zero_is_codeword(p: Proof) -> None:
    p.have(forall(row, ~bit(syndrome(k, 0), row)), syndrome_bits(k, 0), zero_fails_nothing(m))
    p.by(equal_states(k, syndrome(k, 0), 0), syndrome_range(k, 0), bits_of_zero, is_codeword)


@lemma(forall(k, y, j, is_codeword(k, flip(y, j)) == (syndrome(k, y) == j + 1)))
def flip_to_codeword(p: Proof) -> None:
    """The syndrome names the one unit whose flip gives a codeword."""
    before, after = syndrome(k, y), syndrome(k, flip(y, j))
    p.use(syndrome_range(k, y), syndrome_range(k, flip(y, j)), flipped_bits(y, j, 0))
    p.use(flipped_syndrome(k, y, j), bits_of_zero)
    p.have(implies(after == 0, before == j + 1), equal_states(k, before, j + 1))
    p.have(implies(before == j + 1, after == 0), equal_states(k, after, 0))
    p.by(is_codeword)


@lemma(forall(k, y, j, is_codeword(k, y) == (syndrome(k, flip(y, j)) == j + 1)))
def flip_from_codeword(p: Proof) -> None:
    p.by(flip_to_codeword(k, flip(y, j), j), flipped_twice(y, j), flipped_bits(y, j, 0))


@lemma(forall(k, n, x, is_below(decoded(k, x), 2**n) & is_codeword(k, decoded(k, x))))
def decoded_is_codeword(p: Proof) -> None:
    unit = syndrome(k, x) - 1
    p.use(syndrome_range(k, x), flip_to_codeword(k, x, unit), flipped_state(n, x, unit))
    p.by(decoded, Fact(is_codeword.equation)(k, x))


@lemma(forall(k, n, a, x, implies(is_codeword(k, a), in_star(m, x, a) == (decoded(k, x) == a))))
def code_is_perfect(p: Proof) -> None:
    """Each state is in the star of exactly one codeword: it is that word, or next to it."""
    unit, neighbour = syndrome(k, x) - 1, exists(j, x == flip(a, j))
    p.use(Fact(decoded.equation)(k, x), Fact(is_codeword.equation)(k, x), syndrome_range(k, x))
    with p.proving(implies(neighbour, decoded(k, x) == a)) as q:
        arm = q.obtain(neighbour)
        q.by(flip_from_codeword(k, a, arm), flipped_twice(a, arm))
    with p.proving(implies(decoded(k, x) == a, x != a, neighbour)) as q:
        q.take(unit)
        q.by(flipped_twice(x, unit))


word, other = whole("a", below=2**m), whole("b", below=2**m)


@lemma(
    forall(
        k,
        word,
        other,
        implies(is_codeword(k, word), is_codeword(k, other), word != other, distance(m, word, other) >= 3),
    )
)
def codewords_are_apart(p: Proof) -> None:
    """One step from a codeword towards another leaves two more."""
    unit = p.obtain(exists(j, bit(word, j) != bit(other, j)), equal_states(m, word, other))
    near = flip(word, unit)
    p.apply(flipped_state(m, word, unit))
    with p.proving(forall(j, other != flip(near, j))) as q:
        q.by(flip_to_codeword(k, near, j), flip_from_codeword(k, word, unit), flipped_twice(word, unit))
    p.have(other != near, flip_from_codeword(k, word, unit), is_codeword)
    rest = p.apply(beyond_star(m, near, other)).formula.args[0]
    p.apply(changed_term(m, terms(distance(m, word, other)), rest.args[1], unit), flipped_bits(word, unit))
    p.by(distance, flipped_bits(word, unit, unit))


@lemma(forall(k, n, count(2**n, is_codeword(k)) == 2 ** (n - k)))
def codeword_count(p: Proof) -> None:
    """The 2^k syndromes are equally common, since a flip exchanges any of them with 0."""
    p.use(power_above_exponent(k))
    s, words = whole("s", below=2**k), ones(2**n, is_codeword(k))
    having = mapping(s, fibre(2**n, syndrome(k), lambda x: 1, s))
    with p.proving(forall(s, having(s) == words)) as q:
        own, coded = having(s).args[1], words.args[1]
        with q.proving(implies(s == 0, q.goal)) as case:
            case.apply(equal_sums(2**n, own, coded), is_codeword)
        with q.proving(implies(s > 0, q.goal)) as case:
            both = mapping(x, coded(x) + coded(flip(x, s - 1)))
            mirrored = mirrored_sum(2**n, lambda x: flip(x, s - 1), coded)
            case.apply(mirrored, flipped_state(n=n, i=s - 1), flipped_twice(j=s - 1))
            case.apply(added_sums(2**n, coded, own, both), flip_to_codeword(k=k, j=s - 1))
    p.apply(constant_sum(2**k, having, words))
    p.apply(sum_by_fibres(2**k, 2**n, syndrome(k), lambda x: 1), syndrome_range(k))
    p.apply(constant_sum(2**n, lambda x: 1, 1))
    size = p.have(2**k * count(2**n, is_codeword(k)) == 2**n, count_is_sum(2**n, is_codeword(k)))
    p.by(size, added_exponents(k, n - k), power_above_exponent(k), only=True)


_word, _number = codeword(n, k, number), codeword_number(k, x)


@lemma(
    forall(
        k, n, number, is_below(_word, 2**n) & is_codeword(k, _word) & (codeword_number(k, _word) == number)
    )
)
def numbered_codeword(p: Proof) -> None:
    """Each number below 2^(n−k) has a codeword of its own."""
    p.by(nth_member(2**n, is_codeword(k), number), codeword_count(k, n), codeword_number, codeword)


@lemma(
    forall(
        k, n, x, implies(is_codeword(k, x), is_below(_number, 2 ** (n - k)) & (codeword(n, k, _number) == x))
    )
)
def codeword_is_numbered(p: Proof) -> None:
    p.by(member_is_nth(2**n, is_codeword(k), x), codeword_count(k, n), codeword_number, codeword)
