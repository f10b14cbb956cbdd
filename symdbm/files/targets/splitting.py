"""From text to rows of cells."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, repeat
from unicodedata import normalize

from symdbm.errors import InputError
from symdbm.exact import shown
from symdbm.files.targets.cells import WEIGHT, bit_strings, kind, padded
from symdbm.files.targets.rows import find_header
from symdbm.files.targets.tables import HEAD, SEPARATORS, Options, Row, Table, merged
from symdbm.files.text import FilePath, refuse

_COMMENT = re.compile(r"\s*+(?:#(?: |#|$)|//|```|(?=[-=+:|\s,;]*$).*(?:---|===|:-|-:)|$)").match
_SPACE = re.compile(r"\s+(?:(?:[-=]>|[→=:])\s+)?")
_PIECE = re.compile(r"((?s:.{0,30000})[^\n]*)\n")  # whole lines, few enough to stay in the cache


def split_table(text: str, path: FilePath, options: Options) -> Table:
    """The rows below the header."""
    text = normalize("NFC", text.replace("\ufeff", "").replace("\u200b", "").rstrip("\x1a")) + "\n"
    wrapped = '"' in text and any(line.count('"') % 2 for line in text.split("\n"))  # a cell spans lines
    *lines, rest = text.split("\n", -1 if wrapped else (options.skip or 0) + 5 * HEAD)
    stated = re.fullmatch(r'(?i)"?sep=([^"\w])"?[,;\s]*', text[: text.index("\n")])
    head = list(zip(lines, count(1), repeat(1)))[options.skip or bool(stated) :]
    sample = [line for line, _, _ in head[: 2 * HEAD] if not _COMMENT(line)]
    mark = SEPARATORS.get(options.separator or "") or (stated[1] if stated else _separator(sample))
    notes = [f"a table separated by {name}s" for name, own in SEPARATORS.items() if own == mark in text]
    quoted = {k for line, k, _ in head if line.startswith('"') and mark in " \t"}
    table = find_header(Table(list(_rows(head, mark, path)), (), path, notes), options, quoted)
    if not (rest or table.header or options.columns) and options.weight in ("", "1"):
        return _upright(table, options)
    # Equal lines are split once, and most samples are equal without their numbers. A vector keeps its order.
    later, start = chain.from_iterable(own[1].split("\n") for own in _PIECE.finditer(rest)), len(lines) + 1
    if table.names[1:] and _numbered(table, lines[-HEAD:], options):
        body = merged(map(str.lstrip, later, repeat('"0123456789')), start)
        body = [(f".{line}" if line[:1] == mark and line.strip(mark) else line, k, n) for line, k, n in body]
    elif table.present[1:] or any(map(bit_strings, table.values)):
        body = merged(later, start)
    else:
        body = list(zip(later, count(start), repeat(1)))
    return replace(table, rows=[*table.rows, *_rows(body, mark, path)])


def _numbered(table: Table, lines: list[str], options: Options) -> bool:
    """Whether the first column only numbers the rows, and some other one is a variable."""
    if options.two_way or 0 in map(table.find, options.stated) or all(map(WEIGHT, table.names[1:])):
        return False
    variable = table.names[2:] or table.kinds[1] != "number" or bit_strings(table.values[1])
    return bool(variable) and table.names_rows(0) and all(re.match(r'"?\d|$', line) for line in lines)


def _upright(table: Table, options: Options) -> Table:
    """The table turned, if it is a vector in one row, or a row of states above their weights."""
    top, others = table.rows[0].cells, [own for own in table.values if not bit_strings(own)]
    vector = len(table.rows) == 1 and options.base(len(top)) and {*table.kinds} == {"number"}
    if (vector and not any(map(padded, top))) or (len(table.rows) == 2 and bit_strings(top) and others[1:]):
        return replace(table, rows=[Row(column, table.rows[-1].line) for column in table.columns])
    return table


def _rows(lines: list[tuple[str, int, int]], mark: str, path: FilePath) -> Iterator[Row]:
    lines, start = [own for own in lines if not _COMMENT(own[0])], 0
    texts = (_SPACE.sub(" ", line.strip()) if mark == " " else line.rstrip(" ") for line, _, _ in lines)
    reader = csv.reader((line + "\n" for line in texts), delimiter=mark, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if any(own := tuple(map(str.strip, cells))):
                yield Row(own, *lines[start][1:])
            start = reader.line_num
    except csv.Error as error:
        refuse(path, lines[start][1], f"this is not valid CSV: {error}")


def _separator(sample: list[str]) -> str:
    """The first mark that all lines have, or else most; but no comma of shares that sum to 1."""
    lines = [re.sub(r'\|\w+[>⟩]|"[^"]*"', "1", line).strip(" ") for line in sample]
    having = {mark: [line for line in lines if mark in line] for mark in SEPARATORS.values()}
    pairs = all(re.fullmatch(r"([^,]*\s)?(0|[1-9]\d*),\d+", line) for line in having[","])
    shares = [float(line.split()[-1].replace(",", ".")) for line in having[","] if pairs]
    if 0.98 < sum(shares) < 1.02 and set(shares) - {0, 0.1, 1}:
        del having[","]
    body = lines[1:] or lines  # the first line may be a title
    usual = [mark for mark in having if 2 * sum(mark in line for line in body) > len(body)]
    mark = max(usual, key=lambda mark: (mark != " ", len(having[mark]) == len(lines)), default="\t")
    words = [line for line in having[" "] if mark == " " and "word" in map(kind, line.split())]
    labels = 2 * len(words) > len(having[" "]) and not any(map(WEIGHT, " ".join(words).split()))
    if labels or (mark == "," and pairs and (having[" "] or having[","] != lines)):
        cause = "the spaces may separate cells, and a comma may be a decimal mark"
        raise InputError(f"in {shown(having[mark][-1])} {cause}; give --separator space or --separator comma")
    return mark
