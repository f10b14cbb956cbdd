"""A search in floats for an RBM direction that is flat on the whole cube.

In ±1 units, with x = (1, v), it asks for vectors w_j with Σ_j |w_j·x| affine. Levenberg–Marquardt steps
remove the rest of Σ_j √((w_j·x)² + s²) while the smoothing s falls to 0. Left alone, units would come to
depend on few variables and lose the rank, so a fading penalty keeps each one's energy at high degrees.
"""

from typing import NamedTuple

import numpy as np

from symdbm.cube.states import Array, Cube

SMOOTHING, PENALTY, DECAY, STEPS = 0.3, 0.01, 0.93, 100
"""The first smoothing and weight of the penalty; both are multiplied by DECAY at each of so many steps."""
SHARP = 1e-100
"""No smoothing, short of dividing by zero."""
LEVEL = 1e-11
"""The root mean square below which g counts as constant; exact arithmetic does the rest."""


class _Point(NamedTuple):
    """The residuals at some weights, and what their Jacobian is made of."""

    bumps: Array
    penalties: Array
    slopes: Array
    penalty_gradients: Array

    @property
    def cost(self) -> float:
        return float(self.bumps @ self.bumps + self.penalties @ self.penalties)


class Levelling:
    """The search on one cube. A set of weights is a matrix with a column w_j for each hidden unit."""

    def __init__(self, cube: Cube) -> None:
        states, degree = np.arange(cube.size), 2 if cube.n < 6 else 4
        self.x = np.column_stack([np.ones(cube.size), 2 * cube.table(states) - 1])
        self.gram = self.x @ self.x.T / cube.size
        monomials = states[np.bitwise_count(states) <= degree]
        self.low = (1.0 - 2 * (np.bitwise_count(states[:, None] & monomials) % 2)) / cube.size**0.5

    def direction(self, hidden: int, seed: int) -> Array | None:
        """θ in floats, if this start ends level. Its rank is for the caller to test."""
        w = np.random.default_rng(seed).normal(size=(self.x.shape[1], hidden))
        w /= np.linalg.norm(w, axis=0)
        energy, damping = float(np.median(self._high_part(w, SMOOTHING)[1])), 1e-2
        for k in range(STEPS):
            w, damping = self._step(w, damping, SMOOTHING * DECAY**k, PENALTY * DECAY**k, energy)
        last = np.inf
        for k in range(STEPS):
            w, damping = self._step(w, damping, SHARP, 0, energy)
            error = self._at(w, SHARP, 0, energy).cost ** 0.5
            if error < LEVEL:
                return self._in_bits(w)
            if k > 4 and error > 0.9 * last:
                break
            last = error
        return None

    def _high_part(self, w: Array, smoothing: float) -> tuple[Array, Array]:
        """Each unit's term less its low degrees, and the mean square of that."""
        terms = np.hypot(self.x @ w, smoothing)
        high = terms - self.low @ (self.low.T @ terms)
        return high, np.mean(high**2, axis=0) + SHARP

    def _at(self, w: Array, smoothing: float, penalty: float, energy: float) -> _Point:
        size, activations = len(self.x), self.x @ w
        terms = np.hypot(activations, smoothing)
        total, slopes = terms.sum(axis=1), activations / terms
        bumps = (total - self.x @ (self.x.T @ total) / size) / size**0.5
        high, energies = self._high_part(w, smoothing)
        gradients = penalty * self.x.T @ (high * slopes) / (size * energies)
        return _Point(bumps, penalty / 2 * np.log(energies / energy), slopes, gradients)

    def _step(self, w: Array, damping: float, *goal: float) -> tuple[Array, float]:
        """One step that lowers the cost, solved over the states: there J·Jᵀ is an entrywise product."""
        from scipy.linalg import LinAlgError, cho_factor, cho_solve

        size, here = len(self.x), self._at(w, *goal)
        # The column of tens is a visible bias that is nearly free to change.
        slopes = np.column_stack([here.slopes, np.full(size, 10)])
        mixed = here.slopes * (self.x @ here.penalty_gradients) / size**0.5
        for tried in damping * 4.0 ** np.arange(8):
            # Each penalty involves one unit alone, so their block is diagonal and is eliminated first.
            diagonal = np.sum(here.penalty_gradients**2, axis=0) + tried
            scaled = mixed / np.sqrt(diagonal)
            system = slopes @ slopes.T
            system *= self.gram
            system -= scaled @ scaled.T
            system[np.diag_indices(size)] += tried
            try:
                factor = cho_factor(system.T, overwrite_a=True, check_finite=False)
            except LinAlgError:
                continue
            y = cho_solve(factor, here.bumps - mixed @ (here.penalties / diagonal), check_finite=False)
            z = (here.penalties - mixed.T @ y) / diagonal
            moved = w - self.x.T @ (y[:, None] * here.slopes) / size**0.5 - here.penalty_gradients * z
            if self._at(moved, *goal).cost < here.cost:
                return moved, max(tried / 5, 1e-14)
        return w, min(tried, 1e3)

    def _in_bits(self, w: Array) -> Array:
        """The same RBM on 0/1 units, with the visible bias that cancels the affine part."""
        bias = -self.x.T @ np.maximum(self.x @ w, 0).sum(axis=1) / len(self.x)
        θ = np.column_stack([bias, w])
        return np.vstack([θ[0] - θ[1:].sum(axis=0), 2 * θ[1:]])
