"""Tables from JSON and from the objects of Python, NumPy, pandas, Qiskit and dimod."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from symdbm.errors import InputError
from symdbm.exact import shown
from symdbm.files.targets.cells import bit_strings, numeric, padded, state, written
from symdbm.files.targets.rows import find_header
from symdbm.files.targets.tables import EDGE, Options, Row, Table, merged
from symdbm.files.text import Pairs

Found = tuple[Table | list[Any], Options]
"""A table with the options that its form settles, or a vector."""


def from_object(source: Any, options: Options) -> Found:
    for method in "get_counts", "binary_probabilities", "to_pandas_dataframe":  # Qiskit's, and dimod's
        source = getattr(source, method)() if hasattr(source, method) else source
    if hasattr(source, "reset_index"):
        return _pandas(source, options)
    if isinstance(source, Mapping | Pairs):
        return _mapping(list(source.items()) if isinstance(source, Mapping) else source, options)
    items = list(source) if getattr(source, "is_Matrix", False) and 1 in source.shape else _list(source)
    if not items:
        raise InputError("the target is empty")
    if all(isinstance(item, Mapping | Pairs) for item in items):
        records = list(map(dict, items))
        if any(padded(written(key)) for key in records[0]):  # Qiskit's counts of each circuit
            if items[1:]:
                raise InputError(f"this is a list of {len(items)} targets; give one")
            return from_object(items[0], options)
        if any(len(item) != len(own) or own.keys() != records[0].keys() for item, own in zip(items, records)):
            raise InputError("every record must have the same keys, each once")
        return _table([[own[name] for name in records[0]] for own in records], list(records[0])), options
    if _nested(items[0]):
        return find_header(_table(items), options), options
    words = all(isinstance(item, str) and not re.search(r"\d[./e]-?\d", item) for item in items)
    if options.weight == "none" or (words and options.weight is None):
        return _table([(item,) for item in items], [""]), replace(options, weight="none")
    return items, options


def _nested(item: Any) -> bool:
    return isinstance(item, list | tuple | Mapping) or getattr(item, "ndim", 0) > 0


def _list(source: Any) -> list[Any]:
    if getattr(source, "dtype", None) in ("float16", "float32") and source.ndim:
        source = source.astype(str).astype(float)  # keep the decimals that they print as
    items = source.tolist() if hasattr(source, "tolist") else source
    if not isinstance(items, Iterable) or isinstance(items, str | bytes | set | frozenset | Mapping):
        raise InputError(f"{shown(source)} is not a path, a mapping, a vector or a list of rows")
    return items if type(items) is list else list(items)


def _table(items: Iterable[Any], names: Sequence[Any] = ()) -> Table:
    try:
        tuples = (item if type(item) is tuple else tuple(_list(item)) for item in items)
        first = next(tuples)
        rows = merged(chain([first], tuples), len(first) < 2 and not isinstance(first[0], str))
        spelt = {item: written(item) for item in {item for row, _, _ in rows for item in row}}
    except (TypeError, IndexError, StopIteration):
        raise InputError("the target needs rows of single numbers or labels") from None
    return Table(
        [Row(tuple(map(spelt.__getitem__, row)), *more) for row, *more in rows], tuple(map(written, names))
    )


def _pandas(source: Any, options: Options) -> Found:
    numbered = source.index.dtype.kind in "iu" and not any(source.index.names)
    if source.ndim == 1:
        words = [str(item) for item in source.iloc[:EDGE] if isinstance(item, str | bool)]
        if words and (numbered or bit_strings(words) or not any(map(numeric, words))):
            return _table(zip(source), [source.name]), replace(options, weight="none")
        if numbered and list(source.index) != list(range(len(source))):
            source = source.rename(index=hex)  # the numbers of states
        source = source.to_frame(source.name or ("0" if numbered else "count"))
    levels = [] if numbered and source.shape[1] > 1 else enumerate(source.index.names)
    columns = [*((name, source.index.get_level_values(k)) for k, name in levels), *source.items()]
    return _table(zip(*(_list(own.to_numpy()) for _, own in columns)), [name for name, _ in columns]), options


def _mapping(pairs: list[tuple[Any, Any]], options: Options) -> Found:
    entries, inner = dict(pairs), [(key, value) for key, value in pairs if _nested(value)]
    if entries.keys() & {"biases", "linear_biases"} or str(entries.get("format")) == "symdbm":
        raise InputError("this is a network, not a target; a target gives states and their weights")
    if "sample_packed" in entries:
        return _sample_set(entries), options
    if len(inner) == 1 and written(inner[0][0]).lower() in ("counts", "probabilities", "target", "samples"):
        return from_object(inner[0][1], options)
    if inner:  # columns: lists, or mappings from row names as pandas writes them
        keyed = [dict(value) for _, value in pairs if isinstance(value, Mapping | Pairs)]
        if len(keyed) == len(pairs) and all(list(own) == list(keyed[0]) for own in keyed):
            return _table(zip(keyed[0], *(own.values() for own in keyed)), ["", *entries]), options
        if keyed or len(inner) < len(pairs) or len({len(value) for _, value in pairs}) > 1:
            raise InputError(
                f"the entry {shown(inner[0][0])} is neither a number nor a column like the others"
            )
        return _table(zip(*(_list(value) for _, value in pairs)), [key for key, _ in pairs]), options
    values = [str(value) if isinstance(value, bool) else written(value) for _, value in pairs]
    samples = (
        set(values) in ({"0", "1"}, {"-1", "1"}) or any(map(padded, values)) or not any(map(numeric, values))
    )
    if samples and pairs[2:] and list(entries) == list(map(str, range(len(pairs)))):  # a Series, from pandas
        return _table(zip(entries, values), ["", "0"]), options
    if not pairs or options.columns or options.weight:
        raise InputError("--weight and --columns are for tables" if pairs else "the target is empty")
    keys = [_key(key, options) for key, _ in pairs]
    if len(set(map(len, keys))) > 1 or not keys[0]:
        raise InputError("the states must all have the same number of values")
    states = len(keys[0]) == 1 and any(state(key[0]) for key in keys) and ("-1",) not in keys
    names = ["state"] if states else [""] * len(keys[0])
    table = Table([Row((*key, value), 0) for key, value in zip(keys, values)], (*names, "count"))
    return table, replace(options, weight="count", columns=tuple(str(j + 1) for j in range(len(names))))


def _sample_set(data: dict[str, Any]) -> Table:
    """dimod's JSON, which packs 32 variables into a number, the first in its lowest bit."""
    try:
        rows, names = dict(data["sample_data"])["data"], data["variable_labels"]
        counts = dict(dict(data["vectors"])["num_occurrences"])["data"]
        values = (-1, 1) if data["variable_type"] == "SPIN" else (0, 1)
        if data["sample_packed"]:
            rows = [[values[row[i // 32] >> i % 32 & 1] for i in range(len(names))] for row in rows]
        return _table(
            [(*row, count) for row, count in zip(rows, counts, strict=True)], [*names, "num_occurrences"]
        )
    except (LookupError, TypeError, ValueError) as error:
        raise InputError("this SampleSet is not as dimod's `to_serializable` writes it") from error


def _key(key: Any, options: Options) -> tuple[str, ...]:
    """A mapping's key as the cells of a row."""
    if isinstance(key, str):
        listing = re.fullmatch(r"[(\[].*,.*[)\]]|[-+\d ]+(?:,[-+\d ]+)+", key)
        key = tuple(part.strip(" '") for part in key.strip("()[] ,").split(",")) if listing else (key,)
    elif not isinstance(key, tuple):
        word = written(key)
        return (hex(int(key)) if word.isdecimal() and not options.softmax else word,)
    row = tuple(map(written, key))
    digits = options.softmax and not options.like and all(re.fullmatch("[0-9]", cell) for cell in row)
    return ("".join(row),) if digits else row
