"""What one cell of a table says: a number as people write it, a state, an answer or a word."""

import math
import re
from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction
from typing import Any

from symdbm.errors import InputError
from symdbm.exact import parse, rational, shown, text

Number = Fraction | int

KINDS = "number", "answer", "word", "sign", "empty"
BITS = {"-1", "0", "1"}
WEIGHT = re.compile(
    r"(?i)(?:rel\w*\.?[ _]?)?(?:counts?|freqs?|shots|proportion|%|prob(?:s|ability|abilities)?"
    r"|(?:num_)?occurrences|percent(?:age)?)(?:\s*[(\[].*| ?%)?|pr?\(.*\)"
).fullmatch
STATE = re.compile(r"(?i)states?|bits?|bit[ _]?strings?|outcomes?|index").fullmatch
INDEX = re.compile(r"(?i)row[ ._]?(?:names?|id)?|unnamed: \d+|index|idx|id|#").fullmatch
MISSING = re.compile(r"(?i)#?n/?a|nan|null|<na>|#[a-z/0]+[!?]|\\N|\.").fullmatch
NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,'’_\s]*+(?:[eE][-+−]?\d+)?(?:/\s*\d+)?\s*%?").fullmatch


def kind(cell: str) -> str:
    """One of `KINDS`. A state counts as a number, and a missing value as a sign."""
    if NUMBER(cell) or state(cell):
        return "number"
    if any(map(str.isalpha, cell)) and not MISSING(cell):
        return "answer" if cell.lower() in ("yes", "no", "true", "false", "maybe", "unknown") else "word"
    return "sign" if cell else "empty"


def misfit(cell: str, usual: str) -> bool:
    """Whether the cell is a word in a column of numbers or of answers."""
    return usual in ("number", "answer") and kind(cell) in {"word", "answer"} - {usual}


def number(cell: str, point: str = ".") -> Number:
    """The cell's value if `point` is the decimal mark. It may have groups of thousands and a percent sign."""
    if cell.isdecimal() and len(cell) < 600:
        return int(cell)
    word = cell.removesuffix("%").strip()
    word = word if point == "." else word.translate(str.maketrans(".,", ",."))
    if grouped := re.fullmatch(r"[-+]?[1-9]\d{0,2}([,'’_\s])(?:\d{2,3}\1)*\d{3}(?:\.\d*)?", word):
        word = word.replace(grouped[1], "")
    return parse(word) / 100 if cell.endswith("%") else parse(word)


def amount(cell: str) -> Number:
    """The cell's value under the first decimal mark that fits, or 0. It serves guesses, never weights."""
    for point in ".,":
        with suppress(InputError):
            return number(cell, point)
    return 0


def state(cell: str) -> str:
    """The digits of a state such as `01 1`, `|011>` or `0b011`, or a key such as `0x3`; else nothing."""
    match = re.fullmatch(r"""(?i)[|'="(\[]*+(?:0b)?(0x[0-9a-f]+|[0-9][0-9 _]*+)[>⟩'")\]:]*""", cell)
    return match[1].lower().replace(" ", "").replace("_", "") if match else ""


def padded(cell: str) -> bool:
    """Whether the cell is a state that no one would write for a number, such as `01`."""
    return len(word := state(cell)) > 1 and (word[0] == "0" or not NUMBER(cell))


def bit_strings(cells: Collection[str]) -> bool:
    """Whether the cells are whole states, rather than numbers or labels."""
    if not all(re.fullmatch("[01]+|0x.+", state(cell)) for cell in cells):
        return False
    return any(map(padded, cells)) or (len(lengths := set(map(len, cells))) == 1 and lengths != {1})


def written(item: Any) -> str:
    """A Python value as a cell."""
    if isinstance(item, str):
        return item.strip()
    if isinstance(item, float) and math.isfinite(item):
        return str(item).removesuffix(".0")
    with suppress(InputError):
        return text(int(item) if type(item).__name__ in ("int", "bool") else rational(item))
    if hasattr(item, "as_coeff_Mul") and not item.free_symbols:  # a number in sympy, and so no label
        raise InputError(f"{shown(item)} is not rational; give irrational weights in a mapping or a vector")
    return "" if str(item) in ("None", "nan", "<NA>", "NaT") else str(item)
