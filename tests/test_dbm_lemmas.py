"""The lemmas on DBMs: their definitions against the evaluator, and their proofs against near misses."""

import random
from fractions import Fraction

import pytest
from brute import random_network

from symdbm import Distribution
from symdbm.errors import Undecided
from symdbm.lemmas import dbms
from symdbm.lemmas.hadamard import hadamard, is_positive
from symdbm.lemmas.tactics import Lemma
from symdbm.logic import forall, if_else, mapping, term, whole
from symdbm.logic.certificates import listed
from symdbm.logic.machines import dbm_marginal, reaches
from symdbm.logic.terms import REAL, opened, parts, rebuilt
from symdbm.logic.values import value
from symdbm.proofs.montufar import m_proposition_5 as five
from symdbm.proofs.montufar import m_proposition_6 as six
from symdbm.proofs.montufar import m_proposition_7 as seven
from symdbm.proofs.montufar import m_proposition_8 as eight
from symdbm.steps.statements import script

STATEMENTS = ["m-proposition-5", "m-proposition-6", "m-proposition-7", "m-proposition-8"]


def table(entries):
    """Nested lists of reals, as a function of their indices."""
    if isinstance(entries, int | Fraction):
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


def changed(lemma, old, new):
    """The lemma with one part of its claim replaced, and its proof as it was."""
    fixed, body = [], lemma.claim
    while body.op == "forall":
        fixed.append(body.data)
        body = opened(body, body.data)[1]
    assert any(x.shape is old.shape for x in parts(body))
    body = rebuilt(body, lambda x, _: term(new, old.sort) if x.shape is old.shape else None)
    return Lemma(forall(*fixed, body), lemma.proof)


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_statement_is_proved_for_all_sizes(name):
    found = script(name)()
    assert found.verdict == "proved" and not found.cited and not found.unchecked


@pytest.mark.parametrize("sizes", [(2, 3), (3, 1, 2), (1, 2, 3, 1), (2, 1, 1, 2, 1)])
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


MISSES = {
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
