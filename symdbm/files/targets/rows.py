"""Which rows of a table are data, and which are titles, the header, totals and remarks."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from symdbm.files.targets.cells import BITS, STATE, WEIGHT, amount, kind, misfit
from symdbm.files.targets.tables import HEAD, Options, Row, Table, listed
from symdbm.files.text import refuse
from symdbm.model.variables import matches

DATA, UNSURE, HEADER, SURE = range(4)
MANY = 32
"""Above so many rows whose words all recur, two new words are data about one time in a thousand."""
_TOTAL = re.compile(r"(?i)\W*(grand |sub-?)?(totals?|sum)\W*(\(.*\))?").fullmatch
_REMARK = re.compile(r"(?i)\W*(mean|average|avg|median|min|max|sd|std)\W*|[a-z][\w ]*:( .*)?").fullmatch


def find_header(table: Table, options: Options, quoted: Collection[int] = ()) -> Table:
    """The table from its first row of data on, with its header. The `quoted` lines start with a quote."""
    row, *rest = table.rows or refuse(table.path, None, "there are no rows of data")
    header = options.two_way or options.header
    short = rest and len(row.cells) + 1 == len(rest[0].cells) and (row.cells[1:] or rest[0].cells[0] == "1")
    if short and (header or row.line in quoted) and Table(rest).lists_once([0]):
        row = row._replace(cells=("", *row.cells))  # R writes no cell above its row names
    verdict = _verdict(row, rest[:HEAD], options)
    if options.skip is None and rest and row.line < HEAD and _is_title(row, verdict, rest, options):
        return find_header(table.without(table.rows[:1], "a title"), options, quoted)
    if header is None and verdict == UNSURE:
        advice = f"--header or --no-header, or --skip {row.line} if it is a title"
        refuse(table.path, row.line, f"{row} may be a header or data; give {advice}")
    header = verdict >= HEADER if header is None else header
    table.notes.append(f"the header is line {row.line}" if header else "there is no header")
    return replace(table, rows=rest, header=row.cells) if header else table


def _is_title(row: Row, verdict: int, rest: list[Row], options: Options) -> bool:
    """Whether the row has words above a sure header, or above a likely one of another width."""
    if verdict in (DATA, SURE) or "word" not in map(kind, row.cells):
        return False
    k = next((k for k, own in enumerate(rest[:20]) if sum(map(bool, own.cells)) > 1), 0)
    following = _verdict(rest[k], rest[k + 1 : HEAD], options)
    if not any(row.cells[1:]) and any(rest[k].cells[1:]):
        return following >= HEADER or verdict == HEADER or bool(options.header)
    return following == SURE or (following == HEADER and len(row.cells) != len(rest[k].cells))


def _verdict(row: Row, rest: list[Row], options: Options) -> int:
    """What the row is, going by those below it."""
    cells, below = row.cells, Table([own for own in rest if own.cells != row.cells or not row.cells[1:]])
    if not below.present:
        return HEADER if "word" in map(kind, cells) else DATA
    stated = [word for word in options.stated if word == "0" or not word.isdecimal()]
    wanted, pairs = stated or [variable.name for variable in options.like], list(zip(cells, below.kinds))
    named = any(WEIGHT(cell) or STATE(cell) for cell, usual in pairs if usual == "number")
    if named or (wanted and all(matches(name, cells) for name in wanted)):
        return SURE
    corner = not any(cells[: below.present[0] + 1]) and below.lists_once(below.present[:1])
    filled, numbers = list(filter(None, cells)), list(map(str, range(len(cells) + 1)))
    if filled == numbers[: len(filled)] or (cells[2:] and filled == numbers[1 : len(filled) + 1]):
        bits = cells[3:] and all(values.keys() <= BITS for values in below.values)
        return HEADER if corner or bits else UNSURE  # pandas and R number the columns that have no names
    own = [j for j in range(len(pairs)) if stated or not options.columns or str(j + 1) in options.stated]
    own = [j for j in own if cells[j]]
    seen = [j for j in own if cells[j].lower() in map(str.lower, below.values[j])]
    alike = [j for j in own if j in seen or kind(cells[j]) == below.kinds[j] in ("number", "answer")]
    if cells[-1] == "0" and alike == own[1:][-1:] and below.lists_once(below.present[:-1]):
        return HEADER if below.values[-1].keys() - BITS else UNSURE  # pandas heads unnamed counts with 0
    if alike:
        return DATA if alike == own and not corner else UNSURE
    many = own[1:] and len(below.rows) == len(rest) >= MANY
    recur = many and any(min(Counter(column).values()) > 1 for column in below.columns)
    return HEADER if corner or recur or any(misfit(*pairs[j]) for j in own) else UNSURE


def drop_summaries(table: Table, options: Options) -> Table:
    """The table without its totals and remarks."""
    free = [j for j in table.present if not table.names_rows(j) and table.kinds[j] != "empty"]
    first, used = table.present[0], list(map(table.find, options.stated)) if options.columns else free
    listing = options.weight != "none" and table.lists_once(free)
    rare = {cell for cell, n in Counter(table.columns[first]).items() if n == 1 and kind(cell) == "word"}
    marks = {cell for j in {first, *used} for cell in table.values[j] if _TOTAL(cell) or cell == "All"}
    marks |= set(filter(_REMARK, rare))
    if marks.isdisjoint(table.rows[0].cells + table.rows[-1].cells):  # then `average` is one more label
        marks = set(filter(_TOTAL, marks))
    marks = marks if listing else marks & rare
    ends = table.columns[first][-1] in rare and _ends(table, used if options.weight else free, listing)
    signs, sure, asked = rare | marks | {cell for cell in table.header if kind(cell) == "word"}, [], []
    for row in [row for row in table.rows if not signs.isdisjoint(row.cells)]:
        unfit = any(not any(row.cells[j : j + 1]) or misfit(row.cells[j], table.kinds[j]) for j in used)
        closing = ends and row is table.rows[-1]
        if any(map(_TOTAL, row.cells)) and (unfit or (closing and listing and options.summaries != "keep")):
            sure.append(row)
        elif unfit or closing or not marks.isdisjoint(row.cells) or row.cells == table.header:
            asked.append(row)
    lines = [str(row.line) for row in asked]
    answer = {"keep": [], "drop": lines}.get(str(options.summaries), str(options.summaries).split(","))
    if asked and not {*answer} <= {*lines, *(str(row.line) for row in sure)}:
        rows = listed([str(asked[0]), *(f"{row} (line {row.line})" for row in asked[1:])])
        advice = "--summaries keep, --summaries drop, --summaries LINES to drop some, or --skip N for titles"
        refuse(table.path, asked[0].line, f"{rows} may be data, or a header, total or remark; give {advice}")
    return table.without([*sure, *(row for row in asked if str(row.line) in answer)], "a total")


def _ends(table: Table, columns: list[int], listing: bool) -> bool:
    """Whether the last row has the sum of two or more others or, among samples, shares no value with them."""
    if listing:
        amounts = [j for j in columns if table.length > 2 and table.values[j].keys() - BITS]
        return any(0 < 2 * amount(table.columns[j][-1]) == table.total(j) for j in amounts)
    alone = all(table.columns[j].count(table.columns[j][-1]) == 1 for j in columns)
    return alone and table.present[0] in columns[:-1] and not table.lists_once(columns)
