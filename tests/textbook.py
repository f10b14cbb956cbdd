"""Everyday facts about Boltzmann machines, each beside a false neighbour.

A row is the left side, the relation, the right side, and a right side that makes it false. "->" is the limit
as t → ∞. The list was written before the prover, and is not to be trimmed to what that can do.
"""

from sympy import (
    Abs,
    IndexedBase,
    Max,
    Min,
    Mod,
    Product,
    Rational,
    Sum,
    binomial,
    ceiling,
    cosh,
    exp,
    factorial,
    floor,
    log,
    sinh,
    sqrt,
    symbols,
    tanh,
)

from symdbm.steps import size

x, y = symbols("x y", real=True)
a, b, c, d, p, q, t = symbols("a b c d p q t", positive=True)
i, j = symbols("i j", integer=True)
n, k, m = size("n"), size("k", 0), size("m", 4)
P, Q = IndexedBase("P", positive=True), IndexedBase("Q", positive=True)
E = IndexedBase("E", real=True)
HALF = Rational(1, 2)
u, v = a / (a + b), c / (c + d)
"""Any two probabilities strictly between 0 and 1."""


def sigmoid(z):
    return 1 / (1 + exp(-z))


def softplus(z):
    return log(1 + exp(z))


def total(term):
    return Sum(term, (i, 1, n))


entropy = -u * log(u) - (1 - u) * log(1 - u)
divergence = u * log(u / v) + (1 - u) * log((1 - u) / (1 - v))
Z = Sum(exp(E[j]), (j, 1, n))

FACTS = {
    "log below its tangent": (log(p), "<=", p - 1, p - 2),
    "exp above its tangent": (exp(x), ">=", 1 + x, 1 + 2 * x),
    "softplus above x": (softplus(x), ">=", x, x + Rational(1, 1000)),
    "a maximum": (Max(x, y), ">=", x, x + y),
    "a floor": (floor(x), "<=", x, x - HALF),
    "a quadratic": (x**2 - x + 1, ">", 0, Rational(3, 4)),
    "a factorial's step": (factorial(n + 1), "=", (n + 1) * factorial(n), n * factorial(n)),
    "softplus tends to x": (softplus(t) - t, "->", 0, log(2)),
    "tanh saturates": (tanh(t), "->", 1, 0),
    # Sigmoids and softplus
    "sigmoid's symmetry": (sigmoid(-x), "=", 1 - sigmoid(x), sigmoid(x) - 1),
    "sigmoid by tanh": (sigmoid(x), "=", (1 + tanh(x / 2)) / 2, (1 + tanh(x)) / 2),
    "logit undoes sigmoid": (log(sigmoid(x) / (1 - sigmoid(x))), "=", x, -x),
    "log sigmoid": (log(sigmoid(x)), "=", -softplus(-x), -softplus(x)),
    "softplus's symmetry": (softplus(x) - softplus(-x), "=", x, Abs(x)),
    "a spin summed out": (log(2 * cosh(x)), "=", x + softplus(-2 * x), x + softplus(-x)),
    "cosh and sinh": (cosh(x) ** 2 - sinh(x) ** 2, "=", 1, cosh(2 * x)),
    "sigmoid below 1": (sigmoid(x), "<", 1, Rational(999, 1000)),
    "sigmoid below exp": (sigmoid(x), "<", exp(x), exp(x) / 2),
    "sigmoid grows": (sigmoid(x + a), ">", sigmoid(x), sigmoid(x + 1)),
    "sigmoid's slope": (sigmoid(x) * (1 - sigmoid(x)), "<=", Rational(1, 4), Rational(1, 5)),
    "softplus above the hinge": (softplus(x), ">", Max(x, 0), Abs(x)),
    "softplus near the hinge": (softplus(x), "<=", Max(x, 0) + log(2), Max(x, 0) + HALF),
    "softplus below exp": (softplus(x), "<=", exp(x), exp(x) / 2),
    "softplus is 1-Lipschitz": (softplus(x + a) - softplus(x), "<=", a, a / 2),
    "softplus is convex": (2 * softplus((x + y) / 2), "<=", softplus(x) + softplus(y), softplus(x + y)),
    "log-sum-exp from below": (log(exp(x) + exp(y)), ">=", Max(x, y), x + y),
    "log-sum-exp from above": (log(exp(x) + exp(y)), "<=", Max(x, y) + log(2), Min(x, y) + log(2)),
    "tanh below 1": (Abs(tanh(x)), "<", 1, Rational(99, 100)),
    "tanh below x": (tanh(a), "<=", a, a / 2),
    "cosh from 1 up": (cosh(x), ">=", 1, 1 + x**2),
    "Hoeffding's lemma for a spin": (cosh(x), "<=", exp(x**2 / 2), exp(x**2 / 3)),
    # Logs, entropy and divergence
    "log from below": (log(p), ">=", 1 - 1 / p, p - 1),
    "log of 1 + x": (log(1 + a), ">=", a / (1 + a), a),
    "log to second order": (log(1 + a), ">=", a - a**2 / 2, a - a**2 / 3),
    "exp to second order": (exp(a), ">", 1 + a + a**2 / 2, 1 + a + a**2),
    "exp of -x": (1 - exp(-x), "<=", x, x / 2),
    "p log p": (p * log(p), ">=", -exp(-1), -Rational(1, 3)),
    "a term of a divergence": (p * log(p / q), ">=", p - q, q - p),
    "entropy is positive": (entropy, ">", 0, HALF),
    "entropy of a bit": (entropy, "<=", log(2), Rational(2, 3)),
    "Gibbs for a bit": (divergence, ">=", 0, (u - v) / 10),
    "divergence below chi-square": (divergence, "<=", (u - v) ** 2 / (v * (1 - v)), 2 * (u - v) ** 2),
    "Pinsker for a bit": (divergence, ">=", 2 * (u - v) ** 2, 3 * (u - v) ** 2),
    "log is concave": (log((a + b) / 2), ">=", (log(a) + log(b)) / 2, log(a)),
    "means": (sqrt(a * b), "<=", (a + b) / 2, 2 * a * b / (a + b)),
    "the triangle inequality": (Abs(x + y), "<=", Abs(x) + Abs(y), Abs(x - y)),
    # Sums and products
    "softmax sums to 1": (total(exp(E[i]) / Z), "=", 1, n),
    "softmax ignores a shift": (exp(E[1] + x) / total(exp(E[i] + x)), "=", exp(E[1]) / Z, exp(E[1] + x) / Z),
    "Gibbs": (total(P[i] * log(P[i] / Q[i])), ">=", total(P[i]) - total(Q[i]), 0),
    "a free energy": (log(Product(1 + exp(E[i]), (i, 1, n))), "=", total(softplus(E[i])), total(E[i])),
    "a partition function above one term": (log(Z), ">=", E[1], E[1] + log(n)),
    "a sum's triangle inequality": (Abs(total(E[i])), "<=", total(Abs(E[i])), total(E[i])),
    "Cauchy and Schwarz": (total(E[i]) ** 2, "<=", n * total(E[i] ** 2), total(E[i] ** 2)),
    "a geometric sum": (Sum(2**i, (i, 0, k - 1)), "=", 2**k - 1, 2**k),
    "halves": (total(HALF**i), "<", 1, Rational(99, 100)),
    "squares": (total(i**2), "=", n * (n + 1) * (2 * n + 1) / 6, n**2 * (n + 1) / 2),
    "harmonic numbers": (total(1 / i), "<=", 1 + log(n), HALF + log(n)),
    "states by weight": (Sum(binomial(k, i), (i, 0, k)), "=", 2**k, 2 * k),
    # Counting
    "pairs of units": (binomial(n, 2), "=", n * (n - 1) / 2, n * (n + 1) / 2),
    "Pascal's rule": (binomial(n + 1, k + 1), "=", binomial(n, k) + binomial(n, k + 1), 2 * binomial(n, k)),
    "squares below powers": (m**2, "<=", 2**m, 2**m - 1),
    "factorials above powers": (factorial(m), ">", 2**m, 3**m),
    "Bernoulli": ((1 + a) ** k, ">=", 1 + k * a, 1 + (k + 1) * a),
    "a ceiling": (ceiling(x), "<", x + 1, x + HALF),
    "two halves": (floor(n / 2) + ceiling(n / 2), "=", n, 2 * floor(n / 2)),
    "a remainder": (Mod(k, n), "<", n, n - 1),
    "bits for n states": (2 ** ceiling(log(n) / log(2)), ">=", n, n + 1),
    # Limits
    "sigmoid saturates": (sigmoid(a * t + x), "->", 1, sigmoid(x)),
    "softplus's slope": (softplus(a * t) / t, "->", a, 1),
    "a ground state's energy": (log(exp((x + a) * t) + exp(x * t)) / t, "->", x + a, x),
    "log cosh": (log(cosh(t)) - t, "->", -log(2), 0),
    "compound interest": ((1 + 1 / t) ** t, "->", exp(1), 1),
    "log is slow": (log(t) / t, "->", 0, 1),
    "a vanishing term of an entropy": (sigmoid(-t) * log(sigmoid(-t)), "->", 0, -1),
    "a divergence's rate": (-exp(t) * log(sigmoid(t)), "->", 1, 0),
}
