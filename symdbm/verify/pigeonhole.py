"""A network has no more strong modes than its first hidden layer has states. docs/trust.md has the proof.

A *strong mode* is a state that is likelier than all its neighbours together.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from symdbm.errors import InputError, LimitError
from symdbm.model.architecture import Architecture
from symdbm.verify.closeness import Closeness, Flaw

MAX_NEIGHBOURS = 2**24
"""The most that modes × neighbours of each may be."""


def strength(close: Closeness, state: str) -> Fraction:
    """The least KL at which a state is not a strong mode, or less: Pinsker's inequality."""
    own, around = close.counts[state], sum(close.counts.get(u, 0) for u in close.neighbours(state))
    return Fraction(max(own - around, 0) ** 2, 2 * (own + around) * close.totals[close.input(state)])


def needed_strength(close: Closeness, lost: int) -> Fraction:
    """To lose so many modes stronger than this costs more than epsilon, though they share neighbours."""
    return close.epsilon * min(close.degree, lost) / lost


@dataclass(frozen=True)
class Pigeonhole:
    modes: tuple[str, ...]

    rests_on: ClassVar[str] = "the pigeonhole rule, on integers"

    def __post_init__(self) -> None:
        if not all(isinstance(mode, str) for mode in self.modes):
            raise InputError('the "modes" are states, written as strings')

    def __str__(self) -> str:
        return f"{len(self.modes):,} strong modes, and fewer states in the first hidden layer"

    def replay(self, network: Architecture, close: Closeness) -> None:
        network.match(close.cube)
        modes, units, q = dict.fromkeys(self.modes), network.sizes[1], network.levels
        if len(modes) * close.degree > MAX_NEIGHBOURS:
            raise LimitError(f"these modes have more than the limit of {MAX_NEIGHBOURS:,} neighbours in all")
        if units > len(modes) or q**units >= len(modes):
            raise Flaw(f"{len(modes):,} modes do not outnumber the states of the first hidden layer")
        if len(set(map(close.input, modes))) > 1:
            raise Flaw("the modes do not share one input")
        needed = needed_strength(close, len(modes) - q**units)
        for mode in modes:
            close.require(mode)
            if strength(close, mode) <= needed:
                raise Flaw(f"at this epsilon, state {mode} need not outweigh its neighbours")
