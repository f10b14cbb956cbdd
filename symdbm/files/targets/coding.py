"""From a table's cells to weights, and to the states of the visible units."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from symdbm.cube.states import SYMBOLS, Cube
from symdbm.errors import InputError, LimitError
from symdbm.exact import parse, shown
from symdbm.files.targets import cells
from symdbm.files.targets.cells import STATE, Number, bit_strings
from symdbm.files.targets.labels import read_labels
from symdbm.files.targets.tables import Options, Table, listed
from symdbm.model.distribution import Distribution
from symdbm.model.variables import Variable, canonical, matches, named, width

MAX_UNITS = 10_000
"""The most visible units that a target may have, and the most columns."""
_TWO_VALUED = [("0", "1"), ("-1", "1"), ("false", "true")]


class Column(NamedTuple):
    """One variable as the table has it, with the label of each cell that has a weight above zero."""

    name: str
    source: int
    labels: dict[str, str]


def read_weights(table: Table, j: int, options: Options) -> list[Number]:
    values, found = table.values[j], cells.readings(table.values[j])
    point = "," if found.keys() == {","} else "."
    if options.decimal and any("." in cell or "," in cell for cell in values):
        point = options.decimal
    if point not in found:
        for cell in values:
            try:
                cells.number(cell, point)
            except InputError as error:
                table.refuse(j, cell, f"the weight {error}" if cell else "the weight is empty")
    if len(found) == 2 and not options.decimal:
        unsure = [cell for cell in values if found["."][cell] != found[","][cell]]
        sure = [found["."][cell] for cell in values.keys() - unsure]
        # Python and R write 1.234 for a fraction, and a CSV file has "1,234" for a thousand and more.
        if "," in "".join(unsure):
            usual = table.separator == ","
        else:
            usual = table.separator != ";" and max(sure or [0]) < 10
        if unsure and any(sure) and not usual and table.separator:
            cause = f"{shown(unsure[0])} may have a decimal mark or a thousands separator"
            table.refuse(j, unsure[0], f"{cause}; give --decimal . or --decimal ,")
    read = found[point]
    percents = {cell.endswith("%"): cell for cell in values if read[cell]}
    if len(percents) == 2 and read[percents[False]] > 1:
        table.refuse(j, percents[False], f"{shown(percents[False])} lacks the % sign of the other weights")
    return [read[cell] * row.repeats for cell, row in zip(table.columns[j], table.rows)]


def code(table: Table, chosen: list[int], weights: Sequence[Number], options: Options) -> Distribution:
    """The distribution of the chosen columns. Rows of weight zero have no say in the coding."""
    if not any(weights):
        raise InputError("no state has a positive weight")
    if len(chosen) == 1 and _holds_states(table, j := chosen[0], options):
        words, variables, q = _states(table, j, options), options.like, options.levels
        if not options.like:
            q = max(
                2, 1 + SYMBOLS.index(max(max(words[cell]) for cell in compress(table.columns[j], weights)))
            )
        check_units(len(next(iter(words.values()))), q, options)
        parts = [map(words.get, table.columns[j])]
    else:
        columns = [column for j in chosen for column in _columns(table, j, chosen, weights, options)]
        columns, variables, q = _variables(table, columns, options)
        parts = [
            map(_codes(table, own, variable, q).get, table.columns[own.source])
            for own, variable in zip(columns, variables)
        ]
    sums: dict[str, Number] = {}
    for word, weight in zip(map("".join, compress(zip(*parts), weights)), filter(None, weights)):
        sums[word] = sums[word] + weight if word in sums else weight
    return Distribution(sums, q, variables)


def check_units(n: int, q: int, options: Options) -> None:
    if n > MAX_UNITS:
        raise LimitError(f"the target has {n:,} units; the limit is {MAX_UNITS:,}")
    if options.like and (n, q) != (theirs := (width(options.like, options.levels), options.levels)):
        raise InputError("the target has {} units of {} values, the network {} of {}".format(n, q, *theirs))
    if options.units not in (None, n):
        raise InputError(f"the target has {n} units, but --units says {options.units}")


def _holds_states(table: Table, j: int, options: Options) -> bool:
    """Whether the only variable's cells are whole states rather than labels."""
    values, name = table.values[j], table.name(j)
    if options.labels == "exact" or (len(options.like) == 1 and matches(name, [options.like[0].name])):
        return False
    if all(re.fullmatch("[-+]{2,}", cell) for cell in values):
        raise InputError("write spins as 1 and -1 in columns of their own, or states as strings of 0 and 1")
    if cut := next((cell for cell in values if re.fullmatch(r"1[.,][01]*1E\+[1-9]\d", cell)), None):
        table.refuse(j, cut, f"{shown(cut)} is a state that a spreadsheet has rounded; keep states as text")
    words = [cells.state(cell) for cell in values]
    binary = [word for word in words if word[1:] and not word.strip("01")]
    if not all(words):  # labels, or states of which one is damaged
        return 2 * len(binary) >= len(words) or bool(
            STATE.fullmatch(name) and any(word[1:] for word in words)
        )
    keys = STATE.fullmatch(name) or (not name and len(table.columns) > 1 and not options.columns)
    return bool(
        keys
        or options.units
        or (binary and not "".join(words).strip("01"))
        or bit_strings(values, options.softmax)
    )


def _states(table: Table, j: int, options: Options) -> dict[str, str]:
    """The digits of each cell, all of one length."""
    words = {cell: cells.state(cell) for cell in table.values[j]}
    if options.levels > 10:
        words = {cell: cell if not cell.strip(SYMBOLS) else word for cell, word in words.items()}
    hexadecimal = any(word.startswith("0x") for word in words.values()) and options.levels == 2
    digits = SYMBOLS[: 10 if options.softmax and not options.like else options.levels]
    for cell, word in words.items():
        if not word or (hexadecimal and not word.startswith("0x")):
            table.refuse(j, cell, f"{shown(cell)} is not a state like the others")
    odd = next((cell for cell, word in words.items() if word.strip(digits)), None)
    complete = odd and options.base(len(words)) and words.keys() == set(map(str, range(len(words))))
    bare = not any(map(cells.padded, words))
    if hexadecimal or (odd and not options.softmax and bare and (complete or options.width)):
        numbers = {cell: int(word, 16) if hexadecimal else int(parse(word)) for cell, word in words.items()}
        check_units(n := max(1, max(numbers.values()).bit_length(), options.width), 2, options)
        source = "" if options.width else ", by the largest; give --units N for more"
        table.notes.append(f"states are given by their numbers, on {n} bits{source}")
        return {cell: Cube(n).text(number) for cell, number in numbers.items()}
    if odd:
        hint = "give --softmax if units have more values, --units N for numbers of states, or --labels exact"
        table.refuse(j, odd, f"{shown(odd)} has a digit above {digits[-1]}; {hint}")
    lengths = Counter(map(len, words.values()))
    # A network gives the width too, but states all of one length are more likely meant for another one.
    if (n := options.width) > min(lengths) and (options.units or (bare and len(lengths) > 1)):
        table.notes.append(f"short states have zeros put before them, to {n} units")
        check_units(max(n, *lengths), options.levels, options)
        return {cell: word.zfill(n) for cell, word in words.items()}
    usual = lengths.most_common(1)[0][0]
    if short := next((cell for cell, word in words.items() if len(word) != usual), None):
        cause = f"state {shown(short)} has {len(words[short])} digit(s), but others have {usual}"
        table.refuse(j, short, f"{cause}; give --units N if leading zeros were lost, or --labels exact")
    return words


def _columns(
    table: Table, j: int, chosen: list[int], weights: Sequence[Number], options: Options
) -> list[Column]:
    """The variable of column j, or one for each place if it holds bit strings."""
    occurring, name = dict.fromkeys(compress(table.columns[j], weights)), " ".join(table.name(j).split())
    theirs = matches(name, [variable.name for variable in options.like])
    if theirs or options.labels == "exact" or not bit_strings(table.values[j]):
        return [Column(name, j, read_labels(table, j, occurring, chosen, options))]
    words = _states(table, j, Options())
    check_units(n := len(next(iter(words.values()))), 2, Options())
    # A truth table may be typed as `A B | Y`.
    names = name.split() if len(name.split()) == n else [name and f"{name}{i}" for i in range(n)]
    return [Column(names[i], j, {cell: words[cell][i] for cell in occurring}) for i in range(n)]


def _variables(
    table: Table, columns: list[Column], options: Options
) -> tuple[list[Column], tuple[Variable, ...], int]:
    """The columns in order, their variables, and q. A network imposes its own, if it has any labels."""
    like, q = options.like, options.levels
    names = [
        f"x{own.name or i}" if not own.name.strip("0123456789") else own.name for i, own in enumerate(columns)
    ]
    places = [matches(variable.name, names) for variable in like]
    if by_name := sorted(places) == [[i] for i in range(len(names))]:
        columns, names = [columns[i] for (i,) in places], [names[i] for (i,) in places]
    labels = [set(column.labels.values()) for column in columns]
    digits = len(columns) == len(like) and set.union(*labels) <= set(map(str, range(q)))
    if like and (digits or like != named((), Cube(len(like), q))):
        if len(columns) != len(like) or (
            not by_name and any(own not in ([], [i]) for i, own in enumerate(places))
        ):
            cause = (
                f"the target has the variables {listed(names)}, the network {listed([v.name for v in like])}"
            )
            raise InputError(
                f"{cause}; choose and order them with --columns, or the network's with --visible"
            )
        table.notes.append(
            f"coded as in the network, with columns matched by {'name' if by_name else 'position'}"
        )
        return columns, like, q
    spins = set.union(*labels) == {"-1", "1"}
    both = {"-1", "1"} if spins else {"0", "1"}
    ordered = [sorted(both if own <= both else own, key=_rank) for own in labels]
    q = max(q, *map(len, ordered)) if options.softmax else 2
    variables = tuple(map(Variable, names, map(tuple, ordered)))
    check_units(width(variables, q), q, options)
    return columns, variables, q


def _rank(label: str) -> tuple[bool, Number | str, str]:
    """Numbers by value, then words without case."""
    return isinstance(canonical(label), str), canonical(label), label


def _codes(table: Table, column: Column, variable: Variable, q: int) -> dict[str, str]:
    """The digits of each cell. Bits, spins and booleans stand for one another."""
    own, codes = (
        {label.casefold() for label in column.labels.values()},
        {label: k for k, label in enumerate(variable.labels)},
    )
    if tuple(map(str.casefold, variable.labels)) in _TWO_VALUED:
        pair = next((pair for pair in _TWO_VALUED if own <= set(pair)), ())
        codes |= {label: pair.index(label.casefold()) for label in column.labels.values() if pair}
    for cell, label in column.labels.items():
        if label not in codes:
            if (
                len(found := matches(label, variable.labels)) != 1
                or variable.labels[found[0]] in column.labels.values()
            ):
                cause = f"the network's {variable.name} has no value {shown(cell)}"
                table.refuse(column.source, cell, f"{cause}; it has {listed(variable.labels)}")
            codes[label] = found[0]
    return {cell: variable.cube(q).text(codes[label]) for cell, label in column.labels.items()}
