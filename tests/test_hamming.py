"""The Hamming code and its RBM, against the constructions and against near misses."""

import random
from functools import reduce
from operator import xor

import pytest
from test_dbm_lemmas import changed

from symdbm.constructions.codes import hamming_code
from symdbm.errors import Undecided
from symdbm.lemmas import counting
from symdbm.lemmas import hamming_code as code
from symdbm.lemmas.tactics import Lemma
from symdbm.logic import any_of, mapping, whole
from symdbm.logic.values import value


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


_apart = code.distance(code.m, code.word, code.other)
MISSES = {
    "codewords are at distance 4": (code.codewords_are_apart, _apart >= 3, _apart >= 4),
    "any state is a star's centre": (code.code_is_perfect, code.is_codeword(code.k, code.a), True),
    "twice as many codewords": (code.codeword_count, code.n - code.k, code.n - code.k + 1),
    "any state has a number": (code.codeword_is_numbered, code.is_codeword(code.k, code.x), True),
}


@pytest.mark.parametrize("name", MISSES)
def test_a_near_miss_is_not_proved(name):
    with pytest.raises(Undecided):
        _ = changed(*MISSES[name]).theorem
