"""The values of one variable: which cells are one label, and which are no label at all."""

import re
from collections.abc import Collection
from fractions import Fraction

from symdbm.exact import shown, text
from symdbm.files.targets.cells import ANSWERS, MISSING, figure, padded
from symdbm.files.targets.tables import Options, Table, listed
from symdbm.model.variables import canonical


def read_labels(
    table: Table, j: int, cells: Collection[str], chosen: list[int], options: Options
) -> dict[str, str]:
    """The label of each of these cells of column j."""
    known = {label for variable in options.like for label in variable.labels}
    if not options.columns and not options.labels:
        _refuse_strays(table, j, [cell for cell in cells if cell not in known], chosen)
    groups: dict[Fraction | str, list[str]] = {}
    for cell in sorted(cells, key=str.split):
        if re.search("[\0-\b\x0e-\x1b\x7f-\x9f\ud800-\udfff]", cell + table.name(j)):
            table.refuse(j, cell, f"{table.title(j)} has a control character")
        comma = re.fullmatch(r"[-+]?\d+,(?!\d{3}$)\d+", cell)
        groups.setdefault(canonical(cell.replace(",", ".") if comma else cell), []).append(cell)
    labels: dict[str, str] = {}
    for value, group in groups.items():
        if options.labels == "exact" or set(group) <= known:
            labels |= {cell: cell for cell in group}
        elif len(group) == 1 or options.labels == "loose" or _one_value(value, group):
            labels |= dict.fromkeys(
                group, " ".join(group[0].split()) if isinstance(value, str) else text(value)
            )
        else:
            cause = f"{shown(group[0])} and {shown(group[1])} may be one value of {table.title(j)}, or two"
            table.refuse(j, group[1], f"{cause}; give --labels loose or --labels exact")
    return labels


def _one_value(value: Fraction | str, spellings: list[str]) -> bool:
    """Whether these are one whole number, or one word as people capitalise it: not 1.10, Aa or Aabb."""
    if isinstance(value, Fraction):
        return value.denominator == 1 and not any(map(padded, spellings))
    words = [word for cell in spellings for word in re.findall(r"[^\W\d]+", cell)]
    plain = all(word in (word.lower(), word.upper(), word.title()) for word in words)
    return plain and (
        value in ANSWERS or bool(re.search(r"[^\W\d]{3}", value) and re.sub(r"(.)\1", "", value))
    )


def _refuse_strays(table: Table, j: int, cells: list[str], chosen: list[int]) -> None:
    """Refuse gaps and slips: as values they would change the whole coding."""
    words = [cell for cell in cells if not figure(cell) and not re.fullmatch(r"\?|\d+\+|[<>≤≥]=? ?\d+", cell)]
    spellings = {cell.casefold() for cell in table.values[j]}
    answers = spellings & ANSWERS
    for word in words:
        if MISSING.fullmatch(word) or (word in ("-", "None") and answers and len(spellings - answers) == 1):
            cause = f"{shown(word)} may mark a missing value in {table.title(j)}"
        elif len(words) < 3 and any(map(figure, table.values[j])):
            cause = f"{shown(word)} stands among the numbers of {table.title(j)}"
        elif (len(spellings) > 2 and spellings == answers) or (
            word.endswith(".") and word[:-1] in table.values[j]
        ):
            cause = f"{table.title(j)} may spell one value in two ways: {listed(sorted(spellings))}"
        else:
            continue
        if (
            table.path
            and word == table.columns[j][0]
            and table.columns[j].count(word) == 1
            and table.rows[0].line > 1
        ):
            cause += f", or is its name (give --skip {table.rows[0].line - 1})"
        table.refuse(
            j, word, f"{cause}; mend the cell, or if it is a value, give --columns {table.option(chosen)}"
        )
