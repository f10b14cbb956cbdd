"""Targets as people have them. docs/targets.md has the rules, which the modules here follow."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import groupby, product
from json import loads
from textwrap import shorten
from typing import Any

from symdbm.errors import InputError
from symdbm.exact import over_one_denominator, rational, shown, text
from symdbm.files.npz import read_npy
from symdbm.files.targets.cells import Number, number
from symdbm.files.targets.coding import code
from symdbm.files.targets.columns import Roles
from symdbm.files.targets.objects import Found, from_object
from symdbm.files.targets.rows import drop_summaries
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


def read_target(source: Any, **stated: Any) -> Reading:
    """Read a path, a Distribution, a mapping, a vector, rows of samples or a data frame.

    The keywords are those of `Options`. `like` and `levels` impose the coding of a network.

    >>> read_target([("no", 1), ("yes", 0), ("yes", 0)]).distribution
    Distribution({'01': '1/3', '10': '2/3'})
    """
    options = Options(**stated)
    if isinstance(source, Distribution):
        return _given(source, [], options)
    if not isinstance(source, str | os.PathLike):
        return _read(*from_object(source, options))
    with located(source):
        return _read(*_file(source, options))


def _file(path: FilePath, options: Options) -> Found:
    if (data := read_bytes(path)).startswith(b"\x93NUMPY"):
        return from_object(read_npy(data), options)
    if not _JSON.match(content := decode(data, path)) or options.separator:
        return split_table(content, path, options), options
    if '"sample_packed"' in content:
        try:
            samples = import_module("dimod").SampleSet.from_serializable(loads(content))
        except Exception as error:  # dimod may be absent, and raises many kinds
            raise InputError(f"this SampleSet of dimod's cannot be read: {error}") from error
        return from_object(samples, options)
    content = re.sub(r"(?m)^(?:#|//|```).*", "", content if '"' in content else content.replace("'", '"'))
    content, breaks = re.subn(r"(?<=[]}])(?=[ \t]*\n\s*[\[{])", ",", content)  # JSON Lines
    return from_object(parse_json(f"[{content}]" if breaks else content, path, repeats=True), options)


def _read(table: Table | list[Any], options: Options) -> Reading:
    if isinstance(table, list):
        return _vector([item if type(item) is int else rational(item) for item in table], [], options)
    if options.two_way and table.present[1:]:
        first, *rest = table.present
        pairs = product(zip(table.rows, zip(*table.columns)), rest)
        rows = [row._replace(cells=(cells[first], table.names[j], cells[j])) for (row, cells), j in pairs]
        table.notes.append("a two-way table: the rows are one variable, and the columns another")
        table = replace(table, rows=rows, header=(table.names[first], "", "count"))
        options = replace(options, columns=options.columns or "1,2", weight=options.weight or "3")
    if not (table.present and (table := drop_summaries(table, options)).present):
        raise InputError("there are no rows of data")
    for k in range(table.reach, len(table.columns)):
        for cell in filter(None, table.values[k]):
            advice = "mend it, or give --header if the header lacks one name, --skip N or --separator"
            table.refuse(k, cell, f"this row has {k + 1} or more cells, not {table.reach}; {advice}")
    roles = Roles(table, options)
    j = roles.weights()
    chosen = roles.stated or roles.variables(j)
    if ignored := [table.title(k) for k in table.present if k not in (j, *chosen)]:
        table.notes.append(f"ignored {listed(ignored)}")
    for k in [k for k in chosen if "" in table.values[k]]:
        table.refuse(k, "", f"{table.title(k)} has an empty cell; fill it, or leave it out with --columns")
    if j is None:
        table.notes.append(f"{table.length} rows, each one sample")
        return _reading(code(table, chosen, [row.repeats for row in table.rows], options), table.notes)
    weights = _weights(table, j, options)
    for row in [row for row, weight in zip(table.rows, weights) if weight < 0 and chosen]:
        state = " ".join(row.cells[k] for k in chosen)[:100]
        refuse(table.path, row.line, f"state {state} has a negative weight")
    if not chosen:
        if len(weights) < table.length:
            raise InputError("a vector must be a file's only column")
        return _vector(weights, table.notes, options)
    table.notes.append(f"{table.length} rows, weighted by {table.title(j)}")
    return _reading(code(table, chosen, weights, options), table.notes, weights)


def _weights(table: Table, j: int, options: Options) -> list[Number]:
    cells, readings, faults = table.values[j], list[dict[str, Number]](), list[tuple[str, str]]()
    for point in options.decimal or ".,":
        try:
            readings.append({(last := cell): number(cell, point) for cell in cells})
        except InputError as error:
            faults.append((last, f"the weight {error}" if last else "the weight is empty"))
    read = readings[0] if readings else table.refuse(j, *faults[0])
    unsure = [cell for cell in cells if read[cell] != readings[-1][cell]]
    if table.path and 0 < len(unsure) < sum(map(bool, read.values())):
        cause = f"{shown(unsure[0])} may have a decimal mark or a thousands separator"
        table.refuse(j, unsure[0], f"{cause}; give --decimal . or --decimal ,")
    percents = {cell.endswith("%"): cell for cell in cells if read[cell]}
    if len(percents) == 2 and read[percents[False]] > 1:
        table.refuse(j, percents[False], f"{shown(percents[False])} lacks the % sign of the other weights")
    return [read[cell] * row.repeats for cell, row in zip(table.columns[j], table.rows)]


def _vector(values: Sequence[Number], notes: list[str], options: Options) -> Reading:
    if not (q := options.base(len(values))):
        cause = f"a vector has {options.levels}^n entries, one for each state, not {len(values)}"
        raise InputError(f"{cause}; give --weight none if these are samples of one variable")
    notes.append(f"a vector of {len(values)} weights, with the first unit most significant")
    return _given(Distribution(values, q), notes, options, values)


def _given(p: Distribution, notes: list[str], options: Options, weights: Sequence[Number] = ()) -> Reading:
    """A Distribution as it is, or coded again by its labels if a network or `softmax` asks for that."""
    p = p.marginal(*options.columns) if options.columns else p
    if p.variables in (named((), p.cube), options.like) or not (options.like or options.softmax):
        options.check(p.cube.n, p.cube.q)
        p = Distribution.on(p.cube, p.counts, options.like) if options.like else p
        return _reading(p, notes, weights)
    rows = [decoded(p.variables, p.cube.q, p.cube.digits(state)) for state in p.counts]
    if odd := [state for state, row in zip(p, rows) if None in row]:
        raise InputError(f"state {odd[0]} has a code that no label stands for")
    table = Table([Row(tuple(map(str, row)), 0) for row in rows], [variable.name for variable in p.variables])
    p = code(table, table.present, [*p.counts.values()], replace(options, labels="exact"))
    return _reading(p, table.notes)


def _reading(p: Distribution, notes: list[str], weights: Sequence[Number] = ()) -> Reading:
    if weights:
        numerators, denominator = over_one_denominator(weights)
        total = rational(sum(numerators)) / denominator
        rescaled = "" if total == 1 else ", and were rescaled to sum to 1"
        notes.append(f"the weights sum to {shorten(text(total), 40, placeholder='a long number')}{rescaled}")
    for labels, group in groupby(p.variables, lambda variable: variable.labels):
        names, cube = [variable.name for variable in group], Variable("", labels).cube(p.cube.q)
        codes = tuple(map(cube.text, range(len(labels))))
        coding = listed([f"{label} = {own}" for label, own in zip(labels, codes)])
        notes.append(f"{listed(names)}: {f'values {listed(labels)}' if codes == labels else coding}")
    kind = "binary unit(s)" if p.cube.q == 2 else f"unit(s) of {p.cube.q} values"
    notes.append(f"{len(p.variables)} variable(s) on {p.cube.n} {kind}; {len(p)} state(s) in the support")
    return Reading(p, tuple(notes))
