"""The size of the `hamming` RBM."""

from typing import Any

import numpy as np

from symdbm import Cube
from symdbm.constructions.codes import hamming_code
from symdbm.constructions.rbm.hamming import best_code, helpers, hidden_units
from symdbm.lemmas.affine import (
    affine_combination,
    constant_is_affine,
    differences_are_affine,
    in_star,
    is_affine,
    star_is_independent,
)
from symdbm.lemmas.bits import added_exponents, doubled_power, power_above_exponent
from symdbm.lemmas.counting import count, count_is_sum, count_step
from symdbm.lemmas.exponentials import exp_of_log
from symdbm.lemmas.hamming_code import (
    code_is_perfect,
    codeword_count,
    decoded,
    decoded_is_codeword,
    is_codeword,
)
from symdbm.lemmas.hinges import parity_hinges
from symdbm.lemmas.parity_checks import check_size, checks, half_the_checks_fail
from symdbm.lemmas.steep_rbms import (
    gain,
    growing_unit,
    grows_as,
    hinges_as_units,
    large_weights_suffice,
    level_limit,
    same_growth,
)
from symdbm.logic import (
    Term,
    exists,
    forall,
    function,
    if_else,
    implies,
    indicator,
    log,
    mapping,
    term,
    whole,
)
from symdbm.logic.machines import RBM, SET, VECTOR, in_closure, is_universal, normalised
from symdbm.logic.terms import substitute
from symdbm.proofs._parts import universal
from symdbm.proofs.beyond.star_unit import ties_on_arms
from symdbm.steps import Proof, Steps, cases, earlier, illustration, lemma, statement

k, h, y = whole("k", 2), whole("h"), whole("y")
m, T = 2**k - 1, 2 ** (k - 1)
n = whole("n", m)
x, a, N = whole("x", below=2**n), whole("a", below=2**n), whole("N", below=2**n + 1)
f, g, H, v = (function(name, VECTOR) for name in "fgHv")
HELPERS = m * (2 ** (k - 2) - 1) + m - 1


def sunk(first: Any) -> Term:
    """0 at the centres from this state on, and T at every other state."""
    return term(lambda x: if_else(is_codeword(k, x) & (x >= first), 0, T), VECTOR)


@lemma(forall(k, n, exists(H, grows_as(n, HELPERS, sunk(0), H))))
def helpers_sink_centres(p: Proof) -> None:
    """The helpers and the bias count the failed checks: 0 at a centre, and T at every other state."""
    p.use(doubled_power(k - 1), doubled_power(k - 2))
    hinges = p.apply(parity_hinges(n, m, m, 2 ** (k - 2) - 1, checks(k)), check_size(k))
    failed = hinges.formula.args[2]
    p.have(HELPERS >= 0, doubled_power(k - 1), only=True)
    ties = p.obtain(hinges_as_units(n, HELPERS, failed))
    p.apply(same_growth(n, HELPERS, failed, ties, sunk(0), ties), half_the_checks_fail(k))
    p.take(ties)


PEAKS = forall(x, if_else(x == a, f(x) == T, if_else(in_star(m, x, a), f(x) == 0, f(x) < 0)))


@lemma(forall(k, n, a, exists(f, is_affine(n, f) & PEAKS)))
def owner_direction(p: Proof) -> None:
    """An owner's direction is T at its centre, 0 at the m neighbours, and below 0 at every other state."""
    along_code, costs = term(lambda j: j < m, SET), term(lambda j: if_else(j < m, -1, -2), VECTOR)
    p.apply(power_above_exponent(k))
    slope = p.apply(differences_are_affine(n, a, 1, costs)).formula.args[1]
    p.apply(constant_is_affine(n, 0, lambda x: 0))
    scaled = p.apply(affine_combination(n, T, slope, lambda x: 0, lambda x: T * slope(x))).formula.args[1]
    with p.proving(substitute(PEAKS, {f.shape: scaled})) as q:
        q.by(q.apply(ties_on_arms(n, a, along_code, x)), only=True)
    p.take(scaled)


def lifted(end: Any) -> Term:
    """v on the stars of the centres below this state, and H elsewhere."""
    return mapping(y, if_else(decoded(k, y) < end, v(y), H(y)))


@lemma(
    forall(
        k,
        n,
        h,
        a,
        H,
        v,
        implies(
            is_codeword(k, a),
            forall(x, (H(x) > 0) & (v(x) > H(x))),
            grows_as(n, h, sunk(a), lifted(a)),
            grows_as(n, h + 1, sunk(a + 1), lifted(a + 1)),
        ),
    )
)
def owner_lifts_star(p: Proof) -> None:
    """An owner lifts its centre to T. Its star is affinely independent, so it can raise H to any v there."""
    direction = p.obtain(owner_direction(k, n, a))
    peaks, needed = p.last, mapping(y, v(y) / H(y) - indicator(y != a))
    finite = p.obtain(star_is_independent(n, a, lambda x: log(needed(x))))
    with p.proving(forall(x, lifted(a + 1)(x) == lifted(a)(x) * gain(direction(x), finite(x)))) as q:
        q.apply(code_is_perfect(k, n, a, x))
        q.apply(peaks(x))
        with q.proving(implies(in_star(m, x, a), q.goal)) as inside:
            above = inside.have((H(x) > 0) & (v(x) > H(x)))
            inside.have((v(x) / H(x) > 1) & (H(x) * (v(x) / H(x)) == v(x)), above, only=True)
            inside.have(finite(x) == log(needed(x)))
            inside.have(gain(direction(x), finite(x)) == v(x) / H(x), exp_of_log(needed(x)))
    p.apply(growing_unit(n, h, sunk(a), lifted(a), direction, finite, sunk(a + 1), lifted(a + 1)))


@lemma(
    forall(
        k,
        n,
        h,
        N,
        H,
        v,
        implies(
            forall(x, (H(x) > 0) & (v(x) > H(x))),
            grows_as(n, h, sunk(0), H),
            grows_as(n, h + count(N, is_codeword(k)), sunk(N), lifted(N)),
        ),
    )
)
def star_by_star(p: Proof) -> None:
    """The code is perfect, so the stars are disjoint, and each centre's owner can be added in turn."""
    earlier, goal = p.induct(N), p.goal
    p.use(count_step(N, is_codeword(k)), count_is_sum(N - 1, is_codeword(k)), decoded_is_codeword(k, n))
    with p.proving(implies(N == 0, goal)) as q:
        q.apply(same_growth(n, h, sunk(0), H, sunk(N), lifted(N)))
    with p.proving(implies(N >= 1, goal)) as q:
        before = q.apply(earlier()).formula.args
        with q.proving(implies(is_codeword(k, N - 1), goal)) as case:
            case.apply(owner_lifts_star(k, n, before[1], N - 1, H, v))
        with q.proving(implies(~is_codeword(k, N - 1), goal)) as case:
            case.apply(same_growth(*before, sunk(N), lifted(N)))


@lemma(forall(k, n, is_universal(RBM(n, 2 ** (n - k) + HELPERS), 2**n)))
def hamming_rbm(p: Proof) -> None:
    """With all 2^(n−k) owners the level is T everywhere, so any weights above H are approximated."""
    model, ties = p.goal.args[0], p.obtain(helpers_sink_centres(k, n))
    p.have(forall(x, ties(x) > 0), grows_as)
    p.have(HELPERS >= 0, doubled_power(k - 1), only=True)
    p.use(codeword_count(k, n), power_above_exponent(k))
    with p.proving(
        forall(v, implies(forall(x, v(x) > ties(x)), in_closure(model, 2**n, normalised(2**n, v))))
    ) as q:
        owned = q.apply(star_by_star(k, n, HELPERS, 2**n, ties, v)).formula.args
        q.apply(same_growth(*owned, lambda x: T, v), decoded_is_codeword(k, n))
        q.apply(level_limit(n, owned[1], lambda x: T, v, T))
    p.apply(large_weights_suffice(model, 2**n, ties))


@lemma(forall(k, n, 2 ** (n - k) + HELPERS == 2**n / (m + 1) + m * (m + 1) / 4 - 1))
def closed_form(p: Proof) -> None:
    """That is 2ⁿ/(m + 1) + m(m + 1)/4 − 1 hidden units."""
    p.use(power_above_exponent(k), doubled_power(k - 1), doubled_power(k - 2))
    p.have(2**n / (m + 1) == 2 ** (n - k), added_exponents(k, n - k))


@statement("A Hamming code gives a smaller universal RBM", claim=hamming_rbm, place=35)
def proof(large: bool = False) -> Steps:
    """For k ≥ 2 and m = 2^k − 1 ≤ n, an RBM with 2^(n−k) + m·(2^(k−2) − 1) + m − 1 hidden units is
    universal. That is 2ⁿ/(m + 1) + m(m + 1)/4 − 1. A centre is a state whose lowest m units are a word of
    the Hamming code. Each centre has a hidden unit, its owner, and the other hidden units are helpers."""
    yield earlier("star-unit", "a direction that ties at a centre's neighbours")
    yield from (half_the_checks_fail, parity_hinges, helpers_sink_centres)
    yield from (code_is_perfect, codeword_count)
    yield from (owner_direction, owner_lifts_star, star_by_star, hamming_rbm, closed_form)

    def push_down(k: int) -> bool:
        W, b, c = (array.astype(int) for array in helpers(k))
        words = np.arange(2 ** len(b))
        x = Cube(len(b)).indicators(words)
        total = x @ b + np.maximum(0, x @ W + c).sum(axis=1)
        return np.array_equal(total, 2 ** (k - 1) * ~np.isin(words, hamming_code(k)))

    yield illustration(cases("The real helpers and bias add up to T·[no codeword]", push_down, k=range(2, 5)))
    counts = {n: hidden_units(n, best_code(Cube(n))) for n in range(3, 17 if large else 13)}
    yield illustration(
        cases(
            f"From n = 3 on, the kernel accepts {', '.join(map(str, counts.values()))} hidden units",
            lambda n: universal("rbm", n, "hamming", counts[n]),
            n=counts,
        )
    )


if __name__ == "__main__":
    proof.main()
