"""What KL(p ‖ q) ≤ ε says of single states, whatever q is. With inputs, p and q are conditionals."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction

from flint import arb, ctx

from symdbm.cube.states import SYMBOLS, Cube
from symdbm.errors import LimitError, clipped
from symdbm.model.intervals import ball

MAX_VISIBLE = 1024
PLACES = 64
"""Logarithms are integers in units of 2^−PLACES, rounded outwards."""


class Flaw(Exception):
    """Why a proof of impossibility does not hold. Its claim may still be true."""


class Closeness:
    """The supposition that a proof of impossibility contradicts. States are words, such as `011`."""

    def __init__(self, cube: Cube, counts: Mapping[int, int], epsilon: Fraction, input_units: int) -> None:
        if cube.n > MAX_VISIBLE:
            raise LimitError(f"a proof of impossibility is limited to {MAX_VISIBLE:,} visible units")
        self.cube, self.epsilon, self.input_units = cube, epsilon, input_units
        self.degree = (self.cube.n - input_units) * (self.cube.q - 1)
        """The number of a state's neighbours."""
        self.counts = {cube.text(state): count for state, count in counts.items()}
        self.totals = Counter[str]()
        for state, count in self.counts.items():
            self.totals[self.input(state)] += count
        self._logs: dict[tuple[int, int], tuple[int | None, int]] = {}

    def input(self, state: str) -> str:
        return state[: self.input_units]

    def require(self, state: str) -> None:
        if state not in self.counts:
            raise Flaw(f"{clipped(state)} is not a state of the target's support")

    def neighbours(self, state: str) -> Iterator[str]:
        """The states that differ in one unit, which is not an input."""
        for i in range(self.input_units, self.cube.n):
            before, after = state[:i], state[i + 1 :]
            yield from (before + value + after for value in SYMBOLS[: self.cube.q] if value != state[i])

    def log_range(self, state: str) -> tuple[int | None, int]:
        """Bounds on ln q(state), for a state whose input occurs; None if there is no lower one."""
        share = self.counts.get(state, 0), self.totals[self.input(state)]
        if share not in self._logs:
            with ctx.workprec(2 * PLACES):
                p, epsilon = arb(share[0]) / share[1], ball(self.epsilon)
                # The roots in q of 3(p − q)² = 2ε(p + 2q).
                middle, radius = p + 2 * epsilon / 3, (epsilon * (4 * epsilon / 9 + 2 * p)).sqrt()
                low, high = middle - radius, middle + radius
                if not share[0]:
                    high = epsilon
                self._logs[share] = log_below(low) if low > 0 else None, log_above(high)
        return self._logs[share]


def log_above(x: arb) -> int:
    with ctx.workprec(2 * PLACES):
        return int((x.upper().log() * 2**PLACES).upper().ceil().unique_fmpz())


def log_below(x: arb) -> int:
    with ctx.workprec(2 * PLACES):
        return int((x.lower().log() * 2**PLACES).lower().floor().unique_fmpz())
