"""The proof of depth 16·2ⁿ/n²: its sets against the constructions, and its lemmas against near misses."""

from itertools import pairwise

import pytest
from mutants import changed

from symdbm.constructions.codes import gray_code, hamming_code
from symdbm.errors import Undecided
from symdbm.logic import mapping, term
from symdbm.logic.values import value
from symdbm.proofs.beyond import _hamming_layers as layers
from symdbm.proofs.beyond import _tails as tails
from symdbm.proofs.beyond import depth_order as order
from symdbm.steps import proved


def test_the_claim_is_the_bound_for_both_machines():
    found = order.proof()
    assert found.verdict == "proved" and found.for_all_sizes and not found.cited and not found.unchecked
    assert found.claim == (
        "for all whole n ≥ 1, L ≥ 1: L ≥ 16·2^n/(n·n) ⇒ DBN(l ↦ n, L) is universal on 2^n states "
        "and DBM(l ↦ n, L) is universal on 2^n states"
    )


@pytest.mark.parametrize("turn", range(3))
def test_a_tail_follows_the_rotated_gray_code(turn):
    path = [(y << turn | y >> 3 - turn) % 8 for y in gray_code(3)]
    for t, tail in enumerate(path):
        stands = value(tails.is_at(2, 5, turn, t))
        assert [x for x in range(32) if stands(x)] == [4 * tail + word for word in range(4)]
    switched = [2 ** value(tails.next_unit(2, 5, turn, t)) for t in range(7)]
    assert switched == [4 * (y ^ z) for y, z in pairwise(path)]
    assert list(map(value(tails.word(2)), range(32))) == [x % 4 for x in range(32)]


def members(S, c=0):
    """Of a set of the phases, with k = 2 and n = 5."""
    has = value(mapping(layers.k, layers.n, layers.c, S)(2, 5, c))
    return {x for x in range(32) if has(x)}


def test_the_phases_pass_through_the_schedules_sets():
    code = hamming_code(2)
    others = {x for x in range(32) if x % 8 not in code}
    assert members(layers.arms(layers.copied(0))) == others & set(range(8))
    assert [len(members(layers.arms(layers.walked(t)))) for t in range(4)] == [6, 12, 18, 24]
    assert members(layers.arms(layers.copied(2))) == members(layers.filled(0)) == others
    assert members(layers.filled(1)) == others | {0, 16}
    assert [len(members(layers.filled(c))) for c in (3, 4)] == [30, 32]


def test_the_constant_15_is_refuted_for_the_formula():
    claim = order.small_count.claim
    lower = changed(order.small_count, term(16), 15)
    assert value(claim) and proved(lower).found == "refuted"


_n, _k, _m, _r = layers.n, layers.k, layers.m, layers.r
MISSES = {
    "the constant is 15": (order.depth_order, term(16), 15),
    "any depth": (order.depth_order, order.L >= order.BOUND, True),
    "any code gives the bound": (order.large_count, order.FITS.args[0], True),
    "the code need not fit": (order.formula_is_enough, order.M <= order.n, True),
    "the top is enough for four units": (order.top_is_enough, order.n <= 3, order.n <= 4),
    "two stars share a unit": (layers.star_layer, layers.ONE_EACH, True),
    "a group has one codeword more": (layers.next_group, layers.c + _r, layers.c + _r + 1),
    "a group takes one layer fewer": (layers.next_group, 2**_r - 1, 2**_r - 2),
    "a round fills one pair more": (layers.next_centres, layers.c + _m, layers.c + _m + 1),
    "one codeword is left out": (layers.three_phases, 2 ** (_m - _k), 2 ** (_m - _k) - 1),
    "one pair is left out": (layers.three_phases, layers.PAIRS, layers.PAIRS - 1),
}


@pytest.mark.parametrize("name", MISSES)
def test_a_near_miss_is_not_proved(name):
    with pytest.raises(Undecided):
        _ = changed(*MISSES[name]).theorem
