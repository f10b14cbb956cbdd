"""A hidden unit with no weights is independent of all the others, so a divergence need not sum over it."""

from dataclasses import replace

import numpy as np

from symdbm.model.layers import Exact


def without_idle_units(network: Exact) -> Exact:
    """A network with the same visible distribution."""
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
