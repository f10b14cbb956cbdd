"""Targets as people have them. docs/targets.md has the rules, and each module here holds one of them."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from textwrap import shorten
from typing import Any

from symdbm.errors import InputError, LimitError
from symdbm.exact import over_one_denominator, rational, text
from symdbm.files.npz import read_npy
from symdbm.files.targets import cells
from symdbm.files.targets.coding import MAX_UNITS, check_units, code, read_weights
from symdbm.files.targets.columns import Roles
from symdbm.files.targets.objects import Found, from_object
from symdbm.files.targets.rows import drop_misfits, summaries
from symdbm.files.targets.splitting import split_table
from symdbm.files.targets.tables import Options, Row, Table, listed
from symdbm.files.text import FilePath, decode, located, parse_json, read_bytes, refuse
from symdbm.model.distribution import Distribution
from symdbm.model.variables import Variable, decoded, named

_JSON = re.compile(r"(?s)(?:\s|(?:#|//|```)[^\n]*+)*+(?:(?:\w+ = )?\{|\[.*\][\s`]*$)")


@dataclass(frozen=True)
class Reading:
    distribution: Distribution
    notes: tuple[str, ...]
    """Lines of plain text that say how the target was read."""


def read_target(
    source: Any,
    *,
    weight: str | int | None = None,
    columns: str | Iterable[str | int] | None = None,
    softmax: bool = False,
    like: Sequence[Variable] = (),
    levels: int = 2,
    **more: Any,
) -> Reading:
    """Read a path, a Distribution, a mapping, a vector, rows of samples or a data frame.

    `weight` and `columns` name columns, or number them from 1; `weight="none"` makes each row one sample.
    `like` and `levels` are those of a network whose coding the target must follow. `Options` has the rest.

    >>> read_target([("no", 1), ("yes", 0), ("yes", 0)]).distribution
    Distribution({'01': '1/3', '10': '2/3'})
    """
    chosen = columns.split(",") if isinstance(columns, str) else columns
    options = Options(
        None if weight is None else re.sub("(?i)^none$", "none", cells.written(weight)),
        () if chosen is None else tuple(map(cells.written, chosen)),
        softmax=levels > 2 if like else softmax,
        like=tuple(like),
        levels=levels if like else 2,
        **more,
    )
    if isinstance(source, Distribution):
        return _given(source, options)
    if not isinstance(source, str | os.PathLike):
        return _read(*from_object(source, options))
    with located(source):
        return _read(*_file(source, options))


def _file(path: FilePath, options: Options) -> Found:
    if (data := read_bytes(path)).startswith(b"\x93NUMPY"):
        return from_object(read_npy(data), options)
    if not _JSON.match(content := decode(data, path)) or options.separator:
        return _upright(split_table(content, path, options), options), options
    content = re.sub(r"(?m)^(?:#|//|```).*", "", content)
    if '"' not in content:  # as Python prints a dict
        content = content.replace("'", '"')
    content, breaks = re.subn(r"(?<=[]}])(?=[ \t]*\n\s*[\[{])", ",", content)  # JSON Lines
    return from_object(parse_json(f"[{content}]" if breaks else content, path, repeats=True), options)


def _upright(table: Table, options: Options) -> Table:
    """The table turned, if it is one row of weights, alone or below a row of their states."""
    *above, last = [row.filled for row in table.rows[:3]] or [[]]
    if table.names or options.weight or options.columns or not all(map(cells.numeric, last)):
        return table
    states = len(above) == 1 and cells.bit_strings(above[0]) and len(above[0]) == len(last) > 1
    if any(map(cells.padded, last)) or not (states or (not above and options.base(len(last)))):
        return table
    if set(last) <= {"0", "1", "-1"} or cells.bit_strings(last[:1] if len(last) == 2 else last):
        table.ask(
            table.rows[-1], "weights or a state", "--weight none for a sample, or a JSON list for weights"
        )
    rows = [Row(column, table.rows[-1].line) for column in zip(*above, last)]
    return replace(table, rows=rows, names=("state", "count") if states else ("count",))


def _two_way(table: Table, options: Options) -> tuple[Table, Options]:
    """A row for each cell of the table."""
    filled = [j for j, values in enumerate(table.values) if any(values)]
    if options.stated or len(filled) < 2:
        raise InputError("--two-way needs labels beside columns of weights, and no --columns or --weight")
    first, *rest = filled
    cross = [(i, row, j) for i, row in enumerate(table.rows) for j in rest]
    rows = [
        Row((table.columns[first][i], table.name(j), table.columns[j][i]), *row[1:]) for i, row, j in cross
    ]
    table.notes.append("a two-way table: the rows are one variable, and the columns another")
    names = (table.name(first), "", "count")
    return replace(table, rows=rows, names=names), replace(options, columns=("1", "2"), weight="3")


def _read(table: Table | list[Any], options: Options) -> Reading:
    if isinstance(table, list):
        return _vector([item if type(item) is int else rational(item) for item in table], [], options)
    if len(table.columns) > MAX_UNITS:
        raise LimitError(f"the table has {len(table.columns):,} columns; the limit is {MAX_UNITS:,}")
    if options.two_way:
        table, options = _two_way(table, options)
    table = drop_misfits(table, options)
    chosen, j = Roles(table, options).choose()
    weights = [] if j is None else read_weights(table, j, options)
    if gone := set(summaries(table, chosen, weights, options)):
        weights = [weight for row, weight in zip(table.rows, weights) if row not in gone]
        table = table.without([row for row in table.rows if row in gone], "a total")
    if not table.rows:
        raise InputError("there are no rows of data")
    for k in [k for k in chosen if "" in table.values[k]]:
        table.refuse(k, "", f"{table.title(k)} has an empty cell; fill it, or leave it out with --columns")
    for row in [row for row, weight in zip(table.rows, weights) if weight < 0]:
        state = f"state {' '.join(row.cells[k] for k in chosen)[:100]}" if chosen else "this row"
        refuse(table.path, row.line, f"{state} has a negative weight")
    if j is None:
        table.notes.append(f"{table.length} rows, each one sample")
        return _reading(code(table, chosen, [row.repeats for row in table.rows], options), table.notes)
    if not chosen:
        if len(weights) < table.length:
            raise InputError("a vector must be a file's only column")
        return _vector(weights, table.notes, options)
    table.notes.append(f"{table.length} rows, weighted by {table.title(j)}")
    return _reading(code(table, chosen, weights, options), table.notes, weights)


def _vector(values: Sequence[cells.Number], notes: list[str], options: Options) -> Reading:
    if options.columns:
        raise InputError("a vector has no columns for --columns to choose")
    if not (q := options.base(len(values))):
        raise InputError(
            f"a vector has {options.levels}^n entries, one for each state, not {len(values)}; "
            "give --weight none if these are samples of one variable"
        )
    p = Distribution(values, q)
    check_units(p.cube.n, q, options)
    notes.append(f"a vector of {len(values)} weights, with the first unit most significant")
    return _reading(Distribution.on(p.cube, p.counts, options.like) if options.like else p, notes, values)


def _given(p: Distribution, options: Options) -> Reading:
    """A Distribution as it is, or coded again by its labels if a network or `softmax` asks for that."""
    p = p.marginal(*options.columns) if options.columns else p
    if p.variables in (named((), p.cube), options.like) or not (options.like or options.softmax):
        check_units(p.cube.n, p.cube.q, options)
        return _reading(Distribution.on(p.cube, p.counts, options.like) if options.like else p, [])
    rows = [decoded(p.variables, p.cube.q, p.cube.digits(state)) for state in p.counts]
    if odd := [state for state, row in zip(p, rows) if None in row]:
        raise InputError(f"state {odd[0]} has a code that no label stands for")
    table = Table([Row(tuple(map(str, row)), 0) for row in rows], [variable.name for variable in p.variables])
    options = replace(options, labels="exact")
    return _reading(code(table, list(range(len(table.names))), list(p.counts.values()), options), table.notes)


def _reading(p: Distribution, notes: list[str], weights: Sequence[cells.Number] = ()) -> Reading:
    if weights:
        numerators, denominator = over_one_denominator(weights)
        total = rational(sum(numerators)) / denominator
        rescaled = "" if total == 1 else ", and were rescaled to sum to 1"
        notes.append(f"the weights sum to {shorten(text(total), 40, placeholder='a long number')}{rescaled}")
    for labels, group in groupby(p.variables, lambda variable: variable.labels):
        variables = list(group)
        codes = list(map(variables[0].cube(p.cube.q).text, range(len(labels))))
        coding = listed([f"{label} = {own}" for label, own in zip(labels, codes)])
        coding = f"values {listed(labels)}" if codes == list(labels) else coding
        notes.append(f"{listed([variable.name for variable in variables])}: {coding}")
    kind = "binary unit(s)" if p.cube.q == 2 else f"unit(s) of {p.cube.q} values"
    notes.append(f"{len(p.variables)} variable(s) on {p.cube.n} {kind}; {len(p)} state(s) in the support")
    return Reading(p, tuple(notes))
