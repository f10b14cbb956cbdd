"""What a command prints, and its exit code."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice
from typing import Any

import click

from symdbm.errors import InputError

BATCH = 4096
"""The lines, or the items of a JSON list, that are written at once."""


class Exit(IntEnum):
    DONE = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    CRASHED = 70
    INTERRUPTED = 130
    CLOSED = 141
    TERMINATED = 143


@dataclass
class Output:
    """The same result for a program and for a person.

    `lines`, and any iterator among the values of `data`, are drawn on only as they are written.
    """

    data: dict[str, Any]
    lines: Iterable[str]
    code: Exit = Exit.DONE

    def write(self, as_json: bool, aside: bool = False) -> None:
        """Print to standard output, or `aside` to standard error."""
        for piece in self._json() if as_json else self._text():
            try:
                click.echo(piece, nl=False, err=aside)
            except BrokenPipeError:
                raise
            except OSError as error:
                raise InputError(f"the output cannot be written: {error.strerror}") from error

    def _text(self) -> Iterator[str]:
        return (plain("\n".join(batch)) + "\n" for batch in _batches(self.lines))

    def _json(self) -> Iterator[str]:
        # The text before a list waits for its first items, so that an early error leaves no half object.
        waiting = "{"
        for i, (key, value) in enumerate(self.data.items()):
            waiting += f"{', ' if i else ''}{json.dumps(key)}: "
            if not isinstance(value, Iterator):
                waiting += json.dumps(value)
                continue
            waiting += "["
            for batch in _batches(value):
                yield (waiting or ", ") + json.dumps(batch)[1:-1]
                waiting = ""
            waiting += "]"
        yield waiting + "}\n"


def _batches(items: Iterable[Any]) -> Iterator[list[Any]]:
    rest = iter(items)
    while batch := list(islice(rest, BATCH)):
        yield batch


def plain(words: str) -> str:
    """A file's text must not steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda match: ascii(match[0])[1:-1], words)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], align: str = "left") -> list[str]:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = [Column(name, justify="right" if align == "right" else "left") for name in header]
    grid = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for row in rows:
        grid.add_row(*("" if cell is None else str(cell) for cell in row))
    console = Console(width=130, markup=False, emoji=False, highlight=False)
    return ["".join(segment.text for segment in line).rstrip() for line in console.render_lines(grid)]
