"""From a flat direction to an RBM for a target: the proof of the flat rule, carried out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symdbm.constructions.scales import Decimals, Direction, Logs, Scale
from symdbm.cube.states import Array, Cube, magnitude
from symdbm.errors import InputError
from symdbm.verify.flatness import doubled, inverse_norm, landscape, statistics
from symdbm.verify.inverse import right_inverse

GUARD = 128
"""Bits kept below the weights' last place until the end, since the inverse magnifies every rounding."""


@dataclass(frozen=True, eq=False)
class FlatRBM:
    """A direction θ, as the flat rule writes an RBM, that is flat on `states`.

    With a `half`, it is that RBM doubled.
    """

    θ: Array
    states: Sequence[int]
    half: "FlatRBM | None" = None

    @classmethod
    def near(cls, floats: Array, states: Sequence[int]) -> "FlatRBM | None":
        """From nearly flat floats, integers long enough for the flat rule; None if it cannot hold."""
        rough = cls(_exact(np.rint(floats / np.abs(floats).max() * 2**52)), states)
        norm = inverse_norm(rough._system[0])
        if norm is None or np.abs(rough._landscape[1][:, :, 1]).min(initial=2**52) < 2**20:
            return None
        # Rounding spreads g by less than the number of parameters.
        margin = 4 * norm * floats.size**2
        θ = rough._solved(np.zeros(len(states), dtype=object), margin, -margin)
        θ[0, 0] = 0
        return cls(θ, states)

    @property
    def cube(self) -> Cube:
        return Cube(len(self.θ) - 1)

    @property
    def hidden(self) -> int:
        return self.θ.shape[1] - 1

    @property
    def roundings(self) -> int:
        """About how many rounded parameters add up at one state."""
        return 1 + self.θ.size // 4

    def double(self) -> "FlatRBM":
        """A universal RBM on one more unit, from a universal one."""
        return FlatRBM(doubled(self.θ, self.θ), range(2 * len(self.states)), self)

    def weights(self, logs: Logs, scale: Scale, gain: Array | None = None) -> tuple[Array, Array, Array]:
        """Weights, visible bias and hidden bias that put e^logs on the flat set.

        In a DBM, `gain` is what the layers below may add to a change of one unit.
        """
        if isinstance(scale, Direction):
            return _split(self.θ)
        if not isinstance(scale, Decimals):
            raise InputError("the method flat gives numbers only, and no family in t; choose another method")
        wanted = np.array([logs.get(state, scale.zero) for state in self.states], dtype=object)
        signal = 0 if gain is None else gain.max(axis=(1, 2)).sum()
        floor = min(wanted) - scale.t - signal
        return _split(self._solved(wanted, scale.t, floor))

    def _solved(self, wanted: Array, margin: int, floor: int) -> Array:
        """An RBM with g = `wanted` and no tie within `margin` on the flat set, and g < `floor` off it."""
        return self._combined(wanted, margin, self._multiple(wanted, margin, floor))

    def _multiple(self, wanted: Array, margin: int, floor: int) -> int:
        """The least multiple of θ that outweighs the finite part. Halves share one, for smaller weights."""
        if self.half:
            return max(self.half._multiple(wanted[bit::2], margin, floor) for bit in (0, 1))
        S, (g, logits) = list(self.states), self._landscape
        heights, finite = landscape(self.cube, self._preimage(wanted << GUARD), S)
        slopes = logits[:, :, 1].astype(object)
        on_set = ((margin << GUARD) - np.sign(slopes) * finite[:, :, 1]) // np.abs(slopes)
        gaps = np.delete(g[S].min() - g, S).astype(object)
        off_set = (np.delete(heights, S).astype(object) - (floor << GUARD)) // gaps
        return max(on_set.max(initial=0), off_set.max(initial=0)) + 1

    def _combined(self, wanted: Array, margin: int, multiple: int) -> Array:
        """That multiple of θ, and the finite part that also removes what is left of g."""
        if self.half:
            first, second = (self.half._combined(wanted[bit::2], margin, multiple) for bit in (0, 1))
            return doubled(first, second, margin)
        g = self._landscape[0][list(self.states)].astype(object)
        θ = multiple * self.θ + self._preimage((wanted << GUARD) - multiple * g)
        return (θ + (1 << GUARD - 1)) >> GUARD

    def _preimage(self, values: Array) -> Array:
        """Integers x with A·x near `values`, however long: each round clears the leading bits."""
        A, R = self._system
        x, size = np.zeros(self.θ.size, dtype=object), magnitude(values).bit_length()
        while size > GUARD // 2:
            step = R @ (values >> size - 50).astype(float)
            shift = max(int(np.abs(step).sum()).bit_length() - 52, 0)  # so that A·step is exact
            step, places = np.rint(step / 2.0**shift), size - 50 + shift
            x += _exact(step) << places
            values = values - (_exact(A @ step) << places)
            size = min(size - 1, magnitude(values).bit_length())
        return x.reshape(self.θ.shape)

    @cached_property
    def _landscape(self) -> tuple[Array, Array]:
        return landscape(self.cube, self.θ, list(self.states))

    @cached_property
    def _system(self) -> tuple[Array, Array]:
        A = statistics(self.cube, list(self.states), self._landscape[1])
        return A, right_inverse(A)


def _split(θ: Array) -> tuple[Array, Array, Array]:
    """The weights, the visible bias and the hidden bias."""
    return θ[1:, 1:], θ[1:, 0], θ[0, 1:]


def _exact(whole: Array) -> Array:
    return whole.astype(np.int64).astype(object)
