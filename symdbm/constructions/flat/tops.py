"""A search in floats for a direction of RBM(n, n) that is flat on many states.

It starts with state 0 and one other on top. Then it moves the direction, keeping those level, until one more
state joins them, and repeats that for as long as the flat rule's conditions survive.
"""

import numpy as np

from symdbm.cube.states import Array, Cube

TRIES, STEPS = 30, 6
"""How many of the next highest states are tried, and how many steps each gets."""
MARGIN, LEVEL = 1e-5, 1e-12
"""For a direction of length 1: how far from a tie it must stay, and what counts as height 0."""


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
        # A short orbit takes a parameter as a long one does, and brings fewer states.
        nearest = np.argsort(-self._heights(θ) / self.sizes**2, kind="stable")
        for orbit in nearest[len(level) : len(level) + TRIES]:
            moved = self._raised(θ, np.append(level, orbit))
            more = self._level(moved)
            if more is not None and len(more) > len(level):
                return moved, more
        return None

    def _raised(self, θ: Array, orbits: Array) -> Array:
        """Newton's steps to bring these orbits to height 0, and with them any that would pass it."""
        g = self._heights(θ)
        for _ in range(STEPS):
            θ = θ - np.linalg.lstsq(self._gradients(θ, orbits), g[orbits])[0][self.pattern]
            if (length := np.linalg.norm(θ)) < MARGIN:
                break
            θ /= length
            g = self._heights(θ)
            if np.abs(g[orbits]).max() < LEVEL:
                if g.max() < LEVEL:
                    break
                orbits = np.append(orbits, g.argmax())
        return θ

    def _level(self, θ: Array) -> Array | None:
        """The orbits at height 0, if they are the highest, hold state 0, and suit the flat rule."""
        g = self._heights(θ)
        level = np.flatnonzero(g > -MARGIN)
        if 0 not in level or np.abs(g[level]).max() > LEVEL or self.sizes[level].sum() > θ.size:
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
