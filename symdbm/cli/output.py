"""What a command prints, and its exit code."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any


class Exit(IntEnum):
    DONE = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    CRASHED = 70
    INTERRUPTED = 130
    CLOSED = 141


@dataclass
class Output:
    """The same result for a program and for a person."""

    data: dict[str, Any]
    lines: Iterable[str]
    code: Exit = Exit.DONE

    def text(self, as_json: bool) -> str:
        return json.dumps(self.data) + "\n" if as_json else plain("".join(f"{line}\n" for line in self.lines))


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
