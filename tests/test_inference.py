"""Every evaluator against enumeration."""

import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from brute import inside, joint, kl, mp, random_network, random_target, visible
from flint import arb, ctx

import symdbm
from symdbm import Distribution, Verdict, build, sample
from symdbm.claims.approximates import Approximates
from symdbm.cube import halfspaces
from symdbm.cube.edges import put
from symdbm.cube.halfspaces import Affine
from symdbm.cube.signals import Signal
from symdbm.cube.states import Cube
from symdbm.errors import LimitError
from symdbm.exact import rational
from symdbm.model.bounds import Bounds
from symdbm.network import Network
from symdbm.plans.attempts import Cheapest
from symdbm.plans.evaluation import evaluate, marginals_by_layer
from symdbm.verify import dense, sums
from symdbm.verify.dense import Dense, DenseAttempt
from symdbm.verify.divergence import Conditionals, judgements
from symdbm.verify.events import Events, Question
from symdbm.verify.floats import OutOfRange
from symdbm.verify.sparse import Sparse, SparseAttempt, Work


def sparse(net, events, nats, flips):
    attempt = SparseAttempt(ctx.prec, nats, flips, flips, Work(10**7, 10**6), 10**6)
    return Sparse(Question(net, events), attempt).enclose()


def shape(rng, most=3):
    kind, q = rng.choice(["rbm", "dbn", "dbm"]), rng.choice([2, 2, 3, 4])
    depth = 1 if kind == "rbm" else rng.randint(1, 3)
    if q > 2:
        most = 2 if depth < 3 and q == 3 else 1
    return kind, [rng.randint(1, most)] + [rng.randint(0, most) for _ in range(depth)], q


def questions(rng, cube):
    part = tuple(rng.sample(range(cube.n), rng.randint(1, cube.n)))
    return [Events(tuple(range(cube.n)), range(cube.size)), Events(part, range(cube.q ** len(part)))]


def assert_encloses(found, events, cube, log_partition, p):
    assert inside(log_partition, Bounds.of(found.log_partition))
    for (units, states), answers in zip(events, found.probabilities, strict=True):
        part, truth = Cube(len(units), cube.q), Counter()
        for x in range(cube.size):
            truth[part.state(cube.digit(x, unit) for unit in units)] += p[x]
        for state, (low, high) in zip(states, answers, strict=True):
            assert inside(truth[state], Bounds.of(low, high))


@pytest.mark.parametrize("seed", range(40))
def test_half_spaces_list_exactly_their_points(seed, monkeypatch):
    monkeypatch.setattr(halfspaces, "BATCH", 5)
    rng = random.Random(seed)
    cube, big = Cube(rng.randint(1, 4), rng.choice([2, 3])), rng.choice([1, 2**60, 10**30])
    W = np.array(
        [[big * rng.randint(-3, 3) for _ in range(cube.n * (cube.q - 1) + 2)] for _ in range(4)], object
    )
    functions, floor = Affine.of(cube, W[:, 2:], W[:, 0]), W[:, 1]
    values = cube.indicators(range(cube.size)).astype(object) @ W[:, 2:].T + W[:, 0]
    batches = list(functions.at_least(floor, 10**6))
    listed = sorted(p for points in batches for p in zip(points.state, points.row, points.value))
    assert listed == [(x, r, values[x, r]) for x, r in np.argwhere(values >= floor)]
    assert max((v for points in batches for v in points.left), default=None) == max(
        values[values < floor], default=None
    )
    assert sum(len(set(points.state)) for points in batches) == len({x for x, _, _ in listed})


@pytest.mark.parametrize("seed", range(80))
def test_every_dense_plan_encloses_every_layer(seed, monkeypatch):
    monkeypatch.setattr(dense, "SLICE", 2 if seed % 2 else 64)
    monkeypatch.setattr(sums, "TABLE", 4 if seed % 3 else 64)
    rng = random.Random(seed)
    net = replace(random_network(rng, *shape(rng), scale=rng.choice([1, 5, 1000])), offset=Fraction(seed, 7))
    weights = joint(net)
    Z = sum(weights.values())
    for layer in (l for l in range(net.depth + 1) if net.sizes[l]):
        cube, p = net.cube(layer), Counter()
        for path, weight in weights.items():
            p[cube.state(path[layer])] += weight / Z
        events = questions(rng, cube)
        for fold, across in product([False, True], repeat=2):
            if (fold and net.kind != "dbm") or (across and not fold and 0 < layer < net.depth):
                continue
            for arithmetic in ("balls", "wide", "floats") if net.largest <= 5 else ("balls",):
                with ctx.workprec(100):
                    found = Dense(
                        Question(net, events, layer), DenseAttempt(100, arithmetic, across, fold)
                    ).enclose()
                    assert_encloses(found, events, cube, mp.log(Z), p)
                    assert all(low.rel_accuracy_bits() > 36 for low, _ in found.probabilities[0])


@pytest.mark.parametrize("seed", range(150))
def test_sparse_sum_encloses_at_any_depth_and_converges(seed):
    rng = random.Random(seed)
    kind, sizes, q = shape(rng, 4)
    sizes = [sizes[0]] * len(sizes) if seed % 3 else sizes
    net = random_network(rng, kind, sizes, q, scale=rng.choice([1, 4, 30]), copy=rng.choice([0, 3, 10, 100]))
    events, truth = questions(rng, net.cube()), visible(net)
    for nats, flips in [(Fraction(1, 2), 0), (2, 1), (6, 2), (20, 1), (60, 9)]:
        with ctx.workprec(150):
            found = sparse(net, events[seed % 2 :], nats, flips)
            assert_encloses(found, events[seed % 2 :], net.cube(), *truth)
            widths = [high - low for low, high in found.probabilities[-1]]
    assert all(width < 1e-20 for width in widths)


@pytest.mark.parametrize("seed", range(12))
def test_sparse_sum_encloses_built_dbms_whose_biases_hide_large_signals(seed):
    rng = random.Random(seed)
    n, q = rng.choice([(4, 2), (4, 2), (2, 3)])
    options = {"method": "gray", "bounded": seed % 2, "epsilon": rng.choice(["0.1", "1e-4"])}
    net = build("dbm", random_target(rng, n, q, zeros=0.1), **options).network
    events, truth = questions(rng, net.cube()), visible(net)
    for nats in (1, 3, 8, 25):
        with ctx.workprec(150):
            assert_encloses(sparse(net, events, nats, 2), events, net.cube(), *truth)


def test_floats_hand_over_where_their_range_ends():
    net = random_network(random.Random(1), "dbm", [4, 4, 4], scale=300)
    with pytest.raises(OutOfRange):
        Dense(Question(net), DenseAttempt(53, "floats")).enclose()
    assert inside(visible(net)[0], net.log_partition(digits=5))


def test_the_same_sum_runs_on_mpmath():
    net = random_network(random.Random(2), "dbn", [3, 2, 3])
    assert all(mp.almosteq(a, b, 1e-100) for a, b in zip(net.to_mpmath(mp), visible(net)[1], strict=True))


def test_slices_give_the_same_bits_in_other_processes():
    net = random_network(random.Random(3), "rbm", [17, 17], scale=1)
    with ProcessPoolExecutor(2) as pool:
        assert evaluate(net, 9, executor=pool) == evaluate(net, 9)


def test_slack_widens_every_answer():
    net = replace(Network.of("rbm", [[[1]]], [[0], [0]]), slack=Fraction(1, 1000))
    log_partition, p = visible(Network.of("rbm", [[["1.001"]]], [[0], [0]]))
    assert inside(log_partition, net.log_partition()) and inside(p[1], net.probability("1"))


def test_hopeless_work_is_refused_with_its_cost():
    for kind, sizes in [("rbm", [40, 40]), ("dbn", [28, 28, 28]), ("dbm", [24] * 4)]:
        with pytest.raises(LimitError, match=r"about \S+ seconds.*What fits"):
            evaluate(random_network(random.Random(4), kind, sizes, scale=1))


def test_slices_give_the_same_bits_in_threads(monkeypatch):
    monkeypatch.setattr(dense, "SLICE", 4)
    net, interval = random_network(random.Random(3), "rbm", [8, 9], scale=1), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(2) as pool:
            assert evaluate(net, 9, executor=pool) == evaluate(net, 9)
    finally:
        sys.setswitchinterval(interval)


def test_a_uniform_rbm_lists_no_state():
    net = Network.of("rbm", [[[0] * 40] * 40], [[0] * 40, [-1000] * 40])
    log_partition = net.log_partition()
    assert log_partition.sharp and inside(40 * mp.log(2), log_partition)
    draws = sample(net, 200, 0)
    assert len(set(draws)) == 200 and 3800 < "".join(draws).count("1") < 4200


@pytest.mark.parametrize("kind", ["dbn", "dbm"])
@pytest.mark.parametrize("sizes", [[2, 0, 1, 0], [2, 0, 0, 0]])
def test_an_empty_layer_has_one_state(kind, sizes):
    net = random_network(random.Random(5), kind, sizes, 3)
    for layer in (1, 3):
        (p,) = net.marginal(layer).values()
        assert inside(1, p)


def wild_attempt(rng):
    precision = rng.choice([2, 10, 53, 200])
    if rng.random() < 0.5:
        arithmetic, flags = rng.choice(["balls", "floats", "wide"]), rng.choices([False, True], k=2)
        return DenseAttempt(precision, arithmetic, *flags, rng.choice([-50, 0, 14, 99]))
    budget = Work(*rng.choices([0, 30, 10**6], k=2))
    nats = Fraction(rng.choice([-3, 0, 1, 7, 900]), 2)
    return SparseAttempt(
        precision, nats, rng.randint(-1, 5), rng.randint(-1, 5), budget, rng.choice([3, 10**6])
    )


@pytest.mark.parametrize("seed", range(60))
def test_no_plan_can_forge_a_bound(seed):
    rng = random.Random(seed)
    net = random_network(rng, *shape(rng), scale=rng.choice([1, 6, 80]), copy=rng.choice([0, 10]))
    target, answers = random_target(rng, net.sizes[0], net.levels), 0
    truth = kl(target, net)

    def planner(question):
        yield wild_attempt(rng)

    for _ in range(25):
        with suppress(ValueError):  # an attempt that makes no sense
            joint = Conditionals(target.cube, target.counts)
            for found in judgements(net, joint, Fraction(1), Fraction(0), planner):
                assert inside(truth, Bounds(found.kl.low, found.kl.high))
                answers += 1
    assert answers


def test_a_claim_can_be_checked_with_no_planner():
    net, target = Network.of("rbm", [[[0]]], [[0], [0]]), Distribution([3, 1])
    verdicts = [Approximates(target, Fraction(x)).check(net).verdict for x in ("0.1309", "0.1308")]
    assert verdicts == [Verdict.PROVED, Verdict.REFUTED]


@pytest.mark.parametrize(
    ("kind", "sizes", "scale"), [("rbm", [300, 8], 6), ("dbm", [6] * 5, 3), ("dbn", [7] * 3, 3)]
)
def test_fifteen_digits_need_no_balls(kind, sizes, scale, monkeypatch):
    net = random_network(random.Random(6), kind, sizes, scale=scale)
    truth = evaluate(net, 40)
    monkeypatch.setattr(dense, "balls", None)
    for digits in 9, 15:
        found = evaluate(net, digits)
        pairs = zip((found.log_partition, *found.marginals), (truth.log_partition, *truth.marginals))
        assert found.sharp and all(inside(mp.mpf(fine.value), rough) for rough, fine in pairs)


@pytest.mark.parametrize("seed", range(30))
def test_a_signal_has_the_gains_of_its_table(seed):
    rng = random.Random(seed)
    cube = rng.choice([Cube(1), Cube(3), Cube(7), Cube(4, 3)])
    rows, size = cube.n * (cube.q - 1), rng.choice([1, 2**52, 2**64, 10**40])

    def draws(*shape):  # the leading bits often tie, or nearly
        values = [size * rng.randint(-1, 1) + rng.randint(-999, 999) for _ in range(np.prod(shape))]
        return np.array(values, dtype=object).reshape(shape)

    W, b, changed = draws(rows, rows), draws(rows), np.array(rng.sample(range(cube.size), 2))
    marks = cube.indicators(range(cube.size)).astype(object)
    table = ((marks @ W.T + b) * marks).sum(axis=1)
    table[changed] += draws(2)
    signal = Signal.zero(cube).plus(W, b).changed(changed, table[changed])
    assert [signal.at(np.array([x]))[0] for x in range(cube.size)] == list(signal.table) == list(table)
    for (i, a, c), gain in np.ndenumerate(signal.gains()):
        assert gain == max(table[put(cube, x, i, c)] - table[put(cube, x, i, a)] for x in range(cube.size))


@pytest.mark.parametrize("kind", ["dbn", "dbm"])
def test_two_states_of_many_bits_need_no_table(kind):
    assert build(kind, {"0" * 64: 1, "01" * 32: 2}, method="pairs")


def test_an_end_is_compared_by_its_bits():
    class Newer(type(mp.mpf(1))):
        """As in mpmath 1.4."""

        def as_integer_ratio(self):
            raise AssertionError("its text may be cut short")

    p = Network.of("rbm", [[[1]]], [[0], [0]]).probability("1", digits=30)
    upper = Newer()
    upper._mpf_ = p.upper._mpf_
    assert p.at_most(upper) and not p.above(upper)
    with mp.workdps(15):  # at 150 digits its text ends on a tie, which versions of mpmath round differently
        assert p.at_most(rational(upper))
    assert abs(rational(upper) - rational(upper, as_typed=False)) < 2**-150
    tenth = Bounds.of(arb(0.1))
    assert tenth.at_most(tenth.upper) and not tenth.above(tenth.upper) and tenth.above(0.1)


def test_a_result_shows_how_its_target_was_read():
    result = replace(build("rbm", [1, 2], method="pairs"), notes=(r"cost_$ is {\bf 50%}",))
    assert repr(result).startswith("cost_$ is {\\bf 50%}\nproved")
    assert r"\text{cost}\_\text{}\$\text{ is }\{\text{}\backslash\text{bf 50}\%" in result._repr_latex_()


def test_a_flat_top_is_listed_in_full_by_the_first_sum():
    rng = random.Random(0)
    target = Distribution([rng.randint(1, 9) for _ in range(2**10)])
    net = symdbm.build("dbn", target, 1e-6, method="flat").network
    first = next(net.claim.findings(net, None, Cheapest(*net.claim.precision)))
    assert first.kl.at_most(1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_two_passes_give_the_marginals_of_every_layer(seed):
    rng, q = random.Random(seed), 2 + seed % 2
    sizes = [rng.randint(1, 3), *(rng.randint(0, 3) for _ in range(5))]
    net = random_network(rng, "dbm", sizes, q, scale=rng.choice([1, 40, 900]))
    net, digits = replace(net, offset=Fraction(seed, 7)), rng.choice([6, 15, 30])
    for layer, found in marginals_by_layer(net, range(1, 6), digits).items():
        alone = symdbm.evaluate(net, 50, layer=layer)
        ours, theirs = (np.array([e.log_partition, *np.ravel(e.marginals)]) for e in (found, alone))
        assert found.sharp
        assert all(a.lower <= b.upper and b.lower <= a.upper for a, b in zip(ours, theirs, strict=True))
