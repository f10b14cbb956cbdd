"""Which rows of a table are data, and which are titles, the header, totals and remarks."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from symdbm.errors import InputError
from symdbm.files.targets.cells import ANSWERS, STATE, WEIGHT, Number, figure, padded, wordy
from symdbm.files.targets.tables import EDGE, Options, Row, Table
from symdbm.files.text import refuse
from symdbm.model.variables import matches

MANY = 32
"""Two words that are both new above so many rows of recurring words are data one time in a thousand."""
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
        full = [row for row in rows if row.filled[1:] or not any(map(wordy, row.cells))] or rows
        ends = sorted(max((j for j in chosen if any(row.cells[j : j + 1])), default=0) for row in full)
        top = next(k for k in range(len(rows)) if not _is_title(rows[k], rows[k + 1 :], ends[len(ends) // 2]))
        above, first = rows[top - 1], rows[top]
        if top and header is not False and _lacks_corner(above, rows[top:]) and any(map(figure, first.cells)):
            if {above.line, first.line} <= {*quoted} or (header and above.cells[1:]):
                top, header = top - 1, True
            elif above.cells[1:]:
                table.ask(
                    above, "a title, or a header that lacks one name", f"--skip {above.line} or --header"
                )
    table = table.without(rows[:top], "a title")
    first, *rest = table.rows
    short = _lacks_corner(first, rest[:EDGE])
    if header is not False and options.skip is None and not names and rest and rest[0].cells != first.cells:
        lone = len(first.filled) == 1 and wordy(first.cells[0]) and rest[0].filled[1:] and not short
        if lone or (header is None and _sureness(rest[0], rest[1:EDGE])):
            table.ask(first, "a title", f"--skip {first.line} if it is, or else --skip {first.line - 1}")
    known = options.like and all(matches(variable.name, first.cells) for variable in options.like)
    if header is None and (known or (short and first.line in quoted)):
        header = True
    if header is None and (header := _is_header(first, rest, chosen, options)) is None:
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
        elif answers and cell in {*ANSWERS, "maybe", "unknown"} and (cell[1:] or min(map(len, column)) == 1):
            votes[j] = "value" if cell[1:] else "word"  # and so may y
        elif cell in column:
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


def _is_title(row: Row, below: list[Row], last: int) -> bool:
    """Whether the row is new words that stop short of the `last` column, or that stand above the header."""
    if not below or not any(map(wordy, row.cells)):
        return False
    if len(row.cells) <= last or (not any(row.cells[last:]) and len(row.filled) < max(2, last)):
        return {*_votes(row, below).values()} <= {"name", "new"} or len(row.cells) < len(below[0].cells)
    return _sureness(below[0], below[1:]) > _sureness(row, below[1:])


def _lacks_corner(row: Row, below: list[Row]) -> bool:
    """Whether the row has no cell above a first column of row names, as R writes a header."""
    longer = below and all(len(other.cells) == len(row.cells) + 1 and other.cells[-1] for other in below[:2])
    return bool(longer) and len({other.cells[0] for other in below}) == len(below)


def _is_header(row: Row, below: list[Row], chosen: Collection[int], options: Options) -> bool | None:
    """None if the row may be either."""
    if not below:
        return any(wordy(cell) and cell.casefold() not in ANSWERS for cell in row.cells)
    votes, body = [vote for j, vote in _votes(row, below).items() if j in chosen], Table(below[:EDGE])
    corner = bool(body.present) and not any(row.cells[: body.present[0] + 1])
    if _sureness(row, below) or (corner and body.lists_once(body.present[:1]) and "value" not in votes):
        return True
    if row.filled == list(map(str, range(len(row.filled)))):  # as pandas heads columns that have no names
        cells = {cell for values in body.values for cell in values}
        if corner or all(map(padded, cells)) or (votes[3:] and cells <= {"0", "1", "-1"}):
            return True
        vector = len(row.cells) == 1 and (options.weight == "1" or any("." in cell for cell in cells))
        return not options.base(len(below) + 1) if vector else None
    if votes[2:] and row.filled == [str(k + 1) for k in range(len(row.filled))]:
        return None
    if row.cells[-1] == "0" and {*votes[:-1]} & {"name", "new"}:  # and counts that have none
        votes[-1] = (
            "name"
            if body.lists_once(body.present[:-1]) and len(body.values[-1].keys() - {"0", "1"})
            else "new"
        )
    if "name" in votes:
        return True if {*votes} <= {"name", "new"} else None
    again = len(row.cells) == 1 and any(other.cells == row.cells for other in below)
    return False if not corner and ("value" in votes or "new" not in votes or again) else None


def drop_misfits(table: Table, options: Options) -> Table:
    """The table without the totals, remarks and copies of the header that cannot be states."""
    if not table.present:
        raise InputError("there are no rows of data")
    needed = [j for j, column in enumerate(table.columns) if 2 * column.count("") < len(column)]
    needed, start = list(map(table.find, options.stated)) if options.columns else needed, table.present[0]
    states = any(map(padded, table.columns[start][:EDGE]))

    def unfit(row: Row) -> bool:
        return not all(any(row.cells[j : j + 1]) for j in needed) or (
            states and any(map(wordy, row.filled[:1]))
        )

    def footer(row: Row) -> bool:
        first = "".join(row.filled[:1])
        return wordy(first) and unfit(row) and bool(" " in first + table.separator or _remark(first))

    misfits = set(takewhile(footer, table.rows[:0:-1]))
    for j in {start, *needed}:
        words = {cell for cell in table.values[j] if not cell.isdecimal() and wordy(cell)}
        marks = {word for word in words if _total(word) or _average(word) or (states and word[0] == "#")}
        names = {word for word in words - marks if word.casefold() not in ANSWERS}
        # Among numbers or answers, such a word is no value.
        plain = (
            names <= {table.name(j)}
            and any(table.values[j].keys() - marks - names)
            and options.summaries != "keep"
        )
        for row, cell in zip(table.rows, table.columns[j]) if marks or (plain and names) else ():
            if (cell in marks and (plain or unfit(row))) or (
                plain and cell in names and row.cells == table.names
            ):
                misfits.add(row)
    if len(misfits) < len(table.rows):
        table = table.without(sorted(misfits, key=lambda row: row.line), "a total")
    usual = len(table.names or table.rows[0].cells)
    if len(table.columns) > usual and (
        long := next((row for row in table.rows if any(row.cells[usual:])), None)
    ):
        refuse(
            table.path,
            long.line,
            f"this row has {len(long.cells)} cells, not {usual}: {long}; mend it, or give --separator",
        )
    return table


def summaries(table: Table, chosen: list[int], weights: Sequence[Number], options: Options) -> list[Row]:
    """The rows that could be states, but are totals or remarks. `weights` is empty for samples."""
    if options.summaries == "keep":
        return []
    sure, unsure, rows = list[int](), list[int](), list(range(len(weights)))
    for marks in {word for j in {0, *chosen} for word in table.values[j] if _total(word)}, {"All"}:
        marked = {
            i
            for j in {0, *chosen}
            if marks & table.values[j].keys()
            for i in rows
            if table.columns[j][i] in marks
        }
        rows = [i for i in rows if i not in marked] if marked else rows
        margins = list(_margins(table, chosen, weights, rows, marked, marks))
        common = marks == {"All"} or not any(marks & table.values[j].keys() for j in chosen)  # as a label
        if all(own == total for own, total in margins) and len(rows) > 1 and len(marked) > (marks == {"All"}):
            sure += marked
        elif not common or (
            rows[1:] and all(98 * total <= 100 * own <= 102 * total for own, total in margins)
        ):
            unsure += marked
    first, end = table.columns[0], len(table.rows) - 1
    if wordy(first[end]) and first.count(first[end]) == 1 and end not in sure:
        adds_up = weights and 2 * weights[end] == sum(weights) and (weights[4:] or _total(first[end][:5]))
        named = (_total(first[end]) or _average(first[end])) and any(map(figure, table.rows[end].cells))
        strange = chosen[1:] and all(table.columns[j].count(table.columns[j][end]) == 1 for j in chosen)
        remark = (_remark(first[end]) and not _remark(first[0])) or (strange and not weights and end > 5)
        if adds_up or (0 in chosen and (named or remark)):
            unsure.append(end)
    if any(wordy(table.name(j)) and table.columns[j].count(table.name(j)) == 1 for j in chosen):
        unsure += [i for i, row in enumerate(table.rows) if row.cells == table.names]
    if unsure and not options.summaries:
        table.ask(
            table.rows[min(unsure)], "data, or a total or remark", "--summaries keep or --summaries drop"
        )
    return [table.rows[i] for i in sorted({*sure, *unsure})]


def _margins(
    table: Table,
    chosen: list[int],
    weights: Sequence[Number],
    rows: list[int],
    marked: set[int],
    marks: set[str],
) -> Iterator[tuple[Number, Number]]:
    """Each marked row's weight, and the sum of the rows that agree with it in its other variables."""
    sums: dict[tuple[int, ...], dict[tuple[str, ...], Number]] = {}
    for i in marked:
        if (kept := tuple(j for j in chosen if table.columns[j][i] not in marks)) not in sums:
            sums[kept] = defaultdict(int)
            for k in rows:
                sums[kept][tuple(table.columns[j][k] for j in kept)] += weights[k]
        yield weights[i], sums[kept][tuple(table.columns[j][i] for j in kept)]
