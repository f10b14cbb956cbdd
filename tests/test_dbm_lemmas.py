"""The lemmas on DBMs: their definitions against the evaluator, and their proofs against near misses."""

import random
from numbers import Rational

import numpy as np
import pytest
from brute import random_network
from mutants import changed

from symdbm import Cube, Distribution
from symdbm.constructions.codes import prefix_length
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.errors import Undecided
from symdbm.lemmas import dbms, maps, softmax_layer, softmax_top, sweeps
from symdbm.lemmas.chains import chain_marginal
from symdbm.lemmas.digits import digit, numeral
from symdbm.lemmas.hadamard import hadamard
from symdbm.lemmas.softmax import softmax_chain
from symdbm.lemmas.termwise import is_positive
from symdbm.logic import if_else, mapping, term, whole
from symdbm.logic.certificates import listed
from symdbm.logic.machines import dbm_marginal, is_universal, reaches
from symdbm.logic.terms import REAL, opened
from symdbm.logic.theorems import Trust
from symdbm.logic.values import holds, value
from symdbm.logic.witnesses import counterexample
from symdbm.proofs.beyond import bounded_dbm as bounded
from symdbm.proofs.beyond import ising_edges as ising
from symdbm.proofs.montufar import m_corollary_2 as two
from symdbm.proofs.montufar import m_proposition_5 as five
from symdbm.proofs.montufar import m_proposition_6 as six
from symdbm.proofs.montufar import m_proposition_7 as seven
from symdbm.proofs.montufar import m_proposition_8 as eight
from symdbm.proofs.montufar import m_theorem_4 as four
from symdbm.proofs.montufar_ay import ma_counting as counting
from symdbm.proofs.montufar_ay import ma_three_states as three
from symdbm.steps.statements import script

STATEMENTS = [*(f"m-proposition-{k}" for k in range(5, 9)), "ma-three-states", "bounded-dbm", "ising-edges"]


def table(entries):
    """Nested lists of reals, as a function of their indices."""
    if isinstance(entries, Rational):
        return term(entries, REAL)
    index, (result, *others) = whole("i"), map(table, entries)
    for k, other in enumerate(others, 1):
        result = if_else(index == k, other, result)
    return mapping(index, result)


def parameters(net):
    return listed(dict(enumerate(net.sizes))), table(net.weights), table(net.biases)


def assert_marginal(formula, net, layer):
    for state, expected in net.marginal(layer).items():
        assert float(value(formula(int(state[::-1], net.levels)))) == pytest.approx(float(expected), rel=1e-9)


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_statement_is_proved_for_all_sizes(name):
    found = script(name)()
    assert found.verdict == "proved" and not found.cited and not found.unchecked


@pytest.mark.parametrize("sizes", [(2, 3), (3, 1, 2), (1, 2, 1, 2), (2, 1, 1, 1, 1)])
def test_every_layer_of_the_logics_dbm_is_the_evaluators(sizes):
    net = random_network(random.Random(0), "dbm", sizes)
    for layer in range(len(sizes)):
        assert_marginal(dbm_marginal(*parameters(net), net.depth, layer), net, layer)


def test_the_hadamard_product_is_that_of_distributions():
    r, s = [1, 2, 3, 4], [5, 0, 1, 2]
    expected = Distribution(r) * Distribution(s)
    assert [value(hadamard(4, table(r), table(s), x)) for x in range(4)] == [
        expected[f"{x:02b}"] for x in range(4)
    ]


@pytest.mark.parametrize("name", ["ma-counting", "m-corollary-2", "m-theorem-4"])
def test_the_dimension_argument_alone_is_cited(name):
    found = script(name)()
    assert found.verdict == "proved" and not found.unchecked
    assert len(found.cited) == 1 and "dimension argument" in found.cited[0]


@pytest.mark.parametrize("sufficient", [two.corollary_2, four.sufficient_depth])
def test_no_sufficient_condition_rests_on_it(sufficient):
    assert not any(isinstance(source, Trust) for source in sufficient.theorem.sources)


def test_the_printed_count_is_refuted_and_mended():
    found = script("slip-rbm-parameters")()
    assert found.verdict == "refuted" and found.as_expected and all(found.steps)


@pytest.mark.parametrize(("kind", "sizes"), [("rbm", (4, 7)), ("dbn", (3, 1, 4, 2)), ("dbm", (2, 5, 3))])
@pytest.mark.parametrize("q", [2, 3])
def test_the_parameters_are_a_real_networks_entries(kind, sizes, q):
    rows = listed({l: size * (q - 1) for l, size in enumerate(sizes)})
    net = random_network(random.Random(0), kind, sizes, q)
    assert value(counting.parameters(rows, net.depth)) == counting.entries(net)


@pytest.mark.parametrize(("q", "n", "depth"), [(3, 2, 1), (3, 1, 3), (2, 2, 2)])
def test_the_logics_softmax_dbm_is_the_evaluators(q, n, depth):
    net, zero_first = random_network(random.Random(1), "dbm", (n,) * (depth + 1), q), [(0, 0), (0, 0), (1, 0)]
    W = np.pad(np.array(net.weights).reshape(depth, n, q - 1, n, q - 1), zero_first + zero_first[1:])
    b = np.pad(np.array(net.biases).reshape(depth + 1, n, q - 1), zero_first)
    chain = softmax_chain(term(q), n, table(W.tolist()), table(b.tolist()))
    assert_marginal(chain_marginal(*chain, depth, 0), net, 0)


def test_digits_and_numerals_are_those_of_the_cube():
    for state in range(27):
        digits = Cube(3, 3).digits(state)[::-1]
        assert [value(digit(3, state, i)) for i in range(3)] == list(digits)
        assert value(numeral(3, 3, listed(dict(enumerate(digits))))) == state


@pytest.mark.parametrize(("q", "n"), [(2, 4), (3, 3)])
def test_each_stage_has_as_many_states_as_the_schedule(q, n):
    schedule, prefix = gray_schedule(Cube(n, q)), prefix_length(n, q) - 1
    stages = [(0, 0), *((d, c + 1) for d in range(n - 1 - prefix) for c in range(q**d))]
    reached = [{x for block in schedule.top for x in block}]
    for moves in schedule.layers:
        reached.append(reached[-1] | {new for move in moves for _, new in move.shares})
    counts = [sum(holds(sweeps.in_stage(q, n, prefix, *stage, x)) for x in range(q**n)) for stage in stages]
    assert counts == list(map(len, reached)) and counts[-1] == q**n


def test_a_conditional_is_given_the_first_units():
    net, point = (
        random_network(random.Random(2), "dbm", (3, 2)),
        {maps.inputs.shape: 2, maps.outputs.shape: 4},
    )
    joint, first = dbm_marginal(*parameters(net), 1, 0), net.variables[0]
    expected = net.probability("110", {first.name: first.labels[1]})
    assert float(value(maps.given(joint, term(1), term(1)), point)) == pytest.approx(float(expected))


def test_a_layer_that_copies_meets_the_hypothesis_on_its_margins():
    def meets(margin):
        point = {bounded.n.shape: 2, bounded.h.shape: 1, bounded.gain.shape: lambda t: lambda i: 1}
        point[bounded.below.shape] = lambda t: int.bit_count
        point[bounded.W.shape] = lambda t: lambda i: lambda j: 2 * (t + margin) * (i == j)
        point[bounded.bias.shape] = lambda t: lambda i: -t - margin
        return holds(opened(bounded.copies, 5)[1], point)

    assert meets(1) and not meets(0)


FALSE = {
    "the fourth corner is the first": (three.fourth_state, three.i != three.j, True),
    "the weights need not be opposite": (bounded.opposite_weights, bounded.are_opposite, True),
    "an edge's unit has any strength": (ising.one_edge, ising.is_strength(ising.J, ising.u), True),
    "one parameter more": (counting.deep_count, counting.n**2 + counting.n, counting.n**2 + counting.n + 1),
    "a smaller divisor": (
        four.divisor_range,
        four.divisor <= four.q**four.k,
        four.divisor <= four.q**four.k - 1,
    ),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_variant_is_refuted(name):
    assert counterexample(changed(*FALSE[name]).claim) is not None


MISSES = {
    "a DBM needs one layer more": (
        counting.necessary_dbm_depth,
        counting.least_depth,
        counting.least_depth + 1,
    ),
    "an RBM needs one unit more": (
        counting.necessary_rbm_units,
        counting.least_units,
        counting.least_units + 1,
    ),
    "three states on a line": (three.coupled_change, three.i != three.j, True),
    "2 with one layer too few": (two.corollary_2, two.sufficient(two.k), two.sufficient(two.k) - 1),
    "2 with one unit too many": (two.corollary_2, two.width(two.k), two.width(two.k) + 1),
    "a map of any model": (
        maps.universal_conditionals,
        is_universal(maps.M, maps.inputs * maps.outputs),
        True,
    ),
    "a layer need not copy": (bounded.backward_signal, bounded.copies, True),
    "an edge may leave the model": (ising.ising_is_dbm, ising.are_edges, True),
    "4 with one layer too few": (four.sufficient_depth, four.sufficient, four.sufficient - 1),
    "4 with one unit too many": (four.sufficient_depth, four.width(four.k), four.width(four.k) + 1),
    "4 needs one layer more": (four.necessary_depth, four.least_depth, four.least_depth + 1),
    "the lines of a layer may meet": (softmax_layer.layer_odds, softmax_layer.apart, True),
    "the lines of the top may meet": (softmax_top.top_ground_states, softmax_top.apart, True),
    "more lines than units": (sweeps.first_stage, sweeps.has_room, True),
    "two stages in one layer": (sweeps.next_stage, sweeps.c + 1, sweeps.c + 2),
    "the two biases need not add up": (five.shared_layer, five.shared.args[2], True),
    "the lower weights need not agree": (five.shared_layer, five.shared.args[0], True),
    "the upper part is one layer deeper": (five.layer_marginals, five.L - five.k, five.L - five.k + 1),
    "6 with one layer too few": (six.visible_marginals, six.L + 1, six.L),
    "r may be 0": (seven.neutralisation, is_positive(seven.N, seven.r), True),
    "M need not reach S": (seven.neutralisation, reaches(seven.M, seven.N, seven.S), True),
    "8 with no new layer": (eight.feedforward_gain, eight.L + 1, eight.L),
    "the upper layers need not reach S": (
        eight.feedforward_gain,
        reaches(eight.upper, 2 ** eight.n(1), eight.S),
        True,
    ),
    "sizes may be negative": (eight.feedforward_gain, dbms.has_units(eight.n), True),
    "an RBM with the wrong hidden layer": (dbms.one_layer_is_rbm, dbms.n(1), dbms.n(2)),
}


@pytest.mark.parametrize("name", MISSES)
def test_a_near_miss_is_not_proved(name):
    with pytest.raises(Undecided):
        _ = changed(*MISSES[name]).theorem


def test_an_unchanged_claim_is_proved():
    assert changed(eight.feedforward_gain, eight.L + 1, eight.L + 1).theorem
