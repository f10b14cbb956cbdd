import math
import random
from collections import Counter
from itertools import islice

import pytest
from brute import random_network, visible

import symdbm
from symdbm.plans import sampling


@pytest.mark.parametrize(("table", "mild"), [(2, 2**18), (2**14, 2**18), (2, 0), (2**14, 0)])
@pytest.mark.parametrize(
    ("kind", "sizes", "q"),
    [
        ("rbm", [3, 4], 2),
        ("rbm", [5, 2], 2),
        ("dbn", [3, 2, 2, 3], 2),
        ("dbm", [2, 2, 1], 3),
        ("dbm", [4, 1, 3], 2),
    ],
)
def test_draws_follow_the_distribution_and_are_independent(kind, sizes, q, table, mild, monkeypatch):
    monkeypatch.setattr(sampling, "MILD", mild)
    monkeypatch.setattr(sampling, "BATCH", 2**17)
    monkeypatch.setattr(sampling, "TABLE", table)
    net, count = random_network(random.Random(kind), kind, sizes, q, scale=1), 40_000
    draws, p = symdbm.sample(net, count, seed=1), [float(x) for x in visible(net)[1]]
    seen = Counter(map(net.cube().parse, draws))
    assert sum((seen[x] - count * p[x]) ** 2 / (count * p[x]) for x in range(len(p))) < 2 * len(p) + 15
    repeats = sum(a == b for a, b in zip(draws[::2], draws[1::2])) / (count / 2)
    assert repeats == pytest.approx(sum(x * x for x in p), abs=0.012)
    assert draws == symdbm.sample(net, count, seed=1) != symdbm.sample(net, count, seed=2)


@pytest.mark.parametrize("kind", ["rbm", "dbn"])
def test_draws_from_a_steep_network_of_many_units(kind):
    rng = random.Random(1)
    target = {format(rng.getrandbits(66), "066b"): 1 + 29 * (k == 0) for k in range(31)}
    seen = Counter(symdbm.sample(symdbm.build(kind, target, method="pairs").network, 6000, seed=0))
    assert seen.keys() == target.keys() and 2850 < seen[next(iter(target))] < 3150


def test_draws_are_made_as_they_are_read(monkeypatch):
    monkeypatch.setattr(sampling, "BATCH", 160)
    net, made, uniform = random_network(random.Random(0), "rbm", [3, 4]), [], sampling._uniform
    monkeypatch.setattr(sampling, "_uniform", lambda count, bits: made.append(count) or uniform(count, bits))
    assert list(islice(sampling.draws(net, 10**7, 1), 30)) == symdbm.sample(net, 30, 1)
    assert max(made) == 10 and sum(made) < 200


def test_draws_from_a_steep_rbm_whose_bias_leaks_to_more_states_than_can_be_listed():
    n, count = 70, 20_000
    # One hidden unit lifts the state of all ones to about the weight of all the rest.
    net = symdbm.Network.of("rbm", [[[100] + [0] * 40] * n], [[-3] * n, [-97 * n + 3] + [-90] * 40])
    ones = 1 / (1 + math.exp(n * math.log1p(math.exp(-3)) - 3))
    draws = symdbm.sample(net, count, seed=0)
    rest = [draw for draw in draws if "0" in draw]
    assert 1 - len(rest) / count == pytest.approx(ones, abs=0.012)
    assert "".join(rest).count("1") / len(rest) / n == pytest.approx(1 / (1 + math.exp(3)), abs=0.001)


def test_a_wide_mild_rbm_is_refused():
    with pytest.raises(symdbm.LimitError, match="too many states"):
        symdbm.sample(random_network(random.Random(0), "rbm", [50, 50], scale=1), 1, 0)


def test_a_file_is_sampled_and_evaluated_as_its_network(tmp_path):
    net, path = random_network(random.Random(0), "rbm", [3, 2]), tmp_path / "net.json"
    symdbm.save(net, path)
    assert symdbm.sample(str(path), 9, 1) == symdbm.sample(net, 9, 1)
    assert symdbm.evaluate(path) == symdbm.evaluate(net)
