"""Random claims, true and false, and a brute force that shares no code with the steps.

`python tests/random_claims.py FIRST LAST [analytic]` checks those seeds, and prints the count by verdict.
"""

import math
import operator
import random
import re
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product

import mpmath
import sympy
from sympy import Product, Rational, S, Sum, binomial, exp, factorial, log, sqrt

from symdbm import InputError
from symdbm.errors import Undecided
from symdbm.logic.terms import TRUTH, Node
from symdbm.steps import identity, inequality, size
from symdbm.symbolic.algebra import Decider
from symdbm.symbolic.inert import Abs, Max, Min, Mod, ceiling, floor
from symdbm.symbolic.polynomials import Exhausted

mp = mpmath.mp.clone()
mp.dps = 80
n, m = size("n", 0), size("m", 2)
z, x, a = sympy.Symbol("z", integer=True), sympy.Symbol("x", real=True), sympy.Symbol("a", positive=True)
r = sympy.IndexedBase("r", real=True)
GRID = {
    n: range(9),
    m: range(2, 8),
    z: range(-4, 5),
    x: [-3, -1, Fraction(-1, 2), 0, Fraction(1, 3), 1, Fraction(5, 2)],
    a: [Fraction(1, 20), Fraction(1, 2), 1, 2, 7],
}
RELATIONS = {"=": {0}, "<=": {-1, 0}, "<": {-1}, ">=": {0, 1}, ">": {1}}


class Claims:
    """Two sides grow together by laws, some of which hold only in general or have a slip in them."""

    def __init__(self, seed, analytic):
        self.draw, self.analytic = random.Random(seed), analytic

    def one(self, *options):
        return self.draw.choice(options)

    def slip(self):
        return self.one(-1, 1) if self.draw.random() < 0.06 else 0

    def whole(self, indices):
        return self.one(n, n, m, z, *indices, *indices) * self.one(1, 1, 1, 2, -1) + self.one(0, 0, 1, -1, 2)

    def count(self, indices):
        return self.one(n, n, n + 1, m, m - 2, 2 * n, floor(n / 2), S(3), *(Abs(i) for i in indices))

    def leaf(self, indices):
        k, c, j = self.whole(indices), self.count(indices), self.one(1, 2, 2, 3, 6)
        w = self.one(2, 3, 5, -3, m)
        pairs = [
            (k, k),
            (k, k),
            (self.one(x, a, S(j), Rational(-j, 2), r[k], r[Mod(k, 2)]),) * 2,
            (Mod(k, w), Mod(k + w + self.slip(), w)),
            (Mod(k, w), k - w * floor(k / w) + self.slip()),
            (ceiling(k / w), floor((k + w - 1) / w)),
            (floor(floor(k / 2) / j), floor((k + self.slip()) / (2 * j))),
            (binomial(k + 1, j), binomial(k, j) + binomial(k, j - 1 + self.slip())),
            (binomial(c, k), binomial(c, c - k + self.slip())),
            (k * binomial(c, k), c * binomial(c - 1, k - 1)),
            (factorial(c + 1), (c + 1 + self.slip()) * factorial(c)),
            ((b := self.one(S(2), S(-1), S(0), Rational(1, 2), x, a, z)) ** (c + 1), b * b**c + self.slip()),
            (S(-1) ** k, 1 - 2 * Mod(k + self.slip(), 2)),
            (Mod(2**c, 2), self.one(0, 0, 0**c)),
        ]
        if self.analytic:
            pairs = [(self.one(x, a, k, x, a, S(j), Rational(1, j), r[k]),) * 2]
        return tuple(map(S, self.one(*pairs)))

    def fold(self, depth, indices):
        i = sympy.Symbol("ijkl"[len(indices)], integer=True)
        low, c = self.one(0, 0, 1, 1, -2, z), self.count(indices)
        f, g = self.pair(depth - 1, [*indices, i])
        if not self.analytic and self.draw.random() < 0.2:
            weight = binomial(c, i) * self.one(1, S(-1) ** i, 2**i)
            return Sum(weight * f, (i, 0, c)), self.one(
                Sum(weight * g, (i, 0, c)), S(0), 2**c * g.xreplace({i: n})
            )
        fold, join = self.one((Sum, operator.add), (Sum, operator.add), (Product, operator.mul))
        high = low + c - 1

        def at(index):
            return g.xreplace({i: S(index)})

        return self.one(
            (fold(f, (i, low, high)), fold(g, (i, low, high))),
            (fold(f, (i, low, high + 1)), join(fold(g, (i, low, high)), at(high + 1 + self.slip()))),
            (fold(f, (i, low - 1, high)), join(fold(g, (i, low, high)), at(low - 1 + self.slip()))),
            (fold(f, (i, low, high)), fold(at(i - 1 + self.slip()), (i, low + 1, high + 1))),
            (fold(f, (i, low, high)), fold(at(low + high - i), (i, low, high))),
            (fold(join(f, i), (i, low, high)), join(fold(g, (i, low, high)), fold(i, (i, low, high)))),
            (Sum(at(i + 1) - f, (i, low, high)), at(high + 1) - at(low + self.slip())),
            (Sum(f.xreplace({i: n}) / c, (i, low, high)), at(n)),
        )

    def pair(self, depth, indices=()):
        if depth <= 0:
            return self.leaf(indices)
        if self.draw.random() < (0.15 if self.analytic else 0.5):
            return self.fold(depth, indices)
        (f, g), (u, v) = self.pair(depth - 1, indices), self.pair(depth - self.one(1, 2), indices)
        pairs = [
            (f + u, g + v),
            (f * (u + 1), g * v + g + self.slip()),
            (f / (u * u + self.one(0, 1, 1)), g / (v * v + 1)),
            ((f * u + u) / u, g + 1),
            (Max(f, u), self.one(g + v - Min(g, v), (g + v + Abs(g - v)) / 2, g)),
            (Abs(f * u), Abs(g) * self.one(Abs(v), Abs(v), v)),
        ]
        if not self.analytic:
            return self.one(*pairs, (floor(f / 2) + ceiling(f / 2), g), (floor(f + u), floor(g) + floor(v)))
        p, q = (self.one(y, y * y, Abs(y), exp(y), 1 + exp(y), 1 + y * y, a) for y in (f, u))
        laws = [
            (exp(f + u), exp(g) * exp(v + self.slip())),
            (exp(f), 1 + g + self.one(0, g * g / 2, g * g)),
            (log(p * q), log(p) + log(q)),
            (log(p), self.one(p - 1, 1 - 1 / p, 2 * (p - 1) / (p + 1), log(q))),
            (p * log(p / q), p - q),
            (log(1 + exp(f)), self.one(g + log(1 + exp(-g)), Max(g, 0), Max(g, 0) + log(2))),
            (sqrt(p * q), self.one(sqrt(p) * sqrt(q), (p + q) / 2)),
            (p ** (u + 1), p * p**v),
            (sympy.tanh(f), self.one(g, 1 - 2 / (exp(2 * g) + 1))),
        ]
        return self.one(*pairs, *laws, *laws)

    def claim(self):
        left, right = self.pair(self.one(0, 0, 1, 1, 1, 2) + (self.one(0, 1) if self.analytic else 0))
        relation = self.one("=", "=", "=", "<=", "<", ">=", ">")
        if relation != "=":
            right = self.one(right, right, right + 1, right - 1, Abs(right), S(0), self.leaf([])[0])
        return left, relation, right


class NoValue(Exception):
    pass


class Unclear(Exception):
    """It is too large to work out, or too near a tie for floats."""


def real(v):
    return mp.mpf(v.numerator) / v.denominator if isinstance(v, int | Fraction) else v


def sign(v):
    if not isinstance(v, int | Fraction) and abs(v) < 1e-40:
        raise Unclear
    return (v > 0) - (v < 0)


def power(base, e):
    is_whole = isinstance(e, int | Fraction) and e.denominator == 1
    if abs(e) > 500:
        raise Unclear
    if (not sign(base) and sign(e) < 0) or (sign(base) < 0 and not is_whole):
        raise NoValue
    return base ** int(e) if is_whole else mp.power(real(base), real(e))


def logarithm(v):
    if sign(v) < 1:
        raise NoValue
    return mp.log(real(v))


def exponential(v):
    if abs(v) > 60:
        raise Unclear
    return mp.exp(real(v))


def remainder(u, v):
    if not v:
        raise NoValue
    return u % v


def choose(top, k):
    return math.prod((Fraction(top - j) / (j + 1) for j in range(int(k))), start=Fraction(k >= 0))


FUNCTIONS = {
    "Add": lambda *terms: sum(terms),
    "Mul": lambda *factors: math.prod(factors),
    "Pow": power,
    "Abs": abs,
    "Max": max,
    "Min": min,
    "Mod": remainder,
    "floor": math.floor,
    "ceiling": math.ceil,
    "binomial": choose,
    "factorial": lambda k: math.factorial(int(k)),
    "exp": exponential,
    "Exp1": lambda: mp.e,
    "log": logarithm,
    "tanh": lambda v: mp.tanh(real(v)),
}


def evaluated(y, point):
    if y.is_Rational:
        return Fraction(y.p, y.q)
    if y.is_Symbol:
        return Fraction(point[y])
    if isinstance(y, sympy.Indexed):
        return Fraction(point[r](evaluated(y.indices[0], point)))
    if isinstance(y, Sum | Product):
        return folded(y, y.limits, point)
    if type(y).__name__ not in FUNCTIONS:
        raise NoValue
    return combined(type(y).__name__, [evaluated(part, point) for part in y.args])


def combined(name, values):
    if name != "Pow" and not all(isinstance(v, Fraction) for v in values):
        values = list(map(real, values))
    result = FUNCTIONS[name](*values)
    if isinstance(result, int | Fraction):
        return Fraction(result)
    if abs(result) > 1e30:
        raise Unclear
    return result


def folded(y, limits, point):
    if not limits:
        return evaluated(y.function, point)
    i, *ends = limits[-1]
    low, high = (int(evaluated(end, point)) for end in ends)
    entries = [folded(y, limits[:-1], point | {i: k}) for k in range(low, high + 1)]
    return combined("Add" if isinstance(y, Sum) else "Mul", entries)


def fails(left, relation, right, point):
    try:
        gap = combined("Add", [evaluated(left, point), -evaluated(right, point)])
    except NoValue:
        return True
    return sign(gap) not in RELATIONS[relation]


def is_false(left, relation, right):
    """At some point of a grid."""
    draw = random.Random(0)
    symbols = [s for s in GRID if left.has(s) or right.has(s)]
    grid = list(product(*(GRID[s] for s in symbols)))
    for values in draw.sample(grid, min(len(grid), 60)):
        salt = draw.randrange(100)
        point = dict(zip(symbols, values)) | {r: lambda k, salt=salt: (k * k * 7 + k * 3 + salt) % 11 - 5}
        with suppress(Unclear):
            if fails(left, relation, right, point):
                return True
    return False


def witnessed(words):
    values = {name: Fraction(v) for name, v in re.findall(r"(\w+(?:\[.*?\])?) = (-?[\d/]+)", words)}
    point = {s: values.get(s.name, GRID[s][0]) for s in GRID}
    assert point[n] >= 0 and point[m] >= 2 and point[a] > 0
    assert all(point[s].denominator == 1 for s in (n, m, z))
    return point | {r: lambda k: values.get(f"r[{k}]", 0)}


def is_proved_alone(left, relation, right):
    """With no search for a witness first, which would hide a false proof."""
    decider = Decider()
    decider.known.ring.work //= 8  # a false claim uses all that it is given
    with suppress(Undecided, Exhausted):
        goal = Node(relation, TRUTH, (decider.of(S(left)), decider.of(S(right))))
        return decider.known.has_value(goal) and decider.known.proves(goal)
    return False


def checked(seed, analytic=False):
    """What brute force says and the verdict, which are checked against each other."""
    left, relation, right = claim = Claims(seed, analytic).claim()
    try:
        step = identity("", left, right) if relation == "=" else inequality("", *claim)
    except InputError:
        return "", "refused"
    false = is_false(*claim)
    assert not false or not (step or is_proved_alone(*claim)), (seed, claim)
    if step.verdict == "refuted":
        try:
            false = fails(*claim, witnessed(step.witness))
            assert false, (seed, claim, step.witness)
        except Unclear:
            return "witness unclear", "refuted"
    return "false" if false else "not seen to fail", step.verdict.value


if __name__ == "__main__":
    print(Counter(checked(seed, "analytic" in sys.argv) for seed in range(*map(int, sys.argv[1:3]))))
