"""A search in floats for a direction of RBM(n, n) that is flat on many states.

It starts with state 0 and one other on top. Then it moves the direction, keeping those level, to the nearest
point where one more state joins them, for as long as the flat rule's conditions survive.
"""

import numpy as np

from symdbm.cube.states import Array, Cube

NEARBY, TRIES = 4000, 30
"""Of so many of the highest states, so many of the nearest are tried at each step."""
MARGIN = 1e-5
"""How far from a tie a direction of length 1 must stay."""


class TopSearch:
    """With `orbit`, which numbers each state's orbit under rotation, the weight matrix is a circulant.

    A direction is then a vector of its distinct parameters, and one state stands for each orbit.
    """

    def __init__(self, cube: Cube, orbit: Array | None = None) -> None:
        n, self.cube = cube.n, cube
        self.pattern = np.arange((n + 1) ** 2).reshape(n + 1, n + 1)
        self.orbit = np.arange(cube.size) if orbit is None else orbit
        if orbit is not None:
            self.pattern[0, 1:], self.pattern[1:, 0] = 1, 2
            self.pattern[1:, 1:] = 3 + (np.arange(n)[:, None] - np.arange(n)) % n
        self.spread = np.eye(self.pattern.max() + 1)[self.pattern.ravel()]
        _, first, self.sizes = np.unique(self.orbit, return_index=True, return_counts=True)
        self.x = self._rows(first)

    def direction(self, seed: int) -> tuple[Array, list[int]] | None:
        """θ and its flat set, or None if not even the start is sound."""
        θ = np.take(np.random.default_rng(seed).normal(size=self.spread.shape[1]), self.pattern)
        θ[0, 1:] = θ[0, 1:] / 2 - θ[1:, 1:].sum(axis=0) / 2  # each unit cuts the cube near its centre
        θ[0, 0] -= self._heights(θ)[0]
        θ[1:, 0] -= (self._heights(θ)[1:] / self.x[1:, 1:].sum(axis=1)).max()
        if (level := self._level(θ)) is None:
            return None
        while grown := self._grown(θ, level):
            θ, level = grown
        return θ, self._states(level).tolist()

    def _grown(self, θ: Array, level: Array) -> tuple[Array, Array] | None:
        g = self._heights(θ)
        highest = np.argsort(-g, kind="stable")[len(level) : len(level) + NEARBY]
        held, gradients = self._gradients(θ, level), self._gradients(θ, highest)
        gradients -= gradients @ np.linalg.pinv(held) @ held
        squares = np.sum(gradients**2, axis=1)
        free = np.flatnonzero(squares > 1e-9)
        # A short orbit takes a parameter as a long one does, and brings fewer states.
        distances = -g[highest[free]] / np.sqrt(squares[free]) / self.sizes[highest[free]]
        for k in free[np.argsort(distances, kind="stable")[:TRIES]]:
            moved = θ - g[highest[k]] / squares[k] * gradients[k][self.pattern]
            if (length := np.linalg.norm(moved)) > MARGIN:
                more = self._level(moved / length)
                if more is not None and len(more) > len(level):
                    return moved / length, more
        return None

    def _level(self, θ: Array) -> Array | None:
        """The orbits at height 0, if they are the highest, hold state 0, and suit the flat rule."""
        g = self._heights(θ)
        level = np.flatnonzero(g > -MARGIN)
        if g[0] <= -MARGIN or np.abs(g[level]).max() > 1e-11 or self.sizes[level].sum() > θ.size:
            return None
        x = self._rows(self._states(level))
        activations = x @ θ[:, 1:]
        if np.abs(activations).min() < MARGIN:
            return None
        h = (activations > 0).astype(float)
        return level if np.linalg.eigvalsh(x @ x.T * (h @ h.T + 1))[0] > 1e-6 else None

    def _heights(self, θ: Array) -> Array:
        values = self.x @ θ
        return values[:, 0] + np.maximum(values[:, 1:], 0).sum(axis=1)

    def _gradients(self, θ: Array, orbits: Array) -> Array:
        x = self.x[orbits]
        h = x @ θ > 0
        h[:, 0] = True
        return (x[:, :, None] * h[:, None, :]).reshape(len(x), θ.size) @ self.spread

    def _states(self, orbits: Array) -> Array:
        return np.flatnonzero(np.isin(self.orbit, orbits))

    def _rows(self, states: Array) -> Array:
        return np.column_stack([np.ones(len(states)), self.cube.table(states)])
