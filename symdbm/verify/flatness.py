"""The flat rule: an RBM reaches a set of states on which its direction is level and has full rank.

An RBM is one matrix θ here, whose log-weight at (v, h) is (1, v)·θ·(1, h). docs/trust.md has the proofs.
"""

from collections.abc import Collection

import numpy as np

from symdbm.cube.states import Array, Cube, integers, magnitude
from symdbm.errors import InputError, LimitError
from symdbm.model.layers import Exact
from symdbm.verify.inverse import right_inverse
from symdbm.verify.rejection import Rejected

MAX_STATES = 2**22
"""The most states of the layer under the top one. The rule visits them all."""
MAX_WORDS = 2**26
"""The most 64-bit words that the activations at all those states may take."""
MAX_PARAMETERS = 2**13
"""The most entries of θ, after any doubling is undone. The inverse costs about their cube."""
ONE = 2**24
"""The proposed inverse is rounded to multiples of 1 / ONE."""


def flat_rule(direction: Exact, states: Collection[int]) -> set[int]:
    """The given set S, once the top RBM, of n + m units, is shown to reach it.

    Let g(v) be the largest log-weight of v, taken at the hidden state h(v), and let A have the row
    (1, v) ⊗ (1, h(v)) for each v in S. Let δ be the spread of g over S times the norm of a right inverse of
    A: moving each parameter by at most δ makes g constant on S. The rule asks that
    1. A has rank |S|,
    2. on S, each hidden unit's best value leads the next by more than 2(n + 1)δ, and
    3. off S, g is below its least value on S by more than (m + 1)(n + 1)δ.
    """
    cube, θ = direction.cube(direction.depth - 1), top_matrix(direction)
    _afford(cube.size, MAX_STATES, "states")
    S = sorted(set(states))
    if not S or S[0] < 0 or S[-1] >= cube.size:
        raise InputError(f"a flat set is one or more states of the {cube.n} units under the top layer")
    part = cube
    while cube.q == 2 and len(S) == cube.size and (half := _undoubled(θ)) is not None:
        part, θ = Cube(part.n - 1), half
    _check(direction.depth, part, θ, S[: part.size])
    return set(S)


def _check(layer: int, cube: Cube, θ: Array, S: list[int]) -> None:
    _afford(θ.size, MAX_PARAMETERS, "parameters")
    words = 1 + magnitude(θ).bit_length() // 64
    _afford(cube.size * θ.shape[1] * words, MAX_WORDS, "words of activations")
    if len(S) > θ.size:
        raise Rejected(layer, None, cube.text(S[θ.size]), "the flat set has more states than parameters")

    g, logits = landscape(cube, θ, S)
    norm = inverse_norm(statistics(cube, S, logits))
    if norm is None:
        raise Rejected(layer, None, cube.text(S[-1]), "the flat set's rows are not shown to be independent")
    level = int(g[S].min())
    δ = norm * (int(g[S].max()) - level)

    ranked = np.sort(logits, axis=2)
    for k, unit in np.argwhere(ranked[:, :, -1] - ranked[:, :, -2] <= 2 * (cube.n + 1) * δ)[:1].tolist():
        raise Rejected(layer, unit, cube.text(S[k]), "it is too near a tie, for how flat the direction is")
    too_high = g >= level - (logits.shape[1] + 1) * (cube.n + 1) * δ
    too_high[S] = False
    if too_high.any():
        raise Rejected(
            layer, None, cube.text(int(too_high.argmax())), "it is not far enough below the flat set"
        )


def top_matrix(network: Exact) -> Array:
    """The top RBM as θ, in Python's integers."""
    θ = np.zeros((len(network.b[-2]) + 1, len(network.b[-1]) + 1), dtype=object)
    θ[1:, 1:], θ[1:, 0], θ[0, 1:] = network.W[-1], network.b[-2], network.b[-1]
    return θ


def landscape(cube: Cube, θ: Array, S: list[int]) -> tuple[Array, Array]:
    """g at every state, and the hidden logits on S as [state, unit, value]."""
    (θ,), rows = integers(2 * θ.size, θ), cube.q - 1
    g = _everywhere(cube, θ[:, :1])[:, 0]
    logits = np.zeros((len(S), (θ.shape[1] - 1) // rows, cube.q), dtype=θ.dtype)
    for unit in range(logits.shape[1]):
        activations = _everywhere(cube, θ[:, 1 + unit * rows : 1 + (unit + 1) * rows])
        g += activations.max(axis=1, initial=0)
        logits[:, unit, 1:] = activations[S]
    return g, logits


def _everywhere(cube: Cube, columns: Array) -> Array:
    """(1, v)·columns for every state v in order, one to a row."""
    values = columns[:1]
    for unit in cube.by_value(columns[1:]):
        values = (values[:, None] + unit).reshape(-1, columns.shape[1])
    return values


def statistics(cube: Cube, S: list[int], logits: Array) -> Array:
    """The 0/1 matrix A, with g = A·θ on S."""
    best = logits.argmax(axis=2)[:, :, None] == np.arange(1, cube.q)
    visible, hidden = (
        np.column_stack([np.ones(len(S)), marks.reshape(len(S), -1)]) for marks in (cube.indicators(S), best)
    )
    return (visible[:, :, None] * hidden[:, None, :]).reshape(len(S), -1)


def inverse_norm(A: Array) -> int | None:
    """A bound on the absolute row sums of some right inverse of A, or None if none is shown to exist.

    Whatever is proposed, R holds integers so small that no sum in A·R passes 2⁵³, so float64 is exact.
    """
    with np.errstate(all="ignore"):
        R = np.rint(right_inverse(A) * ONE)
    if R.shape != A.T.shape or R.dtype != np.float64 or not np.abs(R).max() <= 2**53 // max(A.shape):
        return None
    error = A @ R
    error[np.diag_indices(len(A))] -= ONE
    if not np.abs(error).sum(axis=1).max() <= ONE // 2:
        return None
    # A·R = ONE·(I + E) with ‖E‖ ≤ 1/2, so R·(I + E)⁻¹ / ONE is a right inverse.
    return 2 * int(np.abs(R).sum(axis=1).max()) // ONE + 1


def doubled(first: Array, second: Array, margin: int = 1) -> Array:
    """From two binary RBMs of m hidden units, one of 2m + 1 with a new last visible unit that picks either.

    Each RBM's units are off, by `margin`, on the other's half. One more unit exchanges the visible biases.
    """
    m, exchange = first.shape[1] - 1, second[:, :1] - first[:, :1]
    θ = np.hstack([first, second[:, 1:], exchange])
    off = np.abs(θ).sum(axis=0) + margin
    θ[0, m + 1 :] -= off[m + 1 :]
    return np.vstack([θ, np.concatenate([-off[-1:], -off[1 : m + 1], off[m + 1 : -1], 2 * off[-1:]])])


def _undoubled(θ: Array) -> Array | None:
    """The RBM that θ is the double of, if there is one. If that is universal, so is θ's architecture."""
    half = θ[:-1, : θ.shape[1] // 2]
    return half if len(half) > 1 and half.size and np.array_equal(doubled(half, half), θ) else None


def _afford(cost: int, limit: int, what: str) -> None:
    if cost > limit:
        raise LimitError(f"the top RBM is past the flat rule's limit of {limit:,} {what}")
