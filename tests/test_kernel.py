"""The kernel accepts only directions that really reach what it says."""

import math
import random
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from brute import kl, rows, states

import symdbm
from symdbm import Cube, Distribution, Network, Verdict
from symdbm.claims.universal import Universal
from symdbm.cube import halfspaces
from symdbm.verify import kernel
from symdbm.verify.kernel import independent, layer_rule, stacking_rule, top_rule
from symdbm.verify.rejection import Rejected


def logits(net, l, state, upward=False):
    """[unit][value], for the layer below `state`, or above it."""
    W, b = (net.W[l].T, net.b[l + 1]) if upward else (net.W[l], net.b[l])
    acts, k = (b + W[:, rows(state, net.levels)].sum(axis=1)).tolist(), net.levels - 1
    return [[0, *acts[j : j + k]] for j in range(0, len(acts), k)]


def likeliest(units):
    return [[c for c, logit in enumerate(unit) if logit == max(unit)] for unit in units]


def fit(cube, values):
    """Least-squares weights and constant. They fit only if the kernel was right about independence."""
    points = cube.indicators([cube.state(x) for x in values])
    return np.linalg.lstsq(np.column_stack([points, np.ones(len(points))]), list(values.values()))[0]


def realised(net, helpers, target):
    """A DBN for the target at t = 300, by the proofs of the rules; no line of the kernel is used."""
    top, k = net.depth - 1, net.levels - 1
    g = {
        v: net.b[top][rows(v, net.levels)].sum() + sum(map(max, logits(net, top, v, True)))
        for v in states(net, top)
    }
    reached = {top: [v for v in g if g[v] == max(g.values())]}
    for l in reversed(range(top)):
        reached[l] = sorted({x for h in reached[l + 1] for x in product(*likeliest(logits(net, l, h)))})
    assert [net.cube().state(x) for x in reached[0]] == list(target.counts)

    W, b = [300.0 * w for w in net.W], [300.0 * bias for bias in net.b]
    mass = dict(zip(reached[0], target.counts.values()))
    for l in range(top):
        options = {h: likeliest(logits(net, l, h)) for h in reached[l + 1]}
        sources = [x for h in options for x in product(*options[h])]
        flows, wanted = {}, defaultdict(dict)
        for h, units in options.items():
            flows[h] = {x: mass[x] / sources.count(x) for x in product(*units)}
            for x, i in product(flows[h], range(len(units))):
                if len(units[i]) > 1:
                    wanted[i, x[i]][h] = math.log(flows[h][x])
        for (i, c), values in wanted.items():
            finite = fit(net.cube(l + 1), values)
            changed, sign = (i * k + c - 1, 1) if c else (slice(i * k, i * k + k), -1)
            W[l][changed] += sign * finite[:-1]
            b[l][changed] += sign * finite[-1]
        mass = {h: sum(flow.values()) for h, flow in flows.items()}

    cube, blocks = net.cube(top), defaultdict(dict)
    for v in mass:
        units = logits(net, top, v, True)
        mass[v] /= math.prod(len(likeliest(units)[j]) for j in helpers)
        acts = {
            j * k + c: a for j, unit in enumerate(units) for c, a in enumerate(unit[1:]) if j not in helpers
        }
        owner = next((row for row, act in acts.items() if act >= 0), None)
        blocks[owner][v] = acts.get(owner)
    if bias_block := blocks.pop(None, None):
        bias = fit(cube, {v: math.log(mass[v]) for v in bias_block})
    else:
        bias = np.append(np.zeros(cube.n * k), math.log(min(mass.values()) / 2))
    b[top] += bias[:-1]
    for row, block in blocks.items():
        ratios = {v: mass[v] / math.exp(bias[rows(v, cube.q)].sum() + bias[-1]) for v in block}
        finite = fit(cube, {v: math.log(ratios[v] - (block[v] == 0)) for v in block})
        W[top][:, row] += finite[:-1]
        b[top + 1][row] += finite[-1]
    return Network.of("dbn", W, b, net.levels)


def assert_realises(net, helpers, rng):
    target = Distribution.on(net.cube(), {x: rng.randint(1, 50) for x in stacking_rule(net, helpers)})
    assert kl(target, realised(net, helpers, target)) < 1e-12


@pytest.mark.parametrize("seed", range(12))
def test_every_accepted_random_direction_realises_random_targets(seed, monkeypatch):
    monkeypatch.setattr(halfspaces, "BATCH", 3)
    rng, accepted = random.Random(seed), 0
    while accepted < 25:
        q, span = rng.choice([2, 2, 3]), rng.choice([1, 2])
        counts = [rng.randint(2, 5 - q) * (q - 1) for _ in range(rng.randint(2, 4))]
        W = [[[rng.randint(-span, span) for _ in range(m)] for _ in range(n)] for n, m in pairwise(counts)]
        net = Network.of("dbn", W, [[rng.randint(-span, span) for _ in range(n)] for n in counts], q)
        helpers = [j for j in range(net.sizes[-1]) if rng.random() < 0.3]
        try:
            if len(stacking_rule(net, helpers)) < 2:
                continue
        except Rejected:
            continue
        assert_realises(net, helpers, rng)
        accepted += 1


@pytest.mark.parametrize(
    ("kind", "n", "q", "method"),
    [
        ("rbm", 4, 2, "hamming"),
        ("rbm", 2, 3, None),
        ("dbn", 4, 2, "gray"),
        ("dbn", 4, 2, "hamming"),
        ("dbn", 3, 3, None),
    ],
)
def test_an_edited_certificate_fails_unless_it_still_realises_targets(kind, n, q, method):
    rng, net, failed = random.Random(n), symdbm.universal(kind, n, q, method=method).network, 0
    assert_realises(net, net.claim.helpers, rng)
    for _ in range(20):
        arrays = [array.copy() for array in net.W + net.b]
        array = rng.choice(arrays)
        array.flat[rng.randrange(array.size)] += rng.choice([-2, -1, 1, 2])
        edited = replace(net, W=tuple(arrays[: net.depth]), b=tuple(arrays[net.depth :]))
        if symdbm.check(edited):
            assert_realises(edited, net.claim.helpers, rng)
        else:
            failed += 1
    assert failed >= 5


@pytest.mark.parametrize(
    ("W", "b", "c", "q", "reason"),
    [
        ([[0], [0]], [0, 0], [-1], 2, "bias block is affinely dependent"),
        ([[0], [0]], [0, 0], [1], 2, "its block is affinely dependent"),
        ([[0, 0]], [0], [1, 1], 2, "also in the block of unit 0"),
        ([[1]], [0], [-1], 2, "an owner ties"),
        ([[2, 2], [0, 0]], [-1, 0], [-1, -1], 3, "also in the block of unit 0"),
    ],
)
def test_each_condition_of_the_top_rule_has_a_near_miss(W, b, c, q, reason):
    with pytest.raises(Rejected, match=reason):
        top_rule(Network.of("rbm", [W], [b, c], q))


def test_a_softmax_unit_counts_by_its_largest_row_not_their_sum():
    net = Network.of("rbm", [[[2, 2], [0, 0]]], [[-2, -1], [-1, -1]], 3)
    assert top_rule(net, helpers=[0]) == {0}  # summed, state 1 would tie with it


def test_each_condition_of_the_layer_rule_has_a_near_miss():
    def layer(W, b):
        return Network.of("dbn", [W, [[0]] * len(W[0])], [b, [0] * len(W[0]), [0]])

    with pytest.raises(Rejected, match="layer 0, unit 1, state 00: a second unit ties"):
        layer_rule(layer([[0, 1], [1, 0]], [0, 0]), 0, {0})
    S = {0, 1, 2}
    layer_rule(layer([[0, 0]], [0]), 0, S)
    assert {0, 1} == S
    with pytest.raises(Rejected, match="affinely dependent"):
        layer_rule(layer([[0, 0]], [0]), 0, {0, 1, 2, 3})


def test_independence_is_over_the_rationals():
    assert independent(Cube(3), [0b000, 0b011, 0b101, 0b110])  # dependent modulo 2
    assert not independent(Cube(3), [0b000, 0b011, 0b100, 0b111])
    assert not independent(Cube(2, 3), [0, 2, 6, 8]) and independent(Cube(2, 3), [0, 1, 2, 3, 6])


def test_what_is_proved_is_compared_with_what_is_claimed():
    net = symdbm.universal("dbm", 5, method="stars").network
    result = symdbm.check(replace(net, W=net.W[1:], b=net.b[1:]))
    assert result.word == "rejected" and result.verdict is Verdict.REJECTED and "not reached" in result.reason
    coded = symdbm.universal("rbm", 5, method="hamming").network
    assert not symdbm.check(coded.claiming(Universal()))
    with pytest.raises(symdbm.InputError, match="helpers"):
        symdbm.check(coded.claiming(Universal((0, 1, -1))))


@pytest.mark.parametrize("factor", [2**58, 2**61, 10**40])
def test_large_integers_do_not_overflow(factor):
    for kind, method in ("rbm", "hamming"), ("dbn", "stars"):
        net = symdbm.universal(kind, 5, method=method).network
        W, b = ([a.astype(object) * factor for a in part] for part in (net.W, net.b))
        assert symdbm.check(Network.of(kind, W, b, claim=net.claim))
        b[-2][0] += 1
        assert not symdbm.check(Network.of(kind, W, b, claim=net.claim))


def test_the_sizes_past_the_papers_are_certified():
    units = [6, 10, 18, 29, 45, 77, 141, 269, 525]
    depths = [2, 3, 5, 8, 12, 18, 28, 45, 72]
    for n, most_units, most_depth in zip(range(4, 13), units, depths):
        rbm, dbm = symdbm.universal("rbm", n, method="hamming"), symdbm.universal("dbm", n, method="stars")
        assert rbm and rbm.network.sizes[1] <= most_units
        assert dbm and dbm.network.depth <= most_depth and set(dbm.network.sizes) == {n}
    softmax = symdbm.universal("dbm", 5, q=3)
    assert softmax and softmax.network.depth <= 14


def test_many_owners_of_one_state_are_not_all_held():
    net = Network.of("rbm", [[[0] * 50] * 3], [[0] * 3, [0] * 50])
    assert len(kernel._maximisers(net, np.ones(50, dtype=bool))[1]) == 2 * 8
    with pytest.raises(Rejected, match="also in the block of unit 0"):
        top_rule(net)


def test_long_numbers_are_listed_in_small_batches():
    functions = halfspaces.Affine.of(Cube(12), np.ones((1, 12), dtype=int), np.array([2**300_000]))
    sizes = [len(points.row) for points in functions.at_least(np.zeros(1, dtype=int), 2**20)]
    assert max(sizes) < sum(sizes) == 2**12
