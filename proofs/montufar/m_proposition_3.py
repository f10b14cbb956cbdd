"""Proposition 3 of Montúfar (2015). The two facts that the paper cites are proved here."""

from collections.abc import Callable
from typing import Any

from symdbm.lemmas.affine import terms
from symdbm.lemmas.bits import (
    bits_of_state,
    equal_states,
    flipped_state,
    power_rises,
    state_in_cube,
    state_of,
)
from symdbm.lemmas.closure import approximation
from symdbm.lemmas.dbms import dbm_marginal_is_positive, from_layer, has_units, one_layer_is_rbm
from symdbm.lemmas.divergences import close_in_divergence
from symdbm.lemmas.finite_sums import added_sums, constant_sum, ordered_sums
from symdbm.lemmas.modes import (
    is_on,
    is_strong_mode,
    likeliest,
    likeliest_bits,
    mixture_is_distribution,
    mixtures,
    strong_mode_is_likeliest,
)
from symdbm.lemmas.parities import (
    even_states,
    even_states_by_unit,
    flipped_parity,
    is_even,
    opposite_parity,
    parity,
    parity_is_distribution,
)
from symdbm.lemmas.partitions import covered_sum, is_below, mirrored_sum, tight_sums
from symdbm.logic import (
    TRUTH,
    WHOLE,
    Term,
    exists,
    forall,
    function,
    if_else,
    implies,
    indicator,
    mapping,
    term,
    total,
    whole,
)
from symdbm.logic.machines import (
    DBM,
    DBN,
    FF,
    MATRIX,
    MODEL,
    VECTOR,
    bit,
    dbm_marginal,
    dot,
    flip,
    in_closure,
    is_universal,
)
from symdbm.logic.terms import Variable
from symdbm.proofs.montufar.m_proposition_6 import total_probability
from symdbm.steps import Proof, Steps, cases, earlier, illustration, lemma, statement, states, subsets

n, m, L, sizes = whole("n", 1), whole("m"), whole("L", 1), function("n", WHOLE, WHOLE)
x, h, i, v = whole("x", below=2**n), whole("h", below=2**m), whole("i", below=n), Variable("v", TRUTH)
W, (b, q, w), M = function("W", MATRIX), (function(name, VECTOR) for name in "bqw"), function("M", MODEL)
best, first_layer = likeliest(n, m, W, b), mixtures(sizes(0), sizes(1))


def is_wide(n: Term, m: Term) -> Term:
    return m >= if_else(n % 2 == 1, n, n - 1)


@lemma(forall(sizes, L, q, implies(has_units(sizes), DBM(sizes, L, q), first_layer(q))))
def dbm_mixes(p: Proof) -> None:
    """A DBM's visible distribution mixes one product for each state of its first hidden layer."""
    weights, biases = p.obtain(DBM(sizes, L, q))
    p.apply(total_probability(sizes, L, weights, biases))
    p.apply(dbm_marginal_is_positive(sizes, weights, biases, L, 1))
    p.take(weights(0), biases(0), dbm_marginal(sizes, weights, biases, L, 1))


@lemma(forall(sizes, L, q, implies(has_units(sizes), DBN(sizes, L, q), first_layer(q))))
def dbn_mixes(p: Proof) -> None:
    """So does a DBN's."""
    earlier, upper = p.induct(L), from_layer(1, sizes)
    with p.proving(implies(L == 1, p.goal)) as inner:
        inner.apply(dbm_mixes(sizes, 1, q), one_layer_is_rbm(sizes, q), DBN)
    with p.proving(implies(L > 1, p.goal)) as inner:
        weights, biases, above = inner.obtain(FF(sizes(0), sizes(1), DBN(upper, L - 1), q), DBN)
        inner.apply(earlier(n=upper, q=above))
        inner.apply(mixture_is_distribution(upper(0), upper(1), above))
        inner.take(weights, biases, above)


covers = forall(x, implies(is_even(n, x), exists(h, best(h) == x)))


@lemma(
    forall(
        n,
        M,
        implies(
            in_closure(M, 2**n, parity(n)),
            exists(q, M(q) & forall(x, implies(is_even(n, x), is_strong_mode(n, q, x)))),
        ),
    )
)
def even_strings_are_modes(p: Proof) -> None:
    """Near the uniform distribution on the even strings, each of them outweighs all its neighbours."""
    mass, error = 1 / 2 ** (n - 1), 1 / 2 ** (n - 1) / (n + 1)
    margin = p.have((error > 0) & (n * error + error == mass), only=True)
    near = approximation(p, in_closure(M, 2**n, parity(n)), error)
    close = p.last
    with p.proving(forall(x, implies(is_even(n, x), is_strong_mode(n, near, x)))) as inner:
        around = mapping(i, near(flip(x, i)))
        inner.have(
            forall(i, around(i) <= error),
            close(flip(x, i)),
            flipped_state(n, x, i),
            flipped_parity(n, x, i),
            parity,
        )
        inner.apply(ordered_sums(n, around, lambda i: error))
        inner.apply(constant_sum(n, lambda i: error, error))
        inner.by(close(x), margin, parity, is_strong_mode)
    p.take(near)


is_mixed = forall(q, implies(M(q), mixtures(n, m)(q)))


@lemma(forall(n, m, M, implies(is_mixed, in_closure(M, 2**n, parity(n)), exists(W, b, covers))))
def even_strings_are_covered(p: Proof) -> None:
    """So each even string is the likeliest one given some hidden state."""
    near = p.obtain(even_strings_are_modes(n, M))
    weights, biases, above = p.obtain(mixtures(n, m)(near))
    p.take(weights, biases)
    p.introduce()
    p.apply(strong_mode_is_likeliest(n, m, weights, biases, above, near, x))


def counted(p: Proof, is_counted: Callable[[Term], Term]) -> None:
    """At least as many hidden states give these even strings as there are strings."""
    p.apply(covered_sum(2**n, 2**m, best, lambda x: indicator(is_counted(x))), likeliest_bits(n, m, W, b))


@lemma(
    forall(n, m, W, b, implies(covers, (m >= n - 1) & implies(m == n - 1, forall(h, is_even(n, best(h))))))
)
def pigeonhole(p: Proof) -> None:
    """There are 2^(n−1) even strings, so m ≥ n − 1; and if m = n − 1, every hidden state gives one."""
    gives_even = term(lambda h: indicator(is_even(n, best(h))), VECTOR)
    counted(p, is_even(n))
    p.apply(even_states(n))
    p.apply(ordered_sums(2**m, gives_even, lambda h: 1))
    p.apply(constant_sum(2**m, lambda h: 1, 1))
    p.have(m >= n - 1, power_rises(m, n - 1))
    with p.proving(p.goal.args[1]) as inner:
        inner.apply(tight_sums(2**m, gives_even, lambda h: 1, h))


def opposite(h: Any) -> Term:
    return state_of(m, lambda j: ~bit(h, j))


def on(h: Any) -> Term:
    return is_on(m, W, b, i, h)


@lemma(forall(m, h, is_below(opposite(h), 2**m) & (opposite(opposite(h)) == h)))
def opposite_twice(p: Proof) -> None:
    for state in h, opposite(h):
        p.use(state_in_cube(*opposite(state).args), bits_of_state(*opposite(state).args))
    p.apply(equal_states(m, opposite(opposite(h)), h))


@lemma(forall(m, w, h, dot(m, w, h) + dot(m, w, opposite(h)) == total(m, w)))
def opposite_inputs(p: Proof) -> None:
    """A unit's inputs from two opposite hidden states have the same sum, whichever the pair."""
    p.apply(
        added_sums(m, terms(dot(m, w, h)), terms(dot(m, w, opposite(h))), w), bits_of_state(*opposite(h).args)
    )
    p.by(dot)


@lemma(
    forall(
        n,
        m,
        W,
        b,
        i,
        v,
        implies(covers, n >= 2, m == n - 1, 2 * total(2**m, lambda h: indicator(on(h) == v)) >= 2**m),
    )
)
def balanced_unit(p: Proof) -> None:
    """With m = n − 1, each visible unit is on at half of the hidden states, as it is in the even strings."""
    counted(p, lambda x: is_even(n, x) & (bit(x, i) == v))
    p.apply(
        ordered_sums(2**m, p.last.formula.args[1].args[1], lambda h: indicator(on(h) == v)),
        likeliest_bits(n, m, W, b),
    )
    p.apply(even_states_by_unit(n, i, v))


@lemma(forall(n, m, W, b, i, implies(covers, n >= 2, m == n - 1, on(0) != on(opposite(0)))))
def opposite_strings(p: Proof) -> None:
    """A unit that had one value at two opposite states would have the other at fewer than half of all."""
    with p.proving(implies(on(0) == on(opposite(0)), False)) as inner:
        other = term(lambda h: indicator(on(h) == ~on(0)), VECTOR)
        both = mapping(h, other(h) + other(opposite(h)))
        inner.have(
            forall(h, both(h) <= 1), opposite_inputs(m, W(i), h), opposite_inputs(m, W(i), 0), only=True
        )
        inner.apply(balanced_unit(n, m, W, b, i, ~on(0)))
        inner.apply(mirrored_sum(2**m, opposite, other), opposite_twice(m))
        inner.apply(constant_sum(2**m, lambda h: 1, 1))
        inner.apply(tight_sums(2**m, both, lambda h: 1, 0))


@lemma(forall(n, m, W, b, implies(covers, n >= 2, m == n - 1, n % 2 == 0)))
def even_length(p: Proof) -> None:
    """So two opposite strings are both even, and n is even."""
    p.apply(opposite_twice(m, 0))
    p.apply(pigeonhole(n, m, W, b))
    bits = (likeliest_bits(n, m, W, b, state) for state in (0, opposite(0)))
    p.apply(opposite_parity(n, best(0), best(opposite(0))), opposite_strings(n, m, W, b), *bits)


@lemma(
    forall(
        n,
        m,
        M,
        implies(is_mixed, in_closure(M, 2**n, parity(n)), (m >= n - 1) & implies(n >= 2, is_wide(n, m))),
    )
)
def mixtures_are_wide(p: Proof) -> None:
    """So any such model that approximates the even strings has m ≥ n − 1, and m ≥ n for odd n ≥ 3."""
    found = p.obtain(even_strings_are_covered(n, m, M))
    p.apply(pigeonhole(n, m, *found))
    p.by(even_length(n, m, *found))


n0 = whole("n₀", 2)
is_either_universal = is_universal(DBM(sizes, L), 2 ** sizes(0)) | is_universal(DBN(sizes, L), 2 ** sizes(0))


@lemma(
    forall(
        n0, sizes, L, implies(has_units(sizes), sizes(0) == n0, is_either_universal, is_wide(n0, sizes(1)))
    )
)
def proposition_3(p: Proof) -> None:
    """A universal network approximates that distribution too."""
    for model, mixes in (DBM(sizes, L), dbm_mixes), (DBN(sizes, L), dbn_mixes):
        universal = is_universal(model, 2 ** sizes(0))
        with p.proving(implies(universal, p.goal)) as inner:
            inner.apply(inner.unfolded(universal)(parity(sizes(0))), parity_is_distribution(sizes(0)))
            inner.apply(mixtures_are_wide(sizes(0), sizes(1), model), mixes(sizes, L))


def is_obstructed(n: int, on: tuple[str, ...]) -> bool:
    """The function differs at all opposite corners, or has two on and two off, with the same midpoint."""
    across = {h: h.translate(str.maketrans("01", "10")) for h in states(n - 1)}
    alike = {h in on for h in across if (h in on) == (across[h] in on)}
    return len(alike) != 1


@statement(
    "The first hidden layer needs n − 1 units, and n if n is odd",
    claim=proposition_3,
    source="Montúfar 2015, Proposition 3",
    place=21,
)
def proof() -> Steps:
    """A DBM or DBN with n ≥ 2 visible units is universal only if its first hidden layer has n − 1 units or
    more, and n or more if n is odd. No depth helps, and no width of the other layers."""
    yield earlier("m-proposition-6", "a DBM's visible marginal is a feedforward pass")
    yield from (
        dbm_mixes,
        dbn_mixes,
        close_in_divergence,
        even_strings_are_modes,
        even_strings_are_covered,
        pigeonhole,
    )
    yield from (
        balanced_unit,
        opposite_inputs,
        opposite_strings,
        even_length,
        mixtures_are_wide,
        proposition_3,
    )
    yield illustration(
        cases(
            "Each balanced function of n − 1 hidden units differs at opposite corners, or has a witness "
            "that no weights give it",
            is_obstructed,
            n=(3, 5),
            on=lambda n: subsets(states(n - 1), 2 ** (n - 2)),
        )
    )


if __name__ == "__main__":
    proof.main()
