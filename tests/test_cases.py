"""Kinds of fault that similar tools have had, each with its right answer."""

import json
import pickle
import random
import sys
from dataclasses import FrozenInstanceError
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from brute import inside, kl, mp, random_network, random_target
from flint import arb, ctx

import symdbm
from symdbm import Bounds, Distribution, InputError, LimitError, Network, Variable
from symdbm.exact import parse, rational, text
from symdbm.files.network_file import dumps, from_json
from symdbm.verify.arithmetic import exponential


def test_an_enclosure_holds_its_value():
    with ctx.workprec(53):
        assert inside(
            mp.mpf("31.7692868261039258473145514521"), Bounds.of(exponential(3893924827815215, 2**50))
        )
        assert not Bounds.of(exponential(1, 2**40)).at_most(1 + Fraction(1, 2**40))


def test_nothing_overflows_or_underflows():
    p = Network.of("rbm", [[[1000]]], [[0], [0]]).probability("0", digits=11)
    assert str(p) == "1.0151917795e-434" and isinstance(p.value, mpmath.mpf) and 0 < p.lower < p.upper
    huge = Network.of("rbm", [[["1e700/3"]]], [[0], [0]])
    assert str(huge.log_partition(5)) == "3.3333e699" and huge.probability("0").above(0)


def test_bit_order_is_the_same_on_every_path(tmp_path):
    (tmp_path / "counts.csv").write_text("a,b,c,count\n1,0,0,1\n1,1,0,3\n")
    (tmp_path / "rows.txt").write_text("1 1 0\n1 0 0\n1 1 0\n1 1 0\n")
    for target in [{"110": 3, "100": 1}, [0, 0, 0, 0, 1, 0, 3, 0], *tmp_path.iterdir()]:
        result = symdbm.build("dbm", target)
        assert result.claim.target.marginals() == [1, Fraction(3, 4), 0]
        assert list(map(float, symdbm.evaluate(result.network).marginals)) == pytest.approx(
            [1, 0.75, 0], abs=1e-4
        )


@pytest.mark.parametrize("kind", ["rbm", "dbn", "dbm"])
def test_row_order_and_zero_rows_change_no_byte(kind, tmp_path):
    rng = random.Random(1)
    rows = [
        f"{a},{b},{c},{rng.choice([0, 1, 5, 70])}"
        for a in ("x", "y", "z")
        for b in ("yes", "no")
        for c in "01"
    ]
    kept = [row for row in rows if not row.endswith(",0")]
    rng.shuffle(kept)
    files = []
    for lines in (rows, kept):
        (tmp_path / "t.csv").write_text("\n".join(["a,b,c,count", *lines]))
        files.append(dumps(symdbm.build(kind, tmp_path / "t.csv").network))
    assert len(kept) < len(rows) and files[0] == files[1]


def test_zeros_in_kl():
    point, even = Distribution([1, 0]), Distribution([1, 1])
    assert inside(mp.log(2), point.kl(even)) and str(point.kl(point)) == "0"
    infinite = even.kl(point)
    assert (
        infinite.lower == infinite.value == mpmath.inf
        and infinite.above(10**9)
        and not infinite.at_most(10**9)
    )


def test_the_divergence_from_a_network_or_from_plain_weights():
    p, network = Distribution([1, 3]), random_network(random.Random(0), "dbn", [1, 2, 1])
    assert inside(kl(p, network), p.kl(network, digits=30)) and len(str(p.kl(network, digits=30))) > 30
    assert p.kl({"0": 1, "1": 1}) == p.kl([1, 1]) == p.kl(Distribution([1, 1]))
    assert p.total_variation({"0": 1}) == Fraction(3, 4)
    for bad in (None, "01", {"00": 1}, random_network(random.Random(0), "rbm", [2, 1])):
        with pytest.raises(InputError):
            p.kl(bad)


def test_cancellation():
    near = Distribution([Fraction(1, 2) + Fraction(1, 10**20), Fraction(1, 2) - Fraction(1, 10**20)])
    assert str(Distribution([1, 1]).kl(near, digits=2)) == "2.0e-40"
    even = Network.of("rbm", [[[0]]], [[0], [0]])
    assert symdbm.check(even, near, 1).kl.lower >= 0
    assert symdbm.check(even, near, "2.1e-40") and not symdbm.check(even, near, "1.9e-40")


def test_sums_and_signs():
    assert list(Distribution([0.04, 0.04, 0.82, 0.10]).values()) == [Fraction(k, 50) for k in (2, 2, 41, 5)]
    assert "rescaled" in " ".join(symdbm.build("rbm", [0.3, 0.3]).notes)
    with pytest.raises(InputError, match=r"state 0 .*negative"):
        symdbm.build("rbm", [-0.5, 1.5])


def test_units_are_zero_and_one():
    assert str(Network.of("rbm", [[[1]]], [["1/2"], ["-1/4"]]).log_partition(20)) == "1.9341071976378969665"


def test_numbers_too_long_to_print(tmp_path):
    settings = mpmath.mp.prec, ctx.prec, sys.get_int_max_str_digits()
    tiny = Fraction(1, 10**5000)
    for kind in ("rbm", "dbm"):
        result = symdbm.build(kind, [tiny, 1 - tiny])
        symdbm.save(result.network, tmp_path / "net.json")
        loaded = symdbm.load(tmp_path / "net.json")
        assert (
            loaded.claim.target["0"] == tiny
            and symdbm.check(loaded)
            and "1e-5000" in repr(loaded.claim.target)
        )
    log_partition = Network.of("rbm", [[[0]]], [[0], [0]]).log_partition(5000)
    with mp.workdps(5010):
        assert abs(mp.mpf(log_partition.value) - mp.log(4)) < mp.mpf(10) ** -5000
    assert len(str(log_partition)) == 5001 and str(log_partition).startswith("1.386294361")
    assert settings == (mpmath.mp.prec, ctx.prec, sys.get_int_max_str_digits())


def test_no_file_is_written_that_could_not_be_read(tmp_path):
    symdbm.save(Network.of("rbm", [[["1e-100000"]]], [[0], [0]]), tmp_path / "net")
    with pytest.raises(LimitError):
        symdbm.save(Network.of("rbm", [[[10**100001]]], [[0], [0]]), tmp_path / "net")
    assert symdbm.load(tmp_path / "net").largest == Fraction(1, 10**100000)


def test_an_rbm_is_summed_over_its_smaller_side():
    wide = Network.of("rbm", [np.zeros((784, 10))], [np.zeros(784), np.zeros(10)])
    assert inside(794 * mp.log(2), wide.log_partition())
    weights = np.random.default_rng(0).integers(-9, 9, (784, 500)) / 64
    with pytest.raises(LimitError, match="would cost"):
        Network.of("rbm", [weights], [np.zeros(784), np.zeros(500)]).log_partition()


def test_directed_is_not_undirected():
    dbm, dbn = (Network.of(kind, [[[2]], [[1]]], [[0], [0], [0]]) for kind in ("dbm", "dbn"))
    assert str(dbm.probability("1", digits=20)) == "0.83751592182400998401"
    assert str(dbn.probability("1", digits=20)) == "0.74761124020307688863"


@pytest.mark.parametrize(
    "word", ['__import__("os")', "1e10000000", "nan", "inf", "1/0", "", ".", "0x10", "1_0", True, None, [1]]
)
def test_text_is_never_run(word):
    with pytest.raises(InputError):
        Network.of("rbm", [[[word]]], [[0], [0]])


def test_numbers_survive_their_text():
    rng = random.Random(0)
    for _ in range(500):
        denominator = 2 ** rng.randint(0, 40) * 5 ** rng.randint(0, 40) * rng.choice([1, 1, 3])
        x = Fraction(rng.randint(-(10 ** rng.randint(0, 30)), 10**9), denominator)
        assert parse(text(x)) == Fraction(text(x)) == x


def test_numbers_from_other_libraries():
    tenths = [0.1, np.float32(0.1), sympy.Rational(1, 10), sympy.Float("0.1"), mpmath.mpf("0.1"), "1/10"]
    assert set(map(rational, tenths)) == {Fraction(1, 10)}
    assert Network.of("rbm", [[[0.1]]], [[0], [0]]).weights[0][0][0] == Fraction(0.1)
    for bad in (sympy.sqrt(2), sympy.pi, sympy.oo, mpmath.inf, mpmath.nan, 1j):
        with pytest.raises(InputError):
            rational(bad)


def test_printed_digits_are_right_to_one_unit():
    rng = random.Random(0)
    for _ in range(500):
        middle = rng.choice([1, -1, 999999, rng.randint(-(10**9), 10**9)]) * Fraction(10) ** rng.randint(
            -30, 30
        )
        radius = abs(middle) * Fraction(rng.randint(0, 9), 10 ** rng.randint(0, 25))
        with ctx.workprec(200):
            ends = (arb(x.numerator) / x.denominator for x in (middle - radius, middle + radius))
            bounds = Bounds.of(*ends, digits=rng.randint(1, 20))
        mantissa, _, power = str(bounds).partition("e")
        unit = Fraction(10) ** (int(power or 0) - len(mantissa.partition(".")[2]))
        assert abs(Fraction(str(bounds)) - middle) + radius <= unit
        assert Fraction(bounds.end(False)) <= middle - radius and middle + radius <= Fraction(
            bounds.end(True)
        )


def test_distributions_are_exact_values():
    names = [Variable("Class", ("1st", "2nd", "3rd")), Variable("Lived", ("no", "yes"))]
    p = Distribution([1, 2, 3, 4, 5, 0, 0, 0], variables=names)
    assert p.marginal("Lived") == Distribution([9, 6]) and p.given({"lived": " YES"})["011"] == Fraction(2, 3)
    assert p.probability({"Lived": "yes"}, given={"Class": "2nd"}) == Fraction(4, 7)
    assert p * Distribution([2, 1, 0, 0, 1, 1, 1, 1]) == Distribution({"000": 2, "001": 2, "100": 5})
    assert p.total_variation(Distribution([1, 0, 0, 0, 0, 0, 0, 0])) == Fraction(14, 15)
    assert inside(mp.log(4), Distribution([1] * 4).entropy()) and sum(p.to_sympy()) == 1
    assert pickle.loads(pickle.dumps(p)).variables == p.variables and r"\mathtt{011}" in p._repr_latex_()
    with pytest.raises(FrozenInstanceError):
        p.total = 3
    with pytest.raises(InputError, match="no value '4th'"):
        p.given({"Class": "4th"})


def test_networks_are_exact_values():
    net = random_network(random.Random(0), "dbm", [2, 1, 2], q=3)
    assert Network.of("dbm", *net.to_sympy(), levels=3) == net == pickle.loads(pickle.dumps(net))
    assert "pmatrix" in net._repr_latex_() and len(net.marginal(layer=1)) == 3
    with pytest.raises(ValueError, match="read-only"):
        net.W[0][0, 0] = 1


@pytest.mark.parametrize("options", [{}, {"inputs": 1}, {"softmax": True}])
def test_a_file_keeps_all_of_a_network(options):
    target = random_target(random.Random(0), 3, q=3 if "softmax" in options else 2)
    net = symdbm.build("dbn", target, **options).network
    again = from_json(json.loads(dumps(net)))
    assert (again, again.claim, again.variables) == (net, net.claim, net.variables) and dumps(again) == dumps(
        net
    )


def test_a_long_mpf_is_not_cut_to_the_digits_that_it_prints():
    p = Network.of("rbm", [[[1]]], [[0], [0]]).probability("1", digits=30)
    assert p.at_most(p.upper) and not p.above(p.upper) and not p.at_most(p.lower)
    assert rational(mpmath.mpf("0.1")) == rational(sympy.Float("0.1", 30)) == Fraction(1, 10)


def test_an_infinite_end_is_not_sharp():
    assert not any(Bounds(*ends).sharp for ends in [(None, None), (None, (1, 0)), ((1, 0), None)])


def test_a_network_prints_the_same_at_any_precision():
    with ctx.workprec(2):
        assert str(Network.of("rbm", [[["41.5"]]], [[0], [0]])).endswith("up to 41.5")
