"""The verdicts, and the ways to get none."""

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


def clipped(value: object) -> str:
    """A user's value as Python shows it, cut short for a message."""
    try:
        words = repr(value)
    except ValueError:  # it holds an integer too long for Python to print
        words = f"a {type(value).__name__}"
    return words if len(words) <= 50 else words[:47] + "..."
