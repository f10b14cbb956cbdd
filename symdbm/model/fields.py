"""The fields of a saved network or claim, each checked for its type."""

from fractions import Fraction
from typing import Any

from symdbm.errors import InputError
from symdbm.exact import MAX_DIGITS, parse, rational, shown, text

TYPES = {int: "a whole number", str: "a string", list: "a list", dict: "an object"}


def field(data: Any, key: str, kind: Any, default: Any = None) -> Any:
    value = data.get(key, default) if isinstance(data, dict) else None
    if value is None:
        raise InputError(f'"{key}" is missing')
    if not isinstance(value, kind) or isinstance(value, bool):
        words = " or ".join(word for own, word in TYPES.items() if issubclass(own, kind))
        raise InputError(f'"{key}" is {shown(value)}, not {words}')
    return value


def number_field(data: Any, key: str, default: int | None = None) -> Fraction:
    return rational(field(data, key, str | int, default))


def written(value: Fraction) -> str:
    if len(word := text(value)) > MAX_DIGITS:
        parse(word)  # refuse now what could not be read later
    return word
