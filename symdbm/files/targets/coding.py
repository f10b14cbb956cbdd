"""From a table's cells to the states of the visible units."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import compress
from unicodedata import normalize

from symdbm.cube.states import SYMBOLS, Cube
from symdbm.errors import InputError
from symdbm.exact import parse, shown, text
from symdbm.files.targets.cells import MISSING, STATE, Number, bit_strings, kind, padded, state
from symdbm.files.targets.tables import MAX_UNITS, Options, Table, listed
from symdbm.model.distribution import Distribution
from symdbm.model.variables import Variable, canonical, matches, named, width

Column = tuple[str, int, dict[str, str]]
"""A variable's name, its column, and the label of each cell that has a weight above zero."""

_ANSWERS = {"y": "yes", "t": "yes", "true": "yes", "n": "no", "f": "no", "false": "no"}
_TWO_VALUED = [("0", "1"), ("-1", "1"), ("false", "true")]
_STATE_LIKE = re.compile(r"[01]+|0x.+|[-+]{2,}|1[.,][01]*E\+[1-9]\d").fullmatch
"""Bits, hex keys, spins as signs, and bits that a spreadsheet has rounded."""
_CONTROL = re.compile("[\0-\b\x0e-\x1b\x7f-\x9f\ud800-\udfff]").search


def code(table: Table, chosen: list[int], weights: Sequence[Number], options: Options) -> Distribution:
    """The distribution of the chosen columns."""
    if not any(weights):
        raise InputError("no state has a positive weight")
    names, variables, q = [variable.name for variable in options.like], options.like, options.levels
    labelled = [j for j in chosen if options.labels == "exact" or matches(table.names[j], names)]
    if len(chosen) == 1 and not labelled and _holds_states(table, j := chosen[0], options):
        codes = [(j, words := _states(table, j, options))]
        q = q if variables else max(2, 1 + SYMBOLS.index(max("".join(words.values()))))
        options.check(len(words[table.columns[j][0]]), q)
    else:
        columns = list[Column]()
        for j in chosen:
            cells, name = [*dict.fromkeys(compress(table.columns[j], weights))], table.names[j]
            if j in labelled or not bit_strings(table.values[j]):
                columns.append((name, j, _labels(table, j, cells, chosen, options)))
            else:  # a variable for each place
                places = list(zip(*map(_states(table, j, Options()).__getitem__, cells)))
                parts = [name and f"{name}{i}" for i in range(len(places))]
                parts = name.split() if len(name.split()) == len(places) else parts  # as in `A B | Y`
                columns += [(part, j, dict(zip(cells, bits))) for part, bits in zip(parts, places)]
        variables, q = _variables(table, columns, options)
        codes = [(j, _codes(table, j, labels, own, q)) for (_, j, labels), own in zip(columns, variables)]
    rows, sums = zip(*(map(own.get, table.columns[j]) for j, own in codes)), dict[str, Number]()
    for word, weight in zip(map("".join, compress(rows, weights)), filter(None, weights)):
        sums[word] = sums.get(word, 0) + weight
    return Distribution(sums, q, variables)


def _holds_states(table: Table, j: int, options: Options) -> bool:
    """Whether the only variable's cells are meant as whole states rather than labels."""
    cells, name = table.values[j], table.names[j]
    keys = STATE(name) or (not name and table.present[1:]) or options.units
    if all(map(state, cells)) and (keys or (options.softmax and any(map(padded, cells)))):
        return True
    alike = [cell for cell in cells if _STATE_LIKE(state(cell) or cell)]
    return 2 * len(alike) >= len(cells) and max(map(len, alike)) > 1


def _states(table: Table, j: int, options: Options) -> dict[str, str]:
    """The digits of each cell, all of one length."""
    digits, n = SYMBOLS[: 10 if options.softmax and not options.like else options.levels], options.width
    words = {cell: state(cell) if cell.strip(digits) else cell for cell in table.values[j]}
    bare = all(word.isdecimal() and not padded(word) for word in words.values())
    complete = options.base(len(words)) and words.keys() == set(map(str, range(len(words))))
    decimal = bare and (complete or n) and "".join(words.values()).strip(digits) and not options.softmax
    if decimal or all(word.startswith("0x") for word in words.values()):
        numbers = {cell: int(parse(word)) if decimal else int(word, 16) for cell, word in words.items()}
        source = "" if n else ", by the largest; give --units N for more"
        options.check(n := max(1, n, max(numbers.values()).bit_length()), 2)
        table.notes.append(f"states are given by their numbers, on {n} bits{source}")
        return {cell: Cube(n).text(number) for cell, number in numbers.items()}
    # A network gives the width too, but states all of one length are more likely meant for another one.
    if options.units or (bare and len(set(map(len, words.values()))) > 1):
        words = {cell: word and word.zfill(min(n, MAX_UNITS)) for cell, word in words.items()}
    usual = Counter(map(len, words.values())).most_common(1)[0][0]
    for cell, word in words.items():
        if not word or len(word) != usual or word.strip(digits):
            cause = f"{shown(cell)} is not a state like the others, in digits up to {digits[-1]}"
            advice = "--units N for numbers of states or lost zeros, --softmax, or --labels exact"
            table.refuse(j, cell, f"{cause} (not spins, nor rounded by a spreadsheet); give {advice}")
    return words


def _labels(table: Table, j: int, cells: list[str], chosen: list[int], options: Options) -> dict[str, str]:
    """The label of each of these cells of column j."""
    known = {label for variable in options.like for label in variable.labels}
    kinds, groups = set(map(kind, table.values[j])), dict[Fraction | str, list[str]]()
    for cell in sorted(cells, key=str.split):
        if _CONTROL(cell + table.names[j]):
            table.refuse(j, cell, f"{table.title(j)} has a control character")
        gap = MISSING(cell) or (cell in ("-", "None") and kinds & {"number", "answer"})
        stray = gap or (kind(cell) in ("word", "answer") and "number" in kinds)
        if stray and not (options.columns or options.labels or cell in known):
            cause = f"{shown(cell)} may mark a missing value or a slip in {table.title(j)}"
            table.refuse(j, cell, f"{cause}; if it is a value, give --columns {table.option(chosen)}")
        key = canonical(re.sub(r"^([-+]?\d+),(?!\d{3}$)", r"\1.", normalize("NFKC", cell)).rstrip("."))
        groups.setdefault(_ANSWERS.get(str(key), key), []).append(cell)
    labels = dict[str, str]()
    for key, group in groups.items():
        if options.labels == "exact" or set(group) <= known:
            labels |= {cell: cell for cell in group}
        elif len(group) == 1 or options.labels == "loose" or _one_value(key, group):
            labels |= dict.fromkeys(group, " ".join(group[0].split()) if isinstance(key, str) else text(key))
        else:
            cause = f"{table.title(j)} may spell one value in two ways: {listed(group)}"
            table.refuse(j, group[1], f"{cause}; give --labels loose if so, or else --labels exact")
    return labels


def _one_value(key: Fraction | str, spellings: list[str]) -> bool:
    """Whether these are one whole number, or one word as people capitalise it: not 1.10, Aa or Aabb."""
    if not isinstance(key, str):
        return key.denominator == 1 and not any(map(padded, spellings))
    words = re.findall(r"[^\W\d]+", " ".join(spellings))
    plain = all(word in (word.lower(), word.upper(), word.title()) for word in words)
    long = key in ("yes", "no") or (re.search(r"[^\W\d]{3}", key) and re.sub(r"(.)\1", "", key))
    return bool(plain and long) and len(set(map(canonical, spellings))) == 1


def _variables(table: Table, columns: list[Column], options: Options) -> tuple[Sequence[Variable], int]:
    """The variables and q. A network puts the columns in its order, and imposes its labels if it has any."""
    like, q, theirs = options.like, options.levels, [variable.name for variable in options.like]
    names = [" ".join(name.split()) or str(i) for i, (name, _, _) in enumerate(columns)]
    names = [f"x{name}" if name.isdecimal() else name for name in names]
    places = [matches(name, names) for name in theirs]
    if by_name := sorted(places) == [[i] for i in range(len(names))]:
        columns[:], names = [columns[i] for (i,) in places], [names[i] for (i,) in places]
    labels = [set(own.values()) for _, _, own in columns]
    digits = len(names) == len(like) and set.union(*labels) <= set(map(str, range(q)))
    if like and (digits or tuple(like) != named((), Cube(len(like), q))):
        if not by_name and (len(names) != len(like) or any({*own} - {i} for i, own in enumerate(places))):
            cause = f"the target has the variables {listed(names)}, the network {listed(theirs)}"
            raise InputError(f"{cause}; choose them with --columns, or the network's with --visible")
        key = "name" if by_name else "position"
        table.notes.append(f"coded as in the network, with columns matched by {key}")
        return like, q
    both = {"-1", "1"} if set.union(*labels) == {"-1", "1"} else {"0", "1"}
    ordered = [tuple(sorted(both if own <= both else own, key=_rank)) for own in labels]
    q = max(q, *map(len, ordered)) if options.softmax else 2
    options.check(width(variables := list(map(Variable, names, ordered)), q), q)
    return variables, q


def _rank(label: str) -> tuple[bool, Number | str, str]:
    """Numbers by value, then words without case."""
    return isinstance(canonical(label), str), canonical(label), label


def _codes(table: Table, j: int, labels: dict[str, str], variable: Variable, q: int) -> dict[str, str]:
    """The digits of each cell. Bits, spins and booleans stand for one another."""
    codes, own = {label: k for k, label in enumerate(variable.labels)}, set(labels.values())
    if len(codes) < len(variable.labels):
        raise InputError(f"to code a table, the network's {variable.name} must have its labels each once")
    for pair in _TWO_VALUED:
        if tuple(map(str.lower, variable.labels)) in _TWO_VALUED and set(map(str.lower, own)) <= set(pair):
            codes |= {label: pair.index(label.lower()) for label in own}
    for cell, label in labels.items():
        if label not in codes:
            if len(found := matches(label, variable.labels)) != 1 or variable.labels[found[0]] in own:
                cause = f"the network's {variable.name} has no value {shown(cell)}"
                table.refuse(j, cell, f"{cause}; it has {listed(variable.labels)}")
            codes[label] = found[0]
    return {cell: variable.cube(q).text(codes[label]) for cell, label in labels.items()}
