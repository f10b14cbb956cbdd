"""`identity` and `inequality`."""

import pickle
import re
from collections import Counter

import pytest
import random_claims
import sympy
import textbook
from sympy import IndexedBase, Piecewise, Product, Rational, Sum, binomial, exp, factorial, log, pi, sqrt
from textbook import sigmoid

from symdbm import InputError, logic
from symdbm.steps import Family, identity, inequality, size, tends
from symdbm.symbolic.expressions import logic_term
from symdbm.symbolic.inert import Abs, Max, Min, Mod, ceiling, floor

a, c, t = sympy.symbols("a c t", positive=True)
x, y = sympy.symbols("x y", real=True)
n, k, i, j = size("n"), size("k", 0), *sympy.symbols("i j", integer=True)
u, even = sympy.Symbol("u", integer=True, positive=True), sympy.Symbol("e", even=True, positive=True)
w, z = sympy.Symbol("w", nonnegative=True), sympy.Symbol("z")
r, s, q = IndexedBase("r", positive=True), IndexedBase("s", integer=True), IndexedBase("q", real=True)
f, g = sympy.Function("f", real=True), sympy.Function("g", positive=True)
A, B = sympy.symbols("A B", commutative=False)
TINY = Rational(1, 10**200)
ZERO = log(6) - log(2) - log(3)


def decided(left, relation, right):
    if relation == "->":
        return tends("", left, right, textbook.t)
    return identity("", left, right) if relation == "=" else inequality("", left, relation, right)


PROVED = [
    ((x + y) ** 2, "=", x**2 + 2 * x * y + y**2),
    (1 / (1 + exp(-log(a / c))), "=", a / (a + c)),
    (log(1 + a / c), "=", log(a + c) - log(c)),
    (log(12), "=", 2 * log(2) + log(3)),
    (sympy.sin(x) ** 2 + sympy.cos(x) ** 2, "=", 1),
    (sympy.sin(2 * x - y), "=", sympy.sin(2 * x) * sympy.cos(y) - sympy.cos(2 * x) * sympy.sin(y)),
    (sympy.cos(2 * x), "=", 1 - 2 * sympy.sin(x) ** 2),
    (sympy.tanh(sympy.atanh(a / (a + 1)) + ZERO), "=", a / (a + 1)),
    (2 * x * y, "<=", x**2 + y**2),
    (log(a + 1), ">", log(a)),
    (exp(TINY), ">", 1 + TINY),
    (log(8) / log(2), "<=", 3),
    (ceiling(log(8) / log(2)), "=", 3),
    (a * (log(7) - log(2) - log(3)) ** 2, ">", 0),
    (sqrt(x**2 * a**2 + x**2), "=", Abs(x) * sqrt(a**2 + 1)),
    (Piecewise((x * log(x), x > 0), (0, True)), ">=", x - 1),
    (sympy.sign(x) * x, "=", Abs(x)),
    (sympy.KroneckerDelta(i, j) * (q[i] - q[j]), "=", 0),
    # Powers and induction
    (k + 1, "<=", 2**k),
    ((k + 4) ** 2, "<=", 2 ** (k + 4)),
    (size("m", 1000) ** 3, "<", 2 ** size("m", 1000)),
    (even**2, "<=", 2**even),
    (w**k, ">=", 0),
    (w ** (n - 1) + 1, ">", 0),
    (n**n**n**n, ">", 0),
    (x ** (n + k), "=", x**n * x**k),
    (ceiling(2**n / 2), "=", 2 ** (n - 1)),
    (factorial(n), "=", n * factorial(n - 1)),
    (binomial(n + k, k), "=", factorial(n + k) / factorial(n) / factorial(k)),
    (binomial(n, i), "=", binomial(n, n - i)),
    # Sums
    (Sum(i, (i, 1, n)), "=", n * (n + 1) / 2),
    (Sum(i, (i, 1, 2**k)), "=", 2**k * (2**k + 1) / 2),
    (Sum(i * 2**i, (i, 1, n)), "=", (n - 1) * 2 ** (n + 1) + 2),
    (Sum(1 / (i * (i + 1)), (i, 1, k)), "=", k / (k + 1)),
    (Sum(r[i] * r[j], (i, 1, n), (j, 1, n)), "=", Sum(r[i], (i, 1, n)) ** 2),
    (Sum(q[i, j], (i, 1, n), (j, 1, k)), "=", Sum(q[i, j], (j, 1, k), (i, 1, n))),
    (Sum(1, (j, i, n), (i, 1, n)), "=", n * (n + 1) / 2),
    (Sum(u, (u, 1, n)), ">", 0),
    (Sum(1 / k, (k, 1, n)) + k, ">", 0),
    (Sum(binomial(n, i) * x**i, (i, 0, n)), "=", (1 + x) ** n),
    (Sum(binomial(n, i) * i, (i, 0, n)), "=", n * 2 ** (n - 1)),
    (Sum((-1) ** i * binomial(n, i), (i, 0, n)), "=", 0),
    # Each of these was once refuted.
    (Sum(1 / k, (i, 1, k)), "<=", 1),
    (sympy.Abs(log(sigmoid(40 * n))), ">=", 0),
    (sympy.floor(n * sigmoid(40 * n)), "=", n - 1),
    (r[sympy.Mod(s[0], 2)], "<=", sympy.Max(r[0], r[1])),
    # Symbols that may be complex
    ((z + 1) ** 2 * exp(z), "=", (z**2 + 2 * z + 1) * exp(z)),
    (2 ** (z + 1) * f(z), "=", 2 * 2**z * f(z)),
]

REFUTED = [
    ((x + y) ** 2, "=", x**2 + 2 * x * y + y**2 + TINY, "they differ by about 1.0+e-200"),
    (sympy.cos(x - y), "=", sympy.cos(x) * sympy.cos(y) - sympy.sin(x) * sympy.sin(y), "x = 1, y = 1"),
    (sqrt(x**2), "=", x, "x = -1"),
    (exp(pi * sqrt(163)), "=", 640320**3 + 744, "they differ by about 7.499"),
    (exp(TINY), "<=", 1 + TINY, "they differ"),
    (log(8) / log(2), "<", 3, "the left side is 3"),
    (a * sympy.tanh(ZERO) ** 2, ">", 0, "the left side is 0"),
    (2 * x * y, "<", x**2 + y**2, "x = 1, y = 1"),
    (sympy.Max(x, 1000), "=", 1000, "x = 100"),
    (sympy.Symbol("m", odd=True, positive=True), "<", 2, "m = 3"),
    (k + 1, "<", 2**k, "k = 1"),
    (n**2, "<=", 2**n, "n = 3"),
    (size("n", 3) ** 2, "<=", 2 ** size("n", 3), "at n = 3, the left side is 9 and the right side is 8"),
    (2**k, "<=", k**10 + 2, "k = 64"),
    (Sum(i, (i, 1, n)), "=", n * (n - 1) / 2, "n = 1"),
    (Sum(r[i] ** 2, (i, 1, n)), "=", Sum(r[i], (i, 1, n)) ** 2, r"n = 2, r\[1\] = .*, r\[2\] = "),
    (Sum(r[i] * Sum(r[j], (j, 1, i)), (i, 1, n)), "=", Sum(r[i], (i, 1, n)) ** 2, "n = 2"),
    (1 / sympy.Symbol("v", nonzero=True), ">", 0, "v = -1"),
    ((-1) ** k, ">", 0, "k = 1"),
    (binomial(i, k), "=", binomial(i, i - k), "i = -1"),
    # A side has no value.
    ((x**2 - 1) / (x - 1), "=", x + 1, "x = 1, a side has no value"),
    (log(x), "<", log(x) + 1, "x = 0, a side has no value"),
    (sympy.nan, "=", sympy.nan, "no value"),
    (a / sympy.tanh(ZERO), "=", a / sympy.tanh(ZERO), "no value"),
    (Sum(1 / i, (i, 0, n)), "=", Sum(1 / i, (i, 0, n)), "no value"),
    (Piecewise((1, x > 0)), "=", 1, "no value"),
    (Max(*[]), "=", 0, "no value"),
    # A closed form holds only in general.
    (Sum((-1) ** i * binomial(n, i) * binomial(i, 6), (i, 0, n)), "=", 0, "n = 6, the left side is 1 "),
    (f(n) * Sum((-1) ** i * i * binomial(n, i), (i, 0, n)), "=", 0, r"n = 1, f\(1\) = "),
    # Empty ranges
    (Sum(r[i], (i, 0, size("m", -1))), ">", 0, "m = -1"),
    (Sum(r[i], (i, 1, k)), ">", 0, "k = 0"),
    (g(k) * Product(0, (i, 1, k)), "<=", 0, "k = 0"),
    (Sum(1 / k, (i, 1, k)), "=", 1, "k = 0, the left side is 0"),
    # sympy's own functions would have spoilt these.
    (Abs(log(sigmoid(400))), "<=", 0, "about 1.91.*e-174"),
    (Mod(2 * Mod(n, 3), 5), "=", Mod(2 * Mod(n, 3) ** 2, 5), "n = 2"),
]

UNDECIDED = [
    ((x**2 - 97**2) / (x - 97), "=", x + 97, "not known to have a real value"),
    (sqrt(x), "<", sqrt(x) + 1, r"sqrt\(x\)' is not known to have a real value"),
    (sympy.oo, "=", sympy.oo, "do not know 'oo'"),
    (sympy.I, "<", sympy.I + 1, "do not know 'I'"),
    (sympy.Derivative(abs(x), x), "=", 1, "do not know 'Derivative'"),
    (sympy.erf(x), "<", 1, "do not know 'erf'"),
    (sympy.Idx(n + 1), "=", n + 1, "do not know 'Idx'"),
    (A * B, "=", B * A, "not a number"),
    (Sum(1 / (i - 500) ** 2, (i, 1, n)), ">", 0, "real value"),
    # True of every real z
    (Abs(z) ** 2, "=", z**2, "'z' is not known to be real"),
    (log(exp(z)), "=", z, "not known to be real"),
    ((z**3 + z) / (z**2 + 1), "=", z, "not known to be real"),
    (sqrt(exp(2 * z)), "=", exp(z), "not known to be real"),
    (Piecewise((1, sympy.Eq(z**2, -1)), (0, True)), "=", 0, "not known to be real"),
]


@pytest.mark.parametrize("claim", PROVED, ids=str)
def test_true_claims_are_proved(claim):
    step = decided(*claim)
    assert step and not step.witness


@pytest.mark.parametrize("claim", REFUTED, ids=str)
def test_false_claims_have_a_witness_and_no_proof(claim):
    *claim, witness = claim
    step = decided(*claim)
    assert step.verdict == "refuted" and re.search(witness, step.witness)
    assert not random_claims.is_proved_alone(*claim)


@pytest.mark.parametrize("claim", UNDECIDED, ids=str)
def test_an_open_claim_says_why(claim):
    step = decided(*claim[:3])
    assert step.verdict == "undecided" and re.search(claim[3], step.witness)


@pytest.mark.parametrize(
    "claim",
    [
        (n**2 - 1000 * n, "<", 2**n / 2**1000),
        (Min(n, 300) * q[n], "=", n * q[n]),
        (Sum(floor(i / 400), (i, 1, n)), "=", 0),
        (Product(500 - i, (i, 1, n)), ">", 0),
        (binomial(200, n), ">", 0),
        (log(a), "<=", 10**6),
        (exp(-a), ">", TINY),
        (Mod(2**n, 2**200), ">", 0),
        ((200 - n) ** log(2**n, 2), ">=", 0),
    ],
    ids=str,
)
def test_what_fails_only_far_out_is_not_proved(claim):
    assert not decided(*claim)


def test_textbook_facts():
    facts = textbook.FACTS.items()
    missed = {name for name, (left, relation, right, _) in facts if not decided(left, relation, right)}
    assert missed == {"Hoeffding's lemma for a spin", "entropy of a bit", "Pinsker for a bit"}
    for name, (left, relation, _, wrong) in facts:
        assert decided(left, relation, wrong).verdict == "refuted", name
        assert relation == "->" or not random_claims.is_proved_alone(left, relation, wrong), name


@pytest.mark.parametrize("analytic", [False, True])
def test_verdicts_agree_with_brute_force(analytic):
    verdicts = Counter(random_claims.checked(seed, analytic)[1] for seed in range(20))
    assert verdicts["proved"] >= 5 and verdicts["refuted"] >= 5


def test_a_witness_among_many_variables():
    many = sympy.symbols("b:300", real=True)
    assert identity("", a * sum(many), sum(many)).verdict == "refuted"


def test_hopeless_work_ends():
    for claim in ((1 + x + y + a) ** 500, "=", (1 + x + y + a) ** 499 * (2 + x)), (2 ** (n + 10**9), "=", 0):
        assert not decided(*claim)


@pytest.mark.parametrize(
    "make",
    [
        lambda: identity("", True),
        lambda: identity("", 0.1 + 0.2 > 0.3, True),
        lambda: identity("", sympy.Eq(x, x)),
        lambda: identity("", sympy.Eq(x, y), sympy.Eq(x, y)),
        lambda: identity("", x + 1.0 + 1e-20, x + 1),
        lambda: identity("", "x", "x"),
        lambda: identity("", [1, 2], [1, 2, 3]),
        lambda: identity(x, x, x),
        lambda: inequality("", pi > 3),
        lambda: inequality("", z, "<", z + 1),
        lambda: size("n", 1.5),
    ],
)
def test_what_is_no_claim_is_refused(make):
    with pytest.raises(InputError):
        make()


@pytest.mark.parametrize(
    ("total", "value", "cause"),
    [
        (Sum(1, (i, n, 3)), 4 - n, "backwards"),
        (Sum(i, (i, 5, n)), n * (n + 1) / 2 - 10, "backwards"),
        (Product(2, (i, 5, n)), 2 ** (n - 4), "backwards"),
        (Sum(1, (j, 3, i), (i, 1, n)), n * (n - 3) / 2, "backwards"),
        (Sum(1, (i, 1, n / 2)), n / 2, "whole numbers"),
        (Sum(2**-i, (i, 1, sympy.oo)), 1, "whole numbers"),
        (Sum(abs(u), (u, -n, n)), 0, "assumptions on u"),
        (Sum(1 / u, (u, 0, n)), Sum(1 / u, (u, 0, n)), "assumptions on u"),
        (Sum((-1) ** even, (even, 2, n + 1)), n, "assumptions on e"),
        (Sum(i, (sympy.Symbol("i"), 1, n)), n * i, "two different symbols"),
    ],
    ids=str,
)
def test_a_range_that_sympy_would_misread_is_refused(total, value, cause):
    with pytest.raises(InputError, match=cause):
        identity("", total, value)
    with pytest.raises(InputError, match=cause):
        Family.of("rbm", [[[0]]], [[t * total], [0]], t)


def test_symbols_that_only_look_alike_are_refused():
    for left, right in (t, sympy.Symbol("t", real=True)), (n, size("n", 2)), (f(1), sympy.Function("f")(1)):
        with pytest.raises(InputError, match="two different symbols"):
            identity("", left, right)


def test_an_idx_is_not_the_symbol_of_its_name():
    for inner, index in (sympy.Idx("i"), i), (i, sympy.Idx("i")):
        with pytest.raises(InputError, match="two different symbols"):
            identity("", Sum(r[inner], (index, 1, n)), n * r[inner])


def test_a_strict_inequality_covers_the_states_that_are_left_out():
    sharp, flat = (Family.of("rbm", [[[0]]], [[bias], [0]], t).limit() for bias in (t, 0))
    assert inequality("", sharp, ">", {}).witness.startswith("for 0: ")
    assert inequality("", sharp, ">=", {}) and inequality("", flat, ">", {})


def test_a_scope_keeps_its_lower_limits():
    m = pickle.loads(pickle.dumps(size("n", 4)))
    assert m == size("n", 4) != n and m.least == 4
    step = inequality("", m**2, "<=", 2**m)
    assert step and step.scope == "all n ≥ 4"
    assert identity("", r[u] * (u + 1), r[u] * u + r[u]).scope == "all parameters"
    assert identity("", r[n] * (n + 1), r[n] * n + r[n]).scope == "all sizes"
    assert identity("", f(1), f(1)).scope == "all parameters"
    assert identity("", 1, 1).scope == "these instances"


def test_a_step_shows_the_sides_that_it_decided():
    assert inequality("", Max(n, 0), ">=", floor(n / 2)).formula == "Max(n, 0) ≥ floor(n/2)"
    assert identity("", list(range(9)), list(range(9))).formula.endswith("3 = 3; and 5 more")
    assert identity("", 2 * Mod(n, 3), 0).latex == r"2 \left(n \bmod 3\right) = 0"


def test_an_expression_as_a_term_of_the_logic():
    p = logic.positive("p")
    assert logic_term(1 / log(a) ** 2, {a: p}).shape is (1 / logic.log(p) ** 2).shape
    for other in sqrt(a), c:
        with pytest.raises(InputError):
            logic_term(other, {a: p})
