"""`evaluate --target` and its twin, against enumeration."""

import json
import random
from fractions import Fraction

import numpy as np
import pytest
from brute import inside, kl, mp, random_network, random_target, real, visible

import symdbm
from symdbm import Cube, Distribution, InputError, Network, cli
from symdbm.model.architecture import Kind
from symdbm.network import Blueprint
from symdbm.recheck import score


def truths(target, net):
    p = {x: real(Fraction(count, target.total)) for x, count in target.counts.items()}
    q = visible(net)[1]
    variation = sum(abs(p.get(x, 0) - q[x]) for x in range(len(q))) / 2
    return kl(target, net), sum(share * mp.log(q[x]) for x, share in p.items()), variation


@pytest.mark.parametrize("seed", range(24))
def test_every_digit_is_right(seed):
    rng = random.Random(seed)
    kind, q, digits = list(Kind)[seed % 3], rng.choice([2, 2, 3]), rng.choice([None, 5, 18, 40])
    sizes = [3, rng.randint(1, 4)] + ([2] if kind.deep else [])
    net = random_network(rng, kind, sizes, q, scale=rng.choice([1, 8, 500]))
    target = random_target(rng, 3, q, zeros=rng.choice([0, 0.5]))
    found = score(net, target, digits)
    for bounds, truth in zip((found.kl, found.log_likelihood, found.total_variation), truths(target, net)):
        assert inside(truth, bounds) and abs(mp.mpf(str(bounds)) / truth - 1) < 10.0 ** (1 - (digits or 15))
    assert found.sharp and inside(kl(target, net), net.kl_from(target))


def test_a_wide_rbm_with_few_hidden_units():
    rng = random.Random(0)
    net = random_network(rng, "rbm", [70, 3], scale=1)
    target = Distribution.on(Cube(70), {rng.getrandbits(70): rng.randint(1, 9) for _ in range(30)})
    (W,), (b, c) = net.weights, net.biases

    def weight(marks, own, rows, other):
        acts = [a + sum(row[j] for row, on in zip(rows, marks) if on) for j, a in enumerate(other)]
        linear = sum((a for a, on in zip(own, marks) if on), Fraction(0))
        return mp.exp(real(linear)) * mp.fprod(1 + mp.exp(real(act)) for act in acts)

    Z = sum(weight(Cube(3).digits(h), c, list(zip(*W)), b) for h in range(8))
    logs = (n * mp.log(weight(Cube(70).digits(x), b, W, c) / Z) for x, n in target.counts.items())
    found = score(net, target)
    assert found.sharp and inside(sum(logs) / target.total, found.log_likelihood)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        return cli.run([*words, "--json"]), json.loads(capsys.readouterr().out)

    return run


def test_the_command(run, tmp_path):
    symdbm.save(Network.of("rbm", [[[0]]], [[0], [0]]), "net")
    (tmp_path / "t.csv").write_text("x0,times\n0,3\n1,1\n")
    code, found = run("evaluate", "net", "--target", "t.csv", "--weight", "times", "--digits", "6")
    assert code == 0 and found["notes"] and found["log_partition"] == "1.38629"
    assert [found[key] for key in ("kl", "log_likelihood", "total_variation")] == [
        "0.130812",
        "-0.693147",
        "0.250000",
    ]
    assert run("evaluate", "net", "--weight", "times")[0] == run("evaluate", "net", "--digits", "0")[0] == 2


def test_a_large_steep_network_gives_the_digits_that_come_cheaply(run, tmp_path, monkeypatch):
    monkeypatch.setattr("symdbm.plans.attempts.SPARSE_SECONDS", Fraction(1, 20))
    rng = random.Random(1)
    target = {format(rng.getrandbits(40), "040b"): 1 for _ in range(45)}
    symdbm.save(symdbm.build("dbn", target, method="pairs").network, "net")
    (tmp_path / "own").write_text(json.dumps(target))
    (tmp_path / "other").write_text(json.dumps({"01" * 20: 1}))
    code, found = run("evaluate", "net", "--target", "own")
    assert code == 0 and "cap on cost" in found["reason"]
    assert float(found["log_likelihood"]) == pytest.approx(-float(mp.log(45)), abs=1e-7)
    assert run("evaluate", "net", "--digits", "15")[0] == run("evaluate", "net", "--target", "other")[0] == 3


def test_a_certificate_has_no_weights_to_evaluate():
    bare = Blueprint(Kind.RBM, 2, (1, 1))
    for ask in symdbm.evaluate, lambda net: symdbm.sample(net, 1, 0), lambda net: score(net, {"0": 1}):
        with pytest.raises(InputError, match="no weights"):
            ask(bare)


def test_a_distribution_is_not_compared_with_one_that_is_coded_otherwise():
    def read(*rows):
        return symdbm.read_target(rows, header=True).distribution

    p = read(("a", "b"), ("x", 0), ("y", 1), ("y", 0))
    net = Network.of("rbm", [[[1], [2]]], [[0, 3], [0]], variables=p.variables)
    for other in p.marginal("b", "a"), read(("a", "b"), ("y", 0), ("y", 1)):
        for compare, second in (other.kl, net), (other.kl, p), (other.total_variation, p), (p.__mul__, other):
            with pytest.raises(InputError, match="order"):
                compare(second)
    for same in read(("a", "b"), ("x", -1), ("y", 1), ("y", -1)), Distribution(dict(p)):
        assert same.kl(net) == p.kl(net) and same.total_variation(p) == 0


def test_a_result_names_its_inputs(tmp_path):
    net = symdbm.build("rbm", [("a", "b"), (0, 0), (1, 1)], 0.1, inputs=np.int64(1)).network
    symdbm.save(net, tmp_path / "net")
    assert "inputs: a" in symdbm.check(net, [("b", "a"), (0, 0), (1, 1)], 0.1, inputs=1).notes


def test_an_argument_of_the_wrong_type_is_bad_input(tmp_path):
    result = symdbm.build("rbm", {"00": 1, "01": 1}, 0.1)
    for call in (
        lambda: symdbm.check(result),
        lambda: symdbm.save(result, tmp_path / "net"),
        lambda: symdbm.load({"type": "BinaryQuadraticModel"}),
        lambda: symdbm.check(result.network, inputs="1"),
        lambda: symdbm.sample(result.network, 1e3, 0),
    ):
        with pytest.raises(InputError):
            call()


def test_a_file_is_read_as_finely_as_the_digits_need(tmp_path):
    (path := tmp_path / "net").write_text("MARKOV 2 2 2 1 2 0 1 4 1 2 3 4")
    assert symdbm.evaluate(path, 300).sharp and score(path, [1, 1], 300).sharp


def test_a_label_has_one_code(tmp_path):
    named = [symdbm.Variable("a", ("x", "x"))]
    symdbm.save(Network.of("rbm", [[[1]]], [[0], [0]], variables=named), tmp_path / "net")
    assert symdbm.load(tmp_path / "net").variables == tuple(named)  # 0.1.0 wrote such files
    with pytest.raises(InputError, match="each once"):
        symdbm.check(tmp_path / "net", [("a", "count"), ("x", 3)], 1)
