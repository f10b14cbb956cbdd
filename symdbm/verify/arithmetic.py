"""The sums' arithmetic on Arb's balls."""

import numpy as np
from flint import arb, arb_mat, ctx

from symdbm.cube.states import Array, magnitude
from symdbm.verify.sums import Arithmetic


def exponentials(numerators: Array, denominator: int) -> Array:
    """exp(numerator / denominator) for each entry, to the working precision however large it is."""
    flat = numerators.ravel().tolist()
    # An exponent's whole part costs as many bits again.
    with ctx.workprec(ctx.prec + (magnitude(numerators) // denominator).bit_length()):
        scale = arb(denominator)
        values = {x: (x / scale).exp() for x in set(flat)}
    return np.fromiter(map(values.__getitem__, flat), dtype=object, count=len(flat)).reshape(numerators.shape)


def exponential(numerator: int, denominator: int) -> arb:
    return exponentials(np.array([numerator], dtype=object), denominator)[0]


def balls(denominator: int) -> Arithmetic:
    def matmul(a: Array, b: Array) -> Array:
        left, right = (arb_mat(len(m), m.shape[1], m.ravel().tolist()) for m in (a, b))
        entries = (left * right).entries()
        return np.fromiter(entries, dtype=object, count=len(entries)).reshape(len(a), -1)

    return Arithmetic(lambda numerators: exponentials(numerators, denominator), matmul)
