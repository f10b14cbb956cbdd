"""The flat rule accepts only directions that really reach their set, and the constructions on it work."""

import json
import random
import runpy
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from brute import kl, rows, states
from flint import fmpq_mat, fmpz_mat

import symdbm
from symdbm import Cube, Distribution, InputError, LimitError, Network, Verdict
from symdbm.claims.universal import Universal
from symdbm.constructions import designs
from symdbm.constructions.designs import certificate, smallest_rbm
from symdbm.constructions.flat.recipes import flat_rbm
from symdbm.files.network_file import dumps, from_json
from symdbm.verify import flatness
from symdbm.verify.flatness import doubled, flat_rule, top_matrix
from symdbm.verify.kernel import stacking_rule
from symdbm.verify.rejection import Rejected

EXAMPLE = Path(__file__).parent.parent / "examples" / "flat_direction.py"


def rbm(θ, q=2, flat=True):
    θ = np.array(θ, dtype=object)
    return Network.of("rbm", [θ[1:, 1:]], [θ[1:, 0], θ[0, 1:]], q, claim=Universal(flat=flat))


def best_row(net, v):
    """The statistics of v with its likeliest hidden state, by enumeration, and their log-weight."""
    θ, q = top_matrix(net), net.levels
    marks = [0, *(1 + row for row in rows(v, q))]
    h = max(
        ([0, *(1 + row for row in rows(h, q))] for h in states(net, 1)), key=lambda h: θ[marks][:, h].sum()
    )
    row = np.zeros(θ.shape, dtype=int)
    row[np.ix_(marks, h)] = 1
    return row.ravel().tolist(), (row * θ).sum()


def assert_realises(net, S, rng):
    """Carry out the proof in rationals, with no line of the rule, for a target with zeros."""
    counts = {x: rng.choice([0, 1, 7, 50]) for x in S} | {rng.choice(S): 3}
    A, g = zip(*(best_row(net, net.cube().digits(x)) for x in S))
    t = 10**6 * len(S)
    logs = [Fraction(np.log(counts[x]) if counts[x] else -60) - t * height for x, height in zip(S, g)]
    logs = [log + t * min(g) for log in logs]
    A, wanted = fmpq_mat(A), fmpq_mat([[f"{log.numerator}/{log.denominator}"] for log in logs])
    finite = [Fraction(str(x)) for x in (A.transpose() * (A * A.transpose()).solve(wanted)).entries()]
    θ = t * top_matrix(net) + np.reshape(finite, top_matrix(net).shape)
    target = Distribution.on(net.cube(), {x: count for x, count in counts.items() if count})
    assert kl(target, rbm(θ, net.levels)) < 1e-12


@pytest.mark.parametrize("seed", range(4))
def test_every_accepted_random_direction_realises_random_targets(seed):
    rng, q, accepted, nearly = random.Random(seed), 2 + seed % 2, 0, 0
    while accepted < 20:
        n, m, scale = rng.randint(1, 6 - q), rng.randint(0, 5 - q), rng.choice([1, 10, 100, 1000, 10**4])
        shape = n * (q - 1) + 1, m * (q - 1) + 1
        θ = np.array([scale * rng.randint(-2, 2) + rng.choice([0, 0, 0, 1]) for _ in range(np.prod(shape))])
        net = rbm(θ.reshape(shape), q)
        g = [best_row(net, v)[1] for v in states(net, 0)]
        slack = rng.choice([0, 5, scale])
        S = [x for x, height in enumerate(g) if height >= max(g) - slack]
        try:
            assert flat_rule(net, S) == set(S)
        except Rejected:
            continue
        if len(S) > 2:
            assert_realises(net, S, rng)
            accepted, nearly = accepted + 1, nearly + (len({g[x] for x in S}) > 1)
    assert nearly


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_an_edited_direction_fails_unless_it_still_realises_targets(n):
    rng, θ, verdicts = random.Random(n), top_matrix(certificate("rbm", Cube(n), "flat")), set()
    for _ in range(25):
        edited = θ * 10**6
        edited.flat[rng.randrange(1, θ.size)] += abs(edited).max() // 10 ** rng.randint(0, 9)
        verdicts.add(verdict := symdbm.check(rbm(edited)).verdict)
        if verdict:
            assert_realises(rbm(edited), list(range(2**n)), rng)
    assert verdicts == {Verdict.PROVED, Verdict.REJECTED}


def test_each_margin_has_a_near_miss(monkeypatch):
    monkeypatch.setattr(flatness, "inverse_norm", lambda A: 3)
    # The spread is 1, so δ = 3: a lead must pass 2·2·3, and a gap 2·3·3.
    assert flat_rule(rbm([[0, -13], [1, 0]]), [0, 1])
    with pytest.raises(Rejected, match="unit 0, state 0: it is too near a tie"):
        flat_rule(rbm([[0, -12], [1, 0]]), [0, 1])
    assert flat_rule(rbm([[0, -99], [-20, 0], [1, 0]]), [0, 1])
    with pytest.raises(Rejected, match="state 11: it is not far enough below"):
        flat_rule(rbm([[0, -99], [-19, 0], [1, 0]]), [0, 1])


@pytest.mark.parametrize(
    ("θ", "q", "S", "reason"),
    [
        ([[0, 0], [0, 0]], 2, [0, 1], "too near a tie"),
        ([[0, 5, 5], [-1, 0, 0], [-1, 0, 0]], 3, [0], "too near a tie"),  # between two values above 0
        ([[0, -1], [0, 0]], 2, [0], "not far enough below"),
        ([[0, -1], [1, 0]], 2, [0], "not far enough below"),
        ([[0, -1], [0, 0], [0, 0]], 2, range(4), "not shown to be independent"),
        ([[0], [0], [0]], 2, range(4), "more states than parameters"),
    ],
)
def test_each_condition_has_a_near_miss(θ, q, S, reason):
    with pytest.raises(Rejected, match=reason):
        flat_rule(rbm(θ, q), S)


def test_the_bound_on_the_inverse_is_true():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(300):
        A = rng.integers(2, size=(6, 6))
        norm = flatness.inverse_norm(A.astype(float))
        seen.add(norm is None)
        assert (norm is None) == (fmpz_mat(A.tolist()).rank() < 6)
        if norm:
            assert all(sum(map(abs, row)) <= norm for row in fmpq_mat(A.tolist()).inv().tolist())
    assert seen == {True, False}


@pytest.mark.parametrize("entry", [0, 1, 1e9, 1e300, np.inf, np.nan])
def test_no_proposed_inverse_can_hide_a_dependence(entry, monkeypatch):
    for propose in np.linalg.pinv, lambda A: np.full(A.T.shape, float(entry)), lambda A: np.ones((1, 1)):
        monkeypatch.setattr(flatness, "right_inverse", propose)
        with pytest.raises(Rejected, match="independent"):
            flat_rule(rbm([[0, -1], [0, 0], [0, 0]]), range(4))


def test_a_double_passes_on_its_own_and_only_if_its_half_does(monkeypatch):
    θ = top_matrix(certificate("rbm", Cube(4)))
    assert symdbm.check(rbm(doubled(θ, θ))) and not symdbm.check(rbm(doubled(θ[:, :-1], θ[:, :-1])))
    assert not symdbm.check(rbm(doubled(θ, θ)[:, :-1])) and not symdbm.check(rbm(doubled(θ, 0 * θ)))
    with pytest.raises(Rejected):
        flat_rule(rbm(doubled(θ, θ)), range(16))
    monkeypatch.setattr(flatness, "_undoubled", lambda θ: None)
    assert symdbm.check(rbm(doubled(θ, θ)))


@pytest.mark.parametrize("factor", [2**50, 2**57, 2**59, 2**60, 10**400])
def test_large_integers_do_not_overflow(factor):
    θ = top_matrix(certificate("rbm", Cube(4))) * factor
    assert symdbm.check(rbm(θ))
    θ[1, 0] += factor
    assert not symdbm.check(rbm(θ))


@pytest.mark.parametrize(
    ("shape", "entry", "what"),
    [((201, 2), 1, "states"), ((3, 3000), 1, "parameters"), ((21, 3), 10**2000, "words")],
    ids=["states", "parameters", "words"],
)
def test_a_costly_certificate_is_refused(shape, entry, what):
    with pytest.raises(LimitError, match=what):
        flat_rule(rbm(np.full(shape, entry)), range(2 ** (shape[0] - 1)))


@pytest.mark.parametrize("flat", [[], ["000"], [0], [["0000"]], "0000", 1, None, {"0000": 1}])
def test_a_malformed_flat_set_is_bad_input(flat):
    data = json.loads(dumps(certificate("rbm", Cube(4))))
    assert symdbm.check(from_json(data))
    data["claim"]["flat"] = flat
    with pytest.raises(InputError):
        symdbm.check(from_json(data))


def test_layers_with_no_units():
    assert flat_rule(Network.of("dbn", [[[]], []], [[0], [], [-1]]), [0]) == {0}
    assert symdbm.check(Network.of("dbn", [[[]], []], [[0], [], []], claim=Universal(flat=True)))


def test_the_claim_says_which_rule_and_which_set():
    net = certificate("rbm", Cube(4))
    assert not symdbm.check(replace(net, claim=Universal()))
    assert "not reached" in symdbm.check(rbm([[0], [-1]], flat=("0",))).reason
    for flat, helpers in ([16], ()), ([-1], ()), (range(16), [0]):
        with pytest.raises(InputError):
            stacking_rule(net, helpers, flat)


def test_the_shipped_rbms_are_certified():
    units = [0, 1, 3, 4, 6, 10, 16, 28, 51, 93, 170, 315, 631, 1263, 2107]
    assert [smallest_rbm(Cube(n))[1] for n in range(1, 16)] == units
    for n in *range(1, 12), 14:  # 14 units replay the direction for 12
        result = symdbm.universal("rbm", n)
        assert result and result.network.sizes == (n, units[n - 1])


@pytest.mark.parametrize("n", range(1, 9))
@pytest.mark.parametrize("epsilon", ["0.1", "1e-30"])
def test_build_makes_an_rbm_for_any_target(n, epsilon):
    rng = random.Random(n)
    for support in range(2**n), rng.sample(range(2**n), n):
        target = Distribution.on(Cube(n), {x: rng.choice([1, 5, 10**6]) for x in support})
        result = symdbm.build("rbm", target, epsilon, method="flat")
        assert result and result.network.sizes[1] == smallest_rbm(Cube(n))[1]
        assert kl(target, result.network) <= float(epsilon)


def test_build_carries_out_doubling(monkeypatch):
    monkeypatch.setattr(designs, "flat_rbm", lambda cube: flat_rbm(Cube(4)).double().double())
    rng = random.Random(0)
    target = Distribution.on(Cube(6), {x: rng.randint(1, 99) for x in rng.sample(range(64), 40)})
    result = symdbm.build("rbm", target, "1e-12", method="flat")
    assert result and result.network.sizes == (6, 19) and kl(target, result.network) <= 1e-12


def test_the_example_checks_the_shipped_direction_on_its_own():
    run = subprocess.run([sys.executable, "-I", "-S", EXAMPLE], capture_output=True, text=True, check=True)
    assert run.stdout == "RBM(4, 4) is universal\n"
    names = runpy.run_path(EXAMPLE)
    is_flat, bias, units = names["is_flat"], names["BIAS"], names["UNITS"]
    assert symdbm.check(rbm(np.transpose([bias, *units]).tolist()))
    assert not is_flat((0, -6, -2, -1, 5), units)  # not constant
    assert not is_flat((0,) * 5, [(-1, 0, 0, 0, 0)] * 4)  # rank 5
    assert not is_flat(bias, [*units, (0,) * 5])  # a tie
