"""A table of cells, and what the user has said about it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, zip_longest
from typing import Any, NamedTuple, NoReturn

import numpy as np

from symdbm.errors import InputError, LimitError
from symdbm.exact import shown
from symdbm.files.targets.cells import INDEX, KINDS, Number, amount, kind, written
from symdbm.files.text import FilePath, refuse
from symdbm.model.variables import Variable, matches, width

MAX_UNITS = 10_000
HEAD = 100
"""The rows that show the separator, the header and each column's kind."""
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
CHOICES = {"separator": [*SEPARATORS], "decimal": [".", ","], "labels": ["exact", "loose"]}


@dataclass
class Options:
    """The options of `read_target`; docs/targets.md describes them."""

    weight: Any = None
    columns: Any = None
    header: bool | None = None
    skip: int | None = None
    separator: str | None = None
    decimal: str | None = None
    summaries: str | None = None
    labels: str | None = None
    two_way: bool | None = None
    softmax: bool = False
    units: int | None = None
    like: Sequence[Variable] = ()
    levels: int = 2

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if getattr(self, name) not in (None, *allowed):
                raise InputError(f"--{name} is {shown(getattr(self, name))}, not one of {' '.join(allowed)}")
        if type(self.header) not in (bool, type(None)):  # to pandas, 0 means the first line
            raise InputError(f"header is True or False, not {shown(self.header)}")
        if (self.units is not None and self.units < 1) or (self.skip or 0) < 0:
            raise InputError("--units must be at least 1, and --skip at least 0")
        chosen = self.columns.split(",") if isinstance(self.columns, str) else self.columns
        self.columns = [] if chosen is None else list(map(written, chosen))
        self.weight = "none" if written(self.weight).lower() == "none" else written(self.weight)
        self.stated = self.columns if self.weight in ("", "none") else [*self.columns, self.weight]
        self.softmax, self.levels = (self.levels > 2, self.levels) if self.like else (self.softmax, 2)
        self.width = self.units or width(self.like, self.levels)  # 0 if it is not known

    def check(self, n: int, q: int) -> None:
        """Refuse a target of n units with q values, unless that is the size that is wanted."""
        if n > MAX_UNITS:
            raise LimitError(f"the target has {n:,} units; the limit is {MAX_UNITS:,}")
        if self.width not in (0, n) or (self.like and q != self.levels):
            wanted = f"the network {self.width} of {self.levels}" if self.like else f"--units {self.units}"
            raise InputError(f"the target has {n} units of {q} values, but {wanted}")

    def base(self, length: int) -> int | None:
        """The q for which a vector may have this length, qⁿ."""
        bases = [self.levels] if self.like or not self.softmax else range(2, 37)
        return next((q for q in bases if length > 1 and q ** round(math.log(length, q)) == length), None)


class Row(NamedTuple):
    cells: tuple[str, ...]
    line: int
    repeats: int = 1

    def __str__(self) -> str:
        return shown(" ".join(filter(None, self.cells)))


@dataclass
class Table:
    """Each column has its different `values`, and the kind of most of its cells.

    The header, or else the first row, has `reach` cells. The columns in use among them are `present`.
    """

    rows: list[Row]
    header: Sequence[str] = ()
    path: FilePath | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.columns = list(zip_longest(*(row.cells for row in self.rows), fillvalue=""))
        if len(self.columns) > MAX_UNITS:
            raise LimitError(f"the table has {len(self.columns):,} columns; the limit is {MAX_UNITS:,}")
        self.names = [*self.header, *[""] * len(self.columns)][: len(self.columns)]
        self.values = [dict.fromkeys(column) for column in self.columns]
        kinds = [Counter(map(kind, column[:HEAD])) for column in self.columns]
        self.kinds = [max(KINDS, key=own.__getitem__) for own in kinds]
        self.length = sum(row.repeats for row in self.rows)
        self.reach = len(self.header or self.rows[0].cells) if self.rows else 0
        self.present = [j for j, own in enumerate(self.values[: self.reach]) if any(own) or self.names[j]]

    def title(self, j: int) -> str:
        return f"column {shown(self.names[j]) if self.names[j] else j + 1}"

    def find(self, word: str) -> int:
        """The column of this name, or else at this position."""
        found = matches(word, self.names) or [j for j in range(len(self.names)) if str(j + 1) == word]
        if len(found) != 1:
            names = listed([name or str(j) for j, name in enumerate(self.names, 1)])
            raise InputError(f"{shown(word)} names {len(found) or 'no'} columns with data; there are {names}")
        return found[0]

    def option(self, columns: Iterable[int]) -> str:
        """These columns as they are typed after an option."""
        return ",".join(self.names[j] if self.names[j].isalnum() else str(j + 1) for j in columns)

    def names_rows(self, j: int) -> bool:
        corner = self.header and j == self.present[0] and not self.names[j]
        return bool(corner or INDEX(self.names[j])) and len(set(top := self.columns[j][:HEAD])) == len(top)

    def lists_once(self, columns: Iterable[int]) -> bool:
        """Whether no two rows agree in these columns."""
        return len(self.rows) == self.length == len(set(zip(*(self.columns[j] for j in columns))))

    def total(self, j: int) -> Number:
        return sum(amount(cell) * row.repeats for cell, row in zip(self.columns[j], self.rows))

    def without(self, rows: Sequence[Row], what: str) -> "Table":
        self.notes.extend(f"ignored {what} in line {row.line}: {row}" for row in rows[:HEAD])
        gone = set(rows)
        return replace(self, rows=[row for row in self.rows if row not in gone]) if gone else self

    def refuse(self, j: int, cell: str, cause: str) -> NoReturn:
        """Refuse the first row that has this cell in column j."""
        refuse(self.path, self.rows[self.columns[j].index(cell)].line, cause)


def merged(items: Iterable[Any], start: int) -> list[tuple[Any, int, int]]:
    """Each different item, its first place as counted from `start`, and how often it occurs."""
    places: dict[Any, int] = {}
    repeats = np.bincount(np.fromiter(map(places.setdefault, items, count(start)), int))
    return list(zip(places, places.values(), repeats[repeats > 0].tolist()))


def listed(words: Sequence[str]) -> str:
    return ", ".join(words if len(words) <= 20 else [*words[:18], "…", words[-1]])
