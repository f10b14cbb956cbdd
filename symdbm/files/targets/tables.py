"""A table of cells, and what the user has said about it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, islice, repeat, zip_longest
from typing import Any, NamedTuple, NoReturn

from symdbm.errors import InputError
from symdbm.exact import shown
from symdbm.files.text import FilePath, refuse
from symdbm.model.variables import Variable, matches, width

EDGE = 100
"""The lines at each end of a file among which titles, the header and footers are looked for."""
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
CHOICES = {
    "separator": [*SEPARATORS],
    "decimal": [".", ","],
    "summaries": ["keep", "drop"],
    "labels": ["exact", "loose"],
}


@dataclass(frozen=True)
class Options:
    """The options of `read_target`; docs/targets.md describes them."""

    weight: str | None = None
    columns: tuple[str, ...] = ()
    header: bool | None = None
    skip: int | None = None
    separator: str | None = None
    decimal: str | None = None
    summaries: str | None = None
    labels: str | None = None
    two_way: bool | None = None
    softmax: bool = False
    units: int | None = None
    like: tuple[Variable, ...] = ()
    levels: int = 2

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if getattr(self, name) not in (None, *allowed):
                raise InputError(f"--{name} is {shown(getattr(self, name))}, not one of {' '.join(allowed)}")
        if type(self.header) not in (bool, type(None)):  # to pandas, 0 means the first line
            raise InputError(f"header is True or False, not {shown(self.header)}")
        if (self.units is not None and self.units < 1) or (self.skip or 0) < 0:
            raise InputError("--units must be at least 1, and --skip at least 0")

    @property
    def stated(self) -> list[str]:
        """The names or positions of the columns that the user has chosen."""
        return [*self.columns, self.weight] if self.weight and self.weight != "none" else [*self.columns]

    @property
    def width(self) -> int:
        """The number of units, or 0 if it is not known."""
        return self.units or width(self.like, self.levels)

    def base(self, length: int) -> int | None:
        """The q for which a vector may have this length, qⁿ."""
        bases = [self.levels] if self.like or not self.softmax else range(2, 37)
        return next((q for q in bases if length > 1 and q ** round(math.log(length, q)) == length), None)


class Row(NamedTuple):
    cells: tuple[str, ...]
    line: int
    repeats: int = 1

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def __str__(self) -> str:
        return shown(" ".join(self.filled))


@dataclass
class Table:
    rows: list[Row]
    names: Sequence[str] = ()
    path: FilePath | None = None
    separator: str = ""
    notes: list[str] = field(default_factory=list)

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip_longest(*(row.cells for row in self.rows), fillvalue=""))

    @cached_property
    def values(self) -> list[dict[str, None]]:
        """Each column's different cells, in order."""
        return [dict.fromkeys(column) for column in self.columns]

    @cached_property
    def length(self) -> int:
        return sum(row.repeats for row in self.rows)

    @cached_property
    def present(self) -> list[int]:
        """The columns that are not wholly empty."""
        return [j for j, values in enumerate(self.values) if any(values) or self.name(j)]

    def name(self, j: int) -> str:
        return self.names[j] if j < len(self.names) else ""

    def title(self, j: int) -> str:
        return f"column {shown(self.name(j)) if self.name(j) else j + 1}"

    def find(self, word: str) -> int:
        """The column of this name, or else at this position."""
        found = matches(word, self.names) or [j for j in range(len(self.columns)) if str(j + 1) == word]
        if len(found) != 1 or found[0] >= len(self.columns):
            names = listed([self.name(j) or str(j + 1) for j in range(len(self.columns))])
            raise InputError(f"{shown(word)} names {len(found) or 'no'} columns with data; there are {names}")
        return found[0]

    def ask(self, row: Row, doubt: str, options: str) -> NoReturn:
        refuse(self.path, row.line, f"{row} may be {doubt}; give {options}")

    def option(self, columns: Sequence[int]) -> str:
        """These columns as they are typed after an option."""
        plain = [
            re.fullmatch(r"[\w.]+", self.name(j)) and self.names.count(self.name(j)) == 1 for j in columns
        ]
        return ",".join(self.name(j) if own else str(j + 1) for j, own in zip(columns, plain))

    def lists_once(self, columns: Sequence[int]) -> bool:
        """Whether no two rows agree in these columns."""
        return len(self.rows) == self.length == len(set(zip(*(self.columns[j] for j in columns))))

    def without(self, rows: Sequence[Row], what: str) -> "Table":
        self.notes.extend(f"ignored {what} in line {row.line}: {row}" for row in rows[:EDGE])
        gone = set(rows)
        return replace(self, rows=[row for row in self.rows if row not in gone]) if gone else self

    def refuse(self, j: int, cell: str, cause: str) -> NoReturn:
        """Refuse the first row that has this cell in column j."""
        refuse(self.path, self.rows[self.columns[j].index(cell)].line, cause)


def merged(items: Iterable[Any], keep_order: bool) -> list[tuple[Any, int, int]]:
    """Each item, its place from 1, and its repeats. Equal items away from the ends become one."""
    rest, counts, places = iter(items), Counter[Any](), list[int]()
    first, last = list(islice(rest, None if keep_order else 2 * EDGE)), list(islice(rest, 10 * EDGE))
    done = len(first)
    while following := list(islice(rest, 10 * EDGE)):
        counts.update(last)
        if new := len(counts) - len(places):
            own = dict(zip(reversed(last), range(done + len(last), done, -1)))
            places += sorted(map(own.__getitem__, islice(reversed(counts), new)))
        done, last = done + len(last), following
    once = repeat(1)
    return [
        *zip(first, count(1), once),
        *zip(counts, places, counts.values()),
        *zip(last, count(done + 1), once),
    ]


def listed(words: Sequence[str]) -> str:
    return ", ".join(words if len(words) <= 20 else [*words[:18], "…", words[-1]])
