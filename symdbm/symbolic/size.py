"""The symbols that stand for sizes."""

from typing import Any

import sympy

from symdbm.exact import integer


class Size(sympy.Symbol):
    """A symbol that was declared a size. A bit or an index is a whole number too, and is none."""

    __slots__ = ("least",)
    least: int

    def __new__(cls, name: str, least: int = 1) -> "Size":
        signs = {"positive": least > 0, "nonnegative": least >= 0}
        # Not `Symbol.__new__`, whose cache would give one object for every `least`.
        new = sympy.Symbol.__xnew__(cls, name, integer=True, **{fact: True for fact in signs if signs[fact]})
        new.least = least
        return new

    def __getnewargs_ex__(self) -> tuple[tuple[str, int], dict[str, Any]]:
        return (self.name, self.least), {}

    def _hashable_content(self) -> tuple[Any, ...]:
        return *super()._hashable_content(), self.least


def size(name: str, least: int = 1) -> Any:
    """A symbol for any whole number from `least` up."""
    return Size(name, integer(least, "the least value of a size"))
