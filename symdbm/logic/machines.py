"""The machines of Montúfar (2015), section 2, for any size. These are definitions, and nothing is assumed.

A state of n units is a number below 2ⁿ, and unit i is its i-th bit from the lowest. A distribution is a
function of the state, and a model is the property of being one of its distributions.
"""

from symdbm.logic.functions import exp, indicator, log, total
from symdbm.logic.terms import (
    REAL,
    TRUTH,
    WHOLE,
    Term,
    all_of,
    arrow,
    exists,
    forall,
    function,
    if_else,
    implies,
    mapping,
    positive,
    real,
    whole,
)
from symdbm.logic.theorems import Symbol, define

VECTOR, MATRIX, SET = arrow(WHOLE, REAL), arrow(WHOLE, WHOLE, REAL), arrow(WHOLE, TRUTH)
MODEL = arrow(VECTOR, TRUTH)

n, m, N, K, L, i, k, l, x, h = map(whole, "nmNKLiklxh")
p, q, s, w, b, c = (function(name, VECTOR) for name in "pqswbc")
W, kernel, S, M = function("W", MATRIX), function("K", MATRIX), function("S", SET), function("M", MODEL)
sizes, Ws, bs = function("n", WHOLE, WHOLE), function("W", WHOLE, MATRIX), function("b", WHOLE, VECTOR)
state, visible, epsilon = whole("x", below=N), whole("x", below=2**n), positive("ε")

# States.

bit = define("bit", (x, i), lambda bit: if_else(i <= 0, x % 2 == 1, bit(x // 2, i - 1)), TRUTH, decreasing=i)
flip = define(
    "flip",
    (x, i),
    lambda flip: if_else(i <= 0, x + 1 - 2 * (x % 2), 2 * flip(x // 2, i - 1) + x % 2),
    WHOLE,
    decreasing=i,
)
distance = define("distance", (n, x, h), total(n, lambda i: indicator(bit(x, i) != bit(h, i))))
dot = define("dot", (n, b, x), total(n, lambda i: if_else(bit(x, i), b(i), 0)))
"""b·x, over n units."""

# Distributions, and what a model approximates.

is_distribution = define(
    "is_distribution",
    (N, p),
    forall(state, p(state) >= 0) & (total(N, p) == 1),
)
is_supported = define(
    "is_supported",
    (N, S, p),
    forall(state, implies(~S(state), p(state) == 0)),
)
simplex = define("Δ", (N, S, p), is_distribution(N, p) & is_supported(N, S, p))
"""simplex(N, S) is the model Δ(S) of all distributions on S."""
normalised = define("normalised", (N, w, x), w(x) / total(N, w))
passed = define("passed", (N, kernel, s, x), total(N, lambda h: kernel(x, h) * s(h)))
"""The distribution s on N states, passed through the conditional K(x, h) of x given h."""
divergence = define("KL", (N, p, q), total(N, lambda x: if_else(p(x) > 0, p(x) * log(p(x) / q(x)), 0)))

in_closure = define(
    "in_closure",
    (M, N, p),
    forall(epsilon, exists(q, M(q) & forall(state, abs(q(state) - p(state)) < epsilon))),
)
reaches = define(
    "reaches",
    (M, N, S),
    forall(p, implies(is_distribution(N, p), is_supported(N, S, p), in_closure(M, N, p))),
)
is_universal = define(
    "is_universal",
    (M, N),
    forall(p, implies(is_distribution(N, p), in_closure(M, N, p))),
)

# One layer.

coupling = define("coupling", (n, m, W, x, h), dot(n, lambda i: dot(m, W(i), h), x))
"""xᵀ·W·h"""
feedforward = define(
    "feedforward",
    (n, m, W, b, x, h),
    normalised(2**n, lambda x: exp(coupling(n, m, W, x, h) + dot(n, b, x)), x),
)
"""The conditional of the n units below, given the m above: equation (6)."""
rbm_weight = define(
    "rbm_weight",
    (n, m, W, b, c, x),
    total(2**m, lambda h: exp(coupling(n, m, W, x, h) + dot(n, b, x) + dot(m, c, h))),
)
RBM = define(
    "RBM",
    (n, m, q),
    exists(W, b, c, forall(visible, q(visible) == normalised(2**n, rbm_weight(n, m, W, b, c), visible))),
)
FF = define(
    "FF",
    (n, m, M, q),
    exists(W, b, s, M(s) & forall(visible, q(visible) == passed(2**m, feedforward(n, m, W, b), s, visible))),
)
"""FF(n, m, M): what one feedforward layer makes of the distributions of the model M."""

# Stacks of layers. `sizes(l)` counts the units of layer l, from the visible layer 0 up to layer L.

bottom = whole("x", below=2 ** sizes(0))


def _dbn(DBN: Symbol) -> Term:
    above = mapping(s, DBN(lambda l: sizes(l + 1), L - 1, s))
    return if_else(L <= 1, RBM(sizes(0), if_else(L == 1, sizes(1), 0), q), FF(sizes(0), sizes(1), above, q))


DBN = define("DBN", (sizes, L, q), _dbn, TRUTH, decreasing=L)
"""Equations (4) to (6)."""

counts, energy, y, so_far = function("N", WHOLE, WHOLE), function("E", WHOLE, MATRIX), whole("y"), real("e")


def _nested(nested: Symbol) -> Term:
    higher = total(
        counts(l + 1), lambda h: nested(counts, energy, L, k, y, l + 1, h, so_far + energy(l, x, h))
    )
    return if_else(all_of(l == k, x != y), 0, if_else(l >= L, exp(so_far), higher))


nested = define("nested", (counts, energy, L, k, y, l, x, so_far), _nested, REAL, decreasing=L - l)
"""The sum of exp(e + E(l, x_l, x_l+1) + … + E(L − 1, x_L−1, x_L)) over all states of the layers above l,
where x_l = x, layer j has N(j) states, and only the joint states with x_k = y count."""

dbm_energy = define(
    "dbm_energy",
    (sizes, Ws, bs, l, x, h),
    coupling(sizes(l), sizes(l + 1), Ws(l), x, h) + dot(sizes(l + 1), bs(l + 1), h),
)
dbm_weight = define(
    "dbm_weight",
    (sizes, Ws, bs, L, k, y),
    total(
        2 ** sizes(0),
        lambda x: nested(
            lambda l: 2 ** sizes(l), dbm_energy(sizes, Ws, bs), L, k, y, 0, x, dot(sizes(0), bs(0), x)
        ),
    ),
)
"""Z times the probability that layer k is in the state y: equations (1) and (2)."""
dbm_marginal = define(
    "dbm_marginal", (sizes, Ws, bs, L, k, y), normalised(2 ** sizes(k), dbm_weight(sizes, Ws, bs, L, k), y)
)
DBM = define(
    "DBM",
    (sizes, L, q),
    exists(Ws, bs, forall(bottom, q(bottom) == dbm_marginal(sizes, Ws, bs, L, 0, bottom))),
)
