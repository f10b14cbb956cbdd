"""Pairwise models of any shape, against enumeration and against dimod."""

import json
import math
import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import brute
import numpy as np
import pytest
from brute import mp
from test_exchange import SMALL, graph, markov, written

from symdbm import Distribution, InputError, Verdict, build, check, cli, evaluate, export, load, save
from symdbm.claims.approximates import Approximates
from symdbm.files.load import open_network
from symdbm.files.network_file import dumps
from symdbm.network import Blueprint, Network


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model"


def serialised(h, J, vartype="SPIN", offset=0.0, labels=None):
    return {
        "type": "BinaryQuadraticModel",
        "variable_type": vartype,
        "variable_labels": labels or list(range(len(h))),
        "linear_biases": h,
        "quadratic_head": [i for i, _ in J],
        "quadratic_tail": [j for _, j in J],
        "quadratic_biases": list(J.values()),
        "offset": offset,
    }


AND = serialised([-1, -1, 2], {(0, 1): 1, (0, 2): -2, (1, 2): -2}, labels=["a", "b", "out"])
TRUTH = "out,a,b\n0,0,0\n0,0,1\n0,1,0\n1,1,1\n"


def agrees(opened, weights, digits=40):
    """Whether ln Z and each variable's marginal are those of these weights of the joint states."""
    Z, layers = mp.fsum(weights.values()), {l for l, _ in opened.order}
    found = {l: evaluate(opened.network, digits, layer=l) for l in layers}
    ones = [mp.fsum(w for x, w in weights.items() if x[i] == 1) / Z for i in range(len(opened.order))]
    return all(own.sharp and brute.inside(mp.log(Z), own.log_partition) for own in found.values()) and all(
        brute.inside(p, found[l].marginals[unit]) for p, (l, unit) in zip(ones, opened.order)
    )


@pytest.mark.parametrize("seed", range(24))
def test_any_ising_model_has_its_partition_function_and_marginals(path, seed):
    rng = random.Random(seed)
    n, vartype, beta = rng.randint(2, 6), rng.choice(["SPIN", "BINARY"]), rng.choice(["1", "1/3", "0", "7"])
    h = [rng.uniform(-2, 2) for _ in range(n)]
    pairs = [pair[:: rng.choice([1, -1])] for pair in combinations(range(n), 2) if rng.random() < 0.7]
    J = {pair: rng.choice([0.0, 1e-30, 300.0, 1, 1, 1]) * rng.uniform(-1, 1) for pair in pairs}
    weights = {}
    for s in product((-1, 1) if vartype == "SPIN" else (0, 1), repeat=n):
        terms = [0.25, *(h[i] * s[i] for i in range(n)), *(J[i, j] * s[i] * s[j] for i, j in J)]
        weights[s] = mp.exp(-brute.real(Fraction(beta) * sum(map(Fraction, terms))))
    visible = rng.choice([None, rng.sample(range(n), rng.randint(1, n))])
    written(path, json.dumps(serialised(h, J, vartype, 0.25)))
    opened = open_network(path, visible=visible, beta=beta)
    assert [variable.name for variable in opened.network.variables] == [f"x{i}" for i in visible or range(n)]
    assert agrees(opened, weights)


@pytest.mark.parametrize("visible", [None, 1, "3,0"])
def test_a_markov_network_with_odd_cycles(path, visible):
    rng = random.Random(0)
    factors = [(scope, [rng.randint(1, 99) for _ in range(4)]) for scope in combinations(range(5), 2)]
    weights = {
        x: mp.sqrt(math.prod(table[2 * x[i] + x[j]] for (i, j), table in factors))
        for x in product((0, 1), repeat=5)
    }
    assert agrees(open_network(written(path, markov(5, factors)), visible=visible, beta=0.5), weights)


@pytest.mark.parametrize("J", [0.7, -0.7, 1e-200, 1e30])
def test_slack_covers_the_rounding_of_an_edge_unit(path, J):
    network = load(written(path, json.dumps(serialised([0, 0], {(0, 1): J}))))
    assert network.slack == Fraction(2, 10**120)
    with mp.workdps(400):
        exact = abs(mp.mpf(J)) + mp.log(2 + 2 * mp.exp(-2 * abs(mp.mpf(J))))
        found = network.log_partition(200)
        assert found.lower <= exact <= found.upper and 1e-120 < found.upper - found.lower < 1e-118


def test_a_gate_against_its_truth_table(path, tmp_path, capsys):
    written(path, json.dumps(AND))
    table = written(tmp_path / "truth", TRUTH)
    # The four true rows have energy -3, three others 1 and the last 9.
    kl = math.log(1 + (3 * math.exp(-8) + math.exp(-24)) / 4)
    gate = load(path, beta=2)
    assert check(gate, table, kl * 1.0001) and check(gate, table, kl * 0.9999).verdict is Verdict.REFUTED
    assert not check(gate, written(tmp_path / "or", "a,b,out\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n"), 1)
    words = f"check {path} --target {table} --epsilon 0.001 --columns a,out --visible out,a --beta".split()
    assert (cli.run([*words, "2"]), cli.run([*words, "1"]), cli.run([*words, "-1"])) == (0, 1, 2)
    save(gate, path)
    assert load(path) == gate and gate.slack


def test_integer_labels_are_in_rising_order_whichever_came_first(path):
    rising = load(written(path, json.dumps(serialised([1, 2, 3], {(0, 1): 4, (1, 2): 5}))))
    mixed = load(written(path, json.dumps(serialised([3, 1, 2], {(1, 2): 4, (2, 0): 5}, labels=[2, 0, 1]))))
    assert (mixed, mixed.variables) == (rising, rising.variables)


def test_an_export_at_another_temperature(path):
    export(SMALL, "ising", path)
    assert load(path, beta=4).weights == (((4,),),) and load(path, beta=4).biases == ((2,), (-1,))
    with pytest.raises(InputError, match="--beta is for"):
        load(written(path, dumps(SMALL)), beta=2)


@pytest.mark.parametrize(
    "change",
    [
        {"quadratic_head": [0, 0, 2]},
        {"quadratic_tail": [1, 2, -1]},
        {"quadratic_tail": [1, 2]},
        {"linear_biases": [1, 2, "1e999"]},
        {"variable_labels": ["a", "a", "b"]},
        {"variable_type": "INTEGER"},
    ],
)
def test_a_damaged_model_is_refused(path, change):
    with pytest.raises(InputError):
        load(written(path, json.dumps(AND | change)))


@pytest.mark.parametrize("diagonals", [False, True])
def test_a_grid_is_laid_out_cheaply(path, diagonals):
    side = 6 if diagonals else 8
    steps = [(0, 1), (1, 0), (1, 1)] if diagonals else [(0, 1), (1, 0)]
    cells = list(product(range(side), repeat=2))
    edges = [
        (side * r + c, side * (r + a) + c + b) for r, c in cells for a, b in steps if max(r + a, c + b) < side
    ]
    network = open_network(written(path, graph(side**2, edges)), cheapest=True).network
    # Add the variables one at a time, and keep the last row and one more.
    weights = {(): 1}
    for j in range(side**2):
        ends, following = [i - j for i, k in edges if k == j], {}
        for (x, weight), y in product(weights.items(), (0, 1)):
            key = (*x, y)[-side - 1 :]
            following[key] = following.get(key, 0) + weight * math.prod(1 + 2 * x[i] + y for i in ends)
        weights = following
    assert brute.inside(mp.log(sum(weights.values())), network.log_partition(9))


def test_cost_never_decides_what_is_visible(path, capsys, monkeypatch):
    monkeypatch.setattr("symdbm.files.layering.AFFORDABLE", 0)
    monkeypatch.setattr("symdbm.files.layering.GAIN", 1)
    net = Network.of("dbm", [np.zeros((4, 10)), np.zeros((10, 10))], [[-9, -9, -9, 9], [9] * 10, [9] * 10])
    claimed = replace(net, claim=Approximates(Distribution({"0001": 1}), Fraction(1, 100)))
    assert export(claimed, "uai", path).result
    assert open_network(path, cheapest=True).network.sizes != net.sizes == load(path).sizes
    assert check(path, {"1111": 1}, "0.01").verdict is Verdict.REFUTED
    assert check(path, {"0001": 1}, "0.01").verdict is Verdict.PROVED
    assert cli.run(["evaluate", str(path), "--json"]) == 0
    assert [round(float(p)) for p in json.loads(capsys.readouterr().out)["marginals"][:5]] == [0, 0, 0, 1, 1]
    assert cli.run(["evaluate", str(path), "--table", "--json"]) == 0
    assert float(json.loads(capsys.readouterr().out)["probabilities"]["0001"]) > 0.99


def test_a_wide_export_keeps_its_layers(path):
    network = build(
        "rbm", {f"{x**7 % 2**30:030b}": 1 for x in range(3, 80, 2)}, "1e-3", method="pairs"
    ).network
    export(network, "uai", path)
    assert load(path).sizes == network.sizes


def test_commands_that_need_weights_refuse_a_certificate(path, tmp_path, capsys):
    target = written(tmp_path / "parity", '{"000": 1, "011": 1, "101": 1, "110": 1}')
    assert cli.run(f"impossible rbm {target} --hidden 0 --epsilon 0.1 -o {path}".split()) == 0
    assert isinstance(load(path), Blueprint) and cli.run(["check", str(path)]) == 0
    for command in "evaluate", "sample", f"export --to npz -o {tmp_path / 'out'}":
        assert cli.run([*command.split(), str(path)]) == 2 and "no weights" in capsys.readouterr().err


def test_dimods_gates_against_its_exact_solver(path):
    dimod = pytest.importorskip("dimod")
    gates = dimod.generators
    adders = gates.fulladder_gate("a", "b", "c", "s", "d") + gates.fulladder_gate("e", "f", "d", "t", "g")
    models = [
        (gates.and_gate("a", "b", "c"), "abc"),
        (gates.xor_gate("a", "b", "c", ("aux", 0)).change_vartype("SPIN"), "cab"),
        (adders, "abcefstg"),
        (gates.multiplication_circuit(2), ["a0", "a1", "b0", "b1", "p0", "p1", "p2", "p3"]),
    ]
    for model, names in models:
        states = dimod.ExactSolver().sample(model)
        weights, energies = np.exp(-3 * states.record.energy), states.record.energy
        rows = states.record.sample[:, [states.variables.index(name) for name in names]]
        truth = np.unique(rows[energies == energies.min()], axis=0)
        shares = [weights[(rows == row).all(axis=1)].sum() / weights.sum() for row in truth]
        kl = -np.mean(np.log(np.array(shares) * len(truth)))
        for content in None, json.dumps(model.to_serializable()), model.to_file().read():
            network = load(written(path, content) if content else model, visible=list(names), beta=3)
            assert float(network.log_partition()) == pytest.approx(math.log(weights.sum()), rel=1e-12)
            table = [list(names), *truth.tolist()]
            assert check(network, table, kl * (1 + 1e-9)) and not check(network, table, kl * (1 - 1e-9))
