"""The `hamming` RBM: helpers push a code's words down, and one unit for each lifts it and its neighbours.

`symdbm prove hamming-rbm` proves it.
"""

from fractions import Fraction
from typing import Any

import numpy as np

from symdbm.constructions.codes import hamming_code, parity_checks
from symdbm.constructions.scales import Logs, Scale
from symdbm.constructions.units import affine, peak, star_centre
from symdbm.cube.halfspaces import Affine
from symdbm.cube.states import Array, Cube
from symdbm.errors import InputError


def helper_units(k: Any) -> Any:
    m = 2**k - 1
    return m * (2 ** (k - 2) - 1) + m - 1


def hidden_units(n: Any, k: Any) -> Any:
    return helper_units(k) + 2 ** (n - k)


def best_code(cube: Cube) -> int:
    """The k for which the code on 2^k − 1 of the n bits gives the fewest hidden units."""
    if cube.q > 2 or cube.n < 3:
        raise InputError("the hamming RBM needs three or more binary units; use the method pairs")
    return min(range(2, (cube.n + 1).bit_length()), key=lambda k: hidden_units(cube.n, k))


def helpers(k: int) -> tuple[Array, Array, Array]:
    """Integer W, b and c on m bits with b·x + Σ_j max(0, x·W_j + c_j) = T·[x is no codeword].

    That is the number of the code's m parity checks that x fails, with T = 2^(k−1).
    """
    m, T = 2**k - 1, 2 ** (k - 1)
    # The parity of a sum s ≤ T is 2s − s² + 4·Σ max(0, s − θ), over even θ from 2.
    units = [
        ([4 * bit for bit in Cube(m).digits(check)], -4 * θ)
        for check in parity_checks(k)
        for θ in range(2, T, 2)
    ]
    # All the 2s − s² add up to T·Σ_i x_i·(1 − Σ_{j>i} x_j).
    # With r later bits, x_i·(r + 1 − Σ_{j>i} x_j) is one max.
    later = range(m - 1, -1, -1)
    units += [([0] * (m - 1 - r) + [T * (r + 2)] + [-T] * r, -T) for r in later if r]
    b = [-T * r if r else T for r in later]
    W, c = zip(*units)
    return np.array(W, dtype=object).T, np.array(b, dtype=object), np.array(c, dtype=object)


def hamming_rbm(cube: Cube, logs: Logs, scale: Scale) -> Any:
    """The helpers come first among the hidden units."""
    k = best_code(cube)
    m, T, (W, b, c) = 2**k - 1, 2 ** (k - 1), helpers(k)
    rest = 2 ** (cube.n - m)

    # A helper that ties doubles the state's weight, which its owner takes back.
    ties = (Affine.of(Cube(m), W.T, c).at(np.arange(2**m)) == 0).sum(axis=1).tolist()
    undo = [scale.t + scale.log(Fraction(2 ** (max(ties) - count))) for count in range(max(ties) + 1)]
    lift = [logs.get(x, scale.zero) + undo[ties[x // rest]] for x in range(cube.size)]

    centres = [word * rest + tail for word in hamming_code(k) for tail in range(rest)]
    stars = [{centre ^ place: lift[centre ^ place] for place in cube.places[:m]} for centre in centres]
    depth = max(
        star_centre(list(star.values()), -scale.t) - lift[centre] for centre, star in zip(centres, stars)
    )
    K = max(scale.ceil(depth, T), scale.ceil(scale.t, min(T, 4)))
    tables = [peak(cube, x, {x: lift[x] + T * K} | star, -scale.t, scale) for x, star in zip(centres, stars)]

    owners, thresholds = affine(cube, tables)
    W, b = (
        np.concatenate([part * K, np.zeros((cube.n - m, *part.shape[1:]), dtype=object)]) for part in (W, b)
    )
    return scale.network("rbm", 2, [np.hstack([W, owners.T])], [b, np.concatenate([c * K, thresholds])])
