"""From text to rows of cells."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from symdbm.errors import InputError
from symdbm.exact import shown
from symdbm.files.targets.cells import ANSWERS, DOUBTFUL, WEIGHT, bit_strings, figure, tidy, wordy
from symdbm.files.targets.columns import Roles
from symdbm.files.targets.rows import find_header
from symdbm.files.targets.tables import EDGE, SEPARATORS, Options, Row, Table, merged
from symdbm.files.text import FilePath, refuse

_PIECE = re.compile(r"((?s:.{0,30000})[^\n]*)\n")
"""Whole lines, few enough to stay in the cache."""
_blank = re.compile(
    r'[\s,;|"]*+$|\s*+(?:#(?: |#|$)|//|```|(?:Name: .*)?dtype: )|(?=.*(?:---|===|:-|-:))[-=+:|\s,;]*$'
).match
"""An empty line, a comment or a rule."""


def split_table(text: str, path: FilePath, options: Options) -> Table:
    """The rows below the header."""
    skip = options.skip or 0
    *lines, rest = (tidy(text) + "\n").split("\n", skip + 5 * EDGE)
    stated = re.fullmatch(r'(?i)"?sep=([^"\w])"?[,;\s]*', lines[0])
    lines[: max(skip, bool(stated))] = [""] * len(lines[: max(skip, bool(stated))])
    head = [(k, line) for k, line in enumerate(lines, 1) if not _blank(line)]
    sample = [line for _, line in head[:EDGE]] or [""]
    mark = SEPARATORS.get(options.separator or "") or (stated[1] if stated else _separator(sample))
    notes = [f"a table separated by {name}s" for name, own in SEPARATORS.items() if own == mark in sample[-1]]
    if head and (top := head[0][0] - 2) >= 0 and lines[top].startswith("# "):  # numpy.savetxt's header
        names, below = _cells(lines[top][2:], mark), _cells(sample[0], mark)
        if len(names) == len(below) and any(map(figure, below)) and any(map(WEIGHT.fullmatch, names)):
            lines[top] = lines[top][2:]

    def table(rows: Iterable[Row]) -> Table:
        quoted = {k for k, line in head if line.startswith('"')}
        return find_header(Table(list(rows), (), path, mark, [*notes]), options, quoted)

    later: Iterable[str] = chain.from_iterable(piece[1].split("\n") for piece in _PIECE.finditer(rest))
    numbered = rest and head[EDGE:] and all(line.lstrip('"')[:1].isdecimal() for _, line in head[EDGE:])
    end = math.inf
    if numbered and Roles(table(Row(_cells(line, mark), k) for k, line in head), options).numbers_rows():
        # Without their numbers most lines are equal. A cell that is taken out is marked as missing.
        later, end = map(str.lstrip, later, repeat('"0123456789')), len(lines)
    vector = mark not in sample[-1].strip() and not bit_strings(sample[EDGE // 2 :])
    found = [own for own in merged(chain(lines, later), vector) if not _blank(own[0])]
    if mark != " " and any(line.count('"') % 2 for line, _, _ in found):
        return table(_wrapped(lines + rest.split("\n"), mark, path))
    return table(
        Row(_cells(f".{line}" if k > end and line[0] == mark else line, mark), k, n) for line, k, n in found
    )


def _cells(line: str, mark: str) -> tuple[str, ...]:
    if mark == " ":
        line = " ".join(word for word in line.split() if word not in ("->", "=>", "→", "=", ":")) or line
    try:
        return tuple(map(str.strip, next(csv.reader([line], delimiter=mark, skipinitialspace=True))))
    except csv.Error as error:
        raise InputError(f"the line {shown(line)} cannot be split: {error}") from error


def _wrapped(lines: list[str], mark: str, path: FilePath) -> Iterator[Row]:
    """The rows of a file in which a quoted cell may run over several lines."""
    ended, start = (line.rstrip(" ") + "\n" for line in lines), 0
    reader = csv.reader(ended, delimiter=mark, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if not _blank(lines[start]) or reader.line_num > start + 1:
                yield Row(tuple(" ".join(cell.split()) for cell in cells), start + 1)
            start = reader.line_num
    except csv.Error as error:
        refuse(path, start + 1, f"a quoted cell is not closed properly: {error}")


def _separator(lines: list[str]) -> str:
    """The first mark that every line has. Or else each line votes for its first; prose counts little."""
    bare, votes = [re.sub(r'\|\w+[>⟩]|"[^"]*"', "0", line).strip() for line in lines], Counter[str]()
    for line in bare:
        mark = next((mark for mark in SEPARATORS.values() if mark in line), "")
        votes[mark] += 1 if mark in " " and not any(map(figure, line.split())) else 8
    everywhere = (mark for mark in "\t;|," if all(mark in line for line in bare))
    mark = next(everywhere, "") or max([*SEPARATORS.values(), ""], key=votes.__getitem__)
    split, cause = [line for line in bare if mark in line], ""
    pairs = [m for line in split if (m := re.fullmatch(r"(\S.*\s)?(0|[1-9]\d*),(\d+)", line))]
    if mark == "," and len(pairs) == len(split) > 0:
        if abs(sum(float(f"{m[2]}.{m[3]}") for m in pairs) - 1) < 0.02 and any(
            m[3] not in "01" for m in pairs
        ):
            return " "
        if any(own.fullmatch(bare[0].split()[-1]) for own in (WEIGHT, DOUBTFUL)) or all(m[1] for m in pairs):
            cause = "the comma may be a separator or a decimal mark"
    words = split[len(split) // 2].split() if mark == " " else []
    labels = any(wordy(word) and word.casefold() not in ANSWERS for word in words)
    if labels and (not any(map(figure, words)) or all(figure(line.split()[-1]) for line in split[:3])):
        cause = "the spaces may separate cells, or lie within one"
    if cause:
        raise InputError(f"in {shown(split[-1])} {cause}; give --separator comma or --separator space")
    return mark or "\t"
