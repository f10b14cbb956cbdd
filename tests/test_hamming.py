"""The Hamming code and its RBM, against the constructions and against near misses."""

import random
from functools import reduce
from operator import xor

import pytest
from mutants import changed

from symdbm.constructions.codes import hamming_code, parity_checks
from symdbm.constructions.rbm.hamming import hidden_units
from symdbm.errors import Undecided
from symdbm.lemmas import counting, hinges, steep_rbms
from symdbm.lemmas import hamming_code as code
from symdbm.lemmas.parity_checks import checks
from symdbm.lemmas.tactics import Lemma
from symdbm.logic import any_of, forall, mapping, whole
from symdbm.logic.terms import bind, opened
from symdbm.logic.values import value
from symdbm.proofs.beyond import hamming_rbm as rbm


def test_count_and_nth_list_a_set_in_order():
    members, x = sorted(random.Random(0).sample(range(20), 7)), whole("x")
    S = mapping(x, any_of(*(x == member for member in members)))
    assert [value(counting.count(N, S)) for N in range(21)] == [
        sum(x < N for x in members) for N in range(21)
    ]
    assert [value(counting.nth(20, S, c)) for c in range(7)] == members


@pytest.mark.parametrize("k", [2, 3, 4])
def test_a_word_is_decoded_to_the_constructions_nearest_codeword(k):
    m, words, rng = 2**k - 1, hamming_code(k), random.Random(k)
    for x in [rng.randrange(2**m) for _ in range(20)] + rng.choices(words, k=5):
        tail = rng.randrange(4) << m
        assert value(code.syndrome(k, x + tail)) == reduce(xor, (j + 1 for j in range(m) if x >> j & 1), 0)
        assert value(code.is_codeword(k, x + tail)) == (x in words)
        assert [value(code.decoded(k, x + tail)) - tail] == [a for a in words if (a ^ x).bit_count() <= 1]


@pytest.mark.parametrize(("k", "n"), [(2, 3), (2, 5), (3, 7)])
def test_the_codewords_are_numbered_as_the_construction_lists_them(k, n):
    words = [tail + word for tail in range(0, 2**n, 2 ** (2**k - 1)) for word in hamming_code(k)]
    listed, numbered = value(code.codeword(n, k)), value(code.codeword_number(k))
    assert list(map(listed, range(2 ** (n - k)))) == words
    assert list(map(numbered, words)) == list(range(2 ** (n - k)))


def test_the_codes_lemmas_are_proved():
    assert all(x.theorem for x in vars(code).values() if isinstance(x, Lemma))


@pytest.mark.parametrize("k", [2, 3, 4])
def test_the_checks_are_the_constructions(k):
    m, has = 2**k - 1, value(checks(k))
    assert [sum(has(a)(j) << j for j in range(m)) for a in range(m)] == parity_checks(k)
    failed = value(hinges.failed_checks(m, m, checks(k)))
    for x in random.Random(k).sample(range(2**m), 8):
        assert failed(x) == sum((x & check).bit_count() % 2 for check in parity_checks(k))


def test_the_rbm_is_proved_universal_with_nothing_on_trust():
    found = rbm.proof()
    assert found.verdict == "proved" and found.scope.startswith("all k ≥ 2")
    assert not found.cited and not found.unchecked


@pytest.mark.parametrize(("k", "n"), [(2, 3), (2, 6), (3, 7), (3, 12), (4, 15), (6, 70)])
def test_the_claim_counts_the_constructions_hidden_units(k, n):
    claim = opened(opened(rbm.proof.claim, k)[1], n)[1]
    model = claim.args[0](lambda x: 0)
    assert [value(size) for size in model.args[:2]] == [n, hidden_units(n, k)]


def test_parity_needs_its_last_kink():
    h = whole("h", 1, below=5)
    for reach, is_true in (2 * h + 2, True), (2 * h + 3, False):
        s = whole("s", below=reach + 1)
        assert value(forall(h, s, s % 2 == 2 * s - s * s + hinges.kinks(h, s))) == is_true


_apart = code.distance(code.m, code.word, code.other)
_H, _v = rbm.H(rbm.x), rbm.v(rbm.x)
_above = forall(rbm.x, (_H > 0) & (_v > _H))
_sizes = forall(hinges.a, counting.count(hinges.m, hinges.C(hinges.a)) <= 2 * hinges.h + 2)
_level = forall(steep_rbms.x, steep_rbms.g(steep_rbms.x) == steep_rbms.a)
MISSES = {
    "codewords are at distance 4": (code.codewords_are_apart, _apart >= 3, _apart >= 4),
    "any state is a star's centre": (code.code_is_perfect, code.is_codeword(code.k, code.a), True),
    "twice as many codewords": (code.codeword_count, code.n - code.k, code.n - code.k + 1),
    "any state has a number": (code.codeword_is_numbered, code.is_codeword(code.k, code.x), True),
    "one hidden unit fewer": (rbm.hamming_rbm, rbm.HELPERS, rbm.HELPERS - 1),
    "one helper fewer": (rbm.helpers_sink_centres, rbm.HELPERS, rbm.HELPERS - 1),
    "an owner lowers a weight": (rbm.owner_lifts_star, _above, forall(rbm.x, (_H > 0) & (_v > 0))),
    "a check may be of any size": (hinges.parity_hinges, _sizes, True),
    "a quadratic takes one hinge fewer": (hinges.quadratic_hinges, hinges.m - 1, hinges.m - 2),
    "g need not be level": (steep_rbms.level_limit, _level, True),
}


@pytest.mark.parametrize("name", MISSES)
def test_a_near_miss_is_not_proved(name):
    with pytest.raises(Undecided):
        _ = changed(*MISSES[name]).theorem


def test_the_code_must_fit_in_the_visible_units():
    claim = opened(opened(rbm.proof.claim, rbm.k)[1], rbm.n)[1]
    wider = bind("forall", rbm.n, rbm.n >= rbm.m - 1, claim)
    with pytest.raises(Undecided):
        _ = Lemma(forall(rbm.k, wider), rbm.hamming_rbm.proof).theorem
