"""Other networks with the same sums or the same distribution, which may be cheaper to evaluate."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from symdbm.cube.states import Array
from symdbm.model.architecture import Kind
from symdbm.model.layers import Exact


def clamped(rbm: Exact, layer: int, fixed: dict[int, int]) -> Exact:
    """What is left of an RBM when some units of one side hold these values."""
    rows, W = rbm.levels - 1, (rbm.W[0].T if layer else rbm.W[0]).astype(object)
    on = [unit * rows + value - 1 for unit, value in fixed.items() if value]
    free = [row for row in range(len(W)) if row // rows not in fixed]
    own, other = rbm.b[layer][free], rbm.b[1 - layer] + W[on].sum(axis=0)
    offset = rbm.offset + Fraction(sum(rbm.b[layer][on].tolist()), rbm.denominator)
    W, b = (W[free].T, (other, own)) if layer else (W[free], (own, other))
    return Exact(Kind.RBM, rbm.levels, (W,), b, rbm.denominator, offset, rbm.slack)


def folded(dbm: Exact, layer: int) -> Exact:
    """A DBM as an RBM of its even and odd layers, with the units of `layer` first."""
    if dbm.directed_layers:
        raise ValueError("directed layers cannot be folded")
    near = [layer, *(l for l in range(layer % 2, dbm.depth + 1, 2) if l != layer)]
    far = range(1 - layer % 2, dbm.depth + 1, 2)

    def block(i: int, j: int) -> Array:
        if abs(i - j) > 1:
            return np.zeros((len(dbm.b[i]), len(dbm.b[j])), dtype=int)
        return dbm.W[i] if i < j else dbm.W[j].T

    W = np.block([[block(i, j) for j in far] for i in near])
    b = tuple(np.concatenate([dbm.b[l] for l in side]) for side in (near, far))
    return Exact(Kind.RBM, dbm.levels, (W,), b, dbm.denominator, dbm.offset, dbm.slack)


def without_idle_units(network: Exact) -> Exact:
    """The same visible distribution: a hidden unit with no weights is independent of all the others."""
    if network.slack:  # its zeros may stand for small weights
        return network
    rows, k = [np.ones(network.sizes[0] * (network.levels - 1), dtype=bool)], network.levels - 1
    for l, below in enumerate(network.W, 1):
        joined = (below != 0).any(axis=0)
        if l < network.depth:
            joined |= (network.W[l] != 0).any(axis=1)
        rows.append(joined.reshape(-1, k).any(axis=1).repeat(k))
    if all(kept.all() for kept in rows):
        return network
    W = tuple(matrix[rows[l]][:, rows[l + 1]] for l, matrix in enumerate(network.W))
    return replace(network, W=W, b=tuple(bias[kept] for bias, kept in zip(network.b, rows)))
