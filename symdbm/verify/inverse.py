"""A right inverse in floats. It is only a proposal: the flat rule checks it on integers."""

import numpy as np

from symdbm.cube.states import Array


def right_inverse(A: Array) -> Array:
    """R with A·R near the identity, if A has full row rank. It is zero but for the pivots' rows."""
    from scipy.linalg import lapack

    rows, columns = A.shape
    factors, swaps, _ = lapack.dgetrf(A.T)
    order = np.arange(columns)
    for row, other in enumerate(swaps):
        order[[row, other]] = order[[other, row]]
    inverse, _ = lapack.dgetri(factors[:rows], np.arange(rows), lwork=64 * rows)
    R = np.zeros((columns, rows))
    R[order[:rows]] = inverse.T
    return R
