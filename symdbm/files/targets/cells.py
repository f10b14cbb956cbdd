"""What one cell of a table says: a number as people write it, a state, or a word."""

import math
import numbers
import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from symdbm.errors import InputError
from symdbm.exact import parse, rational, text

Number = Fraction | int

WEIGHT = re.compile(
    r"(?i)(?:rel(?:ative|\.)?[ _]?)?(?:counts?|cnt|freqs?|shots|proportion|%|prob(?:s|ability|abilities)?"
    r"|(?:num_)?occurrences|percent(?:age)?)(?:\s*[(\[].*| ?%)?|pr?\(.*\)|rel\w*\.?[ _]?frequency"
)
DOUBTFUL = re.compile(r"(?i)(?:weights?|frequency|frequencies)(?:\s*[(\[].*)?|[npw]")
"""Names of weights that a measurement may have too."""
INDEX = re.compile(r"(?i)row[ ._]?(?:names?|id)?|unnamed: \d+|index|idx|id|#|\.\.\.1")
MISSING = re.compile(r"(?i)#?n/?a|nan|null|<na>|#[a-z/0]+[!?]|\\N|\.")
ANSWERS = {"yes", "no", "y", "n", "true", "false", "t", "f"}
STATE = re.compile(r"(?i)states?|bits?|bit[ _]?strings?|outcomes?|config(?:uration)?s?|patterns?|index")

numeric = re.compile(r"[-+−]?[.,]?\d[\d.,'’_\s]*+(?:[eE][-+−]?\d+)?(?:/\s*\d+)?\s*%?").fullmatch
_GROUPED = {
    point: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{mark}'’_\s])(?:\d{{2,3}}\1)*\d{{3}}(?:[{point}]\d*)?")
    for point, mark in (".,", ",.")
}
_STATE = re.compile(r"""(?i)[|'="(\[]*+(0x[0-9a-f]+|(?:0b)?[0-9][0-9 _]*+)[>⟩'")\]:]*""")


def number(cell: str, point: str = ".") -> Number:
    """The cell's value if `point` is the decimal mark. It may have groups of thousands and a percent sign."""
    if cell.isdecimal() and len(cell) < 600:
        return int(cell)
    word = cell.removesuffix("%").strip()
    if grouped := _GROUPED[point].fullmatch(word):
        word = word.replace(grouped[1], "")
    value = parse(word if point == "." else word.translate(str.maketrans(".,", ",.")))
    return value / 100 if cell.endswith("%") else value


def readings(cells: Collection[str]) -> dict[str, dict[str, Number]]:
    """The cells' values under each decimal mark that fits them all."""
    found = {}
    for point in ".," if any("." in cell or "," in cell for cell in cells) else ".":
        with suppress(InputError):
            found[point] = {cell: number(cell, point) for cell in cells}
    return found


def state(cell: str) -> str:
    """The digits of a state such as `01 1`, `|011>` or `0b011`, or a key such as `0x3`; else nothing."""
    if cell.isdecimal() and cell.isascii():
        return cell
    match = _STATE.fullmatch(cell)
    return re.sub("^0b|[ _]", "", match[1].lower()) if match else ""


def padded(cell: str) -> bool:
    """Whether the cell is a state that no one would write for a number, such as `01`."""
    word = state(cell)
    return len(word) > 1 and (word[0] == "0" or not numeric(cell))


def bit_strings(cells: Collection[str], softmax: bool = False) -> bool:
    """Whether the cells are whole states, rather than numbers or labels."""
    if not (cells and all(map(state, cells))):
        return False
    words = list(map(state, cells))
    if "".join(words).strip("01"):
        return all(word.startswith("0x") for word in words) or (softmax and any(map(padded, cells)))
    return any(map(padded, cells)) or (len(set(map(len, words))) == 1 and len(words[0]) > 1)


def counting(cells: Sequence[str], start: int) -> bool:
    return all(cell == str(k) for k, cell in enumerate(cells, start))


def figure(cell: str) -> bool:
    return bool(numeric(cell) or state(cell))


def wordy(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not figure(cell) and not MISSING.fullmatch(cell)


def tidy(words: str) -> str:
    """The text with one spelling for accents and full-width characters, and without invisible marks."""
    if not words.isascii():
        words = re.sub("[\uff01-\uff5e]", lambda match: unicodedata.normalize("NFKC", match[0]), words)
    return unicodedata.normalize("NFC", words.replace("\ufeff", "").replace("\u200b", "").rstrip("\x1a"))


def written(item: Any) -> str:
    """A Python value as a cell."""
    if isinstance(item, str):
        return tidy(item).strip()
    if isinstance(item, numbers.Integral) or type(item).__name__ == "bool":
        return text(int(item))
    if type(item) is float and math.isfinite(item):
        return repr(item).removesuffix(".0")
    with suppress(InputError):
        return text(rational(item))
    return "" if str(item) in ("None", "nan", "<NA>", "NaT") else str(item)
