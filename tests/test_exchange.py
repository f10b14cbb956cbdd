"""Networks from and to other tools, against the tools themselves and against enumeration."""

import io
import json
import math
import random
import subprocess
import sys
import zipfile
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from types import SimpleNamespace

import brute
import numpy as np
import pytest
from brute import mp

from symdbm import Distribution, InputError, LimitError, Network, Verdict, build, check, evaluate, universal
from symdbm.claims.approximates import Approximates
from symdbm.files.export import FORMATS, NotProved, export
from symdbm.files.load import load, open_network
from symdbm.files.network_file import dumps
from symdbm.files.peers import from_sklearn, to_dimod, to_sklearn

SMALL = Network.of("rbm", [[[1]]], [["1/2"], ["-1/4"]])
TARGET = {"110": 3, "100": 1}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "network"


def written(path, content):
    if isinstance(content, dict):
        with path.open("wb") as file:
            np.savez(file, **content)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def markov(n, factors, q=2):
    scopes = [" ".join(map(str, (len(scope), *scope))) for scope, _ in factors]
    tables = [" ".join(map(str, (len(table), *table))) for _, table in factors]
    return "\n".join(["MARKOV", str(n), f"{q} " * n, str(len(factors)), *scopes, *tables])


def graph(n, edges):
    return markov(n, [(edge, [1, 2, 3, 4]) for edge in edges])


def joint(network):
    """Each joint state's weight, with the units numbered from the visible layer up."""
    return {sum(layers, ()): weight for layers, weight in brute.joint(network).items()}


def marginals(network, digits=15, layer=0):
    """Each unit's probability of the value 1."""
    return [p if network.levels == 2 else p[1] for p in evaluate(network, digits, layer=layer).marginals]


def asymmetric(kind="dbm", sizes=(3, 2, 2), q=2):
    return replace(brute.random_network(random.Random(1), kind, sizes, q), offset=Fraction(1, 3))


@pytest.mark.parametrize("scope, ones", [("0 1", ["0.70", "0.60"]), ("1 0", ["0.60", "0.70"])])
def test_the_last_variable_of_a_scope_varies_fastest(path, scope, ones):
    network = load(written(path, f"MARKOV 2 2 2 1 2 {scope} 4 1 2 3 4"))
    assert brute.inside(mp.log(10), network.log_partition(90))
    assert [str(evaluate(network, 2, layer=l).marginals[0]) for l in (0, 1)] == ones


@pytest.mark.parametrize("seed", range(30))
def test_any_layered_markov_network_has_its_exact_marginals(path, seed):
    rng = random.Random(seed)
    n, q = rng.randint(1, 5), rng.choice([2, 2, 3])
    side = [rng.randrange(2) for _ in range(n)]
    scopes = [
        (),
        *((i,) for i in range(n)),
        *((i, j) for i in range(n) for j in range(n) if side[i] != side[j]),
    ]
    factors = [
        (scope, [f"{rng.randint(1, 999)}e{rng.randint(-3, 1)}" for _ in range(q ** len(scope))])
        for scope in rng.choices(scopes, k=rng.randint(0, 9))
    ]
    weights = {
        x: math.prod(Fraction(table[sum(x[i] * q**k for k, i in enumerate(s[::-1]))]) for s, table in factors)
        for x in product(range(q), repeat=n)
    }
    opened = open_network(written(path, markov(n, factors, q)), visible=rng.choice([None, 1]))
    network, order = opened.network, opened.order
    Z = sum(weights.values())
    assert brute.inside(mp.log(brute.real(Z)), network.log_partition(50))
    for i, (layer, unit) in enumerate(order):
        p = Fraction(sum(weight for x, weight in weights.items() if x[i] == 1), Z)
        assert brute.inside(brute.real(p), marginals(network, 50, layer)[unit])


def test_slack_covers_the_rounding_of_the_logs(path):
    network = load(written(path, markov(2, [((0, 1), [3, 3, 3, 3])] * 7)))
    assert 0 < abs(brute.real(network.offset) - 7 * mp.log(3)) <= brute.real(network.slack) < 1e-119
    assert len(str(load(path, digits=400).log_partition(400))) == 401
    assert len(str(network.log_partition(400))) < 125
    written(path, "MARKOV 2 2 2 1 2 0 1 4 1 2 3 4")
    assert check(path, [3, 7], "1e-50")
    assert check(path, [3 * 10**23, 7 * 10**23 + 1], "1e-50").verdict is Verdict.REFUTED


def test_uai_as_people_type_it(path):
    clean = load(written(path, "MARKOV 2 2 2 1 2 0 1 4 1 2 3 4"))
    typed = "\ufeff# title\r\nmarkov\r\n2\r\n2\t2 # sizes\r\n1 2 0 1\r\n\r\n4 1. 0.2E+1\r\n+3 40e-1 /* end */"
    assert load(written(path, typed)) == clean
    assert "ignored the text" in open_network(path).notes[-1]


@pytest.mark.parametrize(
    "n, edges, visible, layers",
    [
        (3, [(0, 1), (1, 2)], None, [0, 1, 2]),
        (5, [(0, 2), (1, 3), (2, 4)], None, [0, 0, 1, 1, 2]),
        (5, [(0, 2), (1, 3), (2, 4), (2, 3)], None, [0, 1, 1, 2, 2]),
        (3, [(0, 2)], None, [0, 0, 1]),
        (3, [(0, 2)], 1, [0, 1, 1]),
        (4, [(0, 1), (1, 2), (2, 3), (3, 0)], None, [0, 1, 0, 1]),
        (4, [(0, 1), (1, 2), (2, 3), (3, 0)], 1, [0, 1, 2, 1]),
        (2, [], None, [0, 0]),
    ],
)
def test_layers_are_found(path, n, edges, visible, layers):
    assert [l for l, _ in open_network(written(path, graph(n, edges)), visible=visible).order] == layers


def test_ranges_are_found_whenever_they_make_a_chain(path):
    rng = random.Random(0)
    for _ in range(200):
        planted = sorted(rng.randrange(4) for _ in range(8))
        edges = [(i, j) for i, j in combinations(range(8), 2) if planted[j] - planted[i] == 1]
        edges = [edge for edge in edges if rng.random() < 0.5]
        layers = [l for l, _ in open_network(written(path, graph(8, edges))).order]
        assert layers == sorted(layers) and all(layers[j] - layers[i] == 1 for i, j in edges)


@pytest.mark.parametrize(
    "text, visible, cause",
    [
        (markov(2, [((0, 1), [1] * 9)], 3), 2, "not a layered network: a factor joins variables 0 and 1"),
        (graph(3, [(0, 1)]), "x0,y", "--visible names 'y'"),
        (graph(3, [(0, 1)]), "0,x0", "each once"),
        (graph(3, [(0, 1)]), 4, "--visible must be from 1 to 3"),
        (markov(3, [((0, 1, 2), [1] * 8)]), None, ":5: a factor joins 3 variables"),
        (graph(2, [(0, 2)]), None, ":5: the scope"),
        (graph(2, [(1, 1)]), None, ":5: the scope"),
        (markov(1, [((0,), [1, 0])]), None, ":6: the potential '0' is not above 0"),
        (markov(1, [((0,), [1, -2])]), None, "'-2' is not above 0"),
        (markov(1, [((0,), [1, "1e10000000"])]), None, "past the limit"),
        (markov(1, [((0,), [1, '__import__("os")'])]), None, "is not a number"),
        (markov(1, [((0,), [1, 2, 3])]), None, "needs 2 entries, not 3"),
        (markov(1, [((0,), [1, 2])]) + "\n2 1 1", None, ":7: '2' stands after"),
        ("MARKOV 999999999 2 2", None, "the file ends"),
        ("MARKOV 2 2 3 0", None, "same number of values"),
        ("BAYES 1 2 1 1 0 2 0.5 0.5", None, "Bayesian network"),
        ("a,b\n0,1", None, "not a network file"),
        (dumps(SMALL), 2, "the file says 1"),
        (dumps(SMALL).replace('"0.5"', '"x0"'), None, ": 'x0' is not a number"),
        (dumps(SMALL).replace('"-0.25"', "1e10000000"), None, ": '1e10000000' is past"),
    ],
)
def test_refusals_name_their_cause(path, text, visible, cause):
    with pytest.raises(InputError, match=cause):
        load(written(path, text), visible=visible)


def test_a_small_file_cannot_ask_for_much_memory(path):
    with pytest.raises(LimitError):
        load(written(path, graph(20000, [(0, 10000), (9999, 10000)])), visible=10000)
    for shape in (10**6, 10**6), (10**12, 0):
        head = io.BytesIO()
        np.lib.format.write_array_header_1_0(head, {"descr": "<f8", "fortran_order": False, "shape": shape})
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("W.npy", head.getvalue())
        with pytest.raises(InputError, match=r"cannot reshape|past the limit"):
            load(path)


W, B, C = np.array([[0.1, -2.0], [3.0, 0.5], [0.25, 7.0]]), np.array([1.0, 0.3, -1.0]), np.array([2.0, -0.7])


@pytest.mark.parametrize(
    "arrays",
    [
        {"components_": W.T, "intercept_visible_": B, "intercept_hidden_": C},
        {"weights": W.T, "visible_bias": B, "hidden_bias": C},
        {"W": W.astype(">f8"), "vbias": B[None], "hbias": C[:, None], "epoch": np.array(3)},
        {"W": W, "a": B, "b": C},
        {"w": W.T, "b": B, "c": C},
    ],
)
def test_npz_under_the_usual_names(path, arrays):
    opened = open_network(written(path, arrays))
    network, notes, order = opened.network, opened.notes, opened.order
    assert network == Network.of("rbm", [W], [B, C]) and network.weights[0][0][0] == Fraction(0.1)
    assert "visible bias" in notes[0] and order is None


def test_a_square_matrix_is_never_guessed(path):
    biases, expected = {"bv": B[:2], "bh": C}, Network.of("rbm", [W[:2]], [B[:2], C])
    with pytest.raises(InputError, match="W_vh"):
        load(written(path, {"W": W[:2], **biases}))
    assert load(written(path, {"W_vh": W[:2], **biases})) == expected
    assert load(written(path, {"W_hv": W[:2].T, **biases})) == expected


@pytest.mark.parametrize(
    "arrays, cause",
    [
        ({"W": W.astype(object), "b": B, "c": C}, "nothing is unpickled"),
        ({"W": W * np.nan, "b": B, "c": C}, "not a finite"),
        ({"components_": W, "b": B, "c": C}, "of shape"),
        ({"W": W, "a": B, "b": B, "c": C}, "one matrix and two biases"),
    ],
)
def test_bad_npz(path, arrays, cause):
    with pytest.raises(InputError, match=cause):
        load(written(path, arrays))


@pytest.mark.parametrize("to", FORMATS)
def test_exports_keep_the_constant_and_the_bit_order(path, to):
    assert export(SMALL, to, path).result is None
    assert str(load(path).log_partition(9)) == "1.93410720"
    for kind in "rbm", "dbm":
        result = export(build(kind, TARGET).network, to, path).result
        assert result and check(path, TARGET, "1e-9") and result.network.sizes == load(path).sizes
        assert [round(float(p), 4) for p in marginals(load(path))] == [1, 0.75, 0]


@pytest.mark.parametrize("to, q", [("npz", 3), ("uai", 2), ("uai", 3), ("ising", 2)])
def test_exports_keep_every_joint_weight(path, to, q):
    zero = Network.of("dbm", [np.zeros((3, 2)), np.zeros((2, 2))], [[0] * 3, [0] * 2, [0] * 2])
    for network in asymmetric(sizes=(2, 1, 2), q=q), zero, asymmetric("rbm", (2, 0)):
        export(network, to, path)
        back, weights = load(path), joint(network)
        assert (back.sizes, back.kind) == (network.sizes, network.kind)
        assert all(abs(weight / weights[x] - 1) < 1e-14 for x, weight in joint(back).items())


def test_ising_numbers(path):
    export(SMALL, "ising", path)
    model = json.loads(path.read_text())
    assert (model["h"], model["J"], model["offset"]) == ([-0.5, -0.125], [[0, 1, -0.25]], -0.375)
    assert load(path) == SMALL
    with pytest.raises(InputError, match="equal to dimod's keys"):
        load(written(path, json.dumps(model | {"linear_biases": [0, 0]})))


@pytest.mark.parametrize("kind, to", [("dbn", "npz"), ("dbm", "npz"), ("dbm", "ising")])
def test_names_and_claims_are_kept(path, tmp_path, kind, to):
    table = written(tmp_path / "table", "size,ok,count\nS,yes,3\nM,no,1\nL,no,2\nL,yes,5\n")
    network = build(kind, table, inputs=1, softmax=to == "npz").network
    proved = export(network, to, path).result.network
    back = load(path)
    assert (back, back.variables, back.claim) == (proved, network.variables, network.claim)
    assert (back.kind, back.levels) == (kind, network.levels) and check(path)


def test_npz_is_plain_and_reproducible(path):
    export(asymmetric(), "npz", path)
    with np.load(path) as arrays:
        assert arrays["W0"].tolist() == [list(map(float, row)) for row in asymmetric().weights[0]]
    with zipfile.ZipFile(path) as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
    first = path.read_bytes()
    export(load(path), "npz", path)
    assert path.read_bytes() == first


@pytest.mark.parametrize("q", [2, 3])
def test_steep_weights_are_spread_over_the_potentials(path, q):
    rng = random.Random(q)
    steep = [replace(brute.random_network(rng, "dbm", (2, 2, 1), q, scale=800), offset=Fraction(-900))]
    steep += [Network.of("rbm", [[[2800]]], [[-1400], [-1400]], offset=Fraction(700))]
    for network in steep:
        assert "float32" in export(network, "uai", path).notes[1]
        assert all(1e-308 < float(word) < 1e308 for word in path.read_text().split() if "." in word)
        weights = joint(network)
        assert all(abs(weight / weights[x] - 1) < 1e-14 for x, weight in joint(load(path)).items())


def test_uai_has_the_digits_that_the_claim_needs(path):
    network = build("rbm", TARGET, "1e-50").network
    assert export(network, "uai", path).result and check(path, TARGET, "1e-50")
    assert brute.kl(Distribution(TARGET), load(path)) < 1e-50


def refused(network, to, path, error=InputError):
    path.write_text("kept")
    with pytest.raises(error) as caught:
        export(network, to, path)
    assert path.read_text() == "kept" and len(list(path.parent.iterdir())) == 1
    return caught.value


@pytest.mark.parametrize("to", FORMATS)
def test_a_bound_that_rounding_loses(path, to):
    network = Network.of("rbm", [[["1/3"]]], [["1/7"], ["1/11"]])
    export(network, to, path)
    # Rounding moves the probabilities one way, so it loses a tight bound for just one of these targets.
    targets = [Distribution([1, 0]), Distribution([0, 1])]
    worse, better = sorted(targets, key=lambda p: brute.kl(p, network) - brute.kl(p, load(path)))
    tight, kept = (
        network.claiming(Approximates(p, Fraction(str(brute.kl(p, network))) + Fraction(1, 10**30)))
        for p in (worse, better)
    )
    assert check(tight) and export(kept, to, path).result
    error = refused(tight, to, path, NotProved)
    assert "rounding loses" in str(error) and "larger epsilon" in str(error)
    assert error.result.verdict is Verdict.REFUTED and error.result.network != network


@pytest.mark.parametrize("to", FORMATS)
def test_what_no_format_takes(path, to):
    false = SMALL.claiming(Approximates(Distribution([1, 1]), Fraction(1, 100)))
    error = refused(false, to, path, NotProved)
    assert "before rounding" in str(error) and error.result.verdict is Verdict.REFUTED
    assert "certificate" in str(refused(universal("rbm", 2).network, to, path))
    assert "float64's range" in str(refused(Network.of("rbm", [[["1e400"]]], [[0], [0]]), to, path))


def test_what_one_format_cannot_hold(path):
    for to in "uai", "ising":
        assert "directed" in str(refused(asymmetric("dbn"), to, path))
    assert "--to uai" in str(refused(asymmetric(q=3), "ising", path))
    steep = Network.of("dbm", [[[2840]], [[0]]], [[-1420], [-1420], [0]])
    assert "--bounded" in str(refused(steep, "uai", path))
    assert "not one of" in str(refused(SMALL, "csv", path))
    for network in asymmetric(), asymmetric("rbm", (2, 2), 3):
        with pytest.raises(InputError, match="cannot hold"):
            to_sklearn(network)


def test_peers_are_optional(monkeypatch):
    monkeypatch.setitem(sys.modules, "dimod", None)
    with pytest.raises(ImportError, match="pip install dimod"):
        to_dimod(SMALL)
    duck = SimpleNamespace(components_=W.T, intercept_visible_=B, intercept_hidden_=C)
    assert from_sklearn(duck) == Network.of("rbm", [W], [B, C])
    with pytest.raises(InputError, match="not a fitted"):
        from_sklearn(object())


def test_reading_imports_nothing_heavy(path):
    heavy = "{'sympy', 'networkx', 'sklearn', 'dimod'} & sys.modules.keys()"
    code = f"import sys, symdbm.files.peers; symdbm.load(sys.argv[1]); assert not {heavy}"
    subprocess.run([sys.executable, "-c", code, written(path, graph(2, [(0, 1)]))], check=True)


def test_scikit_learn():
    BernoulliRBM = pytest.importorskip("sklearn.neural_network").BernoulliRBM
    states = np.array(list(product([0.0, 1.0], repeat=3)))
    fitted = BernoulliRBM(3, learning_rate=1, random_state=0).fit(states[[1, 3, 3, 6]])
    network = asymmetric("rbm", (3, 2))
    for rbm, ours in (fitted, from_sklearn(fitted)), (to_sklearn(network), network):
        weights = np.exp(-rbm._free_energy(states))
        assert weights / weights.sum() == pytest.approx(list(map(float, brute.visible(ours)[1])), rel=1e-12)
    assert rbm.transform(states).shape == (8, 2) and rbm.gibbs(states).shape == (8, 3)
    with pytest.raises(NotProved):
        to_sklearn(build("rbm", TARGET, "1e-50").network)


def test_dimod(path):
    dimod = pytest.importorskip("dimod")
    export(asymmetric(), "ising", path)
    model = dimod.BQM.from_serializable(json.loads(path.read_text()))
    assert model == to_dimod(asymmetric())
    for x, weight in joint(asymmetric()).items():
        assert model.energy({i: 2 * v - 1 for i, v in enumerate(x)}) == pytest.approx(-float(mp.log(weight)))
    with pytest.raises(NotProved):
        to_dimod(build("rbm", TARGET, "1e-50").network)


@pytest.mark.parametrize("q", [2, 3])
def test_pgmpy(path, q):
    reader = pytest.importorskip("pgmpy.readwrite").UAIReader
    network = asymmetric(sizes=(2, 1, 1), q=q)
    export(network, "uai", path)
    table = math.prod(reader(str(path)).get_model().get_factors())
    for x, weight in joint(network).items():
        value = table.values[tuple(x[int(name[4:])] for name in table.variables)]
        assert value == pytest.approx(float(weight), rel=1e-12)


@pytest.mark.parametrize("network", [asymmetric(), asymmetric(q=3), build("rbm", TARGET).network])
def test_pyagrum(tmp_path, network):
    gum = pytest.importorskip("pyagrum")
    export(network, "uai", path := tmp_path / "network.uai")
    engine = gum.ShaferShenoyMRFInference(gum.loadMRF(str(path)))
    theirs = [engine.posterior(unit).tolist()[1] for unit in range(3)]
    assert theirs == pytest.approx(list(map(float, marginals(network))), rel=1e-5)


def test_a_file_of_pyagrums_is_read_in_its_own_order(tmp_path):
    gum = pytest.importorskip("pyagrum")
    field, rng = gum.MarkovRandomField(), random.Random(0)
    for name in "abcde":
        field.add(gum.RangeVariable(name, "", 0, 1))
    for pair in combinations("abcde", 2):
        field.addFactor(rng.sample(pair, 2)).fillWith([rng.randint(1, 9) for _ in range(4)])
    gum.saveMRF(field, str(path := tmp_path / "field.uai"))
    engine = gum.ShaferShenoyMRFInference(field)
    theirs = [engine.posterior(name).tolist()[1] for name in "abcde"]
    assert theirs == pytest.approx(list(map(float, marginals(load(path)))))


def mutated(rng, data):
    words = [b"0", b"-1", b"3", b"999999999", b"1e400", b"[]", b"{}", b'"x"', b"null", b"true", b"#", b"\xff"]
    for _ in range(rng.randint(1, 3)):
        digits = [i for i, byte in enumerate(data) if byte in b"0123456789"]
        at = rng.choice(digits) if digits and rng.random() < 0.6 else rng.randrange(len(data) + 1)
        word = rng.choice([*words, b"", rng.randbytes(1), rng.randbytes(1)])
        data = data[:at] + word + data[at + rng.choice([0, 1, len(word), len(word), 20]) :]
    return data


@pytest.mark.parametrize("to", FORMATS)
def test_fuzz(path, to, rounds=300):
    rng, outcomes = random.Random(0), set()
    export(build("dbm", {"01": 1, "10": 2}).network, to, path)
    sound = path.read_bytes()
    for _ in range(rounds):
        written(path, mutated(rng, sound))
        if to == "npz" and rng.random() < 0.7:  # past the checksums, to the arrays inside
            with zipfile.ZipFile(io.BytesIO(sound)) as old, zipfile.ZipFile(path, "w") as new:
                victim = rng.choice(old.namelist())
                for name in old.namelist():
                    new.writestr(name, mutated(rng, old.read(name)) if name == victim else old.read(name))
        try:
            outcomes.add(type(load(path)))
        except InputError as error:
            assert str(error).startswith(str(path))
            outcomes.add(InputError)
    assert outcomes == {Network, InputError}
