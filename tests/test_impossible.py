"""Proofs that a network is too small: they are found, they replay, and they never contradict a network."""

import json
import random
import runpy
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import permutations, product
from pathlib import Path

import brute
import numpy as np
import pytest
from brute import mp

import symdbm
from symdbm import Distribution, InputError, LimitError, Verdict, cli
from symdbm.building import best_network
from symdbm.claims.approximates import Approximates
from symdbm.claims.impossible import Impossible, closeness
from symdbm.constructions.obstacles import QUICK, hidden_at_least, rule_out
from symdbm.deciding import decide
from symdbm.files.network_file import dumps, from_json
from symdbm.network import Blueprint
from symdbm.verify.cases import Cases, Joint, undirected_depth
from symdbm.verify.closeness import PLACES, Flaw
from symdbm.verify.pigeonhole import Pigeonhole, strength

BENCHMARK = runpy.run_path(str(Path(__file__).parent.parent / "benchmarks/lower_bounds.py"))
uniform, parity, supports = (BENCHMARK[name] for name in ("uniform", "parity", "supports"))
ADDER, NINE, XOR = BENCHMARK["ADDER"], BENCHMARK["NINE"], parity(3)
SHAPES = [
    ("rbm", (3, 0), 2),
    ("rbm", (3, 1), 2),
    ("rbm", (4, 2), 2),
    ("rbm", (5, 3), 2),
    ("rbm", (2, 1), 3),
    ("rbm", (3, 2), 3),
    ("dbn", (4, 2, 2), 2),
    ("dbn", (4, 3, 1, 2), 2),
    ("dbm", (4, 2, 1), 2),
    ("dbm", (4, 3, 0, 1), 2),
    ("dbm", (3, 2, 1, 2), 2),
    ("dbm", (3, 1, 1), 3),
]


def goal(target, epsilon="1e-9", inputs=0):
    return Approximates(target, Fraction(epsilon), inputs)


def family(kind, sizes, q, layers, inputs=0):
    target = Distribution([1] * q ** sizes[0], q)
    return Joint(Blueprint(kind, q, sizes), layers, closeness(goal(target, inputs=inputs)))


def word(layers):
    return " ".join("".join(map(str, layer)) for layer in layers)


def certificate(target, hidden, epsilon="0.01"):
    return json.loads(dumps(rule_out("rbm", hidden, goal(target, epsilon)).network))


def verdict(data):
    return symdbm.check(from_json(data)).verdict


# What is proved


@pytest.mark.parametrize("row", BENCHMARK["TABLE"][:-1], ids=lambda row: f"{row[0]}, {row[2]}")
def test_the_table_is_proved_and_replays_from_its_file(row):
    _, target, hidden, epsilon = row
    data = certificate(target, (hidden,), epsilon)
    assert data["sizes"] == [target.cube.n, hidden] and Distribution(data["claim"]["target"]) == target
    assert verdict(data) and data == certificate(target, (hidden,), epsilon)


@pytest.mark.parametrize(
    ("n", "hidden", "out", "of"), [(3, 1, 9, 21), (3, 2, 2, 21), (3, 3, 0, 21), (4, 2, 257, 401)]
)
def test_the_supports_out_of_reach(n, hidden, out, of):
    results = [rule_out("rbm", (hidden,), goal(target)) for target in supports(n)]
    assert (sum(map(bool, results)), len(results)) == (out, of)
    assert all(result or "leaves one open" in result.reason for result in results)


@pytest.mark.parametrize("kind", ["rbm", "dbn", "dbm"])
def test_the_cheap_bounds(kind):
    assert hidden_at_least(kind, goal(ADDER), enough=3) == 3
    assert hidden_at_least(kind, goal(XOR)) == 3
    assert hidden_at_least(kind, goal(parity(9), "1/37"), enough=8) == 8
    assert hidden_at_least(kind, goal(Distribution([1, 2, 3, 6]))) == 0
    assert hidden_at_least(kind, goal(Distribution([1000, 2000, 3000, 6100]))) == 1
    assert hidden_at_least(kind, goal(XOR, "0.7")) == 0  # no hidden unit gives ln 2
    assert hidden_at_least(kind, goal(uniform(["0" * 2000, "1" * 2000]))) == 0  # past the limit


def test_a_conditional_has_its_own_bound():
    conjunction = uniform(["000", "010", "100", "111"])
    assert [hidden_at_least("rbm", goal(conjunction, inputs=k)) for k in (0, 2)] == [2, 1]
    assert [hidden_at_least("rbm", goal(XOR, inputs=k)) for k in (0, 2)] == [3, 2]


def test_softmax_units():
    latin = Distribution({(a, b, (a + b) % 3): 1 for a in range(3) for b in range(3)}, 3)
    assert isinstance(rule_out("dbn", (1, 9), goal(latin)).claim.proof, Pigeonhole)
    least = Distribution({(a, b, min(a, b)): 1 for a in range(3) for b in range(3)}, 3)
    assert isinstance(rule_out("rbm", (1,), goal(least)).claim.proof, Cases)


def test_a_dbm_is_ruled_out_by_its_second_layer():
    result = rule_out("dbm", (3, 0), goal(NINE))
    assert result and result.claim.proof.layers == 2
    for kind, sizes in ("dbm", (4, 3, 1)), ("dbn", (4, 3, 0)), ("rbm", (4, 3)):
        assert decide(Blueprint(kind, 2, sizes), result.claim).verdict is Verdict.REJECTED


def test_a_search_past_its_budget_says_so():
    result = rule_out("rbm", (3,), goal(NINE), budget=10**6)
    assert result.verdict is Verdict.UNDECIDED and "budget" in result.reason
    assert decide(result.network, result.claim).verdict is Verdict.UNDECIDED


# Each step of the proofs, against brute force


@pytest.mark.parametrize(("kind", "sizes", "q"), SHAPES)
def test_the_statistics_span_a_networks_log_probabilities(kind, sizes, q):
    net = brute.random_network(random.Random(1), kind, sizes, q)
    weights = brute.joint(net)
    for layers in range(1, undirected_depth(net) + 1):
        marginal, joint = {}, family(kind, sizes, q, layers)
        for path, weight in weights.items():
            marginal[word(path[: layers + 1])] = marginal.get(word(path[: layers + 1]), 0) + weight
        rows = [set(joint.statistics(state)) for state in marginal]
        columns = set().union(*rows)
        matrix = np.array([[column in row for column in columns] for row in rows], dtype=float)
        logs = np.log(np.array(list(marginal.values()), dtype=float))
        assert np.allclose(matrix @ np.linalg.lstsq(matrix, logs)[0], logs, atol=1e-9)


@pytest.mark.parametrize(
    ("hidden", "q", "depth"), [((3,), 2, 4), ((2, 2), 2, 3), ((2,), 3, 4), ((1, 1), 3, 4), ((1,), 4, 5)]
)
def test_the_cases_meet_each_orbit_once(hidden, q, depth):
    def least(case):
        """The least of its images, by trying every order of a layer's units and of a unit's values."""
        paths, images = [joint.split(" ")[1:] for joint in case], []
        for layer in zip(*paths):
            names = list(product(permutations(range(q)), repeat=len(layer[0])))
            units = permutations(zip(*layer))
            images.append(
                min(
                    tuple(tuple(n[int(c)] for c in u) for n, u in zip(ns, us)) for us in units for ns in names
                )
            )
        return tuple(images)

    joint, cases, orbits = family("dbm", (3, *hidden), q, len(hidden)), [{}], [[]]
    every = [word(path) for path in product(*(product(range(q), repeat=size) for size in hidden))]
    for state in list(joint.close.counts)[:depth]:
        cases = [case | {state: option} for case in cases for option in joint.options(case, state)]
        longer = ([*orbit, f"{state} {path}"] for orbit in orbits for path in every)
        found = {least(case): case for case in longer}
        orbits = list(found.values())
        assert sorted(least(case.values()) for case in cases) == sorted(found)


def test_a_state_outside_its_range_costs_more_than_epsilon():
    rng = random.Random(2)
    for _ in range(200):
        own, rest = rng.randint(0, 9) * 10 ** rng.randint(0, 5), 10 ** rng.randint(0, 6)
        epsilon = Fraction(rng.randint(1, 9), 10 ** rng.randint(0, 12))
        low, high = closeness(goal(Distribution([own, rest]), epsilon)).log_range("0")
        p = mp.mpf(own) / (own + rest)
        ends = [mp.exp(mp.mpf(end) / 2**PLACES) for end in (low, high) if end is not None]
        assert p < ends[-1] and (low is None or ends[0] < p)
        for q in (end for end in ends if end < 1):
            assert (p * mp.log(p / q) if own else 0) + (1 - p) * mp.log((1 - p) / (1 - q)) > brute.real(
                epsilon
            )


def test_a_strong_mode_is_not_lost_for_less_than_its_strength():
    rng = random.Random(4)
    for _ in range(100):
        target = brute.random_target(rng, 3, rng.choice([2, 3]))
        close, mode = closeness(goal(target)), max(target, key=target.get)
        around = list(close.neighbours(mode))
        a, b = brute.real(target[mode]), brute.real(sum(target[u] for u in around))
        # The nearest distribution that levels them leaves every other state alone.
        least = sum(x * mp.log(2 * x / (a + b)) for x in (a, b) if x) if a > b else 0
        assert len(around) == close.degree and least / 2 <= brute.real(strength(close, mode)) <= least


@pytest.mark.parametrize(
    ("n", "units", "limit"), [(5, 3, "1/20"), (4, 2, "1/16"), (8, 6, "1/32"), (8, 0, "127/2048")]
)
def test_the_pigeonhole_needs_its_margin(n, units, limit):
    blueprint, proof = Blueprint("dbm", 2, (n, units, 5)), Pigeonhole(tuple(parity(n)))
    below = goal(parity(n), Fraction(limit) - Fraction(1, 10**30))
    assert decide(blueprint, Impossible(below, proof)) and rule_out("dbm", (units, 5), below, QUICK)
    assert decide(blueprint, Impossible(goal(parity(n), limit), proof)).verdict is Verdict.REJECTED


@pytest.mark.parametrize(("kind", "sizes", "q"), SHAPES)
def test_a_network_is_never_ruled_out_for_a_target_that_it_meets(kind, sizes, q):
    rng, smaller = random.Random(3), 0
    for _ in range(20):
        net = brute.random_network(rng, kind, sizes, q, scale=rng.choice([2, 10, 40]))
        inputs, model = rng.choice([0, 0, 1, sizes[0] - 1]), brute.visible(net)[1]
        block, cut, noise = q ** (sizes[0] - inputs), 10 ** -rng.randint(1, 12), rng.choice([0, 0, 0.2])
        weights, kl = {}, 0
        for start in rng.sample(range(0, len(model), block), rng.randint(1, q**inputs)):
            given = [x / sum(model[start : start + block]) for x in model[start : start + block]]
            counts = [
                int(x * 10**15 * (1 + noise * rng.random())) if x > cut * max(given) else 0 for x in given
            ]
            weights |= dict(enumerate(counts, start))
            kl = max(
                kl, sum(c * mp.log(c / x / sum(counts)) for c, x in zip(counts, given) if c) / sum(counts)
            )
        met = goal(Distribution.on(net.cube(), weights), float(kl) * 1.000001 + 1e-40, inputs)
        assert rule_out(kind, sizes[1:], met, QUICK // 3).verdict is Verdict.UNDECIDED
        smaller += hidden_at_least(kind, met, enough=1)
    assert smaller or not sizes[1]  # the targets are not all trivial


@pytest.mark.parametrize(
    ("kind", "sizes", "count"),
    [
        ("rbm", (3, 1), 21),
        ("rbm", (3, 2), 21),
        ("dbn", (3, 1, 2), 21),
        ("rbm", (4, 2), 24),
        ("dbm", (4, 2, 1), 6),
    ],
)
def test_nothing_is_ruled_out_where_a_fit_succeeds(kind, sizes, count):
    rng, loose = random.Random(5), 0
    for support in rng.sample(supports(sizes[0]), count):
        target = Distribution({state: rng.choice([1, 1, 3]) for state in support})
        # What the fit reaches is the hardest epsilon: tight if it can follow the target, and else loose.
        reached = best_network(Blueprint(kind, 2, sizes), goal(target)).network.claim
        for epsilon in reached.epsilon, max(reached.epsilon, Fraction(1, 100)):
            assert not rule_out(kind, sizes[1:], goal(target, epsilon))
        loose += reached.epsilon > Fraction(1, 1000)
    assert loose


# Edited certificates


def test_no_case_can_be_dropped_or_added():
    data = certificate(XOR, (2,))
    claim, nodes = data["claim"], data["claim"]["cases"]
    for i in range(len(nodes) + 1):
        for edited in nodes[:i] + nodes[i + 1 :], nodes[:i], nodes[: i + 1] + nodes[i:], [*nodes, nodes[-1]]:
            expected = Verdict.PROVED if edited == nodes else Verdict.REJECTED
            assert verdict(data | {"claim": claim | {"cases": edited}}) is expected


def test_a_state_is_fixed_once():
    claim = Impossible(goal(XOR), Cases(1, ("000", "000", {}, {})))
    assert "already fixed" in decide(Blueprint("rbm", 2, (3, 1)), claim).reason


def test_no_multiplier_can_be_changed():
    data = certificate(XOR, (2,))
    for leaf in (node for node in data["claim"]["cases"] if "split" not in node):
        for joint, change in product(leaf, (1, -1)):
            leaf[joint] += change
            assert verdict(data) is Verdict.REJECTED
            leaf[joint] -= change
    assert verdict(data)


def test_a_leaf_holds_only_for_its_own_case_and_margin():
    # With one hidden unit at 0 for both, P(00)·P(11) = P(01)·P(10).
    leaf, case = {"00 0": 1, "11 0": 1, "01 0": -1, "10 0": -1}, {"00": "00 0", "11": "11 0"}

    def contradict(epsilon, case=case, leaf=leaf, inputs=0):
        close = closeness(goal(parity(2), epsilon, inputs))
        Joint(Blueprint("rbm", 2, (2, 1)), 1, close).contradict(case, leaf)

    # The least of q(00), halved, meets epsilon at 0.114…
    contradict("0.114")
    for epsilon, why in ("0.115", "do not contradict"), (1, "no lower bound"):
        with pytest.raises(Flaw, match=why):
            contradict(epsilon)
    with pytest.raises(Flaw, match="does not fix"):
        contradict("0.01", case | {"11": "11 1"})
    for empty in {}, dict.fromkeys(leaf, 0):
        with pytest.raises(Flaw, match="do not contradict"):
            contradict("0.01", leaf=empty)


@pytest.mark.parametrize(("target", "hidden"), [(XOR, 2), (ADDER, 2)], ids=["cases", "pigeonhole"])
def test_a_certificate_does_not_stretch(target, hidden):
    data, n = certificate(target, (hidden,)), target.cube.n
    claim, everything = data["claim"], dict(Distribution([1] * 2**n))
    assert verdict(data | {"claim": claim | {"kl_above": "1e-1000"}})
    for edit in {"kl_above": "0.2"}, {"target": everything}, {"target": {"0" * n: 1}}, {"inputs": n - 1}:
        assert verdict(data | {"claim": claim | edit}) is Verdict.REJECTED
    assert verdict(data | {"sizes": [n, hidden + 1]}) is Verdict.REJECTED


def test_a_tree_for_an_rbm_does_not_serve_a_deep_network():
    data = certificate(NINE, (3,), "0.001")
    assert verdict(data | {"kind": "dbn"}) and verdict(data | {"kind": "dbm"})
    for kind in "dbn", "dbm":
        assert verdict(data | {"kind": kind, "sizes": [4, 3, 3]}) is Verdict.REJECTED


def test_each_mode_counts_once():
    blueprint, modes = Blueprint("dbn", 2, (5, 2, 10**30)), tuple(ADDER)
    assert decide(blueprint, Impossible(goal(ADDER), Pigeonhole(modes[:5])))
    for fifth in (), modes[:1], ("00001",), ("nonsense",):
        assert not decide(blueprint, Impossible(goal(ADDER), Pigeonhole(modes[:4] + fifth)))
    # Each is the only output of its input, which one product distribution can give them all.
    constant = goal(uniform(["000", "010", "100"]), inputs=2)
    assert (
        "one input"
        in decide(
            Blueprint("rbm", 2, (3, 0)), Impossible(constant, Pigeonhole(tuple(constant.target)))
        ).reason
    )


@pytest.mark.parametrize(
    "edit",
    [
        {"kl_above": "0"},
        {"kl_above": "-1"},
        {"kl_at_most": "1"},
        {"modes": ["000"]},
        {"layers": "1"},
        {"cases": {}},
        {"cases": [[]]},
        {"cases": [{"split": 0}]},
        {"cases": [{"000 00": "1"}]},
        {"cases": [{"000 00": True}]},
        {"target": {"00": 1}},
    ],
    ids=json.dumps,
)
def test_a_malformed_certificate_is_bad_input(edit):
    data = certificate(XOR, (2,))
    with pytest.raises(InputError):
        verdict(data | {"claim": data["claim"] | edit})


def test_absurd_sizes_are_answered_at_once():
    data = certificate(XOR, (2,))
    with pytest.raises(LimitError):
        verdict(data | {"sizes": [3, 10**30]})
    assert verdict(certificate(ADDER, (2,)) | {"sizes": [5, 10**30]}) is Verdict.REJECTED
    for edit in (
        {"layers": 0},
        {"layers": 10**30},
        {"cases": [{"split": "000"}] * 10**4},
        {"cases": [{"000 0x": 0}]},
    ):
        assert verdict(data | {"claim": data["claim"] | edit}) is Verdict.REJECTED
    full = Distribution([1] * 512)
    chain = Impossible(goal(full), Cases(1, (*full, {})))
    with pytest.raises(LimitError):
        decide(Blueprint("rbm", 2, (9, 0)), chain)
    assert not decide(Blueprint("rbm", 2, (9, 12)), replace(chain, proof=Cases(1, tuple(full))))


# The command


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("xor.csv").write_text("a,b,c\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    Path("and.csv").write_text("a,b,c\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")

    def run(command):
        code = cli.run([*command.split(), "--json"])
        return code, json.loads(capsys.readouterr().out)

    return run


def test_a_certificate_is_saved_and_replayed(run):
    code, data = run("impossible rbm xor.csv --hidden 2 --epsilon 0.01 -o proof")
    assert (code, data["verdict"], data["sizes"], data["kl_above"]) == (0, "proved", [3, 2], "0.01")
    for options, code in (
        ("", 0),
        ("--epsilon 1e-50", 0),
        ("--epsilon 1", 1),
        ("--target and.csv", 1),
        ("--inputs 2", 1),
    ):
        assert run(f"check proof {options}")[0] == code
    for command in "evaluate proof", "sample proof", "export proof --to uai -o out":
        code, data = run(command)
        assert code == 2 and "weights" in data["error"]


def test_a_certificate_replays_without_a_solver(run):
    run("impossible rbm xor.csv --hidden 2 --epsilon 0.01 -o proof")
    script = "import sys, symdbm; assert symdbm.check('proof') and 'highspy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("kind", "hidden", "epsilon"),
    [
        ("rbm", "3", "1e-9"),
        ("rbm", "2", "0.4"),
        ("rbm", "5", "1e-60"),
        ("dbn", "3,3,3", "1e-40"),
        ("dbm", "30,30", "1e-9"),
    ],
)
def test_a_refutation_is_a_network_of_that_shape(run, kind, hidden, epsilon):
    code, data = run(f"impossible {kind} xor.csv --hidden {hidden} --epsilon {epsilon} -o net")
    network = symdbm.load("net")
    assert (code, data["verdict"]) == (1, "refuted") and Fraction(data["kl_upper"]) <= Fraction(epsilon)
    assert (network.kind, network.sizes[1:]) == (kind, tuple(map(int, hidden.split(","))))
    assert symdbm.check(network, "xor.csv", epsilon)


def test_an_undecided_question_saves_nothing(run):
    code, data = run("impossible rbm xor.csv --hidden 2 --epsilon 0.3 -o nothing")
    assert (code, data["verdict"]) == (3, "undecided") and not Path("nothing").exists()
    assert 0.34 < float(data["kl_upper"]) < 0.35


@pytest.mark.parametrize(
    "options",
    [
        "--hidden 2",
        "--epsilon 1",
        "--hidden 2,2 --epsilon 1",
        "--hidden -1 --epsilon 1",
        "--hidden 2 --epsilon 0",
        "--hidden 2 --epsilon 1 --effort 0",
        "--hidden 2 --epsilon 1 -o xor.csv",
    ],
)
def test_bad_options(run, options):
    assert run(f"impossible rbm xor.csv {options}")[0] == 2
