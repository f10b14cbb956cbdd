"""Weights as users write them."""

from typing import Any

import numpy as np

from symdbm.cube.states import Array
from symdbm.errors import InputError


def arrays(weights: Any, biases: Any) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
    """Nested lists, NumPy arrays or sympy matrices as fresh arrays of objects."""
    try:
        b = [np.array(bias, dtype=object) for bias in biases]
        W = [np.array(matrix, dtype=object) for matrix in weights]
    except (TypeError, ValueError) as error:
        raise InputError("the weights are a list of matrices, and the biases a list of vectors") from error
    b = [bias.ravel() if bias.ndim == 2 and 1 in bias.shape else bias for bias in b]
    # An empty list has lost its shape.
    for l, (matrix, below, above) in enumerate(zip(W, b, b[1:])):
        if not matrix.size and not below.size * above.size:
            W[l] = matrix.reshape(below.size, above.size)
    return tuple(W), tuple(b)
