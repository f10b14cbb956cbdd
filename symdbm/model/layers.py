"""The weights of an RBM, DBN or DBM, as in equations (1) and (4) to (6) of Montúfar (2015)."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np

from symdbm.cube.states import Array, Cube, magnitude
from symdbm.errors import InputError
from symdbm.model.architecture import Architecture


@dataclass(frozen=True, eq=False, repr=False)
class Layers(Architecture):
    """Weights of any type of number, from the visible layer up.

    `W[l][i][j]` joins row i of layer l to row j of layer l + 1, and `b[l]` is the bias of layer l.
    A unit has `levels` − 1 consecutive rows, one for each value but 0.
    """

    sizes: tuple[int, ...] = field(init=False)
    W: tuple[Array, ...]
    b: tuple[Array, ...]

    def __post_init__(self) -> None:
        if not self.W or len(self.b) != len(self.W) + 1:
            raise InputError("a network has weight matrices, and one more bias vector than that")
        for l, bias in enumerate(self.b):
            if bias.ndim != 1 or len(bias) % (Cube(1, self.levels).q - 1) or not (l or len(bias)):
                raise InputError(f"bias {l} is not a vector with {self.levels - 1} entries for each unit")
        for l, (below, above) in enumerate(pairwise(self.b)):
            if self.W[l].shape != (len(below), len(above)):
                shape = " × ".join(map(str, self.W[l].shape))
                raise InputError(f"weight matrix {l} is {shape}; its biases need {len(below)} × {len(above)}")
        for array in self.W + self.b:
            array.flags.writeable = False
        object.__setattr__(self, "sizes", tuple(len(bias) // (self.levels - 1) for bias in self.b))
        super().__post_init__()


@dataclass(frozen=True, eq=False, repr=False)
class Exact(Layers):
    """Rational weights, held as the integers `W` and `b` over one `denominator`.

    `offset` is a constant in the exponent, which changes ln Z alone. Where the weights stand for
    irrational ones, such as the logs of a file's potentials, `slack` bounds the error in the exponent of any
    joint state, and every enclosure is widened to cover it.
    """

    denominator: int = 1
    offset: Fraction = Fraction(0)
    slack: Fraction = Fraction(0)

    def __post_init__(self) -> None:
        whole = (a.dtype == np.int64 or set(map(type, a.flat)) <= {int} for a in self.W + self.b)
        if self.denominator < 1 or self.slack < 0 or not all(whole):
            raise InputError("weights are integers over a positive denominator, and slack is not negative")
        super().__post_init__()

    @cached_property
    def largest(self) -> Fraction:
        """The largest weight or bias in absolute value."""
        return Fraction(max(map(magnitude, self.W + self.b)), self.denominator)
