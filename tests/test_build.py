"""Built networks meet their bounds under brute force, and `check` decides close claims both ways."""

import random
from fractions import Fraction
from itertools import product

import pytest
from brute import inside, kl, mp, random_network, random_target, real, visible

import symdbm
from symdbm import Cube, Distribution, InputError, LimitError, Network, Verdict
from symdbm.constructions.designs import design
from symdbm.constructions.scales import Decimals
from symdbm.plans import costs

BINARY = [
    ("rbm", "pairs"),
    ("rbm", "hamming"),
    *product(["dbn", "dbm"], ["gray", "pairs", "stars", "hamming"]),
]


def exact(x):
    return Fraction(mp.nstr(x, 40))


@pytest.mark.parametrize("n", range(1, 6))
@pytest.mark.parametrize(("kind", "method"), BINARY)
def test_random_targets_meet_their_bounds(kind, method, n):
    rng = random.Random(f"{kind}{method}{n}")
    n = max(n, 3) if (kind, method) == ("rbm", "hamming") else n
    for zeros, epsilon in [(0, "1e-9"), (0.4, "1e-30"), (0.8, "0.05")][: 2 if n == 5 else 3]:
        target = random_target(rng, n, zeros=zeros)
        result = symdbm.build(kind, target, epsilon, method=method)
        truth = kl(target, result.network)
        assert result and truth <= mp.mpf(epsilon) and inside(truth, result.kl)
        assert kind == "rbm" or set(result.network.sizes) == {n}


@pytest.mark.parametrize(("n", "q"), [(1, 3), (2, 3), (3, 3), (2, 4), (2, 5)])
@pytest.mark.parametrize(
    ("kind", "method", "bounded"),
    [("rbm", "pairs", 0), ("dbn", "gray", 0), ("dbm", "pairs", 0), ("dbm", "gray", 1)],
)
def test_softmax_targets_meet_their_bounds(kind, method, bounded, n, q):
    target = random_target(random.Random(n * q), n, q, zeros=0.15)
    result = symdbm.build(kind, target, method=method, bounded=bounded, softmax=True)
    assert result and result.network.levels == q and kl(target, result.network) <= 1e-9


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("epsilon", ["1e-3", "1e-9", "1e-50"])
@pytest.mark.parametrize("kind", ["rbm", "dbn", "dbm"])
def test_a_millionth_either_way_is_decided(kind, epsilon, sparse, monkeypatch):
    rng = random.Random(kind + epsilon)
    for zeros in (0, 0.3):
        target = random_target(rng, 4, zeros=zeros)
        net = symdbm.build(kind, target, epsilon, method="pairs").network
        truth = exact(kl(target, net))
        with monkeypatch.context() as patch:
            if sparse:  # as if the dense sum were past the limit
                patch.setattr(costs, "dense_seconds", lambda *_: Fraction(10**9))
            assert symdbm.check(net, epsilon=truth * Fraction("1.000001")).verdict is Verdict.PROVED
            refuted = symdbm.check(net, epsilon=truth * Fraction("0.999999"))
        assert refuted.verdict is Verdict.REFUTED and not refuted and not refuted.verdict
        assert "at least" in refuted.reason


def test_close_claims_on_networks_from_elsewhere():
    rng = random.Random(5)
    for kind, sizes, scale in [("rbm", [3, 5], 2), ("dbn", [3, 1, 4], 40), ("dbm", [2, 3, 2, 2], 2000)]:
        net, target = random_network(rng, kind, sizes, scale=scale), random_target(rng, sizes[0])
        truth = exact(kl(target, net))
        assert symdbm.check(net, target, truth * (1 + Fraction(1, 10**30)))
        assert symdbm.check(net, target, truth * (1 - Fraction(1, 10**30))).verdict is Verdict.REFUTED


def test_an_exact_tie_is_undecided_and_names_the_cap():
    result = symdbm.check(Network.of("rbm", [[[1]]], [["-1/2"], ["-1/2"]]), [1, 1], 0)
    assert result.verdict is Verdict.UNDECIDED and "bits" in result.reason


@pytest.mark.parametrize("kind", ["rbm", "dbn", "dbm"])
@pytest.mark.parametrize(("epsilon", "places"), [("1e-2", 1), ("1e-9", 5), ("1e-50", 26)])
def test_the_steepness_is_nearly_least_and_the_digits_are_few(kind, epsilon, places):
    target = random_target(random.Random(7), 4)
    result = symdbm.build(kind, target, epsilon, method="pairs")
    note = next(note for note in result.notes if "steepness" in note)
    t, one = Fraction(note.split("t = ")[1].split(",")[0]), result.network.denominator
    assert one <= 10**places
    scale = Decimals.of(target, t * 88 / 100, len(str(one)) - 1)
    lower = design(kind, target.cube, list(target.counts), "pairs").make(scale.logs(target), scale)
    assert kl(target, lower) > mp.mpf(epsilon)


def test_rounding_that_is_too_coarse_gets_another_digit():
    # Both logarithms lie halfway between tenths, and are rounded apart.
    target = Distribution([3513, 6487])
    result = symdbm.build("rbm", target, "0.00085", method="pairs")
    assert result and kl(target, result.network) <= 0.00085


def test_small_weights():
    gate = symdbm.build("rbm", dict.fromkeys(["000", "010", "100", "111"], 1), 0.01)
    assert gate and gate.network.largest <= 50
    target = random_target(random.Random(1), 7, zeros=0)
    nested, bounded = (symdbm.build("dbm", target, method="pairs", bounded=flag) for flag in (False, True))
    assert bounded and bounded.network.largest < 20_000 < nested.network.largest
    assert bounded.network.depth <= 2 * nested.network.depth - 1
    assert "--bounded" in " ".join(nested.notes) and "--bounded" not in " ".join(bounded.notes)


def test_a_bounded_dbm_under_brute_force():
    target = random_target(random.Random(2), 5, zeros=0.1)
    assert kl(target, symdbm.build("dbm", target, bounded=True).network) <= 1e-9


def test_the_smallest_closed_form_serves_where_floats_cannot():
    target = random_target(random.Random(0), 5, zeros=0)
    assert symdbm.build("rbm", target, "1e-40").network.sizes == (5, 6)
    assert symdbm.build("rbm", target, "1e-40", method="pairs").network.sizes == (5, 15)
    assert symdbm.build("dbn", target, "1e-40").network.depth == 2
    assert symdbm.build("rbm", {"00000": 1, "00001": 2}, "1e-40").network.sizes == (5, 0)


@pytest.mark.parametrize("kind", ["rbm", "dbn"])
def test_the_cost_follows_the_support(kind):
    rng = random.Random(3)
    target = Distribution.on(Cube(70), {rng.getrandbits(70): rng.randint(1, 9) for _ in range(20)})
    result = symdbm.build(kind, target, method="pairs")
    assert result and symdbm.check(result.network)
    other = Distribution.on(Cube(70), {x: c + (x == min(target.counts)) for x, c in target.counts.items()})
    assert symdbm.check(result.network, other).verdict is Verdict.REFUTED
    state = next(iter(target))
    assert abs(float(result.network.probability(state, digits=4)) - target[state]) < 1e-4


@pytest.mark.parametrize("kind", ["rbm", "dbn", "dbm"])
def test_every_conditional_is_bounded_however_rare_its_input(kind):
    target = Distribution({"000": 10**30, "001": 3 * 10**30, "010": 1, "011": 2, "111": 5})
    result = symdbm.build(kind, target, inputs=2)
    assert result and any("never occur" in note and "x0 = 1, x1 = 0" in note for note in result.notes)
    q, worst = visible(result.network)[1], 0
    for counts in result.claim.conditionals().values():
        shares = {x: real(Fraction(c, sum(counts.values()))) for x, c in counts.items()}
        worst = max(worst, sum(p * mp.log(p * (q[x] + q[x ^ 1]) / q[x]) for x, p in shares.items()))
    assert worst <= 1e-9 and symdbm.check(result.network, epsilon=exact(worst * 1.000001))
    assert symdbm.check(result.network, epsilon=exact(worst * 0.999999)).verdict is Verdict.REFUTED
    assert abs(float(result.network.probability({"x2": 1}, given={"x0": 0, "x1": 1})) - 2 / 3) < 1e-4
    # A bound on the joint distribution says nothing of the rare inputs.
    assert symdbm.check(symdbm.build(kind, target).network, inputs=2).verdict is Verdict.REFUTED


def test_a_full_adder_as_a_dbm():
    rows = [(a, b, c, (a + b + c) % 2, (a + b + c) // 2) for a, b, c in product((0, 1), repeat=3)]
    net = symdbm.build("dbm", rows, inputs=3).network
    for a, b, c, low, carry in rows:
        assert net.probability({"x3": low, "x4": carry}, {"x0": a, "x1": b, "x2": c}).above(
            1 - Fraction(1, 10**9)
        )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"epsilon": 0}, "above 0"),
        ({"epsilon": "-1"}, "negative"),
        ({"epsilon": float("nan")}, "finite"),
        ({"method": "stars", "bounded": True}, "gray, pairs"),
        ({"inputs": 3}, "at most 2"),
    ],
)
def test_bad_requests_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        symdbm.build("dbm", [1] * 8, **options)


def test_table_options_without_a_table_are_refused():
    with pytest.raises(InputError, match="which is not given"):
        symdbm.check(symdbm.build("rbm", [1, 2]).network, weight="count")


def test_work_past_the_limits_is_refused():
    rng = random.Random(1)
    with pytest.raises(LimitError, match="would fit"):
        symdbm.build("dbm", Distribution.on(Cube(40), {rng.getrandbits(40): 1 for _ in range(99)}))
    with pytest.raises(LimitError, match="1e-6501 would fit"):
        symdbm.build("dbm", [1] * 4096, "1e-20000")
    with pytest.raises(LimitError, match="20 units would fit"):
        symdbm.universal("rbm", 10**9)


@pytest.mark.parametrize("kind", ["rbm", "dbn", "dbm"])
@pytest.mark.parametrize("epsilon", ["1e-9", "1e-40", "1e-700"])
@pytest.mark.parametrize(
    "target",
    [[1] * 16, [2, 3, 0, 0, 14, 21, 0, 0], symdbm.Distribution([0, 0, 0, 1, 2, 4, 3, 6, 12], levels=3)],
)
def test_a_product_needs_no_hidden_unit(kind, target, epsilon):
    result = symdbm.build(kind, target, epsilon)
    assert result and result.network.sizes[1:] == (0,)


def test_a_target_that_is_nearly_a_product_needs_one_when_epsilon_shows_it():
    target = [10**15 + 1, 10**15, 10**15, 10**15]
    assert [symdbm.build("rbm", target, epsilon).network.sizes[1] for epsilon in ("1e-28", "1e-36")] == [0, 1]
    assert symdbm.build("rbm", target, "1e-28", hidden=0)
