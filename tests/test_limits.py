import pickle
import random
from fractions import Fraction
from itertools import pairwise, product

import brute
import pytest
import sympy
from sympy import Rational, exp, log

from symdbm import Cube, InputError, LimitError, Network
from symdbm.steps import Family, Undecided, family, identity, limit, normalised, size, tends, unknowns
from symdbm.symbolic.inert import Abs, floor

t = sympy.Symbol("t", positive=True)
a, c = sympy.symbols("a c", positive=True)
x = sympy.Symbol("x", real=True)


def random_family(rng, kind, sizes, q=2):
    def draw():
        return Rational(rng.randint(-2, 2), rng.choice([1, 1, 2])) * t + log(rng.randint(1, 3))

    rows = [n * (q - 1) for n in sizes]
    W = [[[draw() for _ in range(m)] for _ in range(n)] for n, m in pairwise(rows)]
    return Family.of(kind, W, [[draw() for _ in range(n)] for n in rows], t, q)


SHAPES = [
    ("rbm", (3, 2), 2),
    ("rbm", (2, 0), 2),
    ("dbm", (2, 2, 2), 2),
    ("dbn", (2, 2, 1, 2), 2),
    ("dbn", (1, 0, 1), 2),
    ("dbm", (1, 0, 0), 2),
    ("dbm", (1, 2, 1), 3),
    ("dbn", (2, 1, 1), 3),
]


@pytest.mark.parametrize(("kind", "sizes", "q"), SHAPES)
def test_limits_and_rates_agree_with_enumeration(kind, sizes, q):
    for seed in range(4):
        f = random_family(random.Random(seed), kind, sizes, q)
        joint = brute.joint(f.at(60, digits=140))
        total = sum(joint.values())
        for layer in range(len(sizes)):
            found = limit(f, layer)
            error = brute.mp.exp(-60 * min(float(found.rate), 4)) * 10**6
            for state in product(range(q), repeat=sizes[layer]):
                p = sum(w for path, w in joint.items() if path[layer] == state) / total
                assert abs(p - brute.real(found["".join(map(str, state))])) < error


def test_limits_agree_with_sympy():
    f = Family.of("rbm", [[[t + x], [-t]]], [[-t, log(a)], [0]], t)
    assert identity("", f.limit(), {s: sympy.limit(p, t, sympy.oo) for s, p in f.marginal().items()})


def test_the_rate_is_the_gap_to_the_next_term():
    assert Family.of("rbm", [[[0]]], [[3 * t / 2], [0]], t).limit().rate == Rational(3, 2)
    assert Family.of("rbm", [[[1]]], [[x], [0]], t).limit().rate == sympy.oo
    assert Family.of("rbm", [[[0], [0]]], [[a * t, -c * t], [0]], t).limit().rate == sympy.Min(a, c)


def test_an_unknown_sign_is_undecided_only_if_it_matters():
    with pytest.raises(Undecided, match="sign of"):
        limit(Family.of("rbm", [[[0]]], [[(a - c) * t], [0]], t))
    with pytest.raises(Undecided):
        limit(Family.of("rbm", [[[0]]], [[sympy.Symbol("z", nonnegative=True) * t], [0]], t))
    with pytest.raises(Undecided):
        limit(Family.of("dbn", [[[0]], [[0]]], [[x * t], [0], [0]], t))
    assert limit(Family.of("rbm", [[[0], [0]]], [[a * t, c * t], [0]], t)) == {"11": 1}
    assert limit(Family.of("rbm", [[[0]]], [[(sympy.pi - Rational(22, 7)) * t], [0]], t)) == {"0": 1}


def test_a_deep_network_needs_no_recursion():
    f = Family.of("dbn", [[[log(2)]]] * 400, [[0]] * 401, t)
    assert abs(limit(f)["1"] - Rational(3, 5)) < Rational(1, 10**300)


CONSTRUCTIONS = [
    ("rbm", "pairs", False),
    ("rbm", "hamming", False),
    ("dbm", "gray", True),
    ("dbm", "pairs", True),
]
CONSTRUCTIONS += [(kind, m, False) for kind in ("dbn", "dbm") for m in ("gray", "pairs", "stars", "hamming")]


@pytest.mark.parametrize(("kind", "method", "bounded"), CONSTRUCTIONS)
def test_every_construction_tends_to_its_target(kind, method, bounded):
    rng = random.Random(kind + method)
    for n, q, zeros in (3, 2, 0.5), (4, 2, 0), (5, 2, 0.2), (2, 3, 0.2):
        if q == 2 or method in ("gray", "pairs"):
            target = brute.random_target(rng, n, q, zeros)
            assert limit(family(kind, target, method, bounded)).distribution() == target
    target = unknowns(Cube(4)) | {"0000": 0, "0110": 0, "1111": 3}
    f = family(kind, target, method, bounded)
    assert tends("", f, normalised(target))
    assert tends("", f, normalised(target | {"1111": 2})).verdict == "refuted"


def test_a_network_of_a_family_covers_its_irrational_weights():
    for kind in "dbm", "dbn":
        f = Family.of(kind, [[[t + log(a)]], [[sympy.sqrt(2)]]], [[-t], [sympy.pi], [0]], t)
        exact = brute.mp.mpf(str(f.marginal()["1"].subs({t: 2, a: 3}).evalf(130)))
        for digits in 2, 40:
            assert brute.inside(exact, f.at(2, {a: 3}, digits).probability("1", digits=30))
    assert Family.of("rbm", [[[t / 3]]], [["0.1"], [0]], t).at(1).slack == 0


def test_a_family_is_a_value():
    f = Family.of("rbm", [sympy.Matrix([[t / 2 + x, -t / 3]])], [[Fraction(1, 2)], [0, t]], t)
    assert f.direction == Network.of("rbm", [[[3, -2]]], [[0], [0, 6]])
    assert Family.of("rbm", *f.to_sympy(), t) == f == pickle.loads(pickle.dumps(f))
    assert "t/2 + x" in str(f) and r"\frac{t}{2}" in f._repr_latex_()
    assert f.limit().to_sympy() == sympy.Matrix([0, 1])
    with pytest.raises(ValueError, match="read-only"):
        f.W[0][0, 0] = 0


@pytest.mark.parametrize(
    "entry",
    [
        t**2,
        exp(t),
        sympy.floor(t),
        0.5,
        0.5 * t,
        "t",
        '__import__("os")',
        sympy.Symbol("z"),
        log(x),
        1 / x,
        sympy.oo,
        True,
    ],
    ids=str,
)
def test_bad_entries_are_refused(entry):
    with pytest.raises(InputError):
        Family.of("rbm", [[[entry]]], [[0], [0]], t)


def test_bad_questions_are_refused():
    f = Family.of("rbm", [[[a * t]]], [[0], [0]], t)
    for ask in (
        lambda: f.at(1),
        lambda: f.at(1, {a: c}),
        lambda: f.at(1, {a: -1}),
        lambda: f.limit(2),
        lambda: f.direction,
        lambda: family("rbm", {"0": x, "1": 1}),
        lambda: family("rbm", {"0": t, "1": 1}),
        lambda: family("rbm", [0, 0]),
    ):
        with pytest.raises(InputError):
            ask()
    with pytest.raises(LimitError):
        limit(Family.of("rbm", [[[t]] * 30], [[0] * 30, [0]], t))
    with pytest.raises(LimitError, match="tie"):
        limit(Family.of("dbm", [[[1] * 8] * 8] * 3, [[1] * 8] * 4, t))
    with pytest.raises(LimitError):
        limit(Family.of("rbm", [[[0]]], [[10**12 * log(3)], [0]], t))


def biased(*biases):
    return Family.of("rbm", [[[0]] * len(biases)], [list(biases), [0]], t)


def test_the_limit_of_a_family_as_a_step():
    f = biased(log(a), t)
    step = tends("", f, {"01": 1 / (1 + a), "11": a / (1 + a)})
    assert step and step.scope == "all parameters of the RBM 2-1"
    assert step.formula == "layer 0 of the RBM 2-1 → {01: 1/(a + 1); 11: a/(a + 1)}, as t → ∞"
    assert "for 11" in tends("", f, {"01": 1 / (1 + a)}).witness
    assert tends("", biased(x * t), {"1": 1}).verdict == "undecided"
    with pytest.raises(InputError, match="mapping from states"):
        tends("", f, 1)
    step = tends("", biased((size("n", 3) - 2) * t), {"1": 1})
    assert step and "n ≥ 3" in step.scope


def test_a_limit_too_long_to_factor_still_ends():
    power = (a + c + 1) ** 60
    assert tends("", biased(60 * log(a + c + 1)), {"0": 1 / (1 + power), "1": power / (1 + power)})
    weights = [sympy.Matrix(2, 2, sympy.symbols(f"w{l}_:4", positive=True)).applyfunc(log) for l in range(12)]
    with pytest.raises(LimitError, match="fewer layers"):
        Family.of("dbm", weights, [[0, 0]] * 13, t).limit()


def test_a_family_has_one_t():
    other = sympy.Symbol("t", real=True)
    for make in lambda: tends("", biased(t), {"1": 1 + other}), lambda: biased(other):
        with pytest.raises(InputError, match="two different symbols"):
            make()
    with pytest.raises(InputError, match="own symbol"):
        tends("", biased(t), {"1": 1}, a)


def test_no_sign_comes_from_a_float():
    zero, tiny = log(6) - log(2) - log(3), log(1 + exp(-400))  # sympy takes the second for 0
    even = {"0": Rational(1, 2), "1": Rational(1, 2)}
    assert tends("", biased(t * a * sympy.tanh(zero) ** 2), even)
    assert tends("", biased(t + log(zero**2)), {"1": 1}).verdict == "undecided"
    assert tends("", biased(tiny * t), {"1": 1})
    for finite in a * tiny, Abs(-tiny), floor(1 - tiny) + tiny**2:
        assert tends("", biased(finite), even).verdict == "refuted"
        assert identity("", biased(finite).marginal(), even).verdict == "refuted"
    assert biased(tiny * t, 2 * tiny * t).limit().rate == tiny
    assert biased(floor(1 - tiny)).at(1) == biased(0).at(1)


def test_equal_slopes_need_not_be_written_alike():
    f = Family.of("rbm", [[[a * (c + 1) * t]]], [[-(a * c + a) * t], [0]], t)
    assert tends("", f, {"0": Rational(2, 3), "1": Rational(1, 3)})


def test_a_value_must_meet_its_assumptions():
    n = size("n", 3)
    f = biased(n * t + a)
    assert f.at(1, {n: 3, a: sympy.sqrt(2) - 1}).slack > 0
    for values in {n: 2, a: 1}, {n: sympy.pi, a: 1}, {n: 3, a: log(6) - log(2) - log(3)}:
        with pytest.raises(InputError, match="against the assumptions"):
            f.at(1, values)


def test_limit_is_not_taken_for_sympys():
    for arguments in (1 / t, t, sympy.oo), (1 / t, t), (1 / t,):
        with pytest.raises(InputError, match=r"symdbm's .* not sympy's"):
            limit(*arguments)
