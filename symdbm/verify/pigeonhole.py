"""A network has no more strong modes than its first hidden layer has states. docs/trust.md has the proof."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

from symdbm.errors import InputError, LimitError
from symdbm.model.architecture import Architecture
from symdbm.model.fields import field
from symdbm.verify.closeness import Closeness, Flaw

MAX_NEIGHBOURS = 2**24
"""The most that modes × neighbours of each may be."""


@dataclass(frozen=True)
class Pigeonhole:
    modes: tuple[str, ...]

    rests_on: ClassVar[str] = "the pigeonhole rule, on integers"

    def __post_init__(self) -> None:
        if not all(isinstance(mode, str) for mode in self.modes):
            raise InputError('the "modes" are states, written as strings')

    def __str__(self) -> str:
        return (
            f"{len(self.modes):,} strong modes, each of which needs its own state of the first hidden layer"
        )

    def replay(self, network: Architecture, close: Closeness) -> None:
        modes, units, q = dict.fromkeys(self.modes), network.sizes[1], network.levels
        if len(modes) * close.cube.n * (q - 1) > MAX_NEIGHBOURS:
            raise LimitError(f"these modes have more than the limit of {MAX_NEIGHBOURS:,} neighbours in all")
        if units > len(modes) or q**units >= len(modes):
            raise Flaw(f"{len(modes):,} modes do not outnumber the states of the first hidden layer")
        if len(set(map(close.input, modes))) > 1:
            raise Flaw("the modes do not share one input")
        for mode in modes:
            close.require(mode)
            if not close.is_strong_mode(mode):
                raise Flaw(f"at this epsilon, state {mode} need not outweigh its neighbours")

    def to_json(self) -> dict[str, Any]:
        return {"modes": self.modes}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(tuple(field(data, "modes", list)))
