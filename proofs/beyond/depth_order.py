"""The depth of the `hamming` schedule."""

from fractions import Fraction

from symdbm.constructions.schedules.closed_form import DEPTH_CONSTANT, hamming_depth
from symdbm.lemmas.bits import added_exponents, doubled_power, power_above_exponent, power_rises
from symdbm.lemmas.closure import larger_universal_model
from symdbm.lemmas.rbms import larger_universal_rbm
from symdbm.lemmas.stacks import dbns_are_a_stack, deeper_universal, is_stack, narrow
from symdbm.logic import (
    WHOLE,
    ceiling,
    define,
    exists,
    forall,
    function,
    if_else,
    implies,
    mapping,
    positive,
    real,
    whole,
)
from symdbm.logic.functions import whole_power
from symdbm.logic.machines import DBM, DBN, MODEL, RBM, is_universal
from symdbm.logic.values import value
from symdbm.proofs._parts import deep_universal, universal
from symdbm.proofs.beyond._hamming_layers import (
    next_centres,
    next_group,
    next_tails,
    star_layer,
    three_phases,
    words_are_reached,
)
from symdbm.proofs.montufar.m_theorem_1 import dbms_are_a_stack
from symdbm.proofs.montufar_ay.ma_corollary_2 import corollary_2
from symdbm.steps import Proof, Steps, cases, earlier, illustration, lemma, statement

n, k, L, stack = whole("n", 1), whole("k", 2), whole("L", 1), function("M", WHOLE, MODEL)
M = 2**k
m = M - 1
r = n - m
GROUPS, ROUNDS = ceiling(2 ** (m - k) / r), ceiling(2 ** (n - 1 - k) / m)
BOUND = DEPTH_CONSTANT * 2**n / n**2

depth = define("D", (n, k), 2**m - 2 ** (m - k) - 1 + GROUPS * (2**r - 1) + ROUNDS)
"""The depth of the `hamming` schedule with a code on m = 2^k − 1 units."""

things, size, j = whole("a"), whole("b", 1), whole("j", 8)
_parts = ceiling(things / size)


@lemma(forall(things, size, (_parts >= 0) & (_parts * size >= things) & ((_parts - 1) * size < things)))
def rounded_up(p: Proof) -> None:
    p.by()


@lemma(
    forall(
        n, k, L, stack, implies(M <= n, is_stack(n, stack), L >= depth(n, k), is_universal(stack(L), 2**n))
    )
)
def formula_is_enough(p: Proof) -> None:
    """With the top, the three phases take at most D(n, k) layers."""
    p.use(power_above_exponent(k))
    p.apply(rounded_up(2 ** (m - k), r))
    p.apply(rounded_up(2 ** (n - 1 - k), m))
    p.apply(
        three_phases(k, n, stack, GROUPS, ROUNDS, L), depth, doubled_power(m - 1), power_rises(m - k, m - 1)
    )


FITS = (n < 3 * M) & (3 * M <= 2 * n)


@lemma(forall(n, implies(n >= 6, exists(k, FITS))))
def code_fits(p: Proof) -> None:
    """Some power of two M = 2^k has n/3 < M ≤ 2n/3."""
    earlier, goal = p.induct(n), p.goal
    with p.proving(implies(n == 6, goal)) as q:
        q.take(2)
    with p.proving(implies(n > 6, goal)) as q:
        before = q.obtain(earlier())
        q.take(if_else(n < 3 * 2**before, before, before + 1))
        q.by(doubled_power(before))


@lemma(forall(j, 4 * j**2 <= 2**j))
def square_below_power(p: Proof) -> None:
    p.induct(j)
    p.by(doubled_power(j - 1), doubled_power(7))


a, b, c, s, N = real("a"), positive("b"), positive("c"), positive("s"), positive("N")


@lemma(forall(a, b, c, s, N, implies(a * b <= N, s <= c * b, a <= c * (N / s))))
def term_is_small(p: Proof) -> None:
    p.by()


@lemma(forall(n, k, implies(n >= 24, FITS, depth(n, k) <= BOUND)))
def large_count(p: Proof) -> None:
    """Then D(n, k) ≤ 2ⁿ/(M·r) + 2ⁿ/(2·M·m) + 2^m + 2^r. From n = 24 on, these are at most 9/2, 24/5, 9/8
    and 9/2 times 2ⁿ/n²."""
    large = p.have(M >= 16, power_rises(k, 3), power_rises(3, k))
    words, pairs, fits = 2 ** (m - k), 2 ** (n - 1 - k), p.apply(power_above_exponent(k))
    states = p.have(2**n == 2**m * 2**r, added_exponents(m, r))
    in_words = p.have(2**m == words * M, added_exponents(m - k, k), fits)
    in_pairs = p.have(2**n == 2 * pairs * M, added_exponents(n - 1 - k, k), doubled_power(n - 1), fits)
    groups, rounds = p.apply(rounded_up(words, r), fits), p.apply(rounded_up(pairs, m), fits)
    terms = [
        ((GROUPS - 1) * 2**r, M * r, Fraction(9, 2), [groups, states, in_words]),
        (ROUNDS - 1, 2 * M * m, Fraction(24, 5), [rounds, in_pairs, large]),
        (2**m, 2**r, Fraction(9, 8), [states, square_below_power(r - 1), doubled_power(r - 1)]),
        (2**r, 2**m, Fraction(9, 2), [states, square_below_power(M), doubled_power(m)]),
    ]
    bounds = []
    for part, divisor, most, by in terms:
        known = p.have((divisor > 0) & (part * divisor <= 2**n) & (n**2 <= most * divisor), *by, only=True)
        rule = term_is_small(part, divisor, most, n**2, 2**n)
        bounds.append(p.have(part <= most * (2**n / n**2), known, rule, only=True))
    p.by(*bounds, groups, fits, depth, only=True)


small, code = whole("n", 4, below=24), whole("k", 2, below=5)


@lemma(forall(small, exists(code, (2**code <= small) & (depth(small, code) <= mapping(n, BOUND)(small)))))
def small_count(p: Proof) -> None:
    """From n = 4 to 23, evaluate the formula."""
    p.use(power_above_exponent)
    p.compute(small_count.claim)


@lemma(forall(n, stack, implies(n <= 3, is_stack(n, stack), is_universal(stack(1), 2**n))))
def top_is_enough(p: Proof) -> None:
    """For n ≤ 3 the top alone is universal, by Corollary 2."""
    p.apply(
        larger_universal_rbm(n, 2 ** (n - 1) - 1, n), corollary_2(n), whole_power, whole_power, whole_power
    )
    p.apply(larger_universal_model(RBM(n, n), stack(1), 2**n), is_stack)


@lemma(forall(n, L, stack, implies(L >= BOUND, is_stack(n, stack), is_universal(stack(L), 2**n))))
def bound_is_enough(p: Proof) -> None:
    """So some code's depth is within the bound, or the top is enough."""
    goal, good = p.goal, exists(k, (M <= n) & (depth(n, k) <= BOUND))
    with p.proving(implies(n >= 24, good)) as q:
        own = q.obtain(code_fits(n))
        q.apply(large_count(n, own))
        q.take(own)
    with p.proving(implies(n >= 4, n < 24, good)) as q:
        q.take(q.obtain(small_count(n)))
    with p.proving(implies(n >= 4, goal)) as q:
        q.apply(formula_is_enough(n, q.obtain(good), L, stack))
    p.by(top_is_enough(n, stack), deeper_universal(n, stack, 1, L))


@lemma(forall(n, L, implies(L >= BOUND, deep_universal(n, L))))
def depth_order(p: Proof) -> None:
    """DBNs and DBMs both gain what a feedforward layer gains."""
    p.apply(bound_is_enough(n, L, DBN(narrow(n))), dbns_are_a_stack(n))
    p.apply(bound_is_enough(n, L, DBM(narrow(n))), dbms_are_a_stack(n))


@statement("Depth O(2ⁿ/n²) by the closed form", claim=depth_order, place=34)
def proof(large: bool = False) -> Steps:
    """A DBN or DBM with L hidden layers of n units approximates every distribution on n units, if
    L ≥ 16·2ⁿ/n². That is the order of the necessary depth."""
    yield earlier("star-unit", "one unit moves all the neighbours of a centre")
    yield earlier("m-proposition-10", "or one pair of states")
    yield from (words_are_reached, star_layer, next_tails, next_group, next_centres, three_phases)
    yield from (formula_is_enough, code_fits, large_count, small_count, top_is_enough)
    yield from (bound_is_enough, depth_order)

    def is_built(n: int) -> bool:
        return all(value(depth(n, k)) == hamming_depth(n, k) for k in range(2, n.bit_length()))

    yield illustration(cases("For each code, D is the `hamming` schedule's depth", is_built, n=range(4, 70)))
    yield illustration(
        cases(
            "The kernel accepts that schedule, which is no deeper than its formula",
            lambda n: universal("dbm", n, "hamming", hamming_depth(n)),
            n=range(1, 18 if large else 15),
        )
    )


if __name__ == "__main__":
    proof.main()
