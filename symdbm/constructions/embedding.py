"""A network inside a larger shape, with the very same visible distribution."""

from dataclasses import replace

import numpy as np

from symdbm.model.architecture import Architecture
from symdbm.network import Network


def holds(shape: Architecture, small: Architecture) -> bool:
    """Whether `embedded` can give a network of the small architecture this shape."""
    sizes = list(small.sizes)
    while shape.kind.directed and sizes[-1] and len(sizes) < len(shape.sizes):
        sizes.append(sizes[-2])
    is_alike = small.kind is shape.kind or small.depth == 1
    return is_alike and small.depth <= shape.depth and all(a <= b for a, b in zip(sizes, shape.sizes))


def embedded(network: Network, shape: Architecture, off: int) -> Network:
    """Units are added with no weights, and with the bias −off so that a sparse sum can pass over them."""
    W, b = [matrix.astype(object) for matrix in network.W], [bias.astype(object) for bias in network.b]
    while len(W) < shape.depth:
        # Below a mirror image of the top RBM, its own conditional gives its lower layer the same law.
        # An empty top layer needs no mirror, since the layer below it has only its biases.
        mirrored = len(b[-2]) if shape.kind.directed and len(b[-1]) else 0
        W.append(W[-1].T[:, :mirrored])
        b.append(b[-2][:mirrored])
    rows = [size * (shape.levels - 1) for size in shape.sizes]
    for l, (matrix, bias) in enumerate(zip(W, b[1:])):
        W[l] = np.zeros((rows[l], rows[l + 1]), dtype=object)
        W[l][: matrix.shape[0], : matrix.shape[1]] = matrix
        b[l + 1] = np.array([*bias, *[-off * network.denominator] * (rows[l + 1] - len(bias))], dtype=object)
    return replace(network, kind=shape.kind, W=tuple(W), b=tuple(b))
