"""Gray codes, Hamming codes and the sequences of Montúfar and Ay's Lemma 4."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from symdbm.errors import InputError, LimitError

MAX_HAMMING = 4
"""The largest k whose codewords are listed; k = 5 has 2²⁶."""


def gray(index: Any) -> Any:
    """A word of the reflected Gray code, or an array of them."""
    return index ^ index >> 1


def gray_code(bits: int) -> list[int]:
    """
    >>> gray_code(3)
    [0, 1, 3, 2, 6, 7, 5, 4]
    """
    return list(GraySequence(0, bits, 0))


@dataclass(frozen=True)
class GraySequence(Sequence[int]):
    """The states `prefix`, then a Gray code on `bits` bits rotated `turn` places left; none is stored."""

    prefix: int
    bits: int
    turn: int

    def at(self, index: Any) -> Any:
        """The state at an index, or at each of an array of indices."""
        word = gray(index) << self.turn
        return self.prefix << self.bits | word & (1 << self.bits) - 1 | word >> self.bits

    def __len__(self) -> int:
        return 1 << self.bits

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        return list(map(self.at, chosen)) if isinstance(chosen, range) else self.at(chosen)

    def __iter__(self) -> Iterator[int]:
        return map(self.at, range(len(self)))


def prefix_length(n: int, q: int = 2) -> int:
    """The largest b with q^(b−1) + b ≤ n; at n = 1, the one unit."""
    b = 1
    while q**b + b + 1 <= n:
        b += 1
    return b


def gray_sequences(b: int, n: int | None = None) -> list[GraySequence]:
    """Lemma 4's 2^b sequences, on n = 2^(b−1) + b units or on more.

    Sequences i and i + 2^(b−1) are neighbours throughout, and no other two flip the same unit at one step.

    >>> [list(sequence) for sequence in gray_sequences(2)]
    [[0, 1, 3, 2], [4, 6, 7, 5], [8, 9, 11, 10], [12, 14, 15, 13]]
    """
    if b < 1 or (n is not None and (n < 1 or b > prefix_length(n))):
        raise InputError("Lemma 4's sequences need b ≥ 1 and at least 2^(b−1) + b units")
    turns = 2 ** (b - 1)
    return [GraySequence(i, turns if n is None else n - b, i % turns) for i in range(2**b)]


def parity_checks(k: int) -> list[int]:
    """The m = 2^k − 1 non-zero words of the Hamming code's dual, as masks; bit j − 1 has syndrome j.

    >>> parity_checks(2)
    [5, 6, 3]
    """
    columns = range(1, 2**k)
    return [sum((row & j).bit_count() % 2 << j - 1 for j in columns) for row in columns]


def hamming_code(k: int) -> list[int]:
    """The 2^(m−k) codewords on m = 2^k − 1 bits, in order. Every other word is next to exactly one.

    >>> hamming_code(2)
    [0, 7]
    """
    if k > MAX_HAMMING:
        raise LimitError(f"the Hamming code with k = {k} is too long to list; the limit is k = {MAX_HAMMING}")
    words = [0]
    for j in range(1, 2**k):
        if j.bit_count() > 1:
            generator = 1 << j - 1 | sum(1 << 2**i - 1 for i in range(k) if j >> i & 1)
            words += [word ^ generator for word in words]
    return sorted(words)
