"""The states of n units with q values each, numbered with the first unit most significant."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symdbm.errors import InputError, LimitError, clipped

Array = NDArray[Any]

SYMBOLS = "0123456789abcdefghijklmnopqrstuvwxyz"


@dataclass(frozen=True)
class Cube:
    """
    >>> Cube(3).parse("110"), Cube(3).text(6), Cube(2, q=3).digits(5)
    (6, '110', [1, 2])
    """

    n: int
    q: int = 2

    def __post_init__(self) -> None:
        if self.n < 0 or self.q < 2:
            raise InputError(f"there is no cube of {self.n} units with {self.q} values each")
        if self.q > len(SYMBOLS):
            raise LimitError(f"a unit has {self.q} values; the limit is {len(SYMBOLS)}")

    @cached_property
    def size(self) -> int:
        return self.q**self.n

    @cached_property
    def places(self) -> tuple[int, ...]:
        return tuple(self.q**i for i in reversed(range(self.n)))

    def digit(self, state: Any, unit: int) -> Any:
        """The unit's value in a state, or in each of an array of states."""
        return state // self.places[unit] % self.q

    def digits(self, state: int) -> list[int]:
        return [state // place % self.q for place in self.places]

    def state(self, digits: Iterable[int]) -> int:
        return sum(digit * place for digit, place in zip(digits, self.places, strict=True))

    def text(self, state: int) -> str:
        if self.q == 2 and self.n:
            return format(state, f"0{self.n}b")
        return "".join(SYMBOLS[digit] for digit in self.digits(state))

    def parse(self, word: str) -> int:
        if not isinstance(word, str) or len(word) != self.n or word.strip(SYMBOLS[: self.q]):
            raise InputError(f"{clipped(word)} is not a state of {self.n} units with values below {self.q}")
        return int(word, 2) if self.q == 2 and word else self.state(map(SYMBOLS.index, word))

    def array(self, states: Sequence[int] | Array) -> Array:
        """States as machine integers if all of this cube's fit, else as Python's."""
        return np.asarray(states, dtype=np.int64 if self.size < 2**63 else object)

    def table(self, states: Sequence[int] | Array) -> Array:
        """The digits of many states, one state to a row."""
        numbers = self.array(states)
        if numbers.dtype != object:
            return numbers[:, None] // self.array(self.places) % self.q
        high, low = Cube(self.n - self.n // 2, self.q), Cube(self.n // 2, self.q)  # long division is slow
        return np.hstack([high.table(numbers // low.size), low.table(numbers % low.size)])

    def indicators(self, states: Sequence[int] | Array) -> Array:
        """One 0/1 row for each state, with q − 1 columns to a unit: what a weight matrix multiplies."""
        marks = self.table(states)[:, :, None] == np.arange(1, self.q)
        return marks.reshape(len(marks), self.n * (self.q - 1)).astype(np.int64)

    def by_value(self, rows: Array) -> Array:
        """Split the first axis into (unit, value), putting in the zeros of each unit's value 0."""
        full = np.zeros((self.n, self.q, *rows.shape[1:]), dtype=rows.dtype)
        full[:, 1:] = rows.reshape(self.n, self.q - 1, *rows.shape[1:])
        return full


def magnitude(array: Array) -> int:
    return max(int(array.max()), -int(array.min())) if array.size else 0


def integers(terms: int, *arrays: Array) -> list[Array]:
    """The arrays in one type in which no sum of `terms` entries overflows: int64 if that is safe."""
    safe = max(map(magnitude, arrays)) * terms < 2**63
    return [array.astype(np.int64 if safe else object, copy=False) for array in arrays]
