"""Which rows of a table are data, and which are titles, the header, totals and remarks."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from symdbm.errors import InputError
from symdbm.files.targets.cells import (
    ANSWERS,
    STATE,
    WEIGHT,
    Number,
    bit_strings,
    counting,
    figure,
    padded,
    wordy,
)
from symdbm.files.targets.tables import EDGE, Options, Row, Table
from symdbm.files.text import refuse
from symdbm.model.variables import matches

MANY = 32
"""Above so many rows whose words all recur, two new words are data about one time in a thousand."""
_total = re.compile(r"(?i)\W*(?:grand |sub-?)?(?:totals?|sum|summe|gesamt)\W*(?:\(.*\))?").fullmatch
_average = re.compile(r"(?i)\W*(?:mean|average|avg|median|sd|std(?:ev)?)\W*").fullmatch
_remark = re.compile(r"(?i)#[^\W\d]|[\w ]+:(?: |$)|m(?:in|ax)$").match


def find_header(table: Table, options: Options, quoted: Collection[int] = ()) -> Table:
    """The table from its first row of data on, with its names. The `quoted` lines start with a quote."""
    rows, header = table.rows[:EDGE], options.two_way or options.header
    if not rows:
        raise InputError("there are no rows of data")
    everywhere = range(max(len(row.cells) for row in rows))
    names = [word for word in options.stated if not word.isdecimal() or int(word) > len(everywhere)]
    chosen = [j for j in everywhere if names or not options.columns or str(j + 1) in options.stated]
    naming = (k for k, row in enumerate(rows) if all(matches(name, row.cells) for name in names))
    if names and header is not False and (top := next(naming, -1)) >= 0:
        header = True
    else:
        top = _titles(rows, chosen, header, quoted)
    table = table.without(rows[:top], "a title")
    first, *rest = table.rows
    short = _lacks_corner(first, rest[:EDGE])
    known = options.like and all(matches(variable.name, first.cells) for variable in options.like)
    if header is None and (known or (short and first.line in quoted)):
        header = True
    if header is not False and options.skip is None and not names and rest and rest[0].cells != first.cells:
        lone = len(first.filled) == 1 and wordy(first.cells[0]) and rest[0].filled[1:] and not short
        if lone or (header is None and _sureness(rest[0], rest[1:])):
            table.ask(first, "a title", f"--skip {first.line} if it is, or else --skip {first.line - 1}")
    if header is None and short:
        table.ask(first, "a title, or a header that lacks one name", f"--skip {first.line} or --header")
    if header is None and (header := _is_header(first, rest[:EDGE], chosen)) is None:
        table.ask(first, "a header or data", "--header or --no-header")
    table.notes.append(f"the header is line {first.line}" if header else "there is no header")
    if not header:
        return table
    return replace(table, rows=rest, names=("", *first.cells) if short else first.cells)


def _votes(row: Row, below: list[Row]) -> dict[int, str]:
    """What each filled cell is to its column: a `name`, one more `value`, a `word` seen below, or `new`."""
    others = [other for other in below[:EDGE] if other.cells != row.cells]
    columns, votes = Table(others or below[:1]).columns, {}
    many = MANY <= len(others) == len(below[:EDGE]) and len(row.filled) > 1
    for j, cell in enumerate(map(str.casefold, row.cells)):
        column = Counter(own.casefold() for own in columns[j] if own) if j < len(columns) else Counter[str]()
        figures = 2 * sum(column[own] for own in column if figure(own)) > column.total()
        answers = 2 * sum(map(column.__getitem__, ANSWERS)) > column.total() and {cell, *column} != {"m", "f"}
        settled = many and min(column.values(), default=0) > 1
        if figures and figure(cell):
            votes[j] = "new" if re.fullmatch(r"(?:19|20)\d\d", cell) else "value"  # a year may be a name
        elif answers and cell[1:] and cell in {*ANSWERS, "maybe", "unknown"}:
            votes[j] = "value"
        elif cell in column or (answers and {cell, *column} <= {"y", "n", "t", "f", "?"}):
            votes[j] = "word"
        elif cell:
            votes[j] = "name" if (figures or answers or settled) and (wordy(cell) or cell == "%") else "new"
    return votes


def _sureness(row: Row, below: list[Row]) -> int:
    """2 if the row names a column of weights or states, 1 if it has several cells and all are names, or 0."""
    names = [row.cells[j] for j, vote in _votes(row, below).items() if vote == "name"]
    if any(WEIGHT.fullmatch(name) or STATE.fullmatch(name) for name in names):
        return 2
    return int(len(names) == len(row.filled) > 1)


def _titles(rows: list[Row], chosen: list[int], header: bool | None, quoted: Collection[int]) -> int:
    """How many rows are new words that stop short of the last column, or that stand above a surer header."""
    full = [row for row in rows if row.filled[1:] or not any(map(wordy, row.cells))] or rows
    last = sorted(max((j for j in chosen if any(row.cells[j : j + 1])), default=0) for row in full)[
        len(full) // 2
    ]
    for k, row in enumerate(rows[:-1]):
        below = rows[k + 1 :]
        named = row.cells[1:] or {row.line, below[0].line} <= {*quoted}
        if header is not False and named and _lacks_corner(row, below) and any(map(figure, below[0].cells)):
            title = False
        elif len(row.cells) <= last or (not any(row.cells[last:]) and len(row.filled) < max(2, last)):
            title = {*_votes(row, below).values()} <= {"name", "new"} or len(row.cells) < len(below[0].cells)
        else:
            title = _sureness(below[0], below[1:]) > _sureness(row, below[1:])
        if not (title and any(map(wordy, row.cells))):
            return k
    return len(rows) - 1


def _lacks_corner(row: Row, below: list[Row]) -> bool:
    """Whether the row has no cell above a first column of row names, as R writes a header."""
    longer = below and all(len(other.cells) == len(row.cells) + 1 and other.cells[-1] for other in below[:2])
    return bool(longer) and len({other.cells[0] for other in below}) == len(below)


def _is_header(row: Row, below: list[Row], chosen: Collection[int]) -> bool | None:
    """None if the row may be either."""
    if not below:
        return any(wordy(cell) and cell.casefold() not in ANSWERS for cell in row.cells)
    votes, body = [vote for j, vote in _votes(row, below).items() if j in chosen], Table(below)
    corner = bool(body.present) and not any(row.cells[: body.present[0] + 1])
    if _sureness(row, below) or (corner and body.lists_once(body.present[:1]) and "value" not in votes):
        return True
    # pandas numbers the columns that have no names, and heads its unnamed counts with 0.
    if counting(row.filled, 0) or (counting(row.filled, 1) and row.filled[2:]):
        cells = {cell for values in body.values for cell in values}
        sure = corner or bit_strings(cells) or (votes[3:] and cells <= {"0", "1", "-1"})
        return True if sure and row.filled[:1] == ["0"] else None
    if row.cells[-1] == "0" and {*votes[:-1]} & {"name", "new"}:
        counts = body.lists_once(body.present[:-1]) and body.values[-1].keys() - {"0", "1"}
        votes[-1] = "name" if counts else "new"
    if "name" in votes:
        return True if {*votes} <= {"name", "new"} else None
    again = len(row.cells) == 1 and row.cells[0] in body.values[0]
    return False if not corner and ("value" in votes or "new" not in votes or again) else None


def drop_misfits(table: Table, options: Options) -> Table:
    """The table without the totals, remarks and copies of the header that cannot be states."""
    if not any(map(any, table.values)):
        raise InputError("there are no rows of data")
    needed = [j for j, column in enumerate(table.columns) if 2 * column.count("") < len(column)]
    needed, start = list(map(table.find, options.stated)) if options.columns else needed, table.present[0]
    states = any(map(padded, table.columns[start][:EDGE]))

    def unfit(row: Row) -> bool:
        lacking = not all(any(row.cells[j : j + 1]) for j in needed)
        return lacking or (states and any(map(wordy, row.filled[:1])))

    def footer(row: Row) -> bool:
        first = "".join(row.filled[:1])
        return wordy(first) and unfit(row) and bool(" " in first + table.separator or _remark(first))

    misfits = set(takewhile(footer, table.rows[:0:-1]))
    for j in {start, *needed}:
        words = {cell for cell in table.values[j] if not cell.isdecimal() and wordy(cell)}
        marks = {word for word in words if _total(word) or _average(word) or (states and word[0] == "#")}
        among = words == marks and any(map(figure, table.values[j])) and options.summaries != "keep"
        marked = [row for row, cell in zip(table.rows, table.columns[j]) if cell in marks] if marks else []
        misfits.update(row for row in marked if among or unfit(row))
    copies = [row for row in table.rows if row.cells == table.names]
    if copies and "name" in _votes(copies[0], [row for row in table.rows if row not in misfits]).values():
        misfits.update(copies)
    if len(misfits) < len(table.rows):
        table = table.without(sorted(misfits, key=lambda row: row.line), "a total")
    usual = len(table.names or table.rows[0].cells)
    for row in table.rows if len(table.columns) > usual else ():
        if any(row.cells[usual:]):
            cause = f"this row has {len(row.cells)} cells, not {usual}: {row}"
            refuse(table.path, row.line, f"{cause}; mend it, or give --separator")
    return table


def summaries(table: Table, chosen: list[int], weights: Sequence[Number], options: Options) -> list[Row]:
    """The rows that could be states, but are totals or remarks. `weights` is empty for samples."""
    if options.summaries == "keep":
        return []
    sure, unsure = set[int](), set[int]()
    for j in sorted({0, *chosen}) if weights else ():
        for word in [word for word in table.values[j] if word == "All" or _total(word)]:
            marked = {i for i, cell in enumerate(table.columns[j]) if cell == word}
            own, whole = sum(weights[i] for i in marked), sum(weights)
            if word != "All" and 2 * own == whole and len(marked) == 1 < len(weights) - 1:
                sure |= marked
            elif 49 * whole <= 100 * own <= 51 * whole or (word != "All" and j in chosen):
                unsure |= marked
    end, first = len(table.rows) - 1, table.columns[0]
    if wordy(last := first[end]) and first.count(last) == 1:
        adds_up = weights and 2 * weights[end] == sum(weights) and (weights[4:] or _total(last[:5]))
        named = (_total(last) or _average(last)) and any(map(figure, table.rows[end].cells))
        strange = chosen[1:] and all(table.columns[j].count(table.columns[j][end]) == 1 for j in chosen)
        remark = (_remark(last) and not _remark(first[0])) or (strange and not weights and end > 5)
        if adds_up or (0 in chosen and (named or remark)):
            unsure.add(end)
    copies = {i for i, row in enumerate(table.rows) if row.cells == table.names}
    if any(wordy(table.name(j)) and table.columns[j].count(table.name(j)) == len(copies) for j in chosen):
        unsure |= copies
    if unsure - sure and not options.summaries:
        row = table.rows[min(unsure - sure)]
        table.ask(row, "data, or a total or remark", "--summaries keep or --summaries drop")
    return [table.rows[i] for i in sorted(sure | unsure)]
