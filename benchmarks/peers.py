"""The alternatives, each written as well as a careful user would write it."""

from itertools import product

import mpmath
import numpy as np
import sympy


def floats(net):
    return [[array.astype(float) / net.denominator for array in part] for part in (net.W, net.b)]


def mpmath_sum(net, digits):
    """The visible distribution, layer by layer. Tables grow by doubling, so no entry needs its own exp."""
    mp = mpmath.MPContext()
    mp.dps = digits + len(str(int(net.largest)))

    def exps(array):
        return [mp.exp(mp.mpf(x) / net.denominator) for x in array.tolist()]

    def table(start, factors):
        entries = [start]
        for factor in reversed(factors):
            entries += [entry * factor for entry in entries]
        return entries

    message = table(mp.one, exps(net.b[-2]))
    for bias, column in zip(exps(net.b[-1]), net.W[-1].T):
        message = [m * (1 + odds) for m, odds in zip(message, table(bias, exps(column)))]
    for W, b in zip(net.W[-2::-1], net.b[-3::-1]):
        odds = [table(bias, exps(row)) for bias, row in zip(exps(b), W)]
        columns = []
        for weight, factors in zip(message, zip(*odds)):
            if net.kind == "dbn":
                weight /= mp.fprod(1 + factor for factor in factors)
            columns.append(table(weight, factors))
            if len(columns) > 64:
                columns = [list(map(mp.fsum, zip(*columns)))]
        message = list(map(mp.fsum, zip(*columns)))
    total = mp.fsum(message)
    return [m / total for m in message]


def einsum_sum(net):
    """opt_einsum on a DBM, with a hand-made order: each unit above is summed against the layer below."""
    import opt_einsum

    (W, b), starts = floats(net), np.cumsum([0, *net.sizes])
    message, held = np.ones((2,) * net.sizes[-1]), list(range(starts[-2], starts[-1]))
    for l in reversed(range(net.depth)):
        below = list(range(starts[l], starts[l + 1]))
        for j in range(net.sizes[l + 1]):
            unit = starts[l + 1] + j
            factors = [np.exp([0, b[l + 1][j]]), [unit]]
            for i in range(net.sizes[l]):
                factors += [np.exp([[0, 0], [0, W[l][i, j]]]), [below[i], unit]]
            chain = [(0, 1)] + [(0, k) for k in range(net.sizes[l] - 1, 0, -1)]
            star = opt_einsum.contract(*factors, [unit, *below], optimize=chain)
            kept = [index for index in held if index != unit and index not in below] + below
            message, held = opt_einsum.contract(message, held, star, [unit, *below], kept), kept
    weights = message.ravel() * np.exp(_states(net.sizes[0]) @ b[0])
    return weights / weights.sum()


def pyagrum_sum(net):
    import pyagrum

    (W, b), field = floats(net), pyagrum.MarkovRandomField()
    names = [[f"u{l}_{i}" for i in range(size)] for l, size in enumerate(net.sizes)]
    for layer, biases in zip(names, b):
        for name, bias in zip(layer, biases):
            field.add(name, 2)
            field.addFactor([name]).fillWith([1, np.exp(bias)])
    for l, matrix in enumerate(W):
        for (i, j), weight in np.ndenumerate(matrix):
            field.addFactor([names[l][i], names[l + 1][j]]).fillWith([1, 1, 1, np.exp(weight)])
    engine = pyagrum.ShaferShenoyMRFInference(field)
    engine.addJointTarget(set(names[0]))
    engine.makeInference()
    return engine.jointPosterior(set(names[0])).reorganize(names[0][::-1]).toarray().ravel()


def numpy_log_partition(net):
    """The direct sum over the states of an RBM's smaller side, in blocks that stay in the cache."""
    (W,), (b, c) = floats(net)
    if len(c) < len(b):
        W, b, c = W.T, c, b
    states = _states(len(b))
    blocks = np.array_split(states, 1 + len(states) * len(c) // 2**16)
    free = np.concatenate([v @ b + np.log1p(np.exp(v @ W + c)).sum(axis=1) for v in blocks])
    return free.max() + np.log(np.exp(free - free.max()).sum())


def sympy_limit(W, b, t):
    """A DBM's limit, state by state. Flat sums are the form that `sympy.limit` finishes soonest."""
    weights = []
    for visible in product((0, 1), repeat=len(b[0])):
        terms = []
        for hidden in product(*(product((0, 1), repeat=len(bias)) for bias in b[1:])):
            on = [np.flatnonzero(state) for state in (visible, *hidden)]
            exponent = [b[l][i] for l, units in enumerate(on) for i in units]
            exponent += [W[l][i][j] for l in range(len(W)) for i in on[l] for j in on[l + 1]]
            terms.append(sympy.exp(sympy.Add(*exponent)))
        weights.append(sympy.Add(*terms))
    total = sympy.Add(*weights)
    return [sympy.limit(weight / total, t, sympy.oo) for weight in weights]


def _states(n):
    bits = np.unpackbits(np.arange(2**n, dtype=">u4").view(np.uint8)).reshape(-1, 32)
    return bits[:, 32 - n :].astype(float)
