"""A verdict on an irrational target or epsilon is about the true numbers, and not about their decimals."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy
from brute import inside, kl, mp, random_network, random_target, visible
from sympy import exp, log, pi, sqrt

import symdbm
from symdbm import Distribution, InputError, LimitError, Network, Verdict
from symdbm.claims.approximates import Approximates
from symdbm.deciding import decide
from symdbm.files.goals import Goal
from symdbm.steps import Abs

ISING = [exp(2), exp(-2), sqrt(2), exp(2), 0, 1, pi, exp(-2)]
EVEN = Network.of("rbm", [[[1]]], [["-1/2"], ["-1/2"]])


def true_kl(weights, network):
    weights = [mp.mpf(str(sympy.N(w, 140))) for w in weights]
    return sum(
        w / sum(weights) * mp.log(w / sum(weights) / q) for w, q in zip(weights, visible(network)[1]) if w
    )


@pytest.mark.parametrize("epsilon", [log(2) / 1000, exp(-150)], ids=str)
@pytest.mark.parametrize("form", [list, sympy.Matrix, lambda ws: {f"{x:03b}": w for x, w in enumerate(ws)}])
def test_the_true_target_is_within_the_true_epsilon(form, epsilon, tmp_path):
    result = symdbm.build("rbm", form(ISING), epsilon)
    assert result and inside(true_kl(ISING, result.network), result.kl) and result.claim.epsilon < epsilon
    symdbm.save(result.network, file := tmp_path / "net")
    assert "exp" not in file.read_text() and symdbm.check(file).claim == result.claim
    assert symdbm.check(file, epsilon=1).claim.within == result.claim.within > 0


def test_close_claims_are_decided_both_ways():
    network = random_network(random.Random(0), "dbm", [3, 2, 2])
    truth = Fraction(mp.nstr(true_kl(ISING, network), 60))
    assert symdbm.check(network, ISING, truth + Fraction(1, 10**25))
    assert symdbm.check(network, ISING, truth - Fraction(1, 10**25)).verdict is Verdict.REFUTED


@pytest.mark.parametrize("gap", [0, sympy.Rational(1, 10**60), -sympy.Rational(1, 10**60)])
def test_what_the_decimals_cannot_tell_is_undecided(gap):
    assert symdbm.check(EVEN, [1, 0], log(2) + gap).verdict is Verdict.UNDECIDED
    assert symdbm.check(EVEN, [1, 0], log(2) + sympy.Rational(1, 10**25))
    assert symdbm.check(EVEN, [1, 0], log(2) - sympy.Rational(1, 10**25)).verdict is Verdict.REFUTED


def test_a_rounding_that_the_network_matches_exactly_proves_nothing():
    unequal = [1, 1 + exp(-200)]
    even = Network.of("rbm", [[[]]], [[0], []])
    assert symdbm.check(even, [1, 1], 0) and not symdbm.check(even, unequal, 0)


@pytest.mark.parametrize("within", [Fraction(1, 3), Fraction(1, 1000)])
def test_the_bounds_hold_for_every_target_that_is_so_close(within):
    rng = random.Random(0)
    for _ in range(15):
        network, centre = random_network(rng, "rbm", [2, 2], scale=rng.choice([1, 9])), random_target(rng, 2)
        claim = Approximates(centre, Fraction(10**6), within=within)
        other = Distribution.on(
            centre.cube, {x: c * (1 + rng.choice([-1, 1]) * within) for x, c in centre.counts.items()}
        )
        truth = kl(other, network)
        assert inside(truth, decide(network, claim).kl)
        met = Fraction(mp.nstr(truth, 20)) + Fraction(1, 10**15)
        assert decide(network, Goal(replace(claim, epsilon=met), met).implied)


@pytest.mark.parametrize(
    ("weight", "error"),
    [
        (-sqrt(2), InputError),
        (sympy.I, InputError),
        (sympy.Symbol("a", positive=True), InputError),
        (0.1 * sqrt(2), InputError),
        (log(6) - log(2) - log(3), InputError),
        ("exp(2)", InputError),
        (exp(10**9), LimitError),
    ],
)
def test_what_is_not_a_positive_exact_number_is_refused(weight, error):
    with pytest.raises(error):
        symdbm.build("rbm", {"0": 1, "1": weight})


def test_a_distribution_stays_exact():
    with pytest.raises(InputError):
        Distribution(ISING)


def test_an_unknown_constant_is_bad_input():
    with pytest.raises(InputError, match="write it with rationals"):
        symdbm.build("rbm", [1, sympy.GoldenRatio])


@pytest.mark.parametrize("name", ["p", "weight", "count"])
@pytest.mark.parametrize("f", [exp, Abs])
def test_an_irrational_weight_in_a_table_is_not_taken_for_a_label(name, f):
    with pytest.raises(InputError, match="a mapping or a vector"):
        symdbm.build("rbm", [("x", name), (0, 1 / (1 + f(pi))), (1, 1 / (1 + f(-pi / 2)))], "1e-3")
