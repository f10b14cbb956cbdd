"""Tables from JSON and from the objects of Python, NumPy, pandas, Qiskit and dimod."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count, repeat
from typing import Any

from symdbm.errors import InputError
from symdbm.exact import shown
from symdbm.files.targets.cells import BITS, NUMBER, padded, written
from symdbm.files.targets.rows import find_header
from symdbm.files.targets.tables import HEAD, Options, Row, Table, merged
from symdbm.files.text import Pairs

Found = tuple[Table | list[Any], Options]
"""A table with the options that its form settles, or a vector."""


def from_object(source: Any, options: Options) -> Found:
    for method in "get_counts", "binary_probabilities", "to_pandas_dataframe":  # Qiskit's, and dimod's
        source = getattr(source, method)() if hasattr(source, method) else source
    if hasattr(source, "reset_index"):  # pandas
        return _pandas(source), options
    if isinstance(source, Mapping | Pairs):
        return _mapping(list(source.items()) if isinstance(source, Mapping) else source, options)
    items = list(source) if getattr(source, "is_Matrix", False) and 1 in source.shape else _list(source)
    if items and all(isinstance(item, Mapping | Pairs) for item in items):
        names = [*dict(items[0])]
        if any(padded(written(name)) for name in names):  # Qiskit's counts of each circuit
            if items[1:]:
                raise InputError(f"this is a list of {len(items)} targets; give one")
            return from_object(items[0], options)
        if any(len(item) != len(names) for item in items):
            raise InputError("every record must have the same keys, each once")
        return _table((tuple(map(dict(item).get, names)) for item in items), names), options
    if items and _nested(items[0]):
        return find_header(_table(tuple(_list(item)) for item in items), options), options
    words = all(isinstance(item, str) and not re.search(r"\d[./e]-?\d", item) for item in items)
    if options.weight == "none" or (words and not options.weight):
        return _table(zip(items), [""]), replace(options, weight="none")
    return items, options


def _pandas(frame: Any) -> Table:
    """A DataFrame or a Series, as it would be in a file. Samples need no numbers beside them."""
    numbered = frame.index.dtype.kind in "iu" and not any(frame.index.names)
    words = frame.ndim == 1 and all(isinstance(item, str) for item in frame.iloc[:1])
    if frame.ndim == 1:
        frame = frame.to_frame(frame.name or ("0" if numbered or words else "count"))
    if not (numbered and (words or frame.shape[1] > 1)):
        frame = frame.reset_index(names=list(map(written, frame.index.names)), allow_duplicates=True)
    return _table(zip(*(_list(own.to_numpy()) for _, own in frame.items())), frame.columns)


def _nested(item: Any) -> bool:
    return isinstance(item, list | tuple | Mapping) or getattr(item, "ndim", 0) > 0


def _list(source: Any) -> list[Any]:
    if getattr(source, "dtype", None) in ("float16", "float32") and source.ndim:
        source = source.astype(str).astype(float)  # keep the decimals that they print as
    items = source.tolist() if hasattr(source, "tolist") else source
    if not isinstance(items, Iterable) or isinstance(items, str | bytes | set | frozenset | Mapping):
        raise InputError(f"{shown(source)} is not a path, a mapping, a vector or a list of rows")
    return list(items)


def _table(items: Iterable[tuple[Any, ...]], names: Iterable[Any] = ()) -> Table:
    try:
        rows = list(items)
        end = HEAD if rows[0][1:] or isinstance(rows[0][0], str) else len(rows)  # a vector keeps its order
        found = [*zip(rows[:end], count(1), repeat(1)), *merged(rows[end:], end + 1)]
        spelt = {item: written(item) for item in {item for row, _, _ in found for item in row}}
    except (TypeError, IndexError):
        raise InputError("the target needs rows of single numbers or labels") from None
    header = tuple(map(written, names))
    return Table([Row(tuple(map(spelt.__getitem__, row)), *at) for row, *at in found], header)


def _mapping(pairs: list[tuple[Any, Any]], options: Options) -> Found:
    entries, inner = dict(pairs), [(key, value) for key, value in pairs if _nested(value)]
    if entries.keys() & {"biases", "linear_biases"} or str(entries.get("format")) == "symdbm":
        raise InputError("this is a network, not a target; a target gives states and their weights")
    if len(inner) == 1 and written(inner[0][0]).lower() in ("counts", "probabilities", "target", "samples"):
        return from_object(inner[0][1], options)
    if inner:  # columns: lists, or mappings from row names as pandas writes them
        columns = [dict(v if isinstance(v, Mapping | Pairs) else enumerate(_list(v))) for _, v in inner]
        if len(inner) < len(pairs) or any(list(own) != list(columns[0]) for own in columns):
            raise InputError(f"the entry {shown(inner[0][0])} is not a number or a column like the others")
        return _table(zip(columns[0], *(own.values() for own in columns)), ["", *dict(inner)]), options
    values = [str(value) if isinstance(value, bool) else written(value) for _, value in pairs]
    samples = set(values) <= BITS or any(map(padded, values)) or not any(map(NUMBER, values))
    if samples and pairs[2:] and list(entries) == list(map(str, range(len(pairs)))):  # a Series, from pandas
        return _table(zip(entries, values), ["", "0"]), options
    keys = [_key(key, options) for key, _ in pairs]
    if len(set(map(len, keys))) != 1 or not keys[0] or options.columns or options.weight:
        raise InputError("a mapping needs states of one length as its keys, and no --weight or --columns")
    rows, n = [Row((*key, value), 0) for key, value in zip(keys, values)], len(keys[0])
    return Table(rows, [""] * n + ["count"]), replace(options, weight="count", columns=range(1, n + 1))


def _key(key: Any, options: Options) -> tuple[str, ...]:
    """A mapping's key as the cells of a row."""
    if isinstance(key, str):
        listing = re.fullmatch(r"[(\[].*,.*[)\]]|[-+\d ]+(?:,[-+\d ]+)+", key)
        key = tuple(part.strip(" '") for part in key.strip("()[] ,").split(",")) if listing else (key,)
    elif not isinstance(key, tuple):
        return (hex(int(key)) if written(key).isdecimal() and not options.softmax else written(key),)
    row = tuple(map(written, key))
    digits = options.softmax and not options.like and all(re.fullmatch("[0-9]", cell) for cell in row)
    return ("".join(row),) if digits else row
