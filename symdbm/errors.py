"""The verdicts, and the ways to get none."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    REJECTED = "rejected"
    """A certificate does not show its claim, which may still be true."""
    INCOMPLETE = "incomplete"
    """A statement's checked steps hold, but it also rests on an argument in words."""

    def __bool__(self) -> bool:
        # Otherwise `assert result.verdict` would pass for a refuted claim.
        return self is Verdict.PROVED


class InputError(ValueError):
    """Bad input; the message names the cause, and the file and line where there are any."""


class LimitError(InputError):
    """Work past a stated limit; the message gives the cost and what would fit."""


class Undecided(Exception):
    """A question that could not be settled either way; the message says why."""


@dataclass
class Rejected(Exception):
    """A condition that fails. Layers count from the visible one, and layers and units from 0."""

    layer: int
    unit: int | None
    state: str
    reason: str

    def __str__(self) -> str:
        unit = "no unit" if self.unit is None else f"unit {self.unit}"
        return f"layer {self.layer}, {unit}, state {self.state}: {self.reason}"
