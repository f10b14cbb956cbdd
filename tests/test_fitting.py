"""Fits are small, their sums agree with brute force, and `build` says only what the checker proved."""

import json
import random
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import product
from multiprocessing import get_context

import numpy as np
import pytest
from brute import inside, kl, mp, random_target, real

import symdbm
from symdbm import Cube, Distribution, InputError, LimitError, Network, Undecided, cli
from symdbm.claims.approximates import Approximates
from symdbm.constructions import fitting
from symdbm.constructions.fitting.losses import Listed, Wide
from symdbm.constructions.fitting.spins import flat, parameters, rounded, split
from symdbm.files.network_file import dumps
from symdbm.model.architecture import Architecture

ADDER = {f"{a}{b}{c}{a + b + c:02b}": 1 for a, b, c in product((0, 1), repeat=3)}
SHAPES = [
    ("rbm", 2, (3, 0)),
    ("rbm", 2, (7, 2)),
    ("rbm", 2, (1, 7)),
    ("rbm", 3, (2, 4)),
    ("dbn", 2, (3, 2, 3, 1)),
    ("dbm", 2, (3, 2, 3, 1)),
    ("dbn", 3, (2, 2, 1)),
    ("dbm", 3, (2, 0, 2)),
]


def parity(n):
    return Distribution([1 - x.bit_count() % 2 for x in range(2**n)])


def slopes(function, vector):
    return [(function(vector + h) - function(vector - h)) / 2e-6 for h in 1e-6 * np.eye(len(vector))]


@pytest.mark.parametrize(("kind", "q", "sizes"), SHAPES)
def test_each_loss_is_the_true_divergence_with_its_gradient(kind, q, sizes):
    shape, target = Architecture(kind, q, sizes), random_target(random.Random(1), sizes[0], q)
    vector = np.random.default_rng(0).normal(size=parameters(shape))
    for loss in (make(shape, Approximates(target, Fraction(1))) for make in (Listed, Wide)):
        network, again = rounded(shape, split(vector, loss.shapes), 12)
        point = loss.at(vector)
        assert point.kl == pytest.approx(float(kl(target, network))) == loss.at(flat(again)).kl
        assert point.gradient() == pytest.approx(slopes(lambda x, at=loss.at: at(x).kl, vector), abs=1e-6)


@pytest.mark.parametrize(("kind", "q", "sizes"), [shape for shape in SHAPES if shape[2][0] in (2, 3)])
def test_at_a_perfect_fit_the_root_gives_the_hessian(kind, q, sizes):
    shape = Architecture(kind, q, sizes)
    vector = np.random.default_rng(0).normal(0, 0.5, parameters(shape))
    shapes = Listed(shape, Approximates(Distribution([1] * q ** sizes[0], q), Fraction(1))).shapes
    own = Distribution(list(map(float, rounded(shape, split(vector, shapes), 12)[0].marginal().values())), q)
    for inputs in (0, 1):
        loss = Listed(shape, Approximates(own, Fraction(1), inputs))
        root, hessian = loss.at(vector).root(), slopes(lambda x, at=loss.at: at(x).gradient(), vector)
        assert root.T @ root == pytest.approx(np.array(hessian), abs=1e-6)


@pytest.mark.parametrize(("target", "units"), [([1] * 256, 0), (ADDER, 3), (parity(3), 3), (parity(4), 3)])
def test_known_least_sizes_are_found_and_proved_least(target, units):
    result = symdbm.build("rbm", target)
    assert result and kl(result.claim.target, result.network) <= 1e-9
    assert result.network.sizes[1] == result.hidden_at_least == result.to_json()["hidden_at_least"] == units
    assert ("least size: 3 hidden units, and 2 are impossible" in repr(result)) == bool(units)


def test_a_size_that_is_not_proved_least_is_not_called_so():
    result = symdbm.build("rbm", ADDER, method="pairs")
    assert result.hidden_at_least == 3 < result.network.sizes[1] and "least" not in repr(result)


@pytest.mark.parametrize(("kind", "size"), [("rbm", 9), ("dbn", 2), ("dbm", 2)])
def test_a_generic_target_needs_only_its_count_of_parameters(kind, size):
    target = Distribution([random.Random(x).randint(1, 1000) for x in range(64)])
    network = symdbm.build(kind, target).network
    assert network.sizes == ((6, size) if kind == "rbm" else (6,) * (size + 1))
    assert kl(target, network) <= 1e-9 and network.largest < 40 and network.denominator <= 10**6


def test_a_looser_epsilon_gives_a_smaller_network_with_fewer_digits():
    target = random_target(random.Random(3), 5)
    loose, middle, tight = (symdbm.build("rbm", target, epsilon).network for epsilon in (0.5, 0.01, 1e-9))
    assert loose.sizes < middle.sizes < tight.sizes and middle.denominator <= 100 < tight.denominator


@pytest.mark.parametrize("kind", ["rbm", "dbn", "dbm"])
def test_softmax_units_are_fitted(kind):
    target = random_target(random.Random(2), 3, q=3, zeros=0)
    result = symdbm.build(kind, target, 1e-6, softmax=True, method="fit")
    assert result.network.levels == 3 and result.network.depth == 1 and kl(target, result.network) <= 1e-6


def test_a_function_takes_fewer_units_than_its_graph():
    majority = {f"{x:05b}{int(x.bit_count() > 2)}": 1 for x in range(32)}
    assert symdbm.build("rbm", majority, inputs=5).network.sizes == (6, 1)


def test_with_inputs_the_worst_conditional_is_minimised():
    # With no hidden unit the three inputs share an output. The best worst case is 1/2; the best mean is 2/3.
    result = symdbm.build("rbm", {"001": 1, "011": 1, "100": 1}, inputs=2, hidden=0)
    assert mp.log(2) <= real(result.claim.epsilon) < mp.log(2) * 1.05


@pytest.mark.parametrize(("units", "best"), [(1, -3 * mp.log(2 * mp.sqrt(3) - 3) / 4), (2, mp.log(2) / 2)])
def test_the_known_optima_of_parity(units, best):
    result = symdbm.build("rbm", parity(3), hidden=units)
    assert result and result.network.claim == result.claim and symdbm.check(result.network)
    assert best <= kl(parity(3), result.network) <= real(result.claim.epsilon) < best + 1e-6


@pytest.mark.parametrize(("kind", "hidden"), [("rbm", 2), ("dbn", "2,2"), ("dbm", (2, 2))])
def test_a_wide_table_with_few_hidden_units(kind, hidden):
    rng = random.Random(0)
    centres = [rng.getrandbits(70) for _ in range(2)]
    target = Distribution.on(Cube(70), {x ^ 1 << k: 1 for x in centres for k in range(70)})
    result = symdbm.build(kind, target, hidden=hidden)
    # Two product distributions, each with one flip in 70, reach 0.993.
    assert result and result.network.sizes[:2] == (70, 2) and result.kl.at_most(1)


@pytest.mark.parametrize(
    ("words", "code", "least"),
    [
        ("--hidden 3 --epsilon 1e-9", 0, 3),
        ("--hidden 40 --epsilon 1e-40", 0, 3),
        ("--hidden 2 --epsilon 0.01", 1, 3),
        ("--hidden 2 --epsilon 0.6", 3, None),
        ("--hidden 2 --epsilon 0.61", 0, None),
    ],
)
def test_a_shape_with_an_epsilon_has_three_answers(words, code, least, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("symdbm.constructions.obstacles.QUICK", 10**6)
    (tmp_path / "adder").write_text(json.dumps(ADDER))
    assert cli.run(["build", "rbm", "adder", "-o", "net", "--json", *words.split()]) == code
    found = json.loads(capsys.readouterr().out)
    assert found["sizes"] == [5, int(words.split()[1])] and least in (None, found["hidden_at_least"])
    assert (tmp_path / "net").exists() == (code == 0) and ("all weights" in found["scope"]) == (code == 1)
    assert code != 3 or 0.608 < float(found["kl_upper"]) < 0.609


def test_a_wrong_proposal_is_never_proved(monkeypatch):
    def wrong(kind, claim, *_):
        yield Network.of("rbm", [[[0] * 3] * 5], [[0] * 5, [0] * 3], claim=claim)

    monkeypatch.setattr(fitting, "smallest_fits", wrong)
    result = symdbm.build("rbm", ADDER)
    assert result.network.sizes[1] > 3 and inside(kl(result.claim.target, result.network), result.kl)
    with pytest.raises(Undecided, match="--effort"):
        symdbm.build("rbm", ADDER, method="fit")


def test_workers_change_no_byte():
    target = random_target(random.Random(4), 4)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        files = [dumps(symdbm.build("rbm", target, effort=2, executor=own).network) for own in (None, pool)]
    assert files[0] == files[1]


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"hidden": "2,2"}, InputError, "one hidden layer"),
        *(({"hidden": bad}, InputError, "as 8 or 8,8") for bad in (-1, 2.5, True, "", [], "8;8")),
        ({"hidden": 2, "method": "pairs"}, InputError, "no other --method"),
        ({"effort": 0}, InputError, "effort"),
        ({"hidden": 10**8}, LimitError, "weights"),
        ({"method": "fit", "epsilon": "1e-30"}, Undecided, "1e-20 or more"),
    ],
)
def test_bad_requests_name_their_cause(options, error, cause):
    with pytest.raises(error, match=cause):
        symdbm.build("rbm", ADDER, **options)


def test_a_shape_too_large_to_sum_is_refused(monkeypatch):
    monkeypatch.setattr(fitting, "SECOND", 10**7)
    target = Distribution.on(Cube(60), {random.Random(k).getrandbits(60): 1 for k in range(300)})
    with pytest.raises(LimitError, match="What fits"):
        symdbm.build("rbm", target, hidden=40)
