"""Lemmas 4 and 5 and Proposition 3: definitions against brute force, and near misses of the claims."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product
from operator import mul

import networkx as nx
import pytest

from symdbm.constructions.codes import gray_code, gray_sequences
from symdbm.errors import Undecided
from symdbm.lemmas import divergences, modes, parities
from symdbm.lemmas import gray_code as code
from symdbm.lemmas.dbms import has_units
from symdbm.lemmas.partitions import is_partition
from symdbm.logic import REAL, WHOLE, if_else, term
from symdbm.logic.certificates import listed
from symdbm.logic.machines import MATRIX, feedforward, is_distribution
from symdbm.logic.terms import TRUE, bind, opened, rebuilt
from symdbm.logic.values import holds, value
from symdbm.logic.witnesses import counterexample
from symdbm.proofs.beyond import parity_width
from symdbm.proofs.montufar import m_proposition_3 as width
from symdbm.proofs.montufar_ay import ma_lemma_4 as four
from symdbm.proofs.montufar_ay import ma_lemma_5 as five
from symdbm.proofs.slips import slip_lemma_4_indices as indices
from symdbm.proofs.slips import slip_lemma_5_zero as zero
from symdbm.proofs.slips import slip_width_one as one
from symdbm.steps import Lemma, Verdict


def changed(formula, old, new):
    """With one part replaced. That may speak of the variables of the leading quantifiers."""
    if formula.op == "forall":
        return bind("forall", formula.data, *(changed(x, old, new) for x in opened(formula, formula.data)))
    return rebuilt(formula, lambda x, _: term(new, x.sort) if x.shape is old.shape else None)


def table(rows):
    columns = [listed(dict(enumerate(row))) for row in rows]
    return lambda i, k: sum(if_else(i == number, column(k), 0) for number, column in enumerate(columns))


@pytest.mark.parametrize(
    "script", [four, five, width, parity_width, indices, zero, one], ids=lambda x: x.proof.id
)
def test_each_is_proved_with_nothing_unchecked(script):
    outcome = script.proof()
    assert outcome.verdict is Verdict.PROVED and outcome.claim
    assert not outcome.cited and not outcome.unchecked


def test_the_gray_code_is_the_constructions():
    assert [sum(value(code.gray(k, u)) << u for u in range(5)) for k in range(32)] == gray_code(5)


@pytest.mark.parametrize(("b", "r"), [(1, 1), (1, 3), (2, 2), (2, 3), (3, 4), (3, 5)])
def test_the_sequences_are_the_constructions_and_paths_of_the_hypercube(b, r):
    rows = [[value(code.sequence(b, r, i, k)) for k in range(2**r)] for i in range(2**b)]
    # The constructions put i above the code, and pair by its highest bit.
    reordered = [[(x % 2 << b - 1 | x % 2**b // 2) << r | x >> b for x in row] for row in rows]
    assert reordered[::2] + reordered[1::2] == [list(x) for x in gray_sequences(b, b + r)]
    cube = nx.hypercube_graph(b + r)
    paths = [[tuple(x >> u & 1 for u in range(b + r)) for x in row] for row in rows]
    assert nx.community.is_partition(cube, paths) and all(nx.is_simple_path(cube, path) for path in paths)
    for i, row in enumerate(rows):
        units = [value(code.switched(b, r, i // 2, k)) for k in range(2**r - 1)]
        assert [x ^ y for x, y in pairwise(row)] == [1 << u for u in units]


def test_a_partition_has_each_state_once():
    for entries in product(range(-1, 4), repeat=2):
        rows = [[0, entries[0]], [entries[1], 3]]
        assert holds(is_partition(4, 2, 2, table(rows))) == (sorted(entries) == [1, 2])
    assert not holds(is_partition(3, 2, 2, table([[0, 1], [2, 1]])))
    assert not holds(is_partition(5, 2, 2, table([[0, 1], [2, 3]])))


def test_lemma_4s_third_property_needs_the_rotations():
    def at_two(S):
        return [holds(x(S), {four.b.shape: 2}) for x in (four.property_1, four.property_2, four.property_3)]

    assert at_two(four.rotations) == [True, True, True]
    assert at_two(table([[i + 4 * x for x in gray_code(2)] for i in range(4)])) == [True, True, False]


@pytest.mark.parametrize("seed", range(6))
def test_lemma_5s_properties_can_be_met_and_give_its_layers(seed):
    draw = random.Random(seed)
    order, counts = draw.sample(range(6), 6), [1] + [draw.choice([0, 0, 1, 3]) for _ in range(5)]
    rows, p = [order[:3], order[3:]], [Fraction(x, sum(counts)) for x in counts]
    top, steps = [0] * 6, [[[int(x == h) for h in range(6)] for x in range(6)] for _ in range(2)]
    for row in rows:
        top[row[0]] = sum(p[x] for x in row)
        for k, (here, onward) in enumerate(pairwise(row)):
            tail = sum(p[x] for x in row[k:])
            stay = p[here] / tail if tail else Fraction(1, 3)
            steps[k][here][here], steps[k][onward][here] = stay, 1 - stay
    given = {
        five.N.shape: 6,
        five.a.shape: 2,
        five.m.shape: 3,
        five.S.shape: lambda i: rows[i].__getitem__,
        five.target.shape: p.__getitem__,
        five.top.shape: top.__getitem__,
        five.conditionals.shape: lambda k: lambda x: steps[k][x].__getitem__,
    }
    assert holds(five.properties, given)
    layers = [top]
    for step in steps:
        layers.append([sum(step[x][h] * layers[-1][h] for h in range(6)) for x in range(6)])
    for layer in five.layer, five.after(five.N, five.conditionals, five.top):
        assert [[value(layer(k, x), given) for x in range(6)] for k in range(3)] == layers
    assert layers[-1] == p


@pytest.mark.parametrize("n", range(1, 6))
def test_parity_is_uniform_on_the_even_strings(n):
    masses = [value(parities.parity(n, x)) for x in range(2**n)]
    assert masses == [Fraction(1 - x.bit_count() % 2, 2 ** (n - 1)) for x in range(2**n)]
    assert [value(modes.is_strong_mode(n, parities.parity(n), x)) for x in range(2**n)] == list(
        map(bool, masses)
    )


def test_the_likeliest_state_is_the_conditionals():
    draw = random.Random(0)
    rows = [[2 * draw.randint(-3, 3) for _ in range(2)] for _ in range(3)]
    W, b = term(table(rows), MATRIX), lambda i: 2 * i - 1
    for h in range(4):
        best = max(range(8), key=lambda x: float(value(feedforward(3, 2, W, b, x, h))))
        assert value(modes.likeliest(3, 2, W, b, h)) == best


def test_one_hidden_unit_covers_the_even_strings_of_two_bits():
    """So the hypothesis of the pigeonhole step can be met, at the very bound."""
    given = {width.n.shape: 2, width.m.shape: 1, width.b.shape: lambda i: -1}
    assert holds(width.covers, given | {width.W.shape: lambda i: lambda j: 2})
    assert not holds(width.covers, given | {width.W.shape: lambda i: lambda j: 2 * i})


n0, n1 = width.n0, width.sizes(1)
FALSE_AT_SMALL_SIZES = {
    "one unit less room": (code.switched_differ, code.has_room, code.r >= 2 ** (code.b - 1) - 1),
    "one step more": (code.ruler_range, code.step < 2**code.r - 1, code.step < 2**code.r),
    "a sequence and itself": (four.no_clash, four.i != four.j, TRUE),
    "one bit has no quarters": (parities.even_states_by_unit, parities.n >= 2, TRUE),
    "a smaller constant": (divergences.excess_bound, term(4, REAL), 1),
}
UNPROVED = {
    "all the sequences": (indices.last_sequence, four.a - 1, four.a),
    "one sequence more": (four.lemma_4, four.a, four.a + 1),
    "one unit more": (four.lemma_4, four.n, four.n + 1),
    "one layer less": (five.lemma_5, five.m - 1, five.m - 2),
    "no partition": (five.lemma_5, five.setting.args[0], TRUE),
    "any target": (five.lemma_5, is_distribution(five.N, five.target), TRUE),
    "no property 1": (five.lemma_5, five.property_1.args[1], TRUE),
    "no conditional": (five.sharing_step, five.is_sharing(five.K, five.step).args[0], TRUE),
    "no property 2": (five.sharing_step, five.is_sharing(five.K, five.step).args[1], TRUE),
    "no property 3": (five.sharing_step, five.is_sharing(five.K, five.step).args[2], TRUE),
    "the first sequence": (zero.empty_tail, zero.other >= 1, zero.other >= 0),
    "any tail": (zero.nothing_arrives, five.rest(five.i, five.k) == 0, TRUE),
    "n units": (width.proposition_3, width.is_wide(n0, n1), n1 >= n0),
    "n + 1 units for odd n": (width.proposition_3, width.is_wide(n0, n1), n1 >= n0 - 1 + 2 * (n0 % 2)),
    "one visible unit": (width.proposition_3, n0 >= 2, n0 >= 1),
    "any sizes": (width.proposition_3, has_units(width.sizes), TRUE),
    "any model": (width.mixtures_are_wide, width.is_mixed, TRUE),
    "odd n": (width.even_length, width.n % 2 == 0, width.n % 2 == 1),
    "n units for parity": (parity_width.parity_width, n1 >= parity_width.n - 1, n1 >= parity_width.n),
    "four states": (one.bias_is_enough, term(2, WHOLE), 4),
}


@pytest.mark.parametrize("name", FALSE_AT_SMALL_SIZES | UNPROVED)
def test_a_near_miss_is_not_proved(name):
    lemma, old, new = (FALSE_AT_SMALL_SIZES | UNPROVED)[name]
    claim = changed(lemma.claim, old, new)
    assert claim.shape is not lemma.claim.shape is changed(lemma.claim, old, old).shape
    with pytest.raises(Undecided):
        _ = Lemma(claim, lemma.proof).theorem
    assert name in UNPROVED or counterexample(claim)


@pytest.mark.parametrize(
    ("script", "changes"),
    [
        (four, {"sequences": lambda b: [replace(x, turn=0) for x in gray_sequences(b)]}),
        (five, {"share": lambda own, later: five.sharing(later, own)}),
        (zero, {"share": five.sharing}),
        (one, {"odds": mul}),
    ],
)
def test_a_wrong_illustration_fails_its_statement(script, changes):
    assert script.proof(**changes).verdict is Verdict.UNDECIDED
