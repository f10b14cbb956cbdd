"""`tends` and `limit_of` for expressions."""

import random

import mpmath
import pytest
import sympy
from sympy import Rational, Sum, exp, log, sqrt

from symdbm import InputError
from symdbm.steps import Undecided, limit_of, size, tends
from symdbm.symbolic.inert import Abs, Max, floor

a, c, t = sympy.symbols("a c t", positive=True)
x, z, i = sympy.Symbol("x", real=True), sympy.Symbol("z"), sympy.Symbol("i", integer=True)
n, k = size("n"), size("k", 0)
ZERO = log(6) - log(2) - log(3)


@pytest.mark.parametrize(
    ("subject", "value"),
    [
        (1 + exp(x - n * t / 2), 1),
        (exp(k * t - (k + n) * t), 0),
        (exp(-(k + 1) * t), 0),
        ((exp(t + x) - 1) / (exp(t) + 2 ** (t / 2)), exp(x)),
        (t * exp(-t), 0),
        (t**3 * exp(-a * t) + (a * t + sqrt(t)) / (t + 1), a),
        (exp(-a * t) + exp(-c * t), 0),
        (t * exp(t) / (t * exp(t) + exp(t)), 1),
        (exp(t * ZERO) / t + 1 / (1 + t * ZERO**2), 1),
        (t**ZERO, 1),
        (1 / (1 + t * (log(6 + 1 / t) - log(2 + 1 / t) - log(3 + 1 / t)) ** 2), 1),
        ((1 - a / t) ** t, exp(-a)),
        (sqrt(t**2 + t) - t, Rational(1, 2)),
        (log(log(t)) / log(t) + log(t) / t**a, 0),
        (t**t / exp(t**2), 0),
        (2**2**t / 3**2**t, 0),
        (Abs(t - a) / t, 1),
        (Max(x, t) - t, 0),
        ((floor(a * t) + sympy.sin(t)) / t, a),
        (z * t / (t + 1), z),
        (Sum(1 + i / t, (i, 1, n)), n),
        (sympy.binomial(n, k) + 1 / t, sympy.binomial(n, k)),
    ],
    ids=str,
)
def test_a_limit_and_a_near_miss(subject, value):
    assert tends("", subject, value, t)
    assert tends("", subject, limit_of(subject, t), t)
    assert tends("", subject, value + Rational(1, 10**30), t).verdict == "refuted"


@pytest.mark.parametrize(
    ("subject", "reason"),
    [
        (1 + exp(x - k * t / 2), "sign of -?k"),
        (exp(a * t) / (exp(a * t) + exp(c * t)), "sign of (a - c|-a . c)"),
        (t * exp(-x * t), "sign of -?x"),
        (1 / (x * exp(t) + 1), "real value"),
        (1 / (k * exp(t) + 1), "sign of k"),
        (exp(t), "no finite limit"),
        (t * exp(t) / (1 + exp(t)), "no finite limit"),
        (sympy.sin(t), "no finite limit"),
        (t - floor(t), "no finite limit"),
        (t**2 * (log(1 + 1 / t) - 1 / t), "no finite limit"),
        (log(a - t) / t, "real value"),
        (exp(-(1 + z**2) * t), "not known to be real"),
    ],
    ids=str,
)
def test_a_limit_that_is_not_known(subject, reason):
    assert tends("", subject, 0, t).verdict == "undecided"
    with pytest.raises(Undecided, match=reason):
        limit_of(subject, t)


def test_what_holds_in_the_end_for_each_index_may_not_for_all():
    with pytest.raises(Undecided, match="real value"):
        limit_of(Sum(1 / (n - i), (i, 1, n**2)) / n, n)
    terms = Sum(2 ** (n - i), (i, 1, 2 * n))
    assert not tends("", terms - floor(terms), 0, n)


def test_a_size_may_grow():
    assert limit_of(2**n + 1 / t, t) == 2**n
    assert tends("", Sum(Rational(1, 2) ** i, (i, 1, n)), 1, n)
    assert tends("", n**2 / 2**n, 0, n).scope == "these instances"
    assert tends("", exp(-size("m", 2) * t), 0, t).scope == "all m ≥ 2"


def test_what_is_no_limit_is_refused():
    other = sympy.Symbol("t", real=True)
    for cause, arguments in {
        "does not depend": (exp(-t), exp(-t), t),
        "two different symbols": (exp(-other), 0, t),
        "can grow": (1, 1, sympy.Symbol("s", negative=True)),
        "needs the symbol": (exp(-t), 0),
    }.items():
        with pytest.raises(InputError, match=cause):
            tends("", *arguments)


def random_function(draw, depth):
    if not depth:
        return draw.choice([t, t, 1 / t, 1 / t, exp(-t), t + 1, sympy.S(2), Rational(1, 2)])
    f, g = random_function(draw, depth - 1), random_function(draw, draw.randrange(depth))
    p = draw.choice([1 + f * f, 1 + exp(f)])
    return draw.choice(
        [f + g, f - g, f * g, g / p, log(p), g * log(p), sqrt(p) - g, p**g, exp(-f), log(p) - f]
    )


def limit_is_right(seed):
    """None if no limit is found, or floats cannot follow it."""
    f = random_function(random.Random(seed), 2 + seed % 2)
    try:
        found = limit_of(f, t)
    except Undecided:
        return None
    if any(y.args[0].has(exp) or y.args[0].count_ops() > 8 for y in f.atoms(exp)) or any(
        y.exp.has(exp) for y in f.atoms(sympy.Pow)
    ):
        return None
    with mpmath.workdps(1500):
        at, value = sympy.lambdify(t, f, "mpmath"), sympy.lambdify((), found, "mpmath")()
        near, far = (abs(at(mpmath.mpf(10) ** e) - value) for e in (20, 150))
        return far < 1e-20 or far < near / 2


def test_limits_agree_with_values_far_out():
    answers = [limit_is_right(seed) for seed in range(45)]
    assert False not in answers and answers.count(True) > 8
